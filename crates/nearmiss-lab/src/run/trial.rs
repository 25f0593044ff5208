//! One trial at work: its passes, and what they measure.

use std::time::Duration;

use nearmiss_core::{Answer, Counters, Scene, Timing};

use crate::score::Verdict;
use crate::statistics::median_time;
use crate::worker::{BuildReport, Failure, Pass, Seat};

/// All that a trial has measured.
pub(super) struct Measurements {
    pub(super) build: BuildReport,
    pub(super) answers: Vec<Answer>,
    pub(super) verdicts: Vec<Verdict>,
    /// The timed passes, each as a whole.
    pub(super) passes: Vec<Timing>,
    /// The passes that timed each sample: one, or where the scene has frames, all of `passes`.
    pub(super) by_sample: Vec<Vec<Timing>>,
    /// `None` for a backend that counts nothing.
    pub(super) counters: Option<Vec<Counters>>,
    /// What went wrong after the measuring was done, if anything.
    pub(super) remark: String,
}

impl Measurements {
    /// Collects the answers, and scores them. That first pass also warms the worker up.
    pub(super) fn begin(
        seat: &mut Seat,
        mut build: BuildReport,
        scene: &Scene,
        truth: &[Answer],
    ) -> Result<Self, Failure> {
        let answers: Result<(Vec<Answer>, u64), String> = seat.pass(Pass::Answers)?;
        let (answers, most_bytes) = answers.map_err(Failure::unsupported)?;
        build.memory_bytes = most_bytes;
        let answers = one_each(answers, truth.len())?;
        let verdicts = Verdict::of_each(&answers, truth, scene);
        Ok(Self { build, answers, verdicts, passes: vec![], by_sample: vec![], counters: None, remark: String::new() })
    }

    /// About the memory that these take once all passes are made.
    pub(super) fn bytes(&self) -> u64 {
        let each = size_of::<(Answer, Verdict, Timing, Counters)>();
        let members = |answer: &Answer| match answer {
            Answer::Set(members) => size_of_val(&members[..]),
            Answer::Impacts(members) => size_of_val(&members[..]),
            Answer::Contacts(contacts) => size_of_val(&contacts[..]),
            _ => 0,
        };
        let sample =
            |(answer, verdict): (_, &Verdict)| each + members(answer) + verdict.missed.len() + verdict.invented.len();
        self.answers.iter().zip(&self.verdicts).map(sample).sum::<usize>() as u64
    }

    /// Makes one timed pass.
    pub(super) fn repeat(&mut self, seat: &mut Seat, scene: &Scene) -> Result<(), Failure> {
        let timing = match scene.has_frames() {
            true => self.time_samples(seat)?,
            false => Timing { update: Duration::ZERO, query: seat.pass(Pass::Time)? },
        };
        self.passes.push(timing);
        Ok(())
    }

    /// Makes room for the timed passes of another group.
    pub(super) fn forget_passes(&mut self) {
        (self.passes, self.by_sample) = Default::default();
    }

    /// Makes the passes that follow the timed ones.
    pub(super) fn finish(&mut self, seat: &mut Seat) -> Result<(), Failure> {
        if self.by_sample.is_empty() {
            self.time_samples(seat)?;
        }
        let counters: Vec<Counters> = one_each(seat.pass(Pass::Counters)?, self.answers.len())?;
        self.counters = counters.iter().any(|counted| *counted != Counters::default()).then_some(counters);
        Ok(())
    }

    /// The medians of a sample's update and query.
    pub(super) fn sample_time(&self, sample: usize) -> Timing {
        let of = |part: fn(&Timing) -> Duration| median_time(self.by_sample.iter().map(|pass| part(&pass[sample])));
        Timing { update: of(|timing| timing.update), query: of(|timing| timing.query) }
    }

    fn time_samples(&mut self, seat: &mut Seat) -> Result<Timing, Failure> {
        let times: Vec<Timing> = seat.pass(Pass::SampleTimes)?;
        let (update, query) = (times.iter().map(|t| t.update).sum(), times.iter().map(|t| t.query).sum());
        self.by_sample.push(one_each(times, self.answers.len())?);
        Ok(Timing { update, query })
    }
}

fn one_each<T>(results: Vec<T>, samples: usize) -> Result<Vec<T>, Failure> {
    match results.len() {
        count if count == samples => Ok(results),
        count => Err(Failure::crashed(format!("gave {count} results to {samples} samples"))),
    }
}
