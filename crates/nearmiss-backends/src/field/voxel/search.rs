//! One solid's outermost voxels against the other's grid, eight at a time.

use fearless_simd::prelude::*;
use fearless_simd::{Level, f32x8, i32x8, mask32x8};
use nearmiss_core::Probe;
use nearmiss_geometry::{Pose, dispatch, three};

use super::super::cloud::Descent;
use super::occupancy::{CLEARANCE_STEP, Occupancy};
use crate::lanes::{LANES, Motion, Vectors, clamped, least_lane, set_bits, squared};

/// How far the centres of a brick's voxels are from its middle: 1.5·√3, and some for rounding.
const BRICK_RADIUS: f32 = 2.61;

impl Occupancy {
    /// Whether an outermost voxel of `other`, which `motion` brings into this frame, has its centre
    /// in a full one.
    #[inline]
    pub(super) fn catches(&self, other: &Self, motion: &Pose, probe: &mut impl Probe) -> bool {
        let scale = other.side / self.side;
        let shift = (motion.apply(&other.origin) - self.origin) / self.side;
        let mut search = Search {
            grid: self,
            size: three!(k => (4 * self.bricks[k]) as f32 - 0.5),
            other,
            motion: Motion::new(&(motion.rotation() * scale), &shift),
            scale: scale as f32,
            is_hit: false,
            tests: 0,
        };
        search.run();
        probe.volume_tests(search.tests);
        search.is_hit
    }
}

/// Its lengths are in the voxels of `grid`.
struct Search<'a> {
    grid: &'a Occupancy,
    /// Just short of the grid's. The outermost bricks are empty, so any point may be moved there.
    size: [f32; 3],
    other: &'a Occupancy,
    motion: Motion,
    scale: f32,
    is_hit: bool,
    tests: usize,
}

impl Search<'_> {
    #[inline(never)]
    fn run(&mut self) {
        let shell = &self.other.shell;
        let tests = dispatch!(Level::new(), simd => shell.search(simd, self));
        self.tests += tests;
    }

    /// The voxels of points in the grid, and the indices of their bricks.
    #[inline(always)]
    fn locate<S: Simd>(&self, points: Vectors<S>) -> ([i32x8<S>; 3], [i32; LANES]) {
        let voxels @ [x, y, z] = three!(k => points[k].to_int::<i32x8<S>>());
        let [row, layer, _] = three!(k => self.grid.bricks[k] as i32);
        (voxels, ((x >> 2) + ((y >> 2) + (z >> 2) * layer) * row).to_array())
    }

    /// Looks up the outermost voxels of one brick. A byte of its word is two rows of four.
    #[inline(always)]
    fn catches_brick<S: Simd>(&mut self, simd: S, index: usize) -> bool {
        let ([x, y, z], bits) = (self.other.shell.point(index), self.other.outermost[index]);
        let x = f32x8::load_array(simd, [-1.5, -0.5, 0.5, 1.5, -1.5, -0.5, 0.5, 1.5]) + x;
        let y = f32x8::load_array(simd, [-1.5, -1.5, -1.5, -1.5, -0.5, -0.5, -0.5, -0.5]) + y;
        let nibbles = bits | bits >> 4;
        let pairs = nibbles | nibbles >> 2;
        self.tests += bits.count_ones() as usize;
        for first in set_bits((pairs | pairs >> 1) & 0x0101_0101_0101_0101) {
            let (up, over) = ((first / 4 % 4) as f32, (first / 16) as f32 - 1.5);
            let centres = self.motion.apply([x, y + up, f32x8::splat(simd, z + over)]);
            let ([x, y, z], bricks) = self.locate(clamped(centres, self.size).0);
            let (places, mut full) = (((x & 3) | (y & 3) << 2 | (z & 3) << 4).to_array(), 0);
            for lane in 0..LANES {
                full |= (self.grid.words[bricks[lane] as usize] >> (places[lane] & 63) & 1) << lane;
            }
            if full & bits >> first != 0 {
                return true;
            }
        }
        false
    }
}

impl<S: Simd> Descent<S> for Search<'_> {
    /// On how far the voxels of the bricks in each ball are from a full one.
    #[inline(always)]
    fn bounds(&self, simd: S, centres: Vectors<S>, radii: f32x8<S>) -> f32x8<S> {
        let (inner, outside) = clamped(self.motion.apply(centres), self.size);
        let ((voxels, bricks), mut clearances) = (self.locate(inner), [0; LANES]);
        for lane in 0..LANES {
            clearances[lane] = self.grid.clearances[bricks[lane] as usize].into();
        }
        let middles = three!(k => ((voxels[k] & !3) + 2).to_float::<f32x8<S>>());
        let clear = i32x8::load_array(simd, clearances).to_float::<f32x8<S>>() * CLEARANCE_STEP
            - squared(three!(k => inner[k] - middles[k])).sqrt();
        // The way to a voxel turns by a right angle or more at the edge of the grid.
        (clear.max(0.0) * clear.max(0.0) + outside).sqrt() - (radii + BRICK_RADIUS) * self.scale
    }

    #[inline(always)]
    fn limit(&self) -> f32 {
        if self.is_hit { f32::NEG_INFINITY } else { f32::MIN_POSITIVE }
    }

    #[inline(always)]
    fn visit(&mut self, simd: S, first: usize, middles: Vectors<S>, used: mask32x8<S>) {
        let bounds = self.bounds(simd, middles, f32x8::splat(simd, 0.0));
        let mut left = used & bounds.simd_le(0.0);
        while let Some(lane) = least_lane(bounds, left).filter(|_| !self.is_hit) {
            left &= !mask32x8::from_bitmask(simd, 1 << lane);
            self.is_hit = self.catches_brick(simd, first + lane);
        }
    }
}
