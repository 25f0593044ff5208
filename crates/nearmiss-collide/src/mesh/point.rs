//! A point against one tree: the nearest point of its mesh, and the crossings of a ray.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, mask32x8};
use nearmiss_geometry::Probe;
use nearmiss_geometry::solid::upward_crossing;
use nearmiss_geometry::{Pose, Vec3, closest_point_on_triangle, rounding_slack};

use super::lanes::{
    Boxes, SetLanes, Triangles, Vectors, count, dot, dot_plus, greatest, in_use, least, magnitudes,
    minus, nearest_lane, one_sided, positive_squared, splat, three,
};
use super::placement::Margin;
use super::tree::{LEAF, Leaf, Side};
use crate::fused::Fused;
use nearmiss_geometry::dispatch;

/// A branch has at least a tenth fewer triangles than its parent, so no tree is deeper than 210
/// binary levels, and each of those leaves at most one task waiting.
const STACK: usize = 256;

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
        let mut best =
            Nearest { side: self, point, squared: f64::INFINITY, found: (*point, 0), limit };
        if local.amax() > REMOTE {
            (0..self.mesh.triangle_count() as u32).for_each(|id| best.offer(id));
            probe.triangle_tests(self.mesh.triangle_count());
        } else {
            let [boxes, triangles] = best.search(local.cast().into(), margin);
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
    #[inline(always)]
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
    squared: f64,
    found: (Vec3, u32),
    /// A lower bound above this, in the tree's unit, rules a triangle out.
    limit: f32,
}

impl Nearest<'_> {
    #[inline(never)]
    fn offer(&mut self, id: u32) {
        let candidate = closest_point_on_triangle(&self.side.mesh.triangle(id), self.point);
        let squared = (candidate - self.point).norm_squared();
        if squared < self.squared {
            (self.squared, self.found) = (squared, (candidate, id));
            self.limit = ((squared.sqrt() * self.side.tree.scale) as f32).next_up();
        }
    }

    /// Gives the boxes and the triangles that it tested.
    #[inline(never)]
    fn search(&mut self, point: [f32; 3], margin: Margin) -> [usize; 2] {
        dispatch!(self.side.level, simd => self.dive(simd, splat(simd, &point), margin))
    }

    #[inline(always)]
    fn dive<S: Simd>(&mut self, simd: S, point: Vectors<S>, margin: Margin) -> [usize; 2] {
        let (tree, mut tests) = (self.side.tree, [0; 2]);
        let (mut stack, mut waiting, mut link) = ([(0.0, 0); STACK], 0, tree.root());
        loop {
            if link & LEAF == 0 {
                let node = &tree.nodes[link as usize];
                let (boxes, used) = (Boxes::load(simd, node), in_use(simd, &node.links));
                let bounds = positive_squared(minus(magnitudes(boxes.local(point)), boxes.half))
                    .sqrt()
                    - margin.between(simd, 0.0, &node.reach);
                let near = used & bounds.simd_le(self.limit);
                tests[0] += count(used);
                if let Some(first) = nearest_lane(bounds, near) {
                    let bounds = bounds.to_array();
                    for lane in SetLanes::of(near & !mask32x8::from_bitmask(simd, 1 << first)) {
                        stack[waiting] = (bounds[lane], node.links[lane]);
                        waiting += 1;
                    }
                    link = node.links[first];
                    continue;
                }
            } else {
                let leaf = tree.leaf(link);
                let (bounds, mut untested) = (
                    leaf_bounds(simd, leaf, point) - margin.at(tree.leaf_reach(link)),
                    in_use(simd, &leaf.ids),
                );
                tests[1] += count(untested);
                while let Some(lane) = nearest_lane(bounds, untested & bounds.simd_le(self.limit)) {
                    untested &= !mask32x8::from_bitmask(simd, 1 << lane);
                    self.offer(leaf.ids[lane]);
                }
            }
            let Some(next) = stack[..waiting].iter().rposition(|&(bound, _)| bound <= self.limit)
            else {
                return tests;
            };
            (waiting, link) = (next, stack[next].1);
        }
    }
}

/// The gaps along the normal, and along the line to the nearest point of the edges. Any line gives
/// a lower bound on the distance, and one of these two gives the distance itself.
#[inline(always)]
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
