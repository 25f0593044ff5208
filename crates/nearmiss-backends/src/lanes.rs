//! Eight points at a time, in `f32`. Nothing is fused, so every instruction set gives the same bits.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, mask32x8};
use nearmiss_geometry::{Mat3, Vec3, three};

pub(crate) const LANES: usize = 8;

pub(crate) type Row = [f32; LANES];

pub(crate) type Vectors<S> = [f32x8<S>; 3];

#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, rows: &[Row; 3]) -> Vectors<S> {
    three!(k => f32x8::load_array_ref(simd, &rows[k]))
}

#[inline(always)]
pub(crate) fn squared<S: Simd>([x, y, z]: Vectors<S>) -> f32x8<S> {
    x * x + y * y + z * z
}

/// The nearest points of the box from the origin to `size`, and their squared distances. Not even
/// NaN stays outside.
#[inline(always)]
pub(crate) fn clamped<S: Simd>(points: Vectors<S>, size: [f32; 3]) -> (Vectors<S>, f32x8<S>) {
    let zero = f32x8::splat(points[0].simd, 0.0);
    let inner = three!(k => points[k].simd_gt(0.0).select(points[k], zero).min(size[k]));
    (inner, squared(three!(k => points[k] - inner[k])))
}

/// The lane with the least value among some.
#[inline(always)]
pub(crate) fn least_lane<S: Simd>(values: f32x8<S>, among: mask32x8<S>) -> Option<usize> {
    let least = among.select(values, f32x8::splat(values.simd, f32::INFINITY)).reduce_min();
    set_bits((among & values.simd_eq(least)).to_bitmask()).next()
}

/// The lowest first.
#[inline(always)]
pub(crate) fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let lowest = (bits != 0).then_some(bits.trailing_zeros() as usize);
            bits &= bits.wrapping_sub(1);
            lowest
        },
    )
}

/// A linear map and a shift.
pub(crate) struct Motion([[f32; 4]; 3]);

impl Motion {
    #[inline(always)]
    pub(crate) fn new(turn: &Mat3, shift: &Vec3) -> Self {
        Self(three!(k => {
            let [x, y, z] = three!(j => turn[(k, j)] as f32);
            [x, y, z, shift[k] as f32]
        }))
    }

    #[inline(always)]
    pub(crate) fn apply<S: Simd>(&self, [x, y, z]: Vectors<S>) -> Vectors<S> {
        three!(k => (x * self.0[k][0] + y * self.0[k][1]) + (z * self.0[k][2] + self.0[k][3]))
    }
}
