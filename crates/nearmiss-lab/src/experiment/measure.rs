//! `measure`: how trials are timed, and how they and the making of their scenes are confined.

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use nearmiss_scenes::check_memory;

use super::{MadeScene, SceneSpec};
use crate::InputError;
use crate::document::{Axes, Budget, Fields, Node};

/// What a run takes for a sample: its pose and its truth, and the answer, verdict, times and row of a trial and its
/// reference.
const BYTES_A_SAMPLE: usize = 1600;

/// What ends the making of a scene from within its generator.
struct OutOfTime;

#[derive(Debug, Clone)]
pub(crate) struct Measure {
    pub(crate) repeats: usize,
    /// A sweep: each count gives a trial.
    pub(crate) threads: Vec<usize>,
    pub(crate) seeds: u64,
    pub(crate) timeout: Duration,
    pub(crate) memory_mb: u64,
    pub(crate) workers: usize,
}

impl Measure {
    pub(super) fn read(node: Option<&Node>) -> Result<Self, InputError> {
        let timeout = Duration::from_secs(600);
        let usual = Self { repeats: 7, threads: vec![1], seeds: 1, timeout, memory_mb: 8192, workers: 24 };
        let Some(node) = node else { return Ok(usual) };
        let fields = Fields::of(node, &["repeats", "threads", "seeds", "timeout_s", "memory_mb", "workers"])?;
        let seconds = |node: &Node| Ok(Duration::from_secs_f64(node.positive()?.min(1e9)));
        Ok(Self {
            repeats: fields.or("repeats", usual.repeats, |node| Ok(node.whole(1..=100_000)? as usize))?,
            threads: fields.or("threads", usual.threads, read_threads)?,
            seeds: fields.or("seeds", usual.seeds, |node| node.whole(1..=10_000))?,
            timeout: fields.or("timeout_s", usual.timeout, seconds)?,
            memory_mb: fields.or("memory_mb", usual.memory_mb, |node| node.whole(32..=1 << 30))?,
            workers: fields.or("workers", usual.workers, |node| Ok(node.whole(1..=200)? as usize))?,
        })
    }

    /// The limits under which a trial may have failed.
    pub(crate) fn limits(&self) -> String {
        format!("{} s, {} MiB", self.timeout.as_secs_f64(), self.memory_mb)
    }

    /// Makes a scene, or `most` of its poses, unless it does not fit or outlasts the timeout. `done` is called for each
    /// sample that is slow to make, and `waiting` five times a second.
    pub(crate) fn make(
        &self,
        (scene, seed, most): (&SceneSpec, u64, usize),
        done: &(dyn Fn() + Sync),
        waiting: &(dyn Fn() + Sync),
    ) -> Result<MadeScene, InputError> {
        check_memory(scene.samples(), "samples", BYTES_A_SAMPLE).map_err(|error| scene.place.error(error))?;
        let (is_late, (working, ended)) = (&AtomicBool::new(false), mpsc::channel::<()>());
        let done = || if is_late.load(Ordering::Relaxed) { panic::resume_unwind(Box::new(OutOfTime)) } else { done() };
        let made = thread::scope(|scope| {
            // Counting the waits does not charge a run for being suspended.
            scope.spawn(move || {
                let (tick, mut waited) = (Duration::from_millis(200), Duration::ZERO);
                while ended.recv_timeout(tick) == Err(RecvTimeoutError::Timeout) {
                    waited += tick;
                    is_late.store(waited >= self.timeout, Ordering::Relaxed);
                    waiting();
                }
            });
            let _working = working;
            panic::catch_unwind(AssertUnwindSafe(|| scene.make_some(seed, most, &done)))
        });
        made.unwrap_or_else(|cause| match cause.is::<OutOfTime>() {
            true => Err(self.overrun(scene, scene.work())),
            false => panic::resume_unwind(cause),
        })
    }

    /// The error of a scene for which this work has used up the timeout.
    pub(crate) fn overrun(&self, scene: &SceneSpec, work: &str) -> InputError {
        let (limit, cure) = (self.timeout.as_secs_f64(), "raise measure.timeout_s, or use fewer samples or triangles");
        scene.refusal(&format!("{work} took over {limit} s; {cure}"))
    }

    pub(super) fn to_json(&self) -> serde_json::Value {
        serde_json::json!({
            "repeats": self.repeats,
            "threads": if let [only] = self.threads[..] { only.into() } else { serde_json::json!(self.threads) },
            "seeds": self.seeds,
            "timeout_s": self.timeout.as_secs_f64(),
            "memory_mb": self.memory_mb,
            "workers": self.workers,
        })
    }
}

impl SceneSpec {
    /// An error at the scene's place in its experiment.
    pub(crate) fn refusal(&self, problem: &str) -> InputError {
        self.place.error(format!("in the scene `{}`, {problem}", self.name))
    }
}

fn read_threads(node: &Node) -> Result<Vec<usize>, InputError> {
    let sweep = Axes { lists: &[], whole: &[""], seed: 0, budget: &Budget::default() }.sweep(node)?;
    let counts = sweep.variants().map(|variant| Ok(variant.node.whole(1..=1024)? as usize));
    let counts: std::collections::BTreeSet<usize> = counts.collect::<Result<_, InputError>>()?;
    Ok(counts.into_iter().collect())
}
