//! `nearmiss run`.

use std::path::PathBuf;

use nearmiss_core::Registry;
use nearmiss_lab::{Build, Destination, Experiment, Origin};

use super::report::present;
use super::{Ending, Outcome, print};

const QUICK_START: Origin = Origin::Text { name: "the quick start", yaml: include_str!("../../quick-start.yaml") };
const BUILD: Build = Build { commit: env!("NEARMISS_COMMIT"), compiler: env!("NEARMISS_COMPILER") };

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The experiment's YAML file [default: the built-in quick start]
    file: Option<PathBuf>,
    /// The folder for results and report [default: a new one in runs/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Change a value of the experiment, as in measure.repeats=3 or 'backends=[obb, wide]'
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Check the experiment and its files, and list the trials without running them
    #[arg(long)]
    dry_run: bool,
    /// Replace a run of another experiment in the --out folder
    #[arg(long, requires = "out")]
    overwrite: bool,
}

pub(crate) fn run(arguments: &Arguments, registry: &Registry) -> Outcome {
    let origin = arguments.file.as_deref().map_or(QUICK_START, Origin::File);
    let experiment = Experiment::load(origin, &arguments.set, registry)?;
    let destination = match &arguments.out {
        Some(folder) => Destination::chosen(folder, &experiment, arguments.overwrite)?,
        None => Destination::fresh(&experiment),
    };
    if arguments.dry_run {
        return print(&plan(&experiment));
    }
    if cfg!(debug_assertions) {
        eprintln!("warning: this is a debug build, whose times mean little; build with --release");
    }
    let results = nearmiss_lab::run(&experiment, registry, BUILD, &destination)?;
    present(&results, destination.folder())?;
    let failed = results.trials.iter().any(|row| row.status.is_failure() || row.guarantee_broken);
    Ok(if failed { Ending::TrialsFailed } else { Ending::Done })
}

fn plan(experiment: &Experiment) -> String {
    let mut lines: Vec<String> = (experiment.trials())
        .map(|(scene, query, trial)| {
            let note = if trial.is_supported() { "" } else { " (unsupported)" };
            format!("{:<24}  {scene}  {query}  {}{note}", trial.id(scene, query), trial.label())
        })
        .collect();
    lines.push(format!("{}: {} trials", experiment.name(), lines.len()));
    lines.join("\n")
}
