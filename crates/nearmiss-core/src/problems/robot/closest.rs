//! The closest points of two parts, which the oracle's distances come without.

use std::sync::Arc;

use nearmiss_geometry::convex::{Convex, Curved};
use nearmiss_geometry::robot::{Part, Shape};
use nearmiss_geometry::{Mesh, Pose, Vec3};
use nearmiss_oracle::PairOracle;
use rayon::prelude::*;

use crate::diagram::convex;

/// How often a curved shape is refined towards a mesh.
const REFINEMENTS: usize = 5;

/// Two parts where they are closest, in the frame that they are posed in.
pub(super) struct Closest {
    /// Between their surfaces. It is negative only for convex parts that overlap.
    pub(super) distance: f64,
    pub(super) points: [Vec3; 2],
    /// Of a cloud, that of its nearest point.
    pub(super) surfaces: [(Arc<Mesh>, Pose); 2],
}

/// `None` for a cloud without points, and for two clouds.
pub(super) fn closest(a: &Part, b: &Part) -> Option<Closest> {
    let pose = a.pose.inverse().after(&b.pose);
    let (distance, points, [of_a, of_b]) = match (&a.shape, &b.shape) {
        (Shape::Cloud { .. }, _) => return None,
        (own, Shape::Cloud { points, radius }) => {
            let mesh = surface(own, None)?;
            let oracle = PairOracle::new(&mesh, &mesh);
            let away = |point| (oracle.away(0, &Pose::IDENTITY, &pose.apply(point)), point);
            let (_, nearest) = points.par_iter().map(away).min_by(|p, q| p.0.total_cmp(&q.0))?;
            let ball = Convex::curved(Curved::Sphere(*radius)).ok()?;
            return closest(a, &Part::new(ball, b.pose.after(&Pose::IDENTITY.shifted(nearest))));
        }
        (Shape::Convex(a), Shape::Convex(b)) => {
            let (found, surfaces) = convex::separation([a, b], &pose)?;
            (found.distance, [found.on_a, found.on_b], surfaces)
        }
        (a, b) => of_surfaces([a, b], &pose)?,
    };
    let points = points.map(|point| a.pose.apply(&point));
    Some(Closest { distance, points, surfaces: [(of_a, a.pose), (of_b, b.pose)] })
}

pub(super) fn surface(shape: &Shape, towards: Option<Vec3>) -> Option<Arc<Mesh>> {
    match shape {
        Shape::Convex(shape) => convex::surface(shape, towards).map(Arc::new),
        Shape::Mesh(_) | Shape::Cloud { .. } => shape.surface(),
    }
}

/// The facets of a curved shape lie inside it. Each round refines them around the direction of the
/// gap that the last one found.
fn of_surfaces([a, b]: [&Shape; 2], pose: &Pose) -> Option<(f64, [Vec3; 2], [Arc<Mesh>; 2])> {
    let is_curved = |shape: &Shape| matches!(shape, Shape::Convex(it) if it.polytope().is_err());
    let (mut rounds, mut towards) =
        (if is_curved(a) || is_curved(b) { REFINEMENTS } else { 0 }, None);
    loop {
        let back = towards.map(|it: Vec3| pose.unrotate(&-it));
        let surfaces = [surface(a, towards)?, surface(b, back)?];
        let found = PairOracle::new(&surfaces[0], &surfaces[1]).distance(pose);
        if rounds == 0 || found.distance == 0.0 {
            return Some((found.distance, [found.on_a, found.on_b], surfaces));
        }
        (rounds, towards) = (rounds - 1, Some(found.on_b - found.on_a));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cloud_is_closest_to_a_mesh_at_the_ball_of_its_nearest_point() {
        let floor = [[-9.0, -9.0, 0.0], [9.0, -9.0, 0.0], [0.0, 9.0, 0.0]].map(Vec3::from);
        let floor = Shape::Mesh(Mesh::from_triangles(&[floor]).expect("a mesh").into());
        let points = [[0.0, 0.0, 3.0], [1.0, 2.0, 0.501]].map(Vec3::from).into();
        let turn = Pose::about(&Vec3::x(), 0.4);
        let cloud = Part::new(Shape::Cloud { points, radius: 0.5 }, turn);
        let found = closest(&Part::new(floor, turn), &cloud).expect("two parts");
        assert!((found.distance - 0.001).abs() < 1e-7, "{}", found.distance);
        assert!((found.points[0] - turn.apply(&Vec3::new(1.0, 2.0, 0.0))).norm() < 1e-3);
    }
}
