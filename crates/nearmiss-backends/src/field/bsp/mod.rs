//! A piecewise linear distance field (Wu and Kobbelt 2003).
//!
//! A BSP tree has a linear function in each leaf. Its planes follow the field: they lie on its
//! creases, and across its curvature. The pieces need not join, so the field may jump by up to
//! twice its error.

mod build;
mod least_squares;
mod polyhedron;

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8, u32x8};
use nearmiss_core::{About, Cut, Family, Params, Unsupported};
use nearmiss_geometry::{Vec3, three};

use self::build::Builder;
use super::region::{Accuracy, Source};
use super::{Field, Method, in_cut};
use crate::lanes::{LANES, Vectors};

#[derive(Clone)]
pub(super) struct Linear {
    accuracy: Accuracy,
    builder: Builder,
}

pub(super) struct Tree {
    nodes: Vec<Node>,
    accuracy: Accuracy,
}

/// A function that is linear but for a constant.
#[derive(Clone, Copy, Default)]
struct Affine {
    gradient: Vec3,
    constant: f64,
}

impl Affine {
    #[inline]
    fn at(&self, point: &Vec3) -> f64 {
        self.gradient.dot(point) + self.constant
    }
}

#[derive(Clone, Copy)]
struct Node {
    /// A leaf's distance, or else the side of the plane: a gradient and a constant.
    function: [f32; 4],
    /// How far ahead the child for the positive side lies. The other is next. Zero for a leaf.
    ahead: u32,
}

impl Node {
    fn new(Affine { gradient, constant }: Affine) -> Self {
        Self {
            function: [gradient.x, gradient.y, gradient.z, constant].map(|x| x as f32),
            ahead: 0,
        }
    }

    #[inline(always)]
    fn affine(&self) -> Affine {
        let [x, y, z, constant] = self.function;
        Affine { gradient: Vec3::new(x.into(), y.into(), z.into()), constant: constant.into() }
    }
}

impl Method for Linear {
    const ABOUT: About = About::new(
        "sdf-bsp",
        Family::Field,
        "a BSP tree with a linear signed distance in each leaf",
    )
    .citing(
        "J. Wu and L. Kobbelt: Piecewise linear approximation of signed distance fields. Proc. \
             Vision, Modeling and Visualization, 2003",
    )
    .departing(&[
        "The default builder is our own, and uses exact gradients; builder=least-squares fits the \
         distances alone, and tries the medial plane and planes across the surface.",
        "We had only the paper's abstract and summaries of it, so neither builder is known to \
         choose planes by the paper's criteria.",
        "The tolerance loosens outside a band around the surface; band=1 holds it everywhere.",
        "The paper describes the field and no collision query. Ours looks up each mesh's \
         vertices, culled by a tree of spheres.",
    ]);
    type Field = Tree;

    fn new(params: &mut Params) -> Self {
        let builders =
            [("gradients", Builder::Gradients), ("least-squares", Builder::LeastSquares)];
        let help = "ours, which averages and clusters the exact gradients; or least-squares fits to \
            the distances, with the best of many planes, which is nearer to the paper and slower";
        let accuracy = Accuracy::read(params);
        Self { accuracy, builder: params.choice("builder", Builder::Gradients, &builders, help) }
    }

    fn build(&self, source: &impl Source, size: Vec3, unit: f64) -> Result<Tree, Unsupported> {
        Ok(build::tree(source, size, self.accuracy.scaled(unit)?, self.builder))
    }
}

impl Tree {
    #[inline(always)]
    fn leaf(&self, point: &Vec3) -> (f64, &Node) {
        let (x, y, z, mut index) = (point.x as f32, point.y as f32, point.z as f32, 0);
        loop {
            let node @ &Node { function: [a, b, c, d], ahead } = &self.nodes[index];
            let value = (a * x + b * y) + (c * z + d);
            if ahead == 0 {
                return (value.into(), node);
            }
            index += std::hint::select_unpredictable(value > 0.0, ahead as usize, 1);
        }
    }

    /// `polygon` is the part of the cut that lies in the node's cell.
    fn add_walls(&self, index: usize, polygon: &[Vec3], walls: &mut Vec<[Vec3; 2]>) {
        let (plane, ahead) = (self.nodes[index].affine(), self.nodes[index].ahead as usize);
        if ahead == 0 || polygon.is_empty() {
            return;
        }
        let (mut sides, mut wall) = ([Vec::new(), Vec::new()], Vec::new());
        for (from, to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            let (here, there) = (plane.at(from), plane.at(to));
            sides[usize::from(here > 0.0)].push(*from);
            if (here > 0.0) != (there > 0.0) {
                let crossing = from.lerp(to, here / (here - there));
                sides.iter_mut().chain([&mut wall]).for_each(|points| points.push(crossing));
            }
        }
        walls.extend(wall.first_chunk());
        self.add_walls(index + 1, &sides[0], walls);
        self.add_walls(index + ahead, &sides[1], walls);
    }
}

impl Field for Tree {
    #[inline(always)]
    fn values<S: Simd>(&self, simd: S, points: Vectors<S>) -> f32x8<S> {
        // The points go down side by side, and each stays put once it has arrived.
        let (mut indices, zero) = (u32x8::splat(simd, 0), u32x8::splat(simd, 0));
        loop {
            let (mut functions, mut aheads) = ([0.0; 4 * LANES], [0; LANES]);
            for (lane, index) in indices.to_array().into_iter().enumerate() {
                let node = &self.nodes[index as usize];
                functions[4 * lane..][..4].copy_from_slice(&node.function);
                aheads[lane] = node.ahead;
            }
            let halves = functions.as_chunks::<16>().0;
            let (low, high) = (
                f32x4::load_four_interleaved(simd, &halves[0]),
                f32x4::load_four_interleaved(simd, &halves[1]),
            );
            let [x, y, z] = three!(k => low[k].combine(high[k]) * points[k]);
            let values = (x + y) + (z + low[3].combine(high[3]));
            let aheads = u32x8::load_array(simd, aheads);
            if aheads.simd_eq(zero).all_true() {
                return values;
            }
            indices += values.simd_gt(0.0).select(aheads, aheads.min(1));
        }
    }

    #[inline(always)]
    fn slope(&self, point: &Vec3) -> (f64, Vec3) {
        let (value, leaf) = self.leaf(point);
        (value, leaf.affine().gradient)
    }

    #[inline(always)]
    fn accuracy(&self) -> Accuracy {
        self.accuracy
    }

    fn memory_bytes(&self) -> usize {
        size_of_val(&*self.nodes)
    }

    fn walls(&self, cut: Cut, size: Vec3) -> Vec<[Vec3; 2]> {
        let ([u, v], mut walls) = ([1, 2].map(|step| size[(cut.axis + step) % 3]), Vec::new());
        self.add_walls(
            0,
            &[(0.0, 0.0), (u, 0.0), (u, v), (0.0, v)].map(|(u, v)| in_cut(cut, u, v)),
            &mut walls,
        );
        walls
    }
}

#[cfg(test)]
mod tests {
    use nearmiss_geometry::Pose;

    use super::super::adf::Adaptive;
    use super::super::value;
    use super::*;

    #[test]
    fn the_inside_of_a_wedge_needs_few_leaves_at_any_rotation_and_an_octree_many() {
        for turn in [[0.0, 0.0, 0.0, 1.0], [0.3, 0.1, 0.7, 0.6], [0.9, -0.2, 0.4, 0.1]] {
            let pose = Pose::new(Vec3::zeros(), turn).unwrap();
            let faces = [Vec3::new(0.6, 0.8, 0.0), Vec3::new(0.6, -0.8, 0.0)]
                .map(|normal| pose.rotate(&normal));
            let wedge = |point: Vec3| {
                let [a, b] = faces.map(|normal| (normal.dot(&point.add_scalar(-0.47)), normal));
                if a.0 > b.0 { a } else { b }
            };
            let ((linear, _), (adaptive, _)) =
                (Params::defaults(Linear::new), Params::defaults(Adaptive::new));
            let tree = linear.build(&wedge, Vec3::repeat(1.0), 0.1).unwrap();
            let fitted = Linear { builder: Builder::LeastSquares, ..linear.clone() };
            let fitted = fitted.build(&wedge, Vec3::repeat(1.0), 0.1).unwrap();
            assert!(tree.nodes.len().max(fitted.nodes.len()) <= 7, "{} nodes", tree.nodes.len());
            assert!(
                (value(&tree, &Vec3::new(0.4, 0.45, 0.5)) - wedge(Vec3::new(0.4, 0.45, 0.5)).0)
                    .abs()
                    < 3e-4
            );
            assert!(
                adaptive.build(&wedge, Vec3::repeat(1.0), 0.1).unwrap().memory_bytes()
                    > 100 * tree.memory_bytes()
            );
        }
    }
}
