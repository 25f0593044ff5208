//! `nearmiss export`.

use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;

use nearmiss_core::Registry;
use nearmiss_runner::diagnose::{Selection, sample_table};

use super::{Outcome, print};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The folder of a run
    dir: PathBuf,
    /// The scene whose samples are written, if the run has several
    #[arg(long, value_name = "NAME")]
    scene: Option<String>,
    /// Write only those that this trial got wrong. Give its id from summary.csv, or enough of its
    /// start
    #[arg(long, value_name = "TRIAL", conflicts_with = "scene")]
    wrong: Option<String>,
    /// The CSV file to make, which a scene can read [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub(crate) fn export(
    Arguments { dir, scene, wrong, out }: &Arguments,
    registry: &Registry,
) -> Outcome {
    let selection = wrong.as_deref().map_or(Selection::Scene(scene.as_deref()), Selection::Wrong);
    let (table, count) = sample_table(dir, selection, registry)?;
    let Some(path) = out else { return print(String::from_utf8_lossy(&table).trim_end()) };
    File::create_new(path).and_then(|mut file| file.write_all(&table)).map_err(|error| {
        let cure = if error.kind() == io::ErrorKind::AlreadyExists { "remove it, or " } else { "" };
        format!("{}: {error}; {cure}choose another --out", path.display())
    })?;
    print(&format!("{}: {count} sample{}", path.display(), if count == 1 { "" } else { "s" }))
}
