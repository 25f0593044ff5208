//! A capsule around some triangles.

use super::{Sphere, Volume};
use crate::{Pose, Triangle, Vec3};

/// All that is within a radius of a segment.
#[derive(Debug, Clone, Copy)]
pub struct Capsule {
    /// The segment is centred on its origin, and lies along its x.
    pub pose: Pose,
    /// That of the segment.
    pub length: f64,
    /// The radius.
    pub radius: f64,
}

impl Capsule {
    /// The thinnest along the x of a frame, and then the shortest.
    pub fn fit(triangles: &[Triangle], frame: &Pose) -> Self {
        let inverse = frame.inverse();
        let points = || triangles.iter().flatten().map(|point| inverse.apply(point));
        let across: Vec<Triangle> =
            points().map(|point| [Vec3::new(0.0, point.y, point.z); 3]).collect();
        let (axis, radius) = Sphere::fit(across.iter(), ()).parts();
        let (mut low, mut high) = (f64::INFINITY, f64::NEG_INFINITY);
        for point in points() {
            let cap = (radius * radius - (point - axis).yz().norm_squared()).max(0.0).sqrt();
            (low, high) = (low.min(point.x + cap), high.max(point.x - cap));
        }
        let centre = Vec3::new(low.midpoint(high), axis.y, axis.z);
        let pose = frame.after(&Pose::IDENTITY.shifted(&centre));
        Self { pose, length: (high - low).max(0.0), radius }
    }
}
