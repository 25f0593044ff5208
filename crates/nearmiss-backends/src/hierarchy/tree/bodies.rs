//! A tree of axis-aligned boxes over other boxes: the bodies of a crowd, or triangles with their
//! paths.

use nearmiss_core::{PairsWithin, Probe, Unsupported};
use nearmiss_geometry::rounding_slack;
use nearmiss_geometry::volume::{Aabb, AlignedBox, Axes, Volume};

use super::refit::refit;
use super::within::pairs_within;
use super::{Item, Layout, Node, Tree, TreeBackend, TreeKind, Update};
use crate::gather::Gather;

pub(crate) struct BodyTree {
    nodes: Vec<Node<AlignedBox>>,
    /// The bodies in the order of the leaves.
    order: Vec<u32>,
}

impl BodyTree {
    pub(crate) fn build(boxes: &[Aabb], layout: Layout) -> Self {
        // A box's diagonal has the same bounds and the same centre, so the builder for triangles
        // serves.
        let diagonal = |(bounds, id): (&Aabb, u32)| Item {
            corners: [bounds.min, bounds.max, bounds.centre()],
            id,
        };
        let mut items: Vec<Item> = boxes.iter().zip(0..).map(diagonal).collect();
        let nodes = Tree::arrange(&mut items, layout, Axes::Faces);
        Self { nodes, order: items.iter().map(|item| item.id).collect() }
    }

    pub(crate) fn memory_bytes(&self) -> usize {
        size_of_val(&*self.nodes) + size_of_val(&*self.order)
    }

    pub(crate) fn update(&mut self, boxes: &[Aabb], layout: Layout) {
        if layout.update == Update::Rebuild {
            return *self = Self::build(boxes, layout);
        }
        let around = |bodies: &[u32]| {
            bodies.iter().fold(Aabb::EMPTY, |all, &body| all.union(&boxes[body as usize]))
        };
        let of_halves =
            |halves: [&AlignedBox; 2], _| AlignedBox::around_both(halves, std::iter::empty());
        refit(&mut self.nodes, &|places| around(&self.order[places]).into(), &of_halves);
    }

    /// Calls `visit` once on each pair of boxes that overlap.
    pub(crate) fn pairs<P: Probe, T: Send>(
        &self,
        boxes: &[Aabb],
        gather: &mut Gather<(), T>,
        probe: &mut P,
        found: &mut Vec<T>,
        visit: impl Fn([u32; 2], &mut P, &mut Vec<T>) + Sync,
    ) {
        let slack = rounding_slack(self.nodes[0].volume.reach());
        pairs_within(&self.nodes, slack, gather, probe, found, |a, b, probe, found| {
            let (a, b) = (self.order[a], self.order[b]);
            probe.volume_tests(1);
            if boxes[a as usize].overlaps(&boxes[b as usize]) {
                visit([a, b], probe, found);
            }
        });
    }
}

impl<K: TreeKind<Volume = AlignedBox>> PairsWithin<[Aabb]> for TreeBackend<K> {
    type Model = BodyTree;
    type Scratch = Gather;

    fn build(&self, boxes: &[Aabb], _: u64) -> Result<BodyTree, Unsupported> {
        Ok(BodyTree::build(boxes, self.layout))
    }

    fn memory_bytes(&self, tree: &BodyTree) -> usize {
        tree.memory_bytes()
    }

    fn update(&self, tree: &mut BodyTree, boxes: &[Aabb]) {
        tree.update(boxes, self.layout);
    }

    fn pairs_within(
        &self,
        tree: &BodyTree,
        boxes: &[Aabb],
        gather: &mut Gather,
        probe: &mut impl Probe,
        found: &mut Vec<[u32; 2]>,
    ) {
        tree.pairs(boxes, gather, probe, found, |pair, _, found| found.push(pair));
    }
}
