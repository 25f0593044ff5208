//! The trees as a solid: what is inside, how far from the boundary, and which way is out.

use nearmiss_geometry::solid::{Interior, Reading, spot_beside};
use nearmiss_geometry::{Pose, Probe, Vec3, rounding_slack};

use super::tree::Side;

/// Closed shells, which are all the boundary that a test for contact needs.
#[derive(Clone, Copy)]
pub(super) struct Inside<'a> {
    pub(super) shells: Side<'a>,
    pub(super) interior: &'a Interior,
    /// A vertex of each piece of the shells.
    pub(super) pieces: &'a [u32],
}

impl Inside<'_> {
    /// Whether the solid, as `pose` places it, holds a point.
    #[inline]
    pub(super) fn holds(&self, pose: &Pose, point: &Vec3, probe: &mut impl Probe) -> bool {
        self.interior.holds(self.shells.mesh, pose, point, |found| {
            self.shells.cast(pose, point, probe, found)
        })
    }
}

/// Shells, with the boundary of their union.
#[derive(Clone, Copy)]
pub(super) struct Solid<'a> {
    pub(super) inside: Inside<'a>,
    pub(super) boundary: Side<'a>,
    /// A vertex of each piece of the boundary.
    pub(super) pieces: &'a [u32],
}

impl Solid<'_> {
    /// The signed distance, and the nearest triangle of the boundary. `known` is another point with
    /// its signed distance. A near one bounds the search, and may settle the sign.
    #[inline]
    pub(super) fn read(
        &self,
        point: &Vec3,
        known: Option<(&Vec3, f64)>,
        probe: &mut impl Probe,
    ) -> (Reading, u32) {
        let slack = rounding_slack(2.0 * self.boundary.tree.reach + point.norm());
        let (step, value) = known.map_or((f64::INFINITY, 0.0), |(other, value)| {
            ((point - other).norm() * (1.0 + 1e-12) + slack, value)
        });
        let (nearest, id) = self.boundary.nearest(point, value.abs() + step, probe);
        // If the empty balls around the two points overlap, no surface lies between them.
        let joined = value.abs() + (nearest - point).norm() > step && value.abs() > slack;
        let inside = if joined {
            value < 0.0
        } else {
            self.inside.holds(&Pose::IDENTITY, &spot_beside(point, &nearest), probe)
        };
        (Reading::from_nearest(point, &nearest, inside), id)
    }
}
