//! Passes over a scene whose geometry changes.
//!
//! Frames are taken in order, so threads work within a frame and not on several. Every pass starts
//! from a fresh build on the first frame. Only the update and the query are timed.

use std::time::{Duration, Instant};

use crate::answer::AnswerList;
use crate::question::{Question, normalised};
use crate::{Built, Counters, NoProbe, Picture, Probe, Timing, Unsupported};

/// A backend's structure, with the frame that it is to follow.
#[doc(hidden)]
pub trait Follower: Send + 'static {
    type Question: Question;
    type Model: Send + 'static;

    fn frames(&self) -> usize;
    /// Makes a frame the current one. This stands for the simulation, and is no work of the
    /// backend's.
    fn show(&mut self, frame: usize);
    fn build(&self) -> Result<Self::Model, Unsupported>;
    fn memory_bytes(&self, model: &Self::Model) -> usize;
    fn update(&self, model: &mut Self::Model) -> Result<(), Unsupported>;
    fn query(
        &mut self,
        model: &mut Self::Model,
        frame: usize,
        probe: &mut impl Probe,
    ) -> Result<(), Unsupported>;
    fn answer(&self, model: &Self::Model) -> <Self::Question as Question>::Answer;

    fn picture(&mut self, _frame: usize) -> Option<Picture> {
        None
    }
}

#[doc(hidden)]
pub struct FramePasses<F: Follower> {
    follower: F,
    /// The first build, until a pass uses it up.
    unused: Option<F::Model>,
    build_time: Duration,
    most_bytes: usize,
}

impl<F: Follower> FramePasses<F> {
    /// Builds on the follower's current frame, which must be the first.
    pub fn build(follower: F) -> Result<Box<dyn Built>, Unsupported> {
        let start = Instant::now();
        let model = follower.build()?;
        let (build_time, most_bytes) = (start.elapsed(), follower.memory_bytes(&model));
        Ok(Box::new(Self { follower, unused: Some(model), build_time, most_bytes }))
    }

    fn each<P: Probe, T>(
        &mut self,
        keep: impl Fn(&F, &F::Model, Timing, P) -> T,
    ) -> Result<Vec<T>, Unsupported> {
        self.follower.show(0);
        let mut model = self.unused.take().map_or_else(|| self.follower.build(), Ok)?;
        let frames = 0..self.follower.frames();
        let step = |frame: usize| {
            self.follower.show(frame);
            let (mut probe, start) = (P::default(), Instant::now());
            self.follower.update(&mut model)?;
            let updated = Instant::now();
            self.follower.query(&mut model, frame, &mut probe)?;
            let timing = Timing { query: updated.elapsed(), update: updated - start };
            self.most_bytes = self.most_bytes.max(self.follower.memory_bytes(&model));
            Ok(keep(&self.follower, &model, timing, probe))
        };
        frames.map(step).collect()
    }
}

impl<F: Follower> Built for FramePasses<F> {
    fn build_time(&self) -> Duration {
        self.build_time
    }

    fn memory_bytes(&self) -> usize {
        self.most_bytes
    }

    fn answers(&mut self) -> Result<AnswerList, Unsupported> {
        self.each(|follower, model, _, NoProbe| follower.answer(model))
            .map(normalised::<F::Question>)
    }

    fn time(&mut self) -> Duration {
        self.sample_times().iter().map(Timing::total).sum()
    }

    fn sample_times(&mut self) -> Vec<Timing> {
        self.each(|_, _, timing, NoProbe| timing).unwrap_or_default()
    }

    fn counters(&mut self) -> Vec<Counters> {
        self.each(|_, _, _, counters| counters).unwrap_or_default()
    }

    fn picture(&mut self, sample: usize) -> Option<Picture> {
        self.follower.picture(sample)
    }
}
