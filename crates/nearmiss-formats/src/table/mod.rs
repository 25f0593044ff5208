//! Tables of numbers, as people and spreadsheets save them. Columns that are not asked for are
//! labels.

mod header;
mod labels;
mod names;
mod numbers;
mod rows;
mod units;

use self::header::Header;
pub use self::labels::LabelColumn;
pub use self::names::{Mismatch, Names, POSITION, Vector, both};
use self::numbers::{Numbers, lenient};
pub use self::rows::Rows;
pub use self::units::Quantity;
use self::units::Unit;
pub(crate) use self::units::split_unit;
use crate::SceneError;
use crate::error::quoted;
use crate::text::decode;

/// How far down the header may be.
const TITLE_LINES: usize = 100;

/// As many as a generator makes.
const MOST_ROWS: usize = 10_000_000;

/// The numbers that were asked for, and the other columns as labels.
pub struct Table {
    header: Header,
    /// The line of each row. There is at least one.
    lines: Vec<usize>,
    /// Row after row.
    values: Vec<f64>,
    /// The columns that were not asked for.
    pub labels: Vec<LabelColumn>,
}

impl Table {
    /// `choose` finds the numeric columns in a header. `usual` is a header to suggest.
    pub fn parse(
        bytes: &[u8],
        usual: &str,
        choose: impl Fn(&Names) -> Result<Vec<usize>, Mismatch>,
    ) -> Result<Self, SceneError> {
        Header::find(&decode(bytes), usual, choose).and_then(Self::read)
    }

    /// For a file without a header. `layout` is a name, and the names of its columns with blanks
    /// between them.
    pub fn parse_layout(
        bytes: &[u8],
        layout: (&'static str, &str),
        choose: impl Fn(&Names) -> Result<Vec<usize>, Mismatch>,
    ) -> Result<Self, SceneError> {
        Header::of_layout(&decode(bytes), layout, choose).and_then(Self::read)
    }

    fn read((header, mut rows): (Header, Rows<'_>)) -> Result<Self, SceneError> {
        let mut labels: Vec<_> = (0..header.names.len())
            .filter(|i| !header.positions.contains(i))
            .map(|i| (i, vec![]))
            .collect();
        let (mut lines, mut values, mut numbers) = (Vec::new(), Vec::new(), Numbers::default());
        // The first row that starts with `#`, and whether some other does not.
        let (mut marked, mut has_plain) = (None, false);
        while let Some(start) = rows.peek() {
            let mark = start.strip_prefix('#');
            if mark.is_some_and(|after| after.starts_with(' ')) {
                rows.skip_line();
                continue;
            }
            let Some(row) = rows.next().transpose()? else { break };
            if !header.admits(&row)? {
                continue;
            }
            (marked, has_plain) = (marked.or(mark.map(|_| row.line)), has_plain || mark.is_none());
            if let Some(line) = marked.filter(|_| has_plain && !header.positions.contains(&0)) {
                let cure = "write `# ` with a blank for a comment, or quote the label";
                return Err(SceneError::on_line(
                    line,
                    format!("this may be a comment, or a row whose label has a `#`; {cure}"),
                ));
            }
            if lines.len() == MOST_ROWS {
                return Err(SceneError::on_line(
                    row.line,
                    format!("a table may have {MOST_ROWS} rows; split it"),
                ));
            }
            for &position in &header.positions {
                let (name, cell) = (&header.names[position], &row.cells[position]);
                values.push(numbers.read(row.line, cell).ok_or_else(|| {
                    let found = if cell.is_empty() { "empty".to_owned() } else { quoted(cell) };
                    SceneError::on_line(
                        row.line,
                        format!(
                            "`{name}` is {found}; write a plain, finite number, such as -1250.5"
                        ),
                    )
                })?);
            }
            lines.push(row.line);
            labels
                .iter_mut()
                .for_each(|(position, values)| values.push(row.cells[*position].clone()));
        }
        numbers.check()?;
        let Some(&last) = lines.last() else {
            return Err(SceneError::on_line(
                header.line,
                "no rows follow the header; add at least one",
            ));
        };
        if let Some((_, values)) = labels.iter().find(|(_, values)| ends_in_total(values)) {
            let label = quoted(&values[values.len() - 1]);
            return Err(SceneError::on_line(
                last,
                format!("{label} may head a row of sums; remove or rename it"),
            ));
        }
        let labels =
            labels.into_iter().filter_map(|(position, values)| match &*header.names[position] {
                "" if values.iter().all(String::is_empty) => None,
                "" => Some(LabelColumn { name: format!("column {}", position + 1), values }),
                name => match header.name_and_unit(position).1 {
                    unit if split_unit(name).1.is_empty()
                        && unit != "1"
                        && Unit::of(unit).is_known() =>
                    {
                        Some(LabelColumn { name: format!("{name} ({unit})"), values })
                    }
                    _ => Some(LabelColumn { name: name.to_owned(), values }),
                },
            });
        Ok(Self { labels: labels.collect(), header, lines, values })
    }

    /// How many numbers a row has.
    pub fn width(&self) -> usize {
        self.header.positions.len()
    }

    /// Applies the header's units. `quantity` tells what each of a row's numbers measures.
    pub fn in_units(mut self, quantity: impl Fn(usize) -> Quantity) -> Result<Self, SceneError> {
        let named =
            self.header.positions.iter().map(|&position| self.header.name_and_unit(position));
        let columns: Vec<_> =
            named.enumerate().map(|(index, (name, unit))| (name, unit, quantity(index))).collect();
        let factors = units::factors(&columns)
            .map_err(|fault| SceneError::on_line(self.header.line, fault))?;
        self.values
            .iter_mut()
            .zip(factors.iter().cycle())
            .for_each(|(value, factor)| *value *= factor);
        Ok(self)
    }

    /// What `make` makes of each row's numbers, which are in the order asked for. A fault gets the
    /// row's line.
    pub fn convert<T>(
        &self,
        make: impl Fn(&[f64]) -> Result<T, String>,
    ) -> Result<Vec<T>, SceneError> {
        let rows = self.values.chunks_exact(self.width()).zip(&self.lines);
        rows.map(|(values, &line)| make(values).map_err(|fault| SceneError::on_line(line, fault)))
            .collect()
    }

    /// The metres in the unit of length that the header gives for one of a row's numbers.
    pub fn metres_of(&self, index: usize) -> Option<f64> {
        let (_, unit) = self.header.name_and_unit(self.header.positions[index]);
        Some(units::Unit::of(unit).nanometres()? / 1e9)
    }

    /// Whether the header gives a unit for one of a row's numbers.
    pub(crate) fn has_unit(&self, index: usize) -> bool {
        !self.header.name_and_unit(self.header.positions[index]).1.is_empty()
    }

    /// The line of the file on which a row begins.
    pub fn line_of(&self, row: usize) -> usize {
        self.lines[row]
    }

    /// The label column of this name, if it is wholly numeric.
    pub fn numeric_label(&self, name: &str) -> Option<Vec<f64>> {
        let column = self.labels.iter().find(|column| column.name.eq_ignore_ascii_case(name))?;
        column.values.iter().map(|cell| lenient(cell)).collect()
    }
}

/// Whether the last label, and no other, is what spreadsheets call a row of sums.
fn ends_in_total(labels: &[String]) -> bool {
    let is_total = |label: &String| {
        ["total", "totals", "grand total", "sum"]
            .iter()
            .any(|word| label.trim_end_matches(':').eq_ignore_ascii_case(word))
    };
    matches!(labels, [others @ .., last] if is_total(last) && !others.is_empty() && !others.iter().any(is_total))
}
