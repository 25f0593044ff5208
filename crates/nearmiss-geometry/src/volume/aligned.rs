//! Boxes that are axis-aligned in their own mesh's frame (van den Bergen 1997).
//!
//! Two of them are compared as oriented boxes. All pairs share one relative rotation, the pose's.

use super::separating_axis::{BoxPair, larger};
use super::{Aabb, Axes, DistanceBound, Volume};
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

impl Volume for AlignedBox {
    type Options = Axes;
    type Setup = AlignedSetup;
    type Placed = Self;

    fn fit<'a>(triangles: impl Iterator<Item = &'a Triangle> + Clone, _: Axes) -> Self {
        let bounds = Aabb::around(triangles.flatten().copied());
        Self { centre: bounds.centre(), half: bounds.size() * 0.5 }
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
}

impl DistanceBound for AlignedBox {
    #[inline(always)]
    fn distance(&self, other: &Self, setup: &AlignedSetup, limit: f64) -> f64 {
        let pair = self.facing(other, setup);
        let faces = pair.face_bound();
        if faces > limit || faces <= 0.0 { faces } else { larger(faces, pair.gap_along(&pair.offset)) }
    }
}
