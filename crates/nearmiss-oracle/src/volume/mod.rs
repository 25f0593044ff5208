//! The volume that two solids share, as a sum over pairs of faces.
//!
//! On an upright line a solid is a set of intervals, each with a top (s = 1) and a bottom (s = −1).
//! The length that two such sets share is −½ Σ sᵢsⱼ·|zᵢ − zⱼ|, over all pairs of their ends. So the
//! volume is the same sum over pairs of faces, of the integral of |zᵢ − zⱼ| where their shadows
//! overlap, and that has a closed form.
//!
//! Nothing is sampled, and each term is continuous in the coordinates. So faces that are coplanar,
//! upright or touching are no special case, and neither is containment.

mod polygon;

use nearmiss_geometry::solid::Solid;
use nearmiss_geometry::volume::Aabb;
use nearmiss_geometry::{Pose, Triangle, Vec3};

use crate::within::Run;
use polygon::Polygon;

/// What rounding may leave of a sum that should be zero, as a share of the sum of its terms' sizes.
const NOISE: f64 = 64.0 * f64::EPSILON;

/// The boundary of a solid, relative to the centre of its box.
pub struct Boundary {
    centre: Vec3,
    faces: Vec<Triangle>,
    shadows: Vec<(Aabb, u32)>,
    root: Run,
}

impl Boundary {
    /// Prepares a solid.
    pub fn of(solid: &Solid) -> Self {
        let centre = solid.boundary().bounds().centre();
        let faces: Vec<Triangle> = solid.faces().map(|face| face.map(|p| p - centre)).collect();
        let mut shadows: Vec<(Aabb, u32)> = faces.iter().map(shadow).zip(0..).collect();
        Self { centre, faces, root: Run::arrange(&mut shadows), shadows }
    }

    /// The volume in common with `other`, which `pose` places.
    pub fn common_volume(&self, other: &Self, pose: &Pose) -> f64 {
        let (shift, mut sum, mut size) = (pose.apply(&other.centre) - self.centre, 0.0, 0.0);
        for theirs in other.faces.iter().map(|face| face.map(|p| pose.rotate(&p) + shift)) {
            let mut part = 0.0;
            self.root.visit(&self.shadows, &shadow(&theirs), &mut |id| {
                let term = between(&self.faces[id as usize], &theirs);
                (part, size) = (part - term / 2.0, size + term.abs());
            });
            sum += part;
        }
        if sum > NOISE * size { sum } else { 0.0 }
    }
}

fn shadow(triangle: &Triangle) -> Aabb {
    Aabb::of(&triangle.map(|p| Vec3::new(p.x, p.y, 0.0)))
}

/// Twice the signed area of the shadow of a triangle.
fn turn(a: &Vec3, b: &Vec3, c: &Vec3) -> f64 {
    (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)
}

/// The volume between two triangles where one is above the other. Negative if one faces up and the
/// other down.
fn between(ours: &Triangle, [a, b, c]: &Triangle) -> f64 {
    let (facing, our_facing) = (turn(a, b, c), turn(&ours[0], &ours[1], &ours[2]));
    if facing == 0.0 || our_facing == 0.0 {
        return 0.0;
    }
    let (edges, sign) = ([(b, c), (c, a), (a, b)], facing.signum());
    let mut polygon = Polygon::from(ours);
    for (from, to) in edges {
        polygon = polygon.where_positive(|p| sign * turn(from, to, p));
        if polygon.corners().is_empty() {
            return 0.0;
        }
    }
    // A mean of the corners' heights stays between them, however steep the triangle.
    let gaps = polygon.map(|p| {
        let [u, v, w] = edges.map(|(from, to)| (sign * turn(from, to, p)).max(0.0));
        let rise =
            if u + v + w > 0.0 { (v * (b.z - a.z) + w * (c.z - a.z)) / (u + v + w) } else { 0.0 };
        Vec3::new(p.x, p.y, p.z - a.z - rise)
    });
    // Both integrals have the sign of our facing.
    sign * (gaps.where_positive(|p| p.z).integral_of_height()
        - gaps.where_positive(|p| -p.z).integral_of_height())
}
