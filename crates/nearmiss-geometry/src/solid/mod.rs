//! The solid that a mesh bounds, however the mesh was saved.
//!
//! [`Shells`] closes the seams and the holes and turns the faces outward, which is enough to tell
//! what is inside. [`Solid`] also finds the boundary of the shells' union, to which distances,
//! depths and volumes refer. A mesh that is closed, faces outward and does not meet itself comes
//! through both unchanged.

mod boundary;
mod box_tree;
mod cavities;
mod cells;
mod deepest;
mod holes;
mod interior;
mod knives;
mod orient;
mod parts;
mod ray;
mod seams;
mod shells;
mod weld;

use serde::{Deserialize, Serialize};

pub use boundary::Solid;
pub use deepest::{DEPTH_ACCURACY, Deepest};
pub use interior::{Interior, spot_beside};
pub use ray::upward_crossing;
pub use shells::Shells;

use crate::Vec3;

/// Why a mesh has no inside. Each message goes on from "it".
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Defect {
    /// No part has more surface than opening.
    #[error(
        "is a sheet or loose triangles, which have no inside; close the surface, or give it a \
         thickness"
    )]
    Open,
    /// It is closed around nothing.
    #[error("is flat, and so encloses nothing; give it a thickness")]
    Flat,
}

/// A signed distance or a depth, and the direction in which the solid is left.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Reading {
    /// The length.
    pub value: f64,
    /// The solid's outward unit normal at the nearest point of its surface. Zero where none is
    /// known.
    pub normal: Vec3,
    /// For a depth: the point that lies so deep, in A's frame, if the method knows it.
    pub point: Option<Vec3>,
}

impl Reading {
    /// A length, with a normal of any size.
    #[inline]
    pub fn new(value: f64, normal: Vec3) -> Self {
        let length = normal.norm();
        Self {
            value,
            normal: if length > 1e-140 { normal * length.recip() } else { Vec3::zeros() },
            point: None,
        }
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

    /// Says where it was read.
    #[inline]
    pub fn at(self, point: Vec3) -> Self {
        Self { point: Some(point), ..self }
    }
}
