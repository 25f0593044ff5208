//! `nearmiss report`.

use std::path::PathBuf;

use nearmiss_lab::results::Results;
use nearmiss_report::{ranking, write_report};

use super::{Outcome, print};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The folder of a run
    dir: PathBuf,
}

pub(crate) fn report(Arguments { dir }: &Arguments) -> Outcome {
    let results = Results::load(dir)?;
    let page = write_report(&results, dir)?;
    print(&format!("{}\nReport: {}", ranking(&results), page.display()))
}
