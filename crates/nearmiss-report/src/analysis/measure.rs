//! The one number for a trial's error, which figures and budgets share. No constant answer keeps it
//! small.

use nearmiss_results::{ErrorKind, QueryDescription, TrialRow, scores};

use crate::units;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ErrorMeasure {
    /// The miss rate and the false-hit rate together.
    Rates,
    /// The error of a set, a length or a time of contact, over that of the best constant answer.
    Scaled,
    /// Both rates and the quantile, for lengths and times in a run that stored no scaled error.
    RatesAndQuantile,
    /// The 99% quantile of the error of a time.
    Quantile,
    /// The miss rate.
    Misses,
    /// The false-hit rate.
    FalseHits,
    /// A world's missed and phantom contacts, over the true ones.
    Events,
}

impl ErrorMeasure {
    /// For the rows of one block.
    pub(super) fn among(rows: &[&TrialRow], query: &QueryDescription) -> Self {
        let is_scaled = rows.iter().any(|row| row.scaled_error.is_some());
        match query.error {
            ErrorKind::Event => Self::Events,
            ErrorKind::Set | ErrorKind::Size | ErrorKind::Time if is_scaled => Self::Scaled,
            ErrorKind::Size | ErrorKind::Time => Self::RatesAndQuantile,
            ErrorKind::Hit | ErrorKind::Set => Self::Rates,
        }
    }

    pub(crate) fn of(self, row: &TrialRow) -> Option<f64> {
        let rates = row
            .error_rate
            .map(|_| row.miss_rate.unwrap_or(0.0) + row.false_hit_rate.unwrap_or(0.0));
        match self {
            Self::Rates => row.scaled_error.or(rates),
            Self::Scaled => row.scaled_error,
            Self::RatesAndQuantile => Some(rates? + row.score(&scores::P99_ERROR).unwrap_or(0.0)),
            Self::Quantile => row.score(&scores::P99_ERROR),
            Self::Events => {
                let missed = row.score(&scores::MISSED_EVENTS)?
                    + row.score(&scores::MERGED_EVENTS).unwrap_or(0.0);
                Some(
                    (missed + row.score(&scores::PHANTOM_EVENTS)?)
                        / row.score(&scores::TRUE_EVENTS)?.max(1.0),
                )
            }
            Self::Misses => row.miss_rate,
            Self::FalseHits => row.false_hit_rate,
        }
    }

    pub(crate) fn axis_label(self, query: &QueryDescription) -> String {
        match self {
            Self::Scaled => "Error (% of best constant answer’s)".into(),
            Self::RatesAndQuantile => "Both rates + 99% quantile of error (%)".into(),
            Self::Quantile => format!("Error, 99% quantile (% of {})", query.error_unit),
            Self::Rates => "Miss rate + false-hit rate (%)".into(),
            Self::Events => "Missed + phantom events (% of true)".into(),
            Self::Misses if query.error == ErrorKind::Time => "Tunnelling rate (%)".into(),
            Self::Misses => "Miss rate (%)".into(),
            Self::FalseHits => "False-hit rate (%)".into(),
        }
    }

    /// An error of this size, in words.
    pub(crate) fn describe(self, error: f64, query: &QueryDescription) -> String {
        let error = units::percent(error);
        match self {
            Self::Scaled => format!("{error} of the best constant answer’s error"),
            Self::RatesAndQuantile => format!("{error} misses, false hits and p99 error"),
            Self::Quantile => format!("p99 error {error} of the {}", query.error_unit),
            Self::Rates => format!("miss rate + false-hit rate of {error}"),
            Self::Events => format!("missed + phantom events are {error} of the true ones"),
            Self::Misses => format!("{error} misses"),
            Self::FalseHits => format!("{error} false hits"),
        }
    }

    /// What it measures, to follow "Error is".
    pub(crate) fn definition(self, query: &QueryDescription) -> String {
        let rates = "the miss rate plus the false-hit rate";
        let quantile =
            format!("the 99% quantile of the answer’s error over the {}", query.error_unit);
        match self {
            Self::Rates => rates.into(),
            Self::Scaled if query.error == ErrorKind::Set => {
                "the missing and the false members, over those of the best constant set".into()
            }
            Self::Scaled if query.error == ErrorKind::Size => {
                "the mean error, over that of the best constant answer".into()
            }
            Self::Scaled => {
                format!(
                    "{rates}, plus the error in the time of contact over that of the best constant \
                     time"
                )
            }
            Self::RatesAndQuantile => format!("{rates}, plus {quantile}"),
            Self::Quantile => quantile,
            Self::Events => "the missed and the phantom events, over the true ones".into(),
            Self::Misses => "the miss rate".into(),
            Self::FalseHits => "the false-hit rate".into(),
        }
    }
}
