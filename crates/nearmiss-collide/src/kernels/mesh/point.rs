//! A point against one tree: the nearest point of its mesh, and the crossings of a ray.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use nearmiss_geometry::Probe;
use nearmiss_geometry::solid::upward_crossing;
use nearmiss_geometry::{Pose, Vec3, closest_point_on_triangle, rounding_slack};

use super::dive::{STACK, Target, dive};
use super::lanes::{
    Boxes, SetLanes, Triangles, Vectors, count, dot, dot_plus, greatest, in_use, least, magnitudes,
    minus, one_sided, positive_squared, splat, three,
};
use super::placement::Margin;
use super::tree::{LEAF, Leaf, Node, Side};
use crate::kernels::fused::Fused;
use nearmiss_geometry::dispatch;

/// Beyond this many of the tree's units, squares could overflow `f32`.
const REMOTE: f64 = 1e15;

impl Side<'_> {
    /// A point of the mesh's own frame in the tree's, and the margin for tests on it.
    ///
    /// A point is a box of no size, so the bounds of [`placement`](super::placement) hold with τ as
    /// its distance from the centre.
    #[inline]
    fn locate(&self, point: &Vec3, shift: f64) -> (Vec3, Margin) {
        let local = (point - self.tree.centre) * self.tree.scale;
        let slack = rounding_slack(2.0 * self.tree.reach + shift) * self.tree.scale;
        (local, Margin::new(192.0, local.norm(), slack))
    }

    /// The nearest point of the mesh, which is known to be no further than `within`, and its
    /// triangle.
    #[inline(never)]
    pub(super) fn nearest(&self, point: &Vec3, within: f64, probe: &mut impl Probe) -> (Vec3, u32) {
        let (local, margin) = self.locate(point, 0.0);
        let limit = ((within * self.tree.scale) as f32).next_up();
        let mut best = Nearest {
            side: self,
            point,
            local: local.cast().into(),
            margin,
            squared: f64::INFINITY,
            found: (*point, 0),
            limit,
        };
        if local.amax() > REMOTE {
            (0..self.mesh.triangle_count() as u32).for_each(|id| best.try_triangle(id));
            probe.triangle_tests(self.mesh.triangle_count());
        } else {
            let [boxes, triangles] = best.search();
            probe.volume_tests(boxes);
            probe.triangle_tests(triangles);
        }
        best.found
    }

    /// Reports the [`upward_crossing`] of each triangle, as `pose` places it, that a ray straight
    /// up may meet.
    #[inline]
    pub(super) fn cast(
        &self,
        pose: &Pose,
        point: &Vec3,
        probe: &mut impl Probe,
        found: &mut dyn FnMut(u32, i32),
    ) {
        let [boxes, triangles] = self.cast_counting(pose, point, found);
        probe.volume_tests(boxes);
        probe.triangle_tests(triangles);
    }

    #[inline(never)]
    fn cast_counting(
        &self,
        pose: &Pose,
        point: &Vec3,
        found: &mut dyn FnMut(u32, i32),
    ) -> [usize; 2] {
        let (local, margin) = self.locate(&pose.inverse().apply(point), pose.translation().norm());
        let axes: [[f32; 3]; 3] = three!(i => three!(k => pose.rotation()[(i, k)] as f32));
        let cross = &mut |id: u32| {
            found(id, upward_crossing(&pose.apply_triangle(&self.mesh.triangle(id)), point))
        };
        dispatch!(self.level, simd => self.along_ray(simd, local.cast().into(), &axes, margin, cross))
    }

    /// Offers each triangle that the ray along the last of `axes` may meet.
    #[cfg_attr(optimised, inline(always))]
    fn along_ray<S: Simd>(
        &self,
        simd: S,
        from: [f32; 3],
        axes: &[[f32; 3]; 3],
        margin: Margin,
        offer: &mut dyn FnMut(u32),
    ) -> [usize; 2] {
        let (from, axes) = (splat(simd, &from), three!(i => splat(simd, &axes[i])));
        let (mut stack, mut waiting, mut tests) = ([0; STACK], 1, [0; 2]);
        stack[0] = self.tree.root();
        while waiting > 0 {
            waiting -= 1;
            let link = stack[waiting];
            if link & LEAF != 0 {
                let leaf = self.tree.leaf(link);
                let offsets = three!(c => minus(Triangles::load(simd, leaf).corners[c], from));
                let aside = one_sided(three!(c => dot(axes[0], offsets[c])))
                    .max(one_sided(three!(c => dot(axes[1], offsets[c]))));
                tests[1] += count(in_use(simd, &leaf.ids));
                for lane in SetLanes::of(
                    in_use(simd, &leaf.ids) & aside.simd_le(margin.at(self.tree.leaf_reach(link))),
                ) {
                    offer(leaf.ids[lane]);
                }
                continue;
            }
            let node = &self.tree.nodes[link as usize];
            let boxes = Boxes::load(simd, node);
            let (start, way, half) =
                (boxes.local(from), three!(i => dot(boxes.axes[i], axes[2])), boxes.half);
            let slope = magnitudes(way);
            // The ray misses if it leaves a face's side, or if it passes beside the box as seen
            // along an axis.
            let leaving = three!(i => (start[i] * way[i]).simd_ge(0.0).select(start[i].abs() - half[i], -half[i]));
            let beside = three!(i => {
                let (j, k) = ((i + 1) % 3, (i + 2) % 3);
                start[j].fms(way[k], start[k] * way[j]).abs() - half[j].fma(slope[k], half[k] * slope[j])
            });
            let near = greatest(leaving).max(greatest(beside)).simd_le(margin.between(
                simd,
                0.0,
                &node.reach,
            ));
            tests[0] += count(in_use(simd, &node.links));
            for lane in SetLanes::of(near & in_use(simd, &node.links)) {
                stack[waiting] = node.links[lane];
                waiting += 1;
            }
        }
        tests
    }
}

struct Nearest<'a> {
    side: &'a Side<'a>,
    point: &'a Vec3,
    /// The same in the tree's frame.
    local: [f32; 3],
    margin: Margin,
    squared: f64,
    found: (Vec3, u32),
    /// A lower bound above this, in the tree's unit, rules a triangle out.
    limit: f32,
}

impl Nearest<'_> {
    #[inline(never)]
    fn try_triangle(&mut self, id: u32) {
        let candidate = closest_point_on_triangle(&self.side.mesh.triangle(id), self.point);
        let squared = (candidate - self.point).norm_squared();
        if squared < self.squared {
            (self.squared, self.found) = (squared, (candidate, id));
            self.limit = ((squared.sqrt() * self.side.tree.scale) as f32).next_up();
        }
    }

    #[inline(never)]
    fn search(&mut self) -> [usize; 2] {
        dispatch!(self.side.level, simd => dive(simd, self.side.tree, self.side.tree.root(), self))
    }
}

impl<S: Simd> Target<S> for Nearest<'_> {
    #[cfg_attr(optimised, inline(always))]
    fn node_bounds(&self, simd: S, node: &Node) -> f32x8<S> {
        let boxes = Boxes::load(simd, node);
        let beyond = minus(magnitudes(boxes.local(splat(simd, &self.local))), boxes.half);
        positive_squared(beyond).sqrt() - self.margin.between(simd, 0.0, &node.reach)
    }

    #[cfg_attr(optimised, inline(always))]
    fn leaf_bounds(&self, simd: S, leaf: &Leaf, reach: f32) -> f32x8<S> {
        leaf_bounds(simd, leaf, splat(simd, &self.local)) - self.margin.at(reach)
    }

    #[cfg_attr(optimised, inline(always))]
    fn limit(&self) -> f32 {
        self.limit
    }

    #[cfg_attr(optimised, inline(always))]
    fn offer(&mut self, id: u32) {
        self.try_triangle(id);
    }
}

/// The gaps along the normal, and along the line to the nearest point of the edges. Any line gives
/// a lower bound on the distance, and one of these two gives the distance itself.
#[cfg_attr(optimised, inline(always))]
fn leaf_bounds<S: Simd>(simd: S, leaf: &Leaf, point: Vectors<S>) -> f32x8<S> {
    let Triangles { corners, normal } = Triangles::load(simd, leaf);
    let (offsets, tiny) = (three!(c => minus(corners[c], point)), f32x8::splat(simd, 1e-30));
    let (mut shortest, mut line) = (f32x8::splat(simd, f32::MAX), offsets[0]);
    for c in 0..3 {
        let edge = minus(corners[(c + 1) % 3], corners[c]);
        let share = (-dot(offsets[c], edge) / dot_plus(edge, edge, tiny)).max(0.0).min(1.0);
        let towards = three!(k => edge[k].fma(share, offsets[c][k]));
        let squared = dot_plus(towards, towards, tiny);
        let shorter = squared.simd_lt(shortest);
        (shortest, line) =
            (shortest.min(squared), three!(k => shorter.select(towards[k], line[k])));
    }
    (least(three!(c => dot(line, offsets[c]))) / shortest.sqrt()).max(dot(normal, offsets[0]).abs())
}
