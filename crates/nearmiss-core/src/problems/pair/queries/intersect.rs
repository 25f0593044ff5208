//! `intersect`: whether the surfaces meet.

use nearmiss_geometry::Pose;

use crate::problem::{
    Diagram, Done, ErrorKind, Examined, Lab, QueryDescription, Question, Record, Scores, scores,
};
use crate::problems::pair::diagrams;
use crate::problems::pair::passes::{Ask, At};
use crate::{Capabilities, PairBackend, PairScene, Probe, Query, Unsupported};

#[expect(non_upper_case_globals, reason = "it reads as a variant")]
impl Query {
    /// Do the surfaces meet?
    pub const Intersect: Self = Self::new("intersect");
}

/// Answers [`Query::Intersect`].
pub trait Intersect: PairBackend {
    /// Whether the surfaces share a point.
    fn intersect(
        &self,
        model: &Self::Model,
        pose: &Pose,
        scratch: &mut Self::Scratch,
        probe: &mut impl Probe,
    ) -> bool;
}

impl<B: Intersect> Capabilities<B> {
    /// Claims [`Query::Intersect`].
    pub fn intersect(&mut self) -> &mut Self {
        self.pair_query::<IntersectQuery>().posable::<IntersectQuery>()
    }
}

pub(crate) struct IntersectQuery;

impl<B: Intersect> Ask<B> for IntersectQuery {
    #[inline]
    fn ask(at: At<B>, probe: &mut impl Probe, answer: &mut bool) {
        *answer = at.backend.intersect(&at.prepared.model, at.pose, &mut at.scratch.own, probe);
    }
}

impl Question for IntersectQuery {
    const QUERY: Query = Query::Intersect;
    type Scene = PairScene;
    type Answer = bool;
    type Truth = bool;

    fn describe() -> QueryDescription {
        QueryDescription::new(
            ErrorKind::Hit,
            "1 if the surfaces share a point. Triangles are closed, so touching is a hit.",
        )
        .with(&[scores::CONTAINED])
    }

    fn truth(scene: &PairScene, done: Done) -> Result<Vec<bool>, Unsupported> {
        Ok(scene.on_surfaces(done, |oracle, _, pose| oracle.intersect(pose)))
    }

    fn judge(_: &PairScene, answers: &[bool], truths: &[bool]) -> Scores {
        Scores::of_hits(answers, truths)
    }

    /// A method that takes the meshes as solids is wrong where one lies inside the other, and for
    /// that reason alone.
    fn examine(Examined { verdicts, .. }: Examined<Self>, lab: &mut dyn Lab, record: &mut Record) {
        let overlaps = verdicts
            .iter()
            .any(|verdict| verdict.too_close)
            .then(|| lab.truth(Query::Overlap, None));
        let excused = |overlaps: Vec<bool>| {
            verdicts.iter().zip(overlaps).filter(|(it, overlap)| it.too_close && *overlap).count()
        };
        record.row.set(
            &scores::CONTAINED,
            overlaps.flatten().map(|overlaps| excused(overlaps.decode()) as f64),
        );
    }

    fn diagrams(trial: Examined<Self>, samples: &[usize]) -> Vec<Option<Diagram>> {
        diagrams::of(trial, samples, diagrams::contact)
    }
}
