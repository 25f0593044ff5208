//! Binary partitions of space: the k-d tree (Bentley 1975) and the BSP tree (Fuchs, Kedem and
//! Naylor 1980).
//!
//! A node holds a plane and no volume. The leaves are convex cells that fill space without overlap,
//! and an item that straddles a plane goes to both sides.
//!
//! Two items that meet are on a common side of every plane, and are reported in the leaf that is
//! reached by going low wherever both do. So each entry notes the planes at which it went high
//! though it also went low, and two entries with such a plane in common are passed over.

mod build;
mod normal;
mod rule;

use std::marker::PhantomData;

use nearmiss_core::{About, Capabilities, Params, Probe};
use nearmiss_geometry::volume::Aabb;

use super::{Items, LookUp, Subdivided, Subdivision, Visitor, held};
use crate::gather::Gather;
use normal::Normal;
pub(super) use normal::{Axis, Direction};
use rule::Rule;

#[derive(Clone)]
pub(super) struct Partition<N> {
    /// `None` to choose by how long the tree will serve.
    rule: Option<Rule>,
    leaf_size: usize,
    normals: PhantomData<N>,
}

/// What lies below the offset is on the low side, and all else on the high side.
#[derive(Clone, Copy, Default)]
struct Plane<N> {
    normal: N,
    offset: f64,
}

impl<N> Plane<N> {
    /// Whether a span along the normal reaches the low side, and the high side.
    #[inline(always)]
    fn sides(&self, [least, most]: [f64; 2]) -> (bool, bool) {
        (least < self.offset, most >= self.offset)
    }
}

enum Node<N> {
    /// The low child is the next node, and the high one lies `high` ahead.
    Split {
        plane: Plane<N>,
        high: u32,
    },
    Leaf {
        first: usize,
        count: u32,
    },
}

#[derive(Clone, Copy, Default)]
struct Entry {
    /// Bit d is set if the item went high at depth d, and low as well.
    doubled: u64,
    item: u32,
}

/// Nodes in depth-first order, over the entries of the leaves.
#[derive(Default)]
pub(super) struct Tree<N> {
    nodes: Vec<Node<N>>,
    entries: Vec<Entry>,
}

impl<N: Normal> Subdivision for Partition<N> {
    const ABOUT: About = N::ABOUT;
    type Cells = Tree<N>;
    /// The boxes of one leaf, side by side.
    type Scratch = Gather<Vec<Aabb>>;

    fn new(params: &mut Params) -> Self {
        let rules = [
            ("auto", None),
            ("median", Some(Rule::Median)),
            ("surface-area", Some(Rule::SurfaceArea)),
        ];
        let help = "where a cell is cut; `auto` is `surface-area` for a rigid mesh, and `median` \
            where each frame needs a tree";
        Self {
            rule: params.choice("split", None, &rules, help),
            leaf_size: params.integer(
                "leaf_size",
                48,
                1..=1024,
                "a cell with no more items than this is not cut",
            ) as usize,
            normals: PhantomData,
        }
    }

    fn capabilities(claim: &mut Capabilities<Subdivided<Self>>) {
        claim.intersect().pairs().contacts_from_pairs().self_pairs().broad_phase();
    }

    fn fill(&self, tree: &mut Tree<N>, items: Items) {
        build::rebuild(tree, self, items);
    }

    fn memory_bytes(tree: &Tree<N>) -> usize {
        held(&tree.nodes) + held(&tree.entries)
    }

    fn pairs<P: Probe>(
        tree: &Tree<N>,
        items: Items,
        gather: &mut Self::Scratch,
        probe: &mut P,
        found: &mut Vec<[u32; 2]>,
    ) {
        gather.run(tree.nodes.len(), probe, found, |run, boxes, probe, found| {
            for node in &tree.nodes[run] {
                let &Node::Leaf { first, count } = node else { continue };
                let entries = &tree.entries[first..][..count as usize];
                boxes.clear();
                boxes.extend(entries.iter().map(|entry| items.boxes[entry.item as usize]));
                for (index, (entry, bounds)) in entries.iter().zip(&*boxes).enumerate() {
                    probe.volume_tests(index);
                    for (other, near) in entries[..index].iter().zip(&*boxes) {
                        if (entry.doubled & other.doubled == 0) & bounds.overlaps(near)
                            && items.meet(entry.item, other.item, probe)
                        {
                            found.push([entry.item, other.item]);
                        }
                    }
                }
            }
        });
    }
}

impl<N: Normal> LookUp for Partition<N> {
    #[inline]
    fn any_near<P: Probe>(
        tree: &Tree<N>,
        boxes: &[Aabb],
        visitor: &Visitor,
        probe: &mut P,
        stop: impl FnMut(u32, &mut P) -> bool,
    ) -> bool {
        Search { tree, boxes, visitor, probe, stop }.descend(0, 1, 0)
    }
}

struct Search<'a, N, P, F> {
    tree: &'a Tree<N>,
    boxes: &'a [Aabb],
    visitor: &'a Visitor,
    probe: &'a mut P,
    stop: F,
}

impl<N: Normal, P: Probe, F: FnMut(u32, &mut P) -> bool> Search<'_, N, P, F> {
    /// `bit` is that of the node's depth, and `doubled` is as in an entry.
    fn descend(&mut self, mut node: usize, mut bit: u64, mut doubled: u64) -> bool {
        loop {
            match &self.tree.nodes[node] {
                Node::Split { plane, high } => {
                    self.probe.volume_tests(1);
                    let sides = plane.sides(plane.normal.visitor_span(self.visitor));
                    if sides == (true, true) {
                        if self.descend(node + 1, bit << 1, doubled) {
                            return true;
                        }
                        doubled |= bit;
                    }
                    (node, bit) = (node + if sides.1 { *high as usize } else { 1 }, bit << 1);
                }
                &Node::Leaf { first, count } => {
                    return self.tree.entries[first..][..count as usize].iter().any(|entry| {
                        self.probe.volume_tests(1);
                        (entry.doubled & doubled == 0)
                            & self.boxes[entry.item as usize].overlaps(&self.visitor.bounds)
                            && (self.stop)(entry.item, self.probe)
                    });
                }
            }
        }
    }
}
