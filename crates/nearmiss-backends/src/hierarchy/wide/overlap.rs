//! The search for triangles that meet.

use fearless_simd::Level;
use fearless_simd::prelude::*;
use nearmiss_core::Probe;

use super::candidates::Candidates;
use super::forest::WIDTH;
use super::lanes::{BoxPairs, Boxes, SetLanes, Triangles, count, gaps_to_box, greatest, in_use};
use super::placement::{Margin, Placement};
use super::tasks::{Scratch, Tasks};
use crate::dispatch::dispatch;

/// With `found`, pushes every pair of triangles that meet. Without, stops at the first and returns it.
#[inline(never)]
pub(super) fn search(
    level: Level,
    placement: &Placement,
    scratch: &mut Scratch,
    probe: &mut impl Probe,
    found: Option<&mut Vec<[u32; 2]>>,
) -> Option<[u32; 2]> {
    probe.volume_tests(1);
    if placement.is_clear() {
        return None;
    }
    let (box_margin, triangle_margin, blur) = (placement.box_margin(), placement.triangle_margin(), placement.blur());
    dispatch!(level, simd => Search { simd, placement, box_margin, triangle_margin, blur, probe, found }.run(scratch))
}

struct Search<'a, S, P> {
    simd: S,
    placement: &'a Placement<'a>,
    box_margin: Margin,
    triangle_margin: Margin,
    blur: Margin,
    probe: &'a mut P,
    found: Option<&'a mut Vec<[u32; 2]>>,
}

impl<S: Simd, P: Probe> Search<'_, S, P> {
    /// Depth first, but several tasks at a time: their steps do not depend on each other, so the
    /// processor overlaps them. A search that may stop early takes fewer.
    #[inline(always)]
    fn run(&mut self, scratch: &mut Scratch) -> Option<[u32; 2]> {
        scratch.boxes.clear();
        scratch.leaves.clear();
        scratch.candidates.len = 0;
        (scratch.boxes.fixed[0], scratch.boxes.open[0]) = self.placement.forest.start();
        scratch.boxes.len = 1;
        let (batch, full) = if self.found.is_some() { (WIDTH, WIDTH) } else { (2, 1) };
        loop {
            let done = scratch.boxes.len == 0 && scratch.leaves.len == 0;
            if let Some((fixed, open)) = scratch.leaves.pop() {
                self.compare_leaves(fixed, open, &mut scratch.candidates);
            } else if !done {
                let taken = scratch.boxes.len.min(batch);
                scratch.boxes.len -= taken;
                // The steps push where these tasks lay, so they are copied out first.
                let (mut tasks, top) = ([(0, 0); WIDTH], scratch.boxes.len);
                for (index, task) in tasks[..taken].iter_mut().enumerate() {
                    *task = (scratch.boxes.fixed[top + index], scratch.boxes.open[top + index]);
                }
                for &(fixed, open) in &tasks[..taken] {
                    self.step(fixed, open, scratch);
                }
                continue;
            }
            let hit = self.decide(&mut scratch.candidates, if done { 1 } else { full });
            if done || hit.is_some() {
                return hit;
            }
        }
    }

    /// One box against eight, on the six face normals and the four crossings of the longer edges.
    /// The five crossings with a shortest edge rarely separate what these do not.
    #[inline(always)]
    fn step(&mut self, fixed: u32, open: u32, scratch: &mut Scratch) {
        let (simd, forest) = (self.simd, self.placement.forest);
        let ((holder, lane), node) = (forest.slot(fixed), &forest.nodes[open as usize]);
        let motion = &self.placement.into[forest.side_of(open)];
        let pairs = BoxPairs::new(&Boxes::load(simd, node), &Boxes::one_moved(simd, holder, lane, motion));
        let [first, second] = pairs.face_gaps();
        let edges = pairs.edge_gap(0, 0).max(pairs.edge_gap(0, 1)).max(pairs.edge_gap(1, 0).max(pairs.edge_gap(1, 1)));
        let used = in_use(simd, &node.links);
        let margin = self.box_margin.between(simd, holder.reach[lane], &node.reach);
        let near = used & greatest([greatest(first), greatest(second), edges]).simd_le(margin);
        self.probe.volume_tests(count(used));

        let tasks = Tasks::after(simd, forest, fixed, open);
        scratch.boxes.push(&tasks, near & !tasks.on_leaves());
        scratch.leaves.push(&tasks, near & tasks.on_leaves());
    }

    /// The visiting leaf's triangles against the host's box, and those that reach it against the host's
    /// triangles. A pair becomes a candidate only if each crosses the other's plane.
    #[inline(always)]
    fn compare_leaves(&mut self, fixed: u32, open: u32, candidates: &mut Candidates) {
        let (simd, forest) = (self.simd, self.placement.forest);
        let (holder, lane) = forest.slot(fixed);
        let (host, side) = (forest.leaf(holder.links[lane]), forest.side_of(fixed / WIDTH as u32));
        let visitor = forest.leaf(open);

        let reach = holder.reach[lane] + forest.leaf_reach(open);
        let margin = self.triangle_margin.at(reach);
        let (frame, moved) =
            (Boxes::one(simd, holder, lane), Triangles::moved(simd, visitor, &self.placement.into[side]));
        let inside = greatest(gaps_to_box(moved.spans_in(&frame), frame.half)).simd_le(margin);
        self.probe.volume_tests(count(in_use(simd, &visitor.ids)));
        let moved = moved.to_leaf(visitor.ids);
        let (hosts, used) = (Triangles::load(simd, host), in_use(simd, &host.ids));
        let mut pairs = 0;
        for j in SetLanes::of(inside & in_use(simd, &visitor.ids)) {
            let one = Triangles::one(simd, &moved, j);
            let crossing = hosts.plane_gap(&one).max(one.plane_gap(&hosts)).simd_le(margin);
            self.probe.triangle_tests(count(used));
            pairs |= (crossing & used).to_bitmask() << (WIDTH * j);
        }
        candidates.add(host, &moved, side, pairs, self.blur.at(reach));
    }

    /// Decides the waiting pairs while there are `at_least` of them. Only those too close to call get the exact test.
    #[inline(always)]
    fn decide(&mut self, candidates: &mut Candidates, at_least: usize) -> Option<[u32; 2]> {
        while candidates.len >= at_least {
            let batch = candidates.take(self.simd);
            let (possible, certain) = batch.meet();
            let Some(found) = &mut self.found else {
                let first = SetLanes::of(possible & certain).next();
                match first.or_else(|| SetLanes::of(possible).find(|&lane| self.placement.intersect(batch.ids[lane]))) {
                    Some(lane) => return Some(batch.ids[lane]),
                    None => continue,
                }
            };
            found.extend(SetLanes::of(possible & certain).map(|lane| batch.ids[lane]));
            for lane in SetLanes::of(possible & !certain) {
                if self.placement.intersect(batch.ids[lane]) {
                    found.push(batch.ids[lane]);
                }
            }
        }
        None
    }
}
