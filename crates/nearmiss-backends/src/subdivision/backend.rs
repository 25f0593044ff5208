//! A subdivision as a backend on one mesh or one crowd.

use nearmiss_core::{
    About, Backend, Capabilities, Guarantee, PairsWithin, Params, Probe, Query, Scene, Unsupported,
};
use nearmiss_geometry::Mesh;
use nearmiss_geometry::volume::Aabb;
use rayon::prelude::*;

use super::{Items, Subdivision, held};

#[derive(Clone)]
pub(super) struct Subdivided<S>(pub(super) S);

impl<S: Subdivision> Backend for Subdivided<S> {
    const ABOUT: About = S::ABOUT;

    fn new(params: &mut Params) -> Self {
        Self(S::new(params))
    }

    fn capabilities(claim: &mut Capabilities<Self>) {
        S::capabilities(claim);
    }

    fn guarantee(&self, _: Query, _: Option<&Scene>) -> Guarantee {
        Guarantee::Exact
    }
}

/// Filled cells, with what they were filled from.
pub(super) struct Filled<S: Subdivision> {
    pub(super) cells: S::Cells,
    /// The boxes of a mesh's triangles. A crowd brings its own.
    pub(super) boxes: Vec<Aabb>,
    /// Taken from the first frame, so that a parameter means one length throughout.
    unit: f64,
    lasting: bool,
}

impl<S: Subdivision> Filled<S> {
    pub(super) fn empty(unit: f64, lasting: bool) -> Self {
        Self { cells: Default::default(), boxes: Vec::new(), unit, lasting }
    }

    pub(super) fn fill(&mut self, subdivision: &S, mesh: &Mesh) {
        let triangles = (0..mesh.triangle_count() as u32).into_par_iter().with_min_len(4096);
        triangles.map(|id| Aabb::of(&mesh.triangle(id))).collect_into_vec(&mut self.boxes);
        subdivision.fill(
            &mut self.cells,
            Items { boxes: &self.boxes, mesh: Some(mesh), unit: self.unit, lasting: self.lasting },
        );
    }

    pub(super) fn memory_bytes(&self) -> usize {
        S::memory_bytes(&self.cells) + held(&self.boxes)
    }
}

impl<S: Subdivision> PairsWithin<Mesh> for Subdivided<S> {
    type Model = Filled<S>;
    type Scratch = S::Scratch;

    fn build(&self, mesh: &Mesh, _: u64) -> Result<Filled<S>, Unsupported> {
        let mut model = Filled::empty(mesh.diagonal(), false);
        model.fill(&self.0, mesh);
        Ok(model)
    }

    fn memory_bytes(&self, model: &Filled<S>) -> usize {
        model.memory_bytes()
    }

    fn update(&self, model: &mut Filled<S>, mesh: &Mesh) {
        model.fill(&self.0, mesh);
    }

    fn pairs_within(
        &self,
        model: &Filled<S>,
        mesh: &Mesh,
        scratch: &mut S::Scratch,
        probe: &mut impl Probe,
        found: &mut Vec<[u32; 2]>,
    ) {
        S::pairs(
            &model.cells,
            Items { boxes: &model.boxes, mesh: Some(mesh), unit: model.unit, lasting: false },
            scratch,
            probe,
            found,
        );
    }
}

impl<S: Subdivision> PairsWithin<[Aabb]> for Subdivided<S> {
    type Model = Filled<S>;
    type Scratch = S::Scratch;

    fn build(&self, boxes: &[Aabb], _: u64) -> Result<Filled<S>, Unsupported> {
        let mut model = Filled::empty(
            boxes.iter().fold(Aabb::EMPTY, |all, one| all.union(one)).size().norm(),
            false,
        );
        self.update(&mut model, boxes);
        Ok(model)
    }

    fn memory_bytes(&self, model: &Filled<S>) -> usize {
        model.memory_bytes()
    }

    fn update(&self, model: &mut Filled<S>, boxes: &[Aabb]) {
        self.0
            .fill(&mut model.cells, Items { boxes, mesh: None, unit: model.unit, lasting: false });
    }

    fn pairs_within(
        &self,
        model: &Filled<S>,
        boxes: &[Aabb],
        scratch: &mut S::Scratch,
        probe: &mut impl Probe,
        found: &mut Vec<[u32; 2]>,
    ) {
        S::pairs(
            &model.cells,
            Items { boxes, mesh: None, unit: model.unit, lasting: false },
            scratch,
            probe,
            found,
        );
    }
}
