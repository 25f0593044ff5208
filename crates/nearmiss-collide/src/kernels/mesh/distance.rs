//! Branch and bound for the least distance between meshes that do not meet.
//!
//! Best first does the least work, but one task at a time leaves the processor waiting. So the
//! search goes in rounds. Each dives from the nearest task to a pair of triangles, for an upper
//! bound. Then it takes, in batches, all that lies below a threshold part of the way from the least
//! lower bound to that.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, mask32x8};
use nearmiss_geometry::{Counters, NoProbe, Probe};

use super::best::Best;
use super::candidates::Batch;
use super::lanes::{
    Triangles, Vectors, count, dot, dot_plus, gaps_to_box, greatest, in_use, least, magnitudes,
    nearest_lane, positive_squared, splat, three,
};
use super::placement::Margin;
use super::separation::least_distance;
use super::sieve::{Seeker, Sieve};
use super::tasks::{BOXES, LEAVES, PAIRS, ROWS, Scratch, Stack, Tasks, start};
use super::tree::{Leaf, Node, WIDTH, side_of};
use super::visitors::{VisitingBox, VisitingTriangle};
use crate::kernels::simd::{dispatch_widest, stage};

const BATCH: usize = 16;
/// The share of the way to the upper bound that each round takes. Any later one takes all of it.
const SHARES: [f32; 4] = [0.15, 0.3, 0.45, 0.6];

/// Goes on from where the search for a contact has ended.
#[cfg_attr(optimised, inline(always))]
pub(super) fn search(best: &mut Best, scratch: &mut Scratch, probe: &mut impl Probe) {
    probe.erased(|counters| search_counting(best, scratch, counters));
}

#[inline(never)]
fn search_counting(best: &mut Best, scratch: &mut Scratch, counters: Option<&mut Counters>) {
    match counters {
        Some(counters) => search_with(best, scratch, counters),
        None => search_with(best, scratch, &mut NoProbe),
    }
}

#[cfg_attr(optimised, inline(always))]
fn search_with(best: &mut Best, scratch: &mut Scratch, probe: &mut impl Probe) {
    let placement = best.placement;
    let (margin, pair_margin) = (placement.distance_margin(), placement.triangle_margin());
    scratch.witness.into_iter().for_each(|ids| best.offer(ids));
    let sieve = Sieve::of(placement);
    dispatch_widest!(placement.level, simd => {
        Search { simd, best: &mut *best, sieve: sieve.as_ref(), margin, pair_margin, probe }.run(scratch)
    });
    scratch.witness = Some(best.ids);
}

struct Search<'a, 'b, S, P> {
    simd: S,
    best: &'a mut Best<'b>,
    sieve: Option<&'a Sieve<'b>>,
    margin: Margin,
    pair_margin: Margin,
    probe: &'a mut P,
}

/// Which of the waiting tasks are let in.
#[derive(Clone, Copy)]
enum Phase {
    /// The pairs of triangles that all but met.
    Resuming,
    /// The nearest of those that follow from the last, since one with this bound.
    Diving(f32),
    /// All up to this bound.
    Below(f32),
}

impl<S: Simd, P: Probe> Search<'_, '_, S, P> {
    #[cfg_attr(optimised, inline(always))]
    fn run(&mut self, scratch: &mut Scratch) {
        let (simd, placement, [a, b]) = (self.simd, self.best.placement, self.best.placement.trees);
        let (nodes, leaves) = ([&a.nodes[..], &b.nodes], [&a.leaves[..], &b.leaves]);
        let (mut at_nodes, mut at_leaves) = (
            VisitingBox::room::<BATCH>(a, &a.nodes[0]),
            VisitingBox::room::<BATCH>(a, &a.leaves[0]),
        );
        let (mut triangles, mut shares) = (VisitingTriangle::room::<BATCH>(a), SHARES.into_iter());
        let mut phase = stage!(simd, self.begin(scratch));
        loop {
            let Scratch { stages, waiting, .. } = scratch;
            let (seen, due) = (
                waiting.each_ref().map(|stack| stack.len),
                stages.each_ref().map(|stack| stack.len),
            );
            // A stage runs when it has a batch, or when none before it has anything.
            let is_next =
                |stage: usize| due[stage] >= WIDTH || due[..stage].iter().sum::<usize>() == 0;
            let fresh = if due == [0; 4] {
                let Some(next) = stage!(simd, self.next_phase(phase, &mut shares, scratch)) else {
                    return;
                };
                phase = next;
                continue;
            } else if is_next(PAIRS) {
                stage!(simd, self.decide(&mut stages[PAIRS]));
                continue;
            } else if is_next(ROWS) {
                stage!(
                    simd,
                    self.test_rows(
                        VisitingTriangle::carry::<true, S>(
                            simd,
                            placement,
                            &mut stages[ROWS],
                            &mut triangles
                        ),
                        waiting
                    )
                );
                PAIRS..PAIRS + 1
            } else if is_next(LEAVES) {
                stage!(
                    simd,
                    self.test_leaves(
                        VisitingBox::carry::<true, S>(
                            simd,
                            placement,
                            leaves,
                            &mut stages[LEAVES],
                            &mut at_leaves
                        ),
                        waiting,
                    )
                );
                ROWS..PAIRS
            } else {
                if let Some(sieve) = self.sieve {
                    sieve.sift(&mut stages[BOXES], BATCH, self.best, self.probe);
                }
                stage!(
                    simd,
                    self.test_boxes(
                        VisitingBox::carry::<true, S>(
                            simd,
                            placement,
                            nodes,
                            &mut stages[BOXES],
                            &mut at_nodes
                        ),
                        waiting
                    )
                );
                BOXES..ROWS
            };
            match phase {
                Phase::Below(threshold) => {
                    scratch.admit(simd, fresh, seen, threshold, self.best.limit)
                }
                _ => _ = scratch.admit_nearest(simd, fresh, seen, self.best.limit),
            }
        }
    }

    /// Meshes whose balls are apart had no search for a contact, and start from the top.
    #[cfg_attr(optimised, inline(always))]
    fn begin(&self, scratch: &mut Scratch) -> Phase {
        start(&mut scratch.stages, self.best.placement);
        scratch.waiting.iter_mut().for_each(|stack| stack.len = 0);
        if scratch.tested[BOXES].is_empty() {
            return Phase::Below(0.0);
        }
        scratch.stages[BOXES].len = 0;
        scratch.resume(self.simd, self.best.placement.trees, ROWS, self.best.limit);
        scratch.admit(self.simd, PAIRS..PAIRS + 1, [0; 4], 0.0, self.best.limit);
        Phase::Resuming
    }

    /// Lets in the first tasks of the phase after this one. `None` if no task can beat the best.
    #[cfg_attr(optimised, inline(always))]
    fn next_phase(
        &self,
        phase: Phase,
        shares: &mut impl Iterator<Item = f32>,
        scratch: &mut Scratch,
    ) -> Option<Phase> {
        let (simd, limit) = (self.simd, self.best.limit);
        if self.sieve.is_some_and(|sieve| sieve.parts_all(self.best.limit())) {
            return None;
        }
        if let Phase::Diving(least) = phase {
            let threshold = shares.next().map_or(limit, |share| least + (limit - least) * share);
            scratch.admit(simd, 0..4, [0; 4], threshold, limit);
            return Some(Phase::Below(threshold));
        }
        if let Phase::Resuming = phase {
            for stage in BOXES..ROWS {
                scratch.resume(simd, self.best.placement.trees, stage, limit);
            }
            scratch.resume_sifted();
        }
        scratch.admit_nearest(simd, 0..4, [0; 4], limit).map(Phase::Diving)
    }

    /// Bounds the distance from one box to eight.
    #[cfg_attr(optimised, inline(always))]
    fn test_boxes(&mut self, visitors: &[VisitingBox<Node>], [boxes, leaves, ..]: &mut [Stack; 4]) {
        let (simd, margin, limit) = (self.simd, self.margin, self.best.limit);
        let (mut boxes, mut leaves) = (boxes.pusher(BATCH), leaves.pusher(BATCH));
        for one in visitors {
            let node = one.host;
            let bounds = least_distance(simd, one, margin.between(simd, one.reach(), &node.reach));
            let used = in_use(simd, &node.links);
            self.probe.volume_tests(count(used));
            let (near, tasks) = (
                used & bounds.simd_le(limit),
                Tasks::of_boxes(simd, (one.slot, one.link(), one.length()), one.open, node),
            );
            boxes.push_bounded(&tasks, bounds, near & !tasks.on_leaves());
            leaves.push_bounded(&tasks, bounds, near & tasks.on_leaves());
        }
    }

    /// From a leaf's box to eight triangles.
    #[cfg_attr(optimised, inline(always))]
    fn test_leaves(&mut self, visitors: &[VisitingBox<Leaf>], waiting: &mut [Stack; 4]) {
        let (simd, placement, mut rows) =
            (self.simd, self.best.placement, waiting[ROWS].pusher(BATCH));
        for one in visitors {
            let (leaf, frame) = (one.host, one.splat(simd));
            let triangles = Triangles::load(simd, leaf);
            let local = three!(corner => frame.local(triangles.corners[corner]));
            let along = three!(i => three!(corner => local[corner][i]));
            let spans = [three!(i => least(along[i])), three!(i => greatest(along[i]))];
            let boxed = positive_squared(gaps_to_box(spans, frame.half)).sqrt();
            // Along the line from the box to the triangle's centre.
            let middle = three!(i => (along[i][0] + along[i][1] + along[i][2]) * (1.0 / 3.0));
            let line = three!(i => middle[i] - middle[i].max(-frame.half[i]).min(frame.half[i]));
            let gap = least(three!(corner => dot(line, local[corner])))
                - dot(magnitudes(line), frame.half);
            let length = dot_plus(line, line, f32x8::splat(simd, 1e-30)).sqrt();
            let bounds = boxed.max(gap / length)
                - self.margin.at(one.reach() + one.host_tree(placement).leaf_reach(one.open));
            let used = in_use(simd, &leaf.ids);
            self.probe.volume_tests(count(used));
            rows.push_bounded(
                &Tasks::of_leaves(simd, one.open, (one.slot, one.link())),
                bounds,
                used & bounds.simd_le(self.best.limit),
            );
        }
    }

    /// From one triangle to eight: along their normals, the line between their centres, and that
    /// between the best witnesses.
    #[cfg_attr(optimised, inline(always))]
    fn test_rows(&mut self, visitors: &[VisitingTriangle], waiting: &mut [Stack; 4]) {
        let simd = self.simd;
        let mut pairs = waiting[PAIRS].pusher(BATCH);
        for visitor in visitors {
            let (host, one) = (visitor.host, visitor.splat(simd));
            let (hosts, used) = (Triangles::load(simd, host), in_use(simd, &host.ids));
            let normal = splat(simd, &self.best.normals[1 - side_of(visitor.position)]);
            let ([p, q, r], [s, t, u]) = (one.corners, hosts.corners);
            let between = three!(k => (p[k] + q[k] + r[k]) - (s[k] + t[k] + u[k]));
            let length = dot_plus(between, between, f32x8::splat(simd, 1e-30)).sqrt();
            let lines =
                gap_along(normal, &hosts, &one).max(gap_along(between, &hosts, &one) / length);
            let bounds = greatest([lines, hosts.plane_gap(&one), one.plane_gap(&hosts)])
                - self.pair_margin.at(visitor.reach);
            self.probe.triangle_tests(count(used));
            pairs.push_bounded(
                &Tasks::of_row(simd, visitor.position, visitor.open),
                bounds,
                used & bounds.simd_le(self.best.limit),
            );
        }
    }

    /// Bounds up to eight pairs closely, and gives those within the limit the exact test, the
    /// nearest first.
    #[cfg_attr(optimised, inline(always))]
    fn decide(&mut self, pairs: &mut Stack) {
        let placement = self.best.placement;
        let batch = Batch::take(self.simd, placement, pairs, self.pair_margin);
        let (bounds, mut untested) = (batch.edge_bound(), batch.used);
        while let Some(lane) = nearest_lane(bounds, untested & bounds.simd_le(self.best.limit)) {
            untested &= !mask32x8::from_bitmask(self.simd, 1 << lane);
            self.best.offer(batch.ids(placement, lane));
        }
    }
}

#[cfg_attr(optimised, inline(always))]
fn gap_along<S: Simd>(line: Vectors<S>, from: &Triangles<S>, to: &Triangles<S>) -> f32x8<S> {
    least(three!(i => dot(line, to.corners[i]))) - greatest(three!(i => dot(line, from.corners[i])))
}
