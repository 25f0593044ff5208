//! Exact triangle intersection from orientation signs alone (Guigue and Devillers 2003).
//!
//! Two triangles that cross each other's planes cut two intervals from the line where the planes
//! meet, and two orientations compare their ends. Coplanar and zero-area triangles have no such
//! line. For them, the triangles meet exactly when an edge of one meets the other.

use super::{EDGES, Triangle};
use crate::Vec3;
use crate::predicates::{Plane, orient2d, orient3d};

/// Whether two closed triangles share a point. Exact, and the same in every order of the arguments.
#[inline]
pub fn triangles_intersect(a: &Triangle, b: &Triangle) -> bool {
    let b_sides = sides(a, b);
    if on_one_side(b_sides) {
        return false;
    }
    let a_sides = sides(b, a);
    if on_one_side(a_sides) {
        return false;
    }
    if a_sides == [0; 3] || b_sides == [0; 3] {
        return an_edge_meets(a, a_sides, b) || an_edge_meets(b, b_sides, a);
    }
    let (a_apex, a_above) = apex(a_sides);
    let (b_apex, b_above) = apex(b_sides);
    // Wind each triangle so that the other's apex is above it.
    let [p1, q1, r1] = wind(a, a_apex, b_above);
    let [p2, q2, r2] = wind(b, b_apex, a_above);
    orient3d(p1, q1, p2, q2) <= 0 && orient3d(p1, r1, r2, p2) <= 0
}

#[inline]
fn sides([a, b, c]: &Triangle, [p, q, r]: &Triangle) -> [i8; 3] {
    let plane = Plane::through(a, b, c);
    [plane.side(p), plane.side(q), plane.side(r)]
}

#[inline]
fn on_one_side([p, q, r]: [i8; 3]) -> bool {
    (p + q + r).abs() == 3
}

/// The corner whose two edges both reach the plane without lying in it, and whether it is the
/// higher end of those edges.
#[inline]
fn apex([p, q, r]: [i8; 3]) -> (usize, bool) {
    if q == r {
        (0, p > q)
    } else if p == r {
        (1, q > p)
    } else if p == q {
        (2, r > p)
    } else {
        (usize::from(q > 0) + 2 * usize::from(r > 0), true)
    }
}

#[inline]
fn wind(triangle: &Triangle, first: usize, forwards: bool) -> [&Vec3; 3] {
    let [p, q, r] = [&triangle[first], &triangle[(first + 1) % 3], &triangle[(first + 2) % 3]];
    if forwards { [p, q, r] } else { [p, r, q] }
}

/// Whether an edge of `edges`, whose corners lie on the given `sides` of `face`, meets `face`.
#[cold]
fn an_edge_meets(edges: &Triangle, sides: [i8; 3], face: &Triangle) -> bool {
    let view = view_of(&face[0], &face[1], &face[2]);
    EDGES.into_iter().any(|(i, j)| {
        let (p, q) = (&edges[i], &edges[j]);
        match view {
            None => EDGES.into_iter().any(|(k, l)| segments_meet(p, q, &face[k], &face[l])),
            Some(axis) if sides[i] == 0 && sides[j] == 0 => {
                agree(EDGES.map(|(k, l)| turn(axis, &face[k], &face[l], p)))
                    || EDGES.into_iter().any(|(k, l)| shadows_meet(axis, p, q, &face[k], &face[l]))
            }
            Some(_) => {
                sides[i] != sides[j]
                    && agree(EDGES.map(|(k, l)| orient3d(p, q, &face[k], &face[l])))
            }
        }
    })
}

/// No two signs are opposite.
fn agree(signs: [i8; 3]) -> bool {
    !(signs.contains(&1) && signs.contains(&-1))
}

/// The orientation of three points seen along a coordinate axis.
pub(super) fn turn(axis: usize, a: &Vec3, b: &Vec3, c: &Vec3) -> i8 {
    let shadow = |p: &Vec3| [p[(axis + 1) % 3], p[(axis + 2) % 3]];
    orient2d(shadow(a), shadow(b), shadow(c))
}

/// A coordinate axis along which a triangle is seen with some area. `None` if it has none.
pub(super) fn view_of(p: &Vec3, q: &Vec3, r: &Vec3) -> Option<usize> {
    (0..3).find(|&axis| turn(axis, p, q, r) != 0)
}

/// Coplanar segments meet if they do in all three views, since one view is faithful to their plane.
fn segments_meet(p: &Vec3, q: &Vec3, r: &Vec3, s: &Vec3) -> bool {
    (0..3).all(|axis| shadows_meet(axis, p, q, r, s)) && orient3d(p, q, r, s) == 0
}

/// Whether the segments pq and rs meet when seen along a coordinate axis. Either may be a point.
fn shadows_meet(axis: usize, p: &Vec3, q: &Vec3, r: &Vec3, s: &Vec3) -> bool {
    let overlap = |i: usize| p[i].min(q[i]) <= r[i].max(s[i]) && r[i].min(s[i]) <= p[i].max(q[i]);
    overlap((axis + 1) % 3)
        && overlap((axis + 2) % 3)
        && turn(axis, p, q, r) * turn(axis, p, q, s) <= 0
        && turn(axis, r, s, p) * turn(axis, r, s, q) <= 0
}
