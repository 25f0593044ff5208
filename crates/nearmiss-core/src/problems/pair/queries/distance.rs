//! `distance`: how far apart the surfaces are, and where.

use nearmiss_geometry::{Pose, Vec3, Witness};

use crate::problem::{
    Answer, Diagram, Done, ErrorKind, Examined, Ink, QueryDescription, Question, Scores, Sketch,
    Verdict, finite, number, scores,
};
use crate::problems::pair::diagrams;
use crate::problems::pair::passes::{Ask, At};
use crate::{Capabilities, PairBackend, PairScene, Probe, Query, Unsupported};

#[expect(non_upper_case_globals, reason = "it reads as a variant")]
impl Query {
    /// How far apart are the surfaces, and where?
    pub const Distance: Self = Self::new("distance");
}

/// Answers [`Query::Distance`].
pub trait Distance: PairBackend {
    /// The least distance between the surfaces, with its witness points in A's frame.
    fn distance(
        &self,
        model: &Self::Model,
        pose: &Pose,
        scratch: &mut Self::Scratch,
        probe: &mut impl Probe,
    ) -> Witness;
}

impl<B: Distance> Capabilities<B> {
    /// Claims [`Query::Distance`].
    pub fn distance(&mut self) -> &mut Self {
        self.pair_query::<DistanceQuery>().posable::<DistanceQuery>()
    }
}

pub(crate) struct DistanceQuery;

impl<B: Distance> Ask<B> for DistanceQuery {
    #[inline]
    fn ask(at: At<B>, probe: &mut impl Probe, answer: &mut Witness) {
        *answer = at.backend.distance(&at.prepared.model, at.pose, &mut at.scratch.own, probe);
    }
}

impl Question for DistanceQuery {
    const QUERY: Query = Query::Distance;
    type Scene = PairScene;
    type Answer = Witness;
    type Truth = Witness;

    fn describe() -> QueryDescription {
        let definition = "The least distance between the surfaces, with a witness point on each. A \
            hit is a distance of 0.";
        QueryDescription::new(ErrorKind::Size, definition).with(&[scores::WRONG_POINTS])
    }

    fn truth(scene: &PairScene, done: Done) -> Result<Vec<Witness>, Unsupported> {
        Ok(scene.on_surfaces(done, |oracle, _, pose| oracle.distance(pose)))
    }

    fn judge(scene: &PairScene, answers: &[Witness], truths: &[Witness]) -> Scores {
        // Witnesses that are not the oracle's own are held to the geometry.
        let is_plain = |sample: usize| {
            let (said, is) = (&answers[sample], &truths[sample]);
            let off = [
                (said.on_a - is.on_a).norm(),
                (said.on_b - is.on_b).norm(),
                (said.distance - is.distance).abs(),
            ];
            *said == Witness::unplaced(said.distance)
                || off.iter().all(|&off| off <= scene.tolerance(sample))
        };
        let misplaced = (!(0..truths.len()).all(is_plain)).then(|| {
            scene.on_surfaces(&|| (), |oracle, sample, pose| {
                let (Witness { distance, on_a, on_b, .. }, tolerance) =
                    (answers[sample], scene.tolerance(sample));
                let is_on = |side: usize, point: Vec3| oracle.away(side, pose, &point) <= tolerance;
                !(is_plain(sample)
                    || ((on_b - on_a).norm() - distance).abs() <= tolerance
                        && is_on(0, on_a)
                        && is_on(1, on_b))
            })
        });
        let verdict = |(sample, (said, is)): (usize, (&Witness, &Witness))| {
            let mut verdict = Verdict::of_length(
                [said.distance, is.distance],
                |x| x <= 0.0,
                scene.tolerance(sample),
                scene.unit(),
            );
            verdict.placement.wrong_point =
                misplaced.as_ref().is_some_and(|misplaced| misplaced[sample]);
            Verdict { has_point: said.on_a.x.is_finite(), ..verdict }
        };
        Scores::of_sizes(answers.iter().zip(truths).enumerate().map(verdict).collect())
    }

    fn mark(truth: &Witness, sketch: &mut Sketch) {
        sketch.lines.push((Ink::Mark, [truth.on_a, truth.on_b]));
        sketch.legend = &["A", "B", "the true distance"];
    }

    fn diagrams(trial: Examined<Self>, samples: &[usize]) -> Vec<Option<Diagram>> {
        diagrams::of(trial, samples, diagrams::distance)
    }
}

impl Answer for Witness {
    const COLUMNS: &[&str] = &["ax", "ay", "az", "bx", "by", "bz"];
    const FORM: &str = "a length, alone or with two points";

    fn headline(&self) -> String {
        number(self.distance)
    }

    fn details(&self, _: &Verdict) -> Vec<String> {
        self.on_a.iter().chain(&self.on_b).copied().map(finite).collect()
    }

    fn from_numbers(numbers: &[f64]) -> Option<Self> {
        match *numbers {
            [distance] => Some(Self::unplaced(distance)),
            [distance, ax, ay, az, bx, by, bz] => {
                let mut witness = Self::between(Vec3::new(ax, ay, az), Vec3::new(bx, by, bz));
                witness.distance = distance;
                Some(witness)
            }
            _ => None,
        }
    }
}
