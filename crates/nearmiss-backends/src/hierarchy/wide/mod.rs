//! An eight-wide tree of oriented boxes, searched in `f32` SIMD lanes.
//!
//! One box is tested against the eight children of a node in a single step, and one triangle against
//! the eight of a leaf. A test in `f32` rules a pair out, or confirms a hit, only by more than the margin
//! that [`placement`] derives. Closer calls, and every distance, go to the exact `f64` kernels, on the
//! mesh's own coordinates.

mod best;
mod build;
mod candidates;
mod dispatch;
mod distance;
mod far;
mod forest;
mod lanes;
mod overlap;
mod placement;
mod tasks;
#[cfg(test)]
mod tests;

use fearless_simd::Level;
use nearmiss_core::{
    About, Backend, Capabilities, Distance, Family, Guarantee, Intersect, Meshes, PairBackend, Pairs, Params, Probe,
    Query, Scene, Unsupported,
};
use nearmiss_geometry::{Pose, Witness};

use forest::Forest;
use placement::Placement;
use tasks::Scratch;

#[derive(Clone)]
pub(crate) struct Wide {
    level: Level,
}

#[derive(Clone, Copy, PartialEq)]
enum Instructions {
    Best,
    Baseline,
    Scalar,
}

impl Backend for Wide {
    const ABOUT: About = About::new(
        "wide",
        Family::Hierarchy,
        "an eight-wide tree of oriented boxes, searched in f32 SIMD lanes, with close calls decided in f64",
    );

    fn new(params: &mut Params) -> Self {
        let choices =
            [("auto", Instructions::Best), ("baseline", Instructions::Baseline), ("scalar", Instructions::Scalar)];
        let help = "the best instructions of this processor, those that all of its kind have, or none";
        let level = match params.choice("simd", Instructions::Best, &choices, help) {
            Instructions::Best => Level::new(),
            Instructions::Baseline => Level::baseline(),
            Instructions::Scalar => Level::fallback(),
        };
        Self { level }
    }

    fn capabilities(claim: &mut Capabilities<Self>) {
        claim.intersect().pairs().distance();
    }

    fn guarantee(&self, _: Query, _: Option<&Scene>) -> Guarantee {
        Guarantee::Exact
    }
}

impl PairBackend for Wide {
    type Model = Forest;
    type Scratch = Scratch;

    fn build(&self, Meshes { a, b, .. }: Meshes) -> Result<Forest, Unsupported> {
        Ok(build::forest(self.level, [a, b]))
    }

    fn memory_bytes(&self, forest: &Forest) -> usize {
        forest.memory_bytes()
    }
}

impl Intersect for Wide {
    fn intersect(&self, forest: &Forest, pose: &Pose, scratch: &mut Scratch, probe: &mut impl Probe) -> bool {
        overlap::search(self.level, &Placement::new(forest, pose), scratch, probe, None).is_some()
    }
}

impl Pairs for Wide {
    fn pairs(
        &self,
        forest: &Forest,
        pose: &Pose,
        scratch: &mut Scratch,
        probe: &mut impl Probe,
        found: &mut Vec<[u32; 2]>,
    ) {
        overlap::search(self.level, &Placement::new(forest, pose), scratch, probe, Some(found));
    }
}

impl Distance for Wide {
    fn distance(&self, forest: &Forest, pose: &Pose, scratch: &mut Scratch, probe: &mut impl Probe) -> Witness {
        let placement = Placement::new(forest, pose);
        if placement.is_far() {
            return far::search(&placement, probe);
        }
        // The search for a contact takes cheaper steps and culls harder, so it goes first.
        match overlap::search(self.level, &placement, scratch, probe, None) {
            Some(ids) => placement.distance(ids),
            None => distance::search(self.level, &placement, scratch, probe),
        }
    }
}
