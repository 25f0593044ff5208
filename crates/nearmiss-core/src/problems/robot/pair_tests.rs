//! A backend for two meshes, as the narrow phase among many.
//!
//! Such a backend builds for each pair, and most pairs never pass a broad phase. So untimed passes
//! first find those that the samples need, and only they are built.
//!
//! A plug-in cannot be asked one pose at a time without timing the pipe. So its answers are fetched
//! pair by pair until a pass finds all that it asks for. A timed pass then looks them up, and adds
//! the plug-in's own time for the very same tests.

use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock};
use std::time::{Duration, Instant};

use nearmiss_geometry::{Mesh, Pose, Witness};

use crate::problem::AnswerList;
use crate::{
    Built, Configured, Counters, Meshes, PairScene, Posable, PosableScratch, Probe, Query, Scene,
    Timing, Unsupported,
};

type Pair = [usize; 2];

/// Some meshes, of which any two can be tested.
pub struct PairTests {
    backend: Configured,
    /// `intersect` or `distance`.
    query: Query,
    meshes: Vec<Arc<Mesh>>,
    seed: u64,
    is_program: bool,
    structures: RwLock<HashMap<Pair, Structure>>,
    fetched: RwLock<HashMap<(Pair, [u64; 12]), f64>>,
    /// Whether a plug-in's tests are being noted.
    is_noting: AtomicBool,
    notes: Mutex<Notes>,
}

enum Structure {
    Touch(Posable<bool>),
    Distance(Posable<Witness>),
}

#[derive(Default)]
struct Notes {
    refusal: Option<Unsupported>,
    /// The time and the bytes of each pair's build.
    builds: HashMap<Pair, (Duration, usize)>,
    sample: usize,
    /// The tests of the latest pass, each with its sample.
    asked: BTreeMap<Pair, Vec<(Pose, usize)>>,
}

fn key(pair: Pair, pose: &Pose) -> (Pair, [u64; 12]) {
    let mut numbers = pose.rotation().iter().chain(pose.translation());
    (pair, [(); 12].map(|()| numbers.next().map_or(0, |it| it.to_bits())))
}

impl PairTests {
    /// With `measures`, the backend is asked for distances.
    pub fn new(backend: &Configured, meshes: Vec<Arc<Mesh>>, measures: bool, seed: u64) -> Self {
        let query = if measures { Query::Distance } else { Query::Intersect };
        let (structures, fetched, is_noting, notes) = Default::default();
        let (backend, is_program) = (backend.clone(), backend.is_program());
        Self { backend, query, meshes, seed, is_program, structures, fetched, is_noting, notes }
    }

    fn notes(&self) -> MutexGuard<'_, Notes> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    #[inline]
    pub(super) fn begin(&self, sample: usize) {
        if self.is_noting.load(Ordering::Relaxed) {
            self.notes().sample = sample;
        }
    }

    /// The distance between two surfaces, with the second at a pose in the first's frame. Unless it
    /// measures, that is 0 or infinite.
    pub fn distance(
        &self,
        pair: Pair,
        pose: &Pose,
        scratch: &mut PosableScratch,
        probe: &mut impl Probe,
    ) -> f64 {
        if self.is_program {
            return self.look_up(pair, pose);
        }
        let meshes = pair.map(|it| &*self.meshes[it]);
        loop {
            match self.structures.read().unwrap_or_else(PoisonError::into_inner).get(&pair) {
                Some(Structure::Touch(it)) => {
                    return as_distance(it.ask(meshes, pose, false, scratch, probe));
                }
                Some(Structure::Distance(it)) => {
                    return it.ask(meshes, pose, false, scratch, probe).distance;
                }
                None => {}
            }
            if let Err(refusal) = self.build(pair) {
                self.notes().refusal = Some(refusal);
                return 0.0;
            }
        }
    }

    #[cold]
    fn build(&self, pair: Pair) -> Result<(), Unsupported> {
        self.notes().refusal.clone().map_or(Ok(()), Err)?;
        let start = Instant::now();
        let meshes =
            Meshes::rigid(&self.meshes[pair[0]], &self.meshes[pair[1]], self.query, self.seed);
        let (bytes, structure) = if self.query == Query::Distance {
            Posable::build(&self.backend, meshes)
                .map(|it| (it.memory_bytes(), Structure::Distance(it)))?
        } else {
            Posable::build(&self.backend, meshes)
                .map(|it| (it.memory_bytes(), Structure::Touch(it)))?
        };
        self.notes().builds.insert(pair, (start.elapsed(), bytes));
        self.structures
            .write()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(pair)
            .or_insert(structure);
        Ok(())
    }

    /// What is not fetched yet reads as apart, so that a pass notes all that it may need. Only a
    /// distance reads as 0, since a search that is never pruned would ask for every pair.
    fn look_up(&self, pair: Pair, pose: &Pose) -> f64 {
        if self.is_noting.load(Ordering::Relaxed) {
            let notes = &mut *self.notes();
            notes.asked.entry(pair).or_default().push((*pose, notes.sample));
        }
        let known = self
            .fetched
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .get(&key(pair, pose))
            .copied();
        known.unwrap_or(as_distance(self.query == Query::Distance))
    }

    fn start(&self, pair: Pair, poses: Vec<Pose>) -> Result<Box<dyn Built>, Unsupported> {
        let [a, b] = pair.map(|it| self.meshes[it].clone());
        self.backend.build(self.query, &Scene::Pair(PairScene::new(a, b, poses)), self.seed)
    }

    /// Gives whether anything was missing.
    fn fetch(&self, asked: &BTreeMap<Pair, Vec<(Pose, usize)>>) -> Result<bool, Unsupported> {
        let mut fetched = self.fetched.write().unwrap_or_else(PoisonError::into_inner);
        let before = fetched.len();
        for (&pair, tests) in asked {
            let poses = Vec::from_iter(
                tests.iter().map(|it| it.0).filter(|it| !fetched.contains_key(&key(pair, it))),
            );
            if !poses.is_empty() {
                let mut built = self.start(pair, poses.clone())?;
                let answers = built.answers()?;
                let distances: Vec<f64> = if self.query == Query::Distance {
                    answers.decode::<Witness>().iter().map(|it| it.distance).collect()
                } else {
                    answers.decode().into_iter().map(as_distance).collect()
                };
                fetched.extend(poses.iter().map(|pose| key(pair, pose)).zip(distances));
                self.notes().builds.insert(pair, (built.build_time(), built.memory_bytes()));
            }
        }
        Ok(fetched.len() > before)
    }

    /// Builds or fetches all that some passes need of their tests, if they have any.
    pub(super) fn complete(
        tests: Option<Arc<Self>>,
        mut passes: Box<dyn Built>,
    ) -> Result<Box<dyn Built>, Unsupported> {
        let Some(tests) = tests else { return Ok(passes) };
        if tests.is_program && rayon::current_num_threads() > 1 {
            return Err(Unsupported::because(
                "a plug-in as `narrow` runs on one thread; set measure.threads to 1",
            ));
        }
        tests.is_noting.store(tests.is_program, Ordering::Relaxed);
        let asked = loop {
            passes.answers()?;
            let asked = std::mem::take(&mut tests.notes().asked);
            if !tests.fetch(&asked)? {
                break asked;
            }
        };
        tests.is_noting.store(false, Ordering::Relaxed);
        let refusal = tests.notes().refusal.take();
        refusal.map_or(Ok(Box::new(Completed { passes, tests, asked })), Err)
    }
}

fn as_distance(is_hit: bool) -> f64 {
    if is_hit { 0.0 } else { f64::INFINITY }
}

struct Completed {
    passes: Box<dyn Built>,
    tests: Arc<PairTests>,
    /// What a pass asks of a plug-in.
    asked: BTreeMap<Pair, Vec<(Pose, usize)>>,
}

impl Completed {
    /// The plug-in's passes over each pair's tests.
    fn remote(&self) -> impl Iterator<Item = (Box<dyn Built>, &[(Pose, usize)])> {
        self.asked.iter().map(|(&pair, tests)| {
            let built = self.tests.start(pair, tests.iter().map(|it| it.0).collect());
            (
                built.unwrap_or_else(|reason| {
                    panic!("refused a pair that it had answered: {reason}")
                }),
                &tests[..],
            )
        })
    }
}

impl Built for Completed {
    fn build_time(&self) -> Duration {
        self.passes.build_time() + self.tests.notes().builds.values().map(|it| it.0).sum()
    }

    fn memory_bytes(&self) -> usize {
        self.passes.memory_bytes()
            + self.tests.notes().builds.values().map(|it| it.1).sum::<usize>()
    }

    fn answers(&mut self) -> Result<AnswerList, Unsupported> {
        self.passes.answers()
    }

    fn time(&mut self) -> Duration {
        self.passes.time() + self.remote().map(|(mut built, _)| built.time()).sum()
    }

    fn sample_times(&mut self) -> Vec<Timing> {
        let mut times = self.passes.sample_times();
        for (mut built, tests) in self.remote() {
            built
                .sample_times()
                .iter()
                .zip(tests)
                .for_each(|(time, test)| times[test.1].query += time.query);
        }
        times
    }

    fn counters(&mut self) -> Vec<Counters> {
        self.passes.counters()
    }
}
