//! `overlap`: whether the solids share a point.

use nearmiss_geometry::Pose;
use nearmiss_geometry::solid::Shells;

use crate::problem::{Diagram, Done, ErrorKind, Examined, QueryDescription, Question, Scores};
use crate::problems::pair::diagrams;
use crate::problems::pair::judging::no_solid;
use crate::problems::pair::passes::{Ask, At};
use crate::{Capabilities, PairBackend, PairScene, Probe, Query, Unsupported};

#[expect(non_upper_case_globals, reason = "it reads as a variant")]
impl Query {
    /// Do the solids share a point? One may lie wholly inside the other.
    pub const Overlap: Self = Self::new("overlap");
}

/// Answers [`Query::Overlap`].
pub trait Overlap: PairBackend {
    /// Whether the solids share a point.
    fn overlap(
        &self,
        model: &Self::Model,
        pose: &Pose,
        scratch: &mut Self::Scratch,
        probe: &mut impl Probe,
    ) -> bool;
}

impl<B: Overlap> Capabilities<B> {
    /// Claims [`Query::Overlap`].
    pub fn overlap(&mut self) -> &mut Self {
        self.pair_query::<OverlapQuery>()
    }
}

pub(crate) struct OverlapQuery;

impl<B: Overlap> Ask<B> for OverlapQuery {
    #[inline]
    fn ask(at: At<B>, probe: &mut impl Probe, answer: &mut bool) {
        *answer = at.backend.overlap(&at.prepared.model, at.pose, &mut at.scratch.own, probe);
    }
}

impl Question for OverlapQuery {
    const QUERY: Query = Query::Overlap;
    type Scene = PairScene;
    type Answer = bool;
    type Truth = bool;

    fn describe() -> QueryDescription {
        QueryDescription::new(
            ErrorKind::Hit,
            "1 if the solids share a point, even if one lies wholly inside the other. A solid is \
             the union of a mesh’s shells.",
        )
    }

    fn truth(scene: &PairScene, done: Done) -> Result<Vec<bool>, Unsupported> {
        scene.by_meshes(done, |[a, b], each| {
            let (a, b) = (Shells::of(a).map_err(no_solid(0))?, Shells::of(b).map_err(no_solid(1))?);
            let overlap = nearmiss_oracle::overlap([&a, &b]);
            Ok(each(&|_, pose| overlap(pose)))
        })
    }

    fn judge(_: &PairScene, answers: &[bool], truths: &[bool]) -> Scores {
        Scores::of_hits(answers, truths)
    }

    fn diagrams(trial: Examined<Self>, samples: &[usize]) -> Vec<Option<Diagram>> {
        diagrams::of(trial, samples, diagrams::contact)
    }
}
