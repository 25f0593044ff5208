//! Closest points on segments.

use crate::Vec3;

/// `numerator / denominator` clamped to [0, 1]. A zero denominator gives an end, never NaN.
#[inline]
fn unit_ratio(numerator: f64, denominator: f64) -> f64 {
    // Written as selections, since which end is taken cannot be predicted. NaN fails the first.
    let ratio = numerator / denominator;
    let ratio = if ratio > 0.0 { ratio } else { 0.0 };
    if ratio < 1.0 { ratio } else { 1.0 }
}

/// The closest points of the segments `p + s·u` and `q + t·v`, for s and t in [0, 1].
///
/// The usual denominator (u·u)(v·v) − (u·v)² is pure noise once the angle θ falls below 10⁻⁸, which
/// costs 10⁻⁸ of the length. Through u × v, the first guess at s errs by about ε/θ instead. Sliding
/// that far along near-parallel lines changes their distance by only ε.
#[inline]
pub(crate) fn closest_points(p: &Vec3, u: &Vec3, q: &Vec3, v: &Vec3) -> (Vec3, Vec3) {
    let (offset, normal) = (q - p, u.cross(v));
    let s = unit_ratio(offset.cross(v).dot(&normal), normal.norm_squared());
    let t = unit_ratio((u * s - offset).dot(v), v.norm_squared());
    let s = unit_ratio((v * t + offset).dot(u), u.norm_squared());
    (p + u * s, q + v * t)
}

/// The point of the segment `p + s·u`, for s in [0, 1], that is closest to `point`.
#[inline]
pub(crate) fn closest_point(p: &Vec3, u: &Vec3, point: &Vec3) -> Vec3 {
    p + u * unit_ratio((point - p).dot(u), u.norm_squared())
}
