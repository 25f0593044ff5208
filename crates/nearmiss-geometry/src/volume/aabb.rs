//! Axis-aligned boxes.

use serde::{Deserialize, Serialize};

use crate::{Triangle, Vec3};

/// A closed axis-aligned box.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Aabb {
    /// The least coordinate on each axis.
    pub min: Vec3,
    /// The greatest coordinate on each axis.
    pub max: Vec3,
}

impl Default for Aabb {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl Aabb {
    /// The box around nothing.
    pub const EMPTY: Self = Self {
        min: Vec3::new(f64::INFINITY, f64::INFINITY, f64::INFINITY),
        max: Vec3::new(f64::NEG_INFINITY, f64::NEG_INFINITY, f64::NEG_INFINITY),
    };

    /// The smallest box around some points.
    #[inline]
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        let mut bounds = Self::EMPTY;
        points.into_iter().for_each(|point| bounds.include(&point));
        bounds
    }

    /// The smallest box around a triangle.
    #[inline]
    pub fn of([a, b, c]: &Triangle) -> Self {
        Self { min: *a, max: *a }
            .union(&Self { min: *b, max: *b })
            .union(&Self { min: *c, max: *c })
    }

    /// The box with every face moved outward.
    #[inline]
    pub fn grown(&self, by: f64) -> Self {
        Self { min: self.min.add_scalar(-by), max: self.max.add_scalar(by) }
    }

    /// An upper bound on the distance of any of its points from the origin.
    #[inline]
    pub fn reach(&self) -> f64 {
        self.min.abs().sup(&self.max.abs()).norm()
    }

    /// Grows the box to hold a point.
    #[inline]
    pub fn include(&mut self, point: &Vec3) {
        *self = self.union(&Self { min: *point, max: *point });
    }

    /// The smallest box around both.
    #[inline]
    pub fn union(&self, other: &Self) -> Self {
        // Plain comparisons become single instructions; `f64::min` must also look for NaN.
        Self {
            min: self.min.zip_map(&other.min, |a, b| if a < b { a } else { b }),
            max: self.max.zip_map(&other.max, |a, b| if a > b { a } else { b }),
        }
    }

    /// Whether the boxes share a point. Exact.
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        let meet = |i: usize| (self.min[i] <= other.max[i]) & (other.min[i] <= self.max[i]);
        meet(0) & meet(1) & meet(2)
    }

    /// The midpoint.
    #[inline]
    pub fn centre(&self) -> Vec3 {
        (self.min + self.max) * 0.5
    }

    /// The length of each side.
    #[inline]
    pub fn size(&self) -> Vec3 {
        self.max - self.min
    }

    /// The area of the six faces.
    #[inline]
    pub fn surface_area(&self) -> f64 {
        let size = self.size();
        2.0 * (size.x * size.y + size.y * size.z + size.z * size.x)
    }
}
