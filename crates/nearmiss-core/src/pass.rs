//! What a pass over all the samples of a scene gives, and what it asks of a backend.

use std::any::Any;
use std::time::Duration;

use nearmiss_geometry::Vec3;
use nearmiss_geometry::volume::Outline;
use serde::{Deserialize, Serialize};

use crate::answer::AnswerList;
use crate::question::Question;
use crate::{Counters, Cut, Picture, Probe, Slice, Unsupported};

/// The time of one sample.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Timing {
    /// Following the geometry to this frame. Zero in a rigid scene.
    pub update: Duration,
    /// Answering.
    pub query: Duration,
}

impl Timing {
    /// Both together.
    pub fn total(&self) -> Duration {
        self.update + self.query
    }
}

/// A structure that is built for one scene and one query.
///
/// Each method makes one pass, which runs through all samples once on the current rayon pool. A
/// pass reads its own clock, so that getting to it is never measured.
pub trait Built: Send {
    /// How long the build took.
    fn build_time(&self) -> Duration;

    /// The bytes that the structure holds. Where it follows frames, the most that it has held in
    /// any so far.
    fn memory_bytes(&self) -> usize;

    /// The answer to each sample, from the same code that [`time`](Self::time) runs. A backend may
    /// refuse a later frame, and the other passes then mean nothing.
    fn answers(&mut self) -> Result<AnswerList, Unsupported>;

    /// The time of a whole pass.
    fn time(&mut self) -> Duration;

    /// The time of each sample. It includes one reading of the clock.
    fn sample_times(&mut self) -> Vec<Timing>;

    /// The work that each sample takes.
    fn counters(&mut self) -> Vec<Counters>;

    /// For code in an interpreter: the time of a pass that answers nothing.
    fn floor(&self) -> Option<Duration> {
        None
    }

    /// The same structure, to be asked by another value of the backend's type. `None` if it cannot
    /// be shared.
    fn share(&self, _backend: &dyn Any) -> Option<Box<dyn Built>> {
        None
    }

    /// A field's cells in a plane, and its values at some points. `None` for any other structure.
    fn slice(&self, _cut: Cut, _points: &[Vec3]) -> Option<Slice> {
        None
    }

    /// See [`PairBackend::level`](crate::PairBackend::level).
    fn level(&self, _depth: u32) -> Vec<Outline> {
        Vec::new()
    }

    /// The images that an image-space method compares at one sample. `None` for any other.
    fn picture(&mut self, _sample: usize) -> Option<Picture> {
        None
    }
}

/// A backend that builds once for a scene, and then answers its samples one at a time and in any
/// order.
///
/// This is all that the backend of a new query needs, with `claim.answers::<Q>()`. The loop over
/// the samples is compiled around it.
pub trait Answers<Q: Question>: Clone + Send + Sync + 'static {
    /// What is built.
    type Model: Send + Sync + 'static;

    /// Working space for one thread, kept from sample to sample so that none need allocate.
    type Scratch: Default + Send + 'static;

    /// Does all the work that does not depend on the sample. It may use rayon.
    fn prepare(&self, scene: &Q::Scene, seed: u64) -> Result<Self::Model, Unsupported>;

    /// The heap bytes that the model holds.
    fn model_bytes(&self, model: &Self::Model) -> usize;

    /// Overwrites `answer`, which holds that of an earlier sample so that its memory can be used
    /// again.
    fn answer(
        &self,
        model: &Self::Model,
        scene: &Q::Scene,
        sample: usize,
        scratch: &mut Self::Scratch,
        probe: &mut impl Probe,
        answer: &mut Q::Answer,
    );

    /// Whether a sample uses what the one before left in the scratch space. They then come in
    /// order, on one thread.
    fn in_order(&self, _scene: &Q::Scene) -> bool {
        false
    }

    /// See [`Built::slice`].
    #[doc(hidden)]
    fn slice_of(&self, _model: &Self::Model, _cut: Cut, _points: &[Vec3]) -> Option<Slice> {
        None
    }

    /// See [`Built::level`].
    #[doc(hidden)]
    fn level_of(&self, _model: &Self::Model, _depth: u32) -> Vec<Outline> {
        Vec::new()
    }

    /// See [`Built::picture`].
    #[doc(hidden)]
    fn picture_of(
        &self,
        _model: &Self::Model,
        _scene: &Q::Scene,
        _sample: usize,
    ) -> Option<Picture> {
        None
    }
}
