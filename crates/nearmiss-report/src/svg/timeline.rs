//! Curves over the frame number, and a strip below them that shares that axis.

use super::axis::{self, Frame};
use super::canvas::{Canvas, Rect};
use super::curves::{self, draw_line, draw_point};
use super::linear::Linear;
use super::scale::Ruler;
use crate::figure::{Plot, Point};

const STRIP_HEIGHT: f64 = 104.0;
/// Room for the tick labels of the curves.
const STRIP_GAP: f64 = 26.0;
/// A marker on every point of a long curve would bury its line.
const MOST_MARKERS: usize = 5;

/// Returns where the drawing ends.
pub(super) fn draw(canvas: &mut Canvas, top: f64, plot: &Plot, strip: Option<&Plot>) -> f64 {
    let field = curves::field(canvas, top, plot);
    let points = plot.points().chain(strip.into_iter().flat_map(Plot::points));
    let x = Linear::new(
        points.map(|point| point.x.value),
        field.right - field.left,
        axis::X_TICK_SPACING,
    );
    draw_plot(
        canvas,
        &curves::frame(field, x, plot),
        plot,
        if strip.is_some() { "" } else { &plot.x_label },
    );
    let Some(strip) = strip else {
        return curves::draw_legend(canvas, field, field.bottom + axis::BELOW, plot);
    };
    let top = field.bottom + STRIP_GAP;
    let below = Rect { top, bottom: top + STRIP_HEIGHT, ..field };
    // Linear, because a count that rises from zero would span decades, and its later swings would
    // look flat.
    let y = Linear::new(strip.y_extent(), STRIP_HEIGHT, axis::Y_TICK_SPACING);
    draw_plot(canvas, &Frame { rect: below, x, y }, strip, &strip.x_label);
    curves::draw_legend(canvas, field, below.bottom + axis::BELOW, plot)
}

fn draw_plot(canvas: &mut Canvas, frame: &Frame<Linear, impl Ruler>, plot: &Plot, x_label: &str) {
    frame.draw(canvas, x_label, &plot.y_label);
    // The first series is the fastest, and is drawn last so that nothing covers it.
    for series in plot.series.iter().rev() {
        canvas.in_series(&series.name, |canvas| {
            canvas.with_tooltip(&series.name, |canvas| draw_line(canvas, frame, series))
        });
    }
    for (index, series) in plot.series.iter().enumerate().rev() {
        canvas.in_series(&series.name, |canvas| {
            marked(&series.points, index)
                .for_each(|point| draw_point(canvas, frame, point, series.style))
        });
    }
}

/// The points of a curve that get a marker. Steps of the golden ratio stagger those of the curves,
/// so that neighbours, and curves that coincide, do not hide each other's.
fn marked(points: &[Point], curve: usize) -> impl Iterator<Item = &Point> {
    let stride = points.len().div_ceil(MOST_MARKERS).max(1);
    let phase = (0.5 + 0.618 * curve as f64).fract();
    points.iter().skip((phase * stride as f64) as usize).step_by(stride)
}
