//! The broad phase: the pairs whose bounds are near, found eight at a time.

use std::ops::Range;

use fearless_simd::mask32x8;
use fearless_simd::prelude::*;
use nearmiss_geometry::dispatch;
use nearmiss_geometry::robot::Frame;

use super::model::{Model, Row};
use super::scenery::{ITEM, Scenery};
use crate::kernels::bound::{BLUR, Block};
use crate::kernels::mesh::lanes::SetLanes;

/// A member, and another or an [`ITEM`].
#[derive(Clone, Copy)]
pub(super) struct Pair {
    pub(super) member: u32,
    pub(super) other: u32,
}

#[derive(Default)]
pub(super) struct Broad {
    /// Each with a lower bound on its distance in the model's unit, the least first.
    pub(super) found: Vec<(f32, Pair)>,
    pub(super) frames: Vec<Frame>,
    /// What each member is grown by, in that unit. Nothing if it is empty.
    pub(super) slack: Vec<f32>,
    pub(super) tests: usize,
    blocks: Vec<Block>,
    stack: Vec<u32>,
}

/// Which pairs are looked at.
pub(super) struct Scope<'a> {
    pub(super) model: &'a Model,
    pub(super) scenery: &'a Scenery,
    pub(super) rows: &'a [Row],
    /// Those that are set against the obstacles.
    pub(super) members: Range<usize>,
}

impl Broad {
    /// Finds those that may be within a distance, with the robot at its [`frames`](Self::frames).
    #[inline(never)]
    pub(super) fn search(&mut self, scope: &Scope, distance: f64) {
        let limit = (distance * scope.model.scale) as f32 * (1.0 + BLUR);
        self.found.clear();
        dispatch!(scope.model.level, simd => self.find(simd, scope, limit));
        self.found.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    }

    #[cfg_attr(optimised, inline(always))]
    fn find<S: Simd>(&mut self, simd: S, scope: &Scope, limit: f32) {
        let Scope { model, scenery, .. } = *scope;
        self.blocks.resize(model.members.len().div_ceil(8), Block::default());
        for (index, member) in model.members.iter().enumerate() {
            let frame = self.frames[member.frame].after(&member.bound);
            let centre = (frame.column(3) - model.origin) * model.scale;
            let slack = self.slack.get(index).copied().unwrap_or(0.0);
            self.blocks[index / 8].set(index, (&frame, centre), &member.sizes, slack);
        }
        for &Row { member, block, lanes } in scope.rows {
            let (gaps, near) =
                self.test(simd, member as usize, &self.blocks[block as usize], lanes, limit);
            self.tests += lanes.count_ones() as usize;
            for lane in near {
                self.found.push((gaps[lane], Pair { member, other: 8 * block + lane as u32 }));
            }
        }
        for member in if scenery.items.is_empty() { 0..0 } else { scope.members.clone() } {
            let mut next = Some(0);
            while let Some(node) = next {
                let node = &scenery.nodes[node as usize];
                let (gaps, near) = self.test(simd, member, &node.block, node.lanes, limit);
                self.tests += node.lanes.count_ones() as usize;
                for lane in near {
                    let other = node.links[lane];
                    if other & ITEM == 0 {
                        self.stack.push(other);
                    } else if !scenery.items[(other & !ITEM) as usize]
                        .allowed
                        .contains(&model.members[member].link)
                    {
                        self.found.push((gaps[lane], Pair { member: member as u32, other }));
                    }
                }
                next = self.stack.pop();
            }
        }
    }

    /// The ball around the member goes first, and mostly leaves nothing.
    #[cfg_attr(optimised, inline(always))]
    fn test<S: Simd>(
        &self,
        simd: S,
        member: usize,
        block: &Block,
        lanes: u8,
        limit: f32,
    ) -> ([f32; 8], SetLanes) {
        let (own, others) = (&self.blocks[member / 8], block.all(simd));
        let (centre, radius) = own.ball_of(simd, member);
        let near =
            mask32x8::from_bitmask(simd, lanes.into()) & others.meet_ball(centre, radius + limit);
        if !near.any_true() {
            return ([0.0; 8], SetLanes::of(near));
        }
        let gaps = others.gap(&own.one(simd, member));
        (gaps.to_array(), SetLanes::of(near & gaps.simd_le(limit)))
    }
}
