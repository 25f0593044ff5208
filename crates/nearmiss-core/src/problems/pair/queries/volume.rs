//! `volume`: how much the solids share.

use nearmiss_geometry::Pose;
use nearmiss_geometry::solid::Solid;
use nearmiss_oracle::Boundary;

use crate::Guarantee;
use crate::problem::{
    Diagram, Done, ErrorKind, Examined, QueryDescription, Question, Scores, Verdict,
};
use crate::problems::pair::diagrams;
use crate::problems::pair::judging::no_solid;
use crate::problems::pair::passes::{Ask, At};
use crate::score::least_positive;
use crate::{Capabilities, PairBackend, PairScene, Probe, Query, Unsupported};

#[expect(non_upper_case_globals, reason = "it reads as a variant")]
impl Query {
    /// How much volume do the solids share?
    pub const Volume: Self = Self::new("volume");
}

/// Answers [`Query::Volume`].
pub trait Volume: PairBackend {
    /// The volume that the solids share.
    fn volume(
        &self,
        model: &Self::Model,
        pose: &Pose,
        scratch: &mut Self::Scratch,
        probe: &mut impl Probe,
    ) -> f64;
}

impl<B: Volume> Capabilities<B> {
    /// Claims [`Query::Volume`].
    pub fn volume(&mut self) -> &mut Self {
        self.pair_query::<VolumeQuery>()
    }
}

pub(crate) struct VolumeQuery;

impl<B: Volume> Ask<B> for VolumeQuery {
    #[inline]
    fn ask(at: At<B>, probe: &mut impl Probe, answer: &mut f64) {
        *answer = at.backend.volume(&at.prepared.model, at.pose, &mut at.scratch.own, probe);
    }
}

impl Question for VolumeQuery {
    const QUERY: Query = Query::Volume;
    type Scene = PairScene;
    type Answer = f64;
    type Truth = f64;

    fn describe() -> QueryDescription {
        let definition = "The volume that the two solids share; a hit is to have any. Its error is \
            a share of the smaller solid’s.";
        QueryDescription {
            error_unit: "smaller solid".into(),
            ..QueryDescription::new(ErrorKind::Size, definition)
        }
    }

    fn truth(scene: &PairScene, done: Done) -> Result<Vec<f64>, Unsupported> {
        scene.by_meshes(done, |[a, b], each| {
            let (a, b) = (Solid::of(a).map_err(no_solid(0))?, Solid::of(b).map_err(no_solid(1))?);
            let (overlap, ours, theirs) = (
                nearmiss_oracle::overlap([&a.shells, &b.shells]),
                Boundary::of(&a),
                Boundary::of(&b),
            );
            Ok(each(&|_, pose| if overlap(pose) { ours.common_volume(&theirs, pose) } else { 0.0 }))
        })
    }

    fn judge(scene: &PairScene, answers: &[f64], truths: &[f64]) -> Scores {
        let unit = least_positive(
            [&scene.a, &scene.b].map(|mesh| Solid::of(mesh).map_or(0.0, |solid| solid.volume())),
        );
        let verdict = |sample: usize| {
            // What the surface of the smaller box sweeps when it moves by the tolerance of a
            // distance.
            let [a, b] = scene.boxes_at(sample).map(|bounds| bounds.surface_area());
            Verdict::of_length(
                [-answers[sample], -truths[sample]],
                |x| x < 0.0,
                scene.tolerance(sample) * a.min(b),
                unit,
            )
        };
        Scores::of_sizes((0..truths.len()).map(verdict).collect())
    }

    fn fault(volume: &f64, _: &f64, _: Guarantee) -> Option<String> {
        (!(0.0..f64::INFINITY).contains(volume))
            .then(|| format!("gives {volume}, which is no volume"))
    }

    fn diagrams(trial: Examined<Self>, samples: &[usize]) -> Vec<Option<Diagram>> {
        diagrams::of(trial, samples, diagrams::contact)
    }
}
