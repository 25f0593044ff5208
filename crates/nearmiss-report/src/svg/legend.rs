//! Legends: a column beside the frame, or rows below it.

use super::canvas::{Align, Canvas, Font, Position};
use super::{LONGEST_NAME, MARGIN, marker, names_width, text};
use crate::figure::Series;

pub(super) const LINE_HEIGHT: f64 = 15.0;
/// Long enough to show a dash pattern on both sides of the marker.
const SAMPLE: f64 = 34.0;
const SPACE: f64 = 6.0;

pub(super) fn column_width(series: &[Series]) -> f64 {
    SAMPLE + SPACE + names_width(series.iter().map(|series| &series.name))
}

pub(super) fn draw_column(canvas: &mut Canvas, [left, top]: Position, series: &[&Series]) {
    for (row, Series { name, style, .. }) in series.iter().enumerate() {
        let y = top + (row as f64 + 0.5) * LINE_HEIGHT;
        canvas.as_key(name, |canvas| {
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
        let width = key_width + SPACE + text::width(&name, Font::LABEL.size);
        if self.next[0] + width > canvas.width() - MARGIN {
            self.next = [self.left, self.next[1] + LINE_HEIGHT];
        }
        let [x, y] = self.next;
        canvas.text([x + key_width + SPACE, y], &name, Font::LABEL, Align::Left);
        self.next[0] += width + 16.0;
        [x + key_width / 2.0, y]
    }

    pub(super) fn bottom(&self) -> f64 {
        self.next[1] + LINE_HEIGHT / 2.0
    }
}
