//! `nearmiss compare`.

use std::path::PathBuf;

use nearmiss_report::differences;
use nearmiss_results::compare::Comparison;

use super::{Ending, Outcome, print};

#[derive(clap::Args)]
#[command(
    after_help = "Exit status: 0 nothing is worse; 1 an answer changed, or a trial is slower, \
        fails, is missing or has another scene; 2 bad input."
)]
pub(crate) struct Arguments {
    /// The folder of the earlier run
    old: PathBuf,
    /// The folder of the later run
    new: PathBuf,
    /// Fail if a trial's whole interval lies above this ratio of new time to old; `inf` to judge
    /// answers alone
    #[arg(long, value_name = "RATIO", default_value_t = 1.25, value_parser = ratio)]
    max_slowdown: f64,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

fn ratio(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|&ratio| ratio >= 1.0)
        .ok_or("give a ratio of 1 or more, such as 1.1 for 10% slower")
}

pub(crate) fn compare(Arguments { old, new, max_slowdown, json }: &Arguments) -> Outcome {
    let comparison = Comparison::new(old, new, *max_slowdown)?;
    print(&if *json {
        serde_json::to_string_pretty(&comparison)?
    } else {
        differences(&comparison)
    })?;
    Ok(if comparison.regressions.is_empty() { Ending::Done } else { Ending::TrialsFailed })
}
