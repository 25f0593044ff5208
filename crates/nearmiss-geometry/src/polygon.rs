//! Convex polygons in space, and the planes that cut them.

use crate::{Triangle, Vec3};

/// The points with `normal`·(p − `origin`) ≤ `offset`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct HalfSpace {
    pub(crate) origin: Vec3,
    /// Of unit length.
    pub(crate) normal: Vec3,
    pub(crate) offset: f64,
}

impl HalfSpace {
    /// How far a point lies outside.
    #[inline]
    pub(crate) fn height(&self, point: &Vec3) -> f64 {
        self.normal.dot(&(point - self.origin)) - self.offset
    }

    #[inline]
    pub(crate) fn grown(&self, by: f64) -> Self {
        Self { offset: self.offset + by, ..*self }
    }

    /// The other side of the same plane.
    #[inline]
    pub(crate) fn opposite(&self) -> Self {
        Self { origin: self.origin, normal: -self.normal, offset: -self.offset }
    }

    /// The part of a convex polygon that lies within. A segment or a point is a polygon too.
    pub(crate) fn clip(&self, polygon: &[Vec3]) -> Vec<Vec3> {
        let mut kept = Vec::new();
        clip(polygon, |point| self.height(point), &mut kept);
        kept
    }
}

/// Keeps the part of a convex polygon whose height is not above zero.
pub(crate) fn clip(polygon: &[Vec3], height: impl Fn(&Vec3) -> f64, kept: &mut Vec<Vec3>) {
    kept.clear();
    for (from, to) in sides(polygon) {
        let (here, there) = (height(from), height(to));
        if here <= 0.0 {
            kept.push(*from);
        }
        if (here < 0.0 && there > 0.0) || (here > 0.0 && there < 0.0) {
            kept.push(from + (to - from) * (here / (here - there)));
        }
    }
}

/// Each corner with the next.
pub(crate) fn sides<T>(polygon: &[T]) -> impl Iterator<Item = (&T, &T)> {
    polygon.iter().zip(polygon.iter().cycle().skip(1))
}

/// The mean of the corners.
pub(crate) fn centre(polygon: &[Vec3]) -> Vec3 {
    polygon[0]
        + polygon.iter().map(|corner| corner - polygon[0]).sum::<Vec3>() / polygon.len() as f64
}

/// The area, along the normal about which the corners run anticlockwise. The polygon need not be
/// flat or convex.
pub(crate) fn vector_area(polygon: &[Vec3]) -> Vec3 {
    sides(polygon).map(|(from, to)| (from - polygon[0]).cross(&(to - polygon[0]))).sum::<Vec3>()
        / 2.0
}

/// The triangles from the first corner.
pub(crate) fn fan<T: Copy>(polygon: &[T]) -> impl Iterator<Item = [T; 3]> {
    (2..polygon.len()).map(|k| [polygon[0], polygon[k - 1], polygon[k]])
}

/// `v` at unit length, unless it is too short for its square to keep full precision.
#[inline]
pub(crate) fn unit(v: Vec3) -> Option<Vec3> {
    v.try_normalize(1e-140)
}

/// Some unit vector at right angles to a unit vector.
pub(crate) fn perpendicular(v: &Vec3) -> Vec3 {
    Vec3::ith(v.iamin(), 1.0).cross(v).normalize()
}

/// A triangle as its plane and the walls that stand on its edges. It holds for slivers, segments
/// and points too.
pub(crate) struct Prism {
    /// What lies behind the triangle.
    pub(crate) plane: HalfSpace,
    /// One on each edge, and two that cut off the ends. Grown by d, they hold only what is within
    /// 3d of the triangle's shadow.
    pub(crate) walls: [HalfSpace; 5],
    /// The longest edge, and the height over it.
    pub(crate) length: f64,
    pub(crate) width: f64,
}

impl Prism {
    pub(crate) fn of(triangle: &Triangle) -> Self {
        let edges = [0, 1, 2].map(|k| triangle[(k + 1) % 3] - triangle[k]);
        let longest = Vec3::from(edges.map(|edge| edge.norm_squared())).imax();
        let (origin, along) = (triangle[longest], unit(edges[longest]).unwrap_or_else(Vec3::x));
        // A cross product would tilt a sliver's normal along its length. Gram–Schmidt, done twice,
        // does not.
        let reject = |v: Vec3| v - along * v.dot(&along);
        let height = reject(reject(-edges[(longest + 2) % 3]));
        let across = unit(height).map(reject).filter(|across| across.norm() > 0.5);
        let normal =
            along.cross(&across.map_or_else(|| perpendicular(&along), |across| across.normalize()));
        let [a, b, c] = edges.map(|edge| unit(edge.cross(&normal)).unwrap_or(along));
        let wall = |normal: Vec3| {
            let offset =
                triangle.iter().map(|corner| normal.dot(&(corner - origin))).fold(0.0, f64::max);
            HalfSpace { origin, normal, offset }
        };
        Self {
            plane: HalfSpace { origin, normal, offset: 0.0 },
            walls: [a, b, c, along, -along].map(wall),
            length: edges[longest].norm(),
            width: height.norm(),
        }
    }

    /// The two sides of the slab within `half` of the plane.
    pub(crate) fn slab(&self, half: f64) -> [HalfSpace; 2] {
        [self.plane.grown(half), self.plane.opposite().grown(half)]
    }
}
