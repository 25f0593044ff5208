//! Curves, with a legend beside them.

use super::axis::{self, Frame};
use super::canvas::{Canvas, Rect};
use super::scale::{Room, Ruler, Scale};
use super::{MARGIN, legend, marker};
use crate::figure::{Plot, Point, Series, Style};

const LEAST_FRAME: [f64; 2] = [380.0, 320.0];
const LEGEND_GAP: f64 = 12.0;
/// From the first of staggered curves to the last. The padding of a scale has room for half of it and a marker.
const STAGGER: f64 = 18.0;

pub(super) fn least_width(plot: &Plot) -> f64 {
    axis::LEFT + LEAST_FRAME[0] + LEGEND_GAP + legend::column_width(&plot.series) + MARGIN
}

/// Returns where the drawing ends.
pub(super) fn draw(canvas: &mut Canvas, top: f64, plot: &Plot) -> f64 {
    let rect = field(canvas, top, plot);
    let x_room = Room { length: rect.right - rect.left, zero_band: 34.0, tick_spacing: axis::X_TICK_SPACING };
    let mut frame = frame(rect, Scale::new(plot.points().flat_map(|point| point.x.extent()), x_room), plot);
    frame.draw(canvas, &plot.x_label, &plot.y_label);

    // The first series is the fastest, and is drawn last so that nothing covers it.
    let last = plot.series.len() as f64 - 1.0;
    let step = if plot.staggered { (STAGGER / last).min(4.0) } else { 0.0 };
    for (index, series) in plot.series.iter().enumerate().rev() {
        frame.rect.left = rect.left + step * (index as f64 - last / 2.0);
        draw_line(canvas, &frame, series);
        series.points.iter().for_each(|point| draw_point(canvas, &frame, point, series.style));
    }
    draw_legend(canvas, rect, plot);
    rect.bottom + axis::BELOW
}

/// The room that the legend leaves for the curves.
pub(super) fn field(canvas: &Canvas, top: f64, plot: &Plot) -> Rect {
    let width = LEAST_FRAME[0] + canvas.width() - least_width(plot);
    let height = LEAST_FRAME[1].max(plot.series.len() as f64 * legend::LINE_HEIGHT);
    Rect { left: axis::LEFT, top, right: axis::LEFT + width, bottom: top + height }
}

pub(super) fn frame<X>(rect: Rect, x: X, plot: &Plot) -> Frame<X> {
    let room = Room { length: rect.bottom - rect.top, zero_band: 24.0, tick_spacing: axis::Y_TICK_SPACING };
    Frame { rect, x, y: Scale::new(plot.y_extent(), room) }
}

pub(super) fn draw_line(
    canvas: &mut Canvas,
    frame: &Frame<impl Ruler, impl Ruler>,
    Series { style, points, .. }: &Series,
) {
    let positions: Vec<_> = points.iter().map(|point| frame.position([point.x.value, point.y.value])).collect();
    canvas.dashed_line(&positions, style.colour, 1.4, style.dashes);
}

pub(super) fn draw_point(canvas: &mut Canvas, frame: &Frame<impl Ruler, impl Ruler>, point: &Point, style: Style) {
    let position = frame.position([point.x.value, point.y.value]);
    frame.draw_intervals(canvas, point, position, style.colour);
    canvas.with_tooltip(&point.tooltip, |canvas| marker::draw(canvas, position, style));
}

/// In the order in which the curves end, so that the eye can go from one to the other.
pub(super) fn draw_legend(canvas: &mut Canvas, field: Rect, plot: &Plot) {
    let end = |series: &Series| series.points.last().map_or(0.0, |point| point.y.value);
    let mut entries: Vec<_> = plot.series.iter().collect();
    entries.sort_by(|a, b| end(b).total_cmp(&end(a)));
    legend::draw_column(canvas, [field.right + LEGEND_GAP, field.top], &entries);
}
