//! Where one triangle of A meets one of B.

use crate::{Triangle, Vec3, triangle_distance};

#[derive(Debug)]
pub(super) struct Crossing {
    /// Their indices.
    pub(super) pair: [u32; 2],
    pub(super) triangles: [Triangle; 2],
    /// The way from B towards A that each face gives. Zero for one without area.
    pub(super) ways: [Vec3; 2],
    /// A point twice, if neither passes through the other.
    pub(super) segment: [Vec3; 2],
}

impl Crossing {
    /// Both must face outward.
    pub(super) fn of(pair: [u32; 2], triangles: [Triangle; 2]) -> Self {
        let [(outward_a, b_over_a), (outward_b, a_over_b)] = [0, 1].map(|side| {
            let [p, q, r] = triangles[side];
            let normal = (q - p).cross(&(r - p)).try_normalize(0.0).unwrap_or_default();
            (normal, triangles[1 - side].map(|corner| (corner - p).dot(&normal)))
        });
        let line = outward_a.cross(&outward_b);
        let segment =
            match [cut(&triangles[0], a_over_b, &line), cut(&triangles[1], b_over_a, &line)] {
                // Faces that lie in one plane but for rounding have no line to order the ends
                // along.
                [Some([a0, a1]), Some([b0, b1])] if line.norm() > 1e-4 => [
                    if a0.dot(&line) > b0.dot(&line) { a0 } else { b0 },
                    if a1.dot(&line) < b1.dot(&line) { a1 } else { b1 },
                ],
                _ => [triangle_distance(&triangles[0], &triangles[1]).on_a; 2],
            };
        Self { pair, triangles, ways: [-outward_a, outward_b], segment }
    }

    pub(super) fn length(&self) -> f64 {
        (self.segment[1] - self.segment[0]).norm()
    }
}

/// Where a triangle passes through a plane, in order along `line`.
fn cut(corners: &Triangle, heights: [f64; 3], line: &Vec3) -> Option<[Vec3; 2]> {
    let edges = [(0, 1), (1, 2), (2, 0), (1, 0), (2, 1), (0, 2)].into_iter();
    let mut points =
        edges.filter(|&(up, down)| heights[up] > 0.0 && heights[down] <= 0.0).map(|(up, down)| {
            corners[up].lerp(&corners[down], heights[up] / (heights[up] - heights[down]))
        });
    let (first, second) = points.next().zip(points.next())?;
    Some(if first.dot(line) <= second.dot(line) { [first, second] } else { [second, first] })
}
