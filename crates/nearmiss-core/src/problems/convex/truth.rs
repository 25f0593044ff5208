//! What the oracle knows of one pose.

use nearmiss_geometry::{Pose, Vec3};
use nearmiss_oracle::{ConvexOracle, SeparationBracket};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::scene::ConvexScene;
use crate::problem::{Answer, Done, number};

/// The share of the reach by which a length may be off: for two polytopes, and with a curved shape.
const TOLERANCES: [f64; 2] = [1e-12, 1e-9];

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Known {
    pub(super) separation: f64,
    pub(super) normal: Vec3,
    /// The least and the greatest separation that are right.
    pub(super) right: [f64; 2],
    /// `None` where a curved shape is too close to tell.
    pub(super) overlap: Option<bool>,
}

impl Answer for Known {
    fn headline(&self) -> String {
        number(self.separation)
    }
}

impl ConvexScene {
    pub(super) fn tolerance(&self, oracle: &ConvexOracle, pose: &Pose) -> f64 {
        TOLERANCES[usize::from(!self.has_polytopes())] * oracle.reach(pose)
    }

    pub(super) fn truths(&self, done: Done) -> Vec<Known> {
        let oracle = ConvexOracle::new(self.pair());
        let truth = |pose: &Pose| {
            let (SeparationBracket { gap, normal, bounds: [low, high] }, tolerance) =
                (oracle.separation(pose), self.tolerance(&oracle, pose));
            let right = [low - tolerance, high + tolerance];
            let overlap =
                if right[0] > 0.0 || right[1] < 0.0 { Some(gap < 0.0) } else { oracle.touch(pose) };
            let separation = overlap.map_or(gap, |overlap| {
                if overlap { gap.min(0.0) } else { gap.max(f64::MIN_POSITIVE) }
            });
            Known { separation: separation + 0.0, normal, right, overlap }
        };
        self.poses.par_iter().map(truth).inspect(|_| done()).collect()
    }
}
