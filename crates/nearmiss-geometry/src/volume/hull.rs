//! The convex hull of points, by Quickhull (Barber, Dobkin and Huhdanpaa 1996).
//!
//! Visibility is decided by exact predicates, so the faces that a point sees always form a disc.

use crate::predicates::{Plane, are_collinear, orient3d};
use crate::{Triangle, Vec3};

struct Face {
    corners: [usize; 3],
    /// The face across the edge that starts at each corner.
    neighbours: [usize; 3],
    /// Points above this face that no other face has claimed.
    outside: Vec<usize>,
    buried: bool,
}

/// The corners of the convex hull of some points. If they span no volume, all of them.
pub fn extreme_points(points: Vec<Vec3>) -> Vec<Vec3> {
    let mut corners = distinct(convex_hull(points.clone()).map_or(points, Vec::into_flattened));
    corners.shrink_to_fit();
    corners
}

pub(crate) fn distinct(mut points: Vec<Vec3>) -> Vec<Vec3> {
    points.sort_unstable_by(|p, q| {
        p.x.total_cmp(&q.x).then(p.y.total_cmp(&q.y)).then(p.z.total_cmp(&q.z))
    });
    points.dedup();
    points
}

/// The outward faces of the hull. `None` if the points span no volume.
pub(crate) fn convex_hull(points: Vec<Vec3>) -> Option<Vec<Triangle>> {
    let points = distinct(points);
    let [a, b, c, d] = tetrahedron(&points)?;
    let faces = [
        ([a, c, b], [3, 2, 1]),
        ([a, b, d], [0, 2, 3]),
        ([b, c, d], [0, 3, 1]),
        ([c, a, d], [0, 1, 2]),
    ];
    let mut hull = Hull {
        faces: faces
            .map(|(corners, neighbours)| Face {
                corners,
                neighbours,
                outside: vec![],
                buried: false,
            })
            .into(),
        orphans: (0..points.len()).filter(|point| ![a, b, c, d].contains(point)).collect(),
        face_from: vec![0; points.len()],
        pending: Vec::new(),
        points,
    };
    hull.adopt(0);
    let mut next = 0;
    while next < hull.faces.len() {
        hull.grow_over(next);
        next += 1;
    }
    Some(
        hull.faces
            .iter()
            .filter(|face| !face.buried)
            .map(|face| face.corners.map(|i| hull.points[i]))
            .collect(),
    )
}

/// Four far-flung points, the last above the plane of the others.
fn tetrahedron(points: &[Vec3]) -> Option<[usize; 4]> {
    let last = points.len().checked_sub(1)?;
    let (a, b) = (points[0], points[last]);
    let c = highest(0..last, |i| (b - a).cross(&(points[i] - a)).norm_squared())?;
    // The furthest as far as rounding can tell, or failing that any.
    let c = [c].into_iter().chain(0..last).find(|&i| !are_collinear(&a, &b, &points[i]))?;
    let normal = (b - a).cross(&(points[c] - a));
    let d = highest(0..last, |i| normal.dot(&(points[i] - a)).abs())?;
    let d =
        [d].into_iter().chain(0..last).find(|&i| orient3d(&a, &b, &points[c], &points[i]) != 0)?;
    match orient3d(&a, &b, &points[c], &points[d]) {
        1 => Some([0, last, c, d]),
        _ => Some([last, 0, c, d]),
    }
}

fn highest(points: impl Iterator<Item = usize>, height: impl Fn(usize) -> f64) -> Option<usize> {
    points.map(|i| (i, height(i))).max_by(|a, b| a.1.total_cmp(&b.1)).map(|(i, _)| i)
}

struct Hull {
    points: Vec<Vec3>,
    faces: Vec<Face>,
    /// Points whose face has just been buried.
    orphans: Vec<usize>,
    /// For a point of the horizon, the new face whose base starts there.
    face_from: Vec<usize>,
    pending: Vec<usize>,
}

impl Hull {
    /// Hands each orphan to a face from `first` on that it lies above. The rest are inside.
    fn adopt(&mut self, first: usize) {
        for face in &mut self.faces[first..] {
            let [a, b, c] = face.corners.map(|i| &self.points[i]);
            let plane = Plane::through(a, b, c);
            face.outside.extend(
                self.orphans.extract_if(.., |&mut point| plane.side(&self.points[point]) > 0),
            );
        }
        self.orphans.clear();
    }

    /// Adds the point that is highest above a face: buries what it sees, and roofs the horizon.
    fn grow_over(&mut self, start: usize) {
        let [a, b, c] = self.faces[start].corners.map(|i| self.points[i]);
        let normal = (b - a).cross(&(c - a));
        let outside = self.faces[start].outside.iter().copied();
        let Some(apex) = highest(outside, |i| normal.dot(&(self.points[i] - a))) else { return };

        let first_new = self.faces.len();
        self.bury(start);
        while let Some(face) = self.pending.pop() {
            for edge in 0..3 {
                let (across, corners) =
                    (self.faces[face].neighbours[edge], self.faces[face].corners);
                if self.faces[across].buried {
                    continue;
                }
                let [a, b, c] = self.faces[across].corners.map(|i| &self.points[i]);
                if orient3d(a, b, c, &self.points[apex]) > 0 {
                    self.bury(across);
                    continue;
                }
                let (from, to, new) = (corners[edge], corners[(edge + 1) % 3], self.faces.len());
                let back =
                    self.faces[across].corners.iter().take_while(|&&corner| corner != to).count();
                self.faces[across].neighbours[back] = new;
                self.face_from[from] = new;
                let neighbours = [across, 0, 0];
                self.faces.push(Face {
                    corners: [from, to, apex],
                    neighbours,
                    outside: vec![],
                    buried: false,
                });
            }
        }
        for new in first_new..self.faces.len() {
            let following = self.face_from[self.faces[new].corners[1]];
            self.faces[new].neighbours[1] = following;
            self.faces[following].neighbours[2] = new;
        }
        self.orphans.retain(|&point| point != apex);
        self.adopt(first_new);
    }

    fn bury(&mut self, face: usize) {
        self.faces[face].buried = true;
        self.orphans.extend(std::mem::take(&mut self.faces[face].outside));
        self.pending.push(face);
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};

    use super::*;

    #[test]
    fn the_hull_is_closed_and_no_point_is_outside_it() {
        let mut rng = ChaCha8Rng::seed_from_u64(3);
        for grid in [2, 4, 1000].repeat(20) {
            let points: Vec<Vec3> = (0..80)
                .map(|_| Vec3::from_fn(|_, _| f64::from(rng.random_range(0..=grid))))
                .collect();
            let faces = convex_hull(points.clone()).unwrap();
            assert_eq!(
                faces.iter().map(|[a, b, c]| (b - a).cross(&(c - a))).sum::<Vec3>(),
                Vec3::zeros()
            );
            assert!(faces.len() >= 4);
            assert!(faces.iter().all(|[a, b, c]| points.iter().all(|p| orient3d(a, b, c, p) <= 0)));
        }
    }

    #[test]
    fn flat_points_have_no_hull() {
        assert!(
            convex_hull(vec![Vec3::zeros(), Vec3::x(), Vec3::y(), Vec3::x() + Vec3::y()]).is_none()
        );
        assert!(convex_hull(vec![Vec3::x(); 3]).is_none());
    }
}
