//! A crowd from a table.

use std::path::Path;

use crate::Crowd;
use nearmiss_geometry::{LARGEST_COORDINATE, Vec3};

use nearmiss_formats::SceneError;
use nearmiss_formats::table::{Quantity, Table};

const COLUMNS: [&str; 7] = ["frame", "x", "y", "z", "hx", "hy", "hz"];

/// Reads a table with a row for each body in each frame: its centre, and its half extents. `path`
/// is only for messages.
pub fn parse_crowd(path: &Path, bytes: &[u8]) -> Result<Crowd, SceneError> {
    parse(bytes).map_err(|error| error.in_file(path))
}

fn parse(bytes: &[u8]) -> Result<Crowd, SceneError> {
    let table = Table::parse(bytes, &COLUMNS.join(","), |names| names.positions(&COLUMNS))?;
    let table = table.in_units(|column| match column {
        0 => Quantity::Number,
        1..4 => Quantity::Position,
        _ => Quantity::Length,
    })?;
    let rows = table.convert(|row| {
        match (Vec3::from_column_slice(&row[1..4]), Vec3::from_column_slice(&row[4..])) {
            (_, half) if half.min() < 0.0 => Err("a half extent is negative; give its size".into()),
            (centre, half) if centre.amax().max(half.max()) <= LARGEST_COORDINATE => {
                Ok((row[0], centre, half))
            }
            _ => Err(format!("a length is beyond ±{LARGEST_COORDINATE:e}; use a larger unit")),
        }
    })?;
    let (mut centres, mut halves) = (Vec::<Vec<Vec3>>::new(), Vec::new());
    let bodies = rows.iter().take_while(|row| row.0 == rows[0].0).count();
    for frame in rows.chunk_by(|a, b| a.0 == b.0) {
        let (start, number) = (bodies * centres.len(), frame[0].0);
        let refuse = |fault: String| Err(SceneError::on_line(table.line_of(start), fault));
        if start > 0 && number < rows[start - 1].0 {
            return refuse(format!(
                "frame {number} comes after a later one; sort the rows by frame"
            ));
        }
        if frame.len() != bodies {
            let count = frame.len();
            return refuse(format!(
                "frame {number} has {count} boxes, and the first {bodies}; list every body in \
                 every frame"
            ));
        }
        centres.push(frame.iter().map(|row| row.1).collect());
        halves.push(frame.iter().map(|row| row.2).collect());
    }
    Crowd::new(centres, halves).ok_or_else(|| SceneError::new("the table has no box; add one"))
}

/// A table of boxes.
pub(super) fn write(crowd: &Crowd) -> String {
    let rows = (0..crowd.frames()).flat_map(|frame| {
        let [centres, halves] = crowd.frame(frame);
        centres.iter().zip(halves).map(move |(centre, half)| {
            [&[frame as f64], centre.as_slice(), half.as_slice()].concat()
        })
    });
    nearmiss_formats::write::table(&COLUMNS.join(","), rows)
}
