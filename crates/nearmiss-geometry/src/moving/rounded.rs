//! Spheres, capsules and lozenges: a point, a segment and a rectangle, each grown by a radius.

use serde::{Deserialize, Serialize};

use super::Contact;
use super::axes::thorough;
use crate::{
    Pose, Triangle, Vec3, Witness, closest_point_on_triangle, rounding_slack, segment,
    triangle_distance,
};

/// Even a tangent approach halves its distance in time with every step, so this many exhaust an
/// `f64`.
const MOST_STEPS: usize = 100;

/// The points within a radius of a flat convex core.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Rounded {
    /// In order around the core. Only the first `count` are used.
    corners: [Vec3; 4],
    count: u8,
    radius: f64,
}

impl Rounded {
    /// A sphere.
    pub fn sphere(centre: Vec3, radius: f64) -> Self {
        Self { corners: [centre; 4], count: 1, radius }
    }

    /// A capsule around the segment between two ends.
    pub fn capsule([p, q]: [Vec3; 2], radius: f64) -> Self {
        Self { corners: [p, q, q, q], count: 2, radius }
    }

    /// A lozenge around the rectangle, or any parallelogram, that has two edges from one corner.
    pub fn lozenge(corner: Vec3, [u, v]: [Vec3; 2], radius: f64) -> Self {
        Self { corners: [corner, corner + u, corner + u + v, corner + v], count: 4, radius }
    }

    /// A triangle with a thickness.
    #[doc(hidden)]
    pub fn triangle([a, b, c]: Triangle, radius: f64) -> Self {
        Self { corners: [a, b, c, c], count: 3, radius }
    }

    /// The corners of the core.
    #[inline]
    pub fn corners(&self) -> &[Vec3] {
        &self.corners[..self.count as usize]
    }

    /// How far the surface is from the core.
    #[inline]
    pub fn radius(&self) -> f64 {
        self.radius
    }

    /// The same shape at a pose.
    #[inline]
    pub fn posed(&self, pose: &Pose) -> Self {
        Self { corners: self.corners.map(|corner| pose.apply(&corner)), ..*self }
    }

    #[inline]
    fn shifted(&self, by: &Vec3) -> Self {
        Self { corners: self.corners.map(|corner| corner + by), ..*self }
    }

    /// One or two triangles that make up the core. For a point or a segment it has no area.
    pub(super) fn faces(&self) -> impl Iterator<Item = Triangle> + Clone {
        let [a, b, c, d] = self.corners;
        [[a, b, c], [a, c, d]].into_iter().take(if self.count == 4 { 2 } else { 1 })
    }

    /// The closest points of the two cores. The shapes meet if these are within the sum of the
    /// radii.
    pub fn between_cores(&self, other: &Self) -> Witness {
        let ([p, p1, ..], [q, q1, ..]) = (self.corners, other.corners);
        match (self.count, other.count) {
            (1, 1) => Witness::between(p, q),
            (2, 1) => Witness::between(segment::closest_point(&p, &(p1 - p), &q), q),
            (2, 2) => segment::between(&p, &(p1 - p), &q, &(q1 - q)),
            (_, 1) => nearest(
                self.faces().map(|face| Witness::between(closest_point_on_triangle(&face, &q), q)),
            ),
            (1, _) => {
                let Witness { distance, on_a, on_b } = other.between_cores(self);
                Witness { distance, on_a: on_b, on_b: on_a }
            }
            _ => nearest(
                self.faces().flat_map(|a| other.faces().map(move |b| triangle_distance(&a, &b))),
            ),
        }
    }

    /// Whether `other` touches this shape at any time while it moves by `shift`.
    ///
    /// It does if this core comes within the sum of the radii of the other core's sweep. A point
    /// sweeps a segment, a segment a parallelogram, and a rectangle a parallelepiped, or a hexagon
    /// in its own plane.
    pub fn is_touched_by(&self, other: &Self, shift: &Vec3) -> bool {
        let near = |a: &Self, b: &Self| a.between_cores(b).distance <= self.radius + other.radius;
        let (corners, end) = (other.corners(), other.shifted(shift));
        let side = |i: usize| {
            let j = (i + 1) % corners.len();
            Self {
                corners: [corners[i], corners[j], end.corners[j], end.corners[i]],
                count: 4,
                radius: 0.0,
            }
        };
        match corners {
            [centre] => near(self, &Self::capsule([*centre, end.corners[0]], 0.0)),
            [_, _] => near(self, &side(0)),
            // A core that meets no face of the sweep may lie inside it. The other then passes over
            // each corner.
            _ => {
                near(self, other)
                    || near(self, &end)
                    || (0..corners.len()).any(|i| near(self, &side(i)))
                    || near(&Self::capsule([self.corners[0], self.corners[0] - shift], 0.0), other)
            }
        }
    }

    /// The first contact with `other` while it moves by `shift`.
    ///
    /// The distance between the cores is convex in time, so Newton's method approaches its first
    /// root from before. Each step is the time that a slab between them takes to close, so rounding
    /// cannot make it pass the root.
    pub fn first_contact(&self, other: &Self, shift: &Vec3) -> Option<Contact> {
        let reach = |shape: &Self| {
            shape.corners().iter().map(Vec3::norm).fold(0.0, f64::max) + shape.radius
        };
        self.first_contact_within(
            other,
            shift,
            rounding_slack(reach(self) + reach(other) + shift.norm()) / 4.0,
            1.0,
        )
    }

    /// The same for a search among many pairs. A contact after `limit` is none, and shapes that
    /// come within `rounding` touch.
    #[doc(hidden)]
    pub fn first_contact_within(
        &self,
        other: &Self,
        shift: &Vec3,
        rounding: f64,
        limit: f64,
    ) -> Option<Contact> {
        let radii = self.radius + other.radius;
        let mut contact = Contact { time: 0.0, point: Vec3::zeros(), normal: Vec3::zeros() };
        for _ in 0..MOST_STEPS {
            let moved = other.shifted(&(shift * contact.time));
            let Witness { distance, on_a, on_b } = self.between_cores(&moved);
            contact.point = if radii > 0.0 { on_a.lerp(&on_b, self.radius / radii) } else { on_a };
            if distance <= rounding {
                break;
            }
            let (width, normal) = self.widest_slab(
                &moved,
                (on_a - on_b) / distance,
                distance - (distance - radii).abs() / 64.0,
            );
            contact.normal = normal;
            let (gap, speed) = (width - radii, normal.dot(shift));
            if gap <= rounding {
                break;
            }
            if gap - rounding > speed * (limit - contact.time) {
                return None;
            }
            contact.time = (contact.time + gap / speed).min(limit);
        }
        Some(contact)
    }

    /// The width of a slab between the cores, and its unit normal towards this one.
    ///
    /// The direction of the closest points errs by their rounding over their distance, which on a
    /// large face may be more than the angle of approach. Unless its slab is `enough`, the normals
    /// of the edges and faces are tried too.
    fn widest_slab(&self, other: &Self, guess: Vec3, enough: f64) -> (f64, Vec3) {
        let slab = |normal: Vec3| {
            let least = |shape: &Self, way: Vec3| {
                shape.corners().iter().map(|it| it.dot(&way)).fold(f64::MAX, f64::min)
            };
            (least(self, normal) + least(other, -normal), normal)
        };
        let first = slab(guess);
        if first.0 >= enough {
            return first;
        }
        let edges_of = |Self { corners: [a, b, c, _], .. }: &Self| [b - a, c - b, a - c];
        let edges = [edges_of(self), edges_of(other)];
        let from_edges = edges
            .as_flattened()
            .iter()
            .filter_map(|edge| edge.cross(&guess.cross(edge)).try_normalize(0.0));
        let normals = thorough(edges.as_flattened()).into_iter().chain(from_edges);
        let slabs = normals.map(|normal| slab(normal * 1.0_f64.copysign(normal.dot(&guess))));
        slabs.fold(first, |widest, next| if next.0 > widest.0 { next } else { widest })
    }
}

fn nearest(witnesses: impl Iterator<Item = Witness>) -> Witness {
    witnesses
        .fold(Witness::NONE, |best, next| if next.distance < best.distance { next } else { best })
}
