//! `self-pairs`: which triangles of one mesh meet.

use std::sync::Arc;

use nearmiss_geometry::{Animation, Mesh, Pose};

use crate::problem::{
    Diagram, Done, ErrorKind, Examined, QueryDescription, Question, Role, Scores,
};
use crate::problems::pairs_within::{self, PairsWithin, Recording};
use crate::{Capabilities, Query, Unsupported};

#[expect(non_upper_case_globals, reason = "it reads as a variant")]
impl Query {
    /// Which triangles of one mesh meet, other than in a vertex or an edge that they share?
    pub const SelfPairs: Self = Self::new("self-pairs");
}

impl<B: PairsWithin<Mesh>> Capabilities<B> {
    /// Claims [`Query::SelfPairs`].
    pub fn self_pairs(&mut self) -> &mut Self {
        self.claim::<SelfPairsQuery>(pairs_within::build::<_, SelfPairsQuery, B>)
    }
}

impl Recording for Arc<Animation> {
    type Geometry = Mesh;
    type Frame = Mesh;

    fn first_frame(&self) -> Mesh {
        self.first().clone()
    }

    fn show_frame(&self, index: usize, mesh: &mut Mesh) {
        self.show(index, mesh);
    }
}

pub(crate) struct SelfPairsQuery;

impl Question for SelfPairsQuery {
    const QUERY: Query = Query::SelfPairs;
    type Scene = Arc<Animation>;
    type Answer = Vec<[u32; 2]>;
    type Truth = Vec<[u32; 2]>;

    fn describe() -> QueryDescription {
        let definition = "For each frame of a deforming mesh, the set of its triangle pairs that \
            meet anywhere but in a vertex or an edge that they share.";
        QueryDescription { has_frames: true, ..QueryDescription::new(ErrorKind::Set, definition) }
    }

    /// A frame is large enough to keep the cores busy, and several at once would take much memory.
    fn truth(scene: &Self::Scene, done: Done) -> Result<Vec<Self::Truth>, Unsupported> {
        let pairs = |frame| {
            let mut pairs = nearmiss_oracle::self_pairs(&scene.frame(frame));
            pairs.sort_unstable();
            pairs
        };
        Ok((0..scene.frames()).map(pairs).inspect(|_| done()).collect())
    }

    fn judge(_: &Self::Scene, answers: &[Self::Answer], truths: &[Self::Truth]) -> Scores {
        Scores::of_sets(answers, truths)
    }

    fn normalise(pairs: &mut Self::Answer) {
        pairs_within::normalise(pairs);
    }

    fn diagrams(trial: Examined<Self>, samples: &[usize]) -> Vec<Option<Diagram>> {
        let one = |&frame: &usize| {
            let (mut diagram, mesh) =
                (Diagram::new(["the mesh", ""]), Arc::new(trial.scene.frame(frame)));
            diagram.wrong_triangles([&trial.answers[frame], &trial.truths[frame]], |pair| {
                let exists = pair.iter().all(|&it| (it as usize) < mesh.triangle_count());
                exists.then(|| pair.map(|it| mesh.triangle(it)))
            });
            diagram.mesh(Role::A, mesh, Pose::IDENTITY);
            Some(diagram)
        };
        samples.iter().map(one).collect()
    }
}
