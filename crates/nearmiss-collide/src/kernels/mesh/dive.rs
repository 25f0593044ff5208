//! A search of one tree for the triangles that are nearest to something, the nearest child first.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, mask32x8};

use super::lanes::{SetLanes, count, in_use, nearest_lane};
use super::tree::{LEAF, Leaf, Node, Tree};

/// A branch has at least a tenth fewer triangles than its parent, so no tree is deeper than 220
/// binary levels, and each of those leaves at most one task waiting.
pub(super) const STACK: usize = 256;

/// What is searched for. Its lengths are in the tree's unit.
pub(super) trait Target<S: Simd> {
    /// Lower bounds on its distances from eight boxes.
    fn node_bounds(&self, simd: S, node: &Node) -> f32x8<S>;

    /// The same for eight triangles, which reach so far from the tree's centre.
    fn leaf_bounds(&self, simd: S, leaf: &Leaf, reach: f32) -> f32x8<S>;

    /// Whether it can rule a whole node out by other means.
    #[cfg_attr(optimised, inline(always))]
    fn passes_over(&self, _node: u32) -> bool {
        false
    }

    /// A bound above this rules a triangle out.
    fn limit(&self) -> f32;

    /// Is given each triangle that is not ruled out, and may lower the limit.
    fn offer(&mut self, id: u32);
}

/// Searches below a link. Gives the boxes and the triangles that it tested.
#[cfg_attr(optimised, inline(always))]
pub(super) fn dive<S: Simd>(
    simd: S,
    tree: &Tree,
    mut link: u32,
    target: &mut impl Target<S>,
) -> [usize; 2] {
    let (mut stack, mut waiting, mut tests) = ([(0.0, 0); STACK], 0, [0; 2]);
    loop {
        if link & LEAF == 0 {
            let node = &tree.nodes[link as usize];
            let (bounds, used) = (target.node_bounds(simd, node), in_use(simd, &node.links));
            let near = used & bounds.simd_le(target.limit());
            tests[0] += count(used);
            if let Some(first) = nearest_lane(bounds, near).filter(|_| !target.passes_over(link)) {
                let bounds = bounds.to_array();
                for lane in SetLanes::of(near & !mask32x8::from_bitmask(simd, 1 << first)) {
                    stack[waiting] = (bounds[lane], node.links[lane]);
                    waiting += 1;
                }
                link = node.links[first];
                continue;
            }
        } else {
            let leaf = tree.leaf(link);
            let bounds = target.leaf_bounds(simd, leaf, tree.leaf_reach(link));
            let mut untested = in_use(simd, &leaf.ids);
            tests[1] += count(untested);
            while let Some(lane) = nearest_lane(bounds, untested & bounds.simd_le(target.limit())) {
                untested &= !mask32x8::from_bitmask(simd, 1 << lane);
                target.offer(leaf.ids[lane]);
            }
        }
        let limit = target.limit();
        let Some(next) = stack[..waiting].iter().rposition(|&(bound, _)| bound <= limit) else {
            return tests;
        };
        (waiting, link) = (next, stack[next].1);
    }
}
