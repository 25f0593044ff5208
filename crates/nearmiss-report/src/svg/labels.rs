//! Finds places for the labels of points, so that none covers a marker or another label.

use super::canvas::{Position, Rect};
use super::marker::RADIUS;

pub(super) const LANE_HEIGHT: f64 = 15.0;
const HALF_HEIGHT: f64 = 6.0;
const GAP: f64 = 3.0;

/// A point of the zero band, which may move up and down but not sideways.
#[derive(Debug, Clone, Copy)]
pub(super) struct Slider {
    /// From the left end of its marker or bar to the right end.
    pub reach: (f64, f64),
    pub label_width: f64,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Slot {
    /// Counts from the top.
    pub lane: usize,
    /// The left end of the label, if there is room for it.
    pub label_left: Option<f64>,
}

/// Seats each point in the first lane that has room for it and its label, or in a lane of its own
/// if `spread`. Points that find no room in `most_lanes` share one more lane, without labels.
pub(super) fn seat(
    sliders: &[Slider],
    (left, right): (f64, f64),
    most_lanes: usize,
    spread: bool,
) -> Vec<Slot> {
    let mut lanes: Vec<Vec<(f64, f64)>> = vec![Vec::new(); most_lanes];
    let mut seats = Vec::new();
    for (index, &Slider { reach, label_width }) in sliders.iter().enumerate() {
        let span = |label: f64| (reach.0.min(label), reach.1.max(label + label_width));
        let sides = [reach.1 + GAP, reach.0 - GAP - label_width];
        let side = sides
            .into_iter()
            .find(|&label| left + GAP <= label && label + label_width <= right - GAP);
        let seat = side.and_then(|label| {
            let (start, end) = span(label);
            // The wide berth keeps a label nearer to its own marker than to the next.
            let is_free = |&lane: &usize| {
                lanes[lane].iter().all(|&(a, b)| end + 16.0 <= a || b + 16.0 <= start)
            };
            let lane = (if spread { index } else { 0 }..most_lanes).find(is_free)?;
            lanes[lane].push((start, end));
            Some(Slot { lane, label_left: Some(label) })
        });
        seats.push(seat);
    }
    let lane = lanes.iter().rposition(|lane| !lane.is_empty()).map_or(0, |last| last + 1);
    seats.into_iter().map(|seat| seat.unwrap_or(Slot { lane, label_left: None })).collect()
}

/// The part of a plot in which points stay where they are, and their labels look for room.
pub(super) struct Field {
    bounds: Rect,
    taken: Vec<Rect>,
    /// Small boxes along the lines, which a label covers only if it must.
    lines: Vec<Rect>,
}

impl Field {
    pub(super) fn new(bounds: Rect, markers: impl Iterator<Item = Position>) -> Self {
        Self {
            bounds,
            taken: markers.map(|at| Rect::around(at, RADIUS, RADIUS)).collect(),
            lines: Vec::new(),
        }
    }

    pub(super) fn avoid(&mut self, from: Position, to: Position) {
        self.lines.extend(dots(from, to));
    }

    /// Claims a place for a label. If that is not next to the point, the second value is where a
    /// line from the point should end.
    pub(super) fn claim(
        &mut self,
        [x, y]: Position,
        width: f64,
    ) -> Option<(Rect, Option<Position>)> {
        let near = RADIUS + 4.0;
        // A line that is much longer than its label hides more than it tells.
        let distances =
            [near, 22.0, 36.0, 52.0].into_iter().filter(|&distance| distance <= near + width);
        let directions =
            [(1.0, 0.0), (-1.0, 0.0), (0.8, -0.9), (-0.8, 0.9), (0.8, 0.9), (-0.8, -0.9)];
        let places = distances.flat_map(|distance| {
            directions.map(|(dx, dy): (f64, f64)| {
                let end = [x + dx * distance, y + dy * distance];
                let rect = Rect::around(
                    [end[0] + dx.signum() * (width / 2.0 + 1.0), end[1]],
                    width / 2.0,
                    HALF_HEIGHT,
                );
                (rect, (distance > near).then_some(end))
            })
        });
        let is_free = |rect: &Rect| {
            self.bounds.contains(rect) && !self.taken.iter().any(|other| other.overlaps(rect))
        };
        let own = Rect::around([x, y], RADIUS + 1.0, RADIUS + 1.0);
        let is_clear =
            |end: Position| dots([x, y], end).all(|dot| dot.overlaps(&own) || is_free(&dot));
        let free = places.filter(|(rect, leader)| is_free(rect) && leader.is_none_or(is_clear));
        // A leader is as much clutter as a short stretch of hidden line.
        let clutter = |(rect, leader): &(Rect, Option<Position>)| {
            let length = leader.map_or(0.0, |end| (end[0] - x).hypot(end[1] - y));
            // A label that ends beside another marker seems to be that one's.
            let berth = Rect { left: rect.left - 10.0, right: rect.right + 10.0, ..*rect };
            let neighbours = self
                .taken
                .iter()
                .filter(|other| other.overlaps(&berth) && !own.contains(other))
                .count();
            self.lines.iter().filter(|dot| dot.overlaps(rect)).count()
                + (length / 10.0) as usize
                + 4 * neighbours
        };
        let (rect, leader) = free.min_by_key(clutter)?;
        self.taken.push(Rect { left: rect.left - GAP, right: rect.right + GAP, ..rect });
        self.taken.extend(leader.into_iter().flat_map(|end| dots([x, y], end)));
        Some((rect, leader))
    }
}

fn dots(from: Position, to: Position) -> impl Iterator<Item = Rect> {
    let steps = ((to[0] - from[0]).hypot(to[1] - from[1]) / 6.0).ceil().max(1.0);
    let at = move |step: u32| [0, 1].map(|i| from[i] + (to[i] - from[i]) * f64::from(step) / steps);
    (0..=steps as u32).map(move |step| Rect::around(at(step), 1.0, 1.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_points_take_a_lane_each_until_the_lanes_run_out() {
        let seats =
            seat(&[Slider { reach: (95.0, 105.0), label_width: 50.0 }; 5], (0.0, 500.0), 3, false);
        let found: Vec<_> =
            seats.iter().map(|seat| (seat.lane, seat.label_left.is_some())).collect();
        assert_eq!(found, [(0, true), (1, true), (2, true), (3, false), (3, false)]);
    }

    #[test]
    fn a_label_at_the_right_edge_goes_to_the_left() {
        let seats =
            seat(&[Slider { reach: (480.0, 490.0), label_width: 50.0 }], (0.0, 500.0), 3, false);
        assert!(seats[0].label_left.unwrap() + 50.0 < 480.0);
    }

    #[test]
    fn labels_of_a_cluster_stay_inside_and_apart() {
        let bounds = Rect::around([0.0, 0.0], 200.0, 40.0);
        let points: Vec<_> = (0..40).map(|i| [f64::from(i), f64::from(i % 5)]).collect();
        let mut field = Field::new(bounds, points.iter().copied());
        let rects: Vec<_> =
            points.iter().filter_map(|&at| field.claim(at, 80.0)).map(|(rect, _)| rect).collect();
        assert!(rects.len() >= 4);
        for (index, rect) in rects.iter().enumerate() {
            assert!(
                bounds.contains(rect) && !rects[..index].iter().any(|other| other.overlaps(rect))
            );
        }
    }
}
