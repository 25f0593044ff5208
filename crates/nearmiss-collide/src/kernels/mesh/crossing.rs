//! Whether triangles meet, where `f32` can tell.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, mask32x8};

use super::lanes::{Vectors, cross, dot, dot_plus, greatest, least, minus, one_sided, three};
use crate::kernels::fused::Fused;

/// The pairs that may meet, and among them those that surely do. `blur` is how far a corner may be
/// from its place.
///
/// Triangles meet exactly when an edge of one meets the other. An edge misses if its ends are on
/// one side of the plane, or if it passes the three edges on different sides; it pierces if both
/// are strictly false. Each of those signs is that of a tetrahedron's volume.
///
/// With all corners within R of the origin, moving one changes six times that volume by at most
/// 2.6R² for each unit, the doubled area of the largest triangle in that ball. Three of the four
/// may carry the blur of a move between frames. Moving the origin adds 11uR³, and the
/// products and sums below under 60uR³; the tolerance allows 96uR³.
#[cfg_attr(optimised, inline(always))]
pub(super) fn meet<S: Simd>(
    a: [Vectors<S>; 3],
    b: [Vectors<S>; 3],
    blur: f32x8<S>,
) -> (mask32x8<S>, mask32x8<S>) {
    let (a, b) =
        (three!(corner => minus(a[corner], a[0])), three!(corner => minus(b[corner], a[0])));
    let (edges_a, edges_b) =
        (three!(i => minus(a[(i + 1) % 3], a[i])), three!(j => minus(b[(j + 1) % 3], b[j])));
    // Plücker moments. Two of A's edges pass through the origin, and have none.
    let (normal_a, moments_b) = (cross(a[1], a[2]), three!(j => cross(b[j], b[(j + 1) % 3])));
    let normal_b = cross(edges_b[0], edges_b[1]);
    let mut passes = three!(i => three!(j => dot(edges_a[i], moments_b[j])));
    passes[1] = three!(j => passes[1][j] + dot(normal_a, edges_b[j]));
    let level = -dot(normal_b, b[0]);
    let (sides_a, sides_b) = (
        [level, dot_plus(normal_b, a[1], level), dot_plus(normal_b, a[2], level)],
        three!(j => dot(normal_a, b[j])),
    );

    let clearances = [
        three!(i => one_sided([sides_a[i], sides_a[i], sides_a[(i + 1) % 3]]).max(-one_sided(passes[i]))),
        three!(j => one_sided([sides_b[j], sides_b[j], sides_b[(j + 1) % 3]]).max(-one_sided(three!(i => passes[i][j])))),
    ];
    let clearance = least(clearances[0]).min(least(clearances[1]));
    let squared = greatest(three!(j => dot(b[j], b[j]))).max(dot(a[1], a[1]).max(dot(a[2], a[2])));
    let radius = squared.sqrt() + blur * 2.0;
    let tolerance = radius * radius * radius.fma(48.0 * f32::EPSILON, blur * 8.2);
    (clearance.simd_le(tolerance), clearance.simd_lt(-tolerance))
}
