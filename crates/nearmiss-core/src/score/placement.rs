//! Whether the points and the normals of answers are right.
//!
//! They are seldom unique: two flat faces touch at any of their points, and the middle of a slab is
//! as near to either side. So an answer that differs from the oracle's own is held to the geometry,
//! and any right one passes.

use nearmiss_geometry::Vec3;
use nearmiss_geometry::solid::Reading;
use nearmiss_oracle::SignedField;

/// A normal may be off by this many radians, and its length by this much.
pub(crate) const ANGLE_TOLERANCE: f64 = 1e-6;

/// How an answer's points and normals compare with the right ones. What it does not give is not
/// wrong.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Placement {
    /// A point is not where the answer says that it is.
    pub wrong_point: bool,
    /// A normal is none of the right ones.
    pub wrong_normal: bool,
    /// The angle to a right normal.
    pub normal_degrees: Option<f64>,
}

impl Placement {
    /// By the oracle's own normal. Within rounding of the surface, the way to it has no direction.
    pub(crate) fn of_readings(said: &Reading, is: &Reading, tolerance: f64) -> Self {
        Self::of_normal(angle(&said.normal, &is.normal).filter(|_| is.value.abs() > tolerance))
    }

    /// From the angle to a right normal.
    pub fn of_normal(radians: Option<f64>) -> Self {
        let wrong_normal = radians.is_some_and(|angle| angle > ANGLE_TOLERANCE);
        Self { wrong_point: false, wrong_normal, normal_degrees: radians.map(f64::to_degrees) }
    }
}

/// Whether a unit normal leads from a point to the boundary, within the point's signed distance.
pub(crate) fn leads_out(
    field: &SignedField,
    point: &Vec3,
    normal: &Vec3,
    signed: f64,
    tolerance: f64,
) -> bool {
    is_unit(normal) && field.read(&(point - normal * signed)).0.value.abs() <= 2.0 * tolerance
}

pub(crate) fn is_unit(normal: &Vec3) -> bool {
    (normal.norm() - 1.0).abs() <= ANGLE_TOLERANCE
}

/// `None` if either is zero. The arc cosine would lose half the digits of a small angle. A normal
/// that is no unit vector is as wrong as can be.
pub(crate) fn angle(said: &Vec3, is: &Vec3) -> Option<f64> {
    let known = [said, is].iter().all(|&normal| *normal != Vec3::zeros());
    known.then(|| {
        if is_unit(said) { said.cross(is).norm().atan2(said.dot(is)) } else { std::f64::consts::PI }
    })
}
