//! How far one box is from each of eight others, at least.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use super::lanes::{
    BoxPairs, Boxes, Vectors, dot, dot_plus, load, magnitudes, minus, positive_squared, three,
};
use super::tree::Node;
use super::visitors::VisitingBox;
use crate::kernels::fused::Fused;

/// The widest gap along the six face normals and the four crossings of the longer edges. The five
/// crossings with a shortest edge rarely separate what these do not.
///
/// It takes one of the visitor's axes at a time, since all nine cosines and their operands do not
/// fit in 16 registers.
#[cfg_attr(optimised, inline(always))]
pub(super) fn widest_gap<S: Simd>(simd: S, visitor: &VisitingBox<Node>) -> f32x8<S> {
    let (node, one) = (visitor.host, visitor.splat(simd));
    let between = minus(one.centre, load(simd, &node.centre));
    let offset = three!(i => dot(load(simd, &node.axes[i]), between));
    let clearances = three!(j => dot(one.axes[j], between).abs() - one.half[j]);
    let [first, second, third] = three!(j => Column::new(simd, visitor, j, offset, clearances[j]));
    let (half, own) = (load(simd, &node.half), visitor.splat(simd).half);
    let mut gap = first.gap.max(second.gap).max(third.gap);
    for i in 0..3 {
        let cosines = [first.cosines[i], second.cosines[i], third.cosines[i]];
        gap = gap.max(less(offset[i].abs() - half[i], cosines, own));
        if i < 2 {
            gap = gap.max(less(first.crossings[i], [cosines[2], cosines[1]], [own[1], own[2]]));
            gap = gap.max(less(second.crossings[i], [cosines[2], cosines[0]], [own[0], own[2]]));
        }
    }
    gap
}

/// What follows from one axis of the visitor.
struct Column<S: Simd> {
    /// Their magnitudes, with the axes of the eight.
    cosines: Vectors<S>,
    /// Along that axis.
    gap: f32x8<S>,
    /// Along its crossing with each of the two longer axes of the eight, before the visitor's own
    /// radius is taken off.
    crossings: [f32x8<S>; 2],
}

impl<S: Simd> Column<S> {
    #[cfg_attr(optimised, inline(always))]
    fn new(
        simd: S,
        visitor: &VisitingBox<Node>,
        j: usize,
        t: Vectors<S>,
        clearance: f32x8<S>,
    ) -> Self {
        // The compiler would begin all three columns at once, and spill most of them. Only AVX-512
        // has room for that.
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let spills = simd.level().as_avx512().is_none();
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        let spills = true;
        if spills {
            std::hint::black_box(());
        }
        let (axis, a) = (visitor.splat(simd).axes[j], load(simd, &visitor.host.half));
        let c = three!(i => dot(load(simd, &visitor.host.axes[i]), axis));
        let m = magnitudes(c);
        let crossings = [
            less(t[2].fms(c[1], t[1] * c[2]).abs(), [m[2], m[1]], [a[1], a[2]]),
            less(t[0].fms(c[2], t[2] * c[0]).abs(), [m[2], m[0]], [a[0], a[2]]),
        ];
        Self { cosines: m, gap: less(clearance, m, a), crossings }
    }
}

/// c − a·b.
#[cfg_attr(optimised, inline(always))]
fn less<S: Simd, const N: usize>(mut c: f32x8<S>, a: [f32x8<S>; N], b: [f32x8<S>; N]) -> f32x8<S> {
    for k in 0..N {
        c = (-a[k]).fma(b[k], c);
    }
    c
}

/// A closer bound on the distance, at twice the cost, and less the margin.
#[cfg_attr(optimised, inline(always))]
pub(super) fn least_distance<S: Simd>(
    simd: S,
    visitor: &VisitingBox<Node>,
    margin: f32x8<S>,
) -> f32x8<S> {
    let pairs = BoxPairs::new(&Boxes::load(simd, visitor.host), &visitor.splat(simd));
    let [first, second] = pairs.face_gaps();
    // Gaps along three orthogonal axes add like the sides of a box.
    let boxed = positive_squared(first).max(positive_squared(second)).sqrt();
    (boxed.max(gap_across(&pairs)) - margin).max(gap_across_lengths(&pairs, margin))
}

/// The gap along the crossing of the two longest edges, which is all that parts crossed slivers.
/// Dividing by a short crossing magnifies the error, so the margin comes off first.
#[cfg_attr(optimised, inline(always))]
fn gap_across_lengths<S: Simd>(pairs: &BoxPairs<S>, margin: f32x8<S>) -> f32x8<S> {
    let BoxPairs { cosines: c, offset: t, halves: [a, b], .. } = *pairs;
    let gap = less(
        t[2].fms(c[1][0], t[1] * c[2][0]).abs() - margin,
        [c[2][0].abs(), c[1][0].abs(), c[0][2].abs(), c[0][1].abs()],
        [a[1], a[2], b[1], b[2]],
    );
    gap / c[1][0].fma(c[1][0], c[2][0].fma(c[2][0], 1e-12)).sqrt()
}

/// The gap along the line between two points, one in each box, that alternating projections bring
/// close.
#[cfg_attr(optimised, inline(always))]
fn gap_across<S: Simd>(pairs: &BoxPairs<S>) -> f32x8<S> {
    let BoxPairs { cosines, offset, offset_in_second, halves: [a, b] } = *pairs;
    let columns = three!(j => three!(i => cosines[i][j]));
    let on_first = three!(i => offset[i].max(-a[i]).min(a[i]));
    let on_second =
        three!(j => dot_plus(columns[j], on_first, -offset_in_second[j]).max(-b[j]).min(b[j]));
    let seen = three!(i => dot_plus(cosines[i], on_second, offset[i]));
    let direction = three!(i => seen[i] - seen[i].max(-a[i]).min(a[i]));
    let radii = dot_plus(
        magnitudes(three!(j => dot(columns[j], direction))),
        b,
        dot(magnitudes(direction), a),
    );
    // The added term guards against a length that has underflowed, and only lowers a positive gap.
    let length = dot_plus(direction, direction, f32x8::splat(direction[0].token(), 1e-30)).sqrt();
    (dot(direction, offset) - radii) / length
}
