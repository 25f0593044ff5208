//! One tree against itself.

use std::ops::Range;

use fearless_simd::mask32x8;
use fearless_simd::prelude::*;
use nearmiss_geometry::{Counters, Mesh, NoProbe, Pose, Probe, dispatch};

use super::lanes::{BoxPairs, Boxes, SetLanes, count, greatest, in_use, three};
use super::neighbours::{Sifted, sift};
use super::placement::{Margin, Placement};
use super::tasks::{Scratch, Stack, Tasks};
use super::tree::{LEAF, LeafVertices, Side, Tree, UNUSED, WIDTH};

pub(super) fn leaf_vertices(Side { tree, mesh, .. }: Side) -> Vec<LeafVertices> {
    let vertex = |id: u32, corner: usize| {
        mesh.indices().get(id as usize).map_or(UNUSED, |face| face[corner])
    };
    tree.leaves.iter().map(|leaf| three!(corner => leaf.ids.map(|id| vertex(id, corner)))).collect()
}

/// Each node is a task: its lanes against each other, and each of its leaves against itself.
#[inline(never)]
pub(super) fn search(
    side @ Side { level, tree, mesh }: Side,
    vertices: &[LeafVertices],
    nodes: Range<usize>,
    scratch: &mut Scratch,
    counters: Option<&mut Counters>,
    found: &mut Vec<[u32; 2]>,
) {
    let placement = Placement::new([side; 2], &Pose::IDENTITY);
    let (box_margin, triangle_margin) = (placement.box_margin(), placement.triangle_margin());
    let stacks = &mut scratch.stages;
    stacks.iter_mut().for_each(|stack| stack.len = 0);
    match (counters, &mut NoProbe) {
        (Some(probe), _) => dispatch!(level, simd => {
            Search { simd, tree, vertices, mesh, box_margin, triangle_margin, probe, found }.run(nodes, stacks)
        }),
        (None, probe) => dispatch!(level, simd => {
            Search { simd, tree, vertices, mesh, box_margin, triangle_margin, probe, found }.run(nodes, stacks)
        }),
    }
}

struct Search<'a, S, P> {
    simd: S,
    tree: &'a Tree,
    vertices: &'a [LeafVertices],
    mesh: &'a Mesh,
    box_margin: Margin,
    triangle_margin: Margin,
    probe: &'a mut P,
    found: &'a mut Vec<[u32; 2]>,
}

impl<S: Simd, P: Probe> Search<'_, S, P> {
    #[cfg_attr(optimised, inline(always))]
    fn run(&mut self, nodes: Range<usize>, stacks: &mut [Stack; 4]) {
        for node in nodes {
            let links = &self.tree.nodes[node].links;
            for lane in SetLanes::of(in_use(self.simd, links)) {
                let (slot, mut wanted) = ((node * WIDTH + lane) as u32, (1 << lane) - 1);
                let (mut task, mut own) = (
                    Some((slot, node as u32)),
                    (links[lane] & LEAF != 0).then_some((slot, links[lane])),
                );
                while let Some((fixed, open)) = task {
                    self.step(fixed, open, wanted, stacks);
                    while let Some((fixed, open)) =
                        if own.is_some() { own.take() } else { stacks[1].pop() }
                    {
                        self.compare_leaves(fixed, open);
                    }
                    (task, wanted) = (stacks[0].pop(), u64::MAX);
                }
            }
        }
    }

    /// One box against the `wanted` lanes of a node. Boxes of one surface lie side by side, so the
    /// face normals suffice.
    #[cfg_attr(optimised, inline(always))]
    fn step(&mut self, fixed: u32, open: u32, wanted: u64, [boxes, leaves, ..]: &mut [Stack; 4]) {
        let (simd, tree) = (self.simd, self.tree);
        let ((holder, lane), node) = (tree.slot(fixed), &tree.nodes[open as usize]);
        let [first, second] =
            BoxPairs::new(&Boxes::load(simd, node), &Boxes::one(simd, holder, lane)).face_gaps();
        let used = in_use(simd, &node.links) & mask32x8::from_bitmask(simd, wanted & 0xff);
        let margin = self.box_margin.between(simd, holder.reach[lane], &node.reach);
        let near = used & greatest(first).max(greatest(second)).simd_le(margin);
        self.probe.volume_tests(count(used));
        let tasks =
            Tasks::of_boxes(simd, (fixed, holder.links[lane], holder.half[0][lane]), open, node);
        boxes.pusher(1).push(&tasks, near & !tasks.on_leaves());
        leaves.pusher(1).push(&tasks, near & tasks.on_leaves());
    }

    #[cfg_attr(optimised, inline(always))]
    fn compare_leaves(&mut self, fixed: u32, open: u32) {
        let Sifted { mut pairs, tested } =
            sift(self.simd, (self.tree, self.vertices), self.triangle_margin, fixed, open);
        let (holder, lane) = self.tree.slot(fixed);
        let (host, visitor) = (self.tree.leaf(holder.links[lane]), self.tree.leaf(open));
        self.probe.volume_tests(count(in_use(self.simd, &visitor.ids)));
        self.probe.triangle_tests(tested.count_ones() as usize);
        while pairs != 0 {
            let pair = pairs.trailing_zeros() as usize;
            decide(self.mesh, [host.ids[pair % WIDTH], visitor.ids[pair / WIDTH]], self.found);
            pairs &= pairs - 1;
        }
    }
}

#[inline(never)]
fn decide(mesh: &Mesh, [a, b]: [u32; 2], found: &mut Vec<[u32; 2]>) {
    if mesh.faces_intersect(a, b) {
        found.push([a, b]);
    }
}
