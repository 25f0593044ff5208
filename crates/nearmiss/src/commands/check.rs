//! `nearmiss check`.

use std::error::Error;
use std::path::{Path, PathBuf};

use nearmiss_core::{Guarantee, Registry, suggest};
use nearmiss_experiment::{Experiment, Origin, Plan};
use nearmiss_runner::diagnose::{self, CheckOptions, Checked, Finding};
use nearmiss_runner::{Reuse, RunOptions, Store};

use super::job::BUILD;
use super::{Ending, Outcome, print};

/// The findings of one query that are printed without --all.
const SHOWN: usize = 5;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A backend, an installed plug-in, or a name for --command
    backend: String,
    /// The plug-in's command, as in 'python3 mine.py'
    #[arg(long)]
    command: Option<String>,
    /// Check one choice of parameters [default: the defaults, and then each parameter changed in
    /// turn]
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<String>,
    /// Check this query alone. May be repeated
    #[arg(long)]
    query: Vec<String>,
    /// Hold it to exact, conservative or sound [default: its own guarantee, and for a peer exact]
    #[arg(long = "as", value_name = "GUARANTEE", value_parser = |word: &str| named(word, Guarantee::ALL))]
    held_to: Option<Guarantee>,
    /// The seed of the generated scenes
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The seconds that one scene may take
    #[arg(long, value_name = "SECONDS", default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
    /// Print every finding
    #[arg(long)]
    all: bool,
    /// The folder for the scenes with wrong answers, and their run [default: runs/check-BACKEND]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

fn named<T: Copy + ToString>(word: &str, all: &[T]) -> Result<T, String> {
    let names: Vec<String> = all.iter().map(T::to_string).collect();
    names
        .iter()
        .position(|name| name == word)
        .map(|index| all[index])
        .ok_or_else(|| suggest(word, names.iter().map(String::as_str)))
}

pub(crate) fn check(arguments: &Arguments, registry: &Registry) -> Outcome {
    let query = |word: &String| {
        named(word, &registry.queries()).map_err(|cure| format!("--query {word}: {cure}"))
    };
    let options = CheckOptions {
        backend: arguments.backend.clone(),
        command: arguments.command.clone(),
        settings: arguments.set.clone(),
        queries: arguments.query.iter().map(query).collect::<Result<_, _>>()?,
        held_to: arguments.held_to,
        seed: arguments.seed,
        timeout_s: arguments.timeout,
    };
    let folder = arguments
        .out
        .clone()
        .unwrap_or_else(|| Path::new("runs").join(format!("check-{}", arguments.backend)));
    let (checked, run) = (diagnose::check(&options, registry, &folder)?, folder.join("run"));
    let page = checked
        .experiment
        .as_ref()
        .map(|experiment| store(experiment, &run, registry))
        .transpose()?;
    let consent = if arguments.command.is_some() { " --start-plugins" } else { "" };
    print(&summary(&checked, &run, consent, if arguments.all { usize::MAX } else { SHOWN }))?;
    page.map(|page| print(&format!("Report on the scenes with wrong answers: {}", page.display())))
        .transpose()?;
    if checked.experiment.is_none() && run.exists() {
        print(&format!("{} is from an earlier check.", folder.display()))?;
    }
    Ok(
        if checked.findings.is_empty()
            && checked.queries.iter().all(|(.., [passed, _])| *passed > 0)
        {
            Ending::Done
        } else {
            Ending::TrialsFailed
        },
    )
}

/// Runs the scenes with wrong answers, so that `replay` can take each up.
fn store(experiment: &Path, folder: &Path, registry: &Registry) -> Result<PathBuf, Box<dyn Error>> {
    let experiment = Experiment::load(Origin::File(experiment), &[], registry)?;
    let (plan, mut options) = (Plan::new(&experiment, BUILD, None)?, RunOptions::default());
    options.quiet = true;
    let store = Store::open(folder, &plan, Reuse::Nothing)?;
    nearmiss_runner::run(&plan, &store, &options)?;
    Ok(nearmiss_report::write_report(&store.close()?, folder)?)
}

/// `consent` ends each replay command.
fn summary(checked: &Checked, run: &Path, consent: &str, most: usize) -> String {
    let run = run.to_string_lossy();
    let run = shlex::try_quote(&run).unwrap_or_default();
    let mut lines = Vec::new();
    for &(query, guarantee, [passed, refused]) in &checked.queries {
        let findings: Vec<&Finding> =
            checked.findings.iter().filter(|finding| finding.query == query).collect();
        let outcome = match (findings.len(), passed) {
            (0, 0) => "NOTHING IS ANSWERED".into(),
            (0, _) => "none fails".into(),
            (count, _) => format!("{count} FAIL"),
        };
        lines.push(format!(
            "{query}, as {guarantee}: {passed} checks pass, {refused} are refused, {outcome}"
        ));
        for Finding { label, scene, message, samples, trial, .. } in findings.iter().take(most) {
            let others = if samples.len() > 1 {
                format!("; {} samples are wrong", samples.len())
            } else {
                String::new()
            };
            lines.push(format!("  {label} on {scene}: {message}{others}"));
            lines.extend(
                trial.as_ref().map(|trial| {
                    format!("    nearmiss replay {run} {trial} {}{consent}", samples[0])
                }),
            );
        }
        lines.extend(
            (findings.len() > most)
                .then(|| format!("  and {} more, which --all prints", findings.len() - most)),
        );
    }
    if checked.queries.iter().any(|&(_, guarantee, _)| guarantee == Guarantee::Approximate) {
        lines.push(
            "An approximate backend passes if it gives the same answers each time, right or wrong. \
             Add --as exact to see the wrong ones.".into(),
        );
    }
    if checked.findings.iter().any(|finding| finding.trial.is_none()) {
        lines.push(
            "What has no replay command is of a world, of primitive bodies, or of a setting to try \
             by --set.".into(),
        );
    }
    lines.extend(
        checked.gave_up.then(|| "The check ended early, after too many crashes or hangs.".into()),
    );
    lines.join("\n")
}
