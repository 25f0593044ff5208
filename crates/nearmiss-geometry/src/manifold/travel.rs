//! How far A must move along a direction until a contact is gone.
//!
//! Seen along that direction, a triangle of A and one of B overlap in a polygon, over which the
//! travel at which they meet is linear. As A moves, the curve in which the meshes cross passes from
//! such a polygon to its neighbours. The walk follows it from the pairs that meet now, through all
//! with a travel above zero. The greatest travel is the depth, if the last two faces look at each
//! other. If they do not, the curve ends because one body has swallowed the other.

use std::collections::HashSet;

use super::Connectivity;
use crate::polygon::{perpendicular, sides};
use crate::{Mat3, Mesh, Pose, Triangle, Vec3};

/// A triangle is seen edge-on if the cosine between its normal and the direction is below this.
const EDGE_ON: f64 = 1e-7;

/// Two meshes at a pose.
pub(super) struct Surfaces<'a> {
    pub(super) meshes: [&'a Mesh; 2],
    pub(super) connectivity: [&'a Connectivity; 2],
    pub(super) pose: &'a Pose,
    /// The rounding of their coordinates.
    pub(super) tolerance: f64,
}

impl Surfaces<'_> {
    pub(super) fn has_sheet(&self) -> bool {
        self.connectivity.iter().any(|side| side.is_sheet)
    }

    /// Whether both triangles of a pair lie along a direction.
    pub(super) fn slide_along(&self, pair: [u32; 2], direction: &Vec3) -> bool {
        let normals = self.triangles(pair).map(|[p, q, r]| (q - p).cross(&(r - p)));
        normals.iter().all(|normal| normal.dot(direction).abs() <= EDGE_ON * normal.norm())
    }

    /// In A's frame.
    #[inline]
    pub(super) fn triangles(&self, pair: [u32; 2]) -> [Triangle; 2] {
        let [a, b] =
            [0, 1].map(|side| self.connectivity[side].triangle(self.meshes[side], pair[side]));
        [a, self.pose.apply_triangle(&b)]
    }
}

/// How a curve ends.
#[derive(PartialEq)]
pub(super) enum End {
    /// The surfaces part, after this travel.
    Parted(f64),
    /// What stuck out of the other body has gone back in.
    Swallowed,
}

/// A corner of a polygon, and the edge that leaves it: that of A or of B which starts at a corner
/// of its triangle.
type Corner = (Vec3, Option<(usize, usize)>);

#[derive(Debug, Default)]
pub(super) struct Walk {
    seen: HashSet<[u32; 2]>,
    waiting: Vec<[u32; 2]>,
    polygon: Vec<Corner>,
    spare: Vec<Corner>,
}

impl Walk {
    /// `None` unless the curve ends within `limit`. If it is closed, it must not slide that far
    /// either.
    pub(super) fn follow(
        &mut self,
        surfaces: &Surfaces,
        seeds: impl Iterator<Item = [u32; 2]>,
        direction: &Vec3,
        (limit, is_closed): (f64, bool),
    ) -> Option<End> {
        let right = perpendicular(direction);
        let view = Mat3::from_rows(
            &[right, direction.cross(&right), *direction].map(|axis| axis.transpose()),
        );
        self.waiting.clear();
        self.waiting.extend(seeds);
        self.seen.clear();
        self.seen.extend(&self.waiting);
        // Sides that only slide along each other hold nothing back. They count only where there is
        // nothing else, as on a blade.
        let [mut parting, mut swallowing, mut sliding] = [None::<f64>; 3];
        while let Some(pair) = self.waiting.pop() {
            let triangles = surfaces.triangles(pair).map(|it| it.map(|corner| view * corner));
            let normals = triangles.map(|[p, q, r]| (q - p).cross(&(r - p)));
            self.overlap(triangles, normals, surfaces.tolerance);
            let Some(most) = self.polygon.iter().map(|(corner, _)| corner.z).reduce(f64::max)
            else {
                continue;
            };
            let [a, b] = surfaces.connectivity;
            let greatest =
                match (a.is_sheet || normals[0].z < 0.0) && (b.is_sheet || normals[1].z > 0.0) {
                    _ if is_closed && most >= limit => return None,
                    _ if !self.has_area(surfaces.tolerance) => &mut sliding,
                    _ if most >= limit => return None,
                    true => &mut parting,
                    false => &mut swallowing,
                };
            *greatest = Some(greatest.map_or(most, |known| known.max(most)));
            for (side, corner) in self.polygon.iter().filter_map(|&(_, edge)| edge) {
                let mut next = pair;
                next[side] = surfaces.connectivity[side].neighbour(pair[side], corner);
                self.waiting.extend(self.seen.insert(next).then_some(next));
            }
        }
        match swallowing {
            Some(last) if parting.is_none_or(|depth| last > depth + surfaces.tolerance) => {
                Some(End::Swallowed)
            }
            _ => parting.or(sliding).filter(|&depth| depth < limit).map(End::Parted),
        }
    }

    /// Leaves in `polygon` where two triangles overlap along z with B's ahead, and as z the travel
    /// at which they meet.
    fn overlap(&mut self, triangles: [Triangle; 2], normals: [Vec3; 2], tolerance: f64) {
        let cosines = normals.map(|normal| normal.z.abs() / normal.norm().max(f64::MIN_POSITIVE));
        let flat = usize::from(cosines[1] > cosines[0]);
        self.polygon.clear();
        if cosines[flat] < EDGE_ON {
            return;
        }
        let (corners, normal) = (triangles[flat], normals[flat]);
        self.polygon
            .extend((0..3).map(|corner| (triangles[1 - flat][corner], Some((1 - flat, corner)))));
        for (corner, (from, to)) in sides(&corners).enumerate() {
            let outward = Vec3::new(to.y - from.y, from.x - to.x, 0.0) * normal.z.signum();
            let growth = tolerance / 4.0 * outward.norm();
            self.clip(|point| outward.dot(&(point - from)) - growth, Some((flat, corner)));
        }
        let per_height = if flat == 0 { normal.z.recip() } else { -normal.z.recip() };
        self.polygon
            .iter_mut()
            .for_each(|(point, _)| point.z = normal.dot(&(*point - corners[0])) * per_height);
        self.clip(|point| -point.z - tolerance, None);
    }

    fn clip(&mut self, height: impl Fn(&Vec3) -> f64, edge: Option<(usize, usize)>) {
        self.spare.clear();
        for (&(from, own), (to, _)) in sides(&self.polygon) {
            let (here, there) = (height(&from), height(to));
            self.spare.extend((here <= 0.0).then_some((from, own)));
            if (here <= 0.0) != (there <= 0.0) {
                self.spare.push((
                    from + (to - from) * (here / (here - there)),
                    if here <= 0.0 { edge } else { own },
                ));
            }
        }
        std::mem::swap(&mut self.polygon, &mut self.spare);
    }

    fn has_area(&self, tolerance: f64) -> bool {
        let (origin, mut area, mut length) = (self.polygon[0].0, 0.0, 0.0);
        for ((from, _), (to, _)) in sides(&self.polygon) {
            area += (from - origin).xy().perp(&(to - origin).xy());
            length += (to - from).xy().abs().sum();
        }
        area.abs() > 2.0 * tolerance * length
    }
}
