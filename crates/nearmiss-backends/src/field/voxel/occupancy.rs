//! One solid's voxels.

use nearmiss_core::Unsupported;
use nearmiss_geometry::{Mesh, Vec3};
use rayon::prelude::*;

use super::super::cloud::{Cloud, arrange};
use super::super::region::{Exact, Sample, Source};
use super::Voxel;

/// A clearance is kept in this share of a voxel.
pub(super) const CLEARANCE_STEP: f32 = 0.25;

pub(crate) struct Occupancy {
    /// The least corner of the grid, and the side of a voxel.
    pub(super) origin: Vec3,
    pub(super) side: f64,
    pub(super) bricks: [usize; 3],
    /// Bricks with x fastest, and likewise the bits within each.
    pub(super) words: Vec<u64>,
    /// For each brick, a distance from its middle within which no voxel is full.
    pub(super) clearances: Vec<u8>,
    /// The middles of the bricks on the solid's surface, in voxels from the origin.
    pub(super) shell: Cloud,
    /// The bits of their outermost voxels.
    pub(super) outermost: Vec<u64>,
}

impl Occupancy {
    pub(super) fn new(voxel: &Voxel, mesh: &Mesh, name: &str) -> Result<Self, Unsupported> {
        let (exact, size) = (Exact::new(mesh, name)?, mesh.bounds().size());
        let side = size.max() / f64::from(voxel.resolution);
        let voxels = size.map(|length| (length / side).ceil().clamp(1.0, voxel.resolution.into()));
        // An empty brick all round spares the look-ups of neighbours any test of their range.
        let (origin, bricks) = (
            (mesh.bounds().centre() - voxels * (side / 2.0)).add_scalar(-4.0 * side),
            [0, 1, 2].map(|k| (voxels[k] as usize).div_ceil(4) + 2),
        );
        let step = side / exact.region.diagonal;
        let (start, reach) = (
            exact.region.local(&origin),
            if voxel.generous { step * 0.75_f64.sqrt() } else { 0.0 },
        );

        let mut words = vec![0; bricks.iter().product()];
        words.par_chunks_mut(bricks[0]).enumerate().for_each(|(row, words)| {
            let lines = (0..16).map(|line| {
                (line, [4 * (row % bricks[1]) + line % 4, 4 * (row / bricks[1]) + line / 4])
            });
            let within = |at: usize, axis: usize| (4..4 + voxels[axis] as usize).contains(&at);
            for (line, [y, z]) in lines.filter(|&(_, [y, z])| within(y, 1) && within(z, 2)) {
                let (mut x, mut last): (usize, Option<Sample>) = (4, None);
                while within(x, 0) {
                    let centre =
                        start + Vec3::new(x as f64, y as f64, z as f64).add_scalar(0.5) * step;
                    let sample = exact.sample(centre, last.as_ref());
                    let clearance = last.insert(sample).value - reach;
                    // All the voxels within that distance are alike, unless a hole lies between.
                    let alike = ((clearance.abs() / step).ceil() as usize).max(1);
                    for x in (x..x + alike).filter(|&x| clearance <= 0.0 && within(x, 0)) {
                        words[x / 4] |= 1 << (4 * line + x % 4);
                    }
                    x += alike;
                }
            }
        });
        let mut clearances = vec![0; words.len()];
        clearances.par_chunks_mut(bricks[0]).enumerate().for_each(|(row, clearances)| {
            let (mut last, mut least): (Option<Sample>, f64) = (None, 0.0);
            for (x, clearance) in clearances.iter_mut().enumerate() {
                // Well away from the surface, the last sample tells enough.
                least -= 4.0 * least.signum();
                let bound = last.map_or(0.0, |last| last.value.abs() / step / 2.0);
                if least.abs() <= bound.max(8.0) {
                    let brick =
                        Vec3::new(x as f64, (row % bricks[1]) as f64, (row / bricks[1]) as f64);
                    let middle = start + (brick * 4.0).add_scalar(2.0) * step;
                    let sample = exact.sample(middle, last.as_ref());
                    (least, last) = (sample.value / step, Some(sample));
                }
                // A full voxel reaches half its diagonal beyond its centre.
                *clearance = ((least - reach / step - 0.87) / f64::from(CLEARANCE_STEP)) as u8;
            }
        });
        let mut shell = shell(&words, bricks);
        arrange(&mut shell);
        Ok(Self {
            origin,
            side,
            bricks,
            words,
            clearances,
            outermost: shell.iter().map(|(_, bits)| *bits).collect(),
            shell: Cloud::new(shell.iter().map(|(middle, _)| *middle), true),
        })
    }

    pub(super) fn memory_bytes(&self) -> usize {
        let of_shell = self.shell.memory_bytes() + size_of_val(&*self.outermost);
        size_of_val(&*self.words) + self.clearances.len() + of_shell
    }
}

/// The middle of each brick on the surface, with the bits of its outermost voxels.
fn shell(words: &[u64], bricks: [usize; 3]) -> Vec<([f32; 3], u64)> {
    let mut shell = Vec::new();
    let strides = [1, bricks[0], bricks[0] * bricks[1]];
    // The voxels of a brick that come first along each axis.
    let firsts: [u64; 3] = [0x1111_1111_1111_1111, 0x000f_000f_000f_000f, 0xffff];
    for (index, &word) in words.iter().enumerate().filter(|(_, word)| **word != 0) {
        let mut buried = word;
        for (axis, (first, stride)) in firsts.into_iter().zip(strides).enumerate() {
            let shift = 1 << (2 * axis);
            buried &= (word << shift) & !first | (words[index - stride] >> (3 * shift)) & first;
            buried &= (word & !first) >> shift | (words[index + stride] & first) << (3 * shift);
        }
        if buried != word {
            let middle = [0, 1, 2].map(|k| (4 * (index / strides[k] % bricks[k]) + 2) as f32);
            shell.push((middle, word & !buried));
        }
    }
    shell
}
