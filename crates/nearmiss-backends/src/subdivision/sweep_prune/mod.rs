//! Incremental sweep and prune (Baraff 1992; Cohen, Lin, Manocha and Ponamgi 1995).
//!
//! The ends of the boxes are kept sorted along each axis, and so is the list of overlapping pairs.
//! An insertion sort mends each axis after a move. Two boxes can begin to overlap only where the
//! start of one passes the end of the other, so the work follows the swaps, which are few if the
//! boxes move little compared with the spacing of their ends.
//!
//! A fine mesh has hundreds of ends within the length of a triangle, so any motion takes many
//! swaps. Where they would cost more than [a sweep from nothing](afresh), that is done instead.

mod afresh;
mod axis;

use nearmiss_core::{About, Capabilities, Family, Params, Probe};
use nearmiss_geometry::volume::Aabb;
use rayon::prelude::*;

use super::{Items, Subdivided, Subdivision, held};
use crate::gather::Gather;
use afresh::Sweep;
use axis::Axis;

/// A sweep costs about as much as this many swaps on each axis for every box, and one more for so
/// many of its tests.
const SWAPS_A_BOX: usize = 12;
const TESTS_A_SWAP: usize = 16;

/// The frames that are swept afresh before the insertion sort is tried again.
const REST: u32 = 64;

#[derive(Clone)]
pub(super) struct SweepPrune {
    may_restart: bool,
}

#[derive(Default)]
pub(super) struct Sorted {
    axes: [Axis; 3],
    /// The boxes as the axes last saw them. Empty while there are no axes.
    before: Vec<Aabb>,
    pairs: Vec<[u32; 2]>,
    sweep: Sweep,
    /// The axis on which the fewest pairs overlap.
    sparsest: usize,
    /// The swaps on one axis that cost as much as the last sweep.
    worth: usize,
    /// The frames that are yet to be swept afresh.
    rest: u32,
    /// The swaps and tests of the last frame.
    work: usize,
}

impl Sorted {
    fn sweep(&mut self, Items { boxes, unit, .. }: Items) {
        let tests = self.sweep.run(self.sparsest, (boxes, unit), &mut self.pairs);
        self.worth = SWAPS_A_BOX * boxes.len() + tests / TESTS_A_SWAP;
        self.work += tests;
    }

    /// Tells whether `most` swaps on each axis were enough.
    fn mend(&mut self, boxes: &[Aabb], most: usize) -> bool {
        let Self { axes, before, pairs, .. } = self;
        let mend = |(index, axis): (usize, &mut Axis)| axis.mend(index, [before, boxes], most);
        rayon::join(
            || axes.par_iter_mut().enumerate().for_each(mend),
            || pairs.retain(|&[i, j]| boxes[i as usize].overlaps(&boxes[j as usize])),
        );
        axes.iter().for_each(|axis| pairs.extend(&axis.begun));
        before.copy_from_slice(boxes);
        self.work += axes.iter().map(|axis| axis.swaps).sum::<usize>();
        axes.iter().all(|axis| axis.swaps <= most)
    }
}

impl Subdivision for SweepPrune {
    const ABOUT: About = About::new(
        "sweep-prune",
        Family::Subdivision,
        "the ends of the boxes, kept sorted along three axes",
    )
    .citing(
        "J. D. Cohen, M. C. Lin, D. Manocha and M. Ponamgi: I-COLLIDE: an interactive and \
             exact collision detection system for large-scale environments. Proc. Symposium on \
             Interactive 3D Graphics, 1995",
    )
    .departing(&[
        "Where the insertion sort would cost more than sorting afresh, it sorts and sweeps along \
         one axis instead; restart=false is the published method.",
    ]);
    type Cells = Sorted;
    type Scratch = Gather;

    fn new(params: &mut Params) -> Self {
        let help = "where the swaps would cost more, a frame is sorted and swept afresh along one \
            axis; `false` is the published method";
        Self { may_restart: params.flag("restart", true, help) }
    }

    fn capabilities(claim: &mut Capabilities<Subdivided<Self>>) {
        claim.self_pairs().broad_phase();
    }

    fn fill(&self, sorted: &mut Sorted, items @ Items { boxes, .. }: Items) {
        sorted.work = 0;
        if sorted.rest > 0 {
            sorted.rest -= 1;
        } else if sorted.before.is_empty() {
            sorted.axes = [0, 1, 2].map(|axis| Axis::new(axis, boxes));
            sorted.sparsest = (0..3).min_by_key(|&it| sorted.axes[it].crowding()).unwrap_or(0);
            sorted.before = boxes.to_vec();
        } else if sorted.mend(boxes, if self.may_restart { sorted.worth } else { usize::MAX }) {
            return;
        } else {
            (sorted.axes, sorted.before, sorted.rest) = (Default::default(), Vec::new(), REST);
        }
        sorted.sweep(items);
    }

    fn memory_bytes(Sorted { axes, before, pairs, sweep, .. }: &Sorted) -> usize {
        let of_axes: usize = axes.iter().map(Axis::memory_bytes).sum();
        of_axes + held(before) + held(pairs) + sweep.memory_bytes()
    }

    /// The update has found the pairs of boxes. Its work is counted here, as their tests.
    fn pairs<P: Probe>(
        sorted: &Sorted,
        items: Items,
        gather: &mut Gather,
        probe: &mut P,
        found: &mut Vec<[u32; 2]>,
    ) {
        probe.volume_tests(sorted.work + sorted.pairs.len());
        gather.run(sorted.pairs.len(), probe, found, |run, (), probe, found| {
            found.extend(sorted.pairs[run].iter().filter(|&&[i, j]| items.meet(i, j, probe)));
        });
    }
}
