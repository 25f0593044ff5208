//! Bytes to characters, lines and words, however an editor or an exporter saved them.

use std::borrow::Cow;
use std::str::SplitWhitespace;

/// Decodes UTF-8, or UTF-16 with its byte-order mark.
///
/// This cannot fail: a stray byte in a comment does no harm, and one in a number is reported with
/// its line.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// DOS ends a file with Ctrl-Z, and some C programs with their string's terminator.
pub(crate) const END_MARKS: [char; 2] = ['\x1A', '\0'];

/// Lines that end in LF, CRLF or a lone CR, each with its number.
#[derive(Clone)]
pub(crate) struct Lines<'a> {
    rest: &'a str,
    number: usize,
}

impl<'a> Lines<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self::after(0, text)
    }

    /// The lines of a text that follows `skipped` other lines.
    pub(crate) fn after(skipped: usize, text: &'a str) -> Self {
        Self { rest: text.trim_end_matches(END_MARKS), number: skipped }
    }

    /// The text of the lines still to come.
    pub(crate) fn rest(&self) -> &'a str {
        self.rest
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = (usize, &'a str);

    fn next(&mut self) -> Option<Self::Item> {
        if self.rest.is_empty() {
            return None;
        }
        let end = self
            .rest
            .bytes()
            .position(|byte| matches!(byte, b'\n' | b'\r'))
            .unwrap_or(self.rest.len());
        let (line, rest) = self.rest.split_at(end);
        self.rest = ["\r\n", "\n", "\r"]
            .iter()
            .find_map(|ending| rest.strip_prefix(ending))
            .unwrap_or(rest);
        self.number += 1;
        // Joining files leaves their byte-order marks in the middle.
        Some((self.number, line.trim_start_matches('\u{FEFF}')))
    }
}

/// A line without its `#` comment and its padding.
pub fn uncommented(line: &str) -> &str {
    line.split_once('#').map_or(line, |(before, _)| before).trim()
}

/// The words of a text, across its lines.
#[derive(Clone)]
pub(crate) struct Words<'a> {
    lines: Lines<'a>,
    words: SplitWhitespace<'a>,
}

impl<'a> Words<'a> {
    pub(crate) fn new(lines: Lines<'a>) -> Self {
        Self { lines, words: "".split_whitespace() }
    }

    /// The line of the last word.
    pub(crate) fn line(&self) -> usize {
        self.lines.number
    }

    pub(crate) fn next_on_line(&mut self) -> Option<&'a str> {
        self.words.next()
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        loop {
            if let Some(word) = self.words.next() {
                return Some(word);
            }
            self.words = self.lines.next()?.1.split_whitespace();
        }
    }
}
