//! Running a plan: scene by scene, and within a scene query by query.

mod answers;
mod context;
mod failures;
mod loaded;
mod measurements;
mod pictures;
mod processes;
mod reference;
mod stage;
mod summary;
mod turns;

use std::path::PathBuf;

use nearmiss_experiment::{InputError, Plan};

use nearmiss_results::LeftOut;

use crate::error::RunError;
use crate::progress::Progress;
use crate::store::{Cache, Store};
use context::Run;
use loaded::LoadedFiles;
pub(crate) use measurements::Measurements;
pub(crate) use stage::{Means, Stage};
pub(crate) use summary::add_measurements;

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

/// Runs the trials that the store lacks, and stores each as it ends. Progress is drawn on standard
/// error.
///
/// A scene that cannot be made or answered within the limits costs only its own trials, and is
/// reported at the end. Workers are copies of the running program, which must call
/// [`serve`](crate::serve) with the same registry when its argument is
/// [`WORKER_COMMAND`](crate::WORKER_COMMAND).
pub fn run(plan: &Plan, store: &Store, options: &RunOptions) -> Result<(), RunError> {
    let (pending, ours) = (
        store.pending(plan, options.retry_failed),
        plan.tasks.iter().filter(|task| task.ours).count(),
    );
    if pending.len() < ours {
        let hint = if pending.is_empty() { "; add --overwrite to measure them again" } else { "" };
        nearmiss_results::tell(format!(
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
        memory_budget: nearmiss_formats::usable_memory() / 3,
    };
    let mut unmade = Vec::new();
    for tasks in pending.chunk_by(|a, b| a.has_scene_of(b)) {
        let mut leave_out = |what: String, error: InputError, trials: usize| {
            run.progress.warn(&format!("{what}, and is left out"));
            let reason = error.0.lines().next().unwrap_or_default().into();
            store.leave_out(&[LeftOut { scene: tasks[0].scene.name.clone(), reason, trials }]);
            unmade.push(error);
        };
        let name = &tasks[0].scene.name;
        let Ok(stage) = Stage::new(tasks[0].scene, run.means()).map_err(|error| {
            leave_out(format!("the scene `{name}` cannot be made"), error, tasks.len())
        }) else {
            continue;
        };
        for tasks in tasks.chunk_by(|a, b| a.has_block_of(b)) {
            match run.block(&stage, tasks) {
                Ok(block) => turns::run(&block, tasks)?,
                Err(error) => leave_out(
                    format!("{} on `{name}` has no truth", tasks[0].query),
                    error,
                    tasks.len(),
                ),
            }
        }
    }
    match &unmade[..] {
        [] => Ok(()),
        [only] => Err(only.clone().into()),
        [first, others @ ..] => Err(InputError(format!(
            "{first}\n{} more scenes or queries were left out; the report lists them",
            others.len()
        ))
        .into()),
    }
}
