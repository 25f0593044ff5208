//! A panel of bars of one length, each divided in the proportion of its two parts.
//!
//! Only a linear scale keeps the lengths of stacked parts true, so the wholes are left to another
//! panel.

use super::axis;
use super::canvas::{Align, Canvas, Font, MUTED, PAPER, Rect};
use super::rows::{VALUE_FONT, row_centre};
use crate::figure::{Colour, Reading};

const SHADES: [Colour; 2] = [[0x4A, 0x55, 0x63], [0xC9, 0xCE, 0xD4]];
const HALF_HEIGHT: f64 = 5.5;
/// On either side of the bars, for the text of that side's part.
const GUTTER: f64 = 48.0;
const SPACE: f64 = 5.0;

pub(super) fn draw(
    canvas: &mut Canvas,
    rect: Rect,
    label: &str,
    names: [&str; 2],
    rows: &[Option<[Reading; 2]>],
) {
    let (left, right) = (rect.left + GUTTER, rect.right - GUTTER);
    let beside = |canvas: &mut Canvas, y: f64, [first, second]: [&str; 2], font: Font| {
        canvas.text([left - SPACE, y], first, font, Align::Right);
        canvas.text([right + SPACE, y], second, font, Align::Left);
    };
    let bar = |canvas: &mut Canvas, y: f64, spans: [(f64, f64); 2]| {
        for ((left, right), shade) in spans.into_iter().zip(SHADES) {
            canvas.fill(Rect { left, top: y - HALF_HEIGHT, right, bottom: y + HALF_HEIGHT }, shade);
        }
    };
    let middle = left.midpoint(right);
    for (row, parts) in rows.iter().enumerate() {
        let Some([(first, first_text), (second, second_text)]) = parts else { continue };
        let y = row_centre(rect.top, row);
        beside(canvas, y, [first_text, second_text], VALUE_FONT);
        // Two parts of nothing have no proportion.
        let share = first / (first + second);
        if share.is_finite() {
            let seam = left + share * (right - left);
            let tooltip = format!(
                "{} {:.0}%, {} {:.0}%",
                names[0],
                100.0 * share,
                names[1],
                100.0 * (1.0 - share)
            );
            canvas.with_tooltip(&tooltip, |canvas| bar(canvas, y, [(left, seam), (seam, right)]));
            canvas.line(&[[middle, y - HALF_HEIGHT], [middle, y + HALF_HEIGHT]], PAPER, 0.7);
        }
    }

    // The key stands where the other panels have their ticks.
    let y = rect.bottom + 14.0;
    canvas.line(&[[left, rect.bottom], [right, rect.bottom]], MUTED, 0.8);
    canvas.line(&[[middle, rect.bottom], [middle, rect.bottom + 4.0]], MUTED, 0.8);
    canvas.text([middle, y], "50%", Font::LABEL, Align::Centre);
    bar(canvas, y, [(left, left + 2.0 * HALF_HEIGHT), (right - 2.0 * HALF_HEIGHT, right)]);
    beside(canvas, y, names, Font::LABEL);
    axis::draw_x_label(canvas, rect, label);
}
