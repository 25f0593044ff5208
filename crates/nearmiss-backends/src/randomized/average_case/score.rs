//! The chance that two nodes hold an intersection (Klein and Zachmann 2003).
//!
//! It is the greatest over x of P(at least x cells are shared) · (1 − (1 − LB)ˣ), where LB stands
//! for the chance that one shared cell holds an intersection. Surfaces are flatter in smaller
//! boxes, so LB grows with depth: it is the two nodes' depths over the two trees'.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8};
use nearmiss_geometry::{Pose, three};

use super::bins::{Bins, ByShared};
use super::cells::Grid;
use super::tree::{Node, Tree};
use crate::lanes::{LANES, Vectors};
use crate::randomized::halves::level;

/// Two trees, and the tables that score their nodes.
pub(crate) struct Estimator {
    pub(super) trees: [Tree; 2],
    bins: Bins,
    /// 1 − (1 − LB)ˣ, by the sum of the nodes' depths.
    any_meets: Box<[ByShared]>,
    /// The share of a box's side that one cell takes.
    cell: f32,
    cubes: bool,
}

/// Carries one tree's boxes into the other's frame, each as the aligned box around it. The first
/// four lanes go into A's frame, and the others into B's.
pub(super) struct Realignment<S: Simd> {
    turn: [Vectors<S>; 3],
    shift: Vectors<S>,
}

impl<S: Simd> Realignment<S> {
    #[inline(always)]
    pub(super) fn new(simd: S, [a, b]: &[Tree; 2], pose: &Pose) -> Self {
        let (offset, turn) = (pose.apply(&b.centre) - a.centre, pose.rotation());
        let (back, ratio) = (-pose.unrotate(&offset), b.unit / a.unit);
        Self {
            turn: three!(k => three!(j => halves(simd, turn[(k, j)] * ratio, turn[(j, k)] / ratio))),
            shift: three!(k => halves(simd, offset[k] / a.unit, back[k] / b.unit)),
        }
    }
}

#[inline(always)]
fn halves<S: Simd>(simd: S, first: f64, second: f64) -> f32x8<S> {
    let (p, q) = (first as f32, second as f32);
    f32x8::load_array(simd, [p, p, p, p, q, q, q, q])
}

/// One number of two nodes of A and two of B, for the four pairs of them. The first vector has A's
/// and then B's, and the second has those of their partners.
macro_rules! paired {
    ($simd:expr, $nodes:expr, $node:ident => $field:expr) => {{
        let [a, b, c, d] = $nodes.map(
            #[inline(always)]
            |$node: &Node| $field,
        );
        (
            f32x8::load_array($simd, [a, a, b, b, c, d, c, d]),
            f32x8::load_array($simd, [c, d, c, d, a, a, b, b]),
        )
    }};
}

impl Estimator {
    pub(super) fn new(trees: [Tree; 2], grid: Grid) -> Self {
        let deepest = trees[0].depth() + trees[1].depth();
        let any_meets = |depth: u32| {
            let fails =
                if deepest == 0 { 0.0 } else { 1.0 - f64::from(depth) / f64::from(deepest) };
            let mut all_fail = 1.0;
            std::array::from_fn(|_| {
                all_fail *= fails;
                (1.0 - all_fail) as f32
            })
        };
        Self {
            bins: Bins::new(grid.cells(), trees.each_ref().map(Tree::greatest_count)),
            any_meets: (0..=deepest).map(any_meets).collect(),
            cell: (grid.side as f32).recip(),
            cubes: grid.cubes,
            trees,
        }
    }

    /// The possible collision cells that are expected in the overlaps of two nodes of A with two of
    /// B: four counts for A's, and then four for B's.
    #[inline(always)]
    pub(super) fn cells<S: Simd>(
        &self,
        simd: S,
        [of_a, of_b]: [[usize; 2]; 2],
        Realignment { turn, shift }: &Realignment<S>,
    ) -> [i32; LANES] {
        let [a, b] = self.trees.each_ref().map(|tree| &tree.nodes);
        let nodes = [&a[of_a[0]], &a[of_a[1]], &b[of_b[0]], &b[of_b[1]]];
        let centres = three!(k => paired!(simd, nodes, node => node.centre[k]));
        let halves = three!(k => paired!(simd, nodes, node => node.half[k]));
        let (counts, zero) = (paired!(simd, nodes, node => node.count).0, f32x8::splat(simd, 0.0));
        let sides = halves[0].0.max(halves[1].0).max(halves[2].0);
        let other_sides = halves[0].1.max(halves[1].1).max(halves[2].1);
        // The ratio of volumes is taken axis by axis, so that a flat box has one too.
        let [x, y, z] = three!(k => {
            let [p, q, r] = three!(j => turn[k][j] * centres[j].1);
            let apart = ((p + q) + (r + shift[k]) - centres[k].0).abs();
            let [p, q, r] = three!(j => turn[k][j].abs() * halves[j].1);
            let overlaps = apart.simd_le(halves[k].0 + (p + q + r));
            let (own, other) = if self.cubes {
                (sides, (turn[k][0].abs() + turn[k][1].abs() + turn[k][2].abs()) * other_sides)
            } else {
                (halves[k].0, p + q + r)
            };
            // However thin the other box is, it passes through a layer of cells.
            let other = other.max(own * self.cell);
            let share = ((own + other - apart) * 0.5).min(own).min(other) / own;
            overlaps.select(own.simd_gt(0.0).select(share, zero + 1.0), zero)
        });
        let cells = (counts * x) * (y * z);
        // Not even NaN may index the table.
        (cells.simd_gt(0.0).select(cells, zero).min(counts) + 0.5).to_int::<i32x8<S>>().to_array()
    }

    /// For a pair of nodes with these expected cells.
    #[inline(always)]
    pub(super) fn score<S: Simd>(&self, simd: S, nodes: [usize; 2], [a, b]: [i32; 2]) -> f32 {
        let at_least = f32x8::load_array_ref(simd, self.bins.at_least(a as usize, b as usize));
        let any_meets = &self.any_meets[(level(nodes[0]) + level(nodes[1])) as usize];
        (at_least * f32x8::load_array_ref(simd, any_meets)).reduce_max()
    }

    pub(super) fn memory_bytes(&self) -> usize {
        let trees: usize = self.trees.iter().map(|tree| size_of_val(&*tree.nodes)).sum();
        trees + self.bins.memory_bytes() + size_of_val(&*self.any_meets)
    }
}
