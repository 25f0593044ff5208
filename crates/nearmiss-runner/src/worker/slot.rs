//! A trial's place in a worker. Trials that differ only in query-time settings share one.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use nearmiss_core::Settings;
use serde::de::DeserializeOwned;

use super::failure::Failure;
use super::handle::Worker;
use super::protocol::{Assignment, BuildReport, Frame, Opening, Pass, Refusal, Request};

#[derive(Clone)]
pub(crate) struct Slot {
    worker: Rc<RefCell<Worker>>,
    index: usize,
    /// What is left of the trial's time. Waiting for its turn does not count.
    time_left: Duration,
    timeout: Duration,
}

impl Slot {
    /// Starts a worker and has it build.
    pub(crate) fn in_new_worker(
        assignment: Assignment,
        scene: &Frame,
        timeout: Duration,
    ) -> Result<(Self, BuildReport), Failure> {
        let worker = Worker::start(timeout, assignment.setup.memory_limit)?;
        let slot = Self {
            worker: Rc::new(RefCell::new(worker)),
            index: assignment.index,
            time_left: timeout,
            timeout,
        };
        slot.build(vec![Frame::encode(&Opening::Trial(assignment)), scene.clone()])
    }

    /// Another slot at this one's structure. It takes the place of any earlier one with that index.
    pub(crate) fn beside(
        &self,
        index: usize,
        settings: Settings,
        timeout: Duration,
    ) -> Result<(Self, BuildReport), Failure> {
        let slot = Self { worker: self.worker.clone(), index, time_left: timeout, timeout };
        slot.build(vec![Frame::encode(&Request::Share(index, settings))])
    }

    fn build(mut self, request: Vec<Frame>) -> Result<(Self, BuildReport), Failure> {
        let report: Result<BuildReport, Refusal> =
            self.worker.borrow_mut().ask(request, "the build", &mut self.time_left)?;
        report.map(|report| (self, report)).map_err(|refusal| match refusal {
            Refusal::OfTheTrial(reason) => Failure::unsupported(reason),
            Refusal::OfTheMachine(reason) => {
                Failure { from_outside: true, ..Failure::unsupported(reason) }
            }
        })
    }

    /// Has the worker make one pass.
    pub(crate) fn pass<T: DeserializeOwned>(&mut self, pass: Pass) -> Result<T, Failure> {
        let request = vec![Frame::encode(&Request::Pass(self.index, pass))];
        self.worker.borrow_mut().ask(request, "a pass", &mut self.time_left)
    }

    /// Gives the trial its whole time again.
    pub(crate) fn renew(&mut self) {
        self.time_left = self.timeout;
    }

    /// What is left of its time.
    pub(crate) fn time_left(&self) -> Duration {
        self.time_left
    }

    /// Sets that.
    pub(crate) fn allow(&mut self, time: Duration) {
        self.time_left = time;
    }

    /// Whether the worker has ended, by the fault of this trial or of another.
    pub(crate) fn is_lost(&self) -> bool {
        self.worker.borrow().has_ended()
    }
}
