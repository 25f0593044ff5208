//! `penetration`: how deep inside A the deepest point of B's surface is.

use nearmiss_geometry::Pose;
use nearmiss_geometry::solid::{DEPTH_ACCURACY, Reading, Solid};
use nearmiss_oracle::{Depths, PairOracle, SignedField};

use crate::problem::{
    Answer, Diagram, Done, ErrorKind, Examined, QueryDescription, Question, Scores, Verdict,
    coordinates, scores,
};
use crate::problems::pair::diagrams;
use crate::problems::pair::judging::no_solid;
use crate::problems::pair::passes::{Ask, At};
use crate::score::placement::{Placement, angle, leads_out};
use crate::{Capabilities, PairBackend, PairScene, Probe, Query, Unsupported};

#[expect(non_upper_case_globals, reason = "it reads as a variant")]
impl Query {
    /// How deep inside A is the deepest point of B's surface, and which way is out?
    pub const Penetration: Self = Self::new("penetration");
}

/// Answers [`Query::Penetration`].
pub trait Penetration: PairBackend {
    /// The depth of the deepest point of B's surface inside A, with A's outward normal in A's
    /// frame. Zero if none is inside. [`Reading::at`] adds the point.
    fn penetration(
        &self,
        model: &Self::Model,
        pose: &Pose,
        scratch: &mut Self::Scratch,
        probe: &mut impl Probe,
    ) -> Reading;
}

impl<B: Penetration> Capabilities<B> {
    /// Claims [`Query::Penetration`].
    pub fn penetration(&mut self) -> &mut Self {
        self.pair_query::<PenetrationQuery>()
    }
}

pub(crate) struct PenetrationQuery;

impl<B: Penetration> Ask<B> for PenetrationQuery {
    #[inline]
    fn ask(at: At<B>, probe: &mut impl Probe, answer: &mut Reading) {
        *answer = at.backend.penetration(&at.prepared.model, at.pose, &mut at.scratch.own, probe);
    }
}

impl Question for PenetrationQuery {
    const QUERY: Query = Query::Penetration;
    type Scene = PairScene;
    type Answer = Reading;
    type Truth = Reading;

    fn describe() -> QueryDescription {
        let definition = "The depth of the deepest point of B’s surface inside A, with A’s outward \
            normal; 0 if there is none. A hit is to be inside.";
        QueryDescription::new(ErrorKind::Size, definition)
            .with(&scores::OF_NORMALS)
            .with(&[scores::WRONG_POINTS])
    }

    fn truth(scene: &PairScene, done: Done) -> Result<Vec<Reading>, Unsupported> {
        with_depths(scene, done, |_, depths, _, pose| depths.deepest(pose))
    }

    fn judge(scene: &PairScene, answers: &[Reading], truths: &[Reading]) -> Scores {
        let tolerance = |sample: usize| scene.tolerance(sample) + DEPTH_ACCURACY * scene.unit();
        // The oracle's own answer is enough to judge by, unless another point is as deep.
        let is_plain = |sample: usize| {
            let (said, is) = (&answers[sample], &truths[sample]);
            (said.value - is.value).abs() > tolerance(sample)
                || said == is
                || is.value <= tolerance(sample)
        };
        let others = (!(0..truths.len()).all(is_plain)).then(|| {
            with_depths(scene, &|| (), |field, depths, sample, pose| {
                (!is_plain(sample)).then(|| {
                    place(
                        field,
                        &depths.pair,
                        [&answers[sample], &truths[sample]],
                        pose,
                        tolerance(sample),
                    )
                })
            })
        });
        let others = others.and_then(Result::ok);
        let verdict = |(sample, (said, is)): (usize, (&Reading, &Reading))| Verdict {
            placement: (others.as_ref().and_then(|others| others[sample]))
                .unwrap_or_else(|| Placement::of_readings(said, is, tolerance(sample))),
            has_point: said.point.is_some(),
            ..Verdict::of_length(
                [-said.value, -is.value],
                |x| x < 0.0,
                tolerance(sample),
                scene.unit(),
            )
        };
        Scores::of_sizes(answers.iter().zip(truths).enumerate().map(verdict).collect())
    }

    fn columns() -> Vec<&'static str> {
        [Reading::COLUMNS, &["px", "py", "pz"]].concat()
    }

    fn details(answer: &Reading, _: &Reading, verdict: &Verdict) -> Vec<String> {
        [answer.details(verdict), coordinates(answer.point)].concat()
    }

    fn diagrams(trial: Examined<Self>, samples: &[usize]) -> Vec<Option<Diagram>> {
        diagrams::of(trial, samples, diagrams::penetration)
    }
}

fn with_depths<T: Send>(
    scene: &PairScene,
    done: Done,
    at: impl Fn(&SignedField, &Depths, usize, &Pose) -> T + Sync,
) -> Result<Vec<T>, Unsupported> {
    scene.by_meshes(done, |[a, b], each| {
        let (field, surface) = (SignedField::new(a).map_err(no_solid(0))?, Solid::surface(b));
        let depths = Depths::new(&field, &surface);
        Ok(each(&|sample, pose| at(&field, &depths, sample, pose)))
    })
}

/// The depth is right. A normal is judged at the answer's point, or without one at the oracle's.
fn place(
    field: &SignedField,
    pair: &PairOracle,
    [said, is]: [&Reading; 2],
    pose: &Pose,
    tolerance: f64,
) -> Placement {
    let Some(point) = said.point.or(is.point) else { return Placement::default() };
    let signed = field.read(&point).0;
    let is_placed =
        pair.away(1, pose, &point) <= tolerance && (signed.value + said.value).abs() <= tolerance;
    let mut placement = match leads_out(field, &point, &said.normal, signed.value, tolerance / 64.0)
    {
        true => Placement::of_normal(Some(0.0)),
        false => Placement::of_normal(angle(&said.normal, &signed.normal)),
    };
    if placement.wrong_normal && said.point.is_none() {
        // Another point may be as deep. Moved by that depth along its normal, B would touch the
        // boundary.
        placement.wrong_normal = !said.normal.iter().all(|x| x.is_finite())
            || pair.distance(&pose.shifted(&(said.normal * said.value))).distance > tolerance;
    }
    Placement { wrong_point: !is_placed, ..placement }
}
