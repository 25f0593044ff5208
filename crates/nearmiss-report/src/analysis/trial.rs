//! One trial, with its measurements checked: what is not a finite, non-negative number is absent.

use nearmiss_results::significance::Ratio;
use nearmiss_results::{BandRow, FrameRow, QueryDescription, Status, Times, TrialRow};

use super::{ErrorMeasure, Sampling, Seeds};
use crate::units;

/// A backend's configuration, which is the same thing on every scene. A label is not: it leaves out
/// whatever the trials of its block have in common.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Variant<'a> {
    pub backend: &'a str,
    pub params: &'a str,
    pub threads: usize,
    /// Counts the trials of a block that share all the above, as a seed that failed does with those
    /// that finished.
    pub replicate: usize,
}

#[derive(Debug, Clone)]
pub(crate) struct Trial<'a> {
    pub row: &'a TrialRow,
    pub variant: Variant<'a>,
    pub about: &'a QueryDescription,
    pub sampling: Sampling,
    pub measure: ErrorMeasure,
    /// Where the row stands for several seeds.
    pub seeds: Option<&'a Seeds>,
    pub gaps: Vec<&'a BandRow>,
    pub frames: Vec<&'a FrameRow>,
    pub times: &'a Times,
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

    /// Its time, and the interval of that.
    pub(crate) fn time_texts(&self) -> Option<(String, Option<String>)> {
        Some(units::microseconds_within(self.time_us()?, self.time_interval_us()))
    }

    pub(crate) fn time_text(&self) -> String {
        self.like_its_time(self.time_us()).unwrap_or(units::MISSING.into())
    }

    /// Another of its times, which is known no better.
    pub(crate) fn like_its_time(&self, other_us: Option<f64>) -> Option<String> {
        let other = self.measured(other_us)?;
        let scaled =
            |((low, high), own): ((f64, f64), f64)| (low / own * other, high / own * other);
        let interval =
            self.time_interval_us().zip(self.time_us().filter(|&it| it > 0.0)).map(scaled);
        Some(units::microseconds_within(other, interval).0)
    }

    /// With the build spread over the scene's samples.
    pub(crate) fn time_with_build_us(&self) -> Option<f64> {
        self.measured(Some(self.time_us()? + self.build_ms()? * 1e3 / self.row.samples as f64))
    }

    pub(crate) fn update_us(&self) -> Option<f64> {
        self.measured(self.row.update_us)
    }

    pub(crate) fn query_us(&self) -> Option<f64> {
        self.measured(self.row.query_us)
    }

    /// A crowd's count of zero is no measurement: it has no triangles.
    pub(crate) fn triangle_tests(&self) -> Option<f64> {
        self.measured(self.row.triangle_tests).filter(|_| !self.about.boxes_only)
    }

    pub(crate) fn build_ms(&self) -> Option<f64> {
        self.measured(self.row.build_ms)
    }

    pub(crate) fn memory_bytes(&self) -> Option<f64> {
        self.measured(self.row.memory_bytes.map(|bytes| bytes as f64))
    }

    /// The error that is set against time. Over several seeds, its mean.
    pub(crate) fn error(&self) -> Option<f64> {
        self.measured(self.measure.of(self.row))
    }

    /// The errors of the best and the worst seed, if there are several.
    pub(crate) fn error_range(&self) -> Option<(f64, f64)> {
        self.seeds?.range(|row| self.measure.of(row))
    }

    /// Where the error is made of rates, from their Wilson intervals. Otherwise from the best seed
    /// to the worst.
    pub(crate) fn error_interval(&self) -> Option<(f64, f64)> {
        let misses = interval(self.row.miss_rate_low, self.row.miss_rate_high);
        let false_hits = interval(self.row.false_hit_rate_low, self.row.false_hit_rate_high);
        let ends = match self.measure {
            ErrorMeasure::Rates => {
                misses.into_iter().chain(false_hits).reduce(|a, b| (a.0 + b.0, a.1 + b.1))
            }
            ErrorMeasure::Misses => misses,
            ErrorMeasure::FalseHits => false_hits,
            ErrorMeasure::Scaled
            | ErrorMeasure::RatesAndQuantile
            | ErrorMeasure::Quantile
            | ErrorMeasure::Events => {
                return self.error_range();
            }
        };
        ends.filter(|&(_, high)| self.error().is_some_and(|error| 0.0 < error && error <= high))
    }

    pub(crate) fn worst_error(&self) -> Option<f64> {
        if self.seeds.is_some() { self.error_range().map(|(_, worst)| worst) } else { self.error() }
    }

    pub(crate) fn unfinished_seeds(&self) -> usize {
        self.seeds.map_or(0, |seeds| seeds.unfinished)
    }

    /// Whether the backend answers this query, but not on this scene. One that never does has no
    /// guarantee.
    pub(crate) fn was_refused(&self) -> bool {
        self.row.status == Status::Unsupported
            && !self.row.guarantee.is_empty()
            && !self.row.message.is_empty()
    }

    /// Whether it was scored, and no score shows a wrong answer.
    pub(crate) fn is_right(&self) -> bool {
        let row = self.row;
        let counts = [row.wrong_samples, row.false_negatives, row.false_positives];
        self.error() == Some(0.0)
            && !row.guarantee_broken
            && self.unfinished_seeds() == 0
            && counts.iter().all(|count| count.unwrap_or(0) == 0)
    }

    /// In a few words, why it is not [right](Self::is_right).
    pub(crate) fn fault(&self) -> String {
        let sample = self.sampling.sample();
        let size = match (self.error(), self.row.wrong_samples) {
            (Some(error), _) if error > 0.0 => Some(self.measure.describe(error, self.about)),
            (_, Some(1..)) if self.measure == ErrorMeasure::Events => {
                Some("events begin early or late".into())
            }
            (_, Some(wrong @ 1..)) => {
                Some(format!("wrong on {}", units::counted(wrong as usize, sample)))
            }
            _ if self.unfinished_seeds() > 0 => {
                Some(format!("no result for {}", units::counted(self.unfinished_seeds(), "seed")))
            }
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

    /// How many times as long this takes as `other`, if that is a number.
    pub(crate) fn time_over(&self, other: &Trial) -> Option<Ratio> {
        self.time_us().and(other.time_us())?;
        self.times.ratio([&self.rows(), &other.rows()])
    }

    /// Those of its seeds.
    fn rows(&self) -> Vec<&'a TrialRow> {
        self.seeds.map_or(vec![self.row], |seeds| seeds.finished.iter().collect())
    }

    /// For a trial without error that promises none of the kind: what its samples do show.
    pub(crate) fn bound_on_errors(&self) -> Option<String> {
        let (guarantee, row) = (&*self.row.guarantee, self.row);
        (self.is_right() && !["exact", ""].contains(&guarantee)).then_some(())?;
        Some(format!(
            "{} is {}: no error in {} puts its error rate under {}",
            self.label(),
            if guarantee == "approximate" {
                "approximate".into()
            } else {
                format!("only {guarantee}")
            },
            units::counted(row.samples, self.sampling.sample()),
            units::percent(row.error_rate_high?)
        ))
    }
}
