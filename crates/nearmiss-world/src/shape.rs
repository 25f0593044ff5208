//! What follows from a shape alone: its box, its sphere, and its surface as triangles.

use std::f64::consts::{PI, TAU};
use std::sync::Arc;

use crate::scene::Shape;
use nearmiss_core::Unsupported;
use nearmiss_geometry::volume::{Aabb, Sphere, Volume};
use nearmiss_geometry::{Mesh, MeshError, Pose, Vec3};

/// The corners around a round shape. Its triangles then stay within 2% of the radius from it.
const AROUND: u32 = 24;

pub(crate) fn check(shape: &Shape) -> Result<(), Unsupported> {
    let are_sizes = |sizes: &[f64]| sizes.iter().all(|size| (0.0..f64::INFINITY).contains(size));
    let is_possible = match shape {
        Shape::Sphere(radius) | Shape::Circle(radius) => are_sizes(&[*radius]),
        Shape::Capsule { length, radius } => are_sizes(&[*length, *radius]),
        Shape::Box(sides) => are_sizes(sides.as_slice()),
        Shape::Polygon(corners) => {
            let turn = |first: usize| {
                let [a, b, c] = [0, 1, 2].map(|step| corners[(first + step) % corners.len()]);
                (b[0] - a[0]) * (c[1] - b[1]) - (b[1] - a[1]) * (c[0] - b[0])
            };
            let turns = || (0..corners.len()).map(turn);
            let sharpest = turns().fold(0.0, f64::max);
            // Corners in a line may turn either way, by rounding.
            sharpest > 0.0 && turns().all(|turn| turn >= -1e-9 * sharpest)
        }
        _ => true,
    };
    let rule = "a shape's sizes must be finite and not negative, and a polygon convex and \
        counterclockwise";
    if is_possible { Ok(()) } else { Err(Unsupported::because(rule)) }
}

pub(crate) fn bounds(shape: &Shape) -> Aabb {
    let within = |half: Vec3| Aabb { min: -half, max: half };
    match shape {
        Shape::Sphere(radius) | Shape::Circle(radius) => within(Vec3::repeat(*radius)),
        Shape::Capsule { length, radius } => within(Vec3::x() * (length / 2.0)).grown(*radius),
        Shape::Box(sides) => within(sides / 2.0),
        Shape::Mesh(mesh) => *mesh.bounds(),
        Shape::Polygon(corners) => Aabb::around(corners.iter().map(|&[x, y]| Vec3::new(x, y, 0.0))),
    }
}

/// The box around a posed shape, given its own. It leans outward by the rounding.
#[inline]
pub(crate) fn posed_bounds(shape: &Shape, own: &Aabb, pose: &Pose) -> Aabb {
    let half = match shape {
        Shape::Sphere(radius) | Shape::Circle(radius) => Vec3::repeat(*radius),
        Shape::Capsule { length, radius } => {
            (pose.rotation().column(0).abs() * (length / 2.0)).add_scalar(*radius)
        }
        _ => pose.rotation().abs() * own.size() / 2.0,
    };
    let centre = pose.apply(&own.centre());
    let half = half
        .add_scalar(nearmiss_geometry::rounding_slack(centre.amax() + half.max() + own.reach()));
    Aabb { min: centre - half, max: centre + half }
}

/// The centre and the radius of the smallest sphere around it.
pub(crate) fn ball(shape: &Shape) -> (Vec3, f64) {
    let around = |triangles: Vec<[Vec3; 3]>| Sphere::fit(triangles.iter(), ()).parts();
    match shape {
        Shape::Sphere(radius) | Shape::Circle(radius) => (Vec3::zeros(), *radius),
        Shape::Capsule { length, radius } => (Vec3::zeros(), length / 2.0 + radius),
        Shape::Mesh(mesh) => around(mesh.triangles().collect()),
        Shape::Polygon(corners) => {
            around(corners.iter().map(|&[x, y]| [Vec3::new(x, y, 0.0); 3]).collect())
        }
        other => (Vec3::zeros(), bounds(other).max.norm()),
    }
}

/// A shape's surface as a closed mesh, which is how a primitive meets a mesh.
///
/// A round shape gets triangles within 2% of its radius. A circle becomes a sphere, and a polygon a
/// prism along z.
pub fn surface(shape: &Shape) -> Result<Arc<Mesh>, MeshError> {
    let mesh = match shape {
        Shape::Mesh(mesh) => return Ok(mesh.clone()),
        Shape::Sphere(radius) | Shape::Circle(radius) => rounded(0.0, *radius),
        Shape::Capsule { length, radius } => rounded(*length, *radius),
        Shape::Polygon(corners) => prism(corners, bounds(shape).size().xy().min() / 2.0),
        other => {
            let [x, y, z] = bounds(other).max.into();
            prism(&[[-x, -y], [x, -y], [x, y], [-x, y]], z)
        }
    };
    mesh.map(Arc::new)
}

fn prism(corners: &[[f64; 2]], half: f64) -> Result<Mesh, MeshError> {
    let (count, level) =
        (corners.len() as u32, |z: f64| corners.iter().map(move |&[x, y]| Vec3::new(x, y, z)));
    let sides = (0..count)
        .map(|i| (i, (i + 1) % count))
        .flat_map(|(i, j)| [[i, j, count + j], [i, count + j, count + i]]);
    let caps = (2..count).flat_map(|i| [[0, i, i - 1], [count, count + i - 1, count + i]]);
    Mesh::new(level(-half).chain(level(half)).collect(), sides.chain(caps).collect())
}

/// Rings around x, from the pole at −x to the other.
fn rounded(length: f64, radius: f64) -> Result<Mesh, MeshError> {
    let (quarter, tip) = (AROUND / 4, Vec3::x() * (length / 2.0 + radius));
    let latitudes = (1..=quarter)
        .map(|step| (step, -0.5))
        .chain((quarter + u32::from(length == 0.0)..2 * quarter).map(|step| (step, 0.5)));
    let ring = |(step, end): (u32, f64)| {
        let (across, along) = libm::sincos(PI * f64::from(step) / f64::from(2 * quarter));
        (0..AROUND).map(move |corner| {
            let (z, y) = libm::sincos(TAU * f64::from(corner) / f64::from(AROUND));
            Vec3::new(end * length - radius * along, radius * across * y, radius * across * z)
        })
    };
    let vertices: Vec<Vec3> = latitudes.flat_map(ring).chain([-tip, tip]).collect();
    let (pole, mut faces) = (vertices.len() as u32 - 2, Vec::new());
    for (i, j) in (0..AROUND).map(|i| (i, (i + 1) % AROUND)) {
        faces.extend([[pole, j, i], [pole + 1, pole - AROUND + i, pole - AROUND + j]]);
        for low in (0..pole - AROUND).step_by(AROUND as usize) {
            faces.extend([
                [low + i, low + j, low + AROUND + j],
                [low + i, low + AROUND + j, low + AROUND + i],
            ]);
        }
    }
    Mesh::new(vertices, faces)
}

#[cfg(test)]
mod tests {
    use nearmiss_geometry::solid::Shells;

    use super::*;

    #[test]
    fn every_surface_is_closed_and_has_nearly_the_true_volume() {
        let capsule = Shape::Capsule { length: 2.0, radius: 1.0 };
        for (shape, volume) in [
            (Shape::Sphere(1.0), 4.19),
            (capsule, 10.47),
            (Shape::Box(Vec3::new(1.0, 2.0, 3.0)), 6.0),
        ] {
            let mesh = surface(&shape).unwrap();
            assert!(
                Shells::of(&mesh).unwrap().mesh == *mesh
                    && (0.97..=1.0001).contains(&(mesh.signed_volume() / volume)),
                "{shape:?}"
            );
        }
    }
}
