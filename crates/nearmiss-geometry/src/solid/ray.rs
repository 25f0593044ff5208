//! A ray straight up from a point, against a triangle.
//!
//! Where the ray would graze an edge or a vertex, the point counts as moved by ε in x and ε² in y.
//! Both triangles at an edge then agree on which of them is crossed.

use crate::predicates::{orient2d, orient3d};
use crate::volume::Aabb;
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

/// 1 if the triangle faces up and its shadow holds the point's, −1 if it faces down and does, and
/// else 0. Exact.
#[inline]
pub(super) fn covering([a, b, c]: &Triangle, point: &Vec3) -> i8 {
    let turn = side(a, b, point);
    if side(b, c, point) == turn && side(c, a, point) == turn { turn } else { 0 }
}

/// 1 if the ray along +z passes through the triangle from its back to its front, −1 the other way,
/// 0 if not at all. Exact.
#[inline]
pub fn upward_crossing(triangle @ [a, b, c]: &Triangle, point: &Vec3) -> i32 {
    let turn = covering(triangle, point);
    if turn != 0 && orient3d(a, b, c, point) == -turn { turn.into() } else { 0 }
}

/// The box around a ray from a point along an axis.
pub(super) fn ray_bounds(from: &Vec3, axis: usize) -> Aabb {
    let mut bounds = Aabb { min: *from, max: *from };
    bounds.max[axis] = f64::INFINITY;
    bounds
}
