//! A cell of a table, and a column of them.

use serde::Serialize;

use crate::analysis::Trial;

#[derive(Default, Serialize)]
pub(super) struct Cell {
    pub text: String,
    /// A second, smaller line.
    pub detail: String,
    /// Whether it reports an error.
    pub wrong: bool,
    /// The anchor of the samples that show that error.
    pub replay: Option<String>,
}

impl Cell {
    pub(super) fn of(text: String) -> Self {
        Self { text, ..Self::default() }
    }
}

/// A heading, its second line, and a trial's cell if it has a value.
pub(super) type Column<'a> = (&'a str, String, Box<dyn Fn(&Trial) -> Option<Cell> + 'a>);

pub(super) fn column<'a>(
    heading: &'a str,
    detail: &str,
    cell: impl Fn(&Trial) -> Option<Cell> + 'a,
) -> Column<'a> {
    (heading, detail.to_owned(), Box::new(cell))
}
