//! The search for triangles that meet.

use std::hint::select_unpredictable;

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, mask32x8};
use nearmiss_geometry::{Counters, NoProbe, Probe};

use super::crossing::meet;
use super::lanes::{Triangles, count, gaps_to_box, greatest, in_use};
use super::placement::{Margin, Placement};
use super::separation::widest_gap;
use super::sieve::{Seeker, Sieve};
use super::survivors::Survivors;
use super::tasks::{BOXES, LEAVES, ROWS, Scratch, Stack, Tested, first_place, start};
use super::tree::{LEAF, Leaf, Node, WIDTH, side_of};
use super::visitors::{VisitingBox, VisitingTriangle, fetch};
use crate::kernels::simd::{dispatch_widest, stage};

/// What a search is for.
pub(super) enum Goal<'a> {
    /// Any pair of triangles that meet.
    First,
    /// The same. If there is none, a search for the distance is to go on from there.
    FirstOrResume,
    /// All, which are pushed here.
    All(&'a mut Vec<[u32; 2]>),
}

/// Gives the first pair, if that is the goal.
#[cfg_attr(optimised, inline(always))]
pub(super) fn search(
    placement: &Placement,
    scratch: &mut Scratch,
    probe: &mut impl Probe,
    goal: Goal,
) -> Option<[u32; 2]> {
    probe.erased(|counters| search_counting(placement, scratch, counters, goal))
}

/// It is not generic, so the kernels are compiled here alone, whoever calls them.
#[inline(never)]
fn search_counting(
    placement: &Placement,
    scratch: &mut Scratch,
    counters: Option<&mut Counters>,
    goal: Goal,
) -> Option<[u32; 2]> {
    match counters {
        Some(counters) => search_with(placement, scratch, counters, goal),
        None => search_with(placement, scratch, &mut NoProbe, goal),
    }
}

#[cfg_attr(optimised, inline(always))]
fn search_with(
    placement: &Placement,
    scratch: &mut Scratch,
    probe: &mut impl Probe,
    goal: Goal,
) -> Option<[u32; 2]> {
    probe.volume_tests(1);
    let Scratch { stages, tested, sifted, .. } = scratch;
    tested.iter_mut().for_each(Vec::clear);
    sifted.clear();
    let (found, tested) = match goal {
        Goal::First => (None, None),
        Goal::FirstOrResume => (None, Some(tested)),
        Goal::All(found) => (Some(found), None),
    };
    if placement.is_clear() {
        return None;
    }
    let (box_margin, triangle_margin, blur) =
        (placement.box_margin(), placement.triangle_margin(), placement.blur());
    dispatch_widest!(placement.level, simd => Search { simd, placement, box_margin, triangle_margin, blur, probe, found, tested, sifted }.run(stages))
}

struct Search<'a, S, P> {
    simd: S,
    placement: &'a Placement<'a>,
    box_margin: Margin,
    triangle_margin: Margin,
    blur: Margin,
    probe: &'a mut P,
    found: Option<&'a mut Vec<[u32; 2]>>,
    tested: Option<&'a mut [Vec<Tested>; 3]>,
    sifted: &'a mut Vec<(u32, u32)>,
}

/// The search as the sieve sees it.
struct Meeting<'a> {
    placement: &'a Placement<'a>,
    found: Option<&'a mut Vec<[u32; 2]>>,
    first: Option<[u32; 2]>,
    sifted: &'a mut Vec<(u32, u32)>,
}

impl Seeker for Meeting<'_> {
    fn limit(&self) -> f64 {
        if self.first.is_some() { -1.0 } else { self.placement.slack }
    }

    fn offer(&mut self, ids: [u32; 2]) {
        match (self.placement.intersect(ids), &mut self.found) {
            (true, Some(found)) => found.push(ids),
            (true, None) => self.first = Some(ids),
            (false, _) => {}
        }
    }

    fn note(&mut self, task: (u32, u32)) {
        self.sifted.push(task);
    }
}

impl<S: Simd, P: Probe> Search<'_, S, P> {
    /// Depth first, but a batch at a time. A search that may stop early takes smaller ones.
    #[cfg_attr(optimised, inline(always))]
    fn run(&mut self, stages: &mut [Stack; 4]) -> Option<[u32; 2]> {
        let (simd, placement, [a, b]) = (self.simd, self.placement, self.placement.trees);
        start(stages, placement);
        let [boxes, leaves, rows, _] = stages;
        let batch = if self.found.is_some() { WIDTH } else { WIDTH / 2 };
        let (mut at_nodes, mut at_leaves) = (
            VisitingBox::room::<WIDTH>(a, &a.nodes[0]),
            VisitingBox::room::<WIDTH>(a, &a.leaves[0]),
        );
        let mut triangles = VisitingTriangle::room::<WIDTH>(a);
        let sieve = Sieve::of(placement);
        loop {
            if rows.len >= batch || boxes.len + leaves.len == 0 {
                if rows.len == 0 {
                    return None;
                } else if let Some(hit) = stage!(
                    simd,
                    self.test_rows(VisitingTriangle::carry::<false, S>(
                        simd,
                        placement,
                        rows,
                        &mut triangles
                    ))
                ) {
                    return Some(hit);
                }
            } else if leaves.len >= batch || boxes.len == 0 {
                stage!(
                    simd,
                    self.test_leaves(
                        VisitingBox::carry::<false, S>(
                            simd,
                            placement,
                            [&a.leaves, &b.leaves],
                            leaves,
                            &mut at_leaves
                        ),
                        rows,
                    )
                );
            } else {
                if let Some(sieve) = &sieve {
                    let (found, sifted) = (self.found.as_deref_mut(), &mut *self.sifted);
                    let mut meeting = Meeting { placement, found, first: None, sifted };
                    sieve.sift(boxes, batch, &mut meeting, self.probe);
                    if meeting.first.is_some() {
                        return meeting.first;
                    }
                }
                stage!(
                    simd,
                    self.test_boxes(
                        VisitingBox::carry::<false, S>(
                            simd,
                            placement,
                            [&a.nodes, &b.nodes],
                            boxes,
                            &mut at_nodes[..batch]
                        ),
                        boxes,
                        leaves,
                    )
                );
            }
        }
    }

    /// Keeps the bounds of the lanes that are `left`, if a distance may be wanted.
    #[cfg_attr(optimised, inline(always))]
    fn note(&mut self, stage: usize, task: (u32, u32), bounds: f32x8<S>, left: mask32x8<S>) {
        if let Some(tested) = &mut self.tested {
            tested[stage].push(Tested {
                task,
                bounds: left.select(bounds, f32x8::splat(self.simd, f32::INFINITY)).to_array(),
            });
        }
    }

    /// One box against eight.
    #[cfg_attr(optimised, inline(always))]
    fn test_boxes(
        &mut self,
        visitors: &[VisitingBox<Node>],
        boxes: &mut Stack,
        leaves: &mut Stack,
    ) {
        let (simd, margin, mut near) = (self.simd, self.box_margin, Survivors::default());
        for (index, one) in visitors.iter().enumerate() {
            let (bounds, used) = (
                widest_gap(simd, one) - margin.between(simd, one.reach(), &one.host.reach),
                in_use(simd, &one.host.links),
            );
            self.probe.volume_tests(count(used));
            near.add(index, used & bounds.simd_le(0.0));
            self.note(BOXES, (one.slot, one.open), bounds, used & !bounds.simd_le(0.0));
        }
        let (mut boxes, mut leaves) = (boxes.pusher(WIDTH), leaves.pusher(WIDTH));
        for (one, lane) in near.of(visitors) {
            let (link, own) = (one.host.links[lane], one.link());
            let open_child =
                (link & LEAF == 0) & ((one.host.half[0][lane] > one.length()) | (own & LEAF != 0));
            let task = select_unpredictable(
                open_child,
                (one.slot, link),
                (first_place(one.open, one.slot) + lane as u32, own),
            );
            fetch(simd, self.placement.trees[1 - side_of(task.0)], task.1);
            boxes.push_one(task, task.1 & LEAF == 0);
            leaves.push_one(task, task.1 & LEAF != 0);
        }
    }

    /// A leaf's box against eight triangles, on its own axes.
    #[cfg_attr(optimised, inline(always))]
    fn test_leaves(&mut self, visitors: &[VisitingBox<Leaf>], rows: &mut Stack) {
        let (simd, placement, mut near) = (self.simd, self.placement, Survivors::default());
        for (index, one) in visitors.iter().enumerate() {
            fetch(simd, placement.trees[side_of(one.slot)], one.link());
            let (frame, used) = (one.splat(simd), in_use(simd, &one.host.ids));
            let gap =
                greatest(gaps_to_box(Triangles::load(simd, one.host).spans_in(&frame), frame.half));
            self.probe.volume_tests(count(used));
            let bounds = gap
                - self.box_margin.at(one.reach() + one.host_tree(placement).leaf_reach(one.open));
            near.add(index, used & bounds.simd_le(0.0));
            self.note(LEAVES, (one.slot, one.open), bounds, used & !bounds.simd_le(0.0));
        }
        let mut rows = rows.pusher(WIDTH);
        for (one, lane) in near.of(visitors) {
            rows.push_one((first_place(one.open, one.slot) + lane as u32, one.link()), true);
        }
    }

    /// One triangle against eight: first by their planes, and if that leaves any, in full. Only a
    /// pair that is too close to call gets the exact test.
    #[cfg_attr(optimised, inline(always))]
    fn test_rows(&mut self, visitors: &[VisitingTriangle]) -> Option<[u32; 2]> {
        let (simd, placement, mut near) = (self.simd, self.placement, Survivors::default());
        for (index, visitor) in visitors.iter().enumerate() {
            let (one, hosts, used) = (
                visitor.splat(simd),
                Triangles::load(simd, visitor.host),
                in_use(simd, &visitor.host.ids),
            );
            let gap = hosts.plane_gap(&one).max(one.plane_gap(&hosts));
            self.probe.triangle_tests(count(used));
            let bounds = gap - self.triangle_margin.at(visitor.reach);
            near.add(index, used & bounds.simd_le(0.0));
            self.note(ROWS, (visitor.position, visitor.open), bounds, used);
        }
        let (mut left, mut possible, mut certain) =
            (near, Survivors::default(), Survivors::default());
        while let Some(index) =
            left.next_visitor().filter(|_| certain.0 & near.0 == 0 || self.found.is_some())
        {
            let visitor = &visitors[index];
            let (own, hosts) =
                (visitor.splat(simd).corners, Triangles::load(simd, visitor.host).corners);
            let (may, must) = meet(own, hosts, f32x8::splat(simd, self.blur.at(visitor.reach)));
            possible.add(index, may);
            certain.add(index, must);
        }
        let ids = |(one, lane): (&VisitingTriangle, usize)| {
            let side = side_of(one.position);
            let [host, own] = [one.host.ids[lane], placement.trees[side].triangle(one.position)];
            select_unpredictable(side == 1, [host, own], [own, host])
        };
        let mut certain_hits = Survivors(near.0 & certain.0).of(visitors).map(ids);
        let mut close_calls = Survivors(near.0 & possible.0 & !certain.0)
            .of(visitors)
            .map(ids)
            .filter(|&ids| placement.intersect(ids));
        let Some(found) = &mut self.found else {
            return certain_hits.next().or_else(|| close_calls.next());
        };
        certain_hits.chain(close_calls).for_each(|ids| found.push(ids));
        None
    }
}
