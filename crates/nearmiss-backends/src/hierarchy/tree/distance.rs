//! Branch and bound for the least distance (Larsen, Gottschalk, Lin and Manocha 1999).
//!
//! The nearer pair of volumes is searched first, and a pair is dropped once it cannot improve on
//! the best triangles so far by more than the tolerance.

use nearmiss_core::{Params, Probe};
use nearmiss_geometry::volume::DistanceBound;
use nearmiss_geometry::{Pose, Witness, triangle_distance};

use super::{Step, TreePair};

/// How a distance search may cut its work.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tolerance {
    relative: f64,
    absolute: f64,
    pub(super) warm_start: bool,
    /// Any pair that is this close ends the search, and no other is wanted.
    margin: Option<f64>,
}

impl Tolerance {
    pub(super) fn read(params: &mut Params) -> Self {
        let relative = "a distance may be too long by this fraction of the true one";
        let absolute = "or by this fraction of the smaller diagonal, if that is more";
        let warm_start =
            "in a sequence, a distance search starts from the last pose's closest triangles";
        Self {
            relative: params.number("relative_error", 0.0, 0.0..=100.0, relative),
            absolute: params.number("absolute_error", 0.0, 0.0..=1.0, absolute),
            warm_start: params.flag("warm_start", false, warm_start),
            margin: None,
        }
    }

    /// For the paper's tolerance verification.
    pub(super) fn within(margin: f64) -> Self {
        Self { margin: Some(margin), ..Self::default() }
    }

    pub(super) fn is_zero(&self) -> bool {
        self.relative == 0.0 && self.absolute == 0.0
    }
}

impl<V: DistanceBound> TreePair<V> {
    /// `closest` holds a pair of items to try first, and is left holding the closest pair.
    #[inline]
    pub(super) fn distance(
        &self,
        pose: &Pose,
        tolerance: Tolerance,
        closest: &mut Option<[u32; 2]>,
        probe: &mut impl Probe,
    ) -> Witness {
        let slack = self.slack(pose);
        let setup = V::setup(pose, slack, self.options);
        let placed = self.b.nodes[0].volume.place(&setup);
        let (best, limit) =
            (Witness::NONE, tolerance.margin.map_or(f64::INFINITY, |margin| margin + slack));
        let mut search =
            Search { trees: self, pose, setup, slack, tolerance, probe, best, closest, limit };
        if let Some([a, b]) = *search.closest {
            search.test_triangles(a..a + 1, b..b + 1);
        }
        if search.limit > f64::NEG_INFINITY {
            search.descend(0, 0, &placed);
        }
        search.best
    }
}

struct Search<'a, V: DistanceBound, P> {
    trees: &'a TreePair<V>,
    pose: &'a Pose,
    setup: V::Setup,
    slack: f64,
    tolerance: Tolerance,
    probe: &'a mut P,
    best: Witness,
    closest: &'a mut Option<[u32; 2]>,
    /// Volumes further apart than this are dropped.
    limit: f64,
}

impl<V: DistanceBound, P: Probe> Search<'_, V, P> {
    fn descend(&mut self, a: usize, b: usize, placed: &V::Placed) {
        let TreePair { a: tree_a, b: tree_b, .. } = self.trees;
        let (node_a, node_b) = (&tree_a.nodes[a], &tree_b.nodes[b]);
        let (first, second);
        let pairs = match Step::after(node_a, node_b) {
            Step::OpenA => tree_a.children(a).map(|a| (a, b, placed)),
            Step::OpenB => {
                let [low, high] = tree_b.children(b);
                first = tree_b.nodes[low].volume.place(&self.setup);
                second = tree_b.nodes[high].volume.place(&self.setup);
                [(a, low, &first), (a, high, &second)]
            }
            Step::TestTriangles => {
                let (a, b) = (
                    node_a.link..node_a.link + node_a.count,
                    node_b.link..node_b.link + node_b.count,
                );
                return self.test_triangles(a, b);
            }
        };
        self.probe.volume_tests(2);
        let mut bounds = [0.0; 2];
        for (bound, (a, _, placed)) in bounds.iter_mut().zip(pairs) {
            *bound = tree_a.nodes[a].volume.distance(placed, &self.setup, self.limit);
        }
        let nearer = usize::from(bounds[1] < bounds[0]);
        for which in [nearer, 1 - nearer] {
            if bounds[which] <= self.limit {
                let (a, b, placed) = pairs[which];
                self.descend(a, b, placed);
            }
        }
    }

    #[inline(never)]
    fn test_triangles(&mut self, items_a: std::ops::Range<u32>, items_b: std::ops::Range<u32>) {
        for b in items_b {
            let posed = self.pose.apply_triangle(&self.trees.b.items[b as usize].corners);
            for a in items_a.clone() {
                self.probe.triangle_tests(1);
                let witness = triangle_distance(&self.trees.a.items[a as usize].corners, &posed);
                if witness.distance < self.best.distance {
                    (self.best, *self.closest) = (witness, Some([a, b]));
                    self.limit = self.limit_for(witness.distance);
                }
            }
        }
    }

    fn limit_for(&self, best: f64) -> f64 {
        let Tolerance { relative, absolute, margin, .. } = self.tolerance;
        if let Some(margin) = margin {
            return if best <= margin { f64::NEG_INFINITY } else { self.limit };
        }
        let good_enough =
            (best / (1.0 + relative)).min(best - absolute * self.trees.smaller_diagonal);
        // Ties within rounding are not worth a visit, but a possible contact is.
        if good_enough <= 0.0 {
            f64::NEG_INFINITY
        } else {
            (good_enough - self.slack / 8.0).max(self.slack)
        }
    }
}
