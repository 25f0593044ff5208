//! Branch and bound over all directions, for the least height h(n) = max n·m of a convex set M.
//!
//! A cell is a spherical triangle. Any point m of M bounds h from below throughout it, by the least
//! of n·m at its corners. The m that is taken is the best mean of three support points. Rounding in
//! its weights only makes the bound weaker.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use nearmiss_geometry::Vec3;
use nearmiss_geometry::convex::{unit, unit_normal};

/// A unit vector, and the support point along it.
type Corner = (Vec3, Vec3);

struct Cell {
    corners: [Corner; 3],
    points: [Vec3; 3],
    bound: f64,
    weights: Vec3,
}

/// Bounds on the least height, and the direction that has the upper one.
pub(super) fn least_height(
    support: &dyn Fn(&Vec3) -> Vec3,
    precision: f64,
    most_splits: usize,
) -> ([f64; 2], Vec3) {
    let mut best = (f64::INFINITY, Vec3::z());
    let visit = |direction: Vec3, best: &mut (f64, Vec3)| {
        let point = support(&direction);
        if point.dot(&direction) < best.0 {
            *best = (point.dot(&direction), direction);
        }
        (direction, point)
    };
    let ends =
        [0, 1, 2].map(|axis| [1.0, -1.0].map(|sign| visit(Vec3::ith(axis, sign), &mut best)));
    let mut cells: BinaryHeap<Cell> = (0..8)
        .map(|octant| Cell::of_corners([0, 1, 2].map(|axis| ends[axis][octant >> axis & 1])))
        .collect();
    for _ in 0..most_splits {
        let Some(mut cell) = cells.pop().filter(|cell| cell.bound < best.0 - precision) else {
            return ([best.0 - precision, best.0], best.1);
        };
        cell.promising().map(|direction| visit(direction, &mut best));
        // Along a needle, the points that matter are extreme only in a band that few corners fall
        // into.
        for _ in 0..3 {
            let point = visit(cell.weakest(), &mut best).1;
            cell = cell.with(point);
        }
        let length = |corner: &usize| {
            (cell.corners[(corner + 1) % 3].0 - cell.corners[(corner + 2) % 3].0).norm_squared()
        };
        let apex = (0..3).max_by(|i, j| length(i).total_cmp(&length(j))).unwrap_or(0);
        let [apex, from, to] = [0, 1, 2].map(|step| cell.corners[(apex + step) % 3]);
        let middle = visit((from.0 + to.0).normalize(), &mut best);
        let half = |end| {
            Cell::of_corners([apex, end, middle]).min(Cell::new([apex, end, middle], cell.points))
        };
        cells.extend(
            [from, to].map(half).into_iter().filter(|half| half.bound < best.0 - precision),
        );
    }
    ([cells.peek().map_or(best.0, |cell| cell.bound).min(best.0 - precision), best.0], best.1)
}

impl Cell {
    fn of_corners(corners: [Corner; 3]) -> Self {
        Self::new(corners, corners.map(|(_, point)| point))
    }

    /// With a further point in the place of the one that is needed least.
    fn with(self, point: Vec3) -> Self {
        let (corners, [a, b, c]) = (self.corners, self.points);
        let [first, second, third] =
            [[point, b, c], [a, point, c], [a, b, point]].map(|points| Self::new(corners, points));
        first.min(second).min(third).min(self)
    }

    fn new(corners: [Corner; 3], points: [Vec3; 3]) -> Self {
        let best = maximin(
            corners.map(|(direction, _)| Vec3::from(points.map(|point| point.dot(&direction)))),
        );
        // A mean of the corners is shorter than a unit vector, which matters where the height is
        // negative.
        let middle = (corners[0].0 + corners[1].0 + corners[2].0).normalize();
        let shortest =
            corners.iter().map(|(direction, _)| direction.dot(&middle)).fold(1.0, f64::min);
        Self { corners, points, bound: best.0.min(best.0 / shortest), weights: best.1 }
    }

    /// The direction within it along which its points are lowest.
    fn weakest(&self) -> Vec3 {
        let (_, shares) =
            maximin(self.points.map(|point| {
                -Vec3::from(self.corners.map(|(direction, _)| point.dot(&direction)))
            }));
        (0..3).map(|corner| self.corners[corner].0 * shares[corner]).sum::<Vec3>().normalize()
    }

    /// Where the height would be least if M were only the support points that have weight.
    fn promising(&self) -> Option<Vec3> {
        let middle = self.corners[0].0 + self.corners[1].0 + self.corners[2].0;
        let points: Vec<&Vec3> = (0..3)
            .filter(|&corner| self.weights[corner] > 0.0)
            .map(|corner| &self.points[corner])
            .collect();
        let wanted = if self.bound < 0.0 { -points[0] } else { middle };
        let direction = match points[..] {
            [a, b, c] => unit_normal(a, b, c),
            [a, b] => (b - a).cross(&wanted).cross(&(b - a)),
            _ => wanted,
        };
        unit(&(direction * direction.dot(&middle).signum()))
    }
}

/// The weights that make the least of three weighted means greatest, with that mean first. It is a
/// game of three moves a side, and at its solution one, two or all three means are least.
fn maximin(rows: [Vec3; 3]) -> (f64, Vec3) {
    let differences = [rows[0] - rows[1], rows[1] - rows[2], rows[2] - rows[0]];
    let mut best = (f64::NEG_INFINITY, Vec3::x());
    let mut offer = |weights: Vec3| {
        let weights = weights / weights.sum();
        let least = rows.iter().map(|row| row.dot(&weights)).fold(f64::INFINITY, f64::min);
        if least > best.0 && weights.iter().all(|weight| (0.0..=1.0).contains(weight)) {
            best = (least, weights);
        }
    };
    for single in [Vec3::x(), Vec3::y(), Vec3::z()] {
        offer(single);
        differences.iter().for_each(|difference| offer(difference.cross(&single)));
    }
    // Where the points are nearly on a line, so are the differences.
    offer(unit_normal(&rows[0], &rows[1], &rows[2]));
    best
}

/// The lowest bound is the greatest, and so leaves a heap first.
impl Ord for Cell {
    fn cmp(&self, other: &Self) -> Ordering {
        other.bound.total_cmp(&self.bound)
    }
}

impl PartialOrd for Cell {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Cell {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Cell {}
