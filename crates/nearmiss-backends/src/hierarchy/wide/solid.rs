//! The trees as solids: what is inside, how far from the boundary, and which way is out.

use fearless_simd::Level;
use nearmiss_core::{Probe, Unsupported};
use nearmiss_geometry::solid::{Defect, Interior, Reading, Shells, Solid, spot_beside};
use nearmiss_geometry::{Mesh, Pose, Vec3, rounding_slack};

use super::forest::Forest;
use super::point::Side;
use super::{Effort, build};

/// What tells the inside of a solid whose boundary has a tree.
pub(super) struct Inside {
    interior: Interior,
    /// The tree of the shells, where those are not the boundary.
    shells: Option<Forest>,
}

impl Inside {
    /// With the shells, which are all the boundary that a test for contact needs.
    pub(super) fn of_shells(mesh: &Mesh) -> Result<(Mesh, Self), Defect> {
        Shells::of(mesh).map(|Shells { mesh, interior, .. }| (mesh, Self { interior, shells: None }))
    }

    /// With the boundary.
    pub(super) fn of_solid(effort: Effort, mesh: &Mesh) -> Result<(Mesh, Self), Defect> {
        let Solid { shells: Shells { mesh, interior, .. }, cut, .. } = Solid::of(mesh)?;
        Ok(match cut {
            None => (mesh, Self { interior, shells: None }),
            Some(cut) => (cut, Self { interior, shells: Some(build::owning(effort, vec![mesh])) }),
        })
    }

    pub(super) fn memory_bytes(&self) -> usize {
        self.interior.memory_bytes() + self.shells.as_ref().map_or(0, Forest::memory_bytes)
    }

    #[inline]
    pub(super) fn holds(&self, boundary: &Side, pose: &Pose, point: &Vec3, probe: &mut impl Probe) -> bool {
        let shells = self.shells.as_ref().map_or(*boundary, |forest| Side::of(boundary.level, forest, 0));
        self.interior.holds(shells.mesh, pose, point, |found| shells.cast(pose, point, probe, found))
    }

    /// The signed distance, and the nearest triangle of the boundary. `known` is another point with its signed distance.
    /// A near one bounds the search, and may settle the sign.
    #[inline]
    pub(super) fn read(
        &self,
        boundary: &Side,
        point: &Vec3,
        known: Option<(&Vec3, f64)>,
        probe: &mut impl Probe,
    ) -> (Reading, u32) {
        let slack = rounding_slack(boundary.forest.reach + point.norm());
        let (step, value) = known
            .map_or((f64::INFINITY, 0.0), |(other, value)| ((point - other).norm() * (1.0 + 1e-12) + slack, value));
        let (nearest, id) = boundary.nearest(point, value.abs() + step, probe);
        // If the empty balls around the two points overlap, no surface lies between them.
        let joined = value.abs() + (nearest - point).norm() > step && value.abs() > slack;
        let inside = if joined {
            value < 0.0
        } else {
            self.holds(boundary, &Pose::IDENTITY, &spot_beside(point, &nearest), probe)
        };
        (Reading::from_nearest(point, &nearest, inside), id)
    }
}

/// Exact signed distances from one mesh. The fields are sampled from it when they are built.
pub(crate) struct ExactField {
    level: Level,
    boundary: Forest,
    inside: Inside,
}

impl ExactField {
    /// `name` is what a refusal calls the mesh.
    pub(crate) fn new(effort: Effort, mesh: &Mesh, name: &str) -> Result<Self, Unsupported> {
        let (boundary, inside) =
            Inside::of_solid(effort, mesh).map_err(|defect| Unsupported::no_solid(name, &defect))?;
        Ok(Self { level: effort.level, boundary: build::owning(effort, vec![boundary]), inside })
    }

    /// `known` is another point with its signed distance, which speeds the search up if it is near.
    #[inline]
    pub(crate) fn read(&self, point: &Vec3, known: Option<(&Vec3, f64)>, probe: &mut impl Probe) -> Reading {
        self.inside.read(&Side::of(self.level, &self.boundary, 0), point, known, probe).0
    }

    pub(super) fn memory_bytes(&self) -> usize {
        self.boundary.memory_bytes() + self.inside.memory_bytes()
    }
}
