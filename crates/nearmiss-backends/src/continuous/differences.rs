//! Two features as one: the differences between a point of the first and a point of the second.
//!
//! The features touch when a difference is zero. Over time t and two parameters u and v, each from
//! 0 to 1, the difference is linear in each, so its values lie in the convex hull of those at the
//! eight corners. For two edges, u and v run along them. For a face, u runs from its first corner
//! to the opposite edge, and v along that.

use nearmiss_geometry::Vec3;
use nearmiss_geometry::moving::{FeaturePair, Pairing};
use nearmiss_geometry::volume::Aabb;

/// The differences at the corners of a box of parameters. Bits 0, 1 and 2 of an index are the ends
/// of v, u and t.
pub(super) type Corners = [Vec3; 8];

/// Whether the boxes around the two features' paths overlap. Exact, since nothing is computed.
#[inline]
pub(super) fn paths_overlap(pairing: Pairing, FeaturePair { from, to }: &FeaturePair) -> bool {
    let path = |i: usize| Aabb::around([from[i], to[i]]);
    match pairing {
        Pairing::VertexFace => path(0).overlaps(&path(1).union(&path(2)).union(&path(3))),
        Pairing::EdgeEdge => path(0).union(&path(1)).overlaps(&path(2).union(&path(3))),
    }
}

/// The corners of the whole box. Each coordinate is rounded once, by at most 2⁻⁵³ of itself, so
/// never in its sign.
#[inline(always)]
pub(super) fn corners(pairing: Pairing, FeaturePair { from, to }: &FeaturePair) -> Corners {
    let patch = |[p, q, r, s]: &[Vec3; 4]| match pairing {
        Pairing::VertexFace => [p - q, p - q, p - r, p - s],
        Pairing::EdgeEdge => [p - r, p - s, q - r, q - s],
    };
    let ([a, b, c, d], [e, f, g, h]) = (patch(from), patch(to));
    [a, b, c, d, e, f, g, h]
}

#[inline(always)]
pub(super) fn bounds(corners: &Corners) -> Aabb {
    let two = |i: usize| {
        Aabb { min: corners[i], max: corners[i] }
            .union(&Aabb { min: corners[i + 1], max: corners[i + 1] })
    };
    two(0).union(&two(2)).union(&two(4).union(&two(6)))
}

/// The Bernstein coefficients, the middle two times three, of the cubic in t that is zero when the
/// features are in one plane.
#[inline(always)]
pub(super) fn coplanarity([x0, _, y0, z0, x1, _, y1, z1]: &Corners) -> [f64; 4] {
    let (early, middle, late) = (y0.cross(z0), y0.cross(z1) + y1.cross(z0), y1.cross(z1));
    [
        x0.dot(&early),
        x1.dot(&early) + x0.dot(&middle),
        x1.dot(&middle) + x0.dot(&late),
        x1.dot(&late),
    ]
}

/// What a tolerance is a fraction of: the diagonal of the box around all eight points.
#[inline]
pub(super) fn diagonal(FeaturePair { from, to }: &FeaturePair) -> f64 {
    Aabb::around(from.iter().chain(to).copied()).size().norm()
}
