//! One trial at work: its passes, and what they measure.

use std::time::Duration;

use nearmiss_core::problem::{AnswerList, QueryEntry, Scores, Verdict};
use nearmiss_core::{Counters, Scene, Timing};
use nearmiss_experiment::Task;
use nearmiss_results::statistics::median_time;

use crate::worker::{BuildReport, Failure, Pass, Slot};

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
pub(super) struct Measurements {
    pub(super) build: BuildReport,
    pub(super) answers: AnswerList,
    pub(super) scores: Scores,
    /// The timed passes, each as a whole.
    pub(super) passes: Vec<Timing>,
    /// The passes that timed each sample: one, or where the scene has frames, all of `passes`.
    pub(super) by_sample: Vec<Vec<Timing>>,
    /// `None` for a backend that counts nothing.
    pub(super) counters: Option<Vec<Counters>>,
}

impl Measurements {
    /// Collects the answers, and scores them. That first pass also warms the worker up.
    pub(super) fn begin(
        slot: &mut Slot,
        mut build: BuildReport,
        question: QueryEntry,
        scene: &Scene,
        truth: &AnswerList,
    ) -> Result<Self, Failure> {
        let answers: Result<(AnswerList, u64), String> = slot.pass(Pass::Answers)?;
        let (answers, most_bytes) = answers.map_err(Failure::unsupported)?;
        build.memory_bytes = most_bytes;
        one_each(answers.count(), truth.count())?;
        let scores = question.judge(scene, &answers, truth);
        Ok(Self { build, answers, scores, passes: vec![], by_sample: vec![], counters: None })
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
    pub(super) fn repeat(&mut self, slot: &mut Slot, scene: &Scene) -> Result<(), Failure> {
        let timing = match scene.has_frames() {
            true => self.time_samples(slot)?,
            false => Timing { update: Duration::ZERO, query: slot.pass(Pass::Time)? },
        };
        self.passes.push(timing);
        Ok(())
    }

    /// Makes room for the timed passes of another group.
    pub(super) fn forget_passes(&mut self) {
        (self.passes, self.by_sample) = Default::default();
    }

    /// Makes the passes that follow the timed ones.
    pub(super) fn finish(&mut self, slot: &mut Slot) -> Result<(), Failure> {
        if self.by_sample.is_empty() {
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
