//! Bounding-volume hierarchies. All are exact: a loose volume only adds work.

mod aabb;
mod brute;
mod kdop;
mod obb;
mod rss;
mod sphere;
mod tree;
pub(crate) mod wide;

use nearmiss_core::Registry;

pub(crate) use obb::read_fit;
pub(crate) use tree::{BodyTree, Layout, Split, Sweep, TreePair};

pub(crate) fn register(registry: &mut Registry) {
    registry.add::<brute::Brute>();
    registry.add::<tree::TreeBackend<sphere::Spheres>>();
    registry.add::<tree::TreeBackend<aabb::AlignedBoxes>>();
    registry.add::<tree::TreeBackend<obb::OrientedBoxes>>();
    registry.add::<kdop::KdopTree>();
    registry.add::<tree::TreeBackend<rss::SweptRectangles>>();
    registry.add::<wide::Wide>();
}
