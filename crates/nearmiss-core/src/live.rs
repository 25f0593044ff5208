//! Backends at work inside a world, whose geometry is not known beforehand. A question costs one virtual call.

use nearmiss_geometry::volume::Aabb;
use nearmiss_geometry::{Connectivity, Mesh, Pose};

use crate::pair::ask::{Ask, At, Prepared};
use crate::{
    Answer, Capabilities, Configured, Counters, Meshes, NoProbe, PairBackend, PairsWithin, Probe, Query, Unsupported,
};

type BuildNarrow<B> = fn(&B, Meshes) -> Result<NarrowPhase, Unsupported>;
type BuildBroad<B> = fn(&B, &[Aabb], u64) -> Result<BroadPhase, Unsupported>;

/// What a backend can be in a world.
pub(crate) struct Live<B> {
    /// Contacts if it gives them, and otherwise yes or no.
    pub(crate) narrow: Option<(Query, BuildNarrow<B>)>,
    pub(crate) broad: Option<BuildBroad<B>>,
}

trait Narrow: Send {
    fn update(&mut self, meshes: Meshes) -> Result<(), Unsupported>;
    fn ask(&mut self, meshes: [&Mesh; 2], pose: &Pose, first_only: bool, counters: Option<&mut Counters>) -> Answer;
    fn memory_bytes(&self) -> usize;
    fn connectivity(&self) -> Option<&[Connectivity; 2]>;
}

/// Some backend's structure for two meshes.
pub struct NarrowPhase {
    inner: Box<dyn Narrow>,
    query: Query,
    deform: [bool; 2],
    seed: u64,
}

impl NarrowPhase {
    /// Prepares for the backend's contacts, or if it gives none for `intersect`.
    pub fn build(backend: &Configured, [a, b]: [&Mesh; 2], deform: [bool; 2], seed: u64) -> Result<Self, Unsupported> {
        backend.erased().narrow(Meshes { a, b, deform, query: Query::Intersect, seed })
    }

    /// Follows the meshes that deform to another frame.
    pub fn update(&mut self, [a, b]: [&Mesh; 2]) -> Result<(), Unsupported> {
        self.inner.update(Meshes { a, b, deform: self.deform, query: self.query, seed: self.seed })
    }

    /// [`Answer::Contacts`] or [`Answer::Hit`]. The meshes must be those of the last build or update.
    pub fn ask(&mut self, meshes: [&Mesh; 2], pose: &Pose, first_only: bool, probe: &mut impl Probe) -> Answer {
        probe.erased(|counters| self.inner.ask(meshes, pose, first_only, counters))
    }

    /// The heap bytes that it holds.
    pub fn memory_bytes(&self) -> usize {
        self.inner.memory_bytes()
    }

    /// What its contacts are derived with, if they are.
    pub fn connectivity(&self) -> Option<&[Connectivity; 2]> {
        self.inner.connectivity()
    }
}

struct Asked<B: PairBackend, Q> {
    backend: B,
    prepared: Prepared<B>,
    scratch: B::Scratch,
    query: Q,
}

impl<B: PairBackend, Q: Ask<B>> Narrow for Asked<B, Q> {
    fn update(&mut self, meshes: Meshes) -> Result<(), Unsupported> {
        self.backend.update(&mut self.prepared.model, meshes)
    }

    fn ask(&mut self, meshes: [&Mesh; 2], pose: &Pose, first_only: bool, counters: Option<&mut Counters>) -> Answer {
        // Many pairs of objects share this structure, so no pose follows from the one before.
        self.backend.forget(&mut self.scratch);
        let at = At { backend: &self.backend, prepared: &self.prepared, meshes, pose, scratch: &mut self.scratch };
        match (first_only, counters) {
            (true, Some(counters)) => self.query.ask_first(at, counters),
            (true, None) => self.query.ask_first(at, &mut NoProbe),
            (false, Some(counters)) => self.query.ask(at, counters),
            (false, None) => self.query.ask(at, &mut NoProbe),
        }
        self.query.answer()
    }

    fn memory_bytes(&self) -> usize {
        self.prepared.memory_bytes(&self.backend)
    }

    fn connectivity(&self) -> Option<&[Connectivity; 2]> {
        self.prepared.connectivity.as_ref()
    }
}

impl<B: PairBackend> Capabilities<B> {
    pub(crate) fn narrow<Q: Ask<B>>(&mut self) -> &mut Self {
        let build = |backend: &B, meshes: Meshes| {
            let prepared = Prepared::build::<Q>(backend, Meshes { query: Q::QUERY, ..meshes })?;
            let asked = Asked { backend: backend.clone(), prepared, scratch: Default::default(), query: Q::default() };
            Ok(NarrowPhase { inner: Box::new(asked), query: Q::QUERY, deform: meshes.deform, seed: meshes.seed })
        };
        if self.live.narrow.is_none_or(|(query, _)| query != Query::Contacts) {
            self.live.narrow = Some((Q::QUERY, build));
        }
        self
    }
}

trait Broad: Send {
    fn pairs(&mut self, boxes: &[Aabb], counters: Option<&mut Counters>, found: &mut Vec<[u32; 2]>);
    fn memory_bytes(&self) -> usize;
}

/// Some backend's structure for a fixed number of boxes.
pub struct BroadPhase(Box<dyn Broad>);

impl BroadPhase {
    /// Prepares for one or more boxes.
    pub fn build(backend: &Configured, boxes: &[Aabb], seed: u64) -> Result<Self, Unsupported> {
        backend.erased().broad(boxes, seed)
    }

    /// Follows the boxes, and puts in `found` each pair that overlaps, in any order.
    pub fn pairs(&mut self, boxes: &[Aabb], probe: &mut impl Probe, found: &mut Vec<[u32; 2]>) {
        found.clear();
        probe.erased(|counters| self.0.pairs(boxes, counters, found));
    }

    /// The heap bytes that it holds.
    pub fn memory_bytes(&self) -> usize {
        self.0.memory_bytes()
    }
}

struct Sorted<B: PairsWithin<[Aabb]>>(B, B::Model, B::Scratch);

impl<B: PairsWithin<[Aabb]>> Broad for Sorted<B> {
    fn pairs(&mut self, boxes: &[Aabb], counters: Option<&mut Counters>, found: &mut Vec<[u32; 2]>) {
        let Self(backend, model, scratch) = self;
        backend.update(model, boxes);
        match counters {
            Some(counters) => backend.pairs_within(model, boxes, scratch, counters, found),
            None => backend.pairs_within(model, boxes, scratch, &mut NoProbe, found),
        }
    }

    fn memory_bytes(&self) -> usize {
        self.0.memory_bytes(&self.1)
    }
}

pub(crate) fn broad<B: PairsWithin<[Aabb]>>(backend: &B, boxes: &[Aabb], seed: u64) -> Result<BroadPhase, Unsupported> {
    Ok(BroadPhase(Box::new(Sorted(backend.clone(), backend.build(boxes, seed)?, Default::default()))))
}
