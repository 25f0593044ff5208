//! The chance that two nodes hold an intersection (Klein and Zachmann 2003).
//!
//! It is the greatest over x of P(at least x cells are shared) · (1 − (1 − LB)ˣ), where LB stands
//! for the chance that one shared cell holds an intersection. Surfaces are flatter in smaller
//! boxes, so LB grows with depth: it is the two nodes' depths over the two trees'.

use nearmiss_geometry::{Mat3, Pose};

use super::bins::{Bins, ByShared};
use super::cells::Grid;
use super::tree::Tree;
use crate::randomized::halves::level;

/// Two trees, and the tables that score their nodes.
pub(crate) struct Estimator {
    pub(super) trees: [Tree; 2],
    bins: Bins,
    /// 1 − (1 − LB)ˣ, by the sum of the nodes' depths.
    any_meets: Box<[ByShared]>,
    /// The share of a box's side that one cell takes.
    cell: f64,
}

/// Carries one tree's boxes into the other's frame, each as the aligned box around it.
pub(super) struct Realignment {
    pose: Pose,
    magnitude: Mat3,
}

impl Realignment {
    /// Into A's frame, and into B's.
    pub(super) fn both(pose: &Pose) -> [Self; 2] {
        [*pose, pose.inverse()].map(|pose| Self { pose, magnitude: pose.rotation().abs() })
    }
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
            cell: (grid.side as f64).recip(),
            trees,
        }
    }

    /// `None` if either node is expected to have no possible collision cell in the overlap.
    #[inline]
    pub(super) fn score(&self, nodes: [usize; 2], into: &[Realignment; 2]) -> Option<f32> {
        let cells = |side: usize| {
            let [own, other] = [side, 1 - side].map(|side| &self.trees[side].nodes[nodes[side]]);
            let (centre, half) =
                (into[side].pose.apply(&other.centre), into[side].magnitude * other.half);
            Some(own.cells_within(&centre, &half, self.cell)).filter(|&cells| cells > 0)
        };
        let at_least = self.bins.at_least(cells(0)?, cells(1)?);
        let any_meets = &self.any_meets[(level(nodes[0]) + level(nodes[1])) as usize];
        Some(
            at_least
                .iter()
                .zip(any_meets)
                .map(|(shared, meets)| shared * meets)
                .fold(0.0, f32::max),
        )
    }

    pub(super) fn memory_bytes(&self) -> usize {
        let trees: usize = self.trees.iter().map(|tree| size_of_val(&*tree.nodes)).sum();
        trees + self.bins.memory_bytes() + size_of_val(&*self.any_meets)
    }
}
