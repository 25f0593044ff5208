//! Bounding volumes: how each is fitted, and how two of them are compared.
//!
//! A volume is fitted in its mesh's own frame. For each pose, B's volumes are placed in A's frame
//! as the search meets them. Every test leans by the pose's
//! [`rounding_slack`](crate::rounding_slack) towards overlap, so rounding can cost work but never a
//! contact.

mod aabb;
mod aligned;
mod capsule;
mod covariance;
pub(crate) mod hull;
mod kdop;
mod obb;
mod outline;
mod rss;
mod separating_axis;
mod sphere;
mod tumbling;

pub use aabb::Aabb;
pub use aligned::AlignedBox;
pub use capsule::Capsule;
pub use covariance::{Fit, orthonormal_frame};
pub use hull::extreme_points;
pub use kdop::Kdop;
pub use obb::Obb;
pub use outline::Outline;
pub use rss::Rss;
pub use separating_axis::Axes;
pub use sphere::Sphere;
pub use tumbling::{Tumbler, Turn};

use crate::{Pose, Triangle, Vec3};

/// A kind of bounding volume.
pub trait Volume: Copy + Send + Sync + 'static {
    /// The choices that this kind offers in fitting or testing.
    type Options: Copy + Send + Sync + 'static;

    /// What all the tests of one pose share.
    type Setup;

    /// A volume of B, in A's frame.
    type Placed;

    /// A volume around one or more triangles.
    fn fit<'a>(
        triangles: impl Iterator<Item = &'a Triangle> + Clone,
        options: Self::Options,
    ) -> Self;

    /// A volume around the triangles of two others, found more quickly than by [`fit`](Self::fit),
    /// and perhaps looser.
    fn around_both<'a>(
        halves: [&Self; 2],
        triangles: impl Iterator<Item = &'a Triangle> + Clone,
    ) -> Self;

    /// The volume's own directions, longest first, if it has any.
    fn axes(&self) -> Option<[Vec3; 3]> {
        None
    }

    /// A measure by which a search picks the larger of two volumes to open.
    fn size(&self) -> f64;

    /// Its shape.
    fn outline(&self) -> Outline;

    /// Prepares for one pose.
    fn setup(pose: &Pose, slack: f64, options: Self::Options) -> Self::Setup;

    /// Carries a volume of B into A's frame.
    fn place(&self, setup: &Self::Setup) -> Self::Placed;

    /// False only if this volume of A and that of B are apart.
    fn overlaps(&self, other: &Self::Placed, setup: &Self::Setup) -> bool;

    /// False only if two volumes of one mesh are apart. Neither needs placing.
    fn overlaps_in_place(&self, other: &Self, slack: f64) -> bool;
}

/// A volume that can also bound a distance.
pub trait DistanceBound: Volume {
    /// A lower bound on the distance, up to the rounding slack. It may be negative for volumes that
    /// overlap, and need not be tight once it exceeds `limit`.
    fn distance(&self, other: &Self::Placed, setup: &Self::Setup, limit: f64) -> f64;
}

/// Covers the rounding of a length that is measured from a volume's own centre, so that none builds
/// up over a tree's levels.
const ROUND_UP: f64 = 1.0 + 4.0 * f64::EPSILON;

/// The [`Volume::Setup`] of volumes that need only the pose and its slack.
#[derive(Debug, Clone, Copy)]
pub struct Rigid {
    pose: Pose,
    slack: f64,
}
