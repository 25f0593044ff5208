//! Pairs of triangles that the cheap bounds on a distance could not rule out.
//!
//! A pair of leaves yields few of them, scattered over its 64 combinations. They are gathered here,
//! so that the costlier bound runs with all its lanes full.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, mask32x8, u32x8};

use super::lanes::{Vectors, dot, dot_plus, least, load, minus, splat, three};
use super::placement::{Margin, Placement};
use super::tasks::Stack;
use super::tree::{OF_B, Tree, WIDTH};
use crate::kernels::fused::Fused;

/// Eight pairs of triangles in A's frame, each measured from its own first corner.
pub(super) struct Batch<S: Simd> {
    a: [Vectors<S>; 3],
    b: [Vectors<S>; 3],
    /// The allowance for rounding.
    margin: f32x8<S>,
    pub(super) used: mask32x8<S>,
    positions: [[u32; WIDTH]; 2],
}

impl<S: Simd> Batch<S> {
    /// Removes up to eight pairs from a stack that has some.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn take(simd: S, placement: &Placement, pairs: &mut Stack, margin: Margin) -> Self {
        let taken = pairs.len.min(WIDTH);
        pairs.len -= taken;
        let (used, lanes) =
            (mask32x8::from_bitmask(simd, (1 << taken) - 1), pairs.len..pairs.len + WIDTH);
        let positions = [&pairs.first, &pairs.second]
            .map(|positions| u32x8::from_slice(simd, &positions[lanes.clone()]).to_array());
        let ((a, reach_a), (b, reach_b)) = (
            gather(simd, placement.trees[0], &positions[0], taken),
            gather(simd, placement.trees[1], &positions[1], taken),
        );
        let motion = &placement.into[0];
        let (rows, shift) =
            (three!(k => three!(j => f32x8::splat(simd, motion[j][k]))), splat(simd, &motion[3]));
        let b = three!(corner => three!(k => dot_plus(rows[k], b[corner], shift[k])));
        Self {
            a: three!(corner => minus(a[corner], a[0])),
            b: three!(corner => minus(b[corner], a[0])),
            margin: margin.between(simd, 0.0, &(reach_a + reach_b).to_array()),
            used,
            positions,
        }
    }

    /// The triangle of A and that of B.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn ids(&self, placement: &Placement, lane: usize) -> [u32; 2] {
        [
            placement.trees[0].triangle(self.positions[0][lane]),
            placement.trees[1].triangle(self.positions[1][lane]),
        ]
    }

    /// The gap along the line between the closest points of the edges, less the margin.
    ///
    /// Any line gives a lower bound on the distance, and this one gives the distance itself, unless
    /// a corner is closest to a face.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn edge_bound(&self) -> f32x8<S> {
        let Self { a, b, .. } = *self;
        let (edges_a, edges_b) =
            (three!(i => minus(a[(i + 1) % 3], a[i])), three!(j => minus(b[(j + 1) % 3], b[j])));
        let (zero, one) = (a[0][0] * 0.0, a[0][0] * 0.0 + 1.0);
        let tiny = zero + 1e-30;
        let (lengths_a, lengths_b) = (
            three!(i => dot_plus(edges_a[i], edges_a[i], tiny)),
            three!(j => dot_plus(edges_b[j], edges_b[j], tiny)),
        );
        let (inverse_a, inverse_b) =
            (three!(i => one / lengths_a[i]), three!(j => one / lengths_b[j]));
        let (mut shortest, mut line) = (zero + f32::MAX, [zero; 3]);
        for i in 0..3 {
            for j in 0..3 {
                let (u, v, offset) = (edges_a[i], edges_b[j], minus(b[j], a[i]));
                let (cosine, along_u, along_v) =
                    (dot(u, v), dot(offset, u) * inverse_a[i], dot(offset, v) * inverse_b[j]);
                let (v_on_u, u_on_v) = (cosine * inverse_a[i], cosine * inverse_b[j]);
                let s = ((along_u - v_on_u * along_v) / (one - v_on_u * u_on_v).max(1e-7))
                    .max(zero)
                    .min(one);
                let t = s.fms(u_on_v, along_v).max(zero).min(one);
                let s = t.fma(v_on_u, along_u).max(zero).min(one);
                let between = three!(k => v[k].fma(t, offset[k]) - u[k] * s);
                let squared = dot(between, between);
                let shorter = squared.simd_lt(shortest);
                (shortest, line) =
                    (shortest.min(squared), three!(k => shorter.select(between[k], line[k])));
            }
        }
        let gap =
            least(three!(j => dot(line, b[j]))) - dot(line, a[1]).max(dot(line, a[2])).max(zero);
        gap / dot_plus(line, line, tiny).sqrt() - self.margin
    }
}

/// The corners of the triangles in eight positions, and the reaches of their leaves.
#[cfg_attr(optimised, inline(always))]
fn gather<S: Simd>(
    simd: S,
    tree: &Tree,
    positions: &[u32; WIDTH],
    taken: usize,
) -> ([Vectors<S>; 3], f32x8<S>) {
    let (mut corners, mut reaches) = ([[[0.0; WIDTH]; 3]; 3], [0.0; WIDTH]);
    for (lane, &position) in positions.iter().enumerate().take(taken) {
        let link = (position & !OF_B) / WIDTH as u32;
        let leaf = tree.leaf(link);
        for (gathered, stored) in
            corners.as_flattened_mut().iter_mut().zip(leaf.corners.as_flattened())
        {
            gathered[lane] = stored[position as usize % WIDTH];
        }
        reaches[lane] = tree.leaf_reach(link);
    }
    (three!(corner => load(simd, &corners[corner])), f32x8::load_array(simd, reaches))
}
