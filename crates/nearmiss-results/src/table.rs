//! CSV in which a user's text stays text.
//!
//! A spreadsheet takes a cell that starts with `=`, `+`, `-` or `@` for a formula. Unless it is a
//! number, such a cell gets an apostrophe in front, which is taken off again when it is read.

use std::borrow::Cow;
use std::io;
use std::path::Path;

use csv::StringRecord;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Score, StoreError, TrialRow, Unit, write_whole};

fn looks_like_formula(cell: &str) -> bool {
    let bare = cell.trim_start_matches('\'');
    let opening =
        bare.starts_with(['\t', '\r']) || bare.trim_start().starts_with(['=', '+', '-', '@']);
    opening && bare.trim().replacen(',', ".", 1).parse::<f64>().is_err()
}

/// A cell that no spreadsheet takes for a formula.
pub fn as_text(cell: &str) -> Cow<'_, str> {
    if looks_like_formula(cell) { format!("'{cell}").into() } else { cell.into() }
}

fn as_written(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| looks_like_formula(rest)).unwrap_or(cell)
}

/// Reads a table that nearmiss has written. Columns that `T` lacks are passed over.
pub fn read_table<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>, StoreError> {
    read_rows(path, |header, cells| cells.deserialize(Some(header)))
}

/// The same for `summary.csv`, which has a column for each of these scores too, unless an earlier
/// release wrote it.
pub(crate) fn read_summary(path: &Path, scores: &[&Score]) -> Result<Vec<TrialRow>, StoreError> {
    read_rows(path, |header, cells| {
        let mut row: TrialRow = cells.deserialize(Some(header))?;
        for (name, cell) in header.iter().zip(cells).filter(|(_, cell)| !cell.is_empty()) {
            if scores.iter().any(|score| score.name == name) {
                let no_number =
                    |_| io::Error::other(format!("`{name}` is `{cell}`, which is no number"));
                row.scores.insert(name.to_owned(), cell.parse().map_err(no_number)?);
            }
        }
        Ok(row)
    })
}

fn read_rows<T>(
    path: &Path,
    row: impl Fn(&StringRecord, &StringRecord) -> csv::Result<T>,
) -> Result<Vec<T>, StoreError> {
    let read = || -> csv::Result<Vec<T>> {
        let mut reader = csv::Reader::from_path(path)?;
        let header = reader.headers()?.clone();
        let plain = |record: StringRecord| {
            let mut plain: StringRecord = record.iter().map(as_written).collect();
            plain.set_position(record.position().cloned());
            plain
        };
        reader.into_records().map(|record| row(&header, &plain(record?))).collect()
    };
    read().map_err(|error| {
        StoreError::new(path, format!("{error}; restore the file, or run the experiment again"))
    })
}

/// Writes a table. `renamed` has columns with the names that they get in this table.
pub fn write_table<T: Serialize + Default>(
    path: &Path,
    rows: &[T],
    renamed: &[[&str; 2]],
) -> Result<(), StoreError> {
    let rename = |name: String| {
        renamed.iter().find(|[old, _]| *old == name).map_or(name, |[_, new]| (*new).into())
    };
    write_rows(path, columns::<T>().into_iter().map(rename), rows.iter())
}

pub(crate) fn write_summary(
    path: &Path,
    rows: &[TrialRow],
    scores: &[&Score],
) -> Result<(), StoreError> {
    #[derive(Serialize)]
    enum Cell {
        Count(u64),
        Number(f64),
    }
    let cell = |row: &TrialRow, score: &Score| {
        row.score(score).map(|value| {
            if score.unit == Unit::Count { Cell::Count(value as u64) } else { Cell::Number(value) }
        })
    };
    let header =
        columns::<TrialRow>().into_iter().chain(scores.iter().map(|score| score.name.to_string()));
    write_rows(
        path,
        header,
        rows.iter().map(|row| (row, scores.iter().map(|it| cell(row, it)).collect::<Vec<_>>())),
    )
}

/// The names of a struct's fields.
pub(crate) fn columns<T: Serialize + Default>() -> Vec<String> {
    let fields = serde_json::to_value(T::default()).unwrap_or_default();
    fields.as_object().into_iter().flat_map(|fields| fields.keys().cloned()).collect()
}

fn write_rows(
    path: &Path,
    header: impl Iterator<Item = String>,
    mut rows: impl Iterator<Item = impl Serialize>,
) -> Result<(), StoreError> {
    let text = || -> csv::Result<Vec<u8>> {
        let mut raw = csv::WriterBuilder::new().has_headers(false).from_writer(Vec::new());
        raw.write_record(header)?;
        rows.try_for_each(|row| raw.serialize(row))?;
        let raw = raw.into_inner().map_err(|error| error.into_error())?;
        let mut safe = csv::Writer::from_writer(Vec::new());
        for record in csv::ReaderBuilder::new().has_headers(false).from_reader(&raw[..]).records() {
            record?.iter().try_for_each(|cell| safe.write_field(&*as_text(cell)))?;
            safe.write_record(None::<&str>)?;
        }
        Ok(safe.into_inner().map_err(|error| error.into_error())?)
    };
    write_whole(path, &text().map_err(|error| StoreError::new(path, error))?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_formula_gets_an_apostrophe_and_a_number_none() {
        for formula in ["=1+1", "+cmd|x", "-2+3", "@SUM(A1)", "\tx", " =1", "'=1"] {
            assert_eq!(as_text(formula), format!("'{formula}"));
            assert_eq!(as_written(&as_text(formula)), formula);
        }
        for plain in ["-0.1", "+1e-3", "-0,5", "-inf", "a=b", "'quoted'", "'-1", ""] {
            assert_eq!((&*as_text(plain), as_written(plain)), (plain, plain));
        }
    }
}
