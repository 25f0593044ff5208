//! One backend at work inside another, which chooses the poses. A question costs one virtual call.

use std::any::Any;
use std::marker::PhantomData;

use nearmiss_geometry::{Connectivity, Mesh, Pose};

use super::backend::{Meshes, PairBackend};
use super::passes::{Ask, At, Prepared, Scratch};
use crate::{Capabilities, Configured, Counters, NoProbe, Probe, Unsupported};

/// The structure of some backend for two meshes and one query, whose answers are of type `A`.
pub struct Posable<A>(Box<dyn Structure<A>>);

/// One thread's working space for one [`Posable`].
#[derive(Default)]
pub struct PosableScratch(Option<Box<dyn Any + Send>>);

type Builder<A> = Box<dyn Fn(Meshes) -> Result<Posable<A>, Unsupported>>;

impl<A: Default + 'static> Posable<A> {
    /// Has `backend` prepare for `meshes.query`, which is `intersect`, `distance` or `contacts`.
    pub fn build(backend: &Configured, meshes: Meshes) -> Result<Self, Unsupported> {
        backend.offered::<Builder<A>>(meshes.query)?(meshes)
    }

    /// Follows the meshes that deform to another frame.
    pub fn update(&mut self, meshes: Meshes) -> Result<(), Unsupported> {
        self.0.update(meshes)
    }

    /// The answer at one pose, which owes nothing to the poses before. The meshes must be those of
    /// the last build or update.
    #[inline]
    pub fn ask(
        &self,
        meshes: [&Mesh; 2],
        pose: &Pose,
        first_only: bool,
        scratch: &mut PosableScratch,
        probe: &mut impl Probe,
    ) -> A {
        probe.erased(|counters| self.0.ask(meshes, pose, first_only, scratch, counters))
    }

    /// The heap bytes that it holds.
    pub fn memory_bytes(&self) -> usize {
        size_of_val(&*self.0) + self.0.memory_bytes()
    }

    /// What its contacts are derived with, if they are.
    pub fn connectivity(&self) -> Option<&[Connectivity; 2]> {
        self.0.connectivity()
    }
}

trait Structure<A>: Send + Sync {
    fn update(&mut self, meshes: Meshes) -> Result<(), Unsupported>;
    fn ask(
        &self,
        meshes: [&Mesh; 2],
        pose: &Pose,
        first_only: bool,
        scratch: &mut PosableScratch,
        counters: Option<&mut Counters>,
    ) -> A;
    fn memory_bytes(&self) -> usize;
    fn connectivity(&self) -> Option<&[Connectivity; 2]>;
}

struct Asked<B: PairBackend, Q>(B, Prepared<B>, PhantomData<Q>);

impl<B: PairBackend, Q: Ask<B>> Structure<Q::Answer> for Asked<B, Q> {
    fn update(&mut self, meshes: Meshes) -> Result<(), Unsupported> {
        self.0.update(&mut self.1.model, meshes)
    }

    fn ask(
        &self,
        meshes: [&Mesh; 2],
        pose: &Pose,
        first_only: bool,
        scratch: &mut PosableScratch,
        counters: Option<&mut Counters>,
    ) -> Q::Answer {
        let scratch = scratch.0.get_or_insert_with(|| Box::new(Scratch::<B>::default()));
        let scratch: &mut Scratch<B> =
            scratch.downcast_mut().expect("a scratch space serves one backend");
        self.0.forget(&mut scratch.own);
        let (at, mut answer) = (
            At { backend: &self.0, prepared: &self.1, meshes, pose, scratch, first_only },
            Q::Answer::default(),
        );
        match counters {
            Some(counters) => Q::ask(at, counters, &mut answer),
            None => Q::ask(at, &mut NoProbe, &mut answer),
        }
        answer
    }

    fn memory_bytes(&self) -> usize {
        self.1.memory_bytes(&self.0)
    }

    fn connectivity(&self) -> Option<&[Connectivity; 2]> {
        self.1.connectivity.as_ref()
    }
}

impl<B: PairBackend> Capabilities<B> {
    /// Lets other backends put this query to it.
    pub(super) fn posable<Q: Ask<B>>(&mut self) -> &mut Self {
        self.offer::<Builder<Q::Answer>>(Q::QUERY, |backend| {
            let backend = backend.clone();
            Box::new(move |meshes| {
                let prepared = Prepared::build::<Q>(&backend, meshes, None)?;
                Ok(Posable(Box::new(Asked::<B, Q>(backend.clone(), prepared, PhantomData))))
            })
        })
    }
}
