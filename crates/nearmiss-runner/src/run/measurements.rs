//! One trial at work: its passes, and what they measure.

use std::time::{Duration, Instant};

use nearmiss_core::problem::{AnswerList, QueryEntry, Scores, Verdict};
use nearmiss_core::{Counters, Scene, Timing};
use nearmiss_experiment::{Measure, Task};
use nearmiss_results::TimedPass;
use nearmiss_results::statistics::median_time;

use crate::worker::{BUILD_BUDGET, BuildReport, Failure, LONG_PASS, Pass, Slot};

/// A trial of the current group.
pub(super) struct Member<'a> {
    pub(super) task: &'a Task<'a>,
    pub(super) slot: Slot,
    pub(super) measured: Measurements,
}

pub(super) fn microseconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e3
}

/// All that a trial has measured.
pub(crate) struct Measurements {
    pub(super) build: BuildReport,
    pub(super) answers: AnswerList,
    pub(super) scores: Scores,
    /// The timed passes, each as a whole.
    pub(super) passes: Vec<Timing>,
    /// For each of those, the process that made it.
    processes: Vec<usize>,
    /// The present one.
    process: usize,
    /// The time of its build and its first pass, which is what another process costs.
    start_cost: Duration,
    /// The passes that timed each sample: up to three, or where the scene has frames, all of
    /// `passes`.
    pub(super) by_sample: Vec<Vec<Timing>>,
    /// `None` for a backend that counts nothing.
    pub(super) counters: Option<Vec<Counters>>,
}

impl Measurements {
    /// Collects the answers, and scores them. That first pass also warms the worker up.
    pub(crate) fn begin(
        slot: &mut Slot,
        mut build: BuildReport,
        question: QueryEntry,
        judged: &Scene,
        truth: &AnswerList,
    ) -> Result<Self, Failure> {
        let start = Instant::now();
        let answers: Result<(AnswerList, u64), String> = slot.pass(Pass::Answers)?;
        let (answers, most_bytes) = answers.map_err(Failure::unsupported)?;
        let start_cost = build.time + start.elapsed();
        // What a structure adds to itself while it answers is known only from the backend.
        build.heap_bytes =
            build.heap_bytes.map(|bytes| bytes + most_bytes.saturating_sub(build.memory_bytes));
        build.memory_bytes = most_bytes;
        one_each(answers.count(), truth.count())?;
        let scores = question.judge(judged, &answers, truth);
        let (passes, processes, process, by_sample, counters) = Default::default();
        Ok(Self {
            build,
            answers,
            scores,
            passes,
            processes,
            process,
            start_cost,
            by_sample,
            counters,
        })
    }

    /// About the memory that these take once all passes are made.
    pub(super) fn bytes(&self) -> u64 {
        let sample = |it: &Verdict| {
            size_of::<(Verdict, Timing, Counters)>() + it.missed.len() + it.invented.len()
        };
        (self.answers.memory_bytes() + self.scores.verdicts.iter().map(sample).sum::<usize>())
            as u64
    }

    /// Makes one timed pass.
    pub(crate) fn repeat(&mut self, slot: &mut Slot, scene: &Scene) -> Result<(), Failure> {
        let timing = match scene.has_frames() {
            true => self.time_samples(slot)?,
            false => Timing { update: Duration::ZERO, query: slot.pass(Pass::Time)? },
        };
        self.passes.push(timing);
        self.processes.push(self.process);
        Ok(())
    }

    /// Each timed pass, by the sample.
    pub(crate) fn times(&self) -> Vec<TimedPass> {
        let timed = |(pass, &process): (&Timing, _)| TimedPass {
            mean_us: microseconds(pass.total()) / self.answers.count() as f64,
            process,
        };
        self.passes.iter().zip(&self.processes).map(timed).collect()
    }

    /// Whether its time is known as well as the experiment asks.
    pub(super) fn is_precise(&self, measure: &Measure) -> bool {
        let is_narrow = |[low, time, high]: [f64; 3]| high - low <= 2.0 * measure.precision * time;
        self.passes.len() > 1 && TimedPass::summary(&self.times()).is_some_and(is_narrow)
    }

    /// Whether it moves to a new process before a round. One that takes a tenth of its time limit
    /// to start never does.
    pub(super) fn is_due_to_move(&self, round: usize, measure: &Measure) -> bool {
        let process = |round: usize| round * measure.processes / measure.repeats;
        let has_turn =
            || process(round) != process(round - 1) && self.start_cost < measure.timeout / 10;
        round > 0 && measure.processes > 1 && (self.start_cost < BUILD_BUDGET || has_turn())
    }

    /// Goes on in a new process. The worker warms up for a short pass by itself.
    pub(super) fn move_to(&mut self, slot: &mut Slot, scene: &Scene) -> Result<(), Failure> {
        self.process += 1;
        match self.passes.last() {
            _ if scene.has_frames() => slot.pass::<Vec<Timing>>(Pass::SampleTimes).map(drop),
            Some(pass) if pass.total() >= LONG_PASS => slot.pass::<Duration>(Pass::Time).map(drop),
            Some(_) | None => Ok(()),
        }
    }

    /// Makes room for the timed passes of another group.
    pub(super) fn forget_passes(&mut self) {
        (self.passes, self.processes, self.by_sample) = Default::default();
    }

    /// Makes the passes that follow the timed ones.
    pub(crate) fn finish(&mut self, slot: &mut Slot) -> Result<(), Failure> {
        // The median of three keeps one interruption out of a sample's time.
        if self.by_sample.is_empty() && self.time_samples(slot)?.total() < BUILD_BUDGET {
            self.time_samples(slot)?;
            self.time_samples(slot)?;
        }
        let counters: Vec<Counters> = slot.pass(Pass::Counters)?;
        one_each(counters.len(), self.answers.count())?;
        self.counters =
            counters.iter().any(|counted| *counted != Counters::default()).then_some(counters);
        Ok(())
    }

    /// The medians of a sample's update and query.
    pub(super) fn sample_time(&self, sample: usize) -> Timing {
        let of = |part: fn(&Timing) -> Duration| {
            median_time(self.by_sample.iter().map(|pass| part(&pass[sample])))
        };
        Timing { update: of(|timing| timing.update), query: of(|timing| timing.query) }
    }

    fn time_samples(&mut self, slot: &mut Slot) -> Result<Timing, Failure> {
        let times: Vec<Timing> = slot.pass(Pass::SampleTimes)?;
        let (update, query) =
            (times.iter().map(|t| t.update).sum(), times.iter().map(|t| t.query).sum());
        one_each(times.len(), self.answers.count())?;
        self.by_sample.push(times);
        Ok(Timing { update, query })
    }
}

fn one_each(results: usize, samples: usize) -> Result<(), Failure> {
    if results == samples {
        Ok(())
    } else {
        Err(Failure::crashed(format!("gave {results} results to {samples} samples")))
    }
}
