//! What all trials of a run share, what those of a scene do, and what those of a block do.

use std::cell::RefCell;
use std::collections::HashMap;

use nearmiss_core::problem::{AnswerList, MadeScene, QueryEntry};
use nearmiss_core::{Query, Scene};
use nearmiss_experiment::{InputError, Measure, Plan, SceneSpec, Task};
use nearmiss_results::SceneRecord;

use super::loaded::LoadedFiles;
use crate::progress::Progress;
use crate::store::{Cache, Store};
use crate::worker::{Frame, ask_oracle};

pub(super) struct Run<'a> {
    pub(super) plan: &'a Plan<'a>,
    pub(super) store: &'a Store,
    pub(super) cache: Cache,
    pub(super) loaded: LoadedFiles,
    pub(super) progress: Progress,
    /// No further structure is built while those alive hold more bytes than this.
    pub(super) memory_budget: u64,
}

/// A scene that is ready for its trials.
pub(super) struct Stage<'a> {
    pub(super) spec: &'a SceneSpec,
    pub(super) made: MadeScene,
    /// The scene, encoded for the workers.
    pub(super) frame: Frame,
    pub(super) record: SceneRecord,
}

/// One scene and query: the trials that are compared with each other.
pub(super) struct Block<'a> {
    pub(super) run: &'a Run<'a>,
    pub(super) stage: &'a Stage<'a>,
    pub(super) question: QueryEntry,
    /// Or why there is none.
    pub(super) truth: Result<AnswerList, String>,
    /// All its tasks, finished or not, of every shard.
    pub(super) planned: &'a [Task<'a>],
    /// The oracle's answers to other queries, or on other scenes, which go by their fingerprints.
    other_truths: RefCell<HashMap<Asked, Option<AnswerList>>>,
}

impl<'a> Run<'a> {
    pub(super) fn measure(&self) -> &Measure {
        &self.plan.experiment.measure
    }

    pub(super) fn stage(&self, spec: &'a SceneSpec) -> Result<Stage<'a>, InputError> {
        let made = self.cache.get_or_make(&self.plan.scene_key(spec), "scene", || {
            let (progress, seed) = (&self.progress, self.plan.experiment.seed);
            progress.stage(format!("{}: {}", spec.name, spec.recipe.work()), spec.recipe.samples());
            spec.make(
                seed,
                usize::MAX,
                self.measure().timeout,
                [&|| progress.step(), &|| progress.waiting(None)],
            )
        })?;
        let record = SceneRecord {
            name: spec.name.clone(),
            description: made.description.clone(),
            blake3: made.scene.fingerprint(),
        };
        Ok(Stage { spec, frame: Frame::encode(&made.scene), made, record })
    }

    /// The right answers, or why there are none. With its number of samples, the work is shown.
    fn truth(
        &self,
        stage: &Stage,
        query: Query,
        samples: Option<usize>,
    ) -> Result<Result<AnswerList, String>, InputError> {
        if let Some(given) = stage.made.truth(query) {
            return Ok(Ok(given.clone()));
        }
        self.cache.get_or_make(&self.plan.scene_key(stage.spec), query.name(), || {
            samples.inspect(|&samples| {
                self.progress
                    .stage(format!("{} {query}: asking the oracle", stage.spec.name), samples)
            });
            let progress = |done| self.progress.waiting(samples.and(Some(done)));
            Ok(ask_oracle((stage.spec, &stage.frame), query, self.measure(), &progress)?.answers)
        })
    }

    /// The block that these tasks are of.
    pub(super) fn block(
        &'a self,
        stage: &'a Stage<'a>,
        tasks: &[&Task],
    ) -> Result<Block<'a>, InputError> {
        let (first, all) = (tasks[0], &self.plan.tasks);
        let before =
            all[..first.position].iter().rev().take_while(|task| task.has_block_of(first)).count();
        let after =
            all[first.position..].iter().take_while(|task| task.has_block_of(first)).count();
        let truth = match tasks.iter().any(|task| task.trial.supported) {
            true => {
                self.truth(stage, first.query, Some(first.question.samples(&stage.made.scene)))?
            }
            false => Ok(AnswerList::default()),
        };
        let planned = &all[first.position - before..first.position + after];
        Ok(Block {
            run: self,
            stage,
            question: first.question,
            truth,
            planned,
            other_truths: RefCell::default(),
        })
    }
}

impl Block<'_> {
    /// See [`Lab::truth`](nearmiss_core::problem::Lab::truth).
    pub(super) fn other_truth(&self, query: Query, other: Option<&Scene>) -> Option<AnswerList> {
        let ask = || match other {
            None => self.run.truth(self.stage, query, None).ok()?.ok(),
            Some(scene) => ask_oracle(
                (self.stage.spec, &Frame::encode(scene)),
                query,
                self.run.measure(),
                &|_| (),
            )
            .ok()?
            .answers
            .ok(),
        };
        self.other_truths
            .borrow_mut()
            .entry((query, other.map(Scene::fingerprint)))
            .or_insert_with(ask)
            .clone()
    }
}

/// A query, and the fingerprint of its scene if that is another.
type Asked = (Query, Option<String>);
