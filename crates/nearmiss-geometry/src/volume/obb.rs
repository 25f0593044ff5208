//! Oriented boxes (Gottschalk, Lin and Manocha 1996).

use super::covariance::{orthonormal_frame, principal_axes};
use super::separating_axis::{BoxPair, seen_from};
use super::{Aabb, Axes, Fit, Rigid, Volume};
use crate::{Mat3, Pose, Triangle, Vec3};

/// A box along the principal axes of what it holds.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Obb {
    pub(super) centre: Vec3,
    /// Right-handed orthonormal columns, the longest side first.
    pub(super) axes: Mat3,
    pub(super) half: Vec3,
}

impl Obb {
    /// Gives `compare` the box `other` as seen from this one.
    #[inline(always)]
    pub(super) fn facing<T>(&self, other: &Self, compare: impl FnOnce(&BoxPair) -> T) -> T {
        let column = |j: usize| seen_from(&self.axes, &other.axes.column(j).into());
        let rotation = Mat3::from_columns(&[column(0), column(1), column(2)]);
        let offset = seen_from(&self.axes, &(other.centre - self.centre));
        let magnitude = &rotation.abs();
        compare(&BoxPair { half_a: &self.half, half_b: &other.half, rotation: &rotation, magnitude, offset })
    }

    fn along<'a>(axes: Mat3, triangles: impl Iterator<Item = &'a Triangle>) -> Self {
        let seen = |[a, b, c]: &Triangle| [seen_from(&axes, a), seen_from(&axes, b), seen_from(&axes, c)];
        let bounds = triangles.fold(Aabb::EMPTY, |bounds, triangle| bounds.union(&Aabb::of(&seen(triangle))));
        let mut obb = Self { centre: axes * bounds.centre(), axes, half: bounds.size() * 0.5 };
        for (i, j) in [(0, 1), (1, 2), (0, 1)] {
            if obb.half[i] < obb.half[j] {
                obb.half.swap_rows(i, j);
                obb.axes.swap_columns(i, j);
                obb.axes.column_mut(j).neg_mut();
            }
        }
        obb
    }
}

impl Volume for Obb {
    type Options = Fit;
    type Setup = Rigid;
    type Placed = Self;

    fn fit<'a>(triangles: impl Iterator<Item = &'a Triangle> + Clone, fit: Fit) -> Self {
        Self::along(principal_axes(triangles.clone(), fit), triangles)
    }

    /// The axes come from the two boxes: one across their flat sides, and one from centre to centre. The
    /// extents come from the triangles, since boxes around boxes would swell at every level.
    fn around_both<'a>([a, b]: [&Self; 2], triangles: impl Iterator<Item = &'a Triangle> + Clone) -> Self {
        let across = |part: &Self| part.axes.column(2) * (part.half.x * part.half.y);
        let normal = (across(a) + across(b) * across(a).dot(&across(b)).signum()).normalize();
        let frame = orthonormal_frame(&normal, &(b.centre - a.centre).normalize());
        Self::along(frame, triangles)
    }

    fn axes(&self) -> Option<[Vec3; 3]> {
        Some([0, 1, 2].map(|j| self.axes.column(j).into()))
    }

    #[inline]
    fn size(&self) -> f64 {
        self.half.norm_squared()
    }

    #[inline]
    fn setup(pose: &Pose, slack: f64, _: Fit) -> Rigid {
        Rigid { pose: *pose, slack }
    }

    #[inline(always)]
    fn place(&self, Rigid { pose, .. }: &Rigid) -> Self {
        let column = |j: usize| pose.rotate(&self.axes.column(j).into());
        let axes = Mat3::from_columns(&[column(0), column(1), column(2)]);
        Self { centre: pose.apply(&self.centre), axes, half: self.half }
    }

    #[inline(always)]
    fn overlaps(&self, other: &Self, setup: &Rigid) -> bool {
        self.overlaps_in_place(other, setup.slack)
    }

    #[inline(always)]
    fn overlaps_in_place(&self, other: &Self, slack: f64) -> bool {
        self.facing(other, |pair| pair.overlaps(Axes::Full, slack))
    }
}
