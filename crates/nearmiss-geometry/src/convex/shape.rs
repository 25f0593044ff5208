//! A convex shape, as a scene or a program gives it.

use std::f64::consts::PI;

use serde::{Deserialize, Serialize};

use super::normal::unit;
use super::polytope::Polytope;
use crate::volume::Aabb;
use crate::{LARGEST_COORDINATE, Mesh, SMALLEST_MESH, Vec3};

/// Why numbers make no convex shape.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ConvexError {
    /// There is nothing to take the hull of.
    #[error("a hull needs at least one point")]
    Empty,
    /// A size is below zero.
    #[error("a size cannot be negative; give 0 or more")]
    Negative,
    /// A number is not finite, or the shape is too large or too small.
    #[error(
        "the numbers must be finite, and the largest 0 or from {SMALLEST_MESH:e} to \
         {LARGEST_COORDINATE:e}; use another unit"
    )]
    Range,
}

/// A convex solid. It may be flat, a segment or a point.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Convex {
    /// The hull of some points.
    Hull(Polytope),
    /// A centred box: its sides, and the hull of its corners.
    Box(Vec3, Polytope),
    /// Any other.
    Curved(Curved),
}

/// A shape that is centred on the origin, with its axis along z.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "a radius and a length need no more words")]
pub enum Curved {
    /// By its radius.
    Sphere(f64),
    /// By its three radii.
    Ellipsoid(Vec3),
    /// Its length leaves out its caps.
    Capsule { radius: f64, length: f64 },
    /// A circular one.
    Cylinder { radius: f64, length: f64 },
    /// Its apex is at half its length.
    Cone { radius: f64, length: f64 },
}

fn check_range(numbers: &[f64]) -> Result<(), ConvexError> {
    let is_tiny =
        numbers.iter().all(|it| it.abs() < SMALLEST_MESH) && numbers.iter().any(|&it| it != 0.0);
    if is_tiny || !numbers.iter().all(|it| it.abs() <= LARGEST_COORDINATE) {
        Err(ConvexError::Range)
    } else {
        Ok(())
    }
}

fn check_sizes(sizes: &[f64]) -> Result<(), ConvexError> {
    if sizes.iter().any(|&size| size < 0.0) {
        Err(ConvexError::Negative)
    } else {
        check_range(sizes)
    }
}

impl Convex {
    /// The hull of some points, by exact predicates.
    pub fn hull(points: Vec<Vec3>) -> Result<Self, ConvexError> {
        check_range(&points.iter().flatten().copied().collect::<Vec<_>>())?;
        if points.is_empty() {
            Err(ConvexError::Empty)
        } else {
            Ok(Self::Hull(Polytope::around(points)))
        }
    }

    /// A centred box with these sides.
    pub fn cuboid(size: Vec3) -> Result<Self, ConvexError> {
        check_sizes(size.as_slice())?;
        let corner =
            |bits: usize| Vec3::from_fn(|axis, _| size[axis] * [-0.5, 0.5][bits >> axis & 1]);
        Ok(Self::Box(size, Polytope::around((0..8).map(corner).collect())))
    }

    /// A curved shape.
    pub fn curved(shape: Curved) -> Result<Self, ConvexError> {
        check_sizes(&shape.sizes()).map(|()| Self::Curved(shape))
    }

    /// Its features, or else the shape that it is.
    #[inline]
    pub fn polytope(&self) -> Result<&Polytope, &Curved> {
        match self {
            Self::Hull(polytope) | Self::Box(_, polytope) => Ok(polytope),
            Self::Curved(curved) => Err(curved),
        }
    }

    /// Its extreme point along a direction, by a look at every vertex.
    pub fn support(&self, direction: &Vec3) -> Vec3 {
        let highest = |polytope: &Polytope| {
            let heights = polytope.vertices().iter().map(|vertex| (vertex.dot(direction), vertex));
            *heights
                .fold((f64::NEG_INFINITY, &polytope.vertices()[0]), |best, it| {
                    if it.0 > best.0 { it } else { best }
                })
                .1
        };
        self.polytope().map_or_else(|curved| curved.support(direction), highest)
    }

    /// Its axis-aligned box.
    pub fn bounds(&self) -> Aabb {
        Aabb::around((0..6).map(|side| self.support(&Vec3::ith(side / 2, [1.0, -1.0][side % 2]))))
    }

    /// A point inside it, as far as it has an inside.
    pub fn centre(&self) -> Vec3 {
        self.polytope().map_or(Vec3::zeros(), |it| {
            it.vertices().iter().sum::<Vec3>() / it.vertices().len() as f64
        })
    }

    /// No point of it is further than this from the origin.
    pub fn reach(&self) -> f64 {
        let bounds = self.bounds();
        bounds.min.abs().sup(&bounds.max.abs()).norm()
    }

    /// Its surface, or for a curved shape one just inside that. `None` if a mesh cannot be so large
    /// or so small.
    pub fn mesh(&self) -> Option<Mesh> {
        let direction = |step: u32| {
            let (around, down) =
                (f64::from(step % 32) * PI / 16.0, (f64::from(step / 32) + 0.5) * PI / 16.0);
            Vec3::new(
                libm::cos(around) * libm::sin(down),
                libm::sin(around) * libm::sin(down),
                libm::cos(down),
            )
        };
        let of = |polytope: &Polytope| {
            Mesh::new(polytope.vertices().to_vec(), polytope.triangles()).ok()
        };
        self.polytope().map_or_else(
            |curved| {
                of(&Polytope::around(
                    (0..512).map(|step| curved.support(&direction(step))).collect(),
                ))
            },
            of,
        )
    }

    /// The heap bytes that a copy of it holds.
    pub fn memory_bytes(&self) -> usize {
        self.polytope().map_or(0, Polytope::memory_bytes)
    }
}

impl Curved {
    /// Its radii, or its radius and its length. The rest is zero.
    pub fn sizes(&self) -> [f64; 3] {
        match *self {
            Self::Sphere(radius) => [radius, 0.0, 0.0],
            Self::Ellipsoid(radii) => radii.into(),
            Self::Capsule { radius, length }
            | Self::Cylinder { radius, length }
            | Self::Cone { radius, length } => [radius, length, 0.0],
        }
    }

    /// Its extreme point along a direction.
    pub fn support(&self, direction: &Vec3) -> Vec3 {
        let towards = |vector: Vec3| unit(&vector).unwrap_or_default();
        let end = |length: f64| Vec3::z() * (length / 2.0).copysign(direction.z);
        let rim = |radius: f64| towards(Vec3::new(direction.x, direction.y, 0.0)) * radius;
        match *self {
            Self::Sphere(radius) => towards(*direction) * radius,
            Self::Ellipsoid(radii) => towards(radii.component_mul(direction)).component_mul(&radii),
            Self::Capsule { radius, length } => end(length) + towards(*direction) * radius,
            Self::Cylinder { radius, length } => end(length) + rim(radius),
            Self::Cone { radius, length } => {
                let apex = Vec3::z() * (length / 2.0);
                let base = rim(radius) - apex;
                if (apex - base).dot(direction) > 0.0 { apex } else { base }
            }
        }
    }

    /// A point or a segment, and the radius around it, if that is what this is.
    pub fn core(&self) -> Option<(Convex, f64)> {
        let segment = |length: f64| {
            Convex::Hull(Polytope::around(vec![
                Vec3::z() * (length / 2.0),
                Vec3::z() * (length / -2.0),
            ]))
        };
        match *self {
            Self::Sphere(radius) => Some((segment(0.0), radius)),
            Self::Capsule { radius, length } => Some((segment(length), radius)),
            Self::Ellipsoid(_) | Self::Cylinder { .. } | Self::Cone { .. } => None,
        }
    }
}
