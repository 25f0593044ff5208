//! One backend at work inside another, which chooses the poses.

use std::sync::Arc;

use nearmiss_geometry::{Mesh, Pose};

use crate::{Answer, Configured, Counters, PairScene, Probe, Query, Scene, Unsupported};

/// Answers one pose, and counts its work if given somewhere to do so.
pub(super) type Ask = dyn FnMut(&Pose, Option<&mut Counters>) -> Answer + Send;

/// The structure of some backend for two rigid meshes and one query.
#[derive(Clone)]
pub struct Posable {
    pub(super) memory_bytes: usize,
    pub(super) asker: Arc<dyn Fn() -> Box<Ask> + Send + Sync>,
}

impl Posable {
    /// Has `backend` prepare for a query of a pair scene.
    pub fn build(backend: &Configured, query: Query, [a, b]: [&Arc<Mesh>; 2], seed: u64) -> Result<Self, Unsupported> {
        let built = backend.build(query, &Scene::Pair(PairScene::new(a.clone(), b.clone(), [Pose::IDENTITY])), seed)?;
        built.posable().ok_or_else(|| Unsupported::because("the inner backend answers only whole scenes"))
    }

    /// The heap bytes that the structure holds.
    pub fn memory_bytes(&self) -> usize {
        self.memory_bytes
    }

    /// A way to ask it, for one thread.
    pub fn asker(&self) -> Asker {
        Asker((self.asker)())
    }
}

/// A [`Posable`] with the working space of one thread.
pub struct Asker(Box<Ask>);

impl Asker {
    /// The answer at one pose. It costs one virtual call, and owes nothing to the poses before.
    #[inline]
    pub fn ask<P: Probe>(&mut self, pose: &Pose, probe: &mut P) -> Answer {
        probe.erased(|counters| (self.0)(pose, counters))
    }
}
