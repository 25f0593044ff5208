//! The contacts of two shapes. Primitives have tests of their own, and meshes go to the chosen
//! backend.

mod boxes;
mod meshes;
mod phase;
mod planar;
mod rounded;

use crate::scene::Shape;
use nearmiss_geometry::moving::Rounded;
use nearmiss_geometry::{ContactPoint, Pose, Vec3};

pub(crate) use self::meshes::{MeshPairs, Side};
pub(crate) use self::planar::Outline;

/// Pushes the contacts of two posed primitives, the deepest first. False if either is a mesh.
pub(crate) fn primitives([a, b]: [(&Shape, &Pose); 2], found: &mut Vec<ContactPoint>) -> bool {
    let before = found.len();
    let swap = |found: &mut Vec<ContactPoint>| {
        found[before..].iter_mut().for_each(|contact| *contact = contact.swapped())
    };
    match ((as_rounded(a), a.0), (as_rounded(b), b.0)) {
        ((Some(a), _), (Some(b), _)) => rounded::both(&a, &b, found),
        ((Some(a), _), (_, Shape::Box(sides))) => rounded::on_box(&a, &(sides / 2.0), b.1, found),
        ((_, Shape::Box(sides)), (Some(b), _)) => {
            rounded::on_box(&b, &(sides / 2.0), a.1, found);
            swap(found);
        }
        ((_, Shape::Box(of_a)), (_, Shape::Box(of_b))) => {
            boxes::contacts([(of_a / 2.0, a.1), (of_b / 2.0, b.1)], found)
        }
        ((_, Shape::Polygon(_)), (_, Shape::Circle(_))) => {
            planar::contacts(b, a, found);
            swap(found);
        }
        ((_, Shape::Circle(_) | Shape::Polygon(_)), (_, Shape::Polygon(_))) => {
            planar::contacts(a, b, found)
        }
        _ => return false,
    }
    found[before..].sort_by(|p, q| q.depth.total_cmp(&p.depth));
    true
}

fn as_rounded((shape, pose): (&Shape, &Pose)) -> Option<Rounded> {
    match *shape {
        Shape::Sphere(radius) | Shape::Circle(radius) => {
            Some(Rounded::sphere(*pose.translation(), radius))
        }
        Shape::Capsule { length, radius } => Some(Rounded::capsule(
            [-0.5, 0.5].map(|end| pose.apply(&(Vec3::x() * (end * length)))),
            radius,
        )),
        _ => None,
    }
}

/// The contact of two balls, each a centre and a radius. Its point is in the middle of their
/// overlap.
pub(crate) fn balls(
    [(a, of_a), (b, of_b)]: [(Vec3, f64); 2],
    if_concentric: impl FnOnce() -> Vec3,
) -> Option<ContactPoint> {
    let depth = Some(of_a + of_b - (a - b).norm()).filter(|&depth| depth >= 0.0)?;
    let normal = (a - b).try_normalize(0.0).unwrap_or_else(if_concentric);
    Some(ContactPoint::new(b + normal * (of_b - depth / 2.0), normal, depth))
}

/// Keeps the part of a convex polygon, or of a segment, whose height is not above zero.
fn clip(points: &mut Vec<Vec3>, height: impl Fn(&Vec3) -> f64) {
    let count = points.len();
    for index in 0..count {
        let (from, to) = (points[index], points[(index + 1) % count]);
        let (here, there) = (height(&from), height(&to));
        points.extend((here <= 0.0).then_some(from));
        let crosses =
            (here < 0.0 && there > 0.0 || here > 0.0 && there < 0.0) && (count > 2 || index == 0);
        points.extend(crosses.then(|| from.lerp(&to, here / (here - there))));
    }
    points.drain(..count);
}
