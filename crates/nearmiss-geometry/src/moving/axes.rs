//! The directions along which two polytopes are compared.
//!
//! Any direction may be tried, since a gap along it proves that the shapes are apart. So an axis
//! that rounding has spoilt can only fail to separate. The quick axes rule out nearly all pairs
//! that miss, and the thorough ones, which hold up for slivers and for parallel edges, decide the
//! rest.

use crate::volume::Obb;
use crate::{Triangle, Vec3};

/// What the tests need of a shape. It cannot be named outside the crate, which seals `Polytope`.
pub trait Convex: Copy {
    /// The least and the greatest dot product of its points with `axis`.
    fn span(&self, axis: &Vec3) -> [f64; 2];
    fn edges(&self) -> [Vec3; 3];
    fn normals(&self) -> impl Iterator<Item = Vec3>;
    fn shifted(&self, by: &Vec3) -> Self;
    /// An upper bound on the distance of its points from the origin.
    fn reach(&self) -> f64;
    /// The corners of each face, in order. A triangle repeats its last.
    fn faces(&self) -> impl Iterator<Item = [Vec3; 4]>;
}

impl Convex for Triangle {
    #[inline(always)]
    fn span(&self, axis: &Vec3) -> [f64; 2] {
        let [a, b, c] = [axis.dot(&self[0]), axis.dot(&self[1]), axis.dot(&self[2])];
        let (low, high) = if a < b { (a, b) } else { (b, a) };
        [if c < low { c } else { low }, if c > high { c } else { high }]
    }

    #[inline(always)]
    fn edges(&self) -> [Vec3; 3] {
        [self[1] - self[0], self[2] - self[1], self[0] - self[2]]
    }

    #[inline(always)]
    fn normals(&self) -> impl Iterator<Item = Vec3> {
        std::iter::once((self[1] - self[0]).cross(&(self[2] - self[0])))
    }

    fn shifted(&self, by: &Vec3) -> Self {
        self.map(|corner| corner + by)
    }

    #[inline]
    fn reach(&self) -> f64 {
        self[0].norm_squared().max(self[1].norm_squared()).max(self[2].norm_squared()).sqrt()
    }

    fn faces(&self) -> impl Iterator<Item = [Vec3; 4]> {
        std::iter::once([self[0], self[1], self[2], self[2]])
    }
}

impl Convex for Obb {
    #[inline(always)]
    fn span(&self, axis: &Vec3) -> [f64; 2] {
        let (centre, radius) =
            (axis.dot(&self.centre), self.axes.tr_mul(axis).abs().dot(&self.half));
        [centre - radius, centre + radius]
    }

    #[inline(always)]
    fn edges(&self) -> [Vec3; 3] {
        [self.axes.column(0).into(), self.axes.column(1).into(), self.axes.column(2).into()]
    }

    #[inline(always)]
    fn normals(&self) -> impl Iterator<Item = Vec3> {
        self.edges().into_iter()
    }

    fn shifted(&self, by: &Vec3) -> Self {
        Self { centre: self.centre + by, ..*self }
    }

    #[inline]
    fn reach(&self) -> f64 {
        self.centre.norm() + self.half.norm()
    }

    fn faces(&self) -> impl Iterator<Item = [Vec3; 4]> {
        let corners = self.corners();
        Self::FACES.into_iter().map(move |face| face.map(|corner| corners[corner as usize]))
    }
}

/// Whether `test` holds for each textbook axis: the face normals, and the cross products of an edge
/// of each. That is 15 for two boxes, 13 for a box and a triangle, and 11 for two triangles.
#[inline(always)]
pub(super) fn all_quick(
    a: &impl Convex,
    b: &impl Convex,
    mut test: impl FnMut(&Vec3) -> bool,
) -> bool {
    let (edges_a, edges_b) = (a.edges(), b.edges());
    a.normals().all(|normal| test(&normal))
        && b.normals().all(|normal| test(&normal))
        && edges_a.iter().all(|e| edges_b.iter().all(|f| test(&e.cross(f))))
}

/// Unit axes that include every face normal of the sum of all `edges`, even if that is flat, a
/// segment or a point.
///
/// With the edges of two shapes, these are the axes of a test at rest. With the shift as one more
/// edge, they are those of the swept shape.
pub(super) fn thorough(edges: &[Vec3]) -> Vec<Vec3> {
    let units: Vec<Vec3> = edges.iter().filter_map(unit).collect();
    let Some(first) = units.first() else { return vec![Vec3::x(), Vec3::y(), Vec3::z()] };
    let pairs =
        || units.iter().enumerate().flat_map(|(i, e)| units[..i].iter().map(move |f| (e, f)));
    let mut axes: Vec<Vec3> = pairs().filter_map(|(e, f)| across(e, f)).collect();
    // Where all is in one plane, its edges have normals in that plane.
    let widest =
        pairs().map(|(e, f)| (e.cross(f).norm_squared(), e, f)).max_by(|a, b| a.0.total_cmp(&b.0));
    let plane = widest
        .and_then(|(_, e, f)| across(e, f))
        .or_else(|| across(first, &Vec3::ith(first.iamin(), 1.0)));
    axes.extend(
        plane
            .into_iter()
            .flat_map(|plane| units.iter().filter_map(move |e| across(&plane, e)).chain([plane])),
    );
    // The edges themselves cut off the tips of slivers, which the allowance for rounding would draw
    // out.
    axes.extend(units);
    axes
}

/// Scaling first keeps the square of a short vector from underflowing.
fn unit(v: &Vec3) -> Option<Vec3> {
    Some(v.amax()).filter(|&largest| largest > 0.0).map(|largest| (v / largest).normalize())
}

/// The unit normal of two unit vectors. The plain cross product tilts by ε over their angle. Their
/// difference is all but exact, so with that in the place of one, the normal is square to both
/// within ε.
fn across(e: &Vec3, f: &Vec3) -> Option<Vec3> {
    let apart = if e.dot(f) < 0.0 { f + e } else { f - e };
    let normal = unit(&e.cross(&apart))?;
    unit(&(normal - e * normal.dot(e)))
}
