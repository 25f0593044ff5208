//! One robot backend at work inside another, which chooses the configurations. A question costs one
//! virtual call.

use std::any::Any;
use std::sync::Arc;

use nearmiss_geometry::robot::Clearance;

use super::backend::{At, RobotBackend, Task};
use super::collides::Collision;
use super::pair_tests::PairTests;
use crate::{Configured, Counters, NoProbe, Probe, Query, Unsupported};

/// The model of some [`RobotBackend`].
pub struct Checker(Box<dyn Structure>);

/// One thread's working space for one [`Checker`].
#[derive(Default)]
pub struct CheckerScratch(Option<Box<dyn Any + Send>>);

type Builder = Box<dyn Fn(Task) -> Result<Checker, Unsupported>>;

impl Checker {
    pub(super) fn builder<B: RobotBackend>(backend: &B) -> Builder {
        let backend = backend.clone();
        Box::new(move |task| {
            Ok(Self(Box::new((backend.clone(), RobotBackend::build(&backend, task)?))))
        })
    }

    /// Has a backend prepare.
    pub fn build(backend: &Configured, task: Task) -> Result<Self, Unsupported> {
        backend.offered::<Builder>(Query::Collides)?(task)
    }

    /// See [`RobotBackend::within`].
    #[inline]
    pub fn collides(
        &self,
        at: At,
        scratch: &mut CheckerScratch,
        probe: &mut impl Probe,
    ) -> Collision {
        probe.erased(|counters| self.0.collides(at, scratch, counters))
    }

    /// See [`RobotBackend::clearance`].
    #[inline]
    pub fn clearance(
        &self,
        at: At,
        scratch: &mut CheckerScratch,
        probe: &mut impl Probe,
    ) -> Clearance {
        probe.erased(|counters| self.0.clearance(at, scratch, counters))
    }

    /// The heap bytes that it holds.
    pub fn memory_bytes(&self) -> usize {
        self.0.memory_bytes()
    }

    #[doc(hidden)]
    pub fn pair_tests(&self) -> Option<&Arc<PairTests>> {
        self.0.pair_tests()
    }
}

impl CheckerScratch {
    fn of<B: RobotBackend>(&mut self) -> &mut B::Scratch {
        let scratch = self.0.get_or_insert_with(|| Box::new(B::Scratch::default()));
        scratch.downcast_mut().expect("a scratch space serves one backend")
    }
}

trait Structure: Send + Sync {
    fn collides(
        &self,
        at: At,
        scratch: &mut CheckerScratch,
        counters: Option<&mut Counters>,
    ) -> Collision;
    fn clearance(
        &self,
        at: At,
        scratch: &mut CheckerScratch,
        counters: Option<&mut Counters>,
    ) -> Clearance;
    fn memory_bytes(&self) -> usize;
    fn pair_tests(&self) -> Option<&Arc<PairTests>>;
}

impl<B: RobotBackend> Structure for (B, B::Model) {
    fn collides(
        &self,
        at: At,
        scratch: &mut CheckerScratch,
        counters: Option<&mut Counters>,
    ) -> Collision {
        match counters {
            Some(counters) => self.0.within(&self.1, at, 0.0, scratch.of::<B>(), counters),
            None => self.0.within(&self.1, at, 0.0, scratch.of::<B>(), &mut NoProbe),
        }
    }

    fn clearance(
        &self,
        at: At,
        scratch: &mut CheckerScratch,
        counters: Option<&mut Counters>,
    ) -> Clearance {
        match counters {
            Some(counters) => self.0.clearance(&self.1, at, scratch.of::<B>(), counters),
            None => self.0.clearance(&self.1, at, scratch.of::<B>(), &mut NoProbe),
        }
    }

    fn memory_bytes(&self) -> usize {
        self.0.memory_bytes(&self.1)
    }

    fn pair_tests(&self) -> Option<&Arc<PairTests>> {
        self.0.pair_tests(&self.1)
    }
}
