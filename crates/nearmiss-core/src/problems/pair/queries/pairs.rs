//! `pairs`: which triangles meet.

use nearmiss_geometry::Pose;

use crate::problem::{Diagram, Done, ErrorKind, Examined, QueryDescription, Question, Scores};
use crate::problems::pair::diagrams;
use crate::problems::pair::passes::{Ask, At};
use crate::{Capabilities, PairBackend, PairScene, Probe, Query, Unsupported};

#[expect(non_upper_case_globals, reason = "it reads as a variant")]
impl Query {
    /// Which triangles meet?
    pub const Pairs: Self = Self::new("pairs");
}

/// Answers [`Query::Pairs`].
pub trait Pairs: PairBackend {
    /// Pushes each pair of triangles that meet, once, as its indices in A and in B. `found` starts
    /// empty.
    fn pairs(
        &self,
        model: &Self::Model,
        pose: &Pose,
        scratch: &mut Self::Scratch,
        probe: &mut impl Probe,
        found: &mut Vec<[u32; 2]>,
    );

    /// Any one of them, for a world that wants only the first contact. A search should stop there.
    fn first_pair(
        &self,
        model: &Self::Model,
        pose: &Pose,
        scratch: &mut Self::Scratch,
        probe: &mut impl Probe,
    ) -> Option<[u32; 2]> {
        let mut found = Vec::new();
        self.pairs(model, pose, scratch, probe, &mut found);
        found.first().copied()
    }
}

impl<B: Pairs> Capabilities<B> {
    /// Claims [`Query::Pairs`].
    pub fn pairs(&mut self) -> &mut Self {
        self.pair_query::<PairsQuery>()
    }
}

pub(crate) struct PairsQuery;

impl<B: Pairs> Ask<B> for PairsQuery {
    #[inline]
    fn ask(at: At<B>, probe: &mut impl Probe, answer: &mut Vec<[u32; 2]>) {
        answer.clear();
        at.backend.pairs(&at.prepared.model, at.pose, &mut at.scratch.own, probe, answer);
    }
}

impl Question for PairsQuery {
    const QUERY: Query = Query::Pairs;
    type Scene = PairScene;
    type Answer = Vec<[u32; 2]>;
    type Truth = Vec<[u32; 2]>;

    fn describe() -> QueryDescription {
        QueryDescription::new(
            ErrorKind::Set,
            "The set of pairs of a triangle of A and one of B that share a point.",
        )
    }

    fn truth(scene: &PairScene, done: Done) -> Result<Vec<Vec<[u32; 2]>>, Unsupported> {
        Ok(scene.on_surfaces(done, |oracle, _, pose| oracle.pairs(pose)))
    }

    fn judge(_: &PairScene, answers: &[Self::Answer], truths: &[Self::Truth]) -> Scores {
        Scores::of_sets(answers, truths)
    }

    fn normalise(pairs: &mut Self::Answer) {
        pairs.sort_unstable();
    }

    fn diagrams(trial: Examined<Self>, samples: &[usize]) -> Vec<Option<Diagram>> {
        diagrams::of(trial, samples, |diagram, posed, said, is| {
            diagrams::pairs(diagram, posed, [said, is])
        })
    }
}
