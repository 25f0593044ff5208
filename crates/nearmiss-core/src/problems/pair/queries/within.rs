//! `within`: whether the surfaces are no further apart than a margin.

use nearmiss_geometry::Pose;

use crate::problem::{
    Case, Diagram, Done, ErrorKind, Examined, Form, Key, QueryDescription, Question, SceneData,
    Scores,
};
use crate::problems::pair::diagrams;
use crate::problems::pair::passes::{Ask, At};
use crate::score::nearness::Nearness;
use crate::{Capabilities, PairBackend, PairScene, Probe, Query, Unsupported, Value};

#[expect(non_upper_case_globals, reason = "it reads as a variant")]
impl Query {
    /// Is the distance at most the scene's `margin`?
    pub const Within: Self = Self::new("within");
}

pub(crate) const MARGIN: Key = Key::or(
    "margin",
    Form::Either(&[Form::AtLeast(0.0), Form::WithUnit("2 mm")]),
    Value::Number(0.0),
    "For `within`: the greatest distance that is a hit, in the shapes' own unit",
);

/// Answers [`Query::Within`].
pub trait Within: PairBackend {
    /// Whether the distance between the surfaces is at most `margin`, which is not negative.
    fn within(
        &self,
        model: &Self::Model,
        pose: &Pose,
        margin: f64,
        scratch: &mut Self::Scratch,
        probe: &mut impl Probe,
    ) -> bool;
}

impl<B: Within> Capabilities<B> {
    /// Claims [`Query::Within`].
    pub fn within(&mut self) -> &mut Self {
        self.pair_query::<WithinQuery>()
    }
}

pub(crate) struct WithinQuery;

impl<B: Within> Ask<B> for WithinQuery {
    #[inline]
    fn ask(at: At<B>, probe: &mut impl Probe, answer: &mut bool) {
        let margin = at.prepared.arguments[0];
        *answer =
            at.backend.within(&at.prepared.model, at.pose, margin, &mut at.scratch.own, probe);
    }
}

impl Question for WithinQuery {
    const QUERY: Query = Query::Within;
    const ARGUMENTS: &[Key] = &[MARGIN];
    type Scene = PairScene;
    type Answer = bool;
    type Truth = Nearness;

    fn describe() -> QueryDescription {
        let definition = "1 if the distance is at most the scene’s margin. Where the two differ \
            only by rounding, and neither is 0, either answer is right.";
        QueryDescription::new(ErrorKind::Hit, definition)
    }

    fn truth(scene: &PairScene, done: Done) -> Result<Vec<Nearness>, Unsupported> {
        let margin = scene.argument(MARGIN.name);
        Ok(scene.on_surfaces(done, |oracle, sample, pose| {
            if margin == 0.0 {
                return Nearness { is_within: oracle.intersect(pose), is_tie: false };
            }
            let distance = oracle.distance(pose).distance;
            let is_tie = distance > 0.0 && (distance - margin).abs() <= scene.tolerance(sample);
            Nearness { is_within: distance <= margin, is_tie }
        }))
    }

    fn judge(_: &PairScene, answers: &[bool], truths: &[Nearness]) -> Scores {
        Nearness::judge(answers, truths)
    }

    /// In turn no margin, one just short of a sample's distance, and one just beyond it.
    fn hard_cases(of_the_problem: Vec<Case>, _: u64) -> Vec<Case> {
        let with_margin = |(case, factor): (Case, f64)| {
            let mut scene = PairScene::of(&case.scene)?;
            let mut distances =
                scene.on_surfaces(&|| (), |oracle, _, pose| oracle.distance(pose).distance);
            distances.retain(|&distance| distance > 0.0);
            distances.sort_by(f64::total_cmp);
            let margin = factor * distances.get(distances.len() / 2).unwrap_or(&scene.unit());
            scene.arguments.insert(MARGIN.name.into(), margin);
            Some(Case::new(format!("{}, within {margin:e}", case.name), scene))
        };
        of_the_problem
            .into_iter()
            .zip([0.0, 1.0 - 1e-8, 1.0 + 1e-8].into_iter().cycle())
            .filter_map(with_margin)
            .collect()
    }

    fn diagrams(trial: Examined<Self>, samples: &[usize]) -> Vec<Option<Diagram>> {
        diagrams::of(trial, samples, diagrams::contact)
    }
}
