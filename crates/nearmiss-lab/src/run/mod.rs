//! Running an experiment: scene by scene, and within a scene query by query.

mod answers;
mod block;
mod destination;
mod errors;
mod progress;
mod slices;
mod summary;

use std::cell::OnceCell;
use std::time::{Instant, SystemTime};

use nearmiss_core::Registry;

pub use destination::Destination;

use crate::results::{BackendRecord, FORMAT_VERSION, Manifest, Results, SceneRecord};
use crate::worker::Frame;
use crate::{Experiment, RunError, machine};
use block::Block;
use progress::Progress;

/// The tables are written again after every block. Past this many rows that costs enough to ration it,
/// to a tenth of the run's time.
const MOST_ROWS_SAVED_FREELY: usize = 1000;

/// How the running program was made, for the manifest.
#[derive(Debug, Clone, Copy)]
pub struct Build {
    /// The commit of nearmiss.
    pub commit: &'static str,
    /// The compiler's version.
    pub compiler: &'static str,
}

/// Runs every trial, and stores the results as it goes. Progress is drawn on standard error.
///
/// Workers are copies of the running program, which must call [`serve`](crate::serve) with the same
/// registry when its argument is [`WORKER_COMMAND`](crate::WORKER_COMMAND).
pub fn run(
    experiment: &Experiment,
    registry: &Registry,
    build: Build,
    destination: &Destination,
) -> Result<Results, RunError> {
    let mut results = Results { manifest: manifest(experiment, registry, build), ..Results::default() };
    let outcome = run_scenes(experiment, destination, &mut results);
    results.manifest.complete = outcome.is_ok();
    let saved = if results.trials.is_empty() { Ok(()) } else { results.save(destination.folder()) };
    outcome?;
    saved?;
    Ok(results)
}

fn run_scenes(experiment: &Experiment, destination: &Destination, results: &mut Results) -> Result<(), RunError> {
    let progress = Progress::new(experiment.trials().count());
    let memory_budget = machine::available_memory() / 3;
    let mut next_save = Instant::now();
    for spec in &experiment.scenes {
        progress.stage(format!("{}: {}", spec.name, spec.work()), spec.samples());
        let made = spec.make(experiment.seed, &|| progress.step())?;
        let frame = Frame::encode(&made.scene);
        let blake3 = blake3::hash(frame.bytes()).to_string();
        results.manifest.scenes.push(SceneRecord {
            name: spec.name.clone(),
            description: made.description.clone(),
            blake3,
        });
        if results.trials.is_empty() {
            // An earlier run is cleared only now that this one is known to get under way.
            destination.prepare()?;
            results.save(destination.folder())?;
        }
        for (query, trials) in experiment.blocks(spec) {
            progress.stage(format!("{} {query}: asking the oracle", spec.name), spec.samples());
            let wanted = trials.iter().any(|trial| trial.supported);
            let truth =
                if wanted { nearmiss_oracle::truth(&made.scene, query, &|| progress.step()) } else { Ok(Vec::new()) };
            let (measure, folder) = (&experiment.measure, destination.folder());
            let block = Block {
                spec,
                made: &made,
                frame: &frame,
                query,
                truth,
                overlaps: OnceCell::new(),
                measure,
                memory_budget,
                folder,
            };
            block.run(trials, &progress, results)?;
            let now = Instant::now();
            if results.trials.len() <= MOST_ROWS_SAVED_FREELY || now > next_save {
                results.save(folder)?;
                next_save = now + 10 * now.elapsed();
            }
        }
    }
    Ok(())
}

fn manifest(experiment: &Experiment, registry: &Registry, build: Build) -> Manifest {
    let backends = registry.entries().iter().map(|entry| entry.about()).map(|about| BackendRecord {
        name: about.name.into(),
        family: about.family.to_string(),
        summary: about.summary.into(),
        citation: about.citation.into(),
    });
    Manifest {
        format_version: FORMAT_VERSION,
        name: experiment.name.clone(),
        description: experiment.description.clone(),
        started: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
        complete: false,
        version: env!("CARGO_PKG_VERSION").into(),
        commit: build.commit.into(),
        compiler: build.compiler.into(),
        profile: if cfg!(debug_assertions) { "debug" } else { "release" }.into(),
        machine: machine::describe(),
        experiment: experiment.resolved.clone(),
        inputs: experiment.inputs.clone(),
        scenes: Vec::new(),
        backends: backends.collect(),
    }
}
