//! A tree of axis-aligned boxes over the bodies of a crowd.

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
    fn build(boxes: &[Aabb], layout: Layout) -> Self {
        // A box's diagonal has the same bounds and the same centre, so the builder for triangles serves.
        let diagonal = |(bounds, id): (&Aabb, u32)| Item { corners: [bounds.min, bounds.max, bounds.centre()], id };
        let mut items: Vec<Item> = boxes.iter().zip(0..).map(diagonal).collect();
        let nodes = Tree::arrange(&mut items, layout, Axes::Faces);
        Self { nodes, order: items.iter().map(|item| item.id).collect() }
    }
}

impl<K: TreeKind<Volume = AlignedBox>> PairsWithin<[Aabb]> for TreeBackend<K> {
    type Model = BodyTree;
    type Scratch = Gather;

    fn build(&self, boxes: &[Aabb], _: u64) -> Result<BodyTree, Unsupported> {
        Ok(BodyTree::build(boxes, self.layout))
    }

    fn memory_bytes(&self, tree: &BodyTree) -> usize {
        size_of_val(&*tree.nodes) + size_of_val(&*tree.order)
    }

    fn update(&self, tree: &mut BodyTree, boxes: &[Aabb]) {
        if self.layout.update == Update::Rebuild {
            return *tree = BodyTree::build(boxes, self.layout);
        }
        let around = |bodies: &[u32]| bodies.iter().fold(Aabb::EMPTY, |all, &body| all.union(&boxes[body as usize]));
        let of_halves = |halves: [&AlignedBox; 2], _| AlignedBox::around_both(halves, std::iter::empty());
        refit(&mut tree.nodes, &|places| around(&tree.order[places]).into(), &of_halves);
    }

    fn pairs_within(
        &self,
        tree: &BodyTree,
        boxes: &[Aabb],
        gather: &mut Gather,
        probe: &mut impl Probe,
        found: &mut Vec<[u32; 2]>,
    ) {
        let slack = rounding_slack(tree.nodes[0].volume.reach());
        pairs_within(&tree.nodes, slack, gather, probe, found, |a, b, probe| {
            let (a, b) = (tree.order[a], tree.order[b]);
            probe.volume_tests(1);
            boxes[a as usize].overlaps(&boxes[b as usize]).then_some([a, b])
        });
    }
}
