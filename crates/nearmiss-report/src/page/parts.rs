//! The parts of the page, as its templates get them.

use serde::Serialize;

use super::budgets::Budgets;
use super::table::Table;

#[derive(Serialize)]
pub(super) struct Chapter<'a> {
    pub anchor: String,
    pub name: String,
    /// For a study. A lone scene has none.
    pub scaling: Option<Scaling<'a>>,
    pub scenes: Vec<SceneSection<'a>>,
}

#[derive(Serialize)]
pub(super) struct Scaling<'a> {
    /// What its heading opens with.
    pub topic: &'static str,
    /// What tells its scenes apart.
    pub varied: &'static str,
    pub figures: Vec<Drawing>,
    /// The builds of the queries after the first. They seldom differ from it, so the page folds
    /// them.
    pub folded: Vec<Drawing>,
    /// What the folded figures show.
    pub folded_topic: &'static str,
    /// The name and the anchor of each of its scenes that an earlier study has set out.
    pub elsewhere: Vec<(&'a str, String)>,
}

#[derive(Serialize)]
pub(super) struct SceneSection<'a> {
    pub name: &'a str,
    pub description: &'a str,
    /// Whether a trial failed or broke its guarantee.
    pub troubled: bool,
    pub picture: Vec<Drawing>,
    pub trees: Vec<Drawing>,
    pub blocks: Vec<BlockSection<'a>>,
}

#[derive(Serialize)]
pub(super) struct BlockSection<'a> {
    pub anchor: String,
    pub query: &'a str,
    pub extent: String,
    pub finding: Finding<'a>,
    /// How many trials the tables show, if not all.
    pub digest: Option<usize>,
    pub figures: Vec<Drawing>,
    /// Of fields, and of the depths that image-space methods saw.
    pub slices: Vec<Drawing>,
    /// Says that some fields have no slice.
    pub slices_note: Option<String>,
    pub budgets: Option<Budgets<'a>>,
    pub table: Table,
    pub accuracy: Option<Table>,
    /// For a world.
    pub consequences: Option<Table>,
    pub films: Option<String>,
    /// The trials against which the break-even counts are taken.
    pub baselines: Vec<&'a str>,
}

/// A line of the findings.
#[derive(Serialize)]
pub(super) struct Line {
    pub anchor: String,
    pub title: String,
    pub text: String,
    /// Whether the paper has a table under that anchor.
    pub has_table: bool,
}

/// A block that has a line in the overview, and no section.
#[derive(Serialize)]
pub(super) struct Mention<'a> {
    pub scene: &'a str,
    pub query: &'a str,
    pub finding: Finding<'a>,
}

#[derive(Serialize)]
pub(super) struct Finding<'a> {
    pub winner: Option<Winner<'a>>,
    pub margin: String,
    pub caveat: Option<String>,
    pub sentence: String,

    pub refusals: Vec<String>,
    pub remarks: Vec<String>,
    pub culprits: Vec<[String; 3]>,
    pub broken: usize,
    pub failed: usize,
}

#[derive(Serialize)]
pub(super) struct Winner<'a> {
    pub swatch: String,
    pub label: &'a str,
    pub time: String,
    /// Its update and its query.
    pub parts: [String; 2],
}

#[derive(Serialize)]
pub(crate) struct Drawing {
    pub(crate) file: String,
    pub(crate) svg: String,
    pub(crate) title: String,
    pub wide: bool,
    /// What a phone shows in its place.
    pub narrow: Option<String>,
}

/// A trial for the alerts at the top of the page.
#[derive(Serialize)]
pub(super) struct Trouble<'a> {
    /// Empty if its block has no section.
    pub anchor: String,
    pub scene: &'a str,
    pub query: &'a str,
    pub label: &'a str,
    /// The guarantee that was broken, or the status of the failure.
    pub kind: String,
    pub message: &'a str,
}
