//! Curves, with a legend beside them.

use super::axis::{self, Frame};
use super::canvas::{Canvas, Rect};
use super::scale::{Room, Scale};
use super::{MARGIN, legend, marker};
use crate::figure::{Plot, Series};

const LEAST_FRAME: [f64; 2] = [380.0, 320.0];
const LEGEND_GAP: f64 = 12.0;

pub(super) fn least_width(plot: &Plot) -> f64 {
    axis::LEFT + LEAST_FRAME[0] + LEGEND_GAP + legend::column_width(&plot.series) + MARGIN
}

/// Returns where the drawing ends.
pub(super) fn draw(canvas: &mut Canvas, top: f64, plot: &Plot) -> f64 {
    let width = LEAST_FRAME[0] + canvas.width() - least_width(plot);
    let height = LEAST_FRAME[1].max(plot.series.len() as f64 * legend::LINE_HEIGHT);
    let x_room = Room { length: width, zero_band: 34.0, tick_spacing: axis::X_TICK_SPACING };
    let y_room = Room { length: height, zero_band: 24.0, tick_spacing: axis::Y_TICK_SPACING };
    let frame = Frame {
        rect: Rect { left: axis::LEFT, top, right: axis::LEFT + width, bottom: top + height },
        x: Scale::new(plot.points().flat_map(|point| point.x.extent()), x_room),
        y: Scale::new(plot.points().flat_map(|point| point.y.extent()), y_room),
    };
    frame.draw(canvas, &plot.x_label, &plot.y_label);

    // The first series is the fastest, and is drawn last so that nothing covers it.
    for Series { style, points, .. } in plot.series.iter().rev() {
        let positions: Vec<_> = points.iter().map(|point| frame.position([point.x.value, point.y.value])).collect();
        canvas.dashed_line(&positions, style.colour, 1.4, style.dashes);
        for (point, &position) in points.iter().zip(&positions) {
            frame.draw_intervals(canvas, point, position, style.colour);
            canvas.with_tooltip(&point.tooltip, |canvas| marker::draw(canvas, position, *style));
        }
    }

    // In the order in which the curves end, so that the eye can go from one to the other.
    let end = |series: &Series| series.points.last().map_or(0.0, |point| point.y.value);
    let mut entries: Vec<_> = plot.series.iter().collect();
    entries.sort_by(|a, b| end(b).total_cmp(&end(a)));
    legend::draw_column(canvas, [frame.rect.right + LEGEND_GAP, top], &entries);
    frame.rect.bottom + axis::BELOW
}
