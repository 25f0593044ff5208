//! Incremental sweep and prune (Baraff 1992; Cohen, Lin, Manocha and Ponamgi 1995).
//!
//! The ends of the boxes are kept sorted along each axis, and so is the list of overlapping pairs.
//! An insertion sort mends each axis after a move. Two boxes can begin to overlap only where the
//! start of one passes the end of the other, so the work follows the swaps, which are few if the
//! boxes move little compared with the spacing of their ends.

use nearmiss_core::{About, Capabilities, Family, Params, Probe};
use nearmiss_geometry::volume::Aabb;
use rayon::prelude::*;

use super::{Items, Subdivided, Subdivision, held};
use crate::gather::Gather;

#[derive(Clone)]
pub(super) struct SweepPrune;

#[derive(Default)]
pub(super) struct Sorted {
    axes: [Axis; 3],
    /// The boxes as the axes last saw them.
    before: Vec<Aabb>,
    pairs: Vec<[u32; 2]>,
}

#[derive(Default)]
struct Axis {
    ends: Vec<End>,
    /// The pairs that the last sort found to have begun.
    begun: Vec<[u32; 2]>,
    /// The swaps that it took.
    swaps: usize,
}

#[derive(Clone, Copy)]
struct End {
    at: f64,
    item: u32,
    closes: bool,
}

impl End {
    /// At one coordinate starts come first, so that boxes which touch overlap.
    #[inline(always)]
    fn precedes(&self, other: &Self) -> bool {
        self.at < other.at || self.at == other.at && !self.closes && other.closes
    }
}

impl Axis {
    fn new(axis: usize, boxes: &[Aabb]) -> Self {
        let mut ends = Vec::with_capacity(2 * boxes.len());
        for (bounds, item) in boxes.iter().zip(0..) {
            // Adding zero turns −0 into +0.
            let (start, end) = (bounds.min[axis] + 0.0, bounds.max[axis] + 0.0);
            ends.extend([
                End { at: start, item, closes: false },
                End { at: end, item, closes: true },
            ]);
        }
        ends.par_sort_unstable_by(|a, b| {
            a.at.total_cmp(&b.at).then((a.closes, a.item).cmp(&(b.closes, b.item)))
        });
        Self { ends, ..Self::default() }
    }

    /// How many pairs of boxes overlap along this axis.
    fn crowding(&self) -> u64 {
        let open_after = |(open, pairs): (u64, u64), end: &End| {
            if end.closes { (open - 1, pairs) } else { (open + 1, pairs + open) }
        };
        self.ends.iter().fold((0, 0), open_after).1
    }

    /// All overlapping pairs, from nothing: each box against those that start within it.
    fn sweep(&self, axis: usize, boxes: &[Aabb]) -> Vec<[u32; 2]> {
        let starts: Vec<(Aabb, u32)> = self
            .ends
            .iter()
            .filter(|end| !end.closes)
            .map(|end| (boxes[end.item as usize], end.item))
            .collect();
        let partners = |(index, (bounds, item)): (usize, &(Aabb, u32))| {
            let (bounds, item) = (*bounds, *item);
            let within = starts[index + 1..]
                .iter()
                .take_while(move |other| other.0.min[axis] <= bounds.max[axis]);
            within.filter(move |other| other.0.overlaps(&bounds)).map(move |other| [item, other.1])
        };
        starts.par_iter().enumerate().flat_map_iter(partners).collect()
    }

    fn mend(&mut self, axis: usize, before: &[Aabb], boxes: &[Aabb]) {
        for end in &mut self.ends {
            let bounds = &boxes[end.item as usize];
            end.at = if end.closes { bounds.max[axis] } else { bounds.min[axis] };
        }
        self.begun.clear();
        self.swaps = 0;
        let mut closed = [0; 64];
        for from in 1..self.ends.len() {
            let (end, mut to) = (self.ends[from], from);
            while to > 0 && end.precedes(&self.ends[to - 1]) {
                self.ends[to] = self.ends[to - 1];
                to -= 1;
            }
            self.ends[to] = end;
            self.swaps += from - to;
            if end.closes {
                continue;
            }
            // Which of the passed ends close a box cannot be predicted, so they are picked out
            // first, without a branch.
            for passed in self.ends[to + 1..=from].chunks(closed.len()) {
                let mut count = 0;
                for other in passed {
                    closed[count % 64] = other.item;
                    count += usize::from(other.closes);
                }
                let (i, bounds) = (end.item as usize, &boxes[end.item as usize]);
                for &other in
                    closed[..count].iter().filter(|&&other| boxes[other as usize].overlaps(bounds))
                {
                    // A pair that was apart on several axes belongs to the first of them.
                    let (a, b) = (&before[i], &before[other as usize]);
                    if (0..axis).all(|k| a.min[k] <= b.max[k] && b.min[k] <= a.max[k]) {
                        self.begun.push([end.item, other]);
                    }
                }
            }
        }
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
    );
    type Cells = Sorted;
    type Scratch = Gather;

    fn new(_: &mut Params) -> Self {
        Self
    }

    fn capabilities(claim: &mut Capabilities<Subdivided<Self>>) {
        claim.self_pairs().broad_phase();
    }

    fn fill(&self, Sorted { axes, before, pairs }: &mut Sorted, Items { boxes, .. }: Items) {
        if before.is_empty() {
            *axes = [0, 1, 2].map(|axis| Axis::new(axis, boxes));
            let sparsest = (0..3).min_by_key(|&axis| axes[axis].crowding()).unwrap_or(0);
            (*pairs, *before) = (axes[sparsest].sweep(sparsest, boxes), boxes.to_vec());
            return;
        }
        rayon::join(
            || {
                axes.par_iter_mut()
                    .enumerate()
                    .for_each(|(index, axis)| axis.mend(index, before, boxes))
            },
            || pairs.retain(|&[i, j]| boxes[i as usize].overlaps(&boxes[j as usize])),
        );
        axes.iter().for_each(|axis| pairs.extend(&axis.begun));
        before.copy_from_slice(boxes);
    }

    fn memory_bytes(Sorted { axes, before, pairs }: &Sorted) -> usize {
        axes.iter().map(|axis| held(&axis.ends) + held(&axis.begun)).sum::<usize>()
            + held(before)
            + held(pairs)
    }

    /// The update has found the pairs of boxes. Its swaps are counted here, as their tests.
    fn pairs<P: Probe>(
        sorted: &Sorted,
        items: Items,
        gather: &mut Gather,
        probe: &mut P,
        found: &mut Vec<[u32; 2]>,
    ) {
        probe.volume_tests(
            sorted.axes.iter().map(|axis| axis.swaps).sum::<usize>() + sorted.pairs.len(),
        );
        gather.run(sorted.pairs.len(), probe, found, |run, (), probe, found| {
            found.extend(sorted.pairs[run].iter().filter(|&&[i, j]| items.meet(i, j, probe)));
        });
    }
}
