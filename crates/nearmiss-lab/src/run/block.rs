//! One scene and query: the trials that are compared with each other.
//!
//! The workers take turns at their repeats, so a drift in the machine's speed hits all alike. Only
//! one is ever at work, and the lab waits while it is.

use std::cell::OnceCell;
use std::path::Path;
use std::time::Duration;

use nearmiss_core::{Answer, Counters, Query, Timing, Unsupported};

use super::progress::Progress;
use super::slices::Slicer;
use super::{answers, summary};
use crate::Trial;
use crate::experiment::{MadeScene, Measure, SceneSpec};
use crate::results::{Results, Status, StoreError};
use crate::score::Verdict;
use crate::statistics::median_time;
use crate::worker::{Assignment, BuildReport, Failure, Frame, Pass, Worker};

pub(super) struct Block<'a> {
    pub(super) spec: &'a SceneSpec,
    pub(super) made: &'a MadeScene,
    /// The scene, encoded for the workers.
    pub(super) frame: &'a Frame,
    pub(super) query: Query,
    pub(super) truth: Result<Vec<Answer>, Unsupported>,
    /// Filled by [`overlaps`](Self::overlaps).
    pub(super) overlaps: OnceCell<Result<Vec<Answer>, Unsupported>>,
    pub(super) measure: &'a Measure,
    /// No further worker is started while those alive hold this many bytes.
    pub(super) memory_budget: u64,
    pub(super) folder: &'a Path,
}

/// All that a finished trial measured.
pub(super) struct Measurements {
    pub(super) build: BuildReport,
    pub(super) answers: Vec<Answer>,
    pub(super) verdicts: Vec<Verdict>,
    /// The timed passes, each as a whole.
    pub(super) passes: Vec<Timing>,
    /// The passes that timed each sample: one, or where the scene has frames, all of `passes`.
    pub(super) by_sample: Vec<Vec<Timing>>,
    pub(super) counters: Vec<Counters>,
    /// What went wrong after the measuring was done, if anything.
    pub(super) remark: String,
}

impl Measurements {
    /// The medians of a sample's update and query.
    pub(super) fn sample_time(&self, sample: usize) -> Timing {
        let of = |part: fn(&Timing) -> Duration| median_time(self.by_sample.iter().map(|pass| part(&pass[sample])));
        Timing { update: of(|timing| timing.update), query: of(|timing| timing.query) }
    }

    fn time_samples(&mut self, worker: &mut Worker) -> Result<Timing, Failure> {
        let times: Vec<Timing> = worker.pass(Pass::SampleTimes)?;
        let (update, query) = (times.iter().map(|t| t.update).sum(), times.iter().map(|t| t.query).sum());
        self.by_sample.push(self.one_each(times)?);
        Ok(Timing { update, query })
    }

    fn one_each<T>(&self, results: Vec<T>) -> Result<Vec<T>, Failure> {
        let message = format!("gave {} results to {} samples", results.len(), self.answers.len());
        if results.len() == self.answers.len() {
            Ok(results)
        } else {
            Err(Failure { status: Status::Crashed, message })
        }
    }
}

type Running = Result<(Worker, Measurements), Failure>;

impl Block<'_> {
    pub(super) fn run(&self, trials: &[Trial], progress: &Progress, results: &mut Results) -> Result<(), StoreError> {
        let steps = trials.iter().filter(|trial| trial.supported).count() * (self.measure.repeats + 2);
        progress.stage(format!("{} {}: measuring", self.spec.name, self.query), steps);
        let (first_row, has_frames) = (results.trials.len(), self.made.scene.has_frames());
        let mut slicer = Slicer::new(&self.made.scene, trials, &results.sections);
        let mut waiting = trials.iter().peekable();
        while waiting.peek().is_some() {
            let mut group = self.start_group(&mut waiting, progress);
            for round in 0..self.measure.repeats {
                // Each round starts one further on, so that no trial always follows the same wait.
                for turn in 0..group.len() {
                    let index = (turn + round) % group.len();
                    advance(&mut group[index].1, progress, |worker, measured| {
                        let timing = if has_frames {
                            measured.time_samples(worker)?
                        } else {
                            Timing { update: Duration::ZERO, query: worker.pass(Pass::Time)? }
                        };
                        measured.passes.push(timing);
                        Ok(())
                    });
                }
            }
            for (_, running) in &mut group {
                advance(running, progress, |worker, measured| {
                    if !has_frames {
                        measured.time_samples(worker)?;
                    }
                    measured.one_each(worker.pass(Pass::Counters)?).map(|counters| measured.counters = counters)
                });
            }
            for (trial, mut running) in group {
                // A picture that fails costs the trial none of its measurements.
                if let (Some(slicer), Ok((worker, measured))) = (&mut slicer, &mut running)
                    && let Err(failure) = slicer.ask(trial, trial.id(&self.spec.name, self.query), worker)
                {
                    measured.remark = format!("has no slice: its worker {}", failure.message);
                }
                let outcome = running.map(|(_, measured)| measured);
                if let Ok(measured) = &outcome {
                    answers::write(self, trial, measured)?;
                }
                summary::add(self, trial, &outcome, results);
                progress.trial_done();
            }
        }
        summary::add_break_even(&mut results.trials[first_row..]);
        results.sections.extend(slicer.and_then(|slicer| slicer.finish(&self.spec.name)));
        Ok(())
    }

    /// For `intersect` on two solids: whether they overlap in each sample. The oracle is asked on the first call.
    pub(super) fn overlaps(&self) -> Option<&[Answer]> {
        let ask = || nearmiss_oracle::truth(&self.made.scene, Query::Overlap, &|| ());
        (self.query == Query::Intersect).then(|| self.overlaps.get_or_init(ask))?.as_deref().ok()
    }

    /// Starts trials until the workers are as many, or as large, as may be alive at once.
    fn start_group<'t>(
        &self,
        waiting: impl Iterator<Item = &'t Trial>,
        progress: &Progress,
    ) -> Vec<(&'t Trial, Running)> {
        let (mut group, mut alive, mut bytes) = (Vec::new(), 0, 0);
        for trial in waiting {
            let running = self.start(trial);
            if let Ok((_, measured)) = &running {
                progress.step();
                alive += 1;
                bytes += measured.build.memory_bytes + 2 * self.frame.bytes().len() as u64;
            }
            group.push((trial, running));
            if alive >= self.measure.workers || bytes >= self.memory_budget {
                break;
            }
        }
        group
    }

    /// Builds, and collects the answers. That first pass also warms the worker up.
    fn start(&self, trial: &Trial) -> Running {
        let unsupported = |message: String| Failure { status: Status::Unsupported, message };
        if !trial.supported {
            return Err(unsupported(format!("{} does not answer {}", trial.backend, self.query)));
        }
        let truth = self.truth.as_ref().map_err(|reason| unsupported(reason.to_string()))?;
        let assignment = Assignment {
            backend: trial.backend.to_owned(),
            settings: trial.configured.settings(),
            query: self.query,
            seed: trial.seed,
            threads: trial.threads,
            memory_limit: self.measure.memory_mb << 20,
            builds: self.measure.repeats,
        };
        let (mut worker, mut build) = Worker::start(&assignment, self.frame, self.measure.timeout)?;
        let answers: Result<(Vec<Answer>, u64), String> = worker.pass(Pass::Answers)?;
        let (answers, most_bytes) = answers.map_err(unsupported)?;
        build.memory_bytes = most_bytes;
        if answers.len() != truth.len() {
            let message = format!("gave {} answers to {} samples", answers.len(), truth.len());
            return Err(Failure { status: Status::Crashed, message });
        }
        let judge = |(index, (answer, truth))| Verdict::of(answer, truth, &self.made.scene, index);
        let verdicts = answers.iter().zip(truth).enumerate().map(judge).collect();
        Ok((
            worker,
            Measurements {
                build,
                answers,
                verdicts,
                passes: vec![],
                by_sample: vec![],
                counters: vec![],
                remark: String::new(),
            },
        ))
    }
}

/// Takes one step of a trial that is still running. A failure ends the trial, and its worker.
fn advance(
    running: &mut Running,
    progress: &Progress,
    step: impl FnOnce(&mut Worker, &mut Measurements) -> Result<(), Failure>,
) {
    if let Ok((worker, measured)) = running {
        if let Err(failure) = step(worker, measured) {
            *running = Err(failure);
        }
        progress.step();
    }
}
