//! What the runner and a worker say to each other. Both are one binary, so this has no version.
//!
//! The runner sends an [`Opening`]. For a trial it adds a scene, and gets `Result<BuildReport,
//! Refusal>`, as it does for [`Request::Share`]. Each [`Pass`] gets what the method of `Built` with
//! that name returns. The answers come with the most memory that the structure held while giving
//! them.

use std::io::{self, Read, Write};
use std::sync::Arc;
use std::time::Duration;

use nearmiss_core::{Cut, Device, Query, Settings};
use nearmiss_geometry::Vec3;
use nearmiss_plugin::Plugin;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use nearmiss_experiment::Measure;
use nearmiss_experiment::Trial;

/// The one argument that makes the program call [`serve`](crate::serve).
pub const WORKER_COMMAND: &str = "__worker";

/// On a worker's standard error, this comes before what its plug-in did wrong.
pub(super) const FAULT_MARK: &str = "[plug-in fault]";

#[derive(Serialize, Deserialize)]
pub(super) enum Opening {
    Trial(Assignment),
    Untimed(WorkerSetup),
    /// With the bytes that it may take, and those that its answers may have.
    Oracle {
        query: Query,
        memory: u64,
        most_bytes: u64,
    },
}

/// What a worker is for.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct WorkerSetup {
    pub(super) backend: String,
    pub(crate) plugin: Option<Plugin>,
    pub(super) threads: usize,
    pub(super) memory_limit: u64,
}

impl WorkerSetup {
    pub(super) fn new(trial: &Trial, measure: &Measure) -> Self {
        let (backend, plugin) = (trial.backend.to_owned(), trial.plugin.as_deref().cloned());
        Self { backend, plugin, threads: trial.threads, memory_limit: measure.memory_mb << 20 }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Assignment {
    pub(crate) setup: WorkerSetup,
    pub(crate) settings: Settings,
    pub(crate) query: Query,
    pub(crate) seed: u64,
    /// A quick build is repeated up to this often.
    pub(crate) builds: usize,
    /// Whether its memory is counted as a plug-in's is.
    pub(crate) counts_heap: bool,
    /// The number by which requests name this trial.
    pub(crate) index: usize,
}

impl Assignment {
    pub(crate) fn new(trial: &Trial, query: Query, measure: &Measure, index: usize) -> Self {
        Self {
            setup: WorkerSetup::new(trial, measure),
            settings: trial.configured.settings(),
            query,
            counts_heap: false,
            seed: trial.seed,
            builds: measure.repeats,
            index,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(super) enum Request {
    /// Puts a trial with other query-time settings into a slot.
    Share(usize, Settings),
    /// Makes a pass for the trial in a slot.
    Pass(usize, Pass),
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct BuildReport {
    pub(crate) time: Duration,
    /// As the backend declares them.
    pub(crate) memory_bytes: u64,
    /// As the allocator counts them, if that was asked for.
    pub(crate) heap_bytes: Option<u64>,
    pub(crate) device: Option<Device>,
    pub(crate) floor: Option<Duration>,
}

/// Why there is no structure.
#[derive(Serialize, Deserialize)]
pub(super) enum Refusal {
    /// It would be the same anywhere.
    OfTheTrial(String),
    /// This machine has no graphics adapter that will do.
    OfTheMachine(String),
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Pass {
    Answers,
    Time,
    SampleTimes,
    Counters,
    Slice(Cut, Vec<Vec3>),
    Picture(usize),
    /// Those of `Built::level` from the root down, while they are few and growing.
    Levels,
}

/// Marks the start of a frame, so that stray bytes are noticed and never taken for a length.
const MARK: [u8; 8] = *b"nearmiss";

/// An encoded message. Cloning it is free, so one scene serves every worker of a block.
#[derive(Clone)]
pub(crate) struct Frame(Arc<Vec<u8>>);

impl Frame {
    pub(crate) fn encode(message: &impl Serialize) -> Self {
        Self(Arc::new(postcard::to_stdvec(message).expect("plain data can be written to memory")))
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.0
    }

    pub(super) fn decode<T: DeserializeOwned>(&self) -> io::Result<T> {
        postcard::from_bytes(&self.0).map_err(io::Error::other)
    }

    pub(super) fn write(&self, to: &mut impl Write) -> io::Result<()> {
        to.write_all([MARK, (self.0.len() as u64).to_le_bytes()].as_flattened())?;
        to.write_all(&self.0)?;
        to.flush()
    }

    pub(super) fn read(from: &mut impl Read) -> io::Result<Self> {
        let mut header = [[0; 8]; 2];
        from.read_exact(header.as_flattened_mut())?;
        if header[0] != MARK {
            return Err(io::Error::other("not a message"));
        }
        let mut bytes =
            vec![0; usize::try_from(u64::from_le_bytes(header[1])).map_err(io::Error::other)?];
        from.read_exact(&mut bytes)?;
        Ok(Self(Arc::new(bytes)))
    }
}
