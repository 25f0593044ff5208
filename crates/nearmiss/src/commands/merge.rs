//! `nearmiss merge`.

use std::path::PathBuf;

use nearmiss_runner::Reuse;

use super::report::present;
use super::{Ending, Outcome};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The folders of the shards
    #[arg(required = true, value_name = "DIR")]
    shards: Vec<PathBuf>,
    /// The folder for the whole run. Trials of the same experiment that it holds already are kept
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Drop all the trials that the --out folder holds
    #[arg(long)]
    overwrite: bool,
}

pub(crate) fn merge(Arguments { shards, out, overwrite }: &Arguments) -> Outcome {
    let results =
        nearmiss_runner::merge(shards, out, if *overwrite { Reuse::Nothing } else { Reuse::All })?;
    present(&results, out)?;
    if results.manifest.complete {
        return Ok(Ending::of(&results));
    }
    let (planned, found) = (results.manifest.planned_trials, results.trials.len());
    let left_out: usize = results.manifest.left_out.iter().map(|it| it.trials).sum();
    if found + left_out >= planned {
        nearmiss_results::tell(format!(
            "{left_out} of {planned} trials were left out; the report says why"
        ));
        return Ok(Ending::TrialsFailed);
    }
    nearmiss_results::tell(format!(
        "{} of {planned} trials are missing; run the shards that are absent or unfinished, and \
         merge again",
        planned - found
    ));
    Ok(Ending::TrialsFailed)
}
