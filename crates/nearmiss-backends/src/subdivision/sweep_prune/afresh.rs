//! All overlapping pairs from nothing: the boxes are sorted along one axis, and each is tested
//! against those that start within it, eight at a time.
//!
//! Rounding to `f32` never reverses an order, so boxes that overlap still do. The few pairs that
//! remain are tested again in `f64`.

use fearless_simd::prelude::*;
use fearless_simd::{Level, f32x8};
use nearmiss_geometry::dispatch;
use nearmiss_geometry::volume::Aabb;
use rayon::prelude::*;

use super::super::held;

const LANES: usize = 8;

/// The boxes that a thread takes at once.
const RUN: usize = 1024;

#[derive(Default)]
pub(super) struct Sweep {
    /// Where each box starts, and its index.
    order: Vec<(f32, u32)>,
    /// In that order, the boxes' least coordinates and then their greatest, the swept axis first.
    rows: [Vec<f32>; 6],
}

impl Sweep {
    /// Replaces the pairs, and gives the number of tests. `unit` is about the size of the scene.
    pub(super) fn run(
        &mut self,
        axis: usize,
        (boxes, unit): (&[Aabb], f64),
        pairs: &mut Vec<[u32; 2]>,
    ) -> usize {
        let origin = boxes.get(boxes.len() / 2).map(Aabb::centre).unwrap_or_default();
        let shrink = unit.max(1e-100).recip();
        let rounded = |item: u32, row: usize| {
            let (bounds, k) = (&boxes[item as usize], (axis + row) % 3);
            ((if row < 3 { bounds.min[k] } else { bounds.max[k] } - origin[k]) * shrink) as f32
        };
        self.order.clear();
        self.order.extend((0..boxes.len() as u32).map(|item| (rounded(item, 0), item)));
        self.order.par_sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        self.rows.par_iter_mut().enumerate().for_each(|(index, row)| {
            row.clear();
            row.reserve_exact(boxes.len() + LANES);
            row.extend(self.order.iter().map(|&(_, item)| rounded(item, index)));
            row.extend([f32::NAN; LANES]);
        });
        let search = |start: usize| {
            let (mut found, run) = (Vec::new(), start..boxes.len().min(start + RUN));
            let steps: usize = dispatch!(Level::new(), simd => {
                let mut steps = 0;
                for index in run.clone() {
                    steps += self.partners(simd, index, &mut found);
                }
                steps
            });
            found.retain(|&[i, j]| boxes[i as usize].overlaps(&boxes[j as usize]));
            (found, steps * LANES)
        };
        let runs: Vec<_> = (0..boxes.len()).into_par_iter().step_by(RUN).map(search).collect();
        pairs.clear();
        pairs.extend(runs.iter().flat_map(|run| &run.0));
        runs.iter().map(|run| run.1).sum()
    }

    /// Pushes the pairs of one box with later ones, and gives the steps that it took.
    #[inline(always)]
    fn partners<S: Simd>(&self, simd: S, index: usize, found: &mut Vec<[u32; 2]>) -> usize {
        let [starts, low_y, low_z, ends, high_y, high_z] = &self.rows;
        let first = index + 1;
        let [starts, y, z, to_y, to_z] =
            [starts, low_y, low_z, high_y, high_z].map(|row| row[first..].as_chunks::<LANES>().0);
        let own = [ends[index], low_y[index], low_z[index], high_y[index], high_z[index]];
        let later = starts.iter().zip(y).zip(z).zip(to_y).zip(to_z).enumerate();
        for (step, ((((starts, y), z), to_y), to_z)) in later {
            let mut overlapping = (f32x8::load_array_ref(simd, starts).simd_le(own[0])
                & f32x8::load_array_ref(simd, to_y).simd_ge(own[1])
                & f32x8::load_array_ref(simd, to_z).simd_ge(own[2])
                & f32x8::load_array_ref(simd, y).simd_le(own[3])
                & f32x8::load_array_ref(simd, z).simd_le(own[4]))
            .to_bitmask();
            while overlapping != 0 {
                let other = first + step * LANES + overlapping.trailing_zeros() as usize;
                found.push([self.order[index].1, self.order[other].1]);
                overlapping &= overlapping - 1;
            }
            if starts[LANES - 1] > own[0] {
                return step + 1;
            }
        }
        starts.len()
    }

    pub(super) fn memory_bytes(&self) -> usize {
        held(&self.order) + self.rows.iter().map(held).sum::<usize>()
    }
}
