//! Passes over all the samples of a scene.

use std::any::Any;
use std::hint::black_box;
use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use nearmiss_geometry::Vec3;
use nearmiss_geometry::volume::Outline;
use serde::{Deserialize, Serialize};

use crate::answer::AnswerList;
use crate::question::{Question, normalised};
use crate::{Counters, Cut, NoProbe, Picture, Probe, Slice, Unsupported, share_out};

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

/// Keeps the states of different threads off each other's cache lines.
#[derive(Default)]
#[repr(align(128))]
struct Padded<T>(T);

/// A thread's scratch space and its latest answer.
type State<B, Q> = (<B as Answers<Q>>::Scratch, <Q as Question>::Answer);

struct Passes<B: Answers<Q>, Q: Question> {
    sampler: Sampler<B, Q>,
    build_time: Duration,
    states: Vec<Padded<State<B, Q>>>,
}

struct Sampler<B: Answers<Q>, Q: Question> {
    backend: B,
    built: Arc<(B::Model, Q::Scene)>,
}

impl<B: Answers<Q>, Q: Question> Sampler<B, Q> {
    #[inline]
    fn sample(&self, index: usize, (scratch, answer): &mut State<B, Q>, probe: &mut impl Probe) {
        self.backend.answer(&self.built.0, &self.built.1, index, scratch, probe, answer);
        black_box(answer);
    }
}

pub(crate) fn build<B: Answers<Q>, Q: Question>(
    backend: &B,
    scene: Q::Scene,
    seed: u64,
) -> Result<Box<dyn Built>, Unsupported> {
    let start = Instant::now();
    let model = backend.prepare(&scene, seed)?;
    let build_time = start.elapsed();
    Ok(Passes::<B, Q>::boxed(backend, Arc::new((model, scene)), build_time))
}

impl<B: Answers<Q>, Q: Question> Passes<B, Q> {
    fn boxed(
        backend: &B,
        built: Arc<(B::Model, Q::Scene)>,
        build_time: Duration,
    ) -> Box<dyn Built> {
        let threads = if backend.in_order(&built.1) { 1 } else { rayon::current_num_threads() };
        let states = (0..threads).map(|_| Padded::default()).collect();
        Box::new(Self { sampler: Sampler { backend: backend.clone(), built }, build_time, states })
    }

    /// Visits every sample, and gives the results in order. With `T = ()` on one thread it
    /// allocates nothing.
    fn each<T: Send>(
        &mut self,
        visit: impl Fn(&Sampler<B, Q>, usize, &mut State<B, Q>) -> T + Sync,
    ) -> Vec<T> {
        let (sampler, samples) = (&self.sampler, Q::samples(&self.sampler.built.1));
        let run = |run: Range<usize>, state: &mut State<B, Q>| {
            run.map(|index| visit(sampler, index, state)).collect()
        };
        on_threads(samples, &mut self.states, &run)
    }
}

/// Makes runs of samples on a thread for each state, and joins their results in order.
fn on_threads<S: Send, T: Send>(
    samples: usize,
    states: &mut [Padded<S>],
    run: &(dyn Fn(Range<usize>, &mut S) -> Vec<T> + Sync),
) -> Vec<T> {
    if let [Padded(state)] = states {
        return run(0..samples, state);
    }
    let mut shares: Vec<_> = states.iter_mut().map(|state| Padded((state, Vec::new()))).collect();
    share_out(samples, &mut shares, |part, Padded((Padded(state), results))| {
        results.push((part.start, run(part, state)))
    });
    in_order(shares.into_iter().flat_map(|Padded((_, results))| results).collect())
}

/// Joins runs of results, each of which comes with the index of its first.
fn in_order<T>(mut runs: Vec<(usize, Vec<T>)>) -> Vec<T> {
    runs.sort_by_key(|&(start, _)| start);
    runs.into_iter().flat_map(|(_, results)| results).collect()
}

impl<B: Answers<Q>, Q: Question> Built for Passes<B, Q> {
    fn build_time(&self) -> Duration {
        self.build_time
    }

    fn memory_bytes(&self) -> usize {
        self.sampler.backend.model_bytes(&self.sampler.built.0)
    }

    fn answers(&mut self) -> Result<AnswerList, Unsupported> {
        Ok(normalised::<Q>(self.each(|sampler, index, state| {
            sampler.sample(index, state, &mut NoProbe);
            state.1.clone()
        })))
    }

    fn time(&mut self) -> Duration {
        let start = Instant::now();
        self.each(|sampler, index, state| sampler.sample(index, state, &mut NoProbe));
        start.elapsed()
    }

    fn sample_times(&mut self) -> Vec<Timing> {
        self.each(|sampler, index, state| {
            let start = Instant::now();
            sampler.sample(index, state, &mut NoProbe);
            Timing { query: start.elapsed(), update: Duration::ZERO }
        })
    }

    fn counters(&mut self) -> Vec<Counters> {
        self.each(|sampler, index, state| {
            let mut counters = Counters::default();
            sampler.sample(index, state, &mut counters);
            counters
        })
    }

    fn share(&self, backend: &dyn Any) -> Option<Box<dyn Built>> {
        Some(Self::boxed(backend.downcast_ref()?, self.sampler.built.clone(), self.build_time))
    }

    fn slice(&self, cut: Cut, points: &[Vec3]) -> Option<Slice> {
        self.sampler.backend.slice_of(&self.sampler.built.0, cut, points)
    }

    fn level(&self, depth: u32) -> Vec<Outline> {
        self.sampler.backend.level_of(&self.sampler.built.0, depth)
    }

    fn picture(&mut self, sample: usize) -> Option<Picture> {
        self.sampler.backend.picture_of(&self.sampler.built.0, &self.sampler.built.1, sample)
    }
}
