//! A mesh halved again and again at the median (Bentley 1975): the shape of both methods' trees.
//!
//! Every leaf is at the same depth, so no link is stored. Node 0 is the root, the children of node
//! n are 2n + 1 and 2n + 2, and the nodes of a level take equal runs of one ordering of the
//! triangles.

use std::ops::Range;

use nearmiss_geometry::volume::Aabb;
use nearmiss_geometry::{Mesh, Vec3};

/// A smaller subtree is not worth a task of its own.
const SMALLEST_TASK: usize = 4096;

pub(super) struct Halves {
    order: Box<[u32]>,
    depth: u32,
}

#[inline]
pub(super) fn children(node: usize) -> [usize; 2] {
    [2 * node + 1, 2 * node + 2]
}

#[inline]
pub(super) fn level(node: usize) -> u32 {
    (node + 1).ilog2()
}

/// The places of a node's triangles among `count`.
#[inline]
fn span(node: usize, count: usize) -> Range<usize> {
    let place = |rank: usize| ((rank as u64 * count as u64) >> level(node)) as usize;
    let rank = node + 1 - (1 << level(node));
    place(rank)..place(rank + 1)
}

impl Halves {
    /// Halves `most_levels` times, or as often as leaves every leaf at least `smallest_leaf`
    /// triangles.
    pub(super) fn new(mesh: &Mesh, most_levels: u32, smallest_leaf: usize) -> Self {
        let count = mesh.triangle_count();
        let depth = (count / smallest_leaf).max(1).ilog2().min(most_levels);
        let mut items: Vec<(Vec3, u32)> =
            mesh.triangles().map(|[a, b, c]| a + b + c).zip(0..).collect();
        halve(&mut items, 0, count, depth);
        Self { order: items.iter().map(|item| item.1).collect(), depth }
    }

    pub(super) fn nodes(&self) -> usize {
        (2 << self.depth) - 1
    }

    #[inline]
    pub(super) fn triangles(&self, node: usize) -> &[u32] {
        &self.order[span(node, self.order.len())]
    }

    pub(super) fn memory_bytes(&self) -> usize {
        size_of_val(&*self.order)
    }
}

fn halve(items: &mut [(Vec3, u32)], node: usize, count: usize, depth: u32) {
    if level(node) == depth {
        return;
    }
    let axis = Aabb::around(items.iter().map(|item| item.0)).size().imax();
    let [first, second] = children(node);
    let middle = span(first, count).len();
    items
        .select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]).then(a.1.cmp(&b.1)));
    let (low, high) = items.split_at_mut(middle);
    if middle >= SMALLEST_TASK {
        rayon::join(|| halve(low, first, count, depth), || halve(high, second, count, depth));
    } else {
        halve(low, first, count, depth);
        halve(high, second, count, depth);
    }
}
