//! Whether a convex shape holds a point, or touches another.

use nearmiss_geometry::convex::{Convex, Curved, Polytope};
use nearmiss_geometry::predicates::orient3d;
use nearmiss_geometry::{Pose, Vec3, closest_point_on_triangle};

use crate::PairOracle;

/// Posing rounds each vertex, and may fold a face. So B's hull is made again.
pub(super) fn touch([a, b]: [&Convex; 2], pose: &Pose) -> Option<bool> {
    let (first, posed) =
        (a.polytope().ok()?, b.polytope().ok()?.vertices().iter().map(|vertex| pose.apply(vertex)));
    let b = Convex::hull(posed.collect()).ok()?;
    let second = b.polytope().ok()?;
    let surfaces_meet = PairOracle::new(&a.mesh()?, &b.mesh()?).intersect(&Pose::IDENTITY);
    Some(
        surfaces_meet
            || encloses(first, &second.vertices()[0])
            || encloses(second, &first.vertices()[0]),
    )
}

fn encloses(polytope: &Polytope, point: &Vec3) -> bool {
    let is_below = |corners: &[u32]| {
        let [a, b, c] = [0, 1, 2].map(|corner| &polytope.vertices()[corners[corner] as usize]);
        orient3d(a, b, c, point) <= 0
    };
    polytope.has_volume() && polytope.faces().iter().all(|face| is_below(&face.corners))
}

/// It may err towards yes, beyond a sharp corner.
pub(super) fn holds(shape: &Convex, point: &Vec3, tolerance: f64) -> bool {
    let (radial, beyond_end) = (point.xy().norm(), |length: f64| point.z.abs() - length / 2.0);
    match shape.polytope() {
        Ok(polytope) if polytope.has_volume() => polytope.faces().iter().all(|face| {
            face.normal.dot(&(point - polytope.vertices()[face.corners[0] as usize])) <= tolerance
        }),
        Ok(polytope) => polytope.triangles().iter().any(|corners| {
            let triangle = corners.map(|corner| polytope.vertices()[corner as usize]);
            (closest_point_on_triangle(&triangle, point) - point).norm() <= tolerance
        }),
        Err(&Curved::Sphere(radius)) => point.norm() <= radius + tolerance,
        Err(Curved::Ellipsoid(radii)) => {
            point.component_div(&radii.add_scalar(tolerance)).norm() <= 1.0
        }
        Err(&Curved::Capsule { radius, length }) => {
            radial.hypot(beyond_end(length).max(0.0)) <= radius + tolerance
        }
        Err(&Curved::Cylinder { radius, length }) => {
            (radial - radius).max(beyond_end(length)) <= tolerance
        }
        Err(&Curved::Cone { radius, length }) => {
            let beyond_side = radial * length + (point.z - length / 2.0) * radius;
            (radial - radius).max(beyond_end(length)) <= tolerance
                && beyond_side <= tolerance * radius.hypot(length)
        }
    }
}
