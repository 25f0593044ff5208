//! `measure`: how trials are timed, and how they and the making of their scenes are confined.

use std::time::Duration;

use nearmiss_core::Value::{Integer, Number};
use nearmiss_core::yaml::{Form, InputError, Key, Kind, Map, Node};

use crate::document::{Axes, Budget};

pub(crate) const MEASURE: Key = Key::new(
    "measure",
    Form::Map(|| {
        Map::new(
            "measure",
            [REPEATS, PRECISION, BUDGET, PROCESSES, THREADS, SEEDS, TIMEOUT, MEMORY, WORKERS],
        )
    }),
    "How trials are timed and confined",
);
const REPEATS: Key = Key::or(
    "repeats",
    Form::Whole(1, 100_000),
    Integer(7),
    "Timed passes over the samples, at least",
);
const PRECISION: Key = Key::or(
    "precision",
    Form::Positive,
    Number(0.05),
    "More repeats are made until the interval of each time is within this share either way",
);
const BUDGET: Key = Key::new(
    "budget_s",
    Form::AtLeast(0.0),
    "Seconds for all those further repeats in the run. By default 10, or 0 if `repeats` is given \
     without `precision`",
);
const PROCESSES: Key = Key::or(
    "processes",
    Form::Whole(1, 100_000),
    Integer(3),
    "The processes for the repeats of a trial that is slow to start. Others get one for each, \
     unless this is 1",
);
const THREADS: Key = Key::or(
    "threads",
    Form::List(&Form::Whole(1, 1024)),
    Integer(1),
    "Threads for a build and for a pass. Each value of a list gives a trial",
);
const SEEDS: Key =
    Key::or("seeds", Form::Whole(1, 10_000), Integer(1), "Trials for each randomized backend");
const TIMEOUT: Key = Key::or(
    "timeout_s",
    Form::Positive,
    Integer(600),
    "Seconds for a trial's build and all its passes, for making a scene, and for the oracle",
);
const MEMORY: Key =
    Key::or("memory_mb", Form::Whole(32, 1 << 30), Integer(8192), "MiB for a trial's process");
const WORKERS: Key = Key::or(
    "workers",
    Form::Whole(1, 200),
    Integer(24),
    "The most trials that are alive, and so interleaved, at once",
);

/// The values of those keys.
#[derive(Debug, Clone)]
pub struct Measure {
    /// The fewest timed passes.
    pub repeats: usize,
    /// Half the width that an interval should have, over its time.
    pub precision: f64,
    /// For the passes of the whole run that go towards that.
    pub budget: Duration,
    /// For a trial that is slow to start.
    pub processes: usize,
    /// A sweep: each count gives a trial.
    pub threads: Vec<usize>,
    pub(crate) seeds: u64,
    /// For a trial, a scene or the oracle.
    pub timeout: Duration,
    /// For a trial's process.
    pub memory_mb: u64,
    /// The most trials that are alive at once.
    pub workers: usize,
}

impl Measure {
    pub(crate) fn read(node: Option<&Node>) -> Result<Self, InputError> {
        let nothing = Node { kind: Kind::Null, place: Default::default() };
        let fields = MEASURE.map(node.unwrap_or(&nothing))?;
        let is_fixed = fields.get(&REPEATS).is_some() && fields.get(&PRECISION).is_none();
        let budget = fields.read(&BUDGET, |node| BUDGET.number(node))?;
        Ok(Self {
            repeats: fields.whole(&REPEATS)? as usize,
            precision: fields.number(&PRECISION)?,
            budget: Duration::from_secs_f64(
                budget.unwrap_or(if is_fixed { 0.0 } else { 10.0 }).min(1e9),
            ),
            processes: fields.whole(&PROCESSES)? as usize,
            threads: fields.or_default(&THREADS, read_threads)?,
            seeds: fields.whole(&SEEDS)?,
            timeout: Duration::from_secs_f64(fields.number(&TIMEOUT)?.min(1e9)),
            memory_mb: fields.whole(&MEMORY)?,
            workers: fields.whole(&WORKERS)? as usize,
        })
    }

    /// All that bears on how well a time is known.
    pub(crate) fn effort(&self) -> String {
        format!("{:?}", (self.repeats, self.precision, self.budget, self.processes))
    }

    /// The limits under which a trial may have failed.
    pub fn limits(&self) -> String {
        format!("{} s, {} MiB", self.timeout.as_secs_f64(), self.memory_mb)
    }

    pub(super) fn to_json(&self) -> serde_json::Value {
        serde_json::json!({
            REPEATS.name: self.repeats,
            PRECISION.name: self.precision,
            BUDGET.name: self.budget.as_secs_f64(),
            PROCESSES.name: self.processes,
            THREADS.name: if let [only] = self.threads[..] { only.into() } else { serde_json::json!(self.threads) },
            SEEDS.name: self.seeds,
            TIMEOUT.name: self.timeout.as_secs_f64(),
            MEMORY.name: self.memory_mb,
            WORKERS.name: self.workers,
        })
    }
}

fn read_threads(node: &Node) -> Result<Vec<usize>, InputError> {
    let sweep = Axes { lists: &[], files: &[], whole: &[""], seed: 0, budget: &Budget::default() }
        .sweep(node)?;
    let counts = sweep.variants().map(|variant| Ok(THREADS.whole(&variant.node)? as usize));
    let counts: std::collections::BTreeSet<usize> = counts.collect::<Result<_, InputError>>()?;
    Ok(counts.into_iter().collect())
}
