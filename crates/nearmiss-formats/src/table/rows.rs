//! Lines to rows of cells. The `csv` crate splits them; this knows the line of each row, and
//! notices a stray quote.

use std::io::{Cursor, SeekFrom};

use csv::{Position, Reader, ReaderBuilder, StringRecord};

use crate::SceneError;
use crate::text::Lines;

/// A space stands for any run of blanks.
pub(super) const SEPARATORS: [u8; 5] = [b',', b';', b'\t', b'|', b' '];

/// Bounds the work and the memory that one line can cost, with however many separators it is tried.
const LONGEST_ROW: usize = 64 << 10;

/// One row of a table.
pub struct Row {
    /// Where it begins, counted from 1.
    pub line: usize,
    /// At least one, without their padding.
    pub cells: Vec<String>,
}

/// The rows of a text, without its blank lines. One spans several lines if a quoted cell does.
pub struct Rows<'a> {
    lines: Lines<'a>,
    text: &'a str,
    separator: u8,
    reader: Reader<Cursor<&'a str>>,
    record: StringRecord,
}

impl<'a> Rows<'a> {
    pub(super) fn new(lines: Lines<'a>, separator: u8) -> Self {
        let text = lines.rest();
        let reader = ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(separator)
            .from_reader(Cursor::new(text));
        Self { lines, text, separator, reader, record: StringRecord::new() }
    }

    /// For a table without a header: the rows from the first line of numbers on, by the separator
    /// that finds most.
    pub fn of_numbers(text: &'a str) -> Option<Self> {
        let is_number = |cell: &String| cell.replacen(',', ".", 1).parse::<f64>().is_ok();
        let mut lines = Lines::new(text);
        for _ in 0..super::TITLE_LINES {
            let start = lines.clone();
            let line = lines
                .find(|(_, line)| !line.trim().is_empty() && !line.trim_start().starts_with('#'))?;
            let numbers = |separator| {
                let cells = Self::new(Lines::new(line.1), separator).next()?.ok()?.cells;
                let count = cells.iter().filter(|cell| is_number(cell)).count();
                // A title may hold a number or two.
                (is_number(&cells[0]) || count > 3).then_some((count, separator))
            };
            if let Some((_, separator)) =
                SEPARATORS.into_iter().rev().filter_map(numbers).max_by_key(|found| found.0)
            {
                return Some(Self::new(start, separator));
            }
        }
        None
    }

    /// The lines after the last row.
    pub(super) fn lines(&self) -> Lines<'a> {
        self.lines.clone()
    }

    /// The next line that is not blank, as written.
    pub fn peek(&mut self) -> Option<&'a str> {
        loop {
            match self.lines.clone().next()? {
                (_, line) if line.trim().is_empty() => self.skip_line(),
                (_, line) => return Some(line.trim_start()),
            }
        }
    }

    /// Passes over a comment, whose quotes need not be in pairs.
    pub fn skip_line(&mut self) {
        self.lines.next();
    }

    fn read(&mut self, line: usize, first: &str) -> Result<Row, String> {
        if first.len() > LONGEST_ROW {
            return Err("a row may have 64 KiB; put each row on a line of its own".into());
        }
        let first = if self.separator == b'\t' { first } else { first.trim_start() };
        let start = first.as_ptr().addr() - self.text.as_ptr().addr();
        let skipped = self.text.get(self.reader.position().byte() as usize..start);
        if !skipped.is_some_and(|text| text.trim_matches(['\r', '\n']).is_empty()) {
            let mut position = Position::new();
            position.set_byte(start as u64);
            self.reader
                .seek_raw(SeekFrom::Start(start as u64), position)
                .map_err(|error| error.to_string())?;
        }
        self.reader.read_record(&mut self.record).map_err(|error| error.to_string())?;
        let end = self.reader.position().byte() as usize;
        while self.text.len() - self.lines.rest().len() < end && self.lines.next().is_some() {}

        // The crate lets a stray quote swallow the rows below it.
        let is_closed = |cell: &str| {
            self.text[start..end].contains(&format!("\"{}\"", cell.replace('"', "\"\"")))
        };
        if !self.record.iter().filter(|cell| cell.contains(['\n', '\r'])).all(is_closed) {
            return Err("a quote is never closed; close it, or remove it".into());
        }
        let mut cells: Vec<String> = match self.separator {
            b' ' => self
                .record
                .iter()
                .flat_map(|cell| cell.split('\t'))
                .filter(|it| !it.is_empty())
                .map(bare)
                .collect(),
            _ => self.record.iter().map(bare).collect(),
        };
        cells.resize(cells.len().max(1), String::new());
        Ok(Row { line, cells })
    }
}

impl Iterator for Rows<'_> {
    type Item = Result<Row, SceneError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.peek()?;
        let (line, first) = self.lines.next()?;
        Some(self.read(line, first).map_err(|fault| SceneError::on_line(line, fault)))
    }
}

/// A cell without its padding, and without the quotes that the crate leaves after padding.
fn bare(cell: &str) -> String {
    let trimmed = cell.trim_end_matches('\0').trim();
    let inside = trimmed.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    match inside.filter(|_| cell.starts_with(char::is_whitespace)) {
        Some(inside) => inside.trim().replace("\"\"", "\""),
        None => trimmed.to_owned(),
    }
}
