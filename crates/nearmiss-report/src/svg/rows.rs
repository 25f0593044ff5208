//! A dot plot. Bars would mislead here: on a logarithmic axis their length depends on where it
//! begins.

use super::canvas::{Align, Canvas, Font, GRID, MUTED, PAPER, Rect};
use super::scale::{Room, Ruler, Scale};
use super::{LONGEST_NAME, MARGIN, axis, marker, names_width, shares, text};
use crate::figure::{Marks, Panel, Reading, Rows};

const ROW_HEIGHT: f64 = 18.0;
const LEAST_PANEL: f64 = 210.0;
const NAME_GAP: f64 = 8.0;
/// Keeps the last tick label of one panel from the first of the next.
const PANEL_GAP: f64 = 22.0;
pub(super) const VALUE_FONT: Font = Font { size: 10.0, colour: MUTED, bold: false };

fn panels_left(rows: &Rows) -> f64 {
    MARGIN + names_width(rows.names.iter().map(|(name, _)| name)) + NAME_GAP
}

pub(super) fn least_width(rows: &Rows) -> f64 {
    panels_left(rows) + rows.panels.len() as f64 * (LEAST_PANEL + PANEL_GAP)
}

/// Returns where the drawing ends. Panels that have no room side by side go one below the other.
pub(super) fn draw(canvas: &mut Canvas, top: f64, rows: &Rows) -> f64 {
    let least = least_width(rows).min(1.4 * LEAST_PANEL * rows.panels.len() as f64);
    let side_by_side = if canvas.width() < least { 1 } else { rows.panels.len() };
    rows.panels.chunks(side_by_side).fold(top, |top, panels| draw_panels(canvas, top, rows, panels))
}

fn draw_panels(canvas: &mut Canvas, top: f64, rows: &Rows, panels: &[Panel]) -> f64 {
    let start = panels_left(rows).min(if canvas.width() < least_width(rows) {
        0.45 * canvas.width()
    } else {
        f64::MAX
    });
    let pitch = (canvas.width() - start) / panels.len() as f64;
    let bottom = top + (rows.names.len() as f64 + 0.5) * ROW_HEIGHT;
    for (row, (name, _)) in rows.names.iter().enumerate() {
        let short = text::elide(name, LONGEST_NAME.min(start - NAME_GAP), Font::LABEL.size);
        canvas.text([start - NAME_GAP, row_centre(top, row)], &short, Font::LABEL, Align::Right);
    }
    for (index, panel) in panels.iter().enumerate() {
        let left = start + index as f64 * pitch;
        let rect = Rect { left, top, right: left + pitch - PANEL_GAP, bottom };
        match &panel.marks {
            Marks::Dots(values) => draw_dots(canvas, rect, &panel.label, values, rows),
            Marks::Shares(parts, values) => {
                shares::draw(canvas, rect, &panel.label, *parts, values)
            }
        }
    }
    bottom + axis::BELOW
}

pub(super) fn row_centre(top: f64, row: usize) -> f64 {
    top + (row as f64 + 0.75) * ROW_HEIGHT
}

fn draw_dots(
    canvas: &mut Canvas,
    rect: Rect,
    label: &str,
    values: &[Option<Reading>],
    rows: &Rows,
) {
    let room = Room { length: rect.right - rect.left, zero_band: 24.0, tick_spacing: 36.0 };
    let scale = Scale::new(values.iter().flatten().map(|(value, _)| *value), room);
    axis::draw_x(canvas, rect, &scale, label);
    for (row, ((name, style), value)) in rows.names.iter().zip(values).enumerate() {
        let y = row_centre(rect.top, row);
        let Some((value, printed)) = value else { continue };
        canvas.line(&[[rect.left + 0.5, y], [rect.right - 0.5, y]], GRID, 0.5);
        let x = rect.left + scale.offset(*value);
        canvas.with_tooltip(&format!("{name}: {printed}"), |canvas| {
            marker::draw(canvas, [x, y], *style)
        });
        if *value != 0.0 {
            let (gap, width) = (marker::RADIUS + 3.0, text::width(printed, VALUE_FONT.size));
            let side = if x + gap + width < rect.right - 2.0 { 1.0 } else { -1.0 };
            let centre = [x + side * (gap + width / 2.0), y];
            canvas.fill(Rect::around(centre, width / 2.0 + 1.0, 5.5), PAPER);
            canvas.text(centre, printed, VALUE_FONT, Align::Centre);
        }
    }
}
