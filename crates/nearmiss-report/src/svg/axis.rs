//! A frame with its grid, ticks and axis labels.

use super::canvas::{Align, BAND, Canvas, Font, GRID, MUTED, Position, Rect};
use super::scale::{Ruler, Scale, Tick};
use super::{MARGIN, marker, text};
use crate::figure::{Colour, Point};

/// The room that the ticks and the label of an axis take, beside and below the frame.
pub(super) const LEFT: f64 = MARGIN + 58.0;
pub(super) const BELOW: f64 = 42.0;
/// The widest tick label, `−0.0005`, with a space.
pub(super) const X_TICK_SPACING: f64 = 44.0;
pub(super) const Y_TICK_SPACING: f64 = 22.0;

const EXPONENT_SIZE: f64 = 8.5;

/// Two scales on a rectangle.
pub(super) struct Frame<X = Scale, Y = Scale> {
    pub rect: Rect,
    pub x: X,
    pub y: Y,
}

impl<X: Ruler, Y: Ruler> Frame<X, Y> {
    pub(super) fn position(&self, [x, y]: [f64; 2]) -> Position {
        [self.rect.left + self.x.offset(x), self.rect.bottom - self.y.offset(y)]
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, x_label: &str, y_label: &str) {
        let rect = self.rect;
        let tick_end = rect.left - 7.0;
        if let Some((start, end)) = self.y.zero_band() {
            let band = Rect { top: rect.bottom - end, bottom: rect.bottom - start, ..rect };
            canvas.fill(band, BAND);
            for edge in [band.top, band.bottom]
                .into_iter()
                .filter(|&y| rect.top + 1.0 < y && y < rect.bottom)
            {
                canvas.dashed_line(
                    &[[rect.left, edge], [rect.right, edge]],
                    MUTED,
                    0.7,
                    &[2.0, 3.0],
                );
            }
            canvas.text([tick_end, band.centre()[1]], "0", Font::LABEL, Align::Right);
        }
        for tick in self.y.minor_ticks() {
            let y = rect.bottom - tick.offset;
            canvas.line(&[[rect.left - 2.0, y], [rect.left, y]], MUTED, 0.6);
        }
        for (tick, label) in labelled(self.y.ticks()) {
            let y = rect.bottom - tick.offset;
            canvas.line(&[[rect.left, y], [rect.right, y]], GRID, 0.7);
            canvas.line(&[[rect.left - 4.0, y], [rect.left, y]], MUTED, 0.8);
            label.draw(canvas, [tick_end - label.width(), y]);
        }
        canvas.text([MARGIN + 6.0, rect.centre()[1]], y_label, Font::AXIS, Align::Upwards);
        draw_x(canvas, rect, &self.x, x_label);
    }

    /// Draws the intervals of a point that stands at `[x, y]`, unless its marker would hide them.
    pub(super) fn draw_intervals(
        &self,
        canvas: &mut Canvas,
        point: &Point,
        [x, y]: Position,
        colour: Colour,
    ) {
        for ends in self.interval_ends(point, [x, y]) {
            let [[x0, y0], [x1, y1]] = ends;
            if ends.iter().any(|end| (end[0] - x).hypot(end[1] - y) > marker::RADIUS) {
                let [dx, dy] =
                    if (x1 - x0).abs() > (y1 - y0).abs() { [0.0, 2.5] } else { [2.5, 0.0] };
                let cap = |x: f64, y: f64| [[x, y], [x - dx, y - dy], [x + dx, y + dy], [x, y]];
                canvas.line(&[cap(x0, y0), cap(x1, y1)].concat(), colour, 0.9);
            }
        }
    }

    pub(super) fn interval_ends(
        &self,
        point: &Point,
        [x, y]: Position,
    ) -> impl Iterator<Item = [Position; 2]> {
        let across = point
            .x
            .interval
            .map(|(low, high)| [low, high].map(|end| [self.position([end, 0.0])[0], y]));
        let up = point
            .y
            .interval
            .map(|(low, high)| [low, high].map(|end| [x, self.position([0.0, end])[1]]));
        across.into_iter().chain(up)
    }
}

/// Draws the horizontal axis of a rectangle, and its outline.
pub(super) fn draw_x(canvas: &mut Canvas, rect: Rect, scale: &impl Ruler, label: &str) {
    let Rect { left, top, right, bottom } = rect;
    let baseline = bottom + 14.0;
    if let Some((start, end)) = scale.zero_band() {
        let band = Rect { left: left + start, right: left + end, ..rect };
        canvas.fill(band, BAND);
        for edge in [band.left, band.right].into_iter().filter(|&edge| left < edge && edge < right)
        {
            canvas.dashed_line(&[[edge, top], [edge, bottom]], MUTED, 0.7, &[2.0, 3.0]);
        }
        canvas.text([band.centre()[0], baseline], "0", Font::LABEL, Align::Centre);
    }
    for tick in scale.minor_ticks() {
        canvas.line(
            &[[left + tick.offset, bottom], [left + tick.offset, bottom + 2.0]],
            MUTED,
            0.6,
        );
    }
    for (tick, label) in labelled(scale.ticks()) {
        let x = left + tick.offset;
        canvas.line(&[[x, top], [x, bottom]], GRID, 0.7);
        canvas.line(&[[x, bottom], [x, bottom + 4.0]], MUTED, 0.8);
        label.draw(canvas, [x - label.width() / 2.0, baseline]);
    }
    canvas.line(
        &[[left, top], [right, top], [right, bottom], [left, bottom], [left, top]],
        MUTED,
        0.8,
    );
    draw_x_label(canvas, rect, label);
}

pub(super) fn draw_x_label(canvas: &mut Canvas, rect: Rect, label: &str) {
    if !label.is_empty() {
        canvas.text([rect.centre()[0], rect.bottom + 32.0], label, Font::AXIS, Align::Centre);
    }
}

#[derive(Debug, PartialEq)]
struct TickLabel {
    base: String,
    /// Empty for a plain number.
    exponent: String,
}

/// All the ticks of an axis are written one way: in full if each is short, or else as powers of
/// ten.
fn labelled(ticks: Vec<Tick>) -> impl Iterator<Item = (Tick, TickLabel)> {
    let plain = ticks.iter().all(|tick| (-3..=3).contains(&tick.exponent));
    ticks.into_iter().map(move |tick| {
        let (base, exponent) = match tick.digit {
            digit if plain => {
                let decimals = (-tick.exponent).max(0) as usize;
                (
                    format!("{:.decimals$}", f64::from(digit) * 10f64.powi(tick.exponent)),
                    String::new(),
                )
            }
            0 => ("0".into(), String::new()),
            digit @ (-1 | 1) => (format!("{digit}0"), tick.exponent.to_string()),
            digit => (format!("{digit}×10"), tick.exponent.to_string()),
        };
        (tick, TickLabel { base: base.replace('-', "−"), exponent: exponent.replace('-', "−") })
    })
}

impl TickLabel {
    fn width(&self) -> f64 {
        text::width(&self.base, Font::LABEL.size) + text::width(&self.exponent, EXPONENT_SIZE)
    }

    fn draw(&self, canvas: &mut Canvas, [left, y]: Position) {
        // Both parts are anchored where they meet, so they stay together in any font.
        let seam = left + text::width(&self.base, Font::LABEL.size);
        canvas.text([seam, y], &self.base, Font::LABEL, Align::Right);
        if !self.exponent.is_empty() {
            canvas.text(
                [seam + 0.3, y - 4.0],
                &self.exponent,
                Font { size: EXPONENT_SIZE, ..Font::LABEL },
                Align::Left,
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(ticks: &[(i32, i32)]) -> Vec<String> {
        let ticks =
            ticks.iter().map(|&(digit, exponent)| Tick { offset: 0.0, digit, exponent }).collect();
        labelled(ticks).map(|(_, label)| format!("{}|{}", label.base, label.exponent)).collect()
    }

    #[test]
    fn one_long_number_turns_a_whole_axis_to_powers_of_ten() {
        assert_eq!(labels(&[(-1, -3), (5, -1), (1, 3)]), ["−0.001|", "0.5|", "1000|"]);
        assert_eq!(labels(&[(-1, -3), (5, -1), (1, 6)]), ["−10|−3", "5×10|−1", "10|6"]);
    }
}
