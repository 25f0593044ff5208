//! An eight-wide tree of oriented boxes, searched in `f32` SIMD lanes.
//!
//! One box is tested against the eight children of a node in a single step, and one triangle against
//! the eight of a leaf. A test in `f32` rules a pair out, or confirms a hit, only by more than the margin
//! that [`placement`] derives. Closer calls, and every distance, go to the exact `f64` kernels, on the
//! mesh's own coordinates.

mod best;
mod build;
mod candidates;
mod crossing;
mod distance;
mod far;
mod forest;
mod fused;
mod lanes;
mod neighbours;
mod overlap;
mod pair;
mod penetration;
mod placement;
mod point;
mod separation;
mod solid;
mod survivors;
mod tasks;
#[cfg(test)]
mod tests;
mod visitors;
mod waiting;
mod within;

use fearless_simd::Level;
use nearmiss_core::{
    About, Backend, Capabilities, Family, Guarantee, PairsWithin, Params, Probe, Query, Scene, SignedDistance,
    Unsupported,
};
use nearmiss_geometry::solid::Reading;
use nearmiss_geometry::{Mesh, Vec3};

use super::tree::Update;
use crate::dispatch::at_most_avx2;
use crate::gather::Gather;
pub(crate) use build::Effort;
pub(crate) use solid::ExactField;
use tasks::Stack;
use within::SelfTree;

#[derive(Clone)]
pub(crate) struct Wide {
    level: Level,
    effort: Effort,
    update: Update,
    warm_start: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Instructions {
    Best,
    Avx2,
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
        let choices = [
            ("auto", Instructions::Best),
            ("avx2", Instructions::Avx2),
            ("baseline", Instructions::Baseline),
            ("scalar", Instructions::Scalar),
        ];
        let help = "the best instructions of this processor, the best short of AVX-512, those that all of its kind have, or none";
        let level = match params.choice("simd", Instructions::Best, &choices, help) {
            Instructions::Best => Level::new(),
            Instructions::Avx2 => at_most_avx2(),
            Instructions::Baseline => Level::baseline(),
            Instructions::Scalar => Level::fallback(),
        };
        let help = "in a sequence, a search starts from the triangles that met, or were closest, at the last pose";
        let warm_start = params.only_for(&[Query::Intersect, Query::Distance], |params| {
            params.at_query_time(|params| params.flag("warm_start", false, help))
        });
        Self { level, effort: Effort::read(params, level), update: Update::read(params), warm_start }
    }

    fn capabilities(claim: &mut Capabilities<Self>) {
        claim
            .intersect()
            .pairs()
            .contacts_from_pairs()
            .distance()
            .overlap()
            .penetration()
            .signed_distance()
            .self_pairs();
    }

    fn guarantee(&self, _: Query, _: Option<&Scene>) -> Guarantee {
        Guarantee::Exact
    }
}

impl SignedDistance for Wide {
    type Model = ExactField;

    fn build(&self, mesh: &Mesh, _: u64) -> Result<ExactField, Unsupported> {
        ExactField::new(self.effort, mesh, "the mesh")
    }

    fn memory_bytes(&self, field: &ExactField) -> usize {
        field.memory_bytes()
    }

    fn signed_distance(&self, field: &ExactField, point: &Vec3, probe: &mut impl Probe) -> Reading {
        field.read(point, None, probe)
    }
}

impl PairsWithin<Mesh> for Wide {
    type Model = SelfTree;
    type Scratch = Gather<[Stack; 2]>;

    fn build(&self, mesh: &Mesh, _: u64) -> Result<SelfTree, Unsupported> {
        Ok(SelfTree::build(self.effort, mesh))
    }

    fn memory_bytes(&self, tree: &SelfTree) -> usize {
        tree.memory_bytes()
    }

    fn update(&self, tree: &mut SelfTree, mesh: &Mesh) {
        match self.update {
            Update::Rebuild => *tree = SelfTree::build(self.effort, mesh),
            Update::Refit => build::refit(self.level, &mut tree.forest, &[mesh], [true; 2]),
        }
    }

    fn pairs_within(
        &self,
        tree: &SelfTree,
        mesh: &Mesh,
        gather: &mut Self::Scratch,
        probe: &mut impl Probe,
        found: &mut Vec<[u32; 2]>,
    ) {
        tree.pairs(self.level, mesh, gather, probe, found);
    }
}
