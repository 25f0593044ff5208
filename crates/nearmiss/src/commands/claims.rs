//! `nearmiss claims`.

use std::path::PathBuf;

use nearmiss_runner::Store;

use super::{Outcome, print};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The folders of runs whose experiments have `claims`
    #[arg(required = true, value_name = "DIR")]
    runs: Vec<PathBuf>,
    /// The folder for the page, its tables, and the data from which it can be drawn again
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub(crate) fn claims(Arguments { runs: folders, out }: &Arguments) -> Outcome {
    let runs =
        folders.iter().map(|folder| Store::recover(folder)).collect::<Result<Vec<_>, _>>()?;
    for (folder, run) in folders.iter().zip(&runs) {
        let fault = match &run.manifest {
            manifest if manifest.claims.is_empty() => {
                "its experiment has no `claims`; add some, and run it again"
            }
            manifest if !manifest.complete || manifest.shard.is_some() => {
                "some of its trials have no result; finish the run, or merge its shards"
            }
            _ => continue,
        };
        return Err(format!("{}: {fault}", folder.display()).into());
    }
    let lines = nearmiss_report::write_claims(
        &Vec::from_iter(runs.iter().zip(folders.iter().map(PathBuf::as_path))),
        out,
    )?;
    print(&format!("{}\nPage: {}", lines.join("\n"), out.join("index.html").display()))
}
