//! The mass, the centre and the inertia of a shape of uniform density.

use std::f64::consts::PI;

use crate::scene::Shape;
use nearmiss_geometry::solid::Solid;
use nearmiss_geometry::{Mat3, Vec3};

use crate::shape::bounds;

/// How a body resists impulses, in its own frame.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Mass {
    /// All of it.
    pub total: f64,
    /// The centre of mass.
    pub centre: Vec3,
    /// The tensor about that centre.
    pub inertia: Mat3,
}

impl Mass {
    /// A flat shape's density is for each unit of area. `None` for a shape that encloses nothing.
    pub fn of(shape: &Shape, density: f64) -> Option<Self> {
        let centred =
            |size: f64, moments: Vec3| (size, Vec3::zeros(), Mat3::from_diagonal(&moments));
        let (size, centre, inertia) = match shape {
            Shape::Sphere(radius) => capsule(0.0, *radius),
            Shape::Capsule { length, radius } => capsule(*length, *radius),
            Shape::Circle(radius) => centred(
                PI * radius * radius,
                Vec3::new(1.0, 1.0, 2.0) * (PI * radius.powi(4) / 4.0),
            ),
            Shape::Polygon(corners) => polygon(corners),
            Shape::Mesh(mesh) => polyhedron(&Solid::of(mesh).ok()?),
            other => {
                let (bounds, squares) =
                    (bounds(other), bounds(other).size().map(|side| side * side));
                let volume = bounds.size().product();
                (
                    volume,
                    bounds.centre(),
                    Mat3::from_diagonal(
                        &(squares.map(|own| squares.sum() - own) * (volume / 12.0)),
                    ),
                )
            }
        };
        let mass = Self { total: size * density, centre, inertia: inertia * density };
        (mass.total.is_normal()
            && mass.total > 0.0
            && (mass.inertia / mass.inertia.trace()).determinant() > 0.0)
            .then_some(mass)
    }
}

fn capsule(length: f64, radius: f64) -> (f64, Vec3, Mat3) {
    let (squared, tube) = (radius * radius, PI * radius * radius * length);
    let ball = 4.0 / 3.0 * PI * squared * radius;
    let along = (tube / 2.0 + ball * 0.4) * squared;
    let across = tube * (length * length / 12.0 + squared / 4.0)
        + ball * (0.4 * squared + length * (length / 4.0 + 0.375 * radius));
    (tube + ball, Vec3::zeros(), Mat3::from_diagonal(&Vec3::new(along, across, across)))
}

fn polygon(corners: &[[f64; 2]]) -> (f64, Vec3, Mat3) {
    let point = |index: usize| {
        Vec3::new(corners[index % corners.len()][0], corners[index % corners.len()][1], 0.0)
    };
    let triangles = (0..corners.len())
        .map(|i| [point(i), point(i + 1)])
        .map(|ends @ [p, q]| (p.cross(&q).z / 2.0, ends));
    simplices(triangles, Vec3::zeros())
}

fn polyhedron(solid: &Solid) -> (f64, Vec3, Mat3) {
    let origin = solid.boundary().bounds().centre();
    let faces = solid.faces().map(|corners| corners.map(|corner| corner - origin));
    simplices(faces.map(|face @ [p, q, r]| (p.dot(&q.cross(&r)) / 6.0, face)), origin)
}

/// Sums over simplices that have `origin` as a corner, each given by its signed size and its other
/// N corners.
fn simplices<const N: usize>(
    all: impl Iterator<Item = (f64, [Vec3; N])>,
    origin: Vec3,
) -> (f64, Vec3, Mat3) {
    let square = |v: &Vec3| v * v.transpose();
    let (mut size, mut first, mut second) = (0.0, Vec3::zeros(), Mat3::zeros());
    for (own, corners) in all {
        let (sum, count) = (corners.iter().sum::<Vec3>(), (N + 1) as f64);
        size += own;
        first += sum * (own / count);
        second += (square(&sum) + corners.iter().map(square).sum::<Mat3>())
            * (own / (count * (count + 1.0)));
    }
    let central = second - square(&first) / size;
    (size, origin + first / size, Mat3::identity() * central.trace() - central)
}
