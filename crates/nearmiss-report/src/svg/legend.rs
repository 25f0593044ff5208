//! Legends: a column beside the frame, or rows below it. The backends of a family stand together.

use super::canvas::{Align, Canvas, Font, MUTED, Position};
use super::{LONGEST_NAME, MARGIN, marker, names_width, text};
use crate::analysis::group_by;
use crate::figure::{Plot, Series};

pub(super) const LINE_HEIGHT: f64 = 15.0;
/// Long enough to show a dash pattern on both sides of the marker.
const SAMPLE: f64 = 34.0;
const SPACE: f64 = 6.0;
/// From one entry of a row to the next.
const BETWEEN: f64 = 16.0;
const HEADING: Font = Font { size: 10.0, colour: MUTED, bold: true };

/// Some series in their order, by family. There are no names unless the families differ.
pub(super) fn by_family<'a>(
    plot: &'a Plot,
    series: impl IntoIterator<Item = &'a Series>,
) -> Vec<(Option<&'a str>, Vec<&'a Series>)> {
    let family = |series: &Series| Some(plot.families.get(series.style.family?)?.as_str());
    let mut groups = group_by(series, |series| family(series));
    // Under a heading, those of no family would seem to be of that one.
    groups.sort_by_key(|group| family(group[0]).is_some());
    let has_several = groups.iter().filter(|group| family(group[0]).is_some()).count() > 1;
    groups.into_iter().map(|group| (family(group[0]).filter(|_| has_several), group)).collect()
}

/// A line of a column.
#[derive(Clone, Copy)]
pub(super) enum Line<'a> {
    Family(&'a str),
    /// With its family, if the legend names that.
    Series(&'a Series, Option<&'a str>),
}

/// In the order in which the curves end, so that the eye can go from one to the other.
pub(super) fn lines(plot: &Plot) -> Vec<Line<'_>> {
    let end = |series: &Series| series.points.last().map_or(0.0, |point| point.y.value);
    let (mut entries, mut lines) = (Vec::from_iter(&plot.series), Vec::new());
    entries.sort_by(|a, b| end(b).total_cmp(&end(a)));
    for (family, members) in by_family(plot, entries) {
        lines.extend(family.map(Line::Family));
        lines.extend(members.into_iter().map(|series| Line::Series(series, family)));
    }
    lines
}

pub(super) fn column_width(series: &[Series]) -> f64 {
    SAMPLE + SPACE + names_width(series.iter().map(|series| &series.name))
}

pub(super) fn draw_column(canvas: &mut Canvas, [left, top]: Position, lines: &[Line]) {
    for (row, line) in lines.iter().enumerate() {
        let y = top + (row as f64 + 0.5) * LINE_HEIGHT;
        let (Series { name, style, .. }, family) = match *line {
            Line::Series(series, family) => (series, family),
            Line::Family(family) => {
                draw_heading(canvas, [left, y], family);
                continue;
            }
        };
        canvas.as_key(name, family, |canvas| {
            canvas.dashed_line(&[[left, y], [left + SAMPLE, y]], style.colour, 1.4, style.dashes);
            marker::draw(canvas, [left + SAMPLE / 2.0, y], *style);
            let name = text::elide(
                name,
                LONGEST_NAME.min(canvas.width() - left - SAMPLE - SPACE),
                Font::LABEL.size,
            );
            canvas.text([left + SAMPLE + SPACE, y], &name, Font::LABEL, Align::Left);
        });
    }
}

fn draw_heading(canvas: &mut Canvas, at: Position, family: &str) {
    canvas.as_family_key(family, |canvas| canvas.text(at, family, HEADING, Align::Left));
}

/// A legend that fills rows from left to right.
pub(super) struct Flow {
    left: f64,
    next: Position,
}

impl Flow {
    pub(super) fn new([left, top]: Position) -> Self {
        Self { left, next: [left, top + LINE_HEIGHT / 2.0] }
    }

    /// Writes a name, and returns the centre of the `key_width` pixels that it leaves free before
    /// it.
    pub(super) fn add(&mut self, canvas: &mut Canvas, name: &str, key_width: f64) -> Position {
        let name = text::elide(name, LONGEST_NAME, Font::LABEL.size);
        let width = Self::width(&name, key_width);
        if self.next[0] + width - BETWEEN > canvas.width() - MARGIN {
            self.new_row();
        }
        let [x, y] = self.next;
        canvas.text([x + key_width + SPACE, y], &name, Font::LABEL, Align::Left);
        self.next[0] += width;
        [x + key_width / 2.0, y]
    }

    /// Starts a family of so many pixels: on a new row, unless this one has room for all of it.
    pub(super) fn add_family(&mut self, canvas: &mut Canvas, family: &str, members: f64) {
        let width = 1.1 * text::width(family, HEADING.size) + 8.0;
        if self.next[0] > self.left && self.next[0] + width + members > canvas.width() - MARGIN {
            self.new_row();
        }
        draw_heading(canvas, self.next, family);
        self.next[0] += width;
    }

    /// The pixels that an entry takes.
    pub(super) fn width(name: &str, key_width: f64) -> f64 {
        key_width + SPACE + text::width(name, Font::LABEL.size) + BETWEEN
    }

    fn new_row(&mut self) {
        self.next = [self.left, self.next[1] + LINE_HEIGHT];
    }

    pub(super) fn bottom(&self) -> f64 {
        self.next[1] + LINE_HEIGHT / 2.0
    }
}
