//! The capabilities of backends on two rigid meshes.

use std::hint::black_box;
use std::time::Instant;

use nearmiss_geometry::{Mesh, Pose, Witness};

use crate::pass::{Passes, Sampler};
use crate::{Answer, Backend, Built, Capabilities, PairScene, Probe, Query, Scene, Unsupported};

/// A backend that prepares two meshes once, and is then asked about many poses.
pub trait PairBackend: Backend {
    /// What is built. It owns all that the queries read, the geometry included.
    type Model: Send + Sync + 'static;

    /// Working space for one thread, kept from query to query so that none need allocate.
    type Scratch: Default + Send + 'static;

    /// Does all the work that does not depend on the pose. It may use rayon.
    fn build(&self, a: &Mesh, b: &Mesh, seed: u64) -> Result<Self::Model, Unsupported>;

    /// The heap bytes that the model holds.
    fn memory_bytes(&self, model: &Self::Model) -> usize;

    /// Whether a query leaves knowledge in its scratch space for the next one. If so, the poses of
    /// a sequence are answered in order on one thread.
    fn remembers(&self) -> bool {
        false
    }

    /// Drops that knowledge. Called before every pose that does not follow from the one before.
    fn forget(&self, _scratch: &mut Self::Scratch) {}
}

/// Answers [`Query::Intersect`].
pub trait Intersect: PairBackend {
    /// Whether the surfaces share a point.
    fn intersect(&self, model: &Self::Model, pose: &Pose, scratch: &mut Self::Scratch, probe: &mut impl Probe) -> bool;
}

/// Answers [`Query::Pairs`].
pub trait Pairs: PairBackend {
    /// Pushes each pair of triangles that meet, once, as its indices in A and in B. `found` starts empty.
    fn pairs(
        &self,
        model: &Self::Model,
        pose: &Pose,
        scratch: &mut Self::Scratch,
        probe: &mut impl Probe,
        found: &mut Vec<[u32; 2]>,
    );
}

/// Answers [`Query::Distance`].
pub trait Distance: PairBackend {
    /// The least distance between the surfaces, with its witness points in A's frame.
    fn distance(
        &self,
        model: &Self::Model,
        pose: &Pose,
        scratch: &mut Self::Scratch,
        probe: &mut impl Probe,
    ) -> Witness;
}

impl<B: PairBackend> Capabilities<B> {
    /// Claims [`Query::Intersect`].
    pub fn intersect(&mut self) -> &mut Self
    where
        B: Intersect,
    {
        self.claim(Query::Intersect, build::<B, AskIntersect>)
    }

    /// Claims [`Query::Pairs`].
    pub fn pairs(&mut self) -> &mut Self
    where
        B: Pairs,
    {
        self.claim(Query::Pairs, build::<B, AskPairs>)
    }

    /// Claims [`Query::Distance`].
    pub fn distance(&mut self) -> &mut Self
    where
        B: Distance,
    {
        self.claim(Query::Distance, build::<B, AskDistance>)
    }
}

/// One query, with the place where a thread keeps its latest answer.
trait Ask<B: PairBackend>: Default + Send + 'static {
    fn ask(&mut self, backend: &B, model: &B::Model, pose: &Pose, scratch: &mut B::Scratch, probe: &mut impl Probe);
    fn answer(&self) -> Answer;
}

#[derive(Default)]
struct AskIntersect(bool);

impl<B: Intersect> Ask<B> for AskIntersect {
    #[inline]
    fn ask(&mut self, backend: &B, model: &B::Model, pose: &Pose, scratch: &mut B::Scratch, probe: &mut impl Probe) {
        self.0 = backend.intersect(model, pose, scratch, probe);
    }

    fn answer(&self) -> Answer {
        Answer::Hit(self.0)
    }
}

#[derive(Default)]
struct AskPairs(Vec<[u32; 2]>);

impl<B: Pairs> Ask<B> for AskPairs {
    #[inline]
    fn ask(&mut self, backend: &B, model: &B::Model, pose: &Pose, scratch: &mut B::Scratch, probe: &mut impl Probe) {
        self.0.clear();
        backend.pairs(model, pose, scratch, probe, &mut self.0);
    }

    fn answer(&self) -> Answer {
        Answer::set(self.0.clone())
    }
}

#[derive(Default)]
struct AskDistance(Option<Witness>);

impl<B: Distance> Ask<B> for AskDistance {
    #[inline]
    fn ask(&mut self, backend: &B, model: &B::Model, pose: &Pose, scratch: &mut B::Scratch, probe: &mut impl Probe) {
        self.0 = Some(backend.distance(model, pose, scratch, probe));
    }

    fn answer(&self) -> Answer {
        Answer::Distance(self.0.unwrap_or(Witness::NONE))
    }
}

struct PairSampler<B: PairBackend, Q> {
    backend: B,
    model: B::Model,
    scene: PairScene,
    query: std::marker::PhantomData<fn() -> Q>,
}

impl<B: PairBackend, Q: Ask<B>> Sampler for PairSampler<B, Q> {
    type State = (B::Scratch, Q);

    fn samples(&self) -> usize {
        self.scene.poses.len()
    }

    fn in_order(&self) -> bool {
        self.scene.sequence && self.backend.remembers()
    }

    fn memory_bytes(&self) -> usize {
        self.backend.memory_bytes(&self.model)
    }

    #[inline]
    fn sample(&self, index: usize, (scratch, query): &mut Self::State, probe: &mut impl Probe) {
        if index == 0 || !self.in_order() {
            self.backend.forget(scratch);
        }
        query.ask(&self.backend, &self.model, &self.scene.poses[index], scratch, probe);
        black_box(query);
    }

    fn answer((_, query): &Self::State) -> Answer {
        query.answer()
    }
}

fn build<B: PairBackend, Q: Ask<B>>(backend: &B, scene: &Scene, seed: u64) -> Result<Box<dyn Built>, Unsupported> {
    let Scene::Pair(scene) = scene;
    let start = Instant::now();
    let model = backend.build(&scene.a, &scene.b, seed)?;
    let build_time = start.elapsed();
    let sampler =
        PairSampler::<B, Q> { backend: backend.clone(), model, scene: scene.clone(), query: Default::default() };
    Ok(Box::new(Passes::new(sampler, build_time)))
}
