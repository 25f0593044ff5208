//! Average-case collision detection with ADB-trees (Klein and Zachmann 2003).
//!
//! A node keeps a box, and how many cells of that box are well filled with surface. From two such
//! counts follows the chance that two nodes hold an intersection. The likeliest pair is opened
//! first, and enough likely pairs make a collision. No triangle is kept, so the answer can be wrong
//! either way.

mod bins;
mod cells;
mod score;
mod tree;

use std::collections::BinaryHeap;
use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use nearmiss_core::{
    About, Backend, Capabilities, Family, Guarantee, Intersect, Meshes, PairBackend, Params, Probe,
    Query, Scene, Unsupported,
};
use nearmiss_geometry::Pose;

use super::halves::children;
use cells::Grid;
use score::{Estimator, Realignment};
use tree::Tree;

/// A reading of the clock costs about as much as a score, so it is taken once in this many
/// openings.
const OPENINGS_PER_READING: u32 = 4;

#[derive(Clone)]
pub(super) struct AverageCase {
    p_min: f64,
    k_min: u32,
    grid: Grid,
    leaf_size: usize,
    pair_budget: u64,
    time_budget: Option<Duration>,
}

/// A pair of nodes that waits to be opened.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Waiting {
    /// The bits of the score. Floats that are not negative have the order of their bits.
    score: u32,
    nodes: [u32; 2],
}

impl Backend for AverageCase {
    const ABOUT: About = About::new(
        "average-case",
        Family::Randomized,
        "estimates the chance of a collision from how full boxes are",
    )
    .citing(
        "J. Klein and G. Zachmann: Time-critical collision detection using an average-case \
                 approach. Proc. ACM VRST, 2003",
    );

    fn new(params: &mut Params) -> Self {
        let (p_min, k_min) = params.at_query_time(|params| {
            let help = "the score at which a pair of nodes counts as colliding";
            let p_min = params.number("p_min", 0.95, 0.0..=1.0, help);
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
            grid: Grid { side, fill },
            leaf_size,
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
        let tree = |mesh| Tree::new(mesh, self.grid, self.leaf_size);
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
            true => Tree::new(mesh, self.grid, self.leaf_size),
            false => Tree { nodes: std::mem::take(&mut estimator.trees[side].nodes) },
        };
        *estimator = Estimator::new([renewed(0, a), renewed(1, b)], self.grid);
        Ok(())
    }

    fn memory_bytes(&self, estimator: &Estimator) -> usize {
        estimator.memory_bytes()
    }
}

impl Intersect for AverageCase {
    /// The order of the search depends on neither threshold, so raising one never turns a miss into
    /// a hit.
    fn intersect(
        &self,
        estimator: &Estimator,
        pose: &Pose,
        queue: &mut Self::Scratch,
        probe: &mut impl Probe,
    ) -> bool {
        let clock = self.time_budget.map(|budget| (Instant::now(), budget));
        let (into, [a, b]) = (Realignment::both(pose), &estimator.trees);
        let (mut likely, mut scored, mut opened) = (0, 0, 0_u32);
        let mut next = [0..=0, 0..=0];
        queue.clear();
        loop {
            for nodes in next[0].clone().flat_map(|i| next[1].clone().map(move |j| [i, j])) {
                if scored == self.pair_budget {
                    return likely > 0;
                }
                scored += 1;
                probe.volume_tests(1);
                let Some(score) = estimator.score(nodes, &into) else { continue };
                likely += u32::from(f64::from(score) >= self.p_min);
                if likely == self.k_min {
                    return true;
                }
                if !(a.is_leaf(nodes[0]) && b.is_leaf(nodes[1])) {
                    queue.push(Waiting {
                        score: score.to_bits(),
                        nodes: nodes.map(|node| node as u32),
                    });
                }
            }
            let Some(Waiting { nodes, .. }) = queue.pop() else { return false };
            opened = opened.wrapping_add(1);
            if opened % OPENINGS_PER_READING == 0
                && clock.is_some_and(|(start, budget)| start.elapsed() >= budget)
            {
                return likely > 0;
            }
            next = open(&estimator.trees, nodes.map(|node| node as usize));
        }
    }
}

/// The nodes of each side that take a pair's place. The model gives both boxes cells of one size,
/// so a box under half as long as the other waits for it.
#[inline]
fn open(trees: &[Tree; 2], nodes: [usize; 2]) -> [RangeInclusive<usize>; 2] {
    let length = |side: usize| trees[side].nodes[nodes[side]].half.sum();
    let is_leaf = |side: usize| trees[side].is_leaf(nodes[side]);
    [0, 1].map(|side| {
        let waits = is_leaf(side) || (!is_leaf(1 - side) && 2.0 * length(side) < length(1 - side));
        let [first, last] = if waits { [nodes[side]; 2] } else { children(nodes[side]) };
        first..=last
    })
}
