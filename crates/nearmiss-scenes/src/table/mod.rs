//! Tables with `N` numeric columns, as people and spreadsheets save them. Other columns are labels.

mod numbers;
mod rows;

use std::collections::HashSet;

use self::numbers::{Numbers, lenient};
use self::rows::{Row, next_row};
use crate::error::quoted;
use crate::text::{Lines, decode};
use crate::{LabelColumn, SceneError};

/// The one that reveals the header is the file's separator.
const SEPARATORS: [char; 5] = [',', ';', '\t', '|', ' '];
/// How far down the header may be.
const TITLE_LINES: usize = 100;

pub(crate) struct Table<const N: usize> {
    /// Each row's line, and its numbers in the order asked for. There is at least one.
    pub(crate) rows: Vec<(usize, [f64; N])>,
    pub(crate) labels: Vec<LabelColumn>,
}

impl<const N: usize> Table<N> {
    /// `columns` must be in lower case.
    pub(crate) fn parse(bytes: &[u8], columns: [&str; N]) -> Result<Self, SceneError> {
        let text = decode(bytes);
        let (header, mut lines) = Header::find(&text, &columns)?;
        let mut labels: Vec<_> =
            (0..header.names.len()).filter(|i| !header.positions.contains(i)).map(|i| (i, vec![])).collect();
        let (mut rows, mut numbers) = (Vec::new(), Numbers::default());
        while let Some(row) = next_row(&mut lines, header.separator)? {
            if !header.admits(&row)? {
                continue;
            }
            let mut values = [0.0; N];
            for ((value, &position), name) in values.iter_mut().zip(&header.positions).zip(columns) {
                let cell = &row.cells[position];
                *value = numbers.read(row.line, cell).ok_or_else(|| {
                    let found = if cell.is_empty() { "empty".to_owned() } else { quoted(cell) };
                    SceneError::on_line(row.line, format!("`{name}` is {found}; write a finite number, such as -1.5"))
                })?;
            }
            rows.push((row.line, values));
            labels.iter_mut().for_each(|(position, values)| values.push(row.cells[*position].to_string()));
        }
        numbers.check()?;
        if rows.is_empty() {
            return Err(SceneError::on_line(header.line, "no rows follow the header; add at least one"));
        }
        let labels = labels.into_iter().filter_map(|(position, values)| match &*header.names[position] {
            "" if values.iter().all(String::is_empty) => None,
            "" => Some(LabelColumn { name: format!("column {}", position + 1), values }),
            name => Some(LabelColumn { name: name.to_owned(), values }),
        });
        Ok(Self { rows, labels: labels.collect() })
    }

    /// The label column of this name, if it is wholly numeric.
    pub(crate) fn numeric_label(&self, name: &str) -> Option<Vec<f64>> {
        let column = self.labels.iter().find(|column| column.name.eq_ignore_ascii_case(name))?;
        column.values.iter().map(|cell| lenient(cell)).collect()
    }
}

struct Header {
    line: usize,
    separator: char,
    names: Vec<String>,
    /// Where each numeric column is.
    positions: Vec<usize>,
}

impl Header {
    /// The first line that names every column, and the lines after it. What comes before is a title.
    fn find<'a>(text: &'a str, columns: &[&str]) -> Result<(Self, Lines<'a>), SceneError> {
        let mut lines = Lines::new(text);
        let mut nearest: Option<(usize, Vec<&str>)> = None;
        for _ in 0..TITLE_LINES {
            for separator in SEPARATORS {
                let mut rest = lines.clone();
                let Ok(Some(row)) = next_row(&mut rest, separator) else { continue };
                let names = column_names(&row, separator);
                let position = |column: &&str| names.iter().position(|name| name.eq_ignore_ascii_case(column));
                if let Some(positions) = columns.iter().map(position).collect() {
                    return Ok((Self { line: row.line, separator, names, positions }.distinct()?, rest));
                }
                let missing: Vec<&str> = columns.iter().copied().filter(|column| position(column).is_none()).collect();
                if missing.len() < nearest.as_ref().map_or(columns.len(), |(_, fewest)| fewest.len()) {
                    nearest = Some((row.line, missing));
                }
            }
            lines.next();
        }
        let wanted = columns.join(",");
        Err(match nearest {
            Some((line, missing)) => SceneError::on_line(
                line,
                format!("the header lacks `{}`; name the columns {wanted}, in any order", missing.join("`, `")),
            ),
            None if text.trim().is_empty() => {
                SceneError::new(format!("the table is empty; write the header {wanted} and at least one row"))
            }
            None => SceneError::on_line(1, format!("there is no header; save it as CSV that starts with {wanted}")),
        })
    }

    fn distinct(self) -> Result<Self, SceneError> {
        let mut seen = HashSet::new();
        match self.names.iter().find(|name| !name.is_empty() && !seen.insert(name.to_lowercase())) {
            Some(name) => Err(SceneError::on_line(self.line, format!("two columns are {}; rename one", quoted(name)))),
            None => Ok(self),
        }
    }

    /// Whether a row holds data, in which case it has a cell for every column.
    fn admits(&self, row: &Row<'_>) -> Result<bool, SceneError> {
        let (cells, width) = (&row.cells, self.names.len());
        // A label or a spreadsheet's `#DIV/0!` starts with `#` too. So a comment that is as wide as
        // a row must stand where a number belongs, and go on with a blank or with that number.
        let is_remark = |rest: &str| rest.chars().next().is_none_or(char::is_whitespace) || lenient(rest).is_some();
        let is_comment = cells[0]
            .strip_prefix('#')
            .is_some_and(|rest| cells.len() < width || self.positions.contains(&0) && is_remark(rest));
        // Joining files repeats the header.
        let is_header = cells.len() >= width && cells.iter().zip(&self.names).all(|(a, b)| a.eq_ignore_ascii_case(b));
        if is_comment || is_header || cells.iter().all(|cell| cell.is_empty()) {
            return Ok(false);
        }
        if cells.get(width..).is_some_and(|extra| extra.iter().all(|cell| cell.is_empty())) {
            return Ok(true);
        }
        let cure =
            if cells.len() < width { "complete or remove it" } else { "quote any cell that holds the separator" };
        Err(SceneError::on_line(row.line, format!("the row has {} cells, but the header {width}; {cure}", cells.len())))
    }
}

fn column_names(row: &Row<'_>, separator: char) -> Vec<String> {
    let mut names: Vec<String> = row.cells.iter().map(|cell| cell.to_string()).collect();
    // NumPy writes its header as a comment. A lone `#` before any other separator heads a column of row numbers.
    match names[0].strip_prefix('#').map(str::trim) {
        Some("") if separator == ' ' => drop(names.remove(0)),
        Some("") | None => {}
        Some(name) => names[0] = name.to_owned(),
    }
    while names.pop_if(|name| name.is_empty()).is_some() {}
    names
}
