//! One triangle against a part of the other mesh that is far smaller: a floor under a screw.
//!
//! The box of such a triangle's leaf may hold the whole part, and its margin may exceed the part's
//! detail. So the triangle's planes are found in `f64`, from the centre of the part's mesh. Only
//! lengths on that mesh's own scale are then rounded.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use nearmiss_geometry::volume::orthonormal_frame;
use nearmiss_geometry::{Triangle, Vec3, dispatch};

use super::dive::{Target, dive};
use super::flats::{Across, Span, gap};
use super::lanes::{Boxes, Triangles, Vectors, dot, least, magnitudes, splat, three};
use super::placement::{Margin, Placement};
use super::sieve::Seeker;
use super::tree::{Leaf, Node, Tree, UNUSED};
use crate::kernels::fused::Fused;

/// A gap along a rounded unit vector errs by under 34u times the lengths that enter it. Combining
/// two gaps, or rounding the direction itself, leaves that under 64u.
const ROUNDOFFS: f64 = 64.0;
const ERROR: f64 = ROUNDOFFS * f32::EPSILON as f64 / 2.0;

/// Offers the pairs of a leaf of one mesh and a node of the other that may be within the seeker's
/// limit. Gives the boxes and the triangles that it tested.
#[inline(never)]
pub(super) fn search(
    placement: &Placement,
    (side, leaf): (usize, u32),
    node: u32,
    seeker: &mut dyn Seeker,
) -> [usize; 2] {
    let (host, pose, mut tests) = (placement.trees[1 - side], placement.pose, [0; 2]);
    // Most of a room's walls are far from the host's ball, and the nearest sets the best limit.
    let centre = match side {
        0 => pose.apply(&host.centre),
        _ => pose.unrotate(&(host.centre - pose.translation())),
    };
    let radius = host.radius / host.scale + placement.slack;
    let mut order = placement.trees[side].leaf(leaf).ids.map(|id| match id {
        UNUSED => (f64::INFINITY, id),
        _ => (plane_gap(&placement.meshes[side].triangle(id), &centre) - radius, id),
    });
    order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    for (gap, id) in order {
        if id == UNUSED || gap > seeker.limit() || seeker.limit() < 0.0 {
            break;
        }
        let corners = placement.meshes[side].triangle(id).map(|corner| match side {
            0 => pose.unrotate(&(corner - pose.translation())),
            _ => pose.apply(&corner),
        });
        let mut large = Large::new(placement, host, &corners, (side, id), seeker);
        let [boxes, triangles] =
            dispatch!(placement.level, simd => dive(simd, host, node, &mut large));
        tests = [tests[0] + boxes, tests[1] + triangles];
    }
    tests
}

/// How far a triangle is from a point along its normal. That of a sliver may be any direction.
#[inline]
fn plane_gap(corners @ [a, b, c]: &Triangle, point: &Vec3) -> f64 {
    let normal = (b - a).cross(&(c - a)).try_normalize(1e-140).unwrap_or_default();
    let [p, q, r] = corners.map(|corner| normal.dot(&(corner - point)));
    p.min(q).min(r).max(-p.max(q).max(r))
}

/// In the host tree's coordinates.
struct Large<'a> {
    /// Two directions in its plane, and its normal.
    frame: [[f32; 3]; 3],
    /// Along the first two, and how far rounding may have moved them.
    corners: [[f32; 2]; 3],
    blur: f32,
    /// Its span along the normal.
    heights: [f32; 2],
    /// Each edge's outward normal, and how far along that the triangle reaches.
    edges: [[f32; 4]; 3],
    /// Where the host has flat faces that are parallel to it: their direction, and its own span.
    parallel: Option<(Across, Span)>,
    host: &'a Tree,
    margin: Margin,
    limit: f32,
    side: usize,
    id: u32,
    seeker: &'a mut dyn Seeker,
}

impl<'a> Large<'a> {
    /// Any frame gives true bounds, so a triangle without a normal needs no care.
    #[inline]
    fn new(
        placement: &Placement,
        host: &'a Tree,
        posed: &Triangle,
        (side, id): (usize, u32),
        seeker: &'a mut dyn Seeker,
    ) -> Self {
        let corners = posed.map(|corner| (corner - host.centre) * host.scale);
        let sides = three!(i => corners[(i + 1) % 3] - corners[i]);
        let frame =
            orthonormal_frame(&sides[0].cross(&sides[1]).normalize(), &sides[0].normalize());
        let [normal, u, v]: [Vec3; 3] = three!(i => frame.column(i).into());
        let span = |way: &Vec3, of: &Triangle| {
            let [p, q, r] = of.map(|corner| way.dot(&corner));
            [p.min(q).min(r), p.max(q).max(r)]
        };
        let widened = |[low, high]: Span| {
            [(low - ERROR * low.abs()) as f32, (high + ERROR * high.abs()) as f32]
        };
        let edges = sides.map(|side| {
            let way = side.cross(&normal);
            let way = way * (way.norm() + 1e-100).recip();
            [way.x as f32, way.y as f32, way.z as f32, widened(span(&way, &corners))[1]]
        });
        let corners_in_plane = corners.map(|it| [u.dot(&it) as f32, v.dot(&it) as f32]);
        let reach = corners_in_plane.as_flattened().iter().fold(0.0, |most, x| x.abs().max(most));
        let mut large = Self {
            frame: [u, v, normal].map(|axis| axis.cast::<f32>().into()),
            corners: corners_in_plane,
            blur: reach * ERROR as f32,
            heights: widened(span(&normal, &corners)),
            edges,
            parallel: host.flats.across(&normal).map(|across| (across, span(&normal, posed))),
            host,
            margin: Margin::new(ROUNDOFFS, 0.0, placement.slack * host.scale),
            limit: 0.0,
            side,
            id,
            seeker,
        };
        large.set_limit();
        large
    }

    #[cfg_attr(optimised, inline(always))]
    fn set_limit(&mut self) {
        let limit = self.seeker.limit() * self.host.scale;
        self.limit = if limit < 0.0 { f32::MIN } else { (limit * (1.0 + ERROR)) as f32 };
    }

    /// Lower bounds on the distances of eight shapes, before the margin is taken off.
    #[cfg_attr(optimised, inline(always))]
    fn bounds<S: Simd>(&self, simd: S, shapes: &impl Shapes<S>) -> f32x8<S> {
        let frame = three!(i => splat(simd, &self.frame[i]));
        let [low, high] = self.heights;
        let above = shapes.least(frame[2]) - high;
        let over = above.max(shapes.least(three!(k => -frame[2][k])) + low).max(0.0);
        let [p, q, r] = three!(i => shapes.least(splat(simd, &self.edges[i])) - self.edges[i][3]);
        let beside = p.max(q).max(r).max(0.0);
        let square = over.fma(over, beside * beside).sqrt();

        // Beyond an edge or a corner, the line from the nearest point of the triangle is better.
        let middle = shapes.middle();
        let [x, y, z] = three!(i => dot(frame[i], middle));
        let zero = f32x8::splat(simd, 0.0);
        let (mut shortest, mut way) = (zero + f32::MAX, [zero, zero, z - high]);
        for i in 0..3 {
            let ([a, b], [c, d]) = (self.corners[i], self.corners[(i + 1) % 3]);
            let (along_x, along_y, x, y) = (c - a, d - b, x - a, y - b);
            let per_square = (along_x * along_x + along_y * along_y + 1e-30).recip();
            let share = (x.fma(along_x, y * along_y) * per_square).max(0.0).min(1.0);
            let (x, y) = (share.fma(-along_x, x), share.fma(-along_y, y));
            let squared = x.fma(x, y * y);
            let is_less = squared.simd_lt(shortest);
            shortest = shortest.min(squared);
            (way[0], way[1]) = (is_less.select(x, way[0]), is_less.select(y, way[1]));
        }
        let [p, q, r] = three!(i => way[0].fma(self.corners[i][0], way[1] * self.corners[i][1]));
        let reach = (way[0].abs() + way[1].abs()).fma(self.blur, p.max(q).max(r))
            + (way[2] * low).max(way[2] * high);
        let line = three!(k => dot(way, three!(i => frame[i][k])));
        square.max((shapes.least(line) - reach) / (dot(way, way) + 1e-30).sqrt())
    }
}

/// Eight convex shapes.
trait Shapes<S: Simd> {
    fn middle(&self) -> Vectors<S>;

    /// Where they begin along directions.
    fn least(&self, way: Vectors<S>) -> f32x8<S>;
}

impl<S: Simd> Shapes<S> for Boxes<S> {
    #[cfg_attr(optimised, inline(always))]
    fn middle(&self) -> Vectors<S> {
        self.centre
    }

    #[cfg_attr(optimised, inline(always))]
    fn least(&self, way: Vectors<S>) -> f32x8<S> {
        dot(way, self.centre) - dot(magnitudes(three!(i => dot(self.axes[i], way))), self.half)
    }
}

impl<S: Simd> Shapes<S> for Triangles<S> {
    #[cfg_attr(optimised, inline(always))]
    fn middle(&self) -> Vectors<S> {
        let [a, b, c] = self.corners;
        three!(k => (a[k] + b[k] + c[k]) * (1.0 / 3.0))
    }

    #[cfg_attr(optimised, inline(always))]
    fn least(&self, way: Vectors<S>) -> f32x8<S> {
        least(three!(i => dot(way, self.corners[i])))
    }
}

impl<S: Simd> Target<S> for Large<'_> {
    #[cfg_attr(optimised, inline(always))]
    fn node_bounds(&self, simd: S, node: &Node) -> f32x8<S> {
        self.bounds(simd, &Boxes::load(simd, node)) - self.margin.between(simd, 0.0, &node.reach)
    }

    #[cfg_attr(optimised, inline(always))]
    fn leaf_bounds(&self, simd: S, leaf: &Leaf, reach: f32) -> f32x8<S> {
        self.bounds(simd, &Triangles::load(simd, leaf)) - self.margin.at(reach)
    }

    #[cfg_attr(optimised, inline(always))]
    fn passes_over(&self, node: u32) -> bool {
        self.parallel
            .is_some_and(|(way, own)| gap(own, way.span(self.host, node)) > self.seeker.limit())
    }

    #[cfg_attr(optimised, inline(always))]
    fn limit(&self) -> f32 {
        self.limit
    }

    #[cfg_attr(optimised, inline(always))]
    fn offer(&mut self, id: u32) {
        self.seeker.offer(if self.side == 0 { [self.id, id] } else { [id, self.id] });
        self.set_limit();
    }
}
