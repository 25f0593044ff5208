//! The face of a simplex that is nearest to the origin, in floating point.
//!
//! The direction from it comes from cross products, and not from its nearest point. So it stays at
//! right angles to the face however close the origin is.

use nearmiss_geometry::Vec3;

/// A point of A − B, and the step of the search that found it.
#[derive(Clone, Copy, Default)]
pub(super) struct Point {
    pub(super) at: Vec3,
    pub(super) step: usize,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Simplex {
    /// The newest first. A triangle's are anticlockwise as seen from the origin.
    pub(super) points: [Point; 4],
    pub(super) len: usize,
    /// Towards the origin, of any length.
    pub(super) direction: Vec3,
}

impl Simplex {
    /// Keeps the nearest face that has the new point, or all four points if they are around the
    /// origin.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn add(&mut self, new: Point) {
        let [a, b, c, _] = self.points;
        match self.len {
            0 => self.set_point(new),
            1 => self.set_segment(new, a),
            2 => self.set_triangle(new, a, b, (a.at - new.at).cross(&(b.at - new.at))),
            _ => self.set_tetrahedron(new, [a, b, c]),
        }
    }

    #[cfg_attr(optimised, inline(always))]
    fn set_point(&mut self, new: Point) {
        (self.points[0], self.len, self.direction) = (new, 1, -new.at);
    }

    #[cfg_attr(optimised, inline(always))]
    fn set_segment(&mut self, new: Point, other: Point) {
        let edge = other.at - new.at;
        if edge.dot(&new.at) >= 0.0 {
            return self.set_point(new);
        }
        (self.points[0], self.points[1], self.len) = (new, other, 2);
        self.direction = edge.cross(&edge.cross(&new.at));
    }

    #[cfg_attr(optimised, inline(always))]
    fn set_triangle(&mut self, new: Point, a: Point, b: Point, normal: Vec3) {
        let (to_a, to_b, sideways) = (a.at - new.at, b.at - new.at, normal.cross(&new.at));
        let (beyond_a, beyond_b) = (to_a.dot(&sideways) < 0.0, to_b.dot(&sideways) > 0.0);
        if beyond_a | beyond_b {
            return self.set_segment(new, if beyond_b & (to_b.dot(&new.at) < 0.0) { b } else { a });
        }
        let is_facing = normal.dot(&new.at) <= 0.0;
        (self.points[0], self.len) = (new, 3);
        (self.points[1 + usize::from(!is_facing)], self.points[1 + usize::from(is_facing)]) =
            (a, b);
        self.direction = normal * if is_facing { 1.0 } else { -1.0 };
    }

    /// Tries the faces that the origin is outside of, until none of the other points is further
    /// towards it.
    #[cfg_attr(optimised, inline(always))]
    fn set_tetrahedron(&mut self, new: Point, old: [Point; 3]) {
        let edges = [old[0].at - new.at, old[1].at - new.at, old[2].at - new.at];
        let normals =
            [edges[0].cross(&edges[1]), edges[1].cross(&edges[2]), edges[2].cross(&edges[0])];
        let is_outside = |face: usize| u32::from(normals[face].dot(&new.at) < 0.0) << face;
        let mut faces = is_outside(0) | is_outside(1) | is_outside(2);
        if faces == 0 {
            (self.points, self.len) = ([new, old[0], old[1], old[2]], 4);
        }
        while faces != 0 {
            let face = faces.trailing_zeros() as usize % 3;
            self.set_triangle(new, old[face], old[(face + 1) % 3], normals[face]);
            faces &= faces - 1;
            if (self.len == 3) | (edges[(face + 2) % 3].dot(&self.direction) <= 0.0) {
                break;
            }
        }
    }

    /// Whether its four points are around the origin, whatever rounding has done to them and to
    /// this test.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn surely_encloses(&self) -> bool {
        let [p, a, b, c] = self.points.map(|point| point.at);
        let [sp, sa, sb, sc] = [p, a, b, c].map(|point| point.abs().sum());
        let (pa, bc) = (p.cross(&a), b.cross(&c));
        let is_sure = |volume: f64, size: f64| volume > 8.0 * f64::EPSILON * size + 1e-280;
        is_sure(-a.dot(&bc), sa * sb * sc)
            & is_sure(p.dot(&bc), sp * sb * sc)
            & is_sure(pa.dot(&b), sp * sa * sb)
            & is_sure(-pa.dot(&c), sp * sa * sc)
    }

    /// The weights of its nearest point, in any sum. None is negative.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn weights(&self) -> [f64; 4] {
        let [a, b, c, d] = self.points.map(|point| point.at);
        let weights = match self.len {
            1 => [1.0, 0.0, 0.0, 0.0],
            2 => [b.dot(&(b - a)), -a.dot(&(b - a)), 0.0, 0.0],
            3 => {
                let share = |from: Vec3, to: Vec3| from.cross(&(to - from)).dot(&self.direction);
                [share(b, c), share(c, a), share(a, b), 0.0]
            }
            _ => [
                -b.dot(&c.cross(&d)),
                a.dot(&c.cross(&d)),
                -a.dot(&b.cross(&d)),
                a.dot(&b.cross(&c)),
            ],
        };
        weights.map(|weight| weight.max(1e-200))
    }
}
