//! Following a deformation without changing the tree's shape (van den Bergen 1997).

use std::ops::Range;

use nearmiss_core::Params;
use nearmiss_geometry::Mesh;
use nearmiss_geometry::volume::Volume;
use rayon::prelude::*;

use super::{Layout, Node, Tree};

/// A smaller subtree is not worth a task of its own.
const SMALLEST_TASK: usize = 2048;

/// How a tree follows its geometry to the next frame.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Update {
    Refit,
    Rebuild,
}

impl Update {
    pub(crate) fn read(params: &mut Params) -> Self {
        let help =
            "for each frame, renew the volumes of the first frame's tree, or build another tree";
        params.choice(
            "update",
            Self::Refit,
            &[("refit", Self::Refit), ("rebuild", Self::Rebuild)],
            help,
        )
    }
}

impl<V: Volume> Tree<V> {
    pub(crate) fn update(&mut self, mesh: &Mesh, layout: Layout, options: V::Options) {
        if layout.update == Update::Rebuild {
            return *self = Self::build(mesh, layout, options);
        }
        self.items
            .par_iter_mut()
            .with_min_len(SMALLEST_TASK)
            .for_each(|item| item.corners = mesh.triangle(item.id));
        let triangles = |items: Range<usize>| self.items[items].iter().map(|item| &item.corners);
        refit(&mut self.nodes, &|items| V::fit(triangles(items), options), &|halves, items| {
            V::around_both(halves, triangles(items))
        });
        self.reach = mesh.reach();
    }
}

/// Renews the volumes of a subtree from the leaves up, and gives the range of its items.
pub(super) fn refit<V: Volume>(
    nodes: &mut [Node<V>],
    of_leaf: &(impl Fn(Range<usize>) -> V + Sync),
    of_halves: &(impl Fn([&V; 2], Range<usize>) -> V + Sync),
) -> Range<usize> {
    let Some((node, below)) = nodes.split_first_mut() else { return 0..0 };
    if node.count > 0 {
        node.volume = of_leaf(node.items());
        return node.items();
    }
    let (low, high) = below.split_at_mut(node.link as usize - 1);
    let (first, second) = if low.len() + high.len() >= 2 * SMALLEST_TASK {
        rayon::join(|| refit(low, of_leaf, of_halves), || refit(high, of_leaf, of_halves))
    } else {
        (refit(low, of_leaf, of_halves), refit(high, of_leaf, of_halves))
    };
    node.volume = of_halves([&low[0].volume, &high[0].volume], first.start..second.end);
    first.start..second.end
}
