//! How two convex shapes lie to each other.

use serde::{Deserialize, Serialize};

use crate::Vec3;

/// A's extreme point along a direction, and B's against it, both in A's frame. The first less the
/// second is the support point of A − B.
pub type Extremes = [Vec3; 2];

/// The signed distance between two convex shapes. All is in A's frame, and `on_b` is `on_a` +
/// `distance` · `normal`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Separation {
    /// The distance, or if they overlap, minus the length of the shortest translation that parts
    /// them.
    pub distance: f64,
    /// The unit vector along which B moves away from A. Zero if it is not known.
    pub normal: Vec3,
    /// The witness point on A. NaN if it is not known.
    pub on_a: Vec3,
    /// The same on B.
    pub on_b: Vec3,
}

impl Separation {
    /// One without witness points.
    pub fn along(distance: f64, normal: Vec3) -> Self {
        Self { distance, normal, on_a: Vec3::repeat(f64::NAN), on_b: Vec3::repeat(f64::NAN) }
    }

    /// One whose witness points are weighted means of some extremes. The weights need not sum to 1.
    #[inline]
    pub fn mixing(
        distance: f64,
        normal: Vec3,
        parts: impl Iterator<Item = (f64, Extremes)>,
    ) -> Self {
        let (mut on_a, mut on_b, mut total) = (Vec3::zeros(), Vec3::zeros(), 0.0);
        for (weight, [a, b]) in parts {
            (on_a, on_b, total) = (on_a + a * weight, on_b + b * weight, total + weight);
        }
        Self { distance, normal, on_a: on_a * (1.0 / total), on_b: on_b * (1.0 / total) }
    }

    /// That of the same shapes, each grown by a radius.
    #[inline]
    pub fn grown(self, [a, b]: [f64; 2]) -> Self {
        let Self { distance, normal, on_a, on_b } = self;
        Self {
            distance: distance - (a + b),
            normal,
            on_a: on_a + normal * a,
            on_b: on_b - normal * b,
        }
    }
}
