//! Branch and bound for the least distance between meshes that do not meet.

use fearless_simd::prelude::*;
use fearless_simd::{Level, f32x8, mask32x8};
use nearmiss_core::Probe;
use nearmiss_geometry::Witness;

use super::best::Best;
use super::candidates::Candidates;
use super::forest::{LEAF, WIDTH};
use super::lanes::{
    BoxPairs, Boxes, SetLanes, Triangles, count, dot, dot_plus, gaps_to_box, greatest, in_use, least, magnitudes,
    nearest_lane, positive_squared, splat, splat_lane, store, three,
};
use super::placement::{Margin, Placement};
use super::tasks::{Scratch, Stack, Tasks};
use crate::dispatch::dispatch;

/// The dives that start from the nearest waiting task. Finding it takes a pass over the stack.
const RESTARTS: u32 = 12;

#[inline(never)]
pub(super) fn search(level: Level, placement: &Placement, scratch: &mut Scratch, probe: &mut impl Probe) -> Witness {
    let (mut best, margin) = (Best::none(placement), placement.distance_margin());
    dispatch!(level, simd => Search { simd, best: &mut best, margin, probe }.run(scratch));
    best.witness
}

struct Search<'a, 'b, S, P> {
    simd: S,
    best: &'a mut Best<'b>,
    margin: Margin,
    probe: &'a mut P,
}

impl<S: Simd, P: Probe> Search<'_, '_, S, P> {
    /// Dives along the nearest child, leaving the others on the stack. The first few dives start from
    /// the nearest task of all, which finds a good bound early; the rest start from the top.
    #[inline(always)]
    fn run(&mut self, Scratch { boxes: stack, candidates, .. }: &mut Scratch) {
        let forest = self.best.placement.forest;
        stack.clear();
        candidates.len = 0;
        let (mut fixed, mut open) = forest.start();
        let mut restarts = RESTARTS;
        loop {
            if open & LEAF == 0 {
                let (bounds, near) = self.step(fixed, open);
                let tasks = Tasks::after(self.simd, forest, fixed, open);
                if let Some(lane) = nearest_lane(bounds, near) {
                    stack.push_bounded(&tasks, bounds, near & !mask32x8::from_bitmask(self.simd, 1 << lane));
                    (fixed, open) = (tasks.fixed.to_array()[lane], tasks.open.to_array()[lane]);
                    continue;
                }
            } else {
                self.compare_leaves(fixed, open, candidates);
            }
            let mut next = if restarts > 0 { None } else { pop_within(stack, self.best.limit) };
            self.decide(candidates, if next.is_none() { 1 } else { WIDTH });
            if restarts > 0 {
                restarts -= 1;
                raise_nearest(stack, self.best.limit);
                next = pop_within(stack, self.best.limit);
            }
            let Some(task) = next else { return };
            (fixed, open) = task;
        }
    }

    /// Bounds the distance from one box to eight, and tells which are within the limit.
    #[inline(always)]
    fn step(&mut self, fixed: u32, open: u32) -> (f32x8<S>, mask32x8<S>) {
        let (simd, placement) = (self.simd, self.best.placement);
        let ((holder, lane), node) = (placement.forest.slot(fixed), &placement.forest.nodes[open as usize]);
        let motion = &placement.into[placement.forest.side_of(open)];
        let pairs = BoxPairs::new(&Boxes::load(simd, node), &Boxes::one_moved(simd, holder, lane, motion));
        let [first, second] = pairs.face_gaps();
        // Gaps along three orthogonal axes add like the sides of a box.
        let faces = positive_squared(first).max(positive_squared(second)).sqrt();
        let bounds = faces.max(gap_across(&pairs)) - self.margin.between(simd, holder.reach[lane], &node.reach);
        let used = in_use(simd, &node.links);
        self.probe.volume_tests(count(used));
        (bounds, used & bounds.simd_le(self.best.limit))
    }

    /// Bounds every pair of triangles of two leaves, and keeps those within the limit as candidates.
    #[inline(always)]
    fn compare_leaves(&mut self, fixed: u32, open: u32, candidates: &mut Candidates) {
        let (simd, placement) = (self.simd, self.best.placement);
        let forest = placement.forest;
        let (holder, lane) = forest.slot(fixed);
        let (host, side) = (forest.leaf(holder.links[lane]), forest.side_of(fixed / WIDTH as u32));
        let visitor = forest.leaf(open);

        let (frame, moved) = (Boxes::one(simd, holder, lane), Triangles::moved(simd, visitor, &placement.into[side]));
        let margin = self.margin.at(holder.reach[lane] + forest.leaf_reach(open));
        let spans = moved.spans_in(&frame);
        let to_box = positive_squared(gaps_to_box(spans, frame.half)).sqrt() - margin;
        self.probe.volume_tests(count(in_use(simd, &visitor.ids)));
        let near = in_use(simd, &visitor.ids) & to_box.simd_le(self.best.limit);
        if !near.any_true() {
            return;
        }
        let (hosts, used) = (Triangles::load(simd, host), in_use(simd, &host.ids));
        let ([host_low, host_high], [low, high]) = (hosts.spans_in(&frame), [store(spans[0]), store(spans[1])]);
        let normal = splat(simd, &self.best.normals[side]);
        let host_front = greatest(three!(i => dot(normal, hosts.corners[i])));
        let front = least(three!(i => dot(normal, moved.corners[i]))).to_array();
        let moved = moved.to_leaf(visitor.ids);
        let mut pairs = 0;
        for j in SetLanes::of(near) {
            let (one, low, high) =
                (Triangles::one(simd, &moved, j), splat_lane(simd, &low, j), splat_lane(simd, &high, j));
            let boxed = positive_squared(three!(i => (low[i] - host_high[i]).max(host_low[i] - high[i]))).sqrt();
            let bounds =
                greatest([boxed, hosts.plane_gap(&one), one.plane_gap(&hosts)]).max(-host_front + front[j]) - margin;
            self.probe.triangle_tests(count(used));
            if self.best.limit == f32::MAX
                && let Some(i) = nearest_lane(bounds, used)
            {
                self.best.offer(if side == 0 { [host.ids[i], visitor.ids[j]] } else { [visitor.ids[j], host.ids[i]] });
            }
            pairs |= (used & bounds.simd_le(self.best.limit)).to_bitmask() << (WIDTH * j);
        }
        candidates.add(host, &moved, side, pairs, margin);
    }

    /// Bounds the waiting pairs closely while there are `at_least` of them, and gives those within the
    /// limit the exact test, the nearest first.
    #[inline(always)]
    fn decide(&mut self, candidates: &mut Candidates, at_least: usize) {
        while candidates.len >= at_least {
            let batch = candidates.take(self.simd);
            let (bounds, mut untested) = (batch.edge_bound(), batch.used);
            while let Some(lane) = nearest_lane(bounds, untested & bounds.simd_le(self.best.limit)) {
                untested &= !mask32x8::from_bitmask(self.simd, 1 << lane);
                self.best.offer(batch.ids[lane]);
            }
        }
    }
}

/// The gap along the line between two points, one in each box, that alternating projections bring close.
#[inline(always)]
fn gap_across<S: Simd>(pairs: &BoxPairs<S>) -> f32x8<S> {
    let BoxPairs { cosines, offset, offset_in_second, halves: [a, b] } = *pairs;
    let columns = three!(j => three!(i => cosines[i][j]));
    let on_first = three!(i => offset[i].max(-a[i]).min(a[i]));
    let on_second = three!(j => dot_plus(columns[j], on_first, -offset_in_second[j]).max(-b[j]).min(b[j]));
    let seen = three!(i => dot_plus(cosines[i], on_second, offset[i]));
    let direction = three!(i => seen[i] - seen[i].max(-a[i]).min(a[i]));
    let radii = dot_plus(magnitudes(three!(j => dot(columns[j], direction))), b, dot(magnitudes(direction), a));
    // The added term guards against a length that has underflowed, and only lowers a positive gap.
    let length = dot_plus(direction, direction, f32x8::splat(direction[0].token(), 1e-30)).sqrt();
    (dot(direction, offset) - radii) / length
}

#[inline(always)]
fn pop_within(stack: &mut Stack, limit: f32) -> Option<(u32, u32)> {
    loop {
        stack.len = stack.len.checked_sub(1)?;
        if stack.bounds[stack.len] <= limit {
            return Some((stack.fixed[stack.len], stack.open[stack.len]));
        }
    }
}

/// Drops the tasks beyond the limit, and moves the nearest of the rest to the top.
fn raise_nearest(stack: &mut Stack, limit: f32) {
    let (mut kept, mut nearest, mut least) = (0, 0, f32::INFINITY);
    for task in 0..stack.len {
        let bound = stack.bounds[task];
        (stack.fixed[kept], stack.open[kept], stack.bounds[kept]) = (stack.fixed[task], stack.open[task], bound);
        (nearest, least) = if bound < least { (kept, bound) } else { (nearest, least) };
        kept += usize::from(bound <= limit);
    }
    stack.len = kept;
    if let Some(top) = kept.checked_sub(1) {
        stack.fixed.swap(nearest, top);
        stack.open.swap(nearest, top);
        stack.bounds.swap(nearest, top);
    }
}
