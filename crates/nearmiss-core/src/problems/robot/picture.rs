//! A robot among its obstacles, for the report.

use nearmiss_geometry::robot::{Obstacle, Part, Robot, Shape};
use nearmiss_geometry::volume::Aabb;
use nearmiss_geometry::{Pose, Triangle, Vec3};

use crate::problem::{Sketch, spread};

const MOST_POINTS: usize = 4000;
const MOST_PARTS: usize = 500;

/// Robots have z up, and pictures y. An obstacle that is over four times the robot's size, such as
/// a floor, would leave it a speck, and is left out.
pub(super) fn sketch(robot: &Robot, configurations: &[&[f64]], obstacles: &[Obstacle]) -> Sketch {
    let (upright, diagonal) =
        (Pose::about(&Vec3::x(), -std::f64::consts::FRAC_PI_2), robot.diagonal());
    // The eye then looks at the robot from behind, and so into a shelf that faces it.
    let view = Pose::about(&Vec3::y(), 2.0).after(&upright);
    let links =
        configurations.iter().flat_map(|values| robot.links.iter().zip(robot.poses(values)));
    let links = links.flat_map(|(link, pose)| link.parts.iter().map(move |part| part.posed(&pose)));
    let near = Aabb::around([*robot.links[0].origin.translation()]).grown(4.0 * diagonal);
    let is_shown = |part: &&Part| {
        let bounds = part.bounds_at(&Pose::IDENTITY);
        near.union(&bounds) == near || matches!(part.shape, Shape::Cloud { .. })
    };
    let others = spread(
        &Vec::from_iter(obstacles.iter().flat_map(|it| &it.parts).filter(is_shown)),
        MOST_PARTS,
    );
    let drawn = |part: &Part| triangles(&part.posed(&view), diagonal);
    let triangles =
        [links.flat_map(|it| drawn(&it)).collect(), others.into_iter().flat_map(drawn).collect()];
    Sketch { triangles, legend: &["the robot", "the obstacles"], ..Sketch::default() }
}

fn triangles(Part { shape, pose, .. }: &Part, diagonal: f64) -> Vec<Triangle> {
    match shape {
        Shape::Mesh(mesh) => Sketch::posed(mesh, pose),
        Shape::Convex(convex) => {
            convex.mesh().map_or(Vec::new(), |mesh| Sketch::posed(&mesh, pose))
        }
        Shape::Cloud { points, radius } => {
            let size = radius.max(diagonal / 150.0);
            let speck = |point: &Vec3| {
                [Vec3::x(), Vec3::y(), -Vec3::x()].map(|it| pose.apply(point) + it * size)
            };
            spread(points, MOST_POINTS).iter().map(speck).collect()
        }
    }
}
