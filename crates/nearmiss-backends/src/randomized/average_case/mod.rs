//! Average-case collision detection with ADB-trees (Klein and Zachmann 2003).
//!
//! A node keeps a box, and how many cells of that box are well filled with surface. From two such
//! counts follows the chance that two nodes hold an intersection. The likeliest pair is opened
//! first, and enough likely pairs make a collision. No triangle is kept, so the answer can be wrong
//! either way.

mod bins;
mod cells;
mod pieces;
mod score;
mod tree;

use std::collections::BinaryHeap;
use std::hint::select_unpredictable;
use std::time::{Duration, Instant};

use fearless_simd::{Level, Simd};
use nearmiss_core::{
    About, Backend, Capabilities, Family, Guarantee, Intersect, Meshes, PairBackend, Params, Probe,
    Query, Scene, Unsupported,
};
use nearmiss_geometry::{Mesh, Pose, dispatch};

use super::halves::children;
use crate::lanes::set_bits;
use cells::Grid;
use score::{Estimator, Realignment};
use tree::Tree;

/// A reading of the clock costs about as much as an opening, so it is taken once in this many
/// openings.
const OPENINGS_PER_READING: u32 = 4;

#[derive(Clone)]
pub(super) struct AverageCase {
    p_min: f64,
    k_min: u32,
    grid: Grid,
    leaf_size: usize,
    longest_edge: f64,
    pair_budget: u64,
    time_budget: Option<Duration>,
}

/// A pair of nodes that waits to be opened: the bits of its score plus one, above the two nodes.
/// Floats that are not negative have the order of their bits.
type Waiting = u128;

impl Backend for AverageCase {
    const ABOUT: About = About::new(
        "average-case",
        Family::Randomized,
        "estimates the chance of a collision from how full boxes are",
    )
    .citing(
        "J. Klein and G. Zachmann: Time-critical collision detection using an average-case \
                 approach. Proc. ACM VRST, 2003",
    )
    .departing(&[
        "A cell counts once it holds a tenth of its largest flat section; fill=1 is the paper's \
         rule, by which a smooth surface fills no cell.",
        "Cells are cubes, and large triangles are cut first, so that both boxes of a pair have \
         like cells. With cell_shape=box and longest_edge=0 each node's own box is divided, and \
         flat faces and coarse meshes are missed.",
        "We did not have the paper's text. The lower bound LB is our choice: the depths of the \
         two nodes over those of the two trees. A score considers at most eight shared cells.",
    ]);

    fn new(params: &mut Params) -> Self {
        let (p_min, k_min) = params.at_query_time(|params| {
            let help = "the score at which a pair of nodes counts as colliding";
            let p_min = params.number("p_min", 0.8, 0.0..=1.0, help);
            (
                p_min,
                params.integer("k_min", 5, 1..=1_000_000, "how many such pairs make a collision"),
            )
        });
        let help =
            "the surface that a cell must hold to count, as a share of its largest flat section";
        let fill = params.number("fill", 0.1, 0.0..=1.0, help);
        let side =
            params.integer("cells", 8, 1..=12, "the cells along each side of a box") as usize;
        let leaf_size =
            params.integer("leaf_size", 1, 1..=1024, "the fewest triangles that a leaf stands for")
                as usize;
        let help =
            "cubes, which divide the cube around a node's box, or cells as oblong as that box";
        let cubes = params.choice("cell_shape", true, &[("cube", true), ("box", false)], help);
        let help = "triangles are cut until no edge is longer than this fraction of the smaller \
            diagonal, so that both trees reach boxes of one size; 0 cuts none";
        let longest_edge = params.number("longest_edge", 0.05, 0.0..=1.0, help);
        let help = "stop once this many pairs of nodes are scored; 0 for no limit";
        let pairs =
            params.at_query_time(|params| params.integer("pair_budget", 0, 0..=u32::MAX, help));
        let help = "stop after this many microseconds, which makes the answers depend on the \
            clock; 0 for no limit";
        let time =
            params.at_query_time(|params| params.number("time_budget_us", 0.0, 0.0..=1e9, help));
        Self {
            p_min,
            k_min,
            grid: Grid { side, fill, cubes },
            leaf_size,
            longest_edge,
            pair_budget: if pairs == 0 { u64::MAX } else { pairs.into() },
            time_budget: (time > 0.0).then(|| Duration::from_nanos((time * 1e3) as u64)),
        }
    }

    fn capabilities(claim: &mut Capabilities<Self>) {
        claim.intersect();
    }

    fn guarantee(&self, _: Query, _: Option<&Scene>) -> Guarantee {
        Guarantee::Approximate
    }

    fn reads_the_clock(&self) -> bool {
        self.time_budget.is_some()
    }
}

impl PairBackend for AverageCase {
    type Model = Estimator;
    type Scratch = BinaryHeap<Waiting>;

    fn build(&self, Meshes { a, b, .. }: Meshes) -> Result<Estimator, Unsupported> {
        let tree = |mesh| self.tree(mesh, a.diagonal().min(b.diagonal()));
        Ok(Estimator::new(rayon::join(|| tree(a), || tree(b)).into(), self.grid))
    }

    fn update(
        &self,
        estimator: &mut Estimator,
        Meshes { a, b, deform, .. }: Meshes,
    ) -> Result<(), Unsupported> {
        // A count cannot be refitted, so a mesh that deforms gets a new tree, and the other keeps
        // its own.
        let mut renewed = |side: usize, mesh| match deform[side] {
            true => self.tree(mesh, a.diagonal().min(b.diagonal())),
            false => std::mem::take(&mut estimator.trees[side]),
        };
        *estimator = Estimator::new([renewed(0, a), renewed(1, b)], self.grid);
        Ok(())
    }

    fn memory_bytes(&self, estimator: &Estimator) -> usize {
        estimator.memory_bytes()
    }
}

impl Intersect for AverageCase {
    fn intersect(
        &self,
        estimator: &Estimator,
        pose: &Pose,
        queue: &mut Self::Scratch,
        probe: &mut impl Probe,
    ) -> bool {
        let (is_hit, scored) = self.search(estimator, pose, queue);
        probe.volume_tests(scored as usize);
        is_hit
    }
}

impl AverageCase {
    fn tree(&self, mesh: &Mesh, smaller_diagonal: f64) -> Tree {
        let pieces = pieces::cut(mesh, self.longest_edge * smaller_diagonal);
        Tree::new(&pieces, self.grid, self.leaf_size)
    }

    /// The answer, and the pairs that it scored.
    #[inline(never)]
    fn search(
        &self,
        estimator: &Estimator,
        pose: &Pose,
        queue: &mut BinaryHeap<Waiting>,
    ) -> (bool, u64) {
        dispatch!(Level::new(), simd => self.search_with(simd, estimator, pose, queue))
    }

    /// The order of the search depends on neither threshold, so raising one never turns a miss into
    /// a hit.
    #[inline(always)]
    fn search_with<S: Simd>(
        &self,
        simd: S,
        estimator: &Estimator,
        pose: &Pose,
        queue: &mut BinaryHeap<Waiting>,
    ) -> (bool, u64) {
        let clock = self.time_budget.map(|budget| (Instant::now(), budget));
        let (into, [a, b]) = (Realignment::new(simd, &estimator.trees, pose), &estimator.trees);
        let (mut likely, mut scored, mut opened) = (0, 0, 0_u32);
        let mut next = [[0; 2]; 2];
        queue.clear();
        loop {
            // A node that stays as it is fills two lanes, of which one counts.
            let distinct: u64 = if next[0][0] == next[0][1] { 0b0011 } else { 0b1111 }
                & if next[1][0] == next[1][1] { 0b0101 } else { 0b1111 };
            let cells = estimator.cells(simd, next, &into);
            let overlapping = (0..4).map(|it| u64::from(cells[it].min(cells[4 + it]) > 0) << it);
            // The likeliest pair so far is kept out of the queue, since it is often the next.
            let mut best: Waiting = 0;
            for pair in set_bits(distinct & overlapping.sum::<u64>()) {
                let order = u64::from((distinct & ((2 << pair) - 1)).count_ones());
                if scored + order > self.pair_budget {
                    break;
                }
                let nodes = [next[0][pair / 2 % 2], next[1][pair % 2]];
                let score = estimator.score(simd, nodes, [cells[pair % 4], cells[4 + pair % 4]]);
                likely += u32::from(f64::from(score) >= self.p_min);
                if likely == self.k_min {
                    return (true, scored + order);
                }
                if !(a.is_leaf(nodes[0]) && b.is_leaf(nodes[1])) {
                    let waiting = u128::from(score.to_bits() + 1) << 64
                        | u128::from((nodes[0] as u64) << 32 | nodes[1] as u64);
                    if best != 0 {
                        queue.push(best.min(waiting));
                    }
                    best = best.max(waiting);
                }
            }
            scored += u64::from(distinct.count_ones());
            if scored > self.pair_budget {
                return (likely > 0, self.pair_budget);
            }
            if best == 0 {
                let Some(top) = queue.pop() else { return (false, scored) };
                best = top;
            } else if let Some(mut top) = queue.peek_mut().filter(|top| **top > best) {
                std::mem::swap(&mut best, &mut top);
            }
            opened = opened.wrapping_add(1);
            if opened % OPENINGS_PER_READING == 0
                && clock.is_some_and(|(start, budget)| start.elapsed() >= budget)
            {
                return (likely > 0, scored);
            }
            next = open(&estimator.trees, [(best >> 32) as u32 as usize, best as u32 as usize]);
        }
    }
}

/// The nodes of each side that take a pair's place. The model gives both boxes cells of one size,
/// so a box under half as long as the other waits for it.
#[inline(always)]
fn open(trees: &[Tree; 2], nodes: [usize; 2]) -> [[usize; 2]; 2] {
    let length = |side: usize| f64::from(trees[side].nodes[nodes[side]].length) * trees[side].unit;
    let is_leaf = |side: usize| trees[side].is_leaf(nodes[side]);
    [0, 1].map(|side| {
        let waits = is_leaf(side) | (!is_leaf(1 - side) & (2.0 * length(side) < length(1 - side)));
        select_unpredictable(waits, [nodes[side]; 2], children(nodes[side]))
    })
}
