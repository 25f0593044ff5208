//! The ends of the boxes along one axis, and the insertion sort that keeps them in order.

use nearmiss_geometry::volume::Aabb;
use rayon::prelude::*;

use super::super::held;

#[derive(Default)]
pub(super) struct Axis {
    ends: Vec<End>,
    /// The pairs that the last sort found to have begun.
    pub(super) begun: Vec<[u32; 2]>,
    /// The swaps that it took.
    pub(super) swaps: usize,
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
    pub(super) fn new(axis: usize, boxes: &[Aabb]) -> Self {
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

    pub(super) fn memory_bytes(&self) -> usize {
        held(&self.ends) + held(&self.begun)
    }

    /// How many pairs of boxes overlap along this axis.
    pub(super) fn crowding(&self) -> u64 {
        let open_after = |(open, pairs): (u64, u64), end: &End| {
            if end.closes { (open - 1, pairs) } else { (open + 1, pairs + open) }
        };
        self.ends.iter().fold((0, 0), open_after).1
    }

    /// Gives up once the swaps exceed `most`, and is then of no more use.
    pub(super) fn mend(&mut self, axis: usize, [before, boxes]: [&[Aabb]; 2], most: usize) {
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
            if self.swaps > most {
                return;
            }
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
