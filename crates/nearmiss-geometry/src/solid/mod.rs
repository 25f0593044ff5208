//! What a mesh encloses.
//!
//! A point is inside if it lies in the mesh's box and its generalised winding number (Jacobson, Kavan and
//! Sorkine-Hornung 2013) exceeds ½ in size. So a mesh may face inward, overlap itself, or have small holes.
//!
//! That number is found without a sum over all triangles. Curtains that hang down from the rims of
//! the holes close the mesh, and a ray straight up never meets them. So the ray's signed crossings
//! give the winding number of mesh and curtains together, and the curtains' solid angles are taken off.

mod defect;
mod ray;
mod topology;

use serde::{Deserialize, Serialize};

pub use defect::Defect;
pub use ray::upward_crossing;
pub use topology::Topology;

use crate::Vec3;

/// A signed distance or a depth, and the direction in which the solid is left.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Reading {
    /// The length.
    pub value: f64,
    /// The solid's outward unit normal at the nearest point of its surface. Zero where none is known.
    pub normal: Vec3,
}

impl Reading {
    /// A length, with a normal of any size.
    #[inline]
    pub fn new(value: f64, normal: Vec3) -> Self {
        let length = normal.norm();
        Self { value, normal: if length > 1e-140 { normal * length.recip() } else { Vec3::zeros() } }
    }

    /// The signed distance of a point whose nearest point of the surface is known. Negative inside.
    #[inline]
    pub fn from_nearest(point: &Vec3, nearest: &Vec3, inside: bool) -> Self {
        let (offset, side) = (point - nearest, if inside { -1.0 } else { 1.0 });
        // Adding zero turns −0 into +0.
        Self::new(side * offset.norm() + 0.0, offset * side)
    }

    /// The depth of a point with this signed distance: zero, with no normal, unless it is inside.
    #[inline]
    pub fn depth(self) -> Self {
        if self.value < 0.0 { Self { value: -self.value, ..self } } else { Self::default() }
    }
}
