//! What every backend on two meshes has, whatever it is asked.

use nearmiss_geometry::volume::Outline;
use nearmiss_geometry::{Mesh, Pose};

use crate::{Backend, Picture, Query, Unsupported};

/// The two meshes of a scene, as they are now.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Meshes<'a> {
    /// The mesh that stays.
    pub a: &'a Mesh,
    /// The mesh that is posed.
    pub b: &'a Mesh,
    /// Whether A's vertices move from sample to sample, and whether B's do. The triangles' indices
    /// never change.
    pub deform: [bool; 2],
    /// What the model will be asked, so that it need not prepare for more.
    pub query: Query,
    /// The source of any randomness.
    pub seed: u64,
}

impl<'a> Meshes<'a> {
    /// Two meshes that do not deform.
    #[doc(hidden)]
    pub fn rigid(a: &'a Mesh, b: &'a Mesh, query: Query, seed: u64) -> Self {
        Self { a, b, deform: [false; 2], query, seed }
    }
}

/// A backend that prepares two meshes, and is then asked about many poses.
pub trait PairBackend: Backend {
    /// What is built. It owns all that the queries read, the geometry included.
    type Model: Send + Sync + 'static;

    /// Working space for one thread, kept from query to query so that none need allocate.
    type Scratch: Default + Send + 'static;

    /// Does all the work that does not depend on the pose. It may use rayon.
    fn build(&self, meshes: Meshes) -> Result<Self::Model, Unsupported>;

    /// Follows the meshes to another frame. Where one deforms, this precedes every query, the first
    /// included.
    fn update(&self, model: &mut Self::Model, meshes: Meshes) -> Result<(), Unsupported> {
        self.build(meshes).map(|rebuilt| *model = rebuilt)
    }

    /// The heap bytes that the model holds.
    fn memory_bytes(&self, model: &Self::Model) -> usize;

    /// Whether a query leaves knowledge in its scratch space for the next one. If so, the poses of
    /// a sequence are answered in order on one thread.
    fn remembers(&self) -> bool {
        false
    }

    /// Drops that knowledge. Called before every pose that does not follow from the one before.
    fn forget(&self, _scratch: &mut Self::Scratch) {}

    /// For the report: the images that a query at this pose compares. `None` if the method has
    /// none.
    fn picture(&self, _model: &Self::Model, _pose: &Pose) -> Option<Picture> {
        None
    }

    /// For the report: the volumes of A's tree at a depth, with those of any leaf above it. Empty
    /// if it has no tree.
    fn level(&self, _model: &Self::Model, _depth: u32) -> Vec<Outline> {
        Vec::new()
    }
}
