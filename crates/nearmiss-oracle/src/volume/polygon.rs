//! Convex polygons in space, cut by planes.

use nearmiss_geometry::{Triangle, Vec3};

use super::turn;

/// A cut adds one corner to a convex polygon, and with any rounding at most half as many as it has:
/// 3, 4, 6, 9, 13.
const MOST_CORNERS: usize = 13;

/// A triangle after at most four cuts.
#[derive(Clone, Copy)]
pub(super) struct Polygon {
    corners: [Vec3; MOST_CORNERS],
    count: usize,
}

impl From<&Triangle> for Polygon {
    fn from(triangle: &Triangle) -> Self {
        let mut corners = [Vec3::zeros(); MOST_CORNERS];
        corners[..3].copy_from_slice(triangle);
        Self { corners, count: 3 }
    }
}

impl Polygon {
    pub(super) fn corners(&self) -> &[Vec3] {
        &self.corners[..self.count]
    }

    pub(super) fn map(mut self, map: impl Fn(&Vec3) -> Vec3) -> Self {
        self.corners[..self.count].iter_mut().for_each(|corner| *corner = map(corner));
        self
    }

    /// The part where an affine function is positive.
    pub(super) fn where_positive(&self, function: impl Fn(&Vec3) -> f64) -> Self {
        let mut part = Self { count: 0, ..*self };
        let mut keep =
            |corner: Vec3| (part.corners[part.count], part.count) = (corner, part.count + 1);
        let mut previous = self.corners().last().map(|last| (last, function(last)));
        for corner in self.corners() {
            let value = function(corner);
            if let Some((from, before)) = previous.replace((corner, value))
                && (before > 0.0) != (value > 0.0)
            {
                keep(from + (corner - from) * (before / (before - value)));
            }
            if value > 0.0 {
                keep(*corner);
            }
        }
        part
    }

    fn triangles(&self) -> impl Iterator<Item = Triangle> + '_ {
        (2..self.count).map(|k| [self.corners[0], self.corners[k - 1], self.corners[k]])
    }

    /// The integral of z over the shadow, negated if the polygon faces down.
    pub(super) fn integral_of_height(&self) -> f64 {
        self.triangles().map(|[a, b, c]| turn(&a, &b, &c) * (a.z + b.z + c.z) / 6.0).sum()
    }
}
