//! The names of columns, however they are spelled.

use super::units::split_unit;

/// The cells of a line that may be the header.
pub struct Names {
    cells: Vec<String>,
    /// Without their units.
    written: Vec<String>,
    /// In lower case and without punctuation: `R_11` is `r11`.
    pub plain: Vec<String>,
}

/// Why a line is not the header. The fault of the likeliest line is reported.
pub struct Mismatch {
    /// How many of its cells look like wanted columns. With none, it is a title or a row.
    pub likeness: usize,
    /// What is wrong, and the cure.
    pub fault: String,
}

/// A vector whose columns have long names that end in their axis.
pub struct Vector {
    /// What stands before the axis, as in ROS's `field.pose.position.x`.
    pub words: &'static [&'static str],
    /// What stands first, as in EuRoC's `p_RS_R_x`.
    pub symbol: &'static str,
    /// The letters of its axes, in order.
    pub axes: &'static str,
}

/// The long names of a position.
pub const POSITION: Vector = Vector {
    words: &["position", "translation", "location", "pos", "trans", "point"],
    symbol: "p",
    axes: "xyz",
};

fn plain(name: &str) -> String {
    name.to_lowercase().replace(['_', '.', '[', ']', '(', ')', ' '], "")
}

impl Names {
    /// Where a name of the user's own is: as it is written, before a unit, or else in plain form.
    pub(crate) fn own(&self, name: &str) -> Option<usize> {
        let among = |names: &[String]| names.iter().position(|own| own == name);
        among(&self.cells).or(among(&self.written)).or(self.position(&plain(name)))
    }

    pub(super) fn of(cells: &[String]) -> Self {
        let written: Vec<String> = cells.iter().map(|cell| split_unit(cell).0.to_owned()).collect();
        Self {
            plain: written.iter().map(|name| plain(name)).collect(),
            written,
            cells: cells.into(),
        }
    }

    /// Where the column of this plain name is.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.plain.iter().position(|own| own == name)
    }

    /// Where each of these columns is.
    pub fn positions(&self, columns: &[&str]) -> Result<Vec<usize>, Mismatch> {
        let missing: Vec<&str> =
            columns.iter().copied().filter(|column| self.position(column).is_none()).collect();
        if missing.is_empty() {
            return Ok(columns.iter().filter_map(|column| self.position(column)).collect());
        }
        let fault = format!(
            "the header lacks `{}`; name the columns {}, in any order",
            missing.join("`, `"),
            columns.join(",")
        );
        Err(Mismatch { likeness: columns.len() - missing.len(), fault })
    }

    /// Where these columns are, or if the header has none of them, the one vector that stands for
    /// them.
    pub fn positions_or(&self, columns: &[&str], vector: &Vector) -> Result<Vec<usize>, Mismatch> {
        let mismatch = match self.positions(columns) {
            Err(mismatch) if mismatch.likeness == 0 => mismatch,
            other => return other,
        };
        let mut found = self.plain.iter().zip(&self.written).filter_map(|(plain, written)| {
            let stem = plain.strip_suffix('x')?;
            let is_named = vector
                .words
                .iter()
                .any(|word| stem.trim_end_matches(['/', '-', ':']).ends_with(word))
                || stem == vector.symbol
                || written
                    .split_once('_')
                    .is_some_and(|(first, _)| first.eq_ignore_ascii_case(vector.symbol));
            let axes = vector.axes.chars().map(|axis| self.position(&format!("{stem}{axis}")));
            Some((written, is_named.then(|| axes.collect::<Option<Vec<_>>>())??))
        });
        match (found.next(), found.next()) {
            (Some((_, positions)), None) => Ok(positions),
            (Some((first, _)), Some((second, _))) => Err(Mismatch {
                likeness: 2 * columns.len(),
                fault: format!(
                    "both `{first}` and `{second}` may be `{}`; name the columns that you mean {}",
                    columns[0],
                    columns.join(",")
                ),
            }),
            _ => Err(mismatch),
        }
    }
}

/// The columns of two parts of a row, or the likelier fault, which counts what was found of the
/// other.
pub fn both(
    first: Result<Vec<usize>, Mismatch>,
    second: Result<Vec<usize>, Mismatch>,
) -> Result<Vec<usize>, Mismatch> {
    let (mismatch, found) = match (first, second) {
        (Ok(first), Ok(second)) => return Ok([first, second].concat()),
        (Err(mismatch), Ok(other)) | (Ok(other), Err(mismatch)) => (mismatch, other.len()),
        (Err(first), Err(second)) if first.likeness >= second.likeness => (first, second.likeness),
        (Err(first), Err(second)) => (second, first.likeness),
    };
    Err(Mismatch { likeness: mismatch.likeness.saturating_add(found), ..mismatch })
}
