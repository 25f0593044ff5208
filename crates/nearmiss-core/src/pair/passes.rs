//! Putting one query to a [`PairBackend`], pose by pose or frame by frame.

use std::any::Any;
use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;

use nearmiss_geometry::Mesh;
use nearmiss_geometry::volume::Outline;

use super::ask::{Ask, At, Prepared};
use super::{Meshes, PairBackend, Posable, posable};
use crate::frames::{Follower, FramePasses};
use crate::pass::{Passes, Sampler};
use crate::{Answer, Built, NoProbe, PairScene, Picture, Probe, Scene, Unsupported};

struct PairSampler<B: PairBackend, Q> {
    backend: B,
    prepared: Arc<Prepared<B>>,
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
        self.prepared.memory_bytes(&self.backend)
    }

    fn picture(&self, sample: usize) -> Option<Picture> {
        self.backend.picture(&self.prepared.model, self.scene.poses.get(sample)?)
    }

    fn level(&self, depth: u32) -> Vec<Outline> {
        self.backend.level(&self.prepared.model, depth)
    }

    fn posable(&self) -> Option<Posable> {
        let (backend, prepared, scene) = (self.backend.clone(), self.prepared.clone(), self.scene.clone());
        let asker = move || -> Box<posable::Ask> {
            let (backend, prepared, (mut scratch, mut query)) =
                (backend.clone(), prepared.clone(), Self::State::default());
            let (a, b) = (scene.a.clone(), scene.b.clone());
            Box::new(move |pose, counters| {
                backend.forget(&mut scratch);
                let at =
                    At { backend: &backend, prepared: &*prepared, meshes: [&*a, &*b], pose, scratch: &mut scratch };
                match counters {
                    Some(counters) => query.ask(at, counters),
                    None => query.ask(at, &mut NoProbe),
                }
                query.answer()
            })
        };
        Some(Posable { memory_bytes: self.memory_bytes(), asker: Arc::new(asker) })
    }

    #[inline]
    fn sample(&self, index: usize, (scratch, query): &mut Self::State, probe: &mut impl Probe) {
        if index == 0 || !self.in_order() {
            self.backend.forget(scratch);
        }
        let PairScene { a, b, poses, .. } = &self.scene;
        query.ask(
            At { backend: &self.backend, prepared: &*self.prepared, meshes: [a, b], pose: &poses[index], scratch },
            probe,
        );
        black_box(query);
    }

    fn answer((_, query): &Self::State) -> Answer {
        query.answer()
    }

    fn share(&self, backend: &dyn Any) -> Option<Self> {
        let backend = backend.downcast_ref::<B>()?.clone();
        Some(Self { backend, prepared: self.prepared.clone(), scene: self.scene.clone(), query: self.query })
    }
}

/// A pair of which one mesh or both deform.
struct PairFollower<B: PairBackend, Q> {
    backend: B,
    scene: PairScene,
    current: [Mesh; 2],
    seed: u64,
    scratch: B::Scratch,
    query: Q,
}

impl<B: PairBackend, Q: Ask<B>> PairFollower<B, Q> {
    fn meshes(&self) -> Meshes<'_> {
        let deform = self.scene.animations.each_ref().map(Option::is_some);
        Meshes { a: &self.current[0], b: &self.current[1], deform, query: Q::QUERY, seed: self.seed }
    }
}

impl<B: PairBackend, Q: Ask<B>> Follower for PairFollower<B, Q> {
    type Model = Prepared<B>;

    fn frames(&self) -> usize {
        self.scene.poses.len()
    }

    fn show(&mut self, frame: usize) {
        for (mesh, animation) in self.current.iter_mut().zip(&self.scene.animations) {
            animation.iter().for_each(|animation| animation.show(frame, mesh));
        }
        if frame == 0 || !self.backend.remembers() {
            self.backend.forget(&mut self.scratch);
        }
    }

    fn build(&self) -> Result<Self::Model, Unsupported> {
        Prepared::build::<Q>(&self.backend, self.meshes())
    }

    fn memory_bytes(&self, prepared: &Self::Model) -> usize {
        prepared.memory_bytes(&self.backend)
    }

    fn update(&self, prepared: &mut Self::Model) -> Result<(), Unsupported> {
        self.backend.update(&mut prepared.model, self.meshes())
    }

    fn query(&mut self, prepared: &mut Self::Model, frame: usize, probe: &mut impl Probe) -> Result<(), Unsupported> {
        let (meshes, pose) = (self.current.each_ref(), &self.scene.poses[frame]);
        self.query.ask(At { backend: &self.backend, prepared, meshes, pose, scratch: &mut self.scratch }, probe);
        black_box(&self.query);
        Ok(())
    }

    fn answer(&self, _: &Self::Model) -> Answer {
        self.query.answer()
    }

    fn picture(&mut self, frame: usize) -> Option<Picture> {
        let pose = *self.scene.poses.get(frame)?;
        self.show(frame);
        self.backend.picture(&self.build().ok()?.model, &pose)
    }
}

pub(super) fn build<B: PairBackend, Q: Ask<B>>(
    backend: &B,
    scene: &Scene,
    seed: u64,
) -> Result<Box<dyn Built>, Unsupported> {
    let Scene::Pair(pair) = scene else { return Err(Unsupported::on(Q::QUERY, scene)) };
    let (backend, pair) = (backend.clone(), pair.clone());
    if scene.has_frames() {
        let (current, scratch) = ([&pair.a, &pair.b].map(|mesh| Mesh::clone(mesh)), B::Scratch::default());
        return FramePasses::build(PairFollower { backend, scene: pair, current, seed, scratch, query: Q::default() });
    }
    let start = Instant::now();
    let prepared = Prepared::build::<Q>(&backend, Meshes::rigid(&pair.a, &pair.b, Q::QUERY, seed))?;
    let build_time = start.elapsed();
    let sampler = PairSampler::<B, Q> { backend, prepared: prepared.into(), scene: pair, query: Default::default() };
    Ok(Box::new(Passes::new(sampler, build_time)))
}
