//! A scene that is ready for its trials, and its right answers.

use nearmiss_core::problem::{AnswerList, MadeScene};
use nearmiss_core::{Guarantee, Query};
use nearmiss_experiment::{InputError, Plan, SceneSpec, Trial};
use nearmiss_results::SceneRecord;

use crate::progress::Progress;
use crate::store::Cache;
use crate::worker::{Frame, ask_oracle};

pub(crate) struct Stage<'a> {
    pub(crate) spec: &'a SceneSpec,
    pub(crate) made: MadeScene,
    /// The scene, encoded for the workers.
    pub(crate) frame: Frame,
    pub(super) record: SceneRecord,
}

/// What making a scene, or its truth, takes.
pub(crate) type Means<'a> = (&'a Plan<'a>, &'a Cache, &'a Progress);

impl<'a> Stage<'a> {
    pub(crate) fn new(
        spec: &'a SceneSpec,
        (plan, cache, progress): Means,
    ) -> Result<Self, InputError> {
        let make = || {
            progress.stage(format!("{}: {}", spec.name, spec.recipe.work()), spec.recipe.samples());
            let (seed, timeout) = (plan.experiment.seed, plan.experiment.measure.timeout);
            spec.make(seed, usize::MAX, timeout, [&|| progress.step(), &|| progress.waiting(None)])
        };
        // A cache of a data set's scenes would be several times the size of its files.
        let made = match spec.is_in_data_set {
            true => make()?,
            false => cache.get_or_make(&plan.scene_key(spec), "scene", make)?,
        };
        Ok(Self::of(spec, made))
    }

    pub(crate) fn of(spec: &'a SceneSpec, made: MadeScene) -> Self {
        let record = SceneRecord {
            name: spec.name.clone(),
            description: made.description.clone(),
            blake3: made.scene.fingerprint(),
        };
        Self { spec, frame: Frame::encode(&made.scene), made, record }
    }

    /// What a backend promises for the mesh that it is given says nothing of the true part.
    pub(crate) fn guarantee(&self, trial: &Trial, query: Query) -> Guarantee {
        match self.made.true_scene {
            Some(_) => Guarantee::Approximate,
            None => trial.configured.guarantee(query, Some(&self.made.scene)),
        }
    }

    /// The right answers, or why there are none. With its number of samples, the work is shown.
    pub(crate) fn truth(
        &self,
        query: Query,
        samples: Option<usize>,
        (plan, cache, progress): Means,
    ) -> Result<Result<AnswerList, String>, InputError> {
        if let Some(given) = self.made.truth(query) {
            return Ok(Ok(given.clone()));
        }
        cache.get_or_make(&plan.scene_key(self.spec), query.name(), || {
            samples.inspect(|&samples| {
                progress.stage(format!("{} {query}: asking the oracle", self.spec.name), samples)
            });
            let frame =
                self.made.true_scene.as_ref().map_or_else(|| self.frame.clone(), Frame::encode);
            let progress = |done| progress.waiting(samples.and(Some(done)));
            Ok(ask_oracle((self.spec, &frame), query, &plan.experiment.measure, &progress)?.answers)
        })
    }
}
