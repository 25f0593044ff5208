//! The line that names the columns. It also reveals the separator, and what comes before it is a
//! title.

use std::collections::HashSet;

use super::TITLE_LINES;
use super::names::{Mismatch, Names};
use super::numbers::lenient;
use super::rows::{Row, Rows, SEPARATORS};
use super::units::{Unit, split_unit};
use crate::SceneError;
use crate::error::quoted;
use crate::text::Lines;

/// The header is looked for within so much text, which bounds what a stray quote in a title costs.
const HEAD_BYTES: usize = 1 << 20;

pub(super) struct Header {
    pub(super) line: usize,
    /// As written.
    pub(super) names: Vec<String>,
    /// Where each numeric column is.
    pub(super) positions: Vec<usize>,
    /// The row of units below the names, or nothing.
    unit_row: Vec<String>,
    /// The layout that gives the names, if the file does not.
    layout: Option<&'static str>,
}

impl Header {
    /// The first line in which `choose` finds its columns, and the rows after it. `usual` is a
    /// header to suggest.
    pub(super) fn find<'a>(
        text: &'a str,
        usual: &str,
        choose: impl Fn(&Names) -> Result<Vec<usize>, Mismatch>,
    ) -> Result<(Self, Rows<'a>), SceneError> {
        let (mut lines, mut likeness) =
            (Lines::new(&text[..text.floor_char_boundary(HEAD_BYTES)]), 0);
        let mut error = if text.trim().is_empty() {
            SceneError::new(format!(
                "the table is empty; write at least one row under the header {usual}"
            ))
        } else {
            SceneError::on_line(
                1,
                format!("there is no header to tell the order of the columns; add one, as {usual}"),
            )
        };
        for _ in 0..TITLE_LINES {
            for separator in SEPARATORS {
                let mut rows = Rows::new(lines.clone(), separator);
                let Some(Ok(row)) = rows.next() else { continue };
                let names = column_names(&row, separator);
                let plain = Names::of(&names);
                match choose(&plain) {
                    // A title may mention the columns.
                    Ok(_) if is_header_next(&mut rows, &choose) => {}
                    Ok(positions) => {
                        let mut header = Self {
                            line: row.line,
                            names,
                            positions,
                            unit_row: Vec::new(),
                            layout: None,
                        };
                        header.check_distinct(&plain)?;
                        let mut body = Lines::new(text);
                        body.nth(
                            row.line - 1
                                + row
                                    .cells
                                    .iter()
                                    .map(|cell| cell.matches('\n').count())
                                    .sum::<usize>(),
                        );
                        let rows = header.take_unit_row(body, separator)?;
                        return Ok((header, rows));
                    }
                    Err(mismatch) if mismatch.likeness > likeness => {
                        (likeness, error) =
                            (mismatch.likeness, SceneError::on_line(row.line, mismatch.fault));
                    }
                    Err(_) => {}
                }
            }
            lines.find(|(_, line)| !line.trim().is_empty());
        }
        Err(error)
    }

    /// The header that a layout stands for, and the rows of a file that has none.
    pub(super) fn of_layout<'a>(
        text: &'a str,
        (layout, columns): (&'static str, &str),
        choose: impl Fn(&Names) -> Result<Vec<usize>, Mismatch>,
    ) -> Result<(Self, Rows<'a>), SceneError> {
        let names: Vec<String> = columns.split(' ').map(str::to_owned).collect();
        let positions =
            choose(&Names::of(&names)).map_err(|mismatch| SceneError::new(mismatch.fault))?;
        match Self::find(text, "", choose) {
            Ok((own, _)) if own.names.len() == names.len() && own.positions != positions => {
                let fault = format!(
                    "the header has another order than `layout: {layout}`; remove `layout`"
                );
                return Err(SceneError::on_line(own.line, fault));
            }
            Ok((own, rows)) if own.names.len() == names.len() => return Ok((own, rows)),
            _ => {}
        }
        let no_rows = || {
            SceneError::new(format!(
                "there is no row of numbers; for `layout: {layout}` each is {columns}"
            ))
        };
        let rows = Rows::of_numbers(text).ok_or_else(no_rows)?;
        Ok((Self { line: 1, names, positions, unit_row: Vec::new(), layout: Some(layout) }, rows))
    }

    fn check_distinct(&self, Names { plain, .. }: &Names) -> Result<(), SceneError> {
        let mut seen = HashSet::new();
        let repeated = self.names.iter().zip(plain).find(|(name, own)| {
            let is_numeric = self.positions.iter().any(|&position| plain[position] == **own);
            !name.is_empty()
                && !seen.insert(if is_numeric { own.to_string() } else { name.to_lowercase() })
        });
        repeated.map_or(Ok(()), |(name, _)| {
            Err(SceneError::on_line(
                self.line,
                format!("two columns are {}; rename one", quoted(name)),
            ))
        })
    }

    /// Notes the first row of `body` if it gives units, even as a comment. Returns the rows of
    /// data.
    fn take_unit_row<'a>(
        &mut self,
        body: Lines<'a>,
        separator: u8,
    ) -> Result<Rows<'a>, SceneError> {
        let mut rows = Rows::new(body.clone(), separator);
        let Some(Ok(row)) = rows.next() else { return Ok(Rows::new(body, separator)) };
        let cells = column_names(&row, separator);
        let numeric = || self.positions.iter().filter_map(|&position| cells.get(position));
        let fits = if separator == b' ' {
            cells.len() == self.names.len()
        } else {
            cells.len() <= self.names.len()
        };
        let is_unit = |cell: &String| {
            cell != "1" && Unit::of(cell).is_known() || cell.starts_with(['[', '('])
        };
        // Dashes alone could also be a row whose numbers are missing, but that would have a label.
        let is_dashes =
            cells.iter().all(|cell| Unit::of(cell).is_absent()) && cells.contains(&"-".into());
        if !fits
            || !(is_dashes || numeric().any(is_unit))
            || numeric().any(|cell| cell != "1" && lenient(cell).is_some())
        {
            return Ok(Rows::new(body, separator));
        }
        for &position in self.positions.iter().filter(|&&position| position < cells.len()) {
            let (name, cell) = (&self.names[position], &cells[position]);
            let [above, below] = [split_unit(name).1, cell].map(Unit::of);
            if !above.is_absent() && !below.is_absent() && above != below {
                let fault =
                    format!("{} has the unit {} below it; remove one", quoted(name), quoted(cell));
                return Err(SceneError::on_line(row.line, fault));
            }
        }
        self.unit_row = cells;
        Ok(rows)
    }

    /// The name of a column, and its unit as written or nothing.
    pub(super) fn name_and_unit(&self, position: usize) -> (&str, &str) {
        match split_unit(&self.names[position]) {
            (name, "") => (
                name,
                self.unit_row
                    .get(position)
                    .map_or("", |unit| unit.trim_matches(['(', ')', '[', ']'])),
            ),
            both => both,
        }
    }

    /// Whether a row holds data, in which case it has a cell for every column.
    pub(super) fn admits(&self, row: &Row) -> Result<bool, SceneError> {
        let (cells, width) = (&row.cells, self.names.len());
        // A label or a spreadsheet's `#DIV/0!` starts with `#` too. So a comment that is as wide as
        // a row must stand where a number belongs, and be no such code in capitals.
        let is_remark = |rest: &str| {
            !rest.starts_with(|c: char| c == '#' || c.is_uppercase())
                || rest.contains(char::is_lowercase)
        };
        let is_comment = cells[0].strip_prefix('#').is_some_and(|rest| {
            cells.len() < width
                || self.layout.is_some()
                || self.positions.contains(&0) && is_remark(rest)
        });
        // Joining files repeats the header.
        let repeats = |head: &Vec<String>| {
            let mut pairs = cells.iter().map(|cell| cell.trim_start_matches('#')).zip(head);
            !head.is_empty()
                && cells.len() >= head.len()
                && pairs.all(|(a, b)| a.eq_ignore_ascii_case(b))
        };
        if is_comment
            || repeats(&self.names)
            || repeats(&self.unit_row)
            || cells.iter().all(String::is_empty)
        {
            return Ok(false);
        }
        if cells.get(width..).is_some_and(|extra| extra.iter().all(String::is_empty)) {
            return Ok(true);
        }
        let fault = match self.layout {
            Some(name) => {
                format!("`layout: {name}` has {width}: {}; check the layout", self.names.join(" "))
            }
            None if cells.len() < width => format!("the header {width}; complete or remove it"),
            None => {
                format!(
                    "the header {width}; quote any cell that holds the separator, with no blank \
                     before the quote"
                )
            }
        };
        Err(SceneError::on_line(
            row.line,
            format!("the row has {} cells, but {fault}", cells.len()),
        ))
    }
}

fn is_header_next(
    rows: &mut Rows<'_>,
    choose: impl Fn(&Names) -> Result<Vec<usize>, Mismatch>,
) -> bool {
    let is_plain = rows.peek().is_some_and(|line| !line.starts_with('#'));
    let names = |separator| {
        Some(Names::of(&column_names(&Rows::new(rows.lines(), separator).next()?.ok()?, separator)))
    };
    is_plain && SEPARATORS.into_iter().filter_map(names).any(|names| choose(&names).is_ok())
}

fn column_names(row: &Row, separator: u8) -> Vec<String> {
    let mut names = row.cells.clone();
    // NumPy writes its header as a comment. A lone `#` before any other separator heads a column of
    // row numbers.
    match names[0].strip_prefix('#').map(str::trim) {
        Some("") if separator == b' ' => drop(names.remove(0)),
        Some("") | None => {}
        Some(name) => names[0] = name.to_owned(),
    }
    while names.pop_if(|name| name.is_empty()).is_some() {}
    if separator == b' ' && names.first().is_some_and(|first| !first.starts_with(['(', '['])) {
        // A blank also parts a name from its unit.
        names.dedup_by(|unit, name| {
            let is_open = name.matches(['(', '[']).count() > name.matches([')', ']']).count();
            let belongs = is_open || unit.starts_with(['(', '[']) && !name.ends_with([')', ']']);
            name.extend([" ", unit].into_iter().filter(|_| belongs));
            belongs
        });
    }
    names
}
