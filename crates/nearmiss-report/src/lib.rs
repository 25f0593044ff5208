//! Figures, tables and HTML from the stored results of nearmiss. No backend is ever run here.
//!
//! The data flows one way:
//!
//! - `analysis` sorts the trials into blocks (one scene and query) and studies across scenes, and
//!   says who won;
//! - `plots` turns those into `figure`s, which are plain data;
//! - `svg` draws any figure, and knows nothing of trials;
//! - `page` and `ranking` present the whole, in a browser and in a terminal, and `paper` in print.

mod analysis;
mod citation;
mod claims;
mod differences;
mod figure;
mod folder;
mod markup;
mod page;
mod paper;
mod params;
mod plots;
mod ranking;
mod svg;
mod units;
mod verdicts;

use std::path::{Path, PathBuf};

use nearmiss_results::{Ink, Results, View};

pub use differences::differences;
use figure::{Body, Figure, Views};
pub use folder::ReportError;
pub use ranking::ranking;
pub use verdicts::{claims, decisions, reproduction};

/// The usual width of a journal's column, in centimetres.
pub const COLUMN: f64 = 8.5;

/// Writes `index.html`, `README.md` and `figures/*.svg` into a run's folder, and returns the page's
/// path.
///
/// The page needs no other file. Figures of an earlier report that this one lacks are removed. What
/// the user has added or edited stays. An earlier `paper/` is drawn again, so that it is never
/// stale.
pub fn write_report(results: &Results, folder: &Path) -> Result<PathBuf, ReportError> {
    let column = std::fs::read_to_string(folder.join("paper").join(COLUMN_FILE))
        .ok()
        .and_then(|text| text.trim().parse().ok());
    write(
        results,
        folder,
        column
            .filter(|column| COLUMNS.contains(column) && folder::is_listed(&folder.join("paper"))),
    )
}

/// The same, and `paper/`: the figures at a column's width in centimetres, with tables, text and
/// references in LaTeX.
pub fn write_with_paper(
    results: &Results,
    folder: &Path,
    column: f64,
) -> Result<PathBuf, ReportError> {
    write(results, folder, Some(column))
}

/// The widths that a column may have.
pub const COLUMNS: std::ops::RangeInclusive<f64> = 7.0..=30.0;
const COLUMN_FILE: &str = "column-cm.txt";

fn write(results: &Results, folder: &Path, column: Option<f64>) -> Result<PathBuf, ReportError> {
    let (report, paper) = (page::compose(results, folder), folder.join("paper"));
    let page = folder::write(&report, folder)?;
    if let Some(column) = column {
        let mut files = paper::files(&report, column)
            .map_err(std::io::Error::other)
            .map_err(folder::refusal(&paper, "drawn"))?;
        files.push((COLUMN_FILE.into(), format!("{column}\n").into_bytes()));
        folder::write_listed(&files, &paper)?;
    }
    Ok(page)
}

/// Writes the verdicts on the claims of some runs into a folder: `claims.csv`, `cases.csv`, a page
/// with a figure for each, and in `data/` all that they were drawn from.
/// Each run comes with its own folder. Returns a line for each claim.
pub fn write_claims(runs: &[(&Results, &Path)], folder: &Path) -> Result<Vec<String>, ReportError> {
    let (files, lines) = claims::files(runs);
    folder::write_listed(&files, folder).map(|()| lines)
}

/// The picture of a wrong answer, as SVG. `keys` says what its colours stand for.
pub fn picture(title: &str, subtitle: &str, views: &[View], keys: &[(Ink, String)]) -> String {
    let body =
        Body::Views(Views { views: views.to_vec(), keys: keys.to_vec(), share_raster: false });
    let (title, subtitle) = (title.to_owned(), subtitle.to_owned());
    svg::draw(&Figure { name: String::new(), title, subtitle, notes: Vec::new(), body })
}
