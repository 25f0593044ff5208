//! `nearmiss replay`.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use nearmiss_core::Registry;
use nearmiss_runner::diagnose;

use super::{Outcome, print};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The folder of a run
    dir: PathBuf,
    /// The trial's id, from summary.csv, or enough of its start
    trial: String,
    /// The sample's index, from answers/TRIAL.csv
    index: usize,
    /// The folder for the small experiment [default: DIR/replays/TRIAL-INDEX]
    #[arg(long, value_name = "OUT")]
    out: Option<PathBuf>,
    /// How long to go on shrinking
    #[arg(long, default_value_t = 60)]
    seconds: u32,
    /// Start the command that the run names for this trial's backend. Without this it is only shown
    #[arg(long)]
    start_plugins: bool,
}

pub(crate) fn replay(
    Arguments { dir, trial, index, out, seconds, start_plugins }: &Arguments,
    registry: &Registry,
) -> Outcome {
    let usual = || dir.join("replays").join(format!("{}-{index}", trial.replace(['/', '\\'], "-")));
    let (folder, budget) =
        (out.clone().unwrap_or_else(usual), Duration::from_secs((*seconds).into()));
    let Some(replayed) =
        diagnose::replay(dir, trial, *index, &folder, budget, *start_plugins, registry)?
    else {
        return print("The answer is right, so nothing is written.");
    };
    let picture = folder.join("picture.svg");
    fs::write(
        &picture,
        nearmiss_report::picture(
            &replayed.finding,
            &replayed.remains,
            &replayed.views,
            &replayed.keys,
        ),
    )
    .map_err(|error| format!("{}: {error}", picture.display()))?;
    let (experiment, picture) = (replayed.experiment.display(), picture.display());
    print(&format!(
        "{}\nWhat is left of it: {}.\nExperiment: {experiment}\nPicture: {picture}",
        replayed.remains, replayed.finding
    ))
}
