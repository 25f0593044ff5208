//! Convex shapes as meshes that are right where they touch, and their witness points.

use std::f64::consts::{PI, TAU};
use std::sync::Arc;

use nearmiss_geometry::convex::{Convex, Separation};
use nearmiss_geometry::{Mesh, Pose, Vec3};
use nearmiss_oracle::{ConvexOracle, PairOracle};

/// Rings of directions around that of a contact, each a third as wide as the last. The narrowest
/// is 10⁻⁵ radians, within which a sphere leaves its tangent plane by 10⁻¹⁰ of its radius.
const RINGS: i32 = 10;
const ON_A_RING: u32 = 10;

fn direction([x, y, z]: [Vec3; 3], around: f64, down: f64) -> Vec3 {
    (x * libm::cos(around) + y * libm::sin(around)) * libm::sin(down) + z * libm::cos(down)
}

/// So many directions around z, and half as many from pole to pole.
fn all_around(count: u32) -> impl Iterator<Item = Vec3> + Clone {
    let step = TAU / f64::from(count);
    (0..count * count / 2).map(move |at| {
        let (around, down) = (f64::from(at % count), f64::from(at / count) + 0.5);
        direction([Vec3::x(), Vec3::y(), Vec3::z()], step * around, step * down)
    })
}

/// Its surface. That of a curved shape has its vertices on the shape, and ever more of them towards
/// the extreme point along `towards`, so that a gap there is drawn at its true width.
pub(crate) fn surface(shape: &Convex, towards: Option<Vec3>) -> Option<Mesh> {
    let Err(curved) = shape.polytope() else { return shape.mesh() };
    let mut directions: Vec<Vec3> = all_around(24).collect();
    if let Some(z) = towards.and_then(|it| it.try_normalize(0.0)) {
        let x = z.cross(&Vec3::ith(z.iamin(), 1.0)).normalize();
        let ring = |ring: i32| {
            let around = |at: u32| TAU * f64::from(at) / f64::from(ON_A_RING);
            let down = PI / 16.0 / 3.0_f64.powi(ring);
            (0..ON_A_RING).map(move |at| direction([x, z.cross(&x), z], around(at), down))
        };
        directions.extend((0..RINGS).flat_map(ring).chain([z]));
    }
    Convex::hull(directions.iter().map(|it| curved.support(it)).collect()).ok()?.mesh()
}

/// The surface of the points within a radius of the hull of some points.
pub(crate) fn rounded(points: &[Vec3], radius: f64) -> Option<Mesh> {
    let core = Convex::hull(points.into()).ok()?;
    if radius == 0.0 {
        return core.mesh();
    }
    let corners = core.polytope().ok()?.vertices().iter().copied();
    let shell = all_around(24).map(|it| core.support(&it) + it * radius);
    Convex::hull(shell.chain(corners).collect()).ok()?.mesh()
}

/// The oracle's separation of B at a pose, with witness points, and the surfaces that show it.
pub(crate) fn separation(
    shapes: [&Convex; 2],
    pose: &Pose,
) -> Option<(Separation, [Arc<Mesh>; 2])> {
    let oracle = ConvexOracle::new(shapes);
    let found = oracle.separation(pose);
    let a = surface(shapes[0], Some(found.normal))?;
    let b = surface(shapes[1], Some(pose.unrotate(&-found.normal)))?;
    // The oracle gives no points. They are the closest ones once B is moved just clear of A.
    let shift = found.normal * (1e-9 * oracle.reach(pose) - found.gap).max(0.0);
    let closest = PairOracle::new(&a, &b).distance(&pose.shifted(&shift));
    let (on_a, on_b) = (closest.on_a, closest.on_b - shift);
    let separation = Separation { distance: found.gap, normal: found.normal, on_a, on_b };
    Some((separation, [a.into(), b.into()]))
}

#[cfg(test)]
mod tests {
    use nearmiss_geometry::convex::Curved;

    use super::*;

    #[test]
    fn the_witnesses_of_two_spheres_are_right_at_a_tiny_gap_and_in_overlap() {
        let (ball, way) = (Convex::Curved(Curved::Sphere(1.0)), Vec3::new(2.0, 3.0, 6.0) / 7.0);
        for gap in [1e-8, -1e-8, -0.3] {
            let pose = Pose::about(&Vec3::x(), 1.0).shifted(&(way * (2.0 + gap)));
            let (found, _) = separation([&ball; 2], &pose).expect("two surfaces");
            assert!((found.on_a - way).norm() < 1e-5, "{found:?}");
            assert!(((found.on_b - found.on_a).dot(&way) - gap).abs() < 1e-10, "{found:?}");
        }
    }
}
