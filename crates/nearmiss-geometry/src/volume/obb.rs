//! Oriented boxes (Gottschalk, Lin and Manocha 1996).

use serde::{Deserialize, Serialize};

use super::covariance::{orthonormal_frame, principal_axes};
use super::separating_axis::{BoxPair, seen_from};
use super::{Aabb, Axes, Fit, Outline, Rigid, Volume};
use crate::{Mat3, Pose, Triangle, Vec3};

/// An oriented box. As a bounding volume it lies along the principal axes of what it holds.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Obb {
    pub(crate) centre: Vec3,
    /// Right-handed orthonormal columns. A fitted box has its longest side first.
    pub(crate) axes: Mat3,
    pub(crate) half: Vec3,
}

impl Obb {
    /// The corners of each face, counterclockwise from outside.
    pub(crate) const FACES: [[u32; 4]; 6] =
        [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];

    /// The box from −`half` to `half`, at a pose.
    pub fn new(half: Vec3, pose: &Pose) -> Self {
        Self { centre: *pose.translation(), axes: *pose.rotation(), half: half.abs() }
    }

    /// The smaller of two around some triangles, with its longest side first. The hull's axes do
    /// not lean towards where the vertices are dense. On a cube they are arbitrary, so the
    /// triangles' own are tried too.
    pub fn tightest(triangles: &[Triangle]) -> Self {
        let fitted = Self::fit(triangles.iter(), Fit::Hull);
        let bounds = Aabb::around(triangles.iter().flatten().copied());
        let longest = bounds.size().imax();
        let axes = Mat3::from_fn(|row, column| f64::from(row == (longest + column) % 3));
        let upright =
            Self::new(axes.tr_mul(&bounds.size()) / 2.0, &Pose::along(&axes, bounds.centre()));
        if upright.half().product() <= fitted.half().product() { upright } else { fitted }
    }

    /// Half of each side.
    pub fn half(&self) -> &Vec3 {
        &self.half
    }

    /// Its centre and its axes.
    pub fn pose(&self) -> Pose {
        Pose::along(&self.axes, self.centre)
    }

    /// The same box, carried by a pose.
    #[inline(always)]
    pub fn posed(&self, pose: &Pose) -> Self {
        let column = |j: usize| pose.rotate(&self.axes.column(j).into());
        let axes = Mat3::from_columns(&[column(0), column(1), column(2)]);
        Self { centre: pose.apply(&self.centre), axes, half: self.half }
    }

    /// Its corners. Bits 0, 1 and 2 of a corner's index are set on the positive side of each axis.
    pub fn corners(&self) -> [Vec3; 8] {
        let side = |bits: usize, axis: usize| {
            if bits >> axis & 1 == 1 { self.half[axis] } else { -self.half[axis] }
        };
        std::array::from_fn(|bits| {
            self.centre + self.axes * Vec3::from_fn(|axis, _| side(bits, axis))
        })
    }

    /// [`Polytope::earliest_contact`](crate::moving::Polytope::earliest_contact) for two boxes, a
    /// few times faster.
    #[inline(always)]
    #[doc(hidden)]
    pub fn earliest_overlap(
        &self,
        other: &Self,
        shift: &Vec3,
        margin: f64,
        limit: f64,
    ) -> Option<f64> {
        self.facing(other, |pair| {
            pair.earliest_overlap(&seen_from(&self.axes, shift), margin, limit)
        })
    }

    /// Gives `compare` the box `other` as seen from this one.
    #[inline(always)]
    pub(super) fn facing<T>(&self, other: &Self, compare: impl FnOnce(&BoxPair) -> T) -> T {
        let column = |j: usize| seen_from(&self.axes, &other.axes.column(j).into());
        let rotation = Mat3::from_columns(&[column(0), column(1), column(2)]);
        let offset = seen_from(&self.axes, &(other.centre - self.centre));
        let magnitude = &rotation.abs();
        compare(&BoxPair {
            half_a: &self.half,
            half_b: &other.half,
            rotation: &rotation,
            magnitude,
            offset,
        })
    }

    fn along<'a>(axes: Mat3, triangles: impl Iterator<Item = &'a Triangle>) -> Self {
        let seen =
            |[a, b, c]: &Triangle| [seen_from(&axes, a), seen_from(&axes, b), seen_from(&axes, c)];
        let bounds = triangles
            .fold(Aabb::EMPTY, |bounds, triangle| bounds.union(&Aabb::of(&seen(triangle))));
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

    /// The axes come from the two boxes: one across their flat sides, and one from centre to
    /// centre. The extents come from the triangles, since boxes around boxes would swell at every
    /// level.
    fn around_both<'a>(
        [a, b]: [&Self; 2],
        triangles: impl Iterator<Item = &'a Triangle> + Clone,
    ) -> Self {
        let across = |part: &Self| part.axes.column(2) * (part.half.x * part.half.y);
        let normal = (across(a) + across(b) * across(a).dot(&across(b)).signum()).normalize();
        let frame = orthonormal_frame(&normal, &(b.centre - a.centre).normalize());
        Self::along(frame, triangles)
    }

    fn axes(&self) -> Option<[Vec3; 3]> {
        Some([0, 1, 2].map(|j| self.axes.column(j).into()))
    }

    fn outline(&self) -> Outline {
        Outline::of_box(&self.centre, &self.axes, &self.half, 0.0)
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
        self.posed(pose)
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
