//! A worker for many small scenes that are not timed, as checking and shrinking need. Both sides
//! are here.

use std::io::{self, Write};
use std::time::Duration;

use nearmiss_core::conformance::{Check, Fault, Pools, Posed};
use nearmiss_core::problem::AnswerList;
use nearmiss_core::{Entry, Query, Registry, Scene, Settings};
use nearmiss_experiment::{Measure, Trial};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::failure::Failure;
use super::handle::Worker;
use super::protocol::{Frame, Opening, WorkerSetup};

#[derive(Serialize, Deserialize)]
enum Request {
    /// With a seed. It gets `Result<AnswerList, String>`.
    Answer(Settings, Query, u64),
    /// With the truth. It gets `Result<bool, Fault>`.
    Check(Check, AnswerList),
}

/// Sends requests to a worker, and starts another when that one dies.
pub(crate) struct UntimedWorker {
    setup: WorkerSetup,
    worker: Option<Worker>,
}

impl UntimedWorker {
    pub(crate) fn new(trial: &Trial, measure: &Measure) -> Self {
        Self { setup: WorkerSetup::new(trial, measure), worker: None }
    }

    pub(crate) fn answers(
        &mut self,
        trial: &Trial,
        query: Query,
        scene: &Scene,
        timeout: Duration,
    ) -> Result<AnswerList, Failure> {
        let request = Request::Answer(trial.configured.settings(), query, trial.seed);
        self.send::<Result<_, String>>(request, scene, timeout)?.map_err(Failure::unsupported)
    }

    pub(crate) fn check(
        &mut self,
        check: &Check,
        posed: &Posed,
        timeout: Duration,
    ) -> Result<Result<bool, Fault>, Failure> {
        self.send(Request::Check(check.clone(), posed.truth.clone()), &posed.case.scene, timeout)
    }

    fn send<T: DeserializeOwned>(
        &mut self,
        request: Request,
        scene: &Scene,
        mut timeout: Duration,
    ) -> Result<T, Failure> {
        let mut frames = vec![Frame::encode(&(request, scene))];
        let worker = match self.worker.take().filter(|worker| !worker.has_ended()) {
            Some(worker) => worker,
            None => {
                frames.insert(0, Frame::encode(&Opening::Untimed(self.setup.clone())));
                Worker::start(timeout, self.setup.memory_limit)?
            }
        };
        self.worker.insert(worker).ask(frames, "a scene", &mut timeout)
    }
}

pub(super) fn serve(
    entry: &Entry,
    registry: &Registry,
    next: impl Fn() -> io::Result<Frame>,
    replies: &mut impl Write,
) -> io::Result<()> {
    let pools = Pools::new().map_err(io::Error::other)?;
    loop {
        let reply = match next()?.decode::<(Request, Scene)>()? {
            (Request::Check(check, truth), scene) => {
                let question = registry
                    .question(scene.kind(), check.query)
                    .ok_or_else(|| io::Error::other("no such query"))?;
                Frame::encode(&check.run(entry, question, &scene, &truth, &pools))
            }
            (Request::Answer(settings, query, seed), scene) => {
                let backend = entry.configure(&settings).map_err(io::Error::other)?;
                let answers =
                    backend.build(query, &scene, seed).and_then(|mut built| built.answers());
                Frame::encode(&answers.map_err(|reason| reason.to_string()))
            }
        };
        reply.write(replies)?;
    }
}
