//! `events`: which objects of a world begin to touch in each step.

use nearmiss_core::problem::{
    Answer, Done, ErrorKind, Examined, Lab, Member, QueryDescription, Question, Record, SceneData,
    Scores, Verdict, number,
};
use nearmiss_core::{Guarantee, Query, Scene, SceneKind, Unsupported};

use super::{consequences, exact_run};
use crate::scene::{Moment, WorldScene};

/// The steps of a thinned world.
const FEW_STEPS: usize = 60;

impl SceneData for WorldScene {
    fn kind() -> SceneKind {
        SceneKind::World
    }

    fn samples(&self) -> usize {
        self.steps
    }

    fn has_frames(&self) -> bool {
        true
    }

    fn thinned(&self) -> Option<Scene> {
        Some(Self { steps: self.steps.min(FEW_STEPS), ..self.clone() }.into_scene())
    }
}

pub(crate) struct EventsQuery;

impl Question for EventsQuery {
    const QUERY: Query = Query::Events;
    const REFERENCE: &str = "exact-run";
    type Scene = WorldScene;
    type Answer = Moment;
    type Truth = Moment;

    fn describe() -> QueryDescription {
        let definition = "A frame is a step of a world. Its update moves the bodies, the bones and \
            the skins, and its query finds the contacts. In the exact run the oracle finds them \
            all, on the true shapes. An event is one contact between two objects, from its \
            beginning to its end. It matches one of the exact run if the two overlap in time, give \
            or take a step, and is then early or late by its beginning. One that only continues an \
            earlier contact is merged. Misses and false hits are stricter: they count the \
            beginnings that are not in the very same step. A rig’s reaction to a hit \
            matches one of the exact run if they begin within half of its clip. \
            Penetration is measured by the oracle \
            on the true shapes, over the longest side of the smaller free body. A body has \
            tunnelled once its centre passes into a fixed object. Energy drift is the change from \
            the first step to the last, over the exact run’s greatest kinetic energy or change of \
            potential energy; friction and a restitution below 1 lose energy by right. Runs \
            diverge once a body is a tenth of its size from its place in the exact run.";
        QueryDescription {
            has_frames: true,
            ..QueryDescription::new(ErrorKind::Event, definition).with(&consequences::SCORES)
        }
    }

    fn truth(scene: &WorldScene, _: Done) -> Result<Vec<Moment>, Unsupported> {
        exact_run::of(scene)
    }

    fn judge(_: &WorldScene, answers: &[Moment], truths: &[Moment]) -> Scores {
        let verdict = |(said, is): (&Moment, &Moment)| {
            Verdict::of_set(&said.begun, &is.begun, Member::spelled)
        };
        Scores { verdicts: answers.iter().zip(truths).map(verdict).collect(), ..Scores::default() }
    }

    fn examine(
        Examined { scene, answers, truths, .. }: Examined<Self>,
        lab: &mut dyn Lab,
        record: &mut Record,
    ) {
        let [run, exact] = [answers, truths].map(|moments| moments.iter().collect::<Vec<_>>());
        consequences::add(record, scene, [&run, &exact], lab.wants_film());
    }

    /// A mode that stops at the first contact has fewer points, so those are not compared.
    fn fault(said: &Moment, is: &Moment, guarantee: Guarantee) -> Option<String> {
        let differs =
            (&said.ended, &said.poses, &said.reactions) != (&is.ended, &is.poses, &is.reactions);
        (guarantee == Guarantee::Exact && differs)
            .then(|| format!("gives {said:?} instead of {is:?}"))
    }
}

impl Answer for Moment {
    const COLUMNS: &[&str] =
        &["digest", "missed", "invented", "begun", "ended", "energy", "trajectory", "reactions"];

    fn headline(&self) -> String {
        self.begun.headline()
    }

    fn details(&self, verdict: &Verdict) -> Vec<String> {
        let list = |pairs: &[[u32; 2]]| pairs.iter().map(|pair| pair.spelled()).collect();
        let trajectory = blake3::hash(&postcard::to_stdvec(&self.poses).unwrap_or_default())
            .to_hex()[..16]
            .to_owned();
        let own = vec![
            list(&self.begun),
            list(&self.ended),
            number(self.kinetic_energy + self.potential_energy),
            trajectory,
            self.reactions.iter().map(u32::to_string).collect::<Vec<_>>().join(" "),
        ];
        [self.begun.details(verdict), own].concat()
    }
}
