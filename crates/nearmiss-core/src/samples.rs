//! Passes over a scene whose samples are independent, on any number of threads.
//!
//! Only the loop over a run of samples is compiled for each backend. All else is behind a virtual
//! call, or it would be half of the build.

use std::any::Any;
use std::hint::black_box;
use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use nearmiss_geometry::Vec3;
use nearmiss_geometry::volume::Outline;

use crate::answer::AnswerList;
use crate::pass::Answers;
use crate::question::{Question, normalised};
use crate::{Built, Counters, Cut, NoProbe, Picture, Probe, Slice, Timing, Unsupported, share_out};

pub(crate) fn build<B: Answers<Q>, Q: Question>(
    backend: &B,
    scene: Q::Scene,
    seed: u64,
) -> Result<Box<dyn Built>, Unsupported> {
    let start = Instant::now();
    let model = backend.prepare(&scene, seed)?;
    Ok(around::<B, Q>(backend, (model, scene), start.elapsed()))
}

/// The passes over a model that is built.
pub(crate) fn around<B: Answers<Q>, Q: Question>(
    backend: &B,
    built: (B::Model, Q::Scene),
    build_time: Duration,
) -> Box<dyn Built> {
    let samples = Q::samples(&built.1);
    Passes::<Q>::boxed(Asking::<B, Q>::boxed(backend, Arc::new(built)), samples, build_time)
}

/// One thread's use of a structure.
trait Lane<Q: Question>: Send {
    fn answer_all(&mut self, samples: Range<usize>);
    fn latest(&self) -> &Q::Answer;
    fn count(&mut self, sample: usize) -> Counters;
    /// Another on the same structure: for this backend, or for one of its type.
    fn fork(&self, backend: Option<&dyn Any>) -> Option<Box<dyn Lane<Q>>>;
    fn in_order(&self) -> bool;
    fn memory_bytes(&self) -> usize;
    fn slice(&self, cut: Cut, points: &[Vec3]) -> Option<Slice>;
    fn level(&self, depth: u32) -> Vec<Outline>;
    fn picture(&self, sample: usize) -> Option<Picture>;
}

/// The alignment keeps threads off each other's cache lines.
#[repr(align(128))]
struct Asking<B: Answers<Q>, Q: Question> {
    backend: B,
    built: Arc<(B::Model, Q::Scene)>,
    scratch: B::Scratch,
    answer: Q::Answer,
}

impl<B: Answers<Q>, Q: Question> Asking<B, Q> {
    fn boxed(backend: &B, built: Arc<(B::Model, Q::Scene)>) -> Box<dyn Lane<Q>> {
        let (scratch, answer) = Default::default();
        Box::new(Self { backend: backend.clone(), built, scratch, answer })
    }

    #[inline]
    fn ask(&mut self, sample: usize, probe: &mut impl Probe) {
        let (model, scene) = &*self.built;
        self.backend.answer(model, scene, sample, &mut self.scratch, probe, &mut self.answer);
        black_box(&mut self.answer);
    }
}

impl<B: Answers<Q>, Q: Question> Lane<Q> for Asking<B, Q> {
    fn answer_all(&mut self, samples: Range<usize>) {
        for sample in samples {
            self.ask(sample, &mut NoProbe);
        }
    }

    fn latest(&self) -> &Q::Answer {
        &self.answer
    }

    fn count(&mut self, sample: usize) -> Counters {
        let mut counters = Counters::default();
        self.ask(sample, &mut counters);
        counters
    }

    fn fork(&self, backend: Option<&dyn Any>) -> Option<Box<dyn Lane<Q>>> {
        let backend = backend.map_or(Some(&self.backend), |other| other.downcast_ref())?;
        Some(Self::boxed(backend, self.built.clone()))
    }

    fn in_order(&self) -> bool {
        self.backend.in_order(&self.built.1)
    }

    fn memory_bytes(&self) -> usize {
        self.backend.model_bytes(&self.built.0)
    }

    fn slice(&self, cut: Cut, points: &[Vec3]) -> Option<Slice> {
        self.backend.slice_of(&self.built.0, cut, points)
    }

    fn level(&self, depth: u32) -> Vec<Outline> {
        self.backend.level_of(&self.built.0, depth)
    }

    fn picture(&self, sample: usize) -> Option<Picture> {
        self.backend.picture_of(&self.built.0, &self.built.1, sample)
    }
}

struct Passes<Q: Question> {
    /// One for each thread.
    lanes: Vec<Box<dyn Lane<Q>>>,
    samples: usize,
    build_time: Duration,
}

impl<Q: Question> Passes<Q> {
    fn boxed(first: Box<dyn Lane<Q>>, samples: usize, build_time: Duration) -> Box<dyn Built> {
        let threads = if first.in_order() { 1 } else { rayon::current_num_threads() };
        let mut lanes: Vec<_> = (1..threads).filter_map(|_| first.fork(None)).collect();
        lanes.push(first);
        Box::new(Self { lanes, samples, build_time })
    }

    /// Visits every sample, and gives the results in order.
    fn each<T: Send>(&mut self, visit: fn(&mut dyn Lane<Q>, usize) -> T) -> Vec<T> {
        let mut shares: Vec<_> = self.lanes.iter_mut().map(|lane| (lane, Vec::new())).collect();
        share_out(self.samples, &mut shares, |run, (lane, runs)| {
            runs.push((run.start, Vec::from_iter(run.map(|sample| visit(&mut ***lane, sample)))));
        });
        let mut runs: Vec<_> = shares.into_iter().flat_map(|(_, runs)| runs).collect();
        runs.sort_unstable_by_key(|&(start, _)| start);
        runs.into_iter().flat_map(|(_, results)| results).collect()
    }
}

impl<Q: Question> Built for Passes<Q> {
    fn build_time(&self) -> Duration {
        self.build_time
    }

    fn memory_bytes(&self) -> usize {
        self.lanes[0].memory_bytes()
    }

    fn answers(&mut self) -> Result<AnswerList, Unsupported> {
        Ok(normalised::<Q>(self.each(|lane, sample| {
            lane.answer_all(sample..sample + 1);
            lane.latest().clone()
        })))
    }

    fn time(&mut self) -> Duration {
        let start = Instant::now();
        share_out(self.samples, &mut self.lanes, |run, lane| lane.answer_all(run));
        start.elapsed()
    }

    fn sample_times(&mut self) -> Vec<Timing> {
        self.each(|lane, sample| {
            let start = Instant::now();
            lane.answer_all(sample..sample + 1);
            Timing { query: start.elapsed(), update: Duration::ZERO }
        })
    }

    fn counters(&mut self) -> Vec<Counters> {
        self.each(|lane, sample| lane.count(sample))
    }

    fn share(&self, backend: &dyn Any) -> Option<Box<dyn Built>> {
        Some(Self::boxed(self.lanes[0].fork(Some(backend))?, self.samples, self.build_time))
    }

    fn slice(&self, cut: Cut, points: &[Vec3]) -> Option<Slice> {
        self.lanes[0].slice(cut, points)
    }

    fn level(&self, depth: u32) -> Vec<Outline> {
        self.lanes[0].level(depth)
    }

    fn picture(&mut self, sample: usize) -> Option<Picture> {
        self.lanes[0].picture(sample)
    }
}
