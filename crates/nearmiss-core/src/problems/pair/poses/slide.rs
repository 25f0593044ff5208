//! B sliding towards A in a straight line, from far outside.

use nearmiss_geometry::{Mesh, Pose, Vec3, rounding_slack};
use nearmiss_oracle::PairOracle;

use crate::random::Stream;
use nearmiss_formats::SceneError;

/// Two meshes and their oracle.
pub(super) struct Pair<'a> {
    pub(super) a: &'a Mesh,
    pub(super) b: &'a Mesh,
    pub(super) oracle: PairOracle<'a>,
    /// The smaller diagonal, of which gaps and steps are fractions.
    pub(super) unit: f64,
}

/// The line that B follows: it keeps the rotation of `turned`, and its point `from` heads for A's
/// point `to`.
#[derive(Clone, Copy)]
pub(super) struct Course {
    pub(super) turned: Pose,
    pub(super) direction: Vec3,
    pub(super) from: Vec3,
    pub(super) to: Vec3,
}

impl<'a> Pair<'a> {
    pub(super) fn new(a: &'a Mesh, b: &'a Mesh) -> Result<Self, SceneError> {
        let unit = a.diagonal().min(b.diagonal());
        if unit == 0.0 {
            return Err(SceneError::new(
                "a mesh is a single point, so a fraction of its diagonal is no length; use uniform \
                 poses, or a file",
            ));
        }
        Ok(Self { a, b, oracle: PairOracle::new(a, b), unit })
    }

    /// A distance between a point in each box at which the meshes are more than `gap` apart.
    fn run_up(&self, gap: f64) -> f64 {
        1.25 * (self.a.diagonal() + self.b.diagonal()) + gap.max(0.0) * self.unit
    }

    /// A length that covers the rounding in a slide to `gap`: the oracle's own slack at the start.
    pub(super) fn slack(&self, gap: f64) -> f64 {
        rounding_slack(2.0 * (self.a.reach() + self.b.reach()) + self.run_up(gap))
    }

    /// Where B first comes within `gap` of A, or for a negative gap, that far past first contact.
    /// `None` if it passes by.
    pub(super) fn slide(&self, course: &Course, gap: f64) -> Result<Option<Pose>, SceneError> {
        let Course { turned, direction, from, to } = course;
        let start =
            turned.with_translation(to - turned.apply(from) - direction * self.run_up(gap))?;
        let travel = self.oracle.approach(&start, direction, gap.max(0.0) * self.unit);
        travel
            .map(|travel| shifted(&start, direction * (travel - gap.min(0.0) * self.unit)))
            .transpose()
    }
}

pub(super) fn shifted(pose: &Pose, shift: Vec3) -> Result<Pose, SceneError> {
    Ok(pose.with_translation(pose.translation() + shift)?)
}

/// A random point of a random triangle. A course from one such point to another cannot miss.
pub(super) fn surface_point(mesh: &Mesh, stream: &mut Stream) -> Vec3 {
    let [a, b, c] = mesh.triangle((stream.fraction() * mesh.triangle_count() as f64) as u32);
    let (out, across) = (stream.fraction().sqrt(), stream.fraction());
    a + ((b - a) + (c - b) * across) * out
}
