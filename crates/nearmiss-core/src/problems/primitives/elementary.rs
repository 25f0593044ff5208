//! `vertex-face` and `edge-edge`: the elementary tests.

use std::sync::Arc;

use nearmiss_geometry::moving::{FeaturePair, Pairing};
use rayon::prelude::*;

use crate::problem::{Answers, Done, ErrorKind, QueryDescription, Question, Scores};
use crate::{Backend, Capabilities, Probe, Query, Unsupported};

#[expect(non_upper_case_globals, reason = "they read as variants")]
impl Query {
    /// Does a moving vertex touch a moving triangle?
    pub const VertexFace: Self = Self::new("vertex-face");
    /// Do two moving edges touch?
    pub const EdgeEdge: Self = Self::new("edge-edge");
}

impl From<Pairing> for Query {
    fn from(pairing: Pairing) -> Self {
        match pairing {
            Pairing::VertexFace => Self::VertexFace,
            Pairing::EdgeEdge => Self::EdgeEdge,
        }
    }
}

/// Answers [`Query::VertexFace`] and [`Query::EdgeEdge`]. Nothing is built for them.
pub trait Elementary: Backend {
    /// Whether the two features share a point at some time of the step.
    fn touch(&self, pairing: Pairing, features: &FeaturePair, probe: &mut impl Probe) -> bool;
}

impl<B: Elementary> Capabilities<B> {
    /// Claims [`Query::VertexFace`] and [`Query::EdgeEdge`].
    pub fn elementary(&mut self) -> &mut Self {
        self.answers::<ElementaryQuery<false>>().answers::<ElementaryQuery<true>>()
    }
}

pub(super) struct ElementaryQuery<const EDGES: bool>;

impl<const EDGES: bool> ElementaryQuery<EDGES> {
    const PAIRING: Pairing = if EDGES { Pairing::EdgeEdge } else { Pairing::VertexFace };
}

impl<B: Elementary, const EDGES: bool> Answers<ElementaryQuery<EDGES>> for B {
    type Model = ();
    type Scratch = ();

    fn prepare(&self, _: &Arc<[FeaturePair]>, _: u64) -> Result<(), Unsupported> {
        Ok(())
    }

    fn model_bytes(&self, (): &()) -> usize {
        0
    }

    #[inline]
    fn answer(
        &self,
        (): &(),
        scene: &Arc<[FeaturePair]>,
        sample: usize,
        (): &mut (),
        probe: &mut impl Probe,
        hit: &mut bool,
    ) {
        *hit = self.touch(ElementaryQuery::<EDGES>::PAIRING, &scene[sample], probe);
    }
}

impl<const EDGES: bool> Question for ElementaryQuery<EDGES> {
    const QUERY: Query = if EDGES { Query::EdgeEdge } else { Query::VertexFace };
    type Scene = Arc<[FeaturePair]>;
    type Answer = bool;
    type Truth = bool;

    fn describe() -> QueryDescription {
        let definition = format!(
            "1 if {} touch at any time of a step, in which each vertex moves at a constant \
             velocity. A volume test is a box of the solver’s search.",
            if EDGES { "two edges" } else { "a vertex and a face" }
        );
        QueryDescription {
            is_continuous: true,
            ..QueryDescription::new(ErrorKind::Hit, &definition)
        }
    }

    fn truth(scene: &Self::Scene, done: Done) -> Result<Vec<bool>, Unsupported> {
        Ok(scene
            .par_iter()
            .map(|features| nearmiss_oracle::touch(Self::PAIRING, features))
            .inspect(|_| done())
            .collect())
    }

    fn judge(_: &Self::Scene, answers: &[bool], truths: &[bool]) -> Scores {
        Scores::of_hits(answers, truths)
    }
}
