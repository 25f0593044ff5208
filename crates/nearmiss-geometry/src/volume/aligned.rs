//! Boxes that are axis-aligned in their own mesh's frame (van den Bergen 1997).
//!
//! Two of them are compared as oriented boxes. All pairs share one relative rotation, the pose's.

use super::separating_axis::{BoxPair, larger};
use super::{Aabb, Axes, DistanceBound, Outline, ROUND_UP, Volume};
use crate::{Mat3, Pose, Triangle, Vec3};

/// An axis-aligned box by its centre and half extents.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct AlignedBox {
    centre: Vec3,
    half: Vec3,
}

/// The pose, with the absolute values of its rotation.
#[derive(Debug, Clone, Copy)]
pub struct AlignedSetup {
    pose: Pose,
    magnitude: Mat3,
    slack: f64,
    axes: Axes,
}

impl AlignedBox {
    /// An upper bound on the distance of any of its points from the origin.
    pub fn reach(&self) -> f64 {
        (self.centre.abs() + self.half).norm()
    }

    #[inline(always)]
    fn facing<'a>(&'a self, other: &'a Self, setup: &'a AlignedSetup) -> BoxPair<'a> {
        BoxPair {
            half_a: &self.half,
            half_b: &other.half,
            rotation: setup.pose.rotation(),
            magnitude: &setup.magnitude,
            offset: other.centre - self.centre,
        }
    }
}

impl From<Aabb> for AlignedBox {
    #[inline]
    fn from(bounds: Aabb) -> Self {
        Self { centre: bounds.centre(), half: bounds.size() * 0.5 }
    }
}

impl Volume for AlignedBox {
    type Options = Axes;
    type Setup = AlignedSetup;
    type Placed = Self;

    #[inline]
    fn fit<'a>(triangles: impl Iterator<Item = &'a Triangle> + Clone, _: Axes) -> Self {
        triangles.fold(Aabb::EMPTY, |bounds, triangle| bounds.union(&Aabb::of(triangle))).into()
    }

    #[inline]
    fn around_both<'a>(halves: [&Self; 2], _: impl Iterator<Item = &'a Triangle> + Clone) -> Self {
        let corners =
            |part: &Self| Aabb { min: part.centre - part.half, max: part.centre + part.half };
        let centre = corners(halves[0]).union(&corners(halves[1])).centre();
        let reach = |part: &Self| (part.centre - centre).abs() + part.half;
        Self { centre, half: reach(halves[0]).zip_map(&reach(halves[1]), larger) * ROUND_UP }
    }

    fn outline(&self) -> Outline {
        Outline::of_box(&self.centre, &Mat3::identity(), &self.half, 0.0)
    }

    #[inline]
    fn size(&self) -> f64 {
        self.half.x + self.half.y + self.half.z
    }

    #[inline]
    fn setup(pose: &Pose, slack: f64, axes: Axes) -> AlignedSetup {
        AlignedSetup { pose: *pose, magnitude: pose.rotation().abs(), slack, axes }
    }

    #[inline(always)]
    fn place(&self, setup: &AlignedSetup) -> Self {
        Self { centre: setup.pose.apply(&self.centre), half: self.half }
    }

    #[inline(always)]
    fn overlaps(&self, other: &Self, setup: &AlignedSetup) -> bool {
        self.facing(other, setup).overlaps(setup.axes, setup.slack)
    }

    #[inline(always)]
    fn overlaps_in_place(&self, other: &Self, slack: f64) -> bool {
        let gaps = (other.centre - self.centre).abs() - (self.half + other.half);
        larger(larger(gaps.x, gaps.y), gaps.z) <= slack
    }
}

impl DistanceBound for AlignedBox {
    #[inline(always)]
    fn distance(&self, other: &Self, setup: &AlignedSetup, limit: f64) -> f64 {
        let pair = self.facing(other, setup);
        let faces = pair.face_bound();
        if faces > limit || faces <= 0.0 {
            faces
        } else {
            larger(faces, pair.gap_along(&pair.offset))
        }
    }
}
