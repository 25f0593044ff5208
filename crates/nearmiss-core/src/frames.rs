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

/// Builds on the follower's current frame, which must be the first.
#[doc(hidden)]
pub fn follow<F: Follower>(follower: F) -> Result<Box<dyn Built>, Unsupported> {
    let start = Instant::now();
    let model = follower.build()?;
    let (build_time, most_bytes) = (start.elapsed(), follower.memory_bytes(&model));
    let following = Box::new(Followed { follower, model: Some(model), is_used: false });
    Ok(Box::new(FramePasses::<F::Question> { following, build_time, most_bytes }))
}

/// A follower and its model without their types, so that the passes are compiled once for a query.
trait Following<Q: Question>: Send {
    /// Goes back to the first frame, and gives the number of frames.
    fn restart(&mut self) -> Result<usize, Unsupported>;
    /// With the bytes that the model then holds.
    fn step(
        &mut self,
        frame: usize,
        counters: Option<&mut Counters>,
    ) -> Result<(Timing, usize), Unsupported>;
    fn answer(&self) -> Q::Answer;
    fn picture(&mut self, frame: usize) -> Option<Picture>;
}

struct Followed<F: Follower> {
    follower: F,
    /// It is dropped before the next is built.
    model: Option<F::Model>,
    is_used: bool,
}

impl<F: Follower> Following<F::Question> for Followed<F> {
    fn restart(&mut self) -> Result<usize, Unsupported> {
        self.follower.show(0);
        if std::mem::replace(&mut self.is_used, true) {
            self.model = None;
            self.model = Some(self.follower.build()?);
        }
        Ok(self.follower.frames())
    }

    fn step(
        &mut self,
        frame: usize,
        counters: Option<&mut Counters>,
    ) -> Result<(Timing, usize), Unsupported> {
        let model = self.model.as_mut().expect("a pass begins with a build");
        self.follower.show(frame);
        let start = Instant::now();
        self.follower.update(model)?;
        let updated = Instant::now();
        match counters {
            Some(counters) => self.follower.query(model, frame, counters)?,
            None => self.follower.query(model, frame, &mut NoProbe)?,
        }
        let timing = Timing { query: updated.elapsed(), update: updated - start };
        Ok((timing, self.follower.memory_bytes(model)))
    }

    fn answer(&self) -> <F::Question as Question>::Answer {
        self.model.as_ref().map(|model| self.follower.answer(model)).unwrap_or_default()
    }

    fn picture(&mut self, frame: usize) -> Option<Picture> {
        self.follower.picture(frame)
    }
}

struct FramePasses<Q: Question> {
    following: Box<dyn Following<Q>>,
    build_time: Duration,
    most_bytes: usize,
}

impl<Q: Question> FramePasses<Q> {
    fn each<T>(
        &mut self,
        counts: bool,
        keep: fn(&dyn Following<Q>, Timing, Counters) -> T,
    ) -> Result<Vec<T>, Unsupported> {
        let frames = 0..self.following.restart()?;
        let step = |frame: usize| {
            let mut counters = Counters::default();
            let (timing, bytes) = self.following.step(frame, counts.then_some(&mut counters))?;
            self.most_bytes = self.most_bytes.max(bytes);
            Ok(keep(&*self.following, timing, counters))
        };
        frames.map(step).collect()
    }
}

impl<Q: Question> Built for FramePasses<Q> {
    fn build_time(&self) -> Duration {
        self.build_time
    }

    fn memory_bytes(&self) -> usize {
        self.most_bytes
    }

    fn answers(&mut self) -> Result<AnswerList, Unsupported> {
        self.each(false, |following, _, _| following.answer()).map(normalised::<Q>)
    }

    fn time(&mut self) -> Duration {
        self.sample_times().iter().map(Timing::total).sum()
    }

    fn sample_times(&mut self) -> Vec<Timing> {
        self.each(false, |_, timing, _| timing).unwrap_or_default()
    }

    fn counters(&mut self) -> Vec<Counters> {
        self.each(true, |_, _, counters| counters).unwrap_or_default()
    }

    fn picture(&mut self, sample: usize) -> Option<Picture> {
        self.following.picture(sample)
    }
}
