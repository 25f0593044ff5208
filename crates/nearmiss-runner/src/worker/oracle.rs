//! The oracle in a worker, where limits on time and memory hold even within one sample. Both sides
//! are here.

use std::io::{self, Write};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{OnceLock, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use nearmiss_core::problem::AnswerList;
use nearmiss_core::{Query, Registry, Scene};
use serde::{Deserialize, Serialize};

use super::failure::Failure;
use super::handle::Worker;
use super::protocol::{Frame, Opening};
use nearmiss_experiment::InputError;
use nearmiss_experiment::{Measure, SceneSpec};
use nearmiss_results::Status;

/// Beside the encoded answers, the runner holds them as the truth, in the cache, and as a trial's
/// answers and errors.
const COPIES: u64 = 12;

#[derive(Serialize, Deserialize)]
pub(crate) struct Truth {
    /// Or why the oracle has none.
    pub(crate) answers: Result<AnswerList, String>,
    /// The time until the first answer, and until the last.
    pub(crate) times: [Duration; 2],
}

#[derive(Serialize, Deserialize)]
enum Reply {
    /// With the samples so far.
    Working(usize),
    Done(Truth),
    TooLarge,
}

/// Asks the oracle about an encoded scene. `progress` is told five times a second how many samples
/// are done.
pub(crate) fn ask_oracle(
    (spec, scene): (&SceneSpec, &Frame),
    query: Query,
    measure: &Measure,
    progress: &dyn Fn(usize),
) -> Result<Truth, InputError> {
    // The worker has the limits of `ulimit` to itself, but its answers must fit into the runner.
    let (memory, most_bytes) =
        (nearmiss_formats::shared_memory(), nearmiss_formats::usable_memory() / COPIES);
    let work = format!("asking the oracle for {query}");
    let too_large = || {
        let cure = "use fewer samples or triangles, or give it more";
        spec.refusal(&format!("{work} needs more memory than this run can have; {cure}"))
    };
    let ask = || {
        let (mut worker, mut time_left) =
            (Worker::start(measure.timeout, memory)?, measure.timeout);
        let mut request =
            vec![Frame::encode(&Opening::Oracle { query, memory, most_bytes }), scene.clone()];
        loop {
            match worker.ask(
                std::mem::replace(&mut request, vec![Frame::encode(&())]),
                &work,
                &mut time_left,
            )? {
                Reply::Working(done) => progress(done),
                Reply::Done(truth) => return Ok(Some(truth)),
                Reply::TooLarge => return Ok(None),
            }
        }
    };
    let truth = ask().map_err(|failure: Failure| match failure.status {
        Status::Timeout => spec.overrun(&work, measure.timeout),
        Status::OutOfMemory => too_large(),
        Status::Ok | Status::Unsupported | Status::Crashed => {
            spec.refusal(&format!("a worker {}", failure.message))
        }
    });
    truth?.ok_or_else(too_large)
}

pub(super) fn serve(
    (registry, query): (&Registry, Query),
    most_bytes: u64,
    next: impl Fn() -> io::Result<Frame>,
    replies: &mut impl Write,
) -> io::Result<()> {
    let scene: Scene = next()?.decode()?;
    let question =
        registry.question(scene.kind(), query).ok_or_else(|| io::Error::other("no such query"))?;
    let (start, first, count) = (Instant::now(), OnceLock::new(), AtomicUsize::new(0));
    let done = || {
        first.get_or_init(|| start.elapsed());
        count.fetch_add(1, Ordering::Relaxed);
    };
    let answer = || {
        let answers = question.truth(&scene, &done).map_err(|reason| reason.to_string());
        let times = [first.get().copied().unwrap_or_else(|| start.elapsed()), start.elapsed()];
        let reply = Frame::encode(&Reply::Done(Truth { answers, times }));
        if reply.bytes().len() as u64 > most_bytes {
            Frame::encode(&Reply::TooLarge)
        } else {
            reply
        }
    };
    let (finished, reply) = mpsc::channel();
    thread::scope(|scope| {
        thread::Builder::new()
            .stack_size(8 << 20)
            .spawn_scoped(scope, move || finished.send(answer()).is_ok())?;
        loop {
            match reply.recv_timeout(Duration::from_millis(200)) {
                Err(mpsc::RecvTimeoutError::Timeout) => {
                    Frame::encode(&Reply::Working(count.load(Ordering::Relaxed)))
                }
                reply => reply.map_err(io::Error::other)?,
            }
            .write(replies)?;
            next()?;
        }
    })
}
