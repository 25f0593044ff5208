//! Vectors, boxes and triangles, eight at a time.
//!
//! All of it must be inlined into the function that enables the instruction set. That is why it is
//! written without closures and iterators, which the compiler may leave as calls.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, mask32x8, u32x8};

use super::tree::{Leaf, Node, Row, UNUSED, WIDTH};
use crate::kernels::fused::Fused;

pub(crate) use nearmiss_geometry::three;

/// Eight vectors.
pub(crate) type Vectors<S> = [f32x8<S>; 3];

#[cfg_attr(optimised, inline(always))]
pub(crate) fn load<S: Simd>(simd: S, rows: &[Row; 3]) -> Vectors<S> {
    three!(k => f32x8::load_array_ref(simd, &rows[k]))
}

#[cfg_attr(optimised, inline(always))]
pub(crate) fn splat<S: Simd>(simd: S, v: &[f32]) -> Vectors<S> {
    three!(k => f32x8::splat(simd, v[k]))
}

/// One lane of `rows`, in all lanes.
#[cfg_attr(optimised, inline(always))]
pub(crate) fn splat_lane<S: Simd>(simd: S, rows: &[Row; 3], lane: usize) -> Vectors<S> {
    three!(k => f32x8::splat(simd, rows[k][lane % WIDTH]))
}

#[cfg_attr(optimised, inline(always))]
pub(crate) fn minus<S: Simd>(a: Vectors<S>, b: Vectors<S>) -> Vectors<S> {
    three!(k => a[k] - b[k])
}

#[cfg_attr(optimised, inline(always))]
pub(crate) fn magnitudes<S: Simd>(v: Vectors<S>) -> Vectors<S> {
    three!(k => v[k].abs())
}

/// a·b + c.
#[cfg_attr(optimised, inline(always))]
pub(crate) fn dot_plus<S: Simd>(a: Vectors<S>, b: Vectors<S>, c: f32x8<S>) -> f32x8<S> {
    a[2].fma(b[2], a[1].fma(b[1], a[0].fma(b[0], c)))
}

#[cfg_attr(optimised, inline(always))]
pub(crate) fn dot<S: Simd>(a: Vectors<S>, b: Vectors<S>) -> f32x8<S> {
    a[2].fma(b[2], a[1].fma(b[1], a[0] * b[0]))
}

#[cfg_attr(optimised, inline(always))]
pub(super) fn least<S: Simd>([a, b, c]: Vectors<S>) -> f32x8<S> {
    a.min(b).min(c)
}

#[cfg_attr(optimised, inline(always))]
pub(crate) fn greatest<S: Simd>([a, b, c]: Vectors<S>) -> f32x8<S> {
    a.max(b).max(c)
}

#[cfg_attr(optimised, inline(always))]
pub(super) fn cross<S: Simd>(a: Vectors<S>, b: Vectors<S>) -> Vectors<S> {
    three!(k => a[(k + 1) % 3].fms(b[(k + 2) % 3], a[(k + 2) % 3] * b[(k + 1) % 3]))
}

/// How far three numbers stay to one side of zero. Negative by as far as they reach to both.
#[cfg_attr(optimised, inline(always))]
pub(super) fn one_sided<S: Simd>(values: Vectors<S>) -> f32x8<S> {
    least(values).max(-greatest(values))
}

/// The squared length of the positive parts.
#[cfg_attr(optimised, inline(always))]
pub(crate) fn positive_squared<S: Simd>(gaps: Vectors<S>) -> f32x8<S> {
    let gaps = three!(k => gaps[k].max(0.0));
    dot(gaps, gaps)
}

/// The lanes whose link or triangle is in use.
#[cfg_attr(optimised, inline(always))]
pub(super) fn in_use<S: Simd>(simd: S, ids: &[u32; WIDTH]) -> mask32x8<S> {
    u32x8::load_array_ref(simd, ids).simd_ne(UNUSED)
}

/// Eight oriented boxes, or one box eight times.
#[derive(Clone, Copy)]
pub(crate) struct Boxes<S: Simd> {
    pub(crate) centre: Vectors<S>,
    pub(crate) axes: [Vectors<S>; 3],
    pub(crate) half: Vectors<S>,
}

impl<S: Simd> Boxes<S> {
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn load(simd: S, node: &Node) -> Self {
        Self {
            centre: load(simd, &node.centre),
            axes: three!(i => load(simd, &node.axes[i])),
            half: load(simd, &node.half),
        }
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn one(simd: S, node: &Node, lane: usize) -> Self {
        let (centre, half) =
            (splat_lane(simd, &node.centre, lane), splat_lane(simd, &node.half, lane));
        Self { centre, axes: three!(i => splat_lane(simd, &node.axes[i], lane)), half }
    }

    /// The coordinates of points along the boxes' axes, from their centres.
    #[cfg_attr(optimised, inline(always))]
    pub(crate) fn local(&self, points: Vectors<S>) -> Vectors<S> {
        let offset = minus(points, self.centre);
        three!(i => dot(self.axes[i], offset))
    }
}

/// Eight pairs of boxes, as the separating-axis tests need them.
pub(crate) struct BoxPairs<S: Simd> {
    /// `cosines[i][j]` is between axis i of the first box and axis j of the second.
    pub(crate) cosines: [Vectors<S>; 3],
    /// The second centre, in the first box's coordinates.
    pub(crate) offset: Vectors<S>,
    /// The same offset along the second box's axes.
    pub(crate) offset_in_second: Vectors<S>,
    pub(super) halves: [Vectors<S>; 2],
}

impl<S: Simd> BoxPairs<S> {
    #[cfg_attr(optimised, inline(always))]
    pub(crate) fn new(first: &Boxes<S>, second: &Boxes<S>) -> Self {
        let between = minus(second.centre, first.centre);
        Self {
            cosines: three!(i => three!(j => dot(first.axes[i], second.axes[j]))),
            offset: three!(i => dot(first.axes[i], between)),
            offset_in_second: three!(j => dot(second.axes[j], between)),
            halves: [first.half, second.half],
        }
    }

    /// The gaps along the face normals of the first box, and of the second.
    #[cfg_attr(optimised, inline(always))]
    pub(crate) fn face_gaps(&self) -> [Vectors<S>; 2] {
        let ([a, b], m) = (self.halves, three!(i => magnitudes(self.cosines[i])));
        [
            three!(i => self.offset[i].abs() - dot_plus(m[i], b, a[i])),
            three!(j => self.offset_in_second[j].abs() - dot_plus(three!(i => m[i][j]), a, b[j])),
        ]
    }
}

/// Eight triangles, or one triangle eight times.
#[derive(Clone, Copy)]
pub(super) struct Triangles<S: Simd> {
    pub(super) corners: [Vectors<S>; 3],
    pub(super) normal: Vectors<S>,
}

impl<S: Simd> Triangles<S> {
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn load(simd: S, leaf: &Leaf) -> Self {
        Self {
            corners: three!(i => load(simd, &leaf.corners[i])),
            normal: load(simd, &leaf.normal),
        }
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn one(simd: S, leaf: &Leaf, lane: usize) -> Self {
        Self {
            corners: three!(i => splat_lane(simd, &leaf.corners[i], lane)),
            normal: splat_lane(simd, &leaf.normal, lane),
        }
    }

    /// The least and the greatest coordinate of each triangle along each axis of a box.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn spans_in(&self, frame: &Boxes<S>) -> [Vectors<S>; 2] {
        let local = three!(corner => frame.local(self.corners[corner]));
        let along = three!(i => three!(corner => local[corner][i]));
        [three!(i => least(along[i])), three!(i => greatest(along[i]))]
    }

    /// How far `other` stays to one side of these triangles' planes. Negative where it crosses
    /// them.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn plane_gap(&self, other: &Self) -> f32x8<S> {
        let level = -dot(self.normal, self.corners[0]);
        one_sided(three!(i => dot_plus(self.normal, other.corners[i], level)))
    }
}

/// The gaps between spans and the box of these half extents, along its axes.
#[cfg_attr(optimised, inline(always))]
pub(super) fn gaps_to_box<S: Simd>([low, high]: [Vectors<S>; 2], half: Vectors<S>) -> Vectors<S> {
    three!(i => low[i].max(-high[i]) - half[i])
}

/// The set bits of a mask, lowest first.
pub(crate) struct SetLanes(u8);

impl SetLanes {
    #[cfg_attr(optimised, inline(always))]
    pub(crate) fn of<S: Simd>(mask: mask32x8<S>) -> Self {
        Self(mask.to_bitmask() as u8)
    }
}

impl Iterator for SetLanes {
    type Item = usize;

    #[cfg_attr(optimised, inline(always))]
    fn next(&mut self) -> Option<usize> {
        let lane = (self.0 != 0).then_some(self.0.trailing_zeros() as usize % WIDTH);
        self.0 &= self.0.wrapping_sub(1);
        lane
    }
}

#[cfg_attr(optimised, inline(always))]
pub(crate) fn count<S: Simd>(mask: mask32x8<S>) -> usize {
    mask.to_bitmask().count_ones() as usize
}

/// The lane with the least bound among some.
#[cfg_attr(optimised, inline(always))]
pub(super) fn nearest_lane<S: Simd>(bounds: f32x8<S>, among: mask32x8<S>) -> Option<usize> {
    let bounds = among.select(bounds, f32x8::splat(bounds.token(), f32::INFINITY));
    SetLanes::of(among & bounds.simd_eq(bounds.reduce_min())).next()
}
