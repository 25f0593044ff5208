//! `first-contact`: when two rigid bodies first touch.

use nearmiss_geometry::moving::{Body, Motion};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::placement;
use super::scene::MovingScene;
use super::touch::Touch;
use crate::problem::{
    Answer, Answers, Diagram, Done, ErrorKind, Examined, QueryDescription, Question, Score, Scores,
    Unit, Verdict, finite, scores,
};
use crate::{Backend, Capabilities, Probe, Query, Unsupported};

/// A time of contact is right if it is this close to the oracle's bracket, as a fraction of the
/// step.
const TOLERANCE: f64 = 1e-9;

/// Contacts that the backend reported only because it reached a limit on its work.
const GAVE_UP: Score =
    Score::new("gave_up", Unit::Count, ["Gave up", "at its limit"]).unless_zero();

#[expect(non_upper_case_globals, reason = "it reads as a variant")]
impl Query {
    /// When do two moving bodies first touch, and where?
    pub const FirstContact: Self = Self::new("first-contact");
}

/// Answers [`Query::FirstContact`].
pub trait FirstContact: Backend {
    /// What is built. It owns all that the queries read.
    type Model: Send + Sync + 'static;

    /// Working space for one thread and one model, kept from query to query.
    type Scratch: Default + Send + 'static;

    /// Does all the work that does not depend on the motion. It may use rayon.
    fn build(&self, a: &Body, b: &Body, seed: u64) -> Result<Self::Model, Unsupported>;

    /// The heap bytes that the model holds.
    fn memory_bytes(&self, model: &Self::Model) -> usize;

    /// The earliest time from 0 to 1 at which the bodies share a point.
    fn first_contact(
        &self,
        model: &Self::Model,
        motion: &Motion,
        scratch: &mut Self::Scratch,
        probe: &mut impl Probe,
    ) -> Option<Touch>;
}

impl<B: FirstContact> Capabilities<B> {
    /// Claims [`Query::FirstContact`].
    pub fn first_contact(&mut self) -> &mut Self {
        self.answers::<FirstContactQuery>()
    }
}

pub(crate) struct FirstContactQuery;

impl<B: FirstContact> Answers<FirstContactQuery> for B {
    type Model = B::Model;
    type Scratch = B::Scratch;

    fn prepare(&self, scene: &MovingScene, seed: u64) -> Result<B::Model, Unsupported> {
        self.build(&scene.a, &scene.b, seed)
    }

    fn model_bytes(&self, model: &B::Model) -> usize {
        self.memory_bytes(model)
    }

    #[inline]
    fn answer(
        &self,
        model: &B::Model,
        scene: &MovingScene,
        sample: usize,
        scratch: &mut B::Scratch,
        probe: &mut impl Probe,
        answer: &mut Option<Touch>,
    ) {
        *answer = self.first_contact(model, &scene.motions[sample], scratch, probe);
    }
}

/// What the oracle knows of a first contact: the least and the greatest time that it can be. The
/// greatest is infinite if there may be none, and both are if there is none.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Bracket(pub [f64; 2]);

impl Answer for Bracket {
    fn headline(&self) -> String {
        finite(self.0[1])
    }
}

impl Question for FirstContactQuery {
    const QUERY: Query = Query::FirstContact;
    const REFERENCE: &str = "bracket";
    type Scene = MovingScene;
    type Answer = Option<Touch>;
    type Truth = Bracket;

    fn describe() -> QueryDescription {
        let definition = "The earliest time of a step, from 0 to 1, at which two moving bodies \
            share a point. The oracle brackets it: from when they are within 10⁻¹² of their \
            coordinates, to when they are within rounding. A time that is more than 10⁻⁹ outside \
            the bracket is early or late. A miss, or tunnelling, is a contact that is not found at \
            all. The error in time is over those that are. Speed is the travel in one step, in \
            diagonals of the smaller body.";
        QueryDescription {
            error_unit: "step".into(),
            is_continuous: true,
            ..QueryDescription::new(ErrorKind::Time, definition)
        }
        .with(&[GAVE_UP, scores::EARLY, scores::LATE, scores::UNDECIDED, scores::WRONG_POINTS])
        .with(&scores::OF_NORMALS)
    }

    fn truth(scene: &MovingScene, done: Done) -> Result<Vec<Bracket>, Unsupported> {
        let bodies = nearmiss_oracle::Bodies::new(&scene.a, &scene.b);
        Ok(scene
            .motions
            .par_iter()
            .map(|motion| Bracket(bodies.bracket(motion)))
            .inspect(|_| done())
            .collect())
    }

    fn judge(scene: &MovingScene, answers: &[Option<Touch>], truths: &[Bracket]) -> Scores {
        let samples = answers.iter().zip(truths).zip(placement::judge_all(scene, answers));
        let verdicts = samples.map(|((said, is), placement)| Verdict {
            placement,
            has_point: said.is_some_and(|touch| touch.point.is_some()),
            ..of_time(said.map(|touch| touch.time), is)
        });
        Scores::of_rates_and_sizes(verdicts.collect())
            .counting(&scores::EARLY, |verdict| verdict.too_close && verdict.false_positives == 0)
            .counting(&scores::LATE, |verdict| verdict.too_far && verdict.false_negatives == 0)
            .counting(&scores::UNDECIDED, |verdict| verdict.positives + verdict.suspects == 0)
            .with(&GAVE_UP, answers.iter().flatten().filter(|touch| touch.gave_up).count() as f64)
    }

    fn columns() -> Vec<&'static str> {
        [&["earliest"], Self::Answer::COLUMNS].concat()
    }

    fn details(answer: &Option<Touch>, truth: &Bracket, verdict: &Verdict) -> Vec<String> {
        [vec![finite(truth.0[0])], answer.details(verdict)].concat()
    }

    fn diagrams(trial: Examined<Self>, samples: &[usize]) -> Vec<Option<Diagram>> {
        let wrong = |&it: &usize| (it, &trial.answers[it], &trial.truths[it]);
        super::diagram::of(trial.scene, samples.iter().map(wrong))
    }
}

/// Where the oracle cannot tell whether the bodies touch, neither answer is a miss or a false hit.
fn of_time(said: Option<f64>, &Bracket([earliest, latest]): &Bracket) -> Verdict {
    let (is_hit, is_clear) = (latest.is_finite(), earliest.is_infinite());
    let (time, is_no_time) =
        (said.unwrap_or(f64::INFINITY), said.is_some_and(|time| !(0.0..=1.0).contains(&time)));
    let too_close = is_no_time || time < earliest - TOLERANCE;
    let too_far = is_no_time || time > latest + TOLERANCE;
    let error = if too_close || too_far {
        (earliest - time).max(time - latest).abs().min(1.0)
    } else {
        0.0
    };
    let error = said.filter(|_| !is_clear).map(|_| error);
    Verdict {
        positives: is_hit.into(),
        suspects: is_clear.into(),
        false_positives: (is_clear && said.is_some()).into(),
        false_negatives: (is_hit && said.is_none()).into(),
        too_close,
        too_far,
        error,
        value: is_hit.then_some([latest, error.unwrap_or(0.0)]),
        ..Verdict::default()
    }
}
