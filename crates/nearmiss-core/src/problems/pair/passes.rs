//! Putting one query to a [`PairBackend`], pose by pose or frame by frame.

use std::hint::black_box;

use nearmiss_geometry::volume::Outline;
use nearmiss_geometry::{Connectivity, Manifold, Mesh, Pose};

use super::backend::{Meshes, PairBackend};
use super::scene::PairScene;
use crate::problem::{Answers, Question, SceneData};
use crate::{Capabilities, Follower, Picture, Probe, Unsupported, follow};

/// A query of a pair, as a call on a backend.
pub trait Ask<B: PairBackend>: Question<Scene = PairScene> {
    /// Whether it needs [`Prepared::connectivity`].
    const DERIVES_CONTACTS: bool = false;

    /// Overwrites `answer`.
    fn ask(at: At<B>, probe: &mut impl Probe, answer: &mut Self::Answer);
}

/// All that one sample is asked with.
pub struct At<'a, B: PairBackend> {
    pub(super) backend: &'a B,
    pub(super) prepared: &'a Prepared<B>,
    pub(super) meshes: [&'a Mesh; 2],
    pub(super) pose: &'a Pose,
    pub(super) scratch: &'a mut Scratch<B>,
    /// Whether one contact is enough.
    pub(super) first_only: bool,
}

/// A backend's model, and what a query adds to it.
pub struct Prepared<B: PairBackend> {
    pub(super) model: B::Model,
    /// Where contacts are derived from pairs.
    pub(super) connectivity: Option<[Connectivity; 2]>,
    /// The value of each of the query's `ARGUMENTS`.
    pub(super) arguments: Vec<f64>,
}

/// A backend's working space, and that in which contacts are derived.
pub struct Scratch<B: PairBackend> {
    pub(super) own: B::Scratch,
    pub(super) pairs: Vec<[u32; 2]>,
    pub(super) manifold: Manifold,
}

impl<B: PairBackend> Default for Scratch<B> {
    fn default() -> Self {
        Self { own: B::Scratch::default(), pairs: Vec::new(), manifold: Manifold::default() }
    }
}

impl<B: PairBackend> Prepared<B> {
    pub(super) fn build<Q: Ask<B>>(
        backend: &B,
        meshes: Meshes,
        scene: Option<&PairScene>,
    ) -> Result<Self, Unsupported> {
        let connectivity = Q::DERIVES_CONTACTS.then(|| [meshes.a, meshes.b].map(Connectivity::of));
        let arguments = Q::ARGUMENTS
            .iter()
            .map(|key| scene.map_or(0.0, |scene| scene.argument(key.name)))
            .collect();
        Ok(Self { model: backend.build(meshes)?, connectivity, arguments })
    }

    pub(super) fn memory_bytes(&self, backend: &B) -> usize {
        let of_contacts: usize =
            self.connectivity.iter().flatten().map(Connectivity::memory_bytes).sum();
        backend.memory_bytes(&self.model) + of_contacts + size_of_val(&*self.arguments)
    }
}

impl<B: PairBackend> Capabilities<B> {
    /// Claims a query of a pair.
    pub(super) fn pair_query<Q: Ask<B>>(&mut self) -> &mut Self {
        self.claim::<Q>(|backend, scene, seed| {
            if !scene.has_frames() {
                return crate::samples::build::<B, Q>(backend, scene, seed);
            }
            let (backend, current) =
                (backend.clone(), [&scene.a, &scene.b].map(|mesh| Mesh::clone(mesh)));
            let (scratch, answer) = Default::default();
            follow(Deforming::<B, Q> { backend, scene, current, seed, scratch, answer })
        })
    }
}

impl<B: PairBackend, Q: Ask<B>> Answers<Q> for B {
    type Model = Prepared<B>;
    type Scratch = Scratch<B>;

    fn prepare(&self, scene: &PairScene, seed: u64) -> Result<Prepared<B>, Unsupported> {
        Prepared::build::<Q>(self, Meshes::rigid(&scene.a, &scene.b, Q::QUERY, seed), Some(scene))
    }

    fn model_bytes(&self, prepared: &Prepared<B>) -> usize {
        prepared.memory_bytes(self)
    }

    #[inline]
    fn answer(
        &self,
        prepared: &Prepared<B>,
        scene: &PairScene,
        sample: usize,
        scratch: &mut Scratch<B>,
        probe: &mut impl Probe,
        answer: &mut Q::Answer,
    ) {
        if sample == 0 || !(scene.sequence && self.remembers()) {
            self.forget(&mut scratch.own);
        }
        let (meshes, pose) = ([&*scene.a, &*scene.b], &scene.poses[sample]);
        Q::ask(
            At { backend: self, prepared, meshes, pose, scratch, first_only: false },
            probe,
            answer,
        );
    }

    fn in_order(&self, scene: &PairScene) -> bool {
        scene.sequence && self.remembers()
    }

    fn level_of(&self, prepared: &Prepared<B>, depth: u32) -> Vec<Outline> {
        self.level(&prepared.model, depth)
    }

    fn picture_of(
        &self,
        prepared: &Prepared<B>,
        scene: &PairScene,
        sample: usize,
    ) -> Option<Picture> {
        self.picture(&prepared.model, scene.poses.get(sample)?)
    }
}

/// A pair of which one mesh or both deform.
struct Deforming<B: PairBackend, Q: Question> {
    backend: B,
    scene: PairScene,
    current: [Mesh; 2],
    seed: u64,
    scratch: Scratch<B>,
    answer: Q::Answer,
}

impl<B: PairBackend, Q: Ask<B>> Deforming<B, Q> {
    fn meshes(&self) -> Meshes<'_> {
        let deform = self.scene.animations.each_ref().map(Option::is_some);
        Meshes {
            a: &self.current[0],
            b: &self.current[1],
            deform,
            query: Q::QUERY,
            seed: self.seed,
        }
    }
}

impl<B: PairBackend, Q: Ask<B>> Follower for Deforming<B, Q> {
    type Question = Q;
    type Model = Prepared<B>;

    fn frames(&self) -> usize {
        self.scene.poses.len()
    }

    fn show(&mut self, frame: usize) {
        for (mesh, animation) in self.current.iter_mut().zip(&self.scene.animations) {
            animation.iter().for_each(|animation| animation.show(frame, mesh));
        }
        if frame == 0 || !self.backend.remembers() {
            self.backend.forget(&mut self.scratch.own);
        }
    }

    fn build(&self) -> Result<Self::Model, Unsupported> {
        Prepared::build::<Q>(&self.backend, self.meshes(), Some(&self.scene))
    }

    fn memory_bytes(&self, prepared: &Self::Model) -> usize {
        prepared.memory_bytes(&self.backend)
    }

    fn update(&self, prepared: &mut Self::Model) -> Result<(), Unsupported> {
        self.backend.update(&mut prepared.model, self.meshes())
    }

    fn query(
        &mut self,
        prepared: &mut Self::Model,
        frame: usize,
        probe: &mut impl Probe,
    ) -> Result<(), Unsupported> {
        let (meshes, pose) = (self.current.each_ref(), &self.scene.poses[frame]);
        let at = At {
            backend: &self.backend,
            prepared,
            meshes,
            pose,
            scratch: &mut self.scratch,
            first_only: false,
        };
        Q::ask(at, probe, &mut self.answer);
        black_box(&self.answer);
        Ok(())
    }

    fn answer(&self, _: &Self::Model) -> Q::Answer {
        self.answer.clone()
    }

    fn picture(&mut self, frame: usize) -> Option<Picture> {
        let pose = *self.scene.poses.get(frame)?;
        self.show(frame);
        self.backend.picture(&self.build().ok()?.model, &pose)
    }
}
