//! The principal axes of eight sets of triangles at once, by Jacobi rotations.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use crate::kernels::mesh::lanes::{Vectors, three};

/// A triangle's weight, first moments, and second moments xx, yy, zz, yz, zx, xy.
pub(super) type Moments<T> = [T; 10];

/// Weighted by area. The small extra weight lets triangles without any still count.
#[cfg_attr(optimised, inline(always))]
pub(super) fn moments([p, q, r]: &[[f32; 3]; 3]) -> Moments<f32> {
    let (u, v, sum) =
        (three!(k => q[k] - p[k]), three!(k => r[k] - p[k]), three!(k => p[k] + q[k] + r[k]));
    let normal = three!(k => u[(k + 1) % 3] * v[(k + 2) % 3] - u[(k + 2) % 3] * v[(k + 1) % 3]);
    let weight = super::dot(&normal, &normal).sqrt() + 1e-6;
    let second = |i: usize, j: usize| {
        (sum[i] * sum[j] + p[i] * p[j] + q[i] * q[j] + r[i] * r[j]) * (weight / 12.0)
    };
    let [x, y, z] = three!(k => sum[k] * (weight / 3.0));
    [
        weight,
        x,
        y,
        z,
        second(0, 0),
        second(1, 1),
        second(2, 2),
        second(1, 2),
        second(2, 0),
        second(0, 1),
    ]
}

/// The eigenvectors of the covariances, in no particular order. They only guide the build, and the
/// coordinates are already those of the parent's axes, so two sweeps are enough.
#[cfg_attr(optimised, inline(always))]
pub(super) fn principal_axes<S: Simd>(simd: S, sums: &Moments<f32x8<S>>) -> [Vectors<S>; 3] {
    let (zero, one) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0));
    let share = one / sums[0];
    let mean = three!(k => sums[1 + k] * share);
    let mut diagonal = three!(k => sums[4 + k] * share - mean[k] * mean[k]);
    // `off[r]` couples the two axes other than r.
    let mut off = three!(r => sums[7 + r] * share - mean[(r + 1) % 3] * mean[(r + 2) % 3]);
    let mut axes = [[one, zero, zero], [zero, one, zero], [zero, zero, one]];
    for _ in 0..2 {
        for r in 0..3 {
            let (p, q) = ((r + 1) % 3, (r + 2) % 3);
            let difference = diagonal[q] - diagonal[p];
            // Snapping a negligible coupling to zero keeps subnormal numbers, which are slow, away.
            let twice = off[r].abs().simd_gt(1e-12).select(off[r] + off[r], zero);
            let tangent = twice
                / (difference
                    + (difference * difference + twice * twice + 1e-30)
                        .sqrt()
                        .copysign(difference));
            let cosine = one / (tangent * tangent + 1.0).sqrt();
            let sine = tangent * cosine;
            diagonal[p] -= tangent * off[r];
            diagonal[q] += tangent * off[r];
            (off[r], off[q], off[p]) =
                (zero, cosine * off[q] - sine * off[p], sine * off[q] + cosine * off[p]);
            (axes[p], axes[q]) = (
                three!(k => cosine * axes[p][k] - sine * axes[q][k]),
                three!(k => sine * axes[p][k] + cosine * axes[q][k]),
            );
        }
    }
    axes
}
