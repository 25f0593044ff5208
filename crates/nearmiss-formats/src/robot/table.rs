//! Configurations from a table, which has a column for each variable.

use std::path::Path;

use nearmiss_geometry::robot::{LARGEST_ANGLE, Variable};

use crate::table::{Mismatch, Names, Quantity, Table, split_unit};
use crate::{LabelColumn, SceneError};

/// The rows, with the other columns. A row has a configuration for each of the `prefixes` of the
/// columns' names.
pub fn parse_configurations(
    path: &Path,
    bytes: &[u8],
    variables: &[Variable],
    prefixes: &[&str],
) -> Result<(Vec<Vec<f64>>, Vec<LabelColumn>), SceneError> {
    let columns = prefixes
        .iter()
        .flat_map(|prefix| variables.iter().map(move |it| (format!("{prefix}{}", it.name), it)));
    parse(bytes, &Vec::from_iter(columns)).map_err(|error| error.in_file(path))
}

fn parse(
    bytes: &[u8],
    columns: &[(String, &Variable)],
) -> Result<(Vec<Vec<f64>>, Vec<LabelColumn>), SceneError> {
    let usual = Vec::from_iter(columns.iter().map(|it| &*it.0)).join(",");
    let choose = |names: &Names| {
        let found: Vec<_> = columns.iter().map(|(name, _)| names.own(name)).collect();
        let Some(lacking) = found.iter().position(Option::is_none) else {
            return Ok(found.into_iter().flatten().collect());
        };
        let ((name, variable), likeness) = (&columns[lacking], found.iter().flatten().count());
        let others = match columns.len() - likeness - 1 {
            0 => String::new(),
            more => format!(" and {more} more"),
        };
        let fault = format!(
            "the header lacks `{name}`{others}; add a column for each joint, or hold one still \
             with `hold: {{{}: 0}}` under `robot`",
            variable.name
        );
        // A line of words is the header even if it has none of these, unless a likelier one
        // follows.
        let is_words = names.plain.iter().all(|cell| cell.starts_with(char::is_alphabetic));
        Err(Mismatch { likeness: likeness + usize::from(is_words), fault })
    };
    // A joint may be named `elbow_in`.
    let quantity = |index: usize| match &columns[index] {
        (name, _) if !split_unit(name).1.is_empty() => Quantity::Number,
        (_, variable) if variable.slides => Quantity::Metres,
        _ => Quantity::Angle,
    };
    let table = Table::parse(bytes, &usual, choose)?.in_units(quantity)?;
    let check = |index: usize, value: f64| {
        let (name, variable) = &columns[index];
        let [noun, unit, own] =
            if variable.slides { ["millimetres", "mm", "m"] } else { ["degrees", "deg", "rad"] };
        if value.abs() > LARGEST_ANGLE {
            Err(format!("`{name}` is {value:e}, and may be at most {LARGEST_ANGLE:e}; correct it"))
        } else if variable.is_far_off(value) && !table.has_unit(index) {
            Err(format!(
                "`{name}` is {value}, far beyond its limits, so this may be in {noun}; head the \
                 columns like `{name} ({unit})`, or with `({own})` if it is not"
            ))
        } else {
            Ok(value)
        }
    };
    let rows = table.convert(|row| {
        row.iter().enumerate().map(|(index, &value)| check(index, value)).collect()
    })?;
    Ok((rows, table.labels))
}
