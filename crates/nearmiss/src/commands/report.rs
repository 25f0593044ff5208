//! `nearmiss report`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use glob::Pattern;
use nearmiss_report::{COLUMN, COLUMNS, ranking, write_report, write_with_paper};
use nearmiss_results::Results;
use nearmiss_runner::Store;

use super::{Outcome, print};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The folder of a run
    dir: PathBuf,
    /// Show only the scenes whose name is this or matches it, with `*` for any text. May be
    /// repeated
    #[arg(long, value_name = "PATTERN")]
    scene: Vec<String>,
    /// The width of the journal's column, for the figures in DIR/paper
    #[arg(long, value_name = "CM", default_value_t = COLUMN)]
    column: f64,
    /// Leave DIR/paper out, which takes the longest
    #[arg(long, conflicts_with = "column")]
    no_paper: bool,
}

pub(crate) fn report(Arguments { dir, scene: patterns, column, no_paper }: &Arguments) -> Outcome {
    if !COLUMNS.contains(column) {
        return Err(format!(
            "--column: give a width from {} to {} centimetres",
            COLUMNS.start(),
            COLUMNS.end()
        )
        .into());
    }
    let mut results = Store::recover(dir)?;
    if !patterns.is_empty() {
        // Brackets are part of a swept scene's name, so only the star is special.
        let pattern = |text: &String| {
            Pattern::new(&text.split('*').map(Pattern::escape).collect::<Vec<_>>().join("*"))
        };
        let patterns = patterns
            .iter()
            .map(pattern)
            .collect::<Result<Vec<_>, _>>()
            .map_err(|_| "--scene: write `**` as `*`")?;
        let is_wanted = |name: &str| patterns.iter().any(|pattern| pattern.matches(name));
        results.trials.retain(|row| is_wanted(&row.scene) || is_wanted(&row.scene_group));
        if results.trials.is_empty() {
            return Err(format!(
                "{}: no scene matches --scene; summary.csv has their names",
                dir.display()
            )
            .into());
        }
        let kept: HashSet<&String> = results.trials.iter().map(|row| &row.scene).collect();
        results.manifest.scenes.retain(|scene| kept.contains(&scene.name));
    }
    if *no_paper {
        return present(&results, dir);
    }
    let page = write_with_paper(&results, dir, *column)?;
    print(&format!(
        "{}\nFor a paper: {}\nReport: {}",
        ranking(&results),
        dir.join("paper").display(),
        page.display()
    ))
}

/// Writes the report, and prints the ranked tables and where it is.
pub(super) fn present(results: &Results, folder: &Path) -> Outcome {
    let page = write_report(results, folder)?;
    let claims = nearmiss_report::claims(results, folder);
    print(&format!("{}{claims}\nReport: {}", ranking(results), page.display()))
}
