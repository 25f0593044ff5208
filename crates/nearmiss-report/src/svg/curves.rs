//! Curves, with a legend beside them.

use super::axis::{self, Frame};
use super::canvas::{Canvas, Rect};
use super::linear::Linear;
use super::scale::{Room, Ruler, Scale};
use super::{MARGIN, legend, marker};
use crate::figure::{Plot, Point, Series, Style};

const LEAST_FRAME: [f64; 2] = [380.0, 320.0];
const NARROW_HEIGHT: f64 = 220.0;
const LEGEND_GAP: f64 = 12.0;
/// From the first of staggered curves to the last. The padding of a scale has room for half of it
/// and a marker.
const STAGGER: f64 = 18.0;

pub(super) fn least_width(plot: &Plot) -> f64 {
    axis::LEFT + LEAST_FRAME[0] + LEGEND_GAP + legend::column_width(&plot.series) + MARGIN
}

/// Returns where the drawing ends.
pub(super) fn draw(canvas: &mut Canvas, top: f64, plot: &Plot) -> f64 {
    let rect = field(canvas, top, plot);
    let x_room = Room {
        length: rect.right - rect.left,
        zero_band: 34.0,
        tick_spacing: axis::X_TICK_SPACING,
    };
    let mut frame = frame(
        rect,
        ruler(plot.points().flat_map(|point| point.x.extent()), x_room, plot.linear[0]),
        plot,
    );
    frame.draw(canvas, &plot.x_label, &plot.y_label);

    // The first series is the fastest, and is drawn last so that nothing covers it.
    let last = plot.series.len() as f64 - 1.0;
    let step = if plot.staggered { (STAGGER / last).min(4.0) } else { 0.0 };
    for (index, series) in plot.series.iter().enumerate().rev() {
        frame.rect.left = rect.left + step * (index as f64 - last / 2.0);
        canvas.in_series(&series.name, |canvas| {
            if plot.has_steps {
                return draw_steps(canvas, &frame, series);
            }
            draw_line(canvas, &frame, series);
            series.points.iter().for_each(|point| draw_point(canvas, &frame, point, series.style));
        });
    }
    draw_legend(canvas, rect, rect.bottom + axis::BELOW, plot)
}

/// In a journal's column, or on a phone, the legend goes below the curves.
fn is_narrow(canvas: &Canvas, plot: &Plot) -> bool {
    canvas.width() < least_width(plot)
}

/// The room that the legend leaves for the curves.
pub(super) fn field(canvas: &Canvas, top: f64, plot: &Plot) -> Rect {
    let (width, height) = match is_narrow(canvas, plot) {
        true => (canvas.width() - axis::LEFT - MARGIN, NARROW_HEIGHT),
        false => (
            LEAST_FRAME[0] + canvas.width() - least_width(plot),
            LEAST_FRAME[1].max(legend::lines(plot).len() as f64 * legend::LINE_HEIGHT),
        ),
    };
    Rect { left: axis::LEFT, top, right: axis::LEFT + width, bottom: top + height }
}

fn ruler(values: impl Iterator<Item = f64>, room: Room, is_linear: bool) -> Box<dyn Ruler> {
    if is_linear {
        Box::new(Linear::over(values, room.length, room.tick_spacing))
    } else {
        Box::new(Scale::new(values, room))
    }
}

pub(super) fn frame<X>(rect: Rect, x: X, plot: &Plot) -> Frame<X, Box<dyn Ruler>> {
    let room = Room {
        length: rect.bottom - rect.top,
        zero_band: 24.0,
        tick_spacing: axis::Y_TICK_SPACING,
    };
    Frame { rect, x, y: ruler(plot.y_extent(), room, plot.linear[1]) }
}

pub(super) fn draw_line(
    canvas: &mut Canvas,
    frame: &Frame<impl Ruler, impl Ruler>,
    Series { style, points, .. }: &Series,
) {
    let positions: Vec<_> =
        points.iter().map(|point| frame.position([point.x.value, point.y.value])).collect();
    canvas.dashed_line(&positions, style.colour, 1.4, style.dashes);
}

/// Only a few of its corners get a marker, which would otherwise hide the line.
fn draw_steps(
    canvas: &mut Canvas,
    frame: &Frame<impl Ruler, impl Ruler>,
    Series { style, points, .. }: &Series,
) {
    let corners =
        points.windows(2).flat_map(|step| [0, 1].map(|at| [step[at].x.value, step[0].y.value]));
    canvas.dashed_line(
        &Vec::from_iter(corners.map(|it| frame.position(it))),
        style.colour,
        1.4,
        style.dashes,
    );
    points
        .iter()
        .step_by(points.len().div_ceil(7).max(1))
        .for_each(|point| draw_point(canvas, frame, point, *style));
}

pub(super) fn draw_point(
    canvas: &mut Canvas,
    frame: &Frame<impl Ruler, impl Ruler>,
    point: &Point,
    style: Style,
) {
    let position = frame.position([point.x.value, point.y.value]);
    frame.draw_intervals(canvas, point, position, style.colour);
    canvas.with_tooltip(&point.tooltip, |canvas| marker::draw(canvas, position, style));
}

/// `bottom` is where the drawing ends without it, and it returns where it ends.
pub(super) fn draw_legend(canvas: &mut Canvas, field: Rect, bottom: f64, plot: &Plot) -> f64 {
    let entries = legend::lines(plot);
    if !is_narrow(canvas, plot) {
        legend::draw_column(canvas, [field.right + LEGEND_GAP, field.top], &entries);
        return bottom;
    }
    let width = canvas.width() - 2.0 * MARGIN;
    let columns = (width / (legend::column_width(&plot.series) + LEGEND_GAP)).floor().max(1.0);
    let mut rows = entries.len().div_ceil(columns as usize).max(1);
    // No column ends in a heading.
    while entries.chunks(rows).any(|it| matches!(it.last(), Some(legend::Line::Family(_)))) {
        rows += 1;
    }
    for (column, entries) in entries.chunks(rows).enumerate() {
        legend::draw_column(canvas, [MARGIN + column as f64 * width / columns, bottom], entries);
    }
    bottom + rows as f64 * legend::LINE_HEIGHT
}
