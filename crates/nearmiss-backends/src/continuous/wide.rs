//! `wide` on moving bodies. All its work is done by `nearmiss_collide::kernels`.

use nearmiss_collide::kernels::{Mesh, Workspace};
use nearmiss_core::{FirstContact, Probe, Touch, Unsupported};
use nearmiss_geometry::moving::{Body, Motion};

use crate::hierarchy::wide::Wide;

impl FirstContact for Wide {
    /// The cores, and their radii.
    type Model = ([Mesh; 2], [f64; 2]);
    type Scratch = Workspace;

    fn build(&self, a: &Body, b: &Body, _: u64) -> Result<Self::Model, Unsupported> {
        let core = |body: &Body| Mesh::new((**body.core()).clone());
        Ok((rayon::join(|| core(a), || core(b)).into(), [a.radius(), b.radius()]))
    }

    fn memory_bytes(&self, ([a, b], _): &Self::Model) -> usize {
        a.memory_bytes() + b.memory_bytes()
    }

    fn first_contact(
        &self,
        ([a, b], radii): &Self::Model,
        motion: &Motion,
        workspace: &mut Workspace,
        probe: &mut impl Probe,
    ) -> Option<Touch> {
        let arrival = workspace.first_contact([a, b], *radii, motion, probe)?;
        let touch = Touch::at(arrival.time);
        Some(arrival.point.map_or(touch.giving_up(true), |it| touch.placed(it, arrival.normal)))
    }
}
