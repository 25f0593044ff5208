//! Pairs of meshes, each with a structure of the chosen backend.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::phase::NarrowPhase;
use nearmiss_core::{Configured, Probe, Unsupported};
use nearmiss_geometry::{ContactPoint, Manifold, Mesh, Pose, triangles_intersect};

/// One mesh of a pair.
#[derive(Clone, Copy)]
pub(crate) struct Side<'a> {
    /// Objects that share a shape share its structures.
    pub(crate) shape: usize,
    pub(crate) mesh: &'a Mesh,
    /// How often it has deformed. A rigid mesh never has.
    pub(crate) frame: u64,
    pub(crate) pose: &'a Pose,
}

struct Prepared {
    narrow: NarrowPhase,
    /// Those that it was last brought up to.
    frames: [u64; 2],
}

pub(crate) struct MeshPairs {
    backend: Configured,
    seed: u64,
    /// By the two shapes, the lower first.
    prepared: HashMap<[usize; 2], Prepared>,
    manifold: Manifold,
}

impl MeshPairs {
    pub(crate) fn new(backend: Configured, seed: u64) -> Self {
        Self { backend, seed, prepared: HashMap::new(), manifold: Manifold::default() }
    }

    pub(crate) fn memory_bytes(&self) -> usize {
        self.prepared.values().map(|prepared| prepared.narrow.memory_bytes()).sum()
    }

    pub(crate) fn forget(&mut self, shape: usize) {
        self.prepared.retain(|shapes, _| !shapes.contains(&shape));
    }

    /// Builds for two shapes, the lower first, unless that is done.
    pub(crate) fn prepare(&mut self, sides: [Side; 2]) -> Result<(), Unsupported> {
        if let Entry::Vacant(place) = self.prepared.entry(sides.map(|side| side.shape)) {
            let (meshes, frames) = (sides.map(|side| side.mesh), sides.map(|side| side.frame));
            let narrow = NarrowPhase::build(
                &self.backend,
                meshes,
                frames.map(|frame| frame > 0),
                self.seed,
            )?;
            place.insert(Prepared { narrow, frames });
        }
        Ok(())
    }

    /// Whether the meshes meet. Pushes their contacts in the world's frame, if the backend gives
    /// any.
    ///
    /// With `only`, just that pair of triangles is tested, and the backend is not asked.
    pub(crate) fn test(
        &mut self,
        [a, b]: [Side; 2],
        (first_only, only): (bool, Option<[u32; 2]>),
        probe: &mut impl Probe,
        found: &mut Vec<ContactPoint>,
    ) -> Result<bool, Unsupported> {
        let before = found.len();
        if a.shape > b.shape {
            let hit = self.test([b, a], (first_only, only.map(|[i, j]| [j, i])), probe, found)?;
            found[before..].iter_mut().for_each(|contact| *contact = contact.swapped());
            return Ok(hit);
        }
        self.prepare([a, b])?;
        let Some(prepared) = self.prepared.get_mut(&[a.shape, b.shape]) else { return Ok(false) };
        let (meshes, pose) = ([a.mesh, b.mesh], a.pose.inverse().after(b.pose));
        if let Some(([i, j], connectivity)) = only.zip(prepared.narrow.connectivity()) {
            probe.triangle_tests(1);
            if triangles_intersect(&a.mesh.triangle(i), &pose.apply_triangle(&b.mesh.triangle(j))) {
                self.manifold.derive(meshes, connectivity.each_ref(), &pose, &[[i, j]], found);
            }
        } else {
            if std::mem::replace(&mut prepared.frames, [a.frame, b.frame]) != prepared.frames {
                prepared.narrow.update(meshes)?;
            }
            if let Some(hit) = prepared.narrow.ask(meshes, &pose, first_only, probe, found) {
                return Ok(hit);
            }
        }
        found[before..].iter_mut().for_each(|contact| *contact = contact.posed(a.pose));
        Ok(found.len() > before)
    }
}
