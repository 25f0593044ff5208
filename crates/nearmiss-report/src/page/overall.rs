//! The part of the page on all scenes together.

use nearmiss_results::{Choice, Contest, OverallRow};
use serde::Serialize;

use super::parts::{Drawing, Line};
use super::sections::Author;
use crate::analysis::overall::{contests, sentences};
use crate::{plots, svg, units};
use nearmiss_results::significance::Lead;

const MOST_ROWS: usize = 60;

/// One query.
#[derive(Serialize)]
pub(super) struct Overall {
    anchor: String,
    query: String,
    extent: String,
    sentences: String,
    reference: String,
    headings: [&'static str; 9],
    /// A swatch, a label, and the cells.
    rows: Vec<(String, String, [String; 9])>,
    /// How many rows only `overall.csv` has.
    more: usize,
    figures: Vec<Drawing>,
}

const HEADINGS: [&str; 9] = [
    "Relative time",
    "95% interval",
    "Corrected p",
    "Answered",
    "Fastest on",
    "Errs on",
    "Mean error",
    "Relative build",
    "Relative memory",
];

/// The cells under [`HEADINGS`].
pub(crate) fn cells(row: &OverallRow, lead: Option<Lead>) -> [String; 9] {
    let (time, ends) = match (lead, row.relative_time) {
        (Some(lead), _) => units::factor_within(&lead.ratio),
        (None, time) => (time.map_or(units::MISSING, |_| "1×").into(), None),
    };
    let [build, memory] = [row.relative_build, row.relative_memory]
        .map(|it| it.map(|it| units::with_digits(it, 2) + "×"));
    let all = row.scenes + row.failed_scenes + row.skipped_scenes;
    let failed = if row.failed_scenes > 0 {
        format!(", {} failed", row.failed_scenes)
    } else {
        String::new()
    };
    [
        Some(time),
        ends,
        row.p_value.map(|it| units::p_value(it).trim_start_matches(['p', ' ', '=']).into()),
        Some(format!("{} of {all}{failed}", row.scenes)),
        Some(row.fastest_scenes.to_string()),
        Some(row.wrong_scenes.to_string()),
        row.scaled_error.map(units::percent),
        build,
        memory,
    ]
    .map(|cell| cell.unwrap_or(units::MISSING.into()))
}

impl<'a> Author<'a> {
    pub(super) fn overall(&mut self) -> Vec<Overall> {
        contests(self.results).iter().map(|contest| self.contest(contest)).collect()
    }

    fn contest(&mut self, contest: &Contest<'a>) -> Overall {
        let (query, data_sets) = (contest.query, &self.results.manifest.data_sets);
        let is_in_data_set = |it: &Choice| it.count(|row| data_sets.contains(&row.scene_group)) > 0;
        // A scaling study has that figure already.
        let by_size = contest
            .choices
            .iter()
            .any(is_in_data_set)
            .then(|| plots::overall::against_triangles(contest, self.palette));
        let figures =
            plots::overall::profile(contest, self.palette).into_iter().chain(by_size.flatten());
        let row = |(row, lead): (OverallRow, _)| {
            (svg::swatch(self.palette.backend(&row.backend)), row.label.clone(), cells(&row, lead))
        };
        let overall = Overall {
            rows: contest
                .rows()
                .into_iter()
                .zip(contest.leads())
                .take(MOST_ROWS)
                .map(row)
                .collect(),
            anchor: self.anchors.claim(&["overall", query]),
            query: query.into(),
            extent: units::counted(contest.scenes.len(), "scene"),
            sentences: sentences(contest),
            reference: contest.choices[0].label(),
            headings: HEADINGS,
            more: contest.choices.len().saturating_sub(MOST_ROWS),
            figures: figures.map(|figure| self.drawing(["overall", query], &figure)).collect(),
        };
        let (anchor, text) = (overall.anchor.clone(), overall.sentences.clone());
        self.lines.push(Line {
            anchor,
            title: format!("All scenes, {query}"),
            text,
            has_table: true,
        });
        overall
    }
}
