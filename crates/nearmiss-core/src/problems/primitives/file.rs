//! The query files of Wang, Ferguson, Schneider, Jiang, Attene and Panozzo (2021).
//!
//! A query is eight rows: four points at time 0, and then at time 1. A row is a numerator and a
//! denominator for each of x, y and z, and then the truth, which is 0 or 1.

use std::path::Path;

use nearmiss_geometry::moving::FeaturePair;
use nearmiss_geometry::{LARGEST_COORDINATE, Vec3};
use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{ToPrimitive, Zero};

use nearmiss_formats::SceneError;
use nearmiss_formats::error::quoted;
use nearmiss_formats::table::Rows;
use nearmiss_formats::text::{decode, uncommented};

/// The denominator of the least `f64` has 324.
const MOST_DIGITS: usize = 400;

const SPREADSHEET_ERROR: &str = "#DIV/0!";

const LAYOUT: &str =
    "a row is a numerator and a denominator for each of x, y and z, and then 0 or 1";

/// The queries of one file.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct FeaturePairs {
    /// At least one.
    pub feature_pairs: Vec<FeaturePair>,
    /// Whether each touches, if the file has the seventh column.
    pub truth: Option<Vec<bool>>,
}

/// Reads a file of queries. `path` is only for messages.
pub fn parse_feature_pairs(path: &Path, bytes: &[u8]) -> Result<FeaturePairs, SceneError> {
    parse(&decode(bytes)).map_err(|error| error.in_file(path))
}

fn parse(text: &str) -> Result<FeaturePairs, SceneError> {
    let (mut feature_pairs, mut truths) = (Vec::new(), Vec::new());
    let (mut points, mut first_line) = (Vec::with_capacity(8), 0);
    let mut rows = Rows::of_numbers(text);
    while let Some(rows) = &mut rows
        && let Some(start) = rows.peek()
    {
        if start.starts_with('#') && !start.starts_with(SPREADSHEET_ERROR) {
            rows.skip_line();
            continue;
        }
        let Some(row) = rows.next().transpose()? else { break };
        let (line, cells) = (row.line, uncommented_cells(&row.cells));
        if cells.is_empty() {
            continue;
        }
        if cells.contains(&"") {
            return Err(SceneError::on_line(line, format!("a cell is empty; {LAYOUT}")));
        }
        let fault = |message: String| SceneError::on_line(line, message);
        let (point, truth) = read_row(&cells).map_err(fault)?;
        match truths.last().copied() {
            Some(last) if Option::is_some(&last) != truth.is_some() => {
                return Err(fault(
                    "some rows have the truth and others not; give it in all of them, or in none"
                        .into(),
                ));
            }
            Some(last) if !points.is_empty() && last != truth => {
                let cure = "is a row missing?";
                return Err(fault(format!(
                    "the truth differs from that of the query that starts on line {first_line}; \
                     {cure}"
                )));
            }
            _ if points.is_empty() => {
                first_line = line;
                truths.push(truth);
            }
            _ => {}
        }
        points.push(point);
        if let (&[from, to], _) = points.as_chunks::<4>() {
            feature_pairs.push(FeaturePair { from, to });
            points.clear();
        }
    }
    match (points.len(), feature_pairs.len()) {
        (0, 0) => {
            Err(SceneError::new(format!("there is no query; each has eight rows, and {LAYOUT}")))
        }
        (0, _) => Ok(FeaturePairs { feature_pairs, truth: truths.into_iter().collect() }),
        (rows, _) => Err(SceneError::on_line(
            first_line,
            format!("the last query has {rows} of its eight rows; complete it"),
        )),
    }
}

/// The cells before any comment, without the empty ones at the end.
fn uncommented_cells(cells: &[String]) -> Vec<&str> {
    let mut kept: Vec<&str> = cells.iter().map(String::as_str).collect();
    if let Some(last) =
        kept.iter().position(|cell| cell.contains('#') && *cell != SPREADSHEET_ERROR)
    {
        kept.truncate(last + 1);
        kept[last] = uncommented(kept[last]);
    }
    while kept.pop_if(|cell| cell.is_empty()).is_some() {}
    kept
}

fn read_row(cells: &[&str]) -> Result<(Vec3, Option<bool>), String> {
    let truth = match cells.get(6..) {
        Some([]) => None,
        Some(["0"]) => Some(false),
        Some(["1"]) => Some(true),
        Some([other]) => return Err(format!("the truth is {}; write 0 or 1", quoted(other))),
        Some(_) => return Err(format!("the row has more than 7 numbers; {LAYOUT}")),
        None => return Err(format!("the row has only {} of its 7 numbers; {LAYOUT}", cells.len())),
    };
    let coordinate = |axis: usize| {
        let (numerator, denominator) = (whole(cells[2 * axis])?, whole(cells[2 * axis + 1])?);
        let name = ["x", "y", "z"][axis];
        if denominator.is_zero() {
            return Err(format!("the denominator of {name} is 0; {LAYOUT}"));
        }
        let exact = BigRational::new(numerator, denominator);
        match exact.to_f64().filter(|x| x.abs() <= LARGEST_COORDINATE) {
            None => {
                Err(format!("{name} is beyond {LARGEST_COORDINATE:e}; use a larger unit of length"))
            }
            Some(x) if truth.is_some() && BigRational::from_float(x) != Some(exact) => {
                Err(format!(
                    "{name} is no 64-bit float, so the truth may not hold once it is rounded; \
                 remove the seventh column, and the oracle will judge the rounded points"
                ))
            }
            Some(x) => Ok(x),
        }
    };
    Ok((Vec3::new(coordinate(0)?, coordinate(1)?, coordinate(2)?), truth))
}

fn whole(cell: &str) -> Result<BigInt, String> {
    let number = Some(cell)
        .filter(|cell| cell.len() <= MOST_DIGITS && !cell.contains('_'))
        .and_then(|cell| cell.parse().ok());
    number.ok_or_else(|| {
        format!(
            "{} is no whole number of up to {MOST_DIGITS} digits; a spreadsheet rounds these, so \
             use the original file",
            quoted(cell)
        )
    })
}

/// A file of queries, without their truth.
pub(super) fn write(feature_pairs: &[FeaturePair]) -> String {
    let fraction = |x: f64| {
        BigRational::from_float(x)
            .map_or("0,1".into(), |it| format!("{},{}", it.numer(), it.denom()))
    };
    let points = feature_pairs.iter().flat_map(|features| [features.from, features.to]).flatten();
    points.map(|point| [point.x, point.y, point.z].map(fraction).join(",") + "\n").collect()
}
