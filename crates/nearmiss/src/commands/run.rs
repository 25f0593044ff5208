//! `nearmiss run`.

use std::error::Error;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Duration;
use std::{io, process, thread};

use nearmiss_core::Registry;
use nearmiss_experiment::{Plan, Shard};
use nearmiss_results::Results;
use nearmiss_runner::{DryRun, RunError, RunOptions, Store};
use signal_hook::consts::{SIGINT, SIGTERM};

use super::job::Job;
use super::report::present;
use super::{Ending, Outcome, print};

/// The status of a run that was stopped by a signal, as shells report one that Ctrl-C ended.
const STOPPED: i32 = 130;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    job: Job,
    /// Run only shard I of N, counting from 0. `nearmiss merge` joins them
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Check the experiment, its files and its scenes, list the trials, and estimate their time
    #[arg(long)]
    dry_run: bool,
    /// How long --dry-run tries trials for its estimate. With 0 it makes no scene, and gives none
    #[arg(long, value_name = "SECONDS", default_value_t = 10, requires = "dry_run")]
    pilot: u32,
    /// Let --dry-run start the commands under `plugins`, which it otherwise only lists
    #[arg(long, requires = "dry_run")]
    start_plugins: bool,
    /// The fingerprint that the plan had when it was submitted
    #[arg(long, hide = true)]
    submitted_as: Option<String>,
    /// A run whose finished trials this shard takes over
    #[arg(long, hide = true)]
    begin_from: Option<PathBuf>,
}

pub(crate) fn run(arguments @ Arguments { job, .. }: &Arguments, registry: &Registry) -> Outcome {
    let mut options = RunOptions::default();
    (options.cache, options.retry_failed) = (job.cache.clone(), job.retry_failed);
    job.with_plan(
        registry,
        arguments.shard,
        !arguments.dry_run || arguments.start_plugins,
        |plan, folder| {
            if arguments
                .submitted_as
                .as_ref()
                .is_some_and(|fingerprint| fingerprint != plan.fingerprint())
            {
                return Err(
                    "the experiment or one of its files has changed since it was submitted; \
                submit it again"
                        .into(),
                );
            }
            if arguments.dry_run {
                let dry_run = DryRun::new(plan, &folder, job.reuse(), &options)?;
                print(&dry_run.listing())?;
                return match arguments.pilot {
                    0 => Ok(Ending::Done),
                    seconds => print(&dry_run.estimate(Duration::from_secs(seconds.into()))?),
                };
            }
            if cfg!(debug_assertions) {
                nearmiss_results::tell(
                    "warning: this is a debug build, whose times mean little; build with --release",
                );
            }
            let store = Store::open(&folder, plan, job.reuse())?;
            arguments.begin_from.iter().try_for_each(|whole| store.take_over(whole, plan))?;
            measure(plan, &store, &options)
        },
    )
}

fn measure(plan: &Plan, store: &Store, options: &RunOptions) -> Outcome {
    let (results, outcome) = carry_out(plan, store, options)?;
    if !results.trials.is_empty() || outcome.is_ok() {
        present(&results, store.folder())?;
    }
    outcome?;
    Ok(Ending::of(&results))
}

/// Runs the trials and closes the store. With the results comes why some scenes were left out.
///
/// The trials get a thread of their own, so that a signal is answered at once even in the middle of
/// a long scene.
pub(super) fn carry_out(
    plan: &Plan,
    store: &Store,
    options: &RunOptions,
) -> Result<(Results, Result<(), RunError>), Box<dyn Error>> {
    stop_on_signals(store.stop_flag())?;
    let outcome = thread::scope(|scope| -> io::Result<_> {
        let (alive, ended) = mpsc::channel::<()>();
        let trials = thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, move || {
            let _alive = alive;
            nearmiss_runner::run(plan, store, options)
        })?;
        loop {
            let has_ended = ended.recv_timeout(Duration::from_millis(200))
                != Err(mpsc::RecvTimeoutError::Timeout);
            if store.stop_flag().load(Ordering::SeqCst) {
                stop(store);
            }
            if has_ended {
                return Ok(trials.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            }
        }
    })?;
    match (outcome, store.close()) {
        (Err(error @ RunError::Store(_)), _) => Err(error.into()),
        (outcome, results) => Ok((results?, outcome)),
    }
}

/// The first signal sets the flag, and a second ends the process.
fn stop_on_signals(flag: &Arc<AtomicBool>) -> io::Result<()> {
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register_conditional_shutdown(signal, STOPPED, flag.clone())?;
        signal_hook::flag::register(signal, flag.clone())?;
    }
    Ok(())
}

/// Reports what is finished, and exits without waiting for the trials. Their workers end with this
/// process.
fn stop(store: &Store) -> ! {
    match store.close().map_err(Into::into).and_then(|results| present(&results, store.folder())) {
        Ok(_) => nearmiss_results::tell(
            "Stopped. Every finished trial is stored; run again without --overwrite to go on.",
        ),
        Err(error) => nearmiss_results::tell(format!("error: {error}")),
    }
    process::exit(STOPPED)
}
