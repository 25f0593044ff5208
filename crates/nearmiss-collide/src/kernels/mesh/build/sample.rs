//! The moments of some of a branch's triangles, on which its splits are scored.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, mask32x8};

use super::Point;
use super::moments::{Moments, box_area, unfused_dot};
use crate::kernels::mesh::lanes::{load, minus, three};
use crate::kernels::mesh::tree::{Row, WIDTH};

/// What counts in a score, in the unit of the sample's extent.
#[derive(Clone, Copy)]
pub(super) struct Weights {
    /// A triangle weighs its area and this.
    floor: f32,
    /// What the volume of a box adds to its area.
    bulk: f32,
}

impl Weights {
    pub(super) const ORDINARY: Self = Self { floor: 1e-6, bulk: 0.0 };
    /// A sliver has next to no area, but stretches a box all the same.
    pub(super) const SLIVERS: Self = Self { floor: 0.1, bulk: 0.0 };
    /// The other mesh is probably smaller than these triangles, and lies within any thick box.
    pub(super) const OUTSIZE: Self = Self { floor: 0.1, bulk: 40.0 };
}

/// Up to `BLOCKS` times eight triangles.
pub(super) struct Sample<const BLOCKS: usize> {
    each: [Moments<Row>; BLOCKS],
    pub(super) total: Moments<f32>,
    /// About their extent, which is the unit of the moments.
    pub(super) unit: f32,
    bulk: f32,
}

impl<const BLOCKS: usize> Sample<BLOCKS> {
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn of<'a, S: Simd>(
        simd: S,
        count: usize,
        Weights { floor, bulk }: Weights,
        triangle: impl Fn(usize) -> &'a [Point; 3],
    ) -> Self {
        let (origin, zero) = (triangle(count / 2)[0], f32x8::splat(simd, 0.0));
        // A block holds its nine rows of coordinates until its moments replace them.
        let mut each = [[[0.0; WIDTH]; 10]; BLOCKS];
        for index in 0..count {
            for (row, coordinate) in triangle(index).as_flattened().iter().enumerate() {
                each[index / WIDTH][row][index % WIDTH] = coordinate - origin[row % 3];
            }
        }
        let (blocks, mut unit) = (&mut each[..count.div_ceil(WIDTH)], zero + 1e-18);
        for row in blocks.as_flattened() {
            unit = unit.max(f32x8::load_array_ref(simd, row).abs());
        }
        let (unit, mut totals) = (unit.reduce_max(), [zero; 10]);
        for (index, block) in blocks.iter_mut().enumerate() {
            let corners = three!(i => load(simd, &block.as_chunks().0[i]));
            let [p, q, r] = three!(i => three!(k => corners[i][k] * unit.recip()));
            let used = mask32x8::from_bitmask(simd, (1 << (count - index * WIDTH).min(WIDTH)) - 1);
            let (u, v) = (minus(q, p), minus(r, p));
            let normal =
                three!(k => u[(k + 1) % 3] * v[(k + 2) % 3] - u[(k + 2) % 3] * v[(k + 1) % 3]);
            let area = used.select(unfused_dot(normal, normal).sqrt() + floor, zero);
            // A triangle of area A whose corners add up to s has A(ssᵀ + ppᵀ + qqᵀ + rrᵀ)/12.
            let (s, twelfth) = (three!(k => p[k] + q[k] + r[k]), area * (1.0 / 12.0));
            let [x, y, z] = three!(k => s[k] * area * (1.0 / 3.0));
            let [xx, yy, zz] = three!(k => s[k] * s[k] + p[k] * p[k] + q[k] * q[k] + r[k] * r[k]);
            let [yz, zx, xy] = three!(k => {
                let (i, j) = ((k + 1) % 3, (k + 2) % 3);
                s[i] * s[j] + p[i] * p[j] + q[i] * q[j] + r[i] * r[j]
            });
            for (m, moment) in [area, x, y, z, xx, yy, zz, yz, zx, xy].into_iter().enumerate() {
                let moment = if m < 4 { moment } else { moment * twelfth };
                (totals[m], block[m]) = (totals[m] + moment, moment.to_array());
            }
        }
        let mut total = [0.0; 10];
        for m in 0..10 {
            total[m] = totals[m].to_array().iter().sum();
        }
        Self { each, total, unit, bulk }
    }

    /// The area of the box around them all, in the tree's unit.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn area<S: Simd>(&self, simd: S) -> f32 {
        let mut sums = [f32x8::splat(simd, 0.0); 10];
        for (sum, total) in sums.iter_mut().zip(self.total) {
            *sum += total;
        }
        box_area(simd, &sums, self.bulk)[0] * self.unit * self.unit
    }

    /// Eight splits at once. In each lane: how many keys are below the threshold, and the areas of
    /// the boxes around those triangles and around the others.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn halves<S: Simd>(
        &self,
        simd: S,
        keys: &[f32x8<S>],
        threshold: f32x8<S>,
    ) -> (f32x8<S>, [f32x8<S>; 2]) {
        let zero = f32x8::splat(simd, 0.0);
        let (mut low, mut high, mut members) = ([zero; 10], [zero; 10], zero);
        for (keys, block) in keys.chunks(WIDTH).zip(&self.each) {
            for (lane, key) in keys.iter().enumerate() {
                // A product with 0 or 1 is exact, so it makes no difference whether this is fused.
                let is_low = key.simd_lt(threshold).select(zero + 1.0, zero);
                members += is_low;
                for m in 0..10 {
                    low[m] = is_low.mul_add(block[m][lane % WIDTH], low[m]);
                }
            }
        }
        for m in 0..10 {
            high[m] = -low[m] + self.total[m];
        }
        (members, [box_area(simd, &low, self.bulk), box_area(simd, &high, self.bulk)])
    }
}
