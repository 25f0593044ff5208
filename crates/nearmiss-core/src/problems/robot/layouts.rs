//! Generated obstacles. They stand in front of the robot's root, along x, and are sized by its
//! diagonal.

use nearmiss_geometry::convex::{ConvexError, Curved};
use nearmiss_geometry::robot::{Obstacle, Part, Shape};
use nearmiss_geometry::{Pose, Vec3};

use crate::random::{Purpose, Stream};

pub(super) const NAMES: [&str; 5] = ["table", "shelf", "cage", "clutter", "cloud"];

/// A name, a centre and a size.
type Board = (&'static str, [f64; 3], [f64; 3]);

const TABLE: [Board; 1] = [("table", [0.42, 0.0, 0.15], [0.4, 0.8, 0.02])];
const SHELF: [Board; 6] = [
    ("bottom-board", [0.48, 0.0, 0.15], [0.24, 0.6, 0.012]),
    ("middle-board", [0.48, 0.0, 0.37], [0.24, 0.6, 0.012]),
    ("top-board", [0.48, 0.0, 0.59], [0.24, 0.6, 0.012]),
    ("left-wall", [0.48, 0.3, 0.3], [0.24, 0.012, 0.6]),
    ("right-wall", [0.48, -0.3, 0.3], [0.24, 0.012, 0.6]),
    ("back-wall", [0.6, 0.0, 0.3], [0.012, 0.6, 0.6]),
];
/// Thin bars, which a sampled edge can step over.
const BARS: usize = 14;

/// `count` is that of the things on a table or a shelf, of the clutter, or of the cloud's points.
pub(super) fn make(
    name: &str,
    count: usize,
    unit: f64,
    seed: u64,
) -> Result<Vec<Obstacle>, ConvexError> {
    let mut stream = Stream::new(seed, Purpose::Layout, 0);
    let at = |centre: Vec3| Pose::IDENTITY.shifted(&(centre * unit));
    let obstacle = |name: String, shape: Shape, pose| Obstacle {
        name,
        parts: vec![Part::new(shape, pose)],
        allowed: Vec::new(),
    };
    let board = |&(name, centre, size): &Board| {
        Ok(obstacle(name.into(), Shape::cuboid(Vec3::from(size) * unit)?, at(centre.into())))
    };
    let cylinder = |radius: f64, length: f64| {
        Shape::curved(Curved::Cylinder { radius: radius * unit, length: length * unit })
    };
    let mut on = |(_, centre, size): &Board, height: f64| {
        let spot = Vec3::from(*centre) + stream.in_cube().component_mul(&Vec3::from(*size)) * 0.8;
        at(Vec3::new(spot.x, spot.y, centre[2] + (size[2] + height) / 2.0))
    };
    match name {
        "table" | "shelf" => {
            let (boards, levels) = if name == "table" { (&TABLE[..], 1) } else { (&SHELF[..], 2) };
            let thing = |index: usize| {
                let (noun, shape) = match index % 3 {
                    0 => ("carton", Shape::cuboid(Vec3::new(0.04, 0.07, 0.1) * unit)?),
                    _ => ("can", cylinder(0.02, 0.1)?),
                };
                Ok(obstacle(format!("{noun}-{index}"), shape, on(&boards[index % levels], 0.1)))
            };
            boards.iter().map(board).chain((0..count).map(thing)).collect()
        }
        "cage" => {
            let bar = |index: usize| {
                let (sine, cosine) =
                    libm::sincos(std::f64::consts::TAU * index as f64 / BARS as f64);
                Ok(obstacle(
                    format!("bar-{index}"),
                    cylinder(0.003, 0.9)?,
                    at(Vec3::new(0.45 * cosine, 0.45 * sine, 0.45)),
                ))
            };
            (0..BARS).map(bar).collect()
        }
        // A heap of the same place and density, however many things it has.
        "clutter" => {
            let size = 0.2 / libm::cbrt(count.max(1) as f64);
            let thing = |index: usize| {
                let shape = match index % 3 {
                    0 => Shape::cuboid(Vec3::new(1.0, 0.7, 0.5) * size * unit)?,
                    1 => cylinder(0.3 * size, size)?,
                    _ => Shape::curved(Curved::Sphere(0.4 * size * unit))?,
                };
                let centre = Vec3::new(0.55, 0.0, 0.35)
                    + stream.in_cube().component_mul(&Vec3::new(0.3, 0.9, 0.7));
                let turn = Pose::new(Vec3::zeros(), stream.quaternion()).unwrap_or(Pose::IDENTITY);
                Ok(obstacle(format!("thing-{index}"), shape, at(centre).after(&turn)))
            };
            (0..count).map(thing).collect()
        }
        // The shelf's boards as a scanner sees them, with spheres that leave few holes.
        _ => {
            let point = |index: usize| {
                let (_, centre, size) = SHELF[index % SHELF.len()];
                (Vec3::from(centre) + stream.in_cube().component_mul(&Vec3::from(size))) * unit
            };
            let (points, radius) = (
                (0..count.max(1)).map(point).collect(),
                unit * (0.5 / (count as f64).sqrt()).min(0.02),
            );
            Ok(vec![obstacle("cloud".into(), Shape::Cloud { points, radius }, Pose::IDENTITY)])
        }
    }
}
