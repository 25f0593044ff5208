//! One trial, with its measurements checked: what is not a finite, non-negative number is absent.

use nearmiss_lab::results::{FrameRow, GapRow, Status, TrialRow};

use super::{Sampling, Subject};
use crate::units;

/// A backend's configuration, which is the same thing on every scene. A label is not: it leaves out
/// whatever the trials of its block have in common.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Variant<'a> {
    pub backend: &'a str,
    pub params: &'a str,
    pub threads: usize,
    /// Counts the trials of a block that differ only in their seed.
    pub replicate: usize,
}

#[derive(Debug)]
pub(crate) struct Trial<'a> {
    pub row: &'a TrialRow,
    pub variant: Variant<'a>,
    pub sampling: Sampling,
    pub gaps: Vec<&'a GapRow>,
    pub frames: Vec<&'a FrameRow>,
}

pub(crate) fn interval(low: Option<f64>, high: Option<f64>) -> Option<(f64, f64)> {
    low.zip(high).filter(|&(low, high)| 0.0 <= low && low <= high && high.is_finite())
}

impl<'a> Trial<'a> {
    pub(crate) fn label(&self) -> &'a str {
        if self.row.label.is_empty() { &self.row.backend } else { &self.row.label }
    }

    /// A failed trial is never scored, whatever its row holds.
    pub(crate) fn measured(&self, value: Option<f64>) -> Option<f64> {
        value.filter(|value| self.row.status == Status::Ok && value.is_finite() && *value >= 0.0)
    }

    pub(crate) fn time_us(&self) -> Option<f64> {
        self.measured(self.row.mean_us)
    }

    /// A single pass has no spread, and an interval of no width would claim certainty.
    pub(crate) fn time_interval_us(&self) -> Option<(f64, f64)> {
        interval(self.row.mean_us_low, self.row.mean_us_high).filter(|_| self.row.repeats != 1)
    }

    pub(crate) fn update_us(&self) -> Option<f64> {
        self.measured(self.row.update_us)
    }

    pub(crate) fn query_us(&self) -> Option<f64> {
        self.measured(self.row.query_us)
    }

    /// A crowd's count of zero is no measurement: it has no triangles.
    pub(crate) fn triangle_tests(&self) -> Option<f64> {
        self.measured(self.row.triangle_tests).filter(|_| Subject::of(self.row) != Subject::Crowd)
    }

    pub(crate) fn build_ms(&self) -> Option<f64> {
        self.measured(self.row.build_ms)
    }

    pub(crate) fn memory_bytes(&self) -> Option<f64> {
        self.measured(self.row.memory_bytes.map(|bytes| bytes as f64))
    }

    /// Whether the answer is a length, whose error has a size, and not right or wrong alone.
    pub(crate) fn answers_a_length(&self) -> bool {
        self.row.query == "distance"
    }

    /// The error that is set against time.
    pub(crate) fn error(&self) -> Option<f64> {
        self.measured(if self.answers_a_length() { self.row.mean_abs_error } else { self.row.error_rate })
    }

    /// Whether it was scored, and no score shows a wrong answer.
    pub(crate) fn is_right(&self) -> bool {
        let row = self.row;
        let counts = [row.wrong_samples, row.false_negatives, row.false_positives];
        self.error() == Some(0.0) && !row.guarantee_broken && counts.iter().all(|count| count.unwrap_or(0) == 0)
    }

    /// In a few words, why it is not [right](Self::is_right).
    pub(crate) fn fault(&self) -> String {
        let sample = self.sampling.sample();
        let size = match (self.error(), self.row.wrong_samples) {
            (Some(error), _) if error > 0.0 && self.answers_a_length() => {
                Some(format!("mean error {} of the diagonal", units::percent(error)))
            }
            (Some(error), _) if error > 0.0 => Some(format!("wrong on {} of {sample}s", units::percent(error))),
            (_, Some(wrong @ 1..)) => Some(format!("wrong on {}", units::counted(wrong as usize, sample))),
            (None, _) => Some("error not measured".into()),
            (Some(_), _) => None,
        };
        match (size, self.row.guarantee_broken) {
            (Some(size), true) => format!("broke its guarantee, {size}"),
            (None, true) => "broke its guarantee".into(),
            (Some(size), false) => size,
            (None, false) => "gave wrong answers".into(),
        }
    }

    /// Whether the intervals of the two times overlap.
    pub(crate) fn ties_with(&self, other: &Self) -> bool {
        let span = |trial: &Self| trial.time_interval_us().or(trial.time_us().map(|time| (time, time)));
        span(self).zip(span(other)).is_some_and(|(a, b)| a.0 <= b.1 && b.0 <= a.1)
    }

    /// How many times as long this takes as `other`, if that is a number.
    pub(crate) fn time_over(&self, other: &Self) -> Option<f64> {
        Some(self.time_us()? / other.time_us()?).filter(|ratio| ratio.is_finite())
    }
}
