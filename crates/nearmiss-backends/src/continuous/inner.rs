//! A backend for rigid meshes, at work inside one for motions.

use std::sync::Arc;

use nearmiss_core::{Configured, Meshes, Posable, PosableScratch, Probe, Query, Unsupported};
use nearmiss_geometry::moving::Body;
use nearmiss_geometry::{Mesh, Pose};

/// Its structure for the cores of two bodies, whose answers are of type `A`.
pub(super) struct Inner<A> {
    structure: Posable<A>,
    cores: [Arc<Mesh>; 2],
}

impl<A: Default + 'static> Inner<A> {
    pub(super) fn build(
        backend: &Configured,
        query: Query,
        [a, b]: [&Body; 2],
        seed: u64,
    ) -> Result<Self, Unsupported> {
        let structure = Posable::build(backend, Meshes::rigid(a.core(), b.core(), query, seed))?;
        Ok(Self { structure, cores: [a.core().clone(), b.core().clone()] })
    }

    pub(super) fn memory_bytes(&self) -> usize {
        self.structure.memory_bytes()
    }

    #[inline]
    pub(super) fn ask(
        &self,
        pose: &Pose,
        scratch: &mut PosableScratch,
        probe: &mut impl Probe,
    ) -> A {
        self.structure.ask([&self.cores[0], &self.cores[1]], pose, false, scratch, probe)
    }
}
