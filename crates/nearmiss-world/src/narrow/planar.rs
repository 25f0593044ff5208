//! Circles and convex polygons, by separating axes. The normal of a contact is that of an edge,
//! which a vertex of the other body has passed, or it runs from a vertex to the centre of a circle.

use std::f64::consts::FRAC_1_SQRT_2;

use crate::scene::Shape;
use nearmiss_geometry::{ContactPoint, Pose, Vec3};
use serde::{Deserialize, Serialize};

use super::{balls, clip};
use crate::shape::ball;

/// What stands in for a free body of two dimensions.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Outline {
    #[default]
    Exact,
    Circle,
    Aabb,
    Dop8,
}

impl Outline {
    /// The outline of a posed shape, and its own pose. `None` if that is the shape.
    pub(crate) fn around(self, shape: &Shape, pose: &Pose) -> Option<(Shape, Pose)> {
        let [r, h] = [1.0, FRAC_1_SQRT_2];
        let compass =
            [[r, 0.0], [h, h], [0.0, r], [-h, h], [-r, 0.0], [-h, -h], [0.0, -r], [h, -h]];
        let stride = match self {
            Self::Exact => return None,
            Self::Circle => {
                let (centre, radius) = ball(shape);
                return Some((Shape::Circle(radius), Pose::IDENTITY.shifted(&pose.apply(&centre))));
            }
            Self::Aabb => 2,
            Self::Dop8 => 1,
        };
        let reach = |[x, y]: [f64; 2]| match shape {
            Shape::Circle(radius) => *radius,
            _ => corners(shape, pose)
                .map(|at| (at - pose.translation()).dot(&Vec3::new(x, y, 0.0)))
                .fold(f64::MIN, f64::max),
        };
        let corner = |side: usize| {
            let ([a, b], [c, d]) = (compass[side], compass[(side + stride) % 8]);
            let (first, second, turn) = (reach([a, b]), reach([c, d]), a * d - b * c);
            [(first * d - second * b) / turn, (second * a - first * c) / turn]
        };
        // A corner of the shape may be extreme in three directions, which leaves an edge as short
        // as its rounding.
        let mut outline: Vec<[f64; 2]> = (0..8).step_by(stride).map(corner).collect();
        let (least, first) = (1e-9 * (reach(compass[0]) + reach(compass[4])), outline[0]);
        let is_near =
            |p: &[f64; 2], q: &[f64; 2]| (p[0] - q[0]).abs() + (p[1] - q[1]).abs() < least;
        outline.dedup_by(|p, q| is_near(p, q));
        outline.pop_if(|last| is_near(last, &first));
        Some((Shape::Polygon(outline.into()), Pose::IDENTITY.shifted(pose.translation())))
    }
}

fn corners<'a>(shape: &'a Shape, pose: &'a Pose) -> impl Iterator<Item = Vec3> + 'a {
    let own: &[[f64; 2]] = if let Shape::Polygon(corners) = shape { corners } else { &[] };
    own.iter().map(|&[x, y]| pose.apply(&Vec3::new(x, y, 0.0)))
}

struct Edge {
    ends: [Vec3; 2],
    outward: Vec3,
}

fn edges(corners: &[Vec3]) -> impl Iterator<Item = Edge> {
    corners.iter().zip(corners.iter().cycle().skip(1)).filter_map(|(&from, &to)| {
        Some(Edge { ends: [from, to], outward: (to - from).cross(&Vec3::z()).try_normalize(0.0)? })
    })
}

/// The edge that some points are furthest in front of, and how far the nearest of them is.
fn best_edge(polygon: &[Vec3], points: &[Vec3]) -> Option<(f64, Edge)> {
    let gap = |edge: &Edge| {
        points
            .iter()
            .map(|point| (point - edge.ends[0]).dot(&edge.outward))
            .fold(f64::MAX, f64::min)
    };
    edges(polygon).map(|edge| (gap(&edge), edge)).max_by(|a, b| a.0.total_cmp(&b.0))
}

/// `b` is a polygon.
pub(super) fn contacts(a: (&Shape, &Pose), b: (&Shape, &Pose), found: &mut Vec<ContactPoint>) {
    let of_b: Vec<Vec3> = corners(b.0, b.1).collect();
    if let Shape::Circle(radius) = a.0 {
        return found.extend(circle(*a.1.translation(), *radius, &of_b));
    }
    let of_a: Vec<Vec3> = corners(a.0, a.1).collect();
    let Some((on_a, on_b)) = best_edge(&of_a, &of_b).zip(best_edge(&of_b, &of_a)) else { return };
    let ((gap, edge), guest, sign) =
        if on_a.0 > on_b.0 { (on_a, &of_b, -1.0) } else { (on_b, &of_a, 1.0) };
    let facing = edges(guest)
        .min_by(|p, q| p.outward.dot(&edge.outward).total_cmp(&q.outward.dot(&edge.outward)));
    let Some(facing) = facing.filter(|_| gap <= 0.0) else { return };
    let ([from, to], mut points, before) = (edge.ends, facing.ends.to_vec(), found.len());
    clip(&mut points, |point| (from - point).dot(&(to - from)));
    clip(&mut points, |point| (point - to).dot(&(to - from)));
    for point in points {
        let depth = (from - point).dot(&edge.outward);
        found.extend((depth >= 0.0).then(|| {
            ContactPoint::new(point + edge.outward * (depth / 2.0), edge.outward * sign, depth)
        }));
    }
    let middle = (facing.ends[0] + facing.ends[1]) / 2.0;
    found.extend(
        (found.len() == before).then(|| ContactPoint::new(middle, edge.outward * sign, -gap)),
    );
}

fn circle(centre: Vec3, radius: f64, polygon: &[Vec3]) -> Option<ContactPoint> {
    let (gap, Edge { ends: [from, to], outward }) = best_edge(polygon, &[centre])?;
    let along = (centre - from).dot(&(to - from)) / (to - from).norm_squared();
    if gap > 0.0 && !(0.0..=1.0).contains(&along) {
        return balls([(centre, radius), (if along < 0.0 { from } else { to }, 0.0)], || outward);
    }
    (gap <= radius).then(|| {
        ContactPoint::new(centre - outward * ((gap + radius) / 2.0), outward, radius - gap)
    })
}
