//! The triangles of a mesh that may be near to a [`Bound`].

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use nearmiss_geometry::{Pose, Probe, Vec3, dispatch, rounding_slack};

use super::Mesh;
use super::dive::{Target, dive};
use super::lanes::{Boxes, Triangles, dot, gaps_to_box, greatest, least, positive_squared, three};

use super::tree::{Leaf, Node};
use crate::kernels::bound::{BLUR, Block, Bound, Bounds};
use crate::kernels::fused::Fused;

/// Takes a triangle, and gives the distance beyond which no other is wanted. Below 0, none is.
pub(crate) type Offer<'a> = &'a mut dyn FnMut(u32) -> f64;

struct Near<'a> {
    /// In its first lane.
    block: Block,
    scale: f64,
    limit: f32,
    offer: Offer<'a>,
}

impl Mesh {
    /// Offers each triangle that may be within `limit` of a bound in its own frame, about the
    /// nearest first. Gives the boxes and the triangles that it tested.
    #[inline(never)]
    pub(crate) fn near(&self, bound: &Bound, limit: f64, offer: Offer) -> [usize; 2] {
        let side = self.surface();
        let (tree, scale) = (side.tree, side.tree.scale);
        let mut near = Near { block: Block::default(), scale, limit: 0.0, offer };
        let slack = rounding_slack(tree.reach + bound.centre().abs().sum()) * scale;
        let placed = (&bound.frame, (bound.centre() - tree.centre) * scale);
        near.block.set(0, placed, &bound.sizes(scale), slack as f32 + 1e-12);
        near.set_limit(limit);
        dispatch!(side.level, simd => dive(simd, tree, tree.root(), &mut near))
    }

    /// Whether it holds a point, once its holes are capped.
    pub(crate) fn encloses(&self, point: &Vec3, probe: &mut impl Probe) -> bool {
        self.inside().is_ok_and(|it| it.holds(&Pose::IDENTITY, point, probe))
    }

    /// Whether triangles had to be added to close it.
    pub(crate) fn has_holes(&self) -> bool {
        self.inside()
            .is_ok_and(|it| it.shells.mesh.triangle_count() > self.geometry().triangle_count())
    }
}

impl Near<'_> {
    #[cfg_attr(optimised, inline(always))]
    fn set_limit(&mut self, limit: f64) {
        // No bound is as low as NaN, not even that of a shape too large for `f32`.
        self.limit =
            if limit < 0.0 { f32::NAN } else { (limit * self.scale) as f32 * (1.0 + BLUR) };
    }
}

impl<S: Simd> Target<S> for Near<'_> {
    #[cfg_attr(optimised, inline(always))]
    fn node_bounds(&self, simd: S, node: &Node) -> f32x8<S> {
        let Boxes { centre, axes: [x, y, z], half: [long, wide, thin] } = Boxes::load(simd, node);
        self.block.one(simd, 0).gap(&Bounds {
            boxes: Boxes { centre, axes: [y, z, x], half: [wide, thin, long] },
            disc: f32x8::splat(simd, 0.0),
            ball: f32x8::load_array_ref(simd, &node.reach) * BLUR,
        })
    }

    /// Along the bound's faces, each triangle's normal, the way to its middle, and the lines across
    /// z and each of its edges.
    #[cfg_attr(optimised, inline(always))]
    fn leaf_bounds(&self, simd: S, leaf: &Leaf, reach: f32) -> f32x8<S> {
        let (bound, triangles) = (self.block.one(simd, 0), Triangles::load(simd, leaf));
        let corners = three!(c => bound.boxes.local(triangles.corners[c]));
        let spans = [
            three!(k => least(three!(c => corners[c][k]))),
            three!(k => greatest(three!(c => corners[c][k]))),
        ];
        let faces = gaps_to_box(spans, bound.outer().half);
        let faces = positive_squared(faces).sqrt() + greatest(faces).min(0.0);

        let normal = three!(i => dot(bound.boxes.axes[i], triangles.normal));
        let heights = three!(c => dot(normal, corners[c]));
        let mut finer = least(heights).max(-greatest(heights)) - bound.extent(normal);

        let middle = three!(k => (corners[0][k] + corners[1][k] + corners[2][k]) * (1.0 / 3.0));
        let way = bound.outwards(middle);
        finer = finer.max(least(three!(c => dot(way, corners[c]))) - bound.extent(way));

        for c in 0..3 {
            let (from, to) = (corners[c], corners[(c + 1) % 3]);
            let (x, y) = (to[1] - from[1], from[0] - to[0]);
            let length = x.fma(x, y.fma(y, 1e-30)).sqrt();
            let heights = three!(c => x.fma(corners[c][0], y * corners[c][1]));
            let width = x.abs().fma(bound.boxes.half[0], y.abs() * bound.boxes.half[1]);
            finer =
                finer.max((least(heights).max(-greatest(heights)) - width) / length - bound.disc);
        }
        faces.max(finer) - (bound.ball + reach * BLUR)
    }

    #[cfg_attr(optimised, inline(always))]
    fn limit(&self) -> f32 {
        self.limit
    }

    #[cfg_attr(optimised, inline(always))]
    fn offer(&mut self, id: u32) {
        let limit = (self.offer)(id);
        self.set_limit(limit);
    }
}
