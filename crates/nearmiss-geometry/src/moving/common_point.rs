//! Where two polytopes touch.
//!
//! The faces of one are clipped by the slabs that bound the other. What is left is the patch of
//! contact, whichever corners, edges and faces make it, so no case needs code of its own.

use super::axes::{Convex, thorough};
use crate::Vec3;
use crate::polygon::clip;

/// A point in the middle of what two shapes have in common. They must meet, within `rounding`.
pub(super) fn common_point(a: &impl Convex, b: &impl Convex, rounding: f64) -> Vec3 {
    // A box that holds the other shape has no face in it. An edge that slides past a corner may
    // need more room.
    let growths = std::iter::successors(Some(rounding), |growth| Some(growth * 8.0));
    let point = growths
        .take(20)
        .find_map(|growth| middle_within(b, a, growth).or_else(|| middle_within(a, b, growth)));
    point.unwrap_or_else(Vec3::zeros)
}

/// The mean of the corners that are left of the faces of `shape`, within `growth` of `bounds`.
fn middle_within(shape: &impl Convex, bounds: &impl Convex, growth: f64) -> Option<Vec3> {
    let slabs: Vec<(Vec3, [f64; 2])> =
        thorough(&bounds.edges()).into_iter().map(|axis| (axis, bounds.span(&axis))).collect();
    let (mut sum, mut count) = (Vec3::zeros(), 0.0);
    let (mut polygon, mut spare) = (Vec::with_capacity(16), Vec::with_capacity(16));
    for face in shape.faces() {
        polygon.clear();
        polygon.extend(face);
        for (axis, [low, high]) in &slabs {
            clip(&polygon, |point| axis.dot(point) - (high + growth), &mut spare);
            clip(&spare, |point| (low - growth) - axis.dot(point), &mut polygon);
        }
        sum += polygon.iter().sum::<Vec3>();
        count += polygon.len() as f64;
    }
    (count > 0.0).then(|| sum / count)
}
