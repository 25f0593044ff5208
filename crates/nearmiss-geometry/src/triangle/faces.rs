//! Two faces of one mesh, which may be neighbours.
//!
//! Neighbours always meet in the vertex or edge that they share. The question is whether they meet
//! anywhere else. Most pairs that a search finds are neighbours that do not, so filters go first.

use super::intersect::{turn, view_of};
use super::{Triangle, triangles_intersect};
use crate::Vec3;
use crate::predicates::{Plane, orient3d};

/// Whether two triangles over the same vertices meet anywhere but in a vertex or an edge that they
/// share.
///
/// They share the vertices whose indices they have in common. Exact, and the same in every order.
#[inline]
pub fn faces_intersect(vertices: &[Vec3], a: [u32; 3], b: [u32; 3]) -> bool {
    let at = |vertex: u32| &vertices[vertex as usize];
    let holds = |face: [u32; 3], vertex: u32| {
        (face[0] == vertex) | (face[1] == vertex) | (face[2] == vertex)
    };
    // A face may name a vertex twice. Only its first mention counts as shared.
    let shared = [
        holds(b, a[0]),
        holds(b, a[1]) & (a[1] != a[0]),
        holds(b, a[2]) & (a[2] != a[0]) & (a[2] != a[1]),
    ];
    let [first, second, third] = shared.map(usize::from);
    match first + second + third {
        0 => triangles_intersect(
            &[*at(a[0]), *at(a[1]), *at(a[2])],
            &[*at(b[0]), *at(b[1]), *at(b[2])],
        ),
        1 => {
            let apex = a[second + 2 * third];
            let others = |face: [u32; 3]| {
                let (i, j) = (
                    if face[0] == apex { face[2] } else { face[0] },
                    if face[1] == apex { face[2] } else { face[1] },
                );
                // If both were the apex, the third is taken twice, which covers the same points.
                [at(i), at(j)]
            };
            meet_beyond_vertex(at(apex), others(a), others(b))
        }
        2 => {
            let (p, q) = (a[1 - first], a[1 + third]);
            let tip = |face: [u32; 3]| at(face[0] ^ face[1] ^ face[2] ^ p ^ q);
            meet_beyond_edge(at(p), at(q), tip(a), tip(b))
        }
        _ => view_of(at(a[0]), at(a[1]), at(a[2])).is_some(),
    }
}

/// A number that is positive only if u·d is, where u is a difference of two vertices and so rounded
/// once.
#[inline(always)]
fn surely_along(u: &Vec3, d: &Vec3) -> f64 {
    let terms = u.component_mul(d);
    terms.sum() - (4.0 * f64::EPSILON * terms.abs().sum() + f64::MIN_POSITIVE)
}

/// The same for the z coordinate of u × v and for its negative, where both are such differences.
#[inline(always)]
fn sure_turns(u: [f64; 2], v: [f64; 2]) -> [f64; 2] {
    let (plus, minus) = (u[0] * v[1], u[1] * v[0]);
    let error = 4.0 * f64::EPSILON * (plus.abs() + minus.abs()) + f64::MIN_POSITIVE;
    [(plus - minus) - error, (minus - plus) - error]
}

/// A view in which the triangle on `u` and `v` is large, and turns left from `u` to `v`.
#[inline(always)]
fn shadow(u: &Vec3, v: &Vec3) -> impl Fn(&Vec3) -> [f64; 2] + use<> {
    let normal = u.cross(v);
    let size = normal.abs();
    let axis = if size.x > size.y {
        if size.x > size.z { 0 } else { 2 }
    } else if size.y > size.z {
        1
    } else {
        2
    };
    let (i, j, side) = ([1, 2, 0][axis], [2, 0, 1][axis], 1_f64.copysign(normal[axis]));
    move |w| [w[i], side * w[j]]
}

/// The triangles (p, q, a) and (p, q, b) overlap only if they are folded flat onto each other.
#[inline]
fn meet_beyond_edge(p: &Vec3, q: &Vec3, a: &Vec3, b: &Vec3) -> bool {
    let (edge, to_a, to_b) = (q - p, a - p, b - p);
    let seen = shadow(&edge, &to_a);
    if (sure_turns(seen(&edge), seen(&to_a))[0] > 0.0)
        & (sure_turns(seen(&edge), seen(&to_b))[1] > 0.0)
    {
        return false;
    }
    if orient3d(p, q, a, b) != 0 {
        return false;
    }
    match (view_of(p, q, a), (0..3).find(|&k| p[k] != q[k])) {
        (Some(axis), _) => turn(axis, p, q, a) == turn(axis, p, q, b),
        (None, None) => meet_beyond_vertex(p, [a, a], [b, b]),
        // The first is a segment on the edge's line. A true triangle meets that line only in the
        // edge.
        (None, Some(k)) => {
            view_of(p, q, b).is_none()
                && (a[k].min(b[k]) > p[k].max(q[k]) || a[k].max(b[k]) < p[k].min(q[k]))
        }
    }
}

/// The triangles (p, a₀, a₁) and (p, b₀, b₁).
#[inline]
fn meet_beyond_vertex(p: &Vec3, a: [&Vec3; 2], b: [&Vec3; 2]) -> bool {
    let (u, v) = ([a[0] - p, a[1] - p], [b[0] - p, b[1] - p]);
    // A plane through p parts triangles that point away from each other.
    let (ahead, behind) = ((u[0] + u[1]) - (v[0] + v[1]), (v[0] + v[1]) - (u[0] + u[1]));
    let clear =
        |w: &[Vec3; 2], d: &Vec3| (surely_along(&w[0], d) > 0.0) & (surely_along(&w[1], d) > 0.0);
    if clear(&u, &ahead) & clear(&v, &behind) {
        return false;
    }
    // The line of an edge parts the shadows of most others.
    let seen = shadow(&u[0], &u[1]);
    let ([u0, u1], [v0, v1]) = ([seen(&u[0]), seen(&u[1])], [seen(&v[0]), seen(&v[1])]);
    let turns =
        [[sure_turns(u0, v0), sure_turns(u0, v1)], [sure_turns(u1, v0), sure_turns(u1, v1)]];
    let (of_a, of_b) = (sure_turns(u0, u1), sure_turns(v0, v1));
    let all = |x: f64, y: f64, z: f64| (x > 0.0) & (y > 0.0) & (z > 0.0);
    let by_a =
        all(of_a[0], turns[0][0][1], turns[0][1][1]) | all(of_a[0], turns[1][0][0], turns[1][1][0]);
    let by_b = |j: usize, way: usize| all(of_b[way ^ j], turns[0][j][way], turns[1][j][way]);
    !(by_a | by_b(0, 0) | by_b(0, 1) | by_b(1, 0) | by_b(1, 1)) && share_a_ray(p, a, b)
}

/// Any other common point lies on a ray from p. That ray leaves each triangle through its far side,
/// and the nearer of those two exits is in both.
#[inline(never)]
fn share_a_ray(p: &Vec3, a: [&Vec3; 2], b: [&Vec3; 2]) -> bool {
    let stays_off = |[q, r]: [&Vec3; 2], [s, t]: [&Vec3; 2]| {
        let plane = Plane::through(p, q, r);
        plane.side(s) * plane.side(t) > 0
    };
    if stays_off(a, b) || stays_off(b, a) {
        return false;
    }
    let reaches = |from: [&Vec3; 2], [s, t]: [&Vec3; 2]| {
        far_sides(p, from).iter().flatten().any(|side| triangles_intersect(side, &[*p, *s, *t]))
    };
    reaches(a, b) || reaches(b, a)
}

/// Where rays from p leave the triangle (p, q, r): its side qr, or if p lies on that, the ends
/// other than p.
fn far_sides(p: &Vec3, [q, r]: [&Vec3; 2]) -> [Option<Triangle>; 2] {
    let between = (0..3).all(|k| q[k].min(r[k]) <= p[k] && p[k] <= q[k].max(r[k]));
    if between && view_of(p, q, r).is_none() {
        [q, r].map(|end| (end != p).then_some([*end; 3]))
    } else {
        [Some([*q, *r, *r]), None]
    }
}
