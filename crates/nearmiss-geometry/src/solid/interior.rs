//! Whether a point is inside some shells.

use super::shells::SHEET;
use crate::volume::Aabb;
use crate::{Mesh, Pose, Vec3, rounding_slack};

/// How the triangles of [`Shells`](super::Shells) make a solid. It holds indices, and no
/// coordinates.
///
/// A point is within a shell if that winds around it at all, so a fold that turns a bit of it
/// inside out is solid too. It is inside if it is within more solid shells than cavities.
#[derive(Debug, Clone, PartialEq)]
pub struct Interior {
    /// For each triangle. Empty if all are one shell.
    pub(super) shell_of: Vec<u32>,
    pub(super) is_cavity: Vec<bool>,
}

impl Interior {
    /// Whether a point is inside the shells' mesh at a pose. If it may be, `cast` is called. That
    /// must report each posed triangle that a ray straight up may cross, with its
    /// [`upward_crossing`](super::upward_crossing).
    #[inline]
    pub fn holds(
        &self,
        mesh: &Mesh,
        pose: &Pose,
        point: &Vec3,
        cast: impl FnOnce(&mut dyn FnMut(u32, i32)),
    ) -> bool {
        let (local, slack) =
            (pose.inverse().apply(point), rounding_slack(mesh.reach() + pose.translation().norm()));
        mesh.bounds().grown(slack).overlaps(&Aabb { min: local, max: local }) && self.encloses(cast)
    }

    pub(super) fn encloses(&self, cast: impl FnOnce(&mut dyn FnMut(u32, i32))) -> bool {
        let (mut winding, mut crossed) = (0, Vec::new());
        cast(&mut |id, crossing| match self.shell_of.get(id as usize) {
            None => winding += crossing,
            Some(&shell) => crossed
                .extend((shell != SHEET && crossing != 0).then_some((shell as usize, crossing))),
        });
        crossed.sort_unstable();
        let around = crossed
            .chunk_by(|a, b| a.0 == b.0)
            .filter(|own| own.iter().map(|it| it.1).sum::<i32>() != 0);
        winding != 0
            || around.map(|own| if self.is_cavity[own[0].0] { -1 } else { 1 }).sum::<i32>() > 0
    }

    /// The heap bytes that it holds.
    pub fn memory_bytes(&self) -> usize {
        size_of_val(&*self.shell_of) + size_of_val(&*self.is_cavity)
    }
}

/// A point that is inside if this one is, given its nearest point of the boundary.
///
/// The point itself may lie in the slit that rounding leaves between two shells that abut. The
/// other is off any plane that a person would draw.
#[inline]
pub fn spot_beside(point: &Vec3, nearest: &Vec3) -> Vec3 {
    point + Vec3::new(0.271_828_183, 0.314_159_265, 0.141_421_356) * (point - nearest).norm()
}
