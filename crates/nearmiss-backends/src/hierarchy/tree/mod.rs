//! One binary tree for every kind of bounding volume.
//!
//! The classic trees differ only in their [`Volume`]. They share the builder and the searches, so a
//! difference in their times is a difference between the volumes.

mod backend;
mod bodies;
mod build;
mod distance;
mod overlap;
mod refit;
mod split;
mod sweep;
mod within;

pub(super) use backend::{TreeBackend, TreeKind};
pub(crate) use bodies::BodyTree;
pub(crate) use build::Layout;
pub(super) use distance::Tolerance;
pub(crate) use refit::Update;
pub(crate) use split::Split;
pub(crate) use sweep::Sweep;

use std::ops::Range;

use nearmiss_core::Meshes;
use nearmiss_geometry::volume::{Outline, Volume};
use nearmiss_geometry::{Pose, Triangle, rounding_slack};

/// A triangle, with its index in the mesh.
#[derive(Clone, Copy)]
struct Item {
    corners: Triangle,
    id: u32,
}

#[derive(Clone, Copy)]
struct Node<V> {
    volume: V,
    /// For a leaf, its first item. Otherwise, how far ahead the second child lies; the first is
    /// next.
    link: u32,
    /// The items of a leaf. Zero for any other node.
    count: u32,
}

impl<V> Node<V> {
    /// The places of a leaf's items.
    #[inline(always)]
    fn items(&self) -> Range<usize> {
        self.link as usize..(self.link + self.count) as usize
    }
}

#[inline(always)]
fn children<V>(nodes: &[Node<V>], node: usize) -> [usize; 2] {
    [node + 1, node + nodes[node].link as usize]
}

/// Nodes in depth-first order, over items in the order of the leaves.
pub(crate) struct Tree<V> {
    nodes: Vec<Node<V>>,
    items: Vec<Item>,
    /// The mesh's.
    reach: f64,
}

impl<V: Volume> Tree<V> {
    #[inline(always)]
    fn children(&self, node: usize) -> [usize; 2] {
        children(&self.nodes, node)
    }

    #[inline(always)]
    fn items(&self, leaf: &Node<V>) -> &[Item] {
        &self.items[leaf.items()]
    }

    fn level(&self, depth: u32) -> Vec<Outline> {
        let below = |&node: &usize| {
            if self.nodes[node].count == 0 { self.children(node).into() } else { vec![node] }
        };
        let nodes = (0..depth).fold(vec![0], |nodes, _| nodes.iter().flat_map(below).collect());
        nodes.into_iter().map(|node| self.nodes[node].volume.outline()).collect()
    }

    pub(super) fn memory_bytes(&self) -> usize {
        size_of_val(&*self.nodes) + size_of_val(&*self.items)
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
    /// In the first frame.
    smaller_diagonal: f64,
}

impl<V: Volume> TreePair<V> {
    pub(crate) fn build(Meshes { a, b, .. }: Meshes, layout: Layout, options: V::Options) -> Self {
        let smaller_diagonal = a.diagonal().min(b.diagonal());
        let (a, b) =
            rayon::join(|| Tree::build(a, layout, options), || Tree::build(b, layout, options));
        Self { a, b, options, smaller_diagonal }
    }

    pub(super) fn update(&mut self, Meshes { a, b, deform, .. }: Meshes, layout: Layout) {
        rayon::join(
            || deform[0].then(|| self.a.update(a, layout, self.options)),
            || deform[1].then(|| self.b.update(b, layout, self.options)),
        );
    }

    pub(crate) fn memory_bytes(&self) -> usize {
        self.a.memory_bytes() + self.b.memory_bytes()
    }

    /// The volumes of B's nodes, the root first.
    pub(super) fn volumes_of_b(&self) -> impl Iterator<Item = &V> {
        self.b.nodes.iter().map(|node| &node.volume)
    }

    #[inline]
    pub(super) fn slack(&self, pose: &Pose) -> f64 {
        rounding_slack(self.a.reach + self.b.reach + pose.translation().norm())
    }
}
