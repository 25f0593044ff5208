//! `nearmiss report`.

use std::path::{Path, PathBuf};

use nearmiss_lab::results::Results;
use nearmiss_report::{ranking, write_report};

use super::{Outcome, print};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The folder of a run
    dir: PathBuf,
}

pub(crate) fn report(Arguments { dir }: &Arguments) -> Outcome {
    present(&Results::load(dir)?, dir)
}

/// Writes the report, and prints the ranked tables and where it is.
pub(super) fn present(results: &Results, folder: &Path) -> Outcome {
    let page = write_report(results, folder)?;
    print(&format!("{}\nReport: {}", ranking(results), page.display()))
}
