//! The distance between triangles, with witness points.
//!
//! Disjoint triangles are closest at two edges, or at a corner and the inside of a face. Every
//! candidate is a pair of points on the triangles, so rounding can only pick a slightly worse pair,
//! never report a distance that no pair has.

use serde::{Deserialize, Serialize};

use super::{EDGES, Triangle, triangles_intersect};
use crate::{Vec3, segment};

/// The least distance between two shapes, and a point of each at that distance, in A's frame.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Witness {
    /// Zero if the shapes meet.
    pub distance: f64,
    /// The point on A.
    pub on_a: Vec3,
    /// The point on B.
    pub on_b: Vec3,
}

impl Default for Witness {
    fn default() -> Self {
        Self::NONE
    }
}

impl Witness {
    /// Further than any real pair: where a search for the least distance starts.
    pub const NONE: Self = Self {
        distance: f64::INFINITY,
        on_a: Vec3::new(0.0, 0.0, 0.0),
        on_b: Vec3::new(0.0, 0.0, 0.0),
    };

    /// A distance whose points are not known. They are infinite.
    pub fn unplaced(distance: f64) -> Self {
        Self { distance, on_a: Vec3::repeat(f64::INFINITY), on_b: Vec3::repeat(f64::INFINITY) }
    }

    /// Two points, and the distance between them.
    #[inline]
    pub fn between(on_a: Vec3, on_b: Vec3) -> Self {
        Self { distance: (on_b - on_a).norm(), on_a, on_b }
    }
}

/// The least distance between two triangles, right to 10⁻¹⁴ of the largest coordinate.
///
/// Triangles that intersect give exactly zero.
pub fn triangle_distance(a: &Triangle, b: &Triangle) -> Witness {
    let mut best = Closest::NONE;
    let edges = |[p, q, r]: &Triangle| [q - p, r - q, p - r];
    let (on_a, on_b) = segment::closest_points(a, &edges(a), b, &edges(b));
    best.offer(on_a, on_b);
    if best.separates(a, b) {
        return Witness::between(best.on_a, best.on_b);
    }
    let (face_a, face_b) = (Face::new(a), Face::new(b));
    for (corner_a, corner_b) in a.iter().zip(b) {
        best.offer_faces((&face_a, Some(*corner_a)), (&face_b, Some(*corner_b)));
    }
    if !triangles_intersect(a, b) {
        return Witness::between(best.on_a, best.on_b);
    }
    for (i, j) in EDGES {
        best.offer_faces(
            (&face_a, face_b.crossing(&a[i], &a[j])),
            (&face_b, face_a.crossing(&b[i], &b[j])),
        );
    }
    Witness { distance: 0.0, on_a: best.on_a, on_b: best.on_b }
}

/// The point of a triangle that is closest to `point`.
pub fn closest_point_on_triangle(triangle: &Triangle, point: &Vec3) -> Vec3 {
    let mut best = Closest::NONE;
    for (i, j) in EDGES {
        best.offer(
            segment::closest_point(&triangle[i], &(triangle[j] - triangle[i]), point),
            *point,
        );
    }
    if let Some(foot) = Face::new(triangle).foot(point) {
        best.offer(foot, *point);
    }
    best.on_a
}

struct Closest {
    squared: f64,
    on_a: Vec3,
    on_b: Vec3,
}

impl Closest {
    const NONE: Self =
        Self { squared: f64::INFINITY, on_a: Witness::NONE.on_a, on_b: Witness::NONE.on_b };

    #[inline]
    fn offer(&mut self, on_a: Vec3, on_b: Vec3) {
        let squared = (on_b - on_a).norm_squared();
        if squared < self.squared {
            *self = Self { squared, on_a, on_b };
        }
    }

    /// Whether a slab as wide as this pair's distance, up to rounding, lies between the triangles.
    /// Then they do not meet, and no other pair is closer.
    #[inline]
    fn separates(&self, a: &Triangle, b: &Triangle) -> bool {
        let line = self.on_b - self.on_a;
        let (mut intrusion, mut largest) = (0.0_f64, 0.0_f64);
        for (a, b) in a.iter().zip(b) {
            intrusion = intrusion.max((a - self.on_a).dot(&line)).max((self.on_b - b).dot(&line));
            largest = largest.max(a.norm_squared()).max(b.norm_squared());
        }
        let rounding = largest * (8.0 * f64::EPSILON).powi(2);
        self.squared > 64.0 * rounding && intrusion * intrusion < rounding * self.squared
    }

    /// Offers a point of each triangle, paired with its foot on the other's face.
    #[inline]
    fn offer_faces(
        &mut self,
        (face_a, on_a): (&Face, Option<Vec3>),
        (face_b, on_b): (&Face, Option<Vec3>),
    ) {
        if let Some(on_a) = on_a
            && let Some(foot) = face_b.foot(&on_a)
        {
            self.offer(on_a, foot);
        }
        if let Some(on_b) = on_b
            && let Some(foot) = face_a.foot(&on_b)
        {
            self.offer(foot, on_b);
        }
    }
}

/// A triangle as an edge and the height over it.
///
/// The cross product of a sliver's edges tilts by ε over its aspect ratio, which would cost up to
/// 10⁻⁸ of its length. Gram–Schmidt, done twice, moves only the third corner, and only by ε.
struct Face {
    origin: Vec3,
    base: Vec3,
    height: Vec3,
    /// `base` and `height` over their squared lengths. For a zero-area triangle they are NaN, which
    /// fails every comparison below, and leaves the answer to the edges.
    duals: [Vec3; 2],
    /// Where along the base the third corner stands.
    lean: f64,
}

impl Face {
    #[inline]
    fn new([a, b, c]: &Triangle) -> Self {
        let (base, side) = (b - a, c - a);
        let dual = base * base.norm_squared().recip();
        let lean = side.dot(&dual);
        let height = side - base * lean;
        let height = height - base * height.dot(&dual);
        Self {
            origin: *a,
            base,
            height,
            duals: [dual, height * height.norm_squared().recip()],
            lean,
        }
    }

    /// The foot of the perpendicular from `point`, if it falls inside the triangle.
    #[inline]
    fn foot(&self, point: &Vec3) -> Option<Vec3> {
        let offset = point - self.origin;
        let (x, y) = (offset.dot(&self.duals[0]), offset.dot(&self.duals[1]));
        let along = x - y * self.lean;
        (y >= 0.0 && along >= 0.0 && along + y <= 1.0)
            .then(|| self.origin + self.base * x + self.height * y)
    }

    /// Where the segment pq passes through the plane.
    fn crossing(&self, p: &Vec3, q: &Vec3) -> Option<Vec3> {
        let normal = self.base.cross(&self.height);
        let (from, to) = (normal.dot(&(p - self.origin)), normal.dot(&(q - self.origin)));
        let fraction = from / (from - to);
        (0.0..=1.0).contains(&fraction).then(|| p + (q - p) * fraction)
    }
}
