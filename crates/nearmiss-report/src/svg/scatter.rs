//! Labelled points and their Pareto front.
//!
//! Most trials are exact, and on one line at zero they would hide each other. So the zero band
//! grows as many lanes as its points and their labels need.

use std::cmp::Reverse;

use super::axis::{self, Frame};
use super::canvas::{Align, BAND, Canvas, Font, INK, MUTED, PAPER, Position, Rect};
use super::labels::{self, Field, LANE_HEIGHT, Slider};
use super::legend::{Flow, by_family};
use super::marker::{self, RADIUS};
use super::scale::{Room, Ruler, Scale};
use super::{MARGIN, text};
use crate::figure::{Colour, Plot, Point, Style};
use crate::units;

const FRONT: Colour = [0xC9, 0xCE, 0xD4];
const FRONT_NAME: &str = "Pareto front";
const MOST_LANES: usize = 26;
/// Under half the frame's width, so that a label fits on one side of any point.
const LONGEST_LABEL: f64 = 260.0;

/// A point on its way to a position.
struct Mark<'a> {
    point: &'a Point,
    series: &'a str,
    style: Style,
    /// Whether a line comes from the mark before. None runs within the band, whose lanes mean
    /// nothing.
    joined: bool,
    on_front: bool,
    label: String,
    at: Position,
    /// The centre of the label, if it has room.
    label_at: Option<Position>,
}

impl Mark<'_> {
    fn is_zero(&self) -> bool {
        self.point.y.value == 0.0
    }

    fn label_width(&self) -> f64 {
        text::width(&self.label, Font::LABEL.size)
    }
}

/// Returns where the drawing ends.
pub(super) fn draw(
    canvas: &mut Canvas,
    top: f64,
    plot: &Plot,
    front: &[[f64; 2]],
    notes: &mut Vec<String>,
) -> f64 {
    let mut marks =
        marks(plot, front, LONGEST_LABEL.min((canvas.width() - axis::LEFT) / 2.0 - 2.0 * MARGIN));
    let frame = lay_out(&mut marks, top, canvas.width() - MARGIN - 6.0);
    frame.draw(canvas, &plot.x_label, &plot.y_label);

    let steps = staircase(&marks);
    canvas.in_series(FRONT_NAME, |canvas| canvas.line(&steps, FRONT, 3.0));
    marks
        .iter()
        .filter(|mark| mark.on_front)
        .for_each(|mark| canvas.in_series(mark.series, |canvas| canvas.disc(mark.at, 7.5, FRONT)));
    let above_band = frame.rect.bottom - frame.y.zero_band().map_or(0.0, |(_, end)| end);
    let mut field =
        Field::new(Rect { bottom: above_band, ..frame.rect }, marks.iter().map(|mark| mark.at));
    steps.windows(2).for_each(|step| field.avoid(step[0], step[1]));
    for pair in marks.windows(2).filter(|pair| pair[1].joined) {
        canvas.in_series(pair[1].series, |canvas| {
            canvas.line(&[pair[0].at, pair[1].at], pair[1].style.colour, 1.2)
        });
        field.avoid(pair[0].at, pair[1].at);
    }
    for mark in &marks {
        canvas.in_series(mark.series, |canvas| {
            frame.draw_intervals(canvas, mark.point, mark.at, blend(mark.style.colour, PAPER, 0.45))
        });
        frame.interval_ends(mark.point, mark.at).for_each(|[from, to]| field.avoid(from, to));
    }
    label_field(canvas, &mut field, &mut marks);
    marks.iter().for_each(|mark| canvas.in_series(mark.series, |canvas| draw_mark(canvas, mark)));
    let unlabelled = marks.iter().filter(|mark| mark.label_at.is_none()).count();
    if unlabelled > 0 {
        notes.push(format!("There is no room to label {}.", units::counted(unlabelled, "point")));
    }
    draw_legend(canvas, [frame.rect.left, frame.rect.bottom + axis::BELOW + 2.0], plot)
}

fn draw_mark(canvas: &mut Canvas, mark: &Mark) {
    canvas.with_tooltip(&mark.point.tooltip, |canvas| {
        marker::draw(canvas, mark.at, mark.style);
        if let Some([x, y]) = mark.label_at {
            // Anchored at the end near the marker, since the width is only an estimate.
            let half = mark.label_width() / 2.0;
            let (x, align) =
                if x > mark.at[0] { (x - half, Align::Left) } else { (x + half, Align::Right) };
            let background = if mark.is_zero() { BAND } else { PAPER };
            // Among crossing lines, only its colour tells whose label this is.
            let colour = if mark.is_zero() { INK } else { blend(mark.style.colour, INK, 0.3) };
            canvas.with_halo(background, |canvas| {
                canvas.text([x, y], &mark.label, Font { colour, ..Font::LABEL }, align)
            });
        }
    });
}

fn blend(from: Colour, to: Colour, share: f64) -> Colour {
    [0, 1, 2].map(|i| (f64::from(from[i]) * (1.0 - share) + f64::from(to[i]) * share).round() as u8)
}

fn marks<'a>(plot: &'a Plot, front: &[[f64; 2]], longest_label: f64) -> Vec<Mark<'a>> {
    let mut marks = Vec::new();
    for series in &plot.series {
        marks.extend(series.points.iter().enumerate().map(|(index, point)| Mark {
            point,
            series: &series.name,
            style: series.style,
            joined: index > 0 && (point.y.value != 0.0 || series.points[index - 1].y.value != 0.0),
            on_front: front.contains(&[point.x.value, point.y.value]),
            label: text::elide(&point.label, longest_label, Font::LABEL.size),
            at: [0.0; 2],
            label_at: None,
        }));
    }
    marks
}

/// Sizes the frame to its zero band, and gives each mark its position.
fn lay_out(marks: &mut [Mark], top: f64, right: f64) -> Frame {
    let left = axis::LEFT;
    let x_room = Room { length: right - left, zero_band: 30.0, tick_spacing: axis::X_TICK_SPACING };
    let x = Scale::new(marks.iter().flat_map(|mark| mark.point.x.extent()), x_room);

    // Points with a line to the field above take the top lanes, where it crosses no label.
    let leaves_band =
        |i: usize| marks[i].joined || marks.get(i + 1).is_some_and(|next| next.joined);
    let mut zeros: Vec<usize> = (0..marks.len()).filter(|&i| marks[i].is_zero()).collect();
    zeros.sort_by(|&a, &b| marks[a].point.x.value.total_cmp(&marks[b].point.x.value));
    zeros.sort_by_key(|&i| !(marks[i].on_front || leaves_band(i)));
    let slider = |mark: &Mark| {
        let centre = left + x.offset(mark.point.x.value);
        let radius = if mark.on_front { 7.5 } else { RADIUS };
        let ends = mark.point.x.extent().map(|value| left + x.offset(value));
        let reach = ends.fold((centre - radius, centre + radius), |(low, high), end| {
            (low.min(end), high.max(end))
        });
        Slider { reach, label_width: mark.label_width() }
    };
    let sliders: Vec<_> = zeros.iter().map(|&i| slider(&marks[i])).collect();
    let all_zero = zeros.len() == marks.len();
    let seats =
        labels::seat(&sliders, (left, right), MOST_LANES, all_zero && zeros.len() <= MOST_LANES);

    let lanes = seats.iter().map(|seat| seat.lane + 1).max().unwrap_or(0) as f64;
    let (band, field) = match (all_zero, zeros.is_empty()) {
        (true, _) => {
            (((lanes + 1.0) * LANE_HEIGHT).max(if lanes > 6.0 { 290.0 } else { 220.0 }), 0.0)
        }
        (_, true) => (0.0, 340.0),
        _ => (
            (lanes + 0.6) * LANE_HEIGHT,
            (220.0 + 12.0 * (marks.len() - zeros.len()) as f64).min(480.0),
        ),
    };
    let y_room = Room { length: band + field, zero_band: band, tick_spacing: axis::Y_TICK_SPACING };
    // Headroom for the labels of the highest points, where the sweeps begin.
    let headroom = marks.iter().map(|mark| (mark.point.y.value * 2.5).min(f64::MAX));
    let y = Scale::new(marks.iter().flat_map(|mark| mark.point.y.extent()).chain(headroom), y_room);
    let frame = Frame { rect: Rect { left, top, right, bottom: top + band + field }, x, y };
    for mark in marks.iter_mut() {
        mark.at = frame.position([mark.point.x.value, mark.point.y.value]);
    }
    for (&i, seat) in zeros.iter().zip(seats) {
        let y = top + field + band * (seat.lane as f64 + 0.8) / (lanes + 0.6);
        marks[i].at[1] = y;
        marks[i].label_at = seat.label_left.map(|left| [left + marks[i].label_width() / 2.0, y]);
    }
    frame
}

/// The least error that each time can buy. Between two trials it is that of the faster, hence the
/// steps.
fn staircase(marks: &[Mark]) -> Vec<Position> {
    let mut corners: Vec<_> =
        marks.iter().filter(|mark| mark.on_front).map(|mark| mark.at).collect();
    corners.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let steps = corners.windows(2).flat_map(|pair| [pair[0], [pair[1][0], pair[0][1]]]);
    steps.chain(corners.last().copied()).collect()
}

/// Labels the points above the band. Those of the front choose first, and then the long ones.
fn label_field(canvas: &mut Canvas, field: &mut Field, marks: &mut [Mark]) {
    let mut waiting: Vec<_> = marks.iter_mut().filter(|mark| !mark.is_zero()).collect();
    waiting.sort_by_key(|mark| (!mark.on_front, Reverse(mark.label.len())));
    for mark in waiting {
        if let Some((rect, leader)) = field.claim(mark.at, mark.label_width()) {
            mark.label_at = Some(rect.centre());
            if let Some(end) = leader {
                canvas.in_series(mark.series, |canvas| canvas.line(&[mark.at, end], MUTED, 0.5));
            }
        }
    }
}

fn draw_legend(canvas: &mut Canvas, corner: Position, plot: &Plot) -> f64 {
    let mut legend = Flow::new(corner);
    let alike = plot.series.chunk_by(|a, b| a.name == b.name && a.style == b.style);
    for (family, members) in by_family(plot, alike.map(|same| &same[0])) {
        if let Some(family) = family {
            let width = members.iter().map(|it| Flow::width(&it.name, 2.0 * RADIUS)).sum();
            legend.add_family(canvas, family, width);
        }
        for series in members {
            canvas.as_key(&series.name, family, |canvas| {
                let key = legend.add(canvas, &series.name, 2.0 * RADIUS);
                marker::draw(canvas, key, series.style);
            });
        }
    }
    canvas.as_key(FRONT_NAME, None, |canvas| {
        let [x, y] = legend.add(canvas, FRONT_NAME, 26.0);
        canvas.line(&[[x - 13.0, y], [x + 13.0, y]], FRONT, 3.0);
        canvas.disc([x, y], 6.0, FRONT);
    });
    legend.bottom() + 2.0
}
