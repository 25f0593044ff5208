//! Running a plan: scene by scene, and within a scene query by query.

mod answers;
mod block;
mod consequences;
mod drawings;
mod errors;
mod film;
mod loaded;
mod pictures;
mod progress;
mod reference;
mod slices;
mod summary;
mod trial;

use std::path::PathBuf;

use nearmiss_core::{Answer, Query};

use crate::experiment::{MadeScene, Measure, SceneSpec};
use crate::plan::Task;
use crate::results::SceneRecord;
use crate::store::Cache;
use crate::worker::{Frame, ask_oracle};
use crate::{InputError, Plan, RunError, Store};
pub(crate) use answers::headline;
use block::Block;
use loaded::LoadedFiles;
pub(crate) use progress::Progress;

/// Choices that change no result.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct RunOptions {
    /// Where generated scenes and the oracle's answers are kept, if not in the run's folder.
    pub cache: Option<PathBuf>,
    /// Whether a stored failure is tried again even under the same limits.
    pub retry_failed: bool,
    /// Whether the count of trials, and the lines for a log, are left out.
    pub quiet: bool,
}

struct Run<'a> {
    plan: &'a Plan<'a>,
    store: &'a Store,
    cache: Cache,
    loaded: LoadedFiles,
    progress: Progress,
    /// No further structure is built while those alive hold more bytes than this.
    memory_budget: u64,
}

/// A scene that is ready for its trials.
struct Stage<'a> {
    spec: &'a SceneSpec,
    made: MadeScene,
    /// The scene, encoded for the workers.
    frame: Frame,
    record: SceneRecord,
}

/// Runs the trials that the store lacks, and stores each as it ends. Progress is drawn on standard error.
///
/// A scene that cannot be made or answered within the limits costs only its own trials, and is reported at the end.
/// Workers are copies of the running program, which must call [`serve`](crate::serve) with the same
/// registry when its argument is [`WORKER_COMMAND`](crate::WORKER_COMMAND).
pub fn run(plan: &Plan, store: &Store, options: &RunOptions) -> Result<(), RunError> {
    let (pending, ours) =
        (store.pending(plan, options.retry_failed), plan.tasks.iter().filter(|task| task.ours).count());
    if pending.len() < ours {
        let hint = if pending.is_empty() { "; add --overwrite to measure them again" } else { "" };
        crate::tell(format!(
            "{}: {} of {ours} trials are done already{hint}",
            store.folder().display(),
            ours - pending.len()
        ));
    }
    let cache = options.cache.clone().map_or_else(|| Cache::of_run(store.folder()), Cache);
    let run = Run {
        plan,
        store,
        cache,
        loaded: LoadedFiles::new(store.folder(), plan.experiment)?,
        progress: if options.quiet { Progress::of_stages() } else { Progress::new(pending.len()) },
        memory_budget: nearmiss_scenes::usable_memory() / 3,
    };
    let mut unmade = Vec::new();
    for tasks in pending.chunk_by(|a, b| a.has_scene_of(b)) {
        let mut leave_out = |what: String, error| {
            run.progress.warn(&format!("{what}, and is left out"));
            unmade.push(error);
        };
        let name = &tasks[0].scene.name;
        let Ok(stage) =
            run.stage(tasks[0].scene).map_err(|error| leave_out(format!("the scene `{name}` cannot be made"), error))
        else {
            continue;
        };
        for tasks in tasks.chunk_by(|a, b| a.has_block_of(b)) {
            match run.block(&stage, tasks) {
                Err(RunError::Input(error)) => leave_out(format!("{} on `{name}` has no truth", tasks[0].query), error),
                other => other?,
            }
        }
    }
    match &unmade[..] {
        [] => Ok(()),
        [only] => Err(only.clone().into()),
        [first, others @ ..] => {
            Err(InputError(format!("{first}\n{} more scenes or queries were left out", others.len())).into())
        }
    }
}

impl<'a> Run<'a> {
    fn measure(&self) -> &Measure {
        &self.plan.experiment.measure
    }

    fn stage(&self, spec: &'a SceneSpec) -> Result<Stage<'a>, InputError> {
        let made = self.cache.get_or_make(&self.plan.scene_key(spec), "scene", || {
            self.progress.stage(format!("{}: {}", spec.name, spec.work()), spec.samples());
            let (progress, seed) = (&self.progress, self.plan.experiment.seed);
            self.measure().make((spec, seed, usize::MAX), &|| progress.step(), &|| progress.waiting(None))
        })?;
        let frame = Frame::encode(&made.scene);
        let blake3 = blake3::hash(frame.bytes()).to_string();
        let record = SceneRecord { name: spec.name.clone(), description: made.description.clone(), blake3 };
        Ok(Stage { spec, made, frame, record })
    }

    /// The right answers, or why there are none.
    fn truth(
        &self,
        stage: &Stage,
        query: Query,
        show_progress: bool,
    ) -> Result<Result<Vec<Answer>, String>, InputError> {
        if let Some(given) = stage.made.truth(query) {
            return Ok(Ok(given.to_vec()));
        }
        self.cache.get_or_make(&self.plan.scene_key(stage.spec), query.name(), || {
            if show_progress {
                let name = format!("{} {query}: asking the oracle", stage.spec.name);
                self.progress.stage(name, stage.made.scene.samples_of(query));
            }
            let progress = |done| self.progress.waiting(show_progress.then_some(done));
            Ok(ask_oracle((stage.spec, &stage.frame), query, self.measure(), &progress)?.answers)
        })
    }

    fn block(&self, stage: &Stage, tasks: &[&Task]) -> Result<(), RunError> {
        let (first, all) = (tasks[0], &self.plan.tasks);
        let before = all[..first.position].iter().rev().take_while(|task| task.has_block_of(first)).count();
        let after = all[first.position..].iter().take_while(|task| task.has_block_of(first)).count();
        let wanted = tasks.iter().any(|task| task.trial.supported);
        let truth = if wanted { self.truth(stage, first.query, true)? } else { Ok(Vec::new()) };
        Block::new(self, stage, &all[first.position - before..first.position + after], truth).run(tasks)
    }
}
