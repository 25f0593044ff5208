//! One binary tree for every kind of bounding volume.
//!
//! The classic trees differ only in their [`Volume`]. They share the builder and the searches, so a
//! difference in their times is a difference between the volumes.

mod backend;
mod build;
mod distance;
mod overlap;
mod split;

pub(super) use backend::{TreeBackend, TreeKind};
pub(super) use build::Layout;
pub(super) use distance::Tolerance;
pub(super) use split::Split;

use nearmiss_geometry::volume::Volume;
use nearmiss_geometry::{Mesh, Pose, Triangle, rounding_slack};

/// A triangle, with its index in the mesh.
#[derive(Clone, Copy)]
struct Item {
    corners: Triangle,
    id: u32,
}

#[derive(Clone, Copy)]
struct Node<V> {
    volume: V,
    /// For a leaf, its first item. Otherwise, how far ahead the second child lies; the first is next.
    link: u32,
    /// The items of a leaf. Zero for any other node.
    count: u32,
}

/// Nodes in depth-first order, over items in the order of the leaves.
struct Tree<V> {
    nodes: Vec<Node<V>>,
    items: Vec<Item>,
}

impl<V: Volume> Tree<V> {
    #[inline(always)]
    fn children(&self, node: usize) -> [usize; 2] {
        [node + 1, node + self.nodes[node].link as usize]
    }

    #[inline(always)]
    fn items(&self, leaf: &Node<V>) -> &[Item] {
        &self.items[leaf.link as usize..][..leaf.count as usize]
    }
}

/// What a search does with a pair of nodes that it could not rule out.
enum Step {
    OpenA,
    OpenB,
    TestTriangles,
}

impl Step {
    /// Opens the larger volume, unless it is a leaf.
    #[inline(always)]
    fn after<V: Volume>(a: &Node<V>, b: &Node<V>) -> Self {
        match (a.count, b.count) {
            (0, 0) if a.volume.size() < b.volume.size() => Self::OpenB,
            (0, _) => Self::OpenA,
            (_, 0) => Self::OpenB,
            _ => Self::TestTriangles,
        }
    }
}

/// The trees of two meshes.
pub(crate) struct TreePair<V: Volume> {
    a: Tree<V>,
    b: Tree<V>,
    options: V::Options,
    reach: f64,
    smaller_diagonal: f64,
}

impl<V: Volume> TreePair<V> {
    pub(super) fn build(a: &Mesh, b: &Mesh, layout: Layout, options: V::Options) -> Self {
        let (reach, smaller_diagonal) = (a.reach() + b.reach(), a.diagonal().min(b.diagonal()));
        let (a, b) = rayon::join(|| Tree::build(a, layout, options), || Tree::build(b, layout, options));
        Self { a, b, options, reach, smaller_diagonal }
    }

    pub(super) fn memory_bytes(&self) -> usize {
        [&self.a, &self.b].map(|tree| size_of_val(&*tree.nodes) + size_of_val(&*tree.items)).iter().sum()
    }

    #[inline]
    fn slack(&self, pose: &Pose) -> f64 {
        rounding_slack(self.reach + pose.translation().norm())
    }
}
