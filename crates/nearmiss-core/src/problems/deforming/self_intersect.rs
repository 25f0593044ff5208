//! `self-intersect`: whether a deforming mesh passes through itself.

use std::hint::black_box;
use std::sync::Arc;

use nearmiss_geometry::{Animation, Mesh};

use crate::problem::{Done, ErrorKind, QueryDescription, Question, Scores};
use crate::{Backend, Built, Capabilities, Follower, Probe, Query, Unsupported, follow};

#[expect(non_upper_case_globals, reason = "it reads as a variant")]
impl Query {
    /// Does any pair of one mesh's triangles meet, other than in a vertex or an edge that they
    /// share?
    pub const SelfIntersect: Self = Self::new("self-intersect");
}

/// Answers [`Query::SelfIntersect`].
///
/// The model is built on the first frame. Then each frame, the first included, gets an update and a
/// query. All three may use rayon.
pub trait SelfIntersect: Backend {
    /// What is built, and kept up to date. It owns all that the query reads.
    type Model: Send + Sync + 'static;

    /// Working space, kept from query to query so that none need allocate.
    type Scratch: Default + Send + 'static;

    /// Prepares for the first frame.
    fn build(&self, frame: &Mesh, seed: u64) -> Result<Self::Model, Unsupported>;

    /// The heap bytes that the model holds.
    fn memory_bytes(&self, model: &Self::Model) -> usize;

    /// Follows the mesh to another frame. The triangles' indices stay the same.
    fn update(&self, model: &mut Self::Model, frame: &Mesh);

    /// Whether two triangles meet, other than in a vertex or an edge that they share.
    fn self_intersect(
        &self,
        model: &Self::Model,
        scratch: &mut Self::Scratch,
        probe: &mut impl Probe,
    ) -> bool;
}

impl<B: SelfIntersect> Capabilities<B> {
    /// Claims [`Query::SelfIntersect`].
    pub fn self_intersect(&mut self) -> &mut Self {
        self.claim::<SelfIntersectQuery>(build::<B>)
    }
}

pub(crate) struct SelfIntersectQuery;

impl Question for SelfIntersectQuery {
    const QUERY: Query = Query::SelfIntersect;
    type Scene = Arc<Animation>;
    type Answer = bool;
    type Truth = bool;

    fn describe() -> QueryDescription {
        let definition = "For each frame of a deforming mesh, 1 if two triangles meet anywhere but \
            in a vertex or an edge that they share.";
        QueryDescription { has_frames: true, ..QueryDescription::new(ErrorKind::Hit, definition) }
    }

    fn truth(scene: &Self::Scene, done: Done) -> Result<Vec<bool>, Unsupported> {
        let answer = |frame| !nearmiss_oracle::self_pairs(&scene.frame(frame)).is_empty();
        Ok((0..scene.frames()).map(answer).inspect(|_| done()).collect())
    }

    fn judge(_: &Self::Scene, answers: &[bool], truths: &[bool]) -> Scores {
        Scores::of_hits(answers, truths)
    }
}

struct MeshFollower<B: SelfIntersect> {
    backend: B,
    animation: Arc<Animation>,
    frame: Mesh,
    seed: u64,
    scratch: B::Scratch,
    hit: bool,
}

fn build<B: SelfIntersect>(
    backend: &B,
    animation: Arc<Animation>,
    seed: u64,
) -> Result<Box<dyn Built>, Unsupported> {
    let (backend, frame) = (backend.clone(), animation.first().clone());
    follow(MeshFollower {
        backend,
        animation,
        frame,
        seed,
        scratch: Default::default(),
        hit: false,
    })
}

impl<B: SelfIntersect> Follower for MeshFollower<B> {
    type Question = SelfIntersectQuery;
    type Model = B::Model;

    fn frames(&self) -> usize {
        self.animation.frames()
    }

    fn show(&mut self, frame: usize) {
        self.animation.show(frame, &mut self.frame);
    }

    fn build(&self) -> Result<B::Model, Unsupported> {
        self.backend.build(&self.frame, self.seed)
    }

    fn memory_bytes(&self, model: &B::Model) -> usize {
        self.backend.memory_bytes(model)
    }

    fn update(&self, model: &mut B::Model) -> Result<(), Unsupported> {
        self.backend.update(model, &self.frame);
        Ok(())
    }

    fn query(
        &mut self,
        model: &mut B::Model,
        _: usize,
        probe: &mut impl Probe,
    ) -> Result<(), Unsupported> {
        self.hit = black_box(self.backend.self_intersect(model, &mut self.scratch, probe));
        Ok(())
    }

    fn answer(&self, _: &B::Model) -> bool {
        self.hit
    }
}
