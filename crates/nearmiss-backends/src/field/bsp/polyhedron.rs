//! A convex cell, kept as its corners.
//!
//! Each corner names the three planes that meet there, so two corners with two names in common are
//! the ends of an edge. A corner that lies on a cut counts as below it, which keeps that true.

use nearmiss_geometry::Vec3;

use super::Affine;

/// A point, with a bit for each of its planes.
type Corner = (Vec3, u128);

pub(super) struct Polyhedron {
    corners: Vec<Corner>,
    /// The bit that names the next cut.
    next: u128,
}

impl Polyhedron {
    /// How often a box may be cut before the names run out.
    pub(super) const MOST_CUTS: usize = u128::BITS as usize - 7;

    /// The box from the origin to `size`.
    pub(super) fn cuboid(size: Vec3) -> Self {
        let corner = |bits: usize| {
            (
                Vec3::from_fn(|k, _| size[k] * (bits >> k & 1) as f64),
                (0..3).map(|k| 1 << (2 * k + (bits >> k & 1))).sum(),
            )
        };
        Self { corners: (0..8).map(corner).collect(), next: 1 << 6 }
    }

    pub(super) fn corners(&self) -> impl ExactSizeIterator<Item = Vec3> + Clone {
        self.corners.iter().map(|(point, _)| *point)
    }

    pub(super) fn corner(&self, index: usize) -> Vec3 {
        self.corners[index % self.corners.len()].0
    }

    /// The least and the greatest value of a function within the cell.
    pub(super) fn range(&self, function: &Affine) -> [f64; 2] {
        self.corners()
            .map(|corner| function.at(&corner))
            .fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], x| [low.min(x), high.max(x)])
    }

    /// The two corners that lie furthest apart.
    pub(super) fn diameter(&self) -> [Vec3; 2] {
        let pairs = self
            .corners()
            .enumerate()
            .flat_map(|(index, a)| self.corners().take(index).map(move |b| [a, b]));
        pairs
            .max_by(|[a, b], [c, d]| (a - b).norm_squared().total_cmp(&(c - d).norm_squared()))
            .unwrap_or_default()
    }

    /// The parts on the negative and on the positive side of a plane.
    pub(super) fn halves(&self, plane: &Affine) -> [Self; 2] {
        let (mut low, mut high): (Vec<Corner>, Vec<Corner>) =
            self.corners.iter().partition(|(point, _)| plane.at(point) <= 0.0);
        let mut cut = Vec::new();
        for (from, names) in &low {
            for (to, others) in high.iter().filter(|(_, others)| (names & others).count_ones() == 2)
            {
                cut.push((
                    Vec3::lerp(from, to, plane.at(from) / (plane.at(from) - plane.at(to))),
                    names & others | self.next,
                ));
            }
        }
        low.extend(&cut);
        high.extend(&cut);
        [low, high].map(|corners| Self { corners, next: self.next << 1 })
    }
}
