//! A ray straight up from a point, against triangles and against the rims of holes.
//!
//! Where the ray would graze an edge or a vertex, the point counts as moved by ε in x and ε² in y. Both
//! triangles at an edge then agree on which of them is crossed.

use std::f64::consts::TAU;

use crate::predicates::{orient2d, orient3d};
use crate::{Triangle, Vec3};

/// 1 if the point is left of the edge as seen from above, −1 if right. 0 only for an upright edge.
#[inline]
fn side(a: &Vec3, b: &Vec3, point: &Vec3) -> i8 {
    let sign = |x: f64, y: f64| i8::from(x > y) - i8::from(x < y);
    match orient2d([a.x, a.y], [b.x, b.y], [point.x, point.y]) {
        0 if a.y != b.y => sign(a.y, b.y),
        0 => sign(b.x, a.x),
        side => side,
    }
}

/// 1 if the ray along +z passes through the triangle from its back to its front, −1 the other way, 0 if not at all. Exact.
#[inline]
pub fn upward_crossing([a, b, c]: &Triangle, point: &Vec3) -> i32 {
    let turn = side(a, b, point);
    let crosses =
        turn != 0 && side(b, c, point) == turn && side(c, a, point) == turn && orient3d(a, b, c, point) == -turn;
    if crosses { turn.into() } else { 0 }
}

/// The solid angle, in whole spheres, of the curtain below an edge (van Oosterom and Strackee 1983).
pub(super) fn curtain(a: &Vec3, b: &Vec3, point: &Vec3) -> f64 {
    // The formula's denominator is the dot product of these vectors, in which nothing cancels.
    let lifted = |v: Vec3| {
        let (across, length) = (v.xy().norm_squared(), v.norm());
        match (v.z > 0.0, across == 0.0) {
            (true, true) => -Vec3::x(),
            (true, false) => Vec3::new(v.x, v.y, across / (length + v.z)),
            (false, _) => Vec3::new(v.x, v.y, length - v.z),
        }
    };
    let (u, v) = (lifted(a - point), lifted(b - point));
    -f64::from(side(a, b, point)) * (u.x * v.y - u.y * v.x).abs().atan2(u.dot(&v)) / TAU
}
