//! Top-down refinement by the error at 19 points: the middles of a cell's edges and faces, and its
//! centre.

use nearmiss_geometry::Vec3;
use rayon::prelude::*;

use super::super::region::{Accuracy, Sample, Source};
use super::super::trilinear;
use super::{BITS, Octree, Split, offset_of};

/// Cells above this depth are tasks of their own.
const DEEPEST_TASK: u32 = 4;

pub(super) fn octree(
    source: &impl Source,
    size: Vec3,
    accuracy: Accuracy,
    max_depth: u32,
) -> Octree {
    let (builder, side) = (Builder { source, size, accuracy, max_depth }, size.max());
    let samples = std::array::from_fn(|index| {
        source.sample(lattice_point(index, 3) * (side / 2.0), None).value
    });
    let (mut splits, mut deepest) = (Vec::new(), 0);
    if builder.errs(&samples, side) {
        let root = builder.split(&samples, Vec3::zeros(), side, 1);
        (splits, deepest) = (Vec::with_capacity(root.count()), root.height());
        splits.push(root.split);
        root.append_below(0, &mut splits);
    }
    // The shortcuts take at most a sixteenth of the memory of the splits.
    let skipped = (splits.len().max(1).ilog2() / 3).min(7);
    let cubes = if splits.is_empty() { 0 } else { 1 << (3 * skipped) };
    let shortcuts = (0..cubes).map(|cube| shortcut(&splits, cube, skipped)).collect();
    let scale = f64::from((1 << BITS) - 1) / side;
    Octree {
        corners: outer_corners(&samples),
        splits,
        shortcuts,
        skipped,
        steps: deepest.saturating_sub(skipped),
        side,
        scale,
        accuracy,
    }
}

fn shortcut(splits: &[Split], cube: u32, skipped: u32) -> u32 {
    let (mut index, mut depth) = (0, 0);
    while depth < skipped {
        let octant = (0..3).map(|k| (cube >> (k * skipped + skipped - 1 - depth) & 1) << k).sum();
        let Some(next) = splits[index].below(octant) else { break };
        (index, depth) = (next, depth + 1);
    }
    8 * index as u32 + depth
}

/// Point `index` of a cubic lattice with `count` points on each axis, x fastest.
fn lattice_point(index: usize, count: usize) -> Vec3 {
    Vec3::new(
        (index % count) as f64,
        (index / count % count) as f64,
        (index / (count * count)) as f64,
    )
}

fn outer_corners(samples: &[f64; 27]) -> [f32; 8] {
    [0, 2, 6, 8, 18, 20, 24, 26].map(|index| samples[index] as f32)
}

struct Builder<'a, S> {
    source: &'a S,
    size: Vec3,
    accuracy: Accuracy,
    max_depth: u32,
}

/// A split whose place in the array is not yet known.
struct Draft {
    split: Split,
    below: Vec<Draft>,
}

impl<S: Source> Builder<'_, S> {
    /// Whether a cell's corners fail to give its other 19 samples.
    fn errs(&self, samples: &[f64; 27], side: f64) -> bool {
        let (corners, reach) = (outer_corners(samples), side * 3_f64.sqrt() / 4.0);
        samples.iter().enumerate().any(|(index, &value)| {
            let interpolated = trilinear(corners, (lattice_point(index, 3) / 2.0).cast().into());
            (f64::from(interpolated) - value).abs() > self.accuracy.allowed(value, reach)
        })
    }

    /// Splits a cell, and tests its eight parts. They share their samples, on a lattice of five by
    /// five by five.
    fn split(&self, samples: &[f64; 27], low: Vec3, side: f64, depth: u32) -> Draft {
        let (half, mut finer) = (side / 2.0, [None; 125]);
        // A part smaller than the tolerance can err only where the sign jumps, across a hole.
        let may_split = depth < self.max_depth && half > self.accuracy.tolerance;
        let within =
            |octant: &u32| may_split && (low + offset_of(*octant) * half - self.size).max() < 0.0;
        let mut erring = Vec::new();
        for octant in (0..8).filter(within) {
            let part = std::array::from_fn(|index| {
                let place = offset_of(octant) * 2.0 + lattice_point(index, 3);
                *finer[place.dot(&Vec3::new(1.0, 5.0, 25.0)) as usize]
                    .get_or_insert_with(|| self.sample(samples, place, low, half))
            });
            if self.errs(&part, half) {
                erring.push((octant, part));
            }
        }
        let refine = |(octant, part): &(u32, [f64; 27])| {
            self.split(part, low + offset_of(*octant) * half, half, depth + 1)
        };
        let below = if depth < DEEPEST_TASK {
            erring.par_iter().map(refine).collect()
        } else {
            erring.iter().map(refine).collect()
        };
        Draft { split: packed(samples, erring.iter().map(|(octant, _)| 1 << octant).sum()), below }
    }

    /// The value at `place`, in quarters of a cell whose `samples` lie `half` apart.
    fn sample(&self, samples: &[f64; 27], place: Vec3, low: Vec3, half: f64) -> f64 {
        let before = place.map(|quarters| (quarters / 2.0) as i32 as f64);
        let known = Sample {
            point: low + before * half,
            value: samples[before.dot(&Vec3::new(1.0, 3.0, 9.0)) as usize],
            ..Sample::default()
        };
        if before * 2.0 == place {
            known.value
        } else {
            self.source.sample(low + place * (half / 2.0), Some(&known)).value
        }
    }
}

fn packed(samples: &[f64; 27], deeper: u8) -> Split {
    let base = samples[13] as f32;
    let spread = samples.iter().map(|value| (value - f64::from(base)).abs()).fold(1e-30, f64::max);
    let exponent = (spread / f64::from(i16::MAX)).log2().ceil();
    let samples = samples.map(|value| ((value - f64::from(base)) / exponent.exp2()).round() as i16);
    Split { samples, exponent: exponent as i8, deeper, base, first: 0 }
}

impl Draft {
    fn count(&self) -> usize {
        1 + self.below.iter().map(Self::count).sum::<usize>()
    }

    fn height(&self) -> u32 {
        self.below.iter().map(|draft| draft.height() + 1).max().unwrap_or(0)
    }

    fn append_below(&self, index: usize, splits: &mut Vec<Split>) {
        let first = splits.len();
        splits[index].first = first as u32;
        splits.extend(self.below.iter().map(|draft| draft.split));
        self.below.iter().zip(first..).for_each(|(draft, index)| draft.append_below(index, splits));
    }
}
