//! The size of a cell, from a sample of the boxes.

use nearmiss_core::Params;
use nearmiss_geometry::Vec3;
use nearmiss_geometry::volume::Aabb;

use super::super::{Items, spread};
use super::oversize::FREE_COVER;

const SAMPLE: usize = 256;

/// A box is ordinary up to this many times the median size.
const ORDINARY: f64 = 4.0;

/// Each step of growth halves the number of cells.
pub(super) const GROWTH: f64 = 1.26;

#[derive(Clone, Copy)]
pub(super) struct CellSize {
    /// Zero for the automatic size.
    fixed: f64,
    scale: f64,
    /// Whether the user chose it, either way.
    pub(super) asked: bool,
}

/// What the sample shows. Only its ordinary boxes count, so that huge ones sway nothing.
pub(super) struct Survey {
    pub(super) cell: f64,
    /// Where the ordinary boxes lie.
    pub(super) region: Aabb,
}

impl CellSize {
    /// `usual` is the automatic `cell_scale`.
    pub(super) fn read(params: &mut Params, usual: f64) -> Self {
        let fixed = params.number(
            "cell_size",
            0.0,
            0.0..=1.0,
            "the side of a cell, as a fraction of the diagonal; 0 to go by `cell_scale`",
        );
        let scale = params.number(
            "cell_scale",
            0.0,
            0.0..=1000.0,
            "the side of a cell, in mean sides of a box; 0 to choose",
        );
        Self {
            fixed,
            scale: if scale > 0.0 { scale } else { usual },
            asked: fixed > 0.0 || scale > 0.0,
        }
    }

    pub(super) fn survey(&self, Items { boxes, unit, .. }: Items) -> Survey {
        let mut sample = [(0.0, 0); SAMPLE];
        let sample = &mut sample[..boxes.len().min(SAMPLE)];
        for (slot, index) in sample.iter_mut().zip(spread(boxes.len(), SAMPLE)) {
            *slot = (boxes[index].size().sum(), index);
        }
        sample.select_nth_unstable_by(sample.len() / 2, |a, b| a.0.total_cmp(&b.0));
        let largest = ORDINARY * sample[sample.len() / 2].0;
        let ordinary =
            sample.iter().filter(|(size, _)| *size <= largest).map(|&(_, index)| &boxes[index]);
        let kept = ordinary.clone().count();
        let region = ordinary.clone().fold(Aabb::EMPTY, |region, one| region.union(one));
        let sides = ordinary.clone().map(Aabb::size).sum::<Vec3>().mean() / kept as f64;

        // Boxes that are points have no size to go by, and may all be the same point.
        let spacing = region.size().max() / (boxes.len() as f64).sqrt();
        let choices = [self.fixed * unit, self.scale * sides, spacing];
        let mut cell = choices.into_iter().find(|&cell| cell > 1e-200).unwrap_or(1.0);
        let cover = |cell: f64| {
            ordinary
                .clone()
                .map(|one| (one.size() * cell.recip()).add_scalar(1.0).product())
                .sum::<f64>()
        };
        while cover(cell) > 2.0 * FREE_COVER * kept as f64 {
            cell *= GROWTH;
        }
        Survey { cell, region }
    }
}
