//! The columns of a block's second table, which takes its errors apart.

use nearmiss_results::{Better, Score, TrialRow, Unit};

use super::cell::{Cell, Column, column};
use crate::analysis::{Block, Trial};
use crate::units;

/// The scores that its query declares.
pub(super) fn columns<'a>(block: &Block<'a>) -> Vec<Column<'a>> {
    let shown = block.about.scores.iter().filter(|score| !score.heading[0].is_empty());
    shown
        .map(|score| column(&score.heading[0], &score.heading[1], |trial| cell(trial, score)))
        .collect()
}

/// How the seeds of a trial differ.
pub(super) fn of_seeds<'a>() -> [Column<'a>; 3] {
    [
        column("Seeds", "", |trial| Some(Cell::of(trial.seeds?.finished.len().to_string()))),
        column("Error", "best to worst seed", |trial| {
            range(trial, |row| trial.measure.of(row), units::percent)
        }),
        column("Time", "best to worst seed", |trial| {
            range(trial, |row| row.mean_us, units::microseconds)
        }),
    ]
}

fn cell(trial: &Trial, score: &Score) -> Option<Cell> {
    let Some(value) = trial.row.score(score).filter(|&value| value != 0.0 || !score.hides_zero)
    else {
        return (!score.otherwise.is_empty()).then(|| Cell::of(score.otherwise.to_string()));
    };
    let is_signed = score.better == Better::NearerZero;
    let size = trial.measured(Some(if is_signed { value.abs() } else { value }))?;
    // With a sign, less than this is rounding.
    let size = if is_signed && size < 1e-9 { 0.0 } else { size };
    let text = match score.unit {
        Unit::Count => units::integer(size as u64),
        Unit::Share if score.better == Better::Higher => share(size),
        Unit::Share => units::percent(size),
        Unit::Degrees => degrees(size),
        Unit::Seconds => format!("{} s", units::number(size)),
        Unit::Number => units::number(size),
    };
    let sign = match is_signed && size > 0.0 {
        true if value < 0.0 => "−",
        true => "+",
        false => "",
    };
    Some(Cell::of(format!("{sign}{text}")))
}

fn range(
    trial: &Trial,
    value: impl Fn(&TrialRow) -> Option<f64>,
    format: fn(f64) -> String,
) -> Option<Cell> {
    let (least, greatest) = trial.seeds?.range(value)?;
    Some(Cell::of(format!("{} to {}", format(least), format(greatest))))
}

/// Rounded down, so that only a perfect score reads as 100%.
fn share(fraction: f64) -> String {
    format!("{:.2}%", (fraction.min(1.0) * 1e4 + 1e-9).floor() / 100.0)
}

/// To a hundredth, below which an exact backend would show its rounding.
fn degrees(angle: f64) -> String {
    format!("{:.2}°", angle.min(180.0))
}
