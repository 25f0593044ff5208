//! Numbers with a decimal point or a decimal comma.
//!
//! Either mark groups thousands somewhere, so a table must keep to one, and a comma is believed
//! only if some cell shows that it cannot be grouping.

use crate::SceneError;
use crate::error::quoted;

/// Reads cells, and remembers the first evidence of each kind with its line.
#[derive(Default)]
pub(super) struct Numbers {
    point: Option<(usize, String)>,
    comma: Option<(usize, String)>,
    comma_is_decimal: bool,
}

impl Numbers {
    /// `None` unless the cell is a finite number.
    pub(super) fn read(&mut self, line: usize, cell: &str) -> Option<f64> {
        let value = lenient(cell)?;
        if cell.contains(',') {
            self.comma.get_or_insert_with(|| (line, quoted(cell)));
            self.comma_is_decimal |= !may_group_thousands(cell);
        } else if cell.contains('.') {
            self.point.get_or_insert_with(|| (line, quoted(cell)));
        }
        Some(value)
    }

    /// Fails if the cells so far could mean something other than what was read.
    pub(super) fn check(&self) -> Result<(), SceneError> {
        match (&self.comma, &self.point) {
            (Some((line, comma)), Some((other, point))) => Err(SceneError::on_line(
                *line,
                format!(
                    "{comma} has a comma, but {point} on line {other} has a point; use decimal \
                     points throughout"
                ),
            )),
            (Some((line, comma)), None) if !self.comma_is_decimal => Err(SceneError::on_line(
                *line,
                format!(
                    "the comma in {comma} could mark decimals or thousands; use decimal points, \
                     and no grouping"
                ),
            )),
            _ => Ok(()),
        }
    }
}

/// A finite number, with either decimal mark and either minus sign.
pub(super) fn lenient(cell: &str) -> Option<f64> {
    let value: f64 =
        cell.parse().or_else(|_| cell.replace(',', ".").replace('\u{2212}', "-").parse()).ok()?;
    value.is_finite().then_some(value)
}

fn may_group_thousands(cell: &str) -> bool {
    cell.trim_start_matches(['+', '-', '\u{2212}']).split_once(',').is_some_and(|(high, low)| {
        matches!(high.as_bytes(), [b'1'..=b'9', ..] if high.len() <= 3)
            && low.len() == 3
            && low.bytes().all(|byte| byte.is_ascii_digit())
    })
}
