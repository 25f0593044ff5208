//! Any backend as the test between two meshes.

use nearmiss_core::{Configured, Meshes, Posable, PosableScratch, Probe, Query, Unsupported};
use nearmiss_geometry::{Connectivity, ContactPoint, Mesh, Pose};

/// Some backend's structure for two meshes.
pub(super) struct NarrowPhase {
    structure: Structure,
    scratch: PosableScratch,
    deform: [bool; 2],
    seed: u64,
}

enum Structure {
    Contacts(Posable<Vec<ContactPoint>>),
    Hits(Posable<bool>),
}

fn meshes([a, b]: [&Mesh; 2], deform: [bool; 2], query: Query, seed: u64) -> Meshes<'_> {
    let mut meshes = Meshes::rigid(a, b, query, seed);
    meshes.deform = deform;
    meshes
}

impl NarrowPhase {
    /// Prepares for the backend's contacts, or if it gives none for `intersect`.
    pub(super) fn build(
        backend: &Configured,
        pair: [&Mesh; 2],
        deform: [bool; 2],
        seed: u64,
    ) -> Result<Self, Unsupported> {
        let structure = match backend.answers(Query::Contacts) {
            true => Structure::Contacts(Posable::build(
                backend,
                meshes(pair, deform, Query::Contacts, seed),
            )?),
            false => Structure::Hits(Posable::build(
                backend,
                meshes(pair, deform, Query::Intersect, seed),
            )?),
        };
        Ok(Self { structure, scratch: PosableScratch::default(), deform, seed })
    }

    /// Follows the meshes that deform to another frame.
    pub(super) fn update(&mut self, pair: [&Mesh; 2]) -> Result<(), Unsupported> {
        match &mut self.structure {
            Structure::Contacts(inner) => {
                inner.update(meshes(pair, self.deform, Query::Contacts, self.seed))
            }
            Structure::Hits(inner) => {
                inner.update(meshes(pair, self.deform, Query::Intersect, self.seed))
            }
        }
    }

    /// Pushes the contacts; or if the backend has none, tells whether the meshes meet.
    pub(super) fn ask(
        &mut self,
        pair: [&Mesh; 2],
        pose: &Pose,
        first_only: bool,
        probe: &mut impl Probe,
        found: &mut Vec<ContactPoint>,
    ) -> Option<bool> {
        match &self.structure {
            Structure::Contacts(inner) => {
                found.extend(inner.ask(pair, pose, first_only, &mut self.scratch, probe))
            }
            Structure::Hits(inner) => {
                return Some(inner.ask(pair, pose, first_only, &mut self.scratch, probe));
            }
        }
        None
    }

    pub(super) fn memory_bytes(&self) -> usize {
        match &self.structure {
            Structure::Contacts(inner) => inner.memory_bytes(),
            Structure::Hits(inner) => inner.memory_bytes(),
        }
    }

    /// What its contacts are derived with, if they are.
    pub(super) fn connectivity(&self) -> Option<&[Connectivity; 2]> {
        if let Structure::Contacts(inner) = &self.structure { inner.connectivity() } else { None }
    }
}
