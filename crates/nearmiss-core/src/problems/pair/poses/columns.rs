//! Which columns of a table make a pose.
//!
//! A name must say what its number is. Numbered quaternions, flat matrices and angles are each
//! written in several orders that the numbers cannot tell apart, so they are refused with the
//! reason.

use nearmiss_formats::table::{Mismatch, Names, POSITION, Quantity, Vector, both};

pub(super) const USUAL: &str = "tx,ty,tz,qx,qy,qz,qw or, for a matrix row by row, \
    m11,m12,m13,m14,m21 and so on; or write `layout: tum` or `layout: kitti` beside `file`";

const ORIENTATION: Vector = Vector {
    words: &["orientation", "rotation", "quaternion", "quat", "rot", "ori"],
    symbol: "q",
    axes: "xyzw",
};

pub(super) const TRANSPOSED: &str = "the translation is in the last row, so the matrix is \
    transposed: it is for row vectors, or was saved column by column; swap the two digits in each \
    column's name";

/// The positions of the translation, and then of `qx,qy,qz,qw`, or of a rotation row by row. A 4 ×
/// 4 matrix adds its last row.
pub(crate) fn choose(names: &Names) -> Result<Vec<usize>, Mismatch> {
    let as_quaternion =
        both(translation(names), names.positions_or(&["qx", "qy", "qz", "qw"], &ORIENTATION));
    as_quaternion.or_else(|unlike_quaternion| {
        let unlike_matrix = match Matrix::in_header(names).map(|matrix| matrix.positions(names)) {
            Some(Ok(positions)) => return Ok(positions),
            other => other.and_then(Result::err),
        };
        let others = [unlike_matrix, without_order(names)].into_iter().flatten();
        Err(others.fold(unlike_quaternion, |best, other| {
            if other.likeness >= best.likeness { other } else { best }
        }))
    })
}

/// What each of those columns measures.
pub(crate) fn quantity(column: usize) -> Quantity {
    if column < 3 { Quantity::Position } else { Quantity::Number }
}

fn count(names: &Names, wanted: &[&str]) -> usize {
    wanted.iter().filter(|name| names.position(name).is_some()).count()
}

/// `x,y,z` stand for the translation only in a table that has none of `tx,ty,tz`.
fn translation(names: &Names) -> Result<Vec<usize>, Mismatch> {
    let (usual, plain) = (["tx", "ty", "tz"], ["x", "y", "z"]);
    let columns = if count(names, &usual) == 0 && count(names, &plain) > 0 { plain } else { usual };
    names.positions_or(&columns, &POSITION)
}

/// The fault of a header whose rotation could be read in several ways.
fn without_order(names: &Names) -> Option<Mismatch> {
    let all = |wanted: &[&str]| count(names, wanted) == wanted.len();
    let is_flat = |stem: &str| (1..9).all(|k| names.position(&format!("{stem}{k}")).is_some());
    let fault = if names.plain.iter().filter_map(|name| name.strip_suffix('8')).take(8).any(is_flat)
    {
        "the entries of the matrix are numbered straight through, so they may run by rows or by \
         columns; name each by its row and column, as in m11, m12, m13, m14, m21"
    } else if all(&["q1", "q2", "q3"]) {
        "a numbered quaternion may have its scalar part first or last; name the columns qx, qy, qz \
         and qw"
    } else if all(&["roll", "pitch", "yaw"]) || all(&["rx", "ry", "rz"]) {
        "three angles do not tell their order, axes or unit; convert them to qx,qy,qz,qw or to a \
         matrix"
    } else {
        return None;
    };
    Some(Mismatch { likeness: usize::MAX, fault: fault.to_owned() })
}

/// The columns that are named by a row and a column.
struct Matrix {
    /// Counting from 0, whatever the names count from.
    entries: [[Option<usize>; 4]; 4],
    first: usize,
    /// How many names fit, whether or not they fell on a free entry.
    named: usize,
}

impl Matrix {
    /// The stem that most such names share is the matrix. Stray ones, such as `take12`, are labels.
    fn in_header(names: &Names) -> Option<Self> {
        let mut found: Vec<_> = names
            .plain
            .iter()
            .enumerate()
            .filter_map(|(at, name)| Some((entry(name)?, at)))
            .collect();
        found.sort_unstable();
        let mut stems: Vec<_> = found.chunk_by(|a, b| a.0.0 == b.0.0).collect();
        stems.sort_by_key(|stem| std::cmp::Reverse(stem.len()));
        let own = stems.first().filter(|own| own.len() >= 4)?;
        let named = own.len()
            + stems.get(1).map(|rival| rival.len()).filter(|&rival| rival >= 9).unwrap_or(0);
        let first = usize::from(own.iter().all(|((_, indices), _)| !indices.contains(&0)));
        let mut entries = [[None; 4]; 4];
        for &((_, [row, column]), at) in *own {
            if let Some(entry) =
                entries.get_mut(row - first).and_then(|row| row.get_mut(column - first))
            {
                *entry = Some(at);
            }
        }
        Some(Self { entries, first, named })
    }

    fn positions(&self, names: &Names) -> Result<Vec<usize>, Mismatch> {
        let refuse = |fault: &str| Err(Mismatch { likeness: self.named, fault: fault.to_owned() });
        let present = |cells: &[[usize; 2]]| {
            cells.iter().any(|&[row, column]| self.entries[row][column].is_some())
        };
        let (last_column, last_row) = ([[0, 3], [1, 3], [2, 3]], [[3, 0], [3, 1], [3, 2], [3, 3]]);
        let mut cells: Vec<[usize; 2]> = (0..9).map(|k| [k / 3, k % 3]).collect();
        let mut positions = Vec::new();
        match (present(&last_column), present(&last_row)) {
            _ if self.named > self.entries.as_flattened().iter().flatten().count() => {
                return refuse(
                    "the header names two matrices, or an entry twice; keep one, of at most 4 by 4",
                );
            }
            (true, _) if count(names, &["tx", "ty", "tz"]) > 0 => {
                return refuse(
                    "both the matrix and tx,ty,tz give a translation; remove or rename one",
                );
            }
            (true, has_last_row) => {
                cells.splice(..0, last_column);
                cells.extend(last_row.iter().filter(|_| has_last_row));
            }
            (false, true) => return refuse(TRANSPOSED),
            (false, false) => match translation(names) {
                Ok(translation) => positions = translation,
                Err(_) => {
                    return refuse("a 3 by 3 matrix only turns; add the columns tx, ty and tz");
                }
            },
        }
        for [row, column] in cells {
            let Some(position) = self.entries[row][column] else {
                let (row, column) = (row + self.first, column + self.first);
                return refuse(&format!(
                    "the matrix lacks the entry in row {row} and column {column}; add it"
                ));
            };
            positions.push(position);
        }
        Ok(positions)
    }
}

/// The stem, row and column of a name such as `m12`, `r1c2`, `row1col2` or `c2r1`.
fn entry(name: &str) -> Option<((&str, &str), [usize; 2])> {
    let digit = |text: &str| {
        text.bytes().last().filter(|byte| (b'0'..=b'4').contains(byte)).map(|byte| byte - b'0')
    };
    let second = digit(name)?;
    let front = name[..name.len() - 1].trim_end_matches(char::is_alphabetic);
    let first = digit(front)?;
    let (stem, between) = (&front[..front.len() - 1], &name[front.len()..name.len() - 1]);
    let indices = match between {
        _ if stem.is_empty() || !stem.chars().all(char::is_alphabetic) => return None,
        "" | "c" | "col" | "column" => [first, second],
        "r" | "row" => [second, first],
        _ => return None,
    };
    Some(((stem, between), indices.map(usize::from)))
}
