//! Closest points on segments.

use crate::{Vec3, Witness};

/// `numerator / denominator` clamped to [0, 1]. A zero denominator gives an end, never NaN.
#[inline]
fn unit_ratio(numerator: f64, denominator: f64) -> f64 {
    // Written as selections, since which end is taken cannot be predicted. NaN fails the first.
    let ratio = numerator / denominator;
    let ratio = if ratio > 0.0 { ratio } else { 0.0 };
    if ratio < 1.0 { ratio } else { 1.0 }
}

/// The closest points of the segments `p[i] + s·u[i]` and `q[j] + t·v[j]`, for s and t in [0, 1],
/// over all i and j.
///
/// The usual denominator (u·u)(v·v) − (u·v)² is pure noise once the angle θ falls below 10⁻⁸, which
/// costs 10⁻⁸ of the length. Through u × v, the first guess at s errs by about ε/θ instead. Sliding
/// that far along near-parallel lines changes their distance by only ε.
#[inline]
pub(crate) fn closest_points(
    p: &[Vec3; 3],
    u: &[Vec3; 3],
    q: &[Vec3; 3],
    v: &[Vec3; 3],
) -> (Vec3, Vec3) {
    // Each pair is a chain of three divisions. Taking all nine pairs through one stage at a time
    // overlaps them.
    let (mut s, mut t, mut squared) = ([0.0; 9], [0.0; 9], [0.0; 9]);
    let mut products = [[0.0; 3]; 9];
    for pair in 0..9 {
        let (u, v, offset) = (&u[pair / 3], &v[pair % 3], q[pair % 3] - p[pair / 3]);
        let normal = u.cross(v);
        s[pair] = unit_ratio(offset.cross(v).dot(&normal), normal.norm_squared());
        products[pair] = [u.dot(v), offset.dot(u), offset.dot(v)];
    }
    for (pair, [uv, _, along_v]) in products.iter().enumerate() {
        t[pair] = unit_ratio(s[pair] * uv - along_v, v[pair % 3].norm_squared());
    }
    for (pair, [uv, along_u, _]) in products.iter().enumerate() {
        s[pair] = unit_ratio(t[pair] * uv + along_u, u[pair / 3].norm_squared());
    }
    let points =
        |pair: usize| (p[pair / 3] + u[pair / 3] * s[pair], q[pair % 3] + v[pair % 3] * t[pair]);
    for (pair, squared) in squared.iter_mut().enumerate() {
        let (on_u, on_v) = points(pair);
        *squared = (on_v - on_u).norm_squared();
    }
    let mut best = (0, squared[0]);
    for (pair, &squared) in squared.iter().enumerate() {
        best = std::hint::select_unpredictable(squared < best.1, (pair, squared), best);
    }
    points(best.0)
}

/// The same for one pair of segments.
#[inline]
pub(crate) fn between(p: &Vec3, u: &Vec3, q: &Vec3, v: &Vec3) -> Witness {
    let normal = u.cross(v);
    let guess = p + u * unit_ratio((q - p).cross(v).dot(&normal), normal.norm_squared());
    let on_v = closest_point(q, v, &guess);
    Witness::between(closest_point(p, u, &on_v), on_v)
}

/// The point of the segment `p + s·u`, for s in [0, 1], that is closest to `point`.
#[inline]
pub(crate) fn closest_point(p: &Vec3, u: &Vec3, point: &Vec3) -> Vec3 {
    p + u * unit_ratio((point - p).dot(u), u.norm_squared())
}
