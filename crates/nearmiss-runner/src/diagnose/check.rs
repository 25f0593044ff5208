//! The conformance suite on any backend, in a worker, so that a crash or a hang is one more
//! finding.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use nearmiss_core::conformance::{Check, Posed, SEED, Suite, label, variants};
use nearmiss_core::{Family, Guarantee, Query, Registry, Settings};
use nearmiss_experiment::{Experiment, InputError, Origin};
use nearmiss_results::Status;
use serde_json::json;

use super::export::{Export, claim};
use crate::error::RunError;
use crate::progress::Progress;
use crate::worker::{Failure, UntimedWorker};

/// The check ends at so many hangs, or so many crashes.
const MOST_HANGS: usize = 3;
const MOST_CRASHES: usize = 25;
/// The most choices of parameters in the experiment of the failing scenes.
const MOST_VARIANTS: usize = 3;

/// What is checked, and how.
#[derive(Debug, Clone)]
pub struct CheckOptions {
    /// Its name.
    pub backend: String,
    /// The command, if it is a plug-in that is not installed.
    pub command: Option<String>,
    /// Each `NAME=VALUE`. Without any, the defaults are checked, and then each parameter is changed
    /// in turn.
    pub settings: Vec<String>,
    /// Empty for all that it answers.
    pub queries: Vec<Query>,
    /// In the place of its own guarantee. A peer declares none, and is held to `exact`.
    pub held_to: Option<Guarantee>,
    /// Of the generated scenes.
    pub seed: u64,
    /// The seconds that one scene may take.
    pub timeout_s: u32,
}

/// What the suite has found.
pub struct Checked {
    /// For each query: what it was held to at first, how many checks it passed, and in how many it
    /// refused the scene.
    pub queries: Vec<(Query, Guarantee, [usize; 2])>,
    /// Those with the most wrong samples first. One that only repeats an earlier setting's is left
    /// out.
    pub findings: Vec<Finding>,
    /// Whether it ended early, after too many crashes or hangs.
    pub gave_up: bool,
    /// An experiment that holds the scenes with wrong answers.
    pub experiment: Option<PathBuf>,
}

/// One way in which a backend falls short.
pub struct Finding {
    /// The backend, with its settings.
    pub label: String,
    /// The query.
    pub query: Query,
    /// The scene's name.
    pub scene: String,
    /// What is wrong.
    pub message: String,
    /// The samples that are wrong, if that is the fault. For a crash, the last.
    pub samples: Vec<usize>,
    /// Its id in a run of [`Checked::experiment`].
    pub trial: Option<String>,
}

/// Runs the suite, and writes the scenes with wrong answers into `folder`.
pub fn check(
    options: &CheckOptions,
    registry: &Registry,
    folder: &Path,
) -> Result<Checked, RunError> {
    let experiment = load(options, registry)?;
    let refuse =
        |message: String| RunError::from(InputError(format!("{}: {message}", options.backend)));
    let mut trials = experiment.trials().map(|(_, _, trial)| trial);
    let (Some(trial), None, Some(entry)) =
        (trials.next(), trials.next(), experiment.available.registry.get(&options.backend))
    else {
        return Err(refuse(
            "one choice of parameters is checked at a time; give --set no list".into(),
        ));
    };
    if let Some(obstacle) = trial.obstacle() {
        return Err(refuse(Failure::of_plugin(trial.backend, obstacle).message));
    }
    entry.with_defaults().device().map_err(|reason| refuse(reason.to_string()))?;
    if let Some(query) = options.queries.iter().find(|query| !entry.queries().contains(query)) {
        return Err(refuse(format!("it does not answer {query}; leave that out")));
    }
    claim(folder)?;
    let queries = if options.queries.is_empty() { entry.queries() } else { &options.queries };
    let held_to =
        options.held_to.or((entry.about().family == Family::Peer).then_some(Guarantee::Exact));
    let variants = if options.settings.is_empty() {
        variants(entry)
    } else {
        vec![experiment.first_settings.clone()]
    };
    let suite = Suite::new(registry, queries, options.seed);
    let checks = suite.checks(entry, &variants, held_to);

    let (mut runner, progress) =
        (UntimedWorker::new(trial, &experiment.measure), Progress::of_stages());
    progress.stage(format!("checking {}", options.backend), checks.len());
    let (mut found, mut seen, mut hangs, mut crashes) = (Vec::new(), HashSet::new(), 0, 0);
    let (mut made, mut clean) = (0, Vec::new());
    for (check, posed @ Posed { case, truth, .. }) in &checks {
        progress.step();
        if hangs == MOST_HANGS || crashes == MOST_CRASHES {
            break;
        }
        made += 1;
        if seen.contains(&(check.query, &case.name)) {
            continue;
        }
        let (message, samples) = match runner.check(check, posed, experiment.measure.timeout) {
            Ok(Ok(has_answered)) => {
                clean.push((check.query, has_answered));
                continue;
            }
            Ok(Err(fault)) => (fault.message, fault.samples),
            Err(failure) => {
                *if failure.status == Status::Timeout { &mut hangs } else { &mut crashes } += 1;
                // A replay goes back from the last sample until it meets the cause.
                let last = (failure.status != Status::Timeout).then(|| truth.count() - 1);
                (
                    failure.message.replace("measure.timeout_s", "--timeout"),
                    last.into_iter().collect(),
                )
            }
        };
        seen.insert((check.query, &case.name));
        let (label, scene) = (label(trial.backend, &check.settings), case.name.clone());
        found.push((
            Finding { label, query: check.query, scene, message, samples, trial: None },
            check,
            *posed,
        ));
    }
    found.sort_by_key(|(finding, check, _)| {
        (check.settings != variants[0], Reverse(finding.samples.len()))
    });

    let first = entry.configure(&variants[0]).unwrap_or_else(|_| entry.with_defaults());
    let tally = |&query: &Query| {
        (
            query,
            held_to.unwrap_or(first.guarantee(query, None)),
            [true, false].map(|how| clean.iter().filter(|&&it| it == (query, how)).count()),
        )
    };
    let path = export(&mut found, &experiment, entry, folder)?;
    let findings = found.into_iter().map(|(finding, ..)| finding).collect();
    Ok(Checked {
        queries: queries.iter().map(tally).collect(),
        findings,
        gave_up: made < checks.len(),
        experiment: path,
    })
}

/// An experiment with the backend alone, so that it is found and configured as in any other.
fn load(options: &CheckOptions, registry: &Registry) -> Result<Experiment, InputError> {
    let mut document = json!({
        "seed": SEED,
        "scenes": [{"a": {"shape": "box"}, "poses": {"uniform": "auto", "count": 1}}],
        "backends": {&options.backend: {}},
        "measure": {"timeout_s": options.timeout_s},
    });
    if let Some(command) = &options.command {
        document["plugins"] = json!({&options.backend: command});
    }
    let overrides: Vec<String> =
        options.settings.iter().map(|it| format!("backends.{}.{it}", options.backend)).collect();
    let loaded = Experiment::load(
        Origin::Text { name: "check", yaml: &document.to_string() },
        &overrides,
        registry,
    );
    // The place would be in a text that the user has never seen.
    loaded.map_err(|error| {
        let message = error.0.lines().next().unwrap_or_default();
        InputError(
            message
                .replace("check, line 1: ", "")
                .replace(&format!("backends.{}.", options.backend), "")
                .replace("under `plugins`", "after --command"),
        )
    })
}

/// Writes the scenes with wrong answers, and gives each such finding its trial.
fn export(
    found: &mut [(Finding, &Check, &Posed)],
    from: &Experiment,
    entry: &nearmiss_core::Entry,
    folder: &Path,
) -> Result<Option<PathBuf>, RunError> {
    let Some((_, _, trial)) = from.trials().next() else { return Ok(None) };
    let (mut export, mut scenes, mut queries, mut variants) =
        (Export::default(), Vec::new(), Vec::new(), Vec::<Settings>::new());
    for (finding, check, Posed { case, question, .. }) in
        found.iter_mut().filter(|(finding, ..)| !finding.samples.is_empty())
    {
        // The keys of a scene may depend on its query.
        let name = format!("{}, for {}", case.name, check.query);
        let is_new = !variants.contains(&check.settings);
        if is_new && variants.len() == MOST_VARIANTS {
            continue;
        }
        if !scenes.contains(&name) {
            let prefix = format!("scenes/{}-", scenes.len());
            let Some(()) = export.add(&name, &prefix, &case.scene, *question, &json!(null)) else {
                continue;
            };
            scenes.push(name.clone());
        }
        variants.extend(is_new.then(|| check.settings.clone()));
        queries.extend((!queries.contains(&check.query.name())).then(|| check.query.name()));
        let changed =
            entry.configure(&check.settings).map(|backend| entry.changes(&backend, check.query));
        finding.trial =
            changed.ok().map(|changed| trial.with_changes(changed).id(&name, check.query));
    }
    if scenes.is_empty() {
        return Ok(None);
    }
    let description =
        format!("The scenes of the conformance suite on which {} is wrong.", trial.backend);
    let head = json!({"name": format!("check-{}", trial.backend), "description": description, "query": queries});
    Ok(Some(export.write(folder, head, from, trial, &variants)?))
}
