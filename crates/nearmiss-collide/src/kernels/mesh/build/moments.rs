//! The shape of a set from its moments, without an eigenvalue solver. It only guides the build, so
//! a few digits do.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use nearmiss_geometry::Vec3;
use nearmiss_geometry::volume::orthonormal_frame;

use crate::kernels::mesh::lanes::{Vectors, three};

/// A weight, the first moments, and the second moments xx, yy, zz, yz, zx, xy.
pub(super) type Moments<T> = [T; 10];

/// A symmetric matrix: its diagonal, and the entries that couple the axes other than each.
type Symmetric = [[f64; 3]; 2];

/// a·b. Without a fused instruction this is quicker than [`dot`](super::super::lanes::dot), and it
/// too has the same bits at every level.
#[cfg_attr(optimised, inline(always))]
pub(super) fn unfused_dot<S: Simd>(a: Vectors<S>, b: Vectors<S>) -> f32x8<S> {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// In proportion to the surface area of each set's best box, plus `bulk` times its volume.
///
/// The sides x, y and z are the roots of the covariance's eigenvalues. Its invariants give
/// (xy + yz + zx)² = minors + 2·xyz·(x + y + z), where the sum of the sides is estimated.
#[cfg_attr(optimised, inline(always))]
pub(super) fn box_area<S: Simd>(simd: S, sums: &Moments<f32x8<S>>, bulk: f32) -> f32x8<S> {
    let share = f32x8::splat(simd, 1.0) / sums[0].max(1e-7);
    let mean = three!(k => sums[1 + k] * share);
    let d = three!(k => sums[4 + k] * share - mean[k] * mean[k]);
    let o = three!(r => sums[7 + r] * share - mean[(r + 1) % 3] * mean[(r + 2) % 3]);
    let minors = three!(k => d[(k + 1) % 3] * d[(k + 2) % 3] - o[k] * o[k]);
    let determinant =
        d[0] * minors[0] + o[2] * (o[0] * o[1] - o[2] * d[2]) + o[1] * (o[0] * o[2] - o[1] * d[1]);
    let minors = (minors[0] + minors[1] + minors[2]).max(0.0);
    let length = ((d[0] + d[1] + d[2]).max(0.0) + minors.sqrt() * 2.0).sqrt();
    let volume = determinant.max(0.0).sqrt();
    // A rod has no area, but is met all the same.
    (minors + volume * length * 2.0).sqrt() + length * 0.006 + volume * bulk
}

/// Orthonormal, from the widest spread to the narrowest.
///
/// The columns of a high power of the covariance point along the widest. Its adjugate has the same
/// eigenvectors in the opposite order, and so gives the narrowest.
#[inline]
pub(super) fn principal_axes(sums: &Moments<f32>) -> [Vec3; 3] {
    let sums = sums.map(f64::from);
    let entry =
        |second: usize, i: usize, j: usize| sums[0] * sums[second] - sums[1 + i] * sums[1 + j];
    let [d, o] =
        [three!(k => entry(4 + k, k, k)), three!(r => entry(7 + r, (r + 1) % 3, (r + 2) % 3))];
    let shrink = (d[0] + d[1] + d[2]).recip();
    let [d, o] = [d, o].map(|entries| entries.map(|it| it * shrink));
    let adjugate = [
        three!(k => d[(k + 1) % 3] * d[(k + 2) % 3] - o[k] * o[k]),
        three!(r => o[(r + 1) % 3] * o[(r + 2) % 3] - o[r] * d[r]),
    ];
    let [widest, narrowest] = [dominant([d, o]), dominant(adjugate)];
    // A flat patch has a sharp normal, and a rod a sharp length.
    if adjugate[0].iter().sum::<f64>() > 1e-4 {
        let frame = orthonormal_frame(&narrowest, &widest);
        three!(i => frame.column(2 - i).into())
    } else {
        let frame = orthonormal_frame(&widest, &narrowest);
        three!(i => frame.column(i).into())
    }
}

/// The longest column of the eighth power, at about unit length.
#[inline]
fn dominant([mut d, mut o]: Symmetric) -> Vec3 {
    for _ in 0..3 {
        (d, o) = (
            three!(k => d[k] * d[k] + o[(k + 1) % 3] * o[(k + 1) % 3] + o[(k + 2) % 3] * o[(k + 2) % 3]),
            three!(r => o[r] * (d[(r + 1) % 3] + d[(r + 2) % 3]) + o[(r + 1) % 3] * o[(r + 2) % 3]),
        );
    }
    let columns = [[d[0], o[2], o[1]], [o[2], d[1], o[0]], [o[1], o[0], d[2]]];
    let first = usize::from(d[1] > d[0]);
    let longest = if d[2] > d[first] { 2 } else { first };
    Vec3::from(columns[longest]) * d[longest].recip()
}
