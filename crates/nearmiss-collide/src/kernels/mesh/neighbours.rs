//! Two leaves of one mesh.
//!
//! Nearly all the triangles that come near each other are neighbours, or lie almost in one plane.
//! So these tests pass over shared corners, and also part triangles within a plane. They only rule
//! out.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, mask32x8, u32x8};

use super::lanes::{
    Boxes, SetLanes, Triangles, Vectors, cross, dot, dot_plus, gaps_to_box, greatest, in_use,
    magnitudes, minus, three,
};
use super::placement::Margin;
use super::tree::{LEAF, LeafVertices, Tree, WIDTH};

/// Bit 8j + i stands for triangle i of the host, and triangle j of the visitor.
pub(super) struct Sifted {
    /// Those that may meet.
    pub(super) pairs: u64,
    /// Those that were compared.
    pub(super) tested: u64,
}

/// The triangles of the leaf `open` that reach the box in slot `fixed`, against those of that box's
/// leaf.
///
/// This and [`apart_otherwise`] are calls, since the time to compile one function grows far faster
/// than its length.
#[inline(never)]
pub(super) fn sift<S: Simd>(
    simd: S,
    tree: (&Tree, &[LeafVertices]),
    margin: Margin,
    fixed: u32,
    open: u32,
) -> Sifted {
    simd.vectorize(
        #[cfg_attr(optimised, inline(always))]
        || sift_lanes(simd, tree, margin, fixed, open),
    )
}

#[cfg_attr(optimised, inline(always))]
fn sift_lanes<S: Simd>(
    simd: S,
    (tree, vertices): (&Tree, &[LeafVertices]),
    margin: Margin,
    fixed: u32,
    open: u32,
) -> Sifted {
    let (holder, lane) = tree.slot(fixed);
    let link = holder.links[lane];
    let (host, visitor) = (tree.leaf(link), tree.leaf(open));
    let margin = margin.at(holder.reach[lane] + tree.leaf_reach(open));
    let frame = Boxes::one(simd, holder, lane);
    let spans = Triangles::load(simd, visitor).spans_in(&frame);
    let inside =
        greatest(gaps_to_box(spans, frame.half)).simd_le(margin) & in_use(simd, &visitor.ids);
    // The sides of a box around the host's and a visitor, summed, exceed every distance between
    // their corners.
    let (low, high) = (magnitudes(spans[0]), magnitudes(spans[1]));
    let reach = three!(k => low[k].max(high[k]).max(frame.half[k]));
    let tolerances = (((reach[0] + reach[1] + reach[2]) * 2.0 + margin) * margin).to_array();

    let (hosts, used) =
        (Fenced::new(Triangles::load(simd, host)), in_use(simd, &host.ids).to_bitmask());
    let names = three!(i => u32x8::load_array_ref(simd, &vertices[(link & !LEAF) as usize][i]));
    let (visitor_names, mut sifted) =
        (&vertices[(open & !LEAF) as usize], Sifted { pairs: 0, tested: 0 });
    for j in SetLanes::of(inside) {
        let wanted = if link == open { used & ((1 << j) - 1) } else { used };
        let (one, tolerance) =
            (Triangles::one(simd, visitor, j), f32x8::splat(simd, tolerances[j]));
        let same = three!(i => three!(k => names[i].simd_eq(visitor_names[k][j])));
        let apart = hosts.shuts_out(&one, same, tolerance)
            | point_apart(&hosts.triangles, &one, same, tolerance);
        let mut left = wanted & !apart.to_bitmask();
        if left != 0 {
            left &=
                !apart_otherwise(simd, [&hosts.triangles, &one], &same, [tolerances[j], margin]);
        }
        sifted = Sifted {
            pairs: sifted.pairs | left << (WIDTH * j),
            tested: sifted.tested | wanted << (WIDTH * j),
        };
    }
    sifted
}

/// The lanes that the second triangle's edges, or the plane of either, rule out.
#[inline(never)]
fn apart_otherwise<S: Simd>(
    simd: S,
    [a, b]: [&Triangles<S>; 2],
    same: &Same<S>,
    [tolerance, margin]: [f32; 2],
) -> u64 {
    simd.vectorize(
        #[cfg_attr(optimised, inline(always))]
        || {
            let swapped = three!(k => three!(i => same[i][k]));
            let by_edges = Fenced::new(*b).shuts_out(a, swapped, f32x8::splat(simd, tolerance));
            (by_edges | off_plane(a, b, *same, margin) | off_plane(b, a, swapped, margin))
                .to_bitmask()
        },
    )
}

/// `same[i][k]` tells where corner i of a first triangle is the same vertex as corner k of a
/// second.
type Same<S> = [[mask32x8<S>; 3]; 3];

/// Triangles with an upright plane through each edge.
///
/// For corners within D of each other and S as in [`placement`](super::placement), a plane's normal
/// errs by 10uS and is at most D long, and the rounded corners and the two dot products add 10uS·D.
/// The tolerance is 48uS·D.
struct Fenced<S: Simd> {
    triangles: Triangles<S>,
    outward: [Vectors<S>; 3],
    levels: Vectors<S>,
}

impl<S: Simd> Fenced<S> {
    #[cfg_attr(optimised, inline(always))]
    fn new(triangles: Triangles<S>) -> Self {
        let Triangles { corners, normal } = triangles;
        let outward = three!(i => cross(minus(corners[(i + 1) % 3], corners[i]), normal));
        Self { triangles, outward, levels: three!(i => -dot(outward[i], corners[i])) }
    }

    /// Where, for some edge, each corner of `other` is an end of that edge or lies beyond it.
    #[cfg_attr(optimised, inline(always))]
    fn shuts_out(&self, other: &Triangles<S>, same: Same<S>, tolerance: f32x8<S>) -> mask32x8<S> {
        let beyond = three!(i => all(three!(k => {
            dot_plus(self.outward[i], other.corners[k], self.levels[i]).simd_gt(tolerance) | same[i][k] | same[(i + 1) % 3][k]
        })));
        beyond[0] | beyond[1] | beyond[2]
    }
}

/// Where, along the line of the centroids, each corner of `b` is ahead of each other vertex of `a`.
///
/// A common point then has weight on one shared vertex alone. The line is at most 3D long, so the
/// error is under 30uS·D.
#[cfg_attr(optimised, inline(always))]
fn point_apart<S: Simd>(
    a: &Triangles<S>,
    b: &Triangles<S>,
    same: Same<S>,
    tolerance: f32x8<S>,
) -> mask32x8<S> {
    let (a, b) = (&a.corners, &b.corners);
    let line = three!(k => (b[0][k] + b[1][k] + b[2][k]) - (a[0][k] + a[1][k] + a[2][k]));
    let (behind, ahead) =
        (three!(i => dot_plus(line, a[i], tolerance)), three!(k => dot(line, b[k])));
    all(three!(i => all(three!(k => ahead[k].simd_gt(behind[i]) | same[i][k]))))
}

/// Where `b` has corners of its own, and all of them lie to one side of the plane of `a`.
#[cfg_attr(optimised, inline(always))]
fn off_plane<S: Simd>(
    a: &Triangles<S>,
    b: &Triangles<S>,
    same: Same<S>,
    margin: f32,
) -> mask32x8<S> {
    let level = -dot(a.normal, a.corners[0]);
    let heights = three!(k => dot_plus(a.normal, b.corners[k], level));
    let shared = three!(k => same[0][k] | same[1][k] | same[2][k]);
    all(three!(k => heights[k].simd_gt(margin) | shared[k]))
        ^ all(three!(k => heights[k].simd_lt(-margin) | shared[k]))
}

#[cfg_attr(optimised, inline(always))]
fn all<S: Simd>([a, b, c]: [mask32x8<S>; 3]) -> mask32x8<S> {
    a & b & c
}
