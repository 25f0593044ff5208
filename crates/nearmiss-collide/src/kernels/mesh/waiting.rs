//! Letting the tasks of a distance search in, by their lower bounds.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, mask32x8, u32x8};

use super::lanes::{SetLanes, count};
use super::tasks::{BOXES, LEAVES, Scratch, Stack, Tasks, Tested};
use super::tree::{Tree, WIDTH, side_of};

impl Stack {
    /// Of the tasks from `start` on, moves those up to the threshold to `into`, and drops those
    /// beyond the limit.
    #[cfg_attr(optimised, inline(always))]
    fn admit<S: Simd>(
        &mut self,
        simd: S,
        start: usize,
        [threshold, limit]: [f32; 2],
        into: &mut Self,
    ) {
        let (end, mut kept) = (self.len, start);
        let mut into = into.pusher((end - start) / WIDTH);
        for at in (start..end).step_by(WIDTH) {
            let bounds = f32x8::from_slice(simd, &self.bounds[at..][..WIDTH]);
            let tasks = Tasks {
                first: u32x8::from_slice(simd, &self.first[at..][..WIDTH]),
                second: u32x8::from_slice(simd, &self.second[at..][..WIDTH]),
            };
            let present = first_lanes(simd, end - at);
            into.push(&tasks, present & bounds.simd_le(threshold));
            let stay = present & bounds.simd_gt(threshold) & bounds.simd_le(limit);
            bounds.compress(stay).store_slice(&mut self.bounds[kept..][..WIDTH]);
            tasks.first.compress(stay).store_slice(&mut self.first[kept..][..WIDTH]);
            tasks.second.compress(stay).store_slice(&mut self.second[kept..][..WIDTH]);
            kept += count(stay);
        }
        self.len = kept;
    }

    /// The least bound from `start` on, and its place.
    #[cfg_attr(optimised, inline(always))]
    fn nearest<S: Simd>(&self, simd: S, start: usize) -> (f32, usize) {
        let (mut least, mut places) = (f32x8::splat(simd, f32::INFINITY), u32x8::splat(simd, 0));
        for at in (start..self.len).step_by(WIDTH) {
            let bounds = f32x8::from_slice(simd, &self.bounds[at..][..WIDTH]);
            let is_less = first_lanes(simd, self.len - at) & bounds.simd_lt(least);
            (least, places) = (
                is_less.select(bounds, least),
                is_less.select(u32x8::splat(simd, at as u32), places),
            );
        }
        let bound = least.reduce_min();
        let lane = SetLanes::of(least.simd_eq(bound)).next().unwrap_or(0);
        (bound, places[lane] as usize + lane)
    }
}

impl Scratch {
    /// Makes what one stage of the search for a contact has left wait, if it is within the limit.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn resume<S: Simd>(&mut self, simd: S, trees: [&Tree; 2], stage: usize, limit: f32) {
        for &Tested { task: (first, second), ref bounds } in &self.tested[stage] {
            let bounds = f32x8::load_array_ref(simd, bounds);
            let near = bounds.simd_le(limit);
            if !near.any_true() {
                continue;
            }
            let (own, other) = (trees[side_of(first)], trees[1 - side_of(first)]);
            let (tasks, moves_on) = match stage {
                BOXES => {
                    let (home, lane) = own.slot(first);
                    let fixed = (first, home.links[lane], home.half[0][lane]);
                    let tasks = Tasks::of_boxes(simd, fixed, second, &other.nodes[second as usize]);
                    self.waiting[BOXES].pusher(1).push_bounded(
                        &tasks,
                        bounds,
                        near & !tasks.on_leaves(),
                    );
                    let on_leaves = tasks.on_leaves();
                    (tasks, near & on_leaves)
                }
                LEAVES => {
                    let (home, lane) = own.slot(first);
                    (Tasks::of_leaves(simd, second, (first, home.links[lane])), near)
                }
                _ => (Tasks::of_row(simd, first, second), near),
            };
            self.waiting[stage + 1].pusher(1).push_bounded(&tasks, bounds, moves_on);
        }
    }

    /// The same for what its sieve has taken out, of which no bound is known.
    pub(super) fn resume_sifted(&mut self) {
        let stack = &mut self.waiting[BOXES];
        for &task in &self.sifted {
            stack.pusher(1).push_one(task, true);
            stack.bounds[stack.len - 1] = 0.0;
        }
    }

    /// Lets in the tasks of some stages, from a place in each on, that are within the threshold.
    /// Drops those beyond the limit.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn admit<S: Simd>(
        &mut self,
        simd: S,
        stages: Range<usize>,
        starts: [usize; 4],
        threshold: f32,
        limit: f32,
    ) {
        for stage in stages {
            self.waiting[stage].admit(
                simd,
                starts[stage],
                [threshold.min(limit), limit],
                &mut self.stages[stage],
            );
        }
    }

    /// Lets in the nearest task of some stages, from a place in each on, and gives its bound. None
    /// is beyond the limit.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn admit_nearest<S: Simd>(
        &mut self,
        simd: S,
        stages: Range<usize>,
        starts: [usize; 4],
        limit: f32,
    ) -> Option<f32> {
        let mut nearest = (f32::INFINITY, 0, 0);
        for stage in stages {
            let (bound, at) = self.waiting[stage].nearest(simd, starts[stage]);
            nearest = if bound <= nearest.0 { (bound, at, stage) } else { nearest };
        }
        let (bound, at, stage) = Some(nearest).filter(|nearest| nearest.0 <= limit)?;
        let (from, into) = (&mut self.waiting[stage], &mut self.stages[stage]);
        into.pusher(1).push_one((from.first[at], from.second[at]), true);
        from.len -= 1;
        (from.first[at], from.second[at], from.bounds[at]) =
            (from.first[from.len], from.second[from.len], from.bounds[from.len]);
        Some(bound)
    }
}

#[cfg_attr(optimised, inline(always))]
fn first_lanes<S: Simd>(simd: S, count: usize) -> mask32x8<S> {
    f32x8::load_array(simd, [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]).simd_lt(count as i32 as f32)
}
