//! The table of error budgets, as text.

use serde::Serialize;

use crate::analysis::{self, Block, Trial};
use crate::figure::Palette;
use crate::{svg, units};

#[derive(Serialize)]
pub(super) struct Budgets<'a> {
    /// What the budgets bound, and what the times are.
    explanation: String,
    /// The budgets that share their winners, and those: without the build, and with it.
    rows: Vec<(String, [Option<Pick<'a>>; 2])>,
}

#[derive(Serialize)]
struct Pick<'a> {
    swatch: String,
    label: &'a str,
    time: String,
    error: String,
}

impl<'a> Budgets<'a> {
    /// `None` if no trial has a time.
    pub(super) fn new(block: &'a Block<'a>, palette: &Palette) -> Option<Self> {
        block.ranked().first()?;
        let pick = |(trial, time): (&Trial<'a>, f64)| Pick {
            swatch: svg::swatch(palette.backend(trial.variant.backend)),
            label: trial.label(),
            time: trial.like_its_time(Some(time)).unwrap_or_default(),
            error: units::or_missing(trial.worst_error(), units::percent),
        };
        let seeded = block.trials.iter().any(|trial| trial.seeds.is_some());
        let explanation = format!(
            "Error is {}, as measured here; a budget of 0 allows no wrong answer.{} Times are per \
             {}, and the build is spread over the scene’s {}.",
            block.measure.definition(block.about),
            if seeded { " A trial with several seeds is judged by its worst." } else { "" },
            block.sampling.step(),
            block.samples()
        );
        let rows = analysis::budgets(block).into_iter();
        let rows = rows.map(|budget| {
            (budget.names.join(", "), budget.fastest.map(|fastest| fastest.map(pick)))
        });
        Some(Self { explanation, rows: rows.collect() })
    }
}
