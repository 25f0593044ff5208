//! Pairs of triangles that the cheap tests could not rule out.
//!
//! A pair of leaves yields few of them, scattered over its 64 combinations. They are gathered here,
//! so that the costlier tests run with all their lanes full.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, mask32x8};

use super::forest::{Leaf, WIDTH};
use super::lanes::{Vectors, cross, dot, dot_plus, greatest, least, minus, one_sided, three};

/// Fewer than a full batch can be waiting when the pairs of two leaves arrive.
const CAPACITY: usize = 128;

pub(super) struct Candidates {
    /// By triangle, corner and coordinate. Both triangles of a pair are in one frame, either tree's.
    corners: [[[[f32; CAPACITY]; 3]; 3]; 2],
    /// The triangle of A, and of B.
    ids: [[u32; 2]; CAPACITY],
    /// The allowance for rounding that each pair was added with.
    margins: [f32; CAPACITY],
    pub(super) len: usize,
}

impl Default for Candidates {
    fn default() -> Self {
        Self { corners: [[[[0.0; CAPACITY]; 3]; 3]; 2], ids: [[0; 2]; CAPACITY], margins: [0.0; CAPACITY], len: 0 }
    }
}

impl Candidates {
    /// Adds triangle i of `host` and triangle j of `visitor`, for each set bit 8j + i. The host is on `side`.
    #[inline(always)]
    pub(super) fn add(&mut self, host: &Leaf, visitor: &Leaf, side: usize, mut pairs: u64, margin: f32) {
        while pairs != 0 {
            let (pair, at) = (pairs.trailing_zeros() as usize, self.len % CAPACITY);
            let (i, j) = (pair % WIDTH, pair / WIDTH % WIDTH);
            for corner in 0..3 {
                for k in 0..3 {
                    self.corners[0][corner][k][at] = host.corners[corner][k][i];
                    self.corners[1][corner][k][at] = visitor.corners[corner][k][j];
                }
            }
            (self.ids[at][side % 2], self.ids[at][1 - side % 2]) = (host.ids[i], visitor.ids[j]);
            self.margins[at] = margin;
            self.len += 1;
            pairs &= pairs - 1;
        }
    }

    /// Removes up to eight pairs.
    #[inline(always)]
    pub(super) fn take<S: Simd>(&mut self, simd: S) -> Batch<'_, S> {
        let taken = self.len.min(WIDTH);
        self.len -= taken;
        let lanes = self.len..self.len + WIDTH;
        let [a, b] = [
            three!(corner => three!(k => f32x8::from_slice(simd, &self.corners[0][corner][k][lanes.clone()]))),
            three!(corner => three!(k => f32x8::from_slice(simd, &self.corners[1][corner][k][lanes.clone()]))),
        ];
        Batch {
            a: three!(corner => minus(a[corner], a[0])),
            b: three!(corner => minus(b[corner], a[0])),
            margin: f32x8::from_slice(simd, &self.margins[lanes.clone()]),
            used: mask32x8::from_bitmask(simd, (1 << taken) - 1),
            ids: &self.ids[lanes],
        }
    }
}

/// Eight pairs of triangles, each measured from its own first corner.
pub(super) struct Batch<'a, S: Simd> {
    a: [Vectors<S>; 3],
    b: [Vectors<S>; 3],
    margin: f32x8<S>,
    pub(super) used: mask32x8<S>,
    pub(super) ids: &'a [[u32; 2]],
}

impl<S: Simd> Batch<'_, S> {
    /// The pairs that may meet, and among them those that surely do. The margin must cover a corner's blur.
    ///
    /// Triangles meet exactly when an edge of one meets the other. An edge misses if its ends are on one
    /// side of the plane, or if it passes the three edges on different sides; it pierces if both are
    /// strictly false. Each of those signs is that of a tetrahedron's volume.
    ///
    /// With all corners within R of the origin, moving one changes six times that volume by at most
    /// 2.6R² for each unit, the doubled area of the largest triangle in that ball. Three of the four
    /// may carry the blur of a move between frames. Moving the origin adds 11uR³, and the
    /// products and sums below under 60uR³; the tolerance allows 96uR³.
    #[inline(always)]
    pub(super) fn meet(&self) -> (mask32x8<S>, mask32x8<S>) {
        let Self { a, b, margin: blur, .. } = *self;
        let (edges_a, edges_b) = (three!(i => minus(a[(i + 1) % 3], a[i])), three!(j => minus(b[(j + 1) % 3], b[j])));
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
        let tolerance = radius * radius * radius.mul_add(48.0 * f32::EPSILON, blur * 8.2);
        (self.used & clearance.simd_le(tolerance), clearance.simd_lt(-tolerance))
    }

    /// The gap along the line between the closest points of the edges, less the margin.
    ///
    /// Any line gives a lower bound on the distance, and this one gives the distance itself, unless a
    /// corner is closest to a face.
    #[inline(always)]
    pub(super) fn edge_bound(&self) -> f32x8<S> {
        let Self { a, b, .. } = *self;
        let (edges_a, edges_b) = (three!(i => minus(a[(i + 1) % 3], a[i])), three!(j => minus(b[(j + 1) % 3], b[j])));
        let (zero, one) = (a[0][0] * 0.0, a[0][0] * 0.0 + 1.0);
        let tiny = zero + 1e-30;
        let (lengths_a, lengths_b) =
            (three!(i => dot_plus(edges_a[i], edges_a[i], tiny)), three!(j => dot_plus(edges_b[j], edges_b[j], tiny)));
        let (inverse_a, inverse_b) = (three!(i => one / lengths_a[i]), three!(j => one / lengths_b[j]));
        let (mut shortest, mut line) = (zero + f32::MAX, [zero; 3]);
        for i in 0..3 {
            for j in 0..3 {
                let (u, v, offset) = (edges_a[i], edges_b[j], minus(b[j], a[i]));
                let (cosine, along_u, along_v) =
                    (dot(u, v), dot(offset, u) * inverse_a[i], dot(offset, v) * inverse_b[j]);
                let (v_on_u, u_on_v) = (cosine * inverse_a[i], cosine * inverse_b[j]);
                let s = ((along_u - v_on_u * along_v) / (one - v_on_u * u_on_v).max(1e-7)).max(zero).min(one);
                let t = s.mul_sub(u_on_v, along_v).max(zero).min(one);
                let s = t.mul_add(v_on_u, along_u).max(zero).min(one);
                let between = three!(k => v[k].mul_add(t, offset[k]) - u[k] * s);
                let squared = dot(between, between);
                let shorter = squared.simd_lt(shortest);
                (shortest, line) = (shortest.min(squared), three!(k => shorter.select(between[k], line[k])));
            }
        }
        let gap = least(three!(j => dot(line, b[j]))) - dot(line, a[1]).max(dot(line, a[2])).max(zero);
        gap / dot_plus(line, line, tiny).sqrt() - self.margin
    }
}
