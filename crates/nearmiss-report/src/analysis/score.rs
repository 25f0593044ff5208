//! The one number for a trial's error, which figures and budgets share. No constant answer keeps it small.

use nearmiss_lab::results::TrialRow;

use crate::units;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Score {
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

/// Whether the answer to a query is a length or a volume.
pub(crate) fn is_length(query: &str) -> bool {
    ["distance", "volume", "penetration", "signed-distance"].contains(&query)
}

fn is_set(query: &str) -> bool {
    ["pairs", "self-pairs", "broad-phase", "impacts"].contains(&query)
}

impl Score {
    /// For the rows of one block.
    pub(super) fn among(rows: &[&TrialRow]) -> Self {
        let is_scaled = rows.iter().any(|row| row.scaled_error.is_some());
        match rows[0].query.as_str() {
            "events" => Self::Events,
            query if is_scaled && (is_length(query) || is_set(query) || query == "first-contact") => Self::Scaled,
            query if is_length(query) || query == "first-contact" => Self::RatesAndQuantile,
            _ => Self::Rates,
        }
    }

    pub(crate) fn of(self, row: &TrialRow) -> Option<f64> {
        let rates = row.error_rate.map(|_| row.miss_rate.unwrap_or(0.0) + row.false_hit_rate.unwrap_or(0.0));
        match self {
            Self::Rates => row.scaled_error.or(rates),
            Self::Scaled => row.scaled_error,
            Self::RatesAndQuantile => Some(rates? + row.p99_abs_error.unwrap_or(0.0)),
            Self::Quantile => row.p99_abs_error,
            Self::Events => Some(
                (row.missed_events? + row.merged_events.unwrap_or(0) + row.phantom_events?) as f64
                    / row.true_events?.max(1) as f64,
            ),
            Self::Misses => row.miss_rate,
            Self::FalseHits => row.false_hit_rate,
        }
    }

    /// What the size of an error is a share of.
    pub(crate) fn unit(query: &str) -> &'static str {
        match query {
            "volume" => "smaller solid",
            "first-contact" => "step",
            _ => "diagonal",
        }
    }

    pub(crate) fn axis_label(self, query: &str) -> String {
        match self {
            Self::Scaled => "Error (% of best constant answer’s)".into(),
            Self::RatesAndQuantile => "Both rates + 99% quantile of error (%)".into(),
            Self::Quantile => format!("Error, 99% quantile (% of {})", Self::unit(query)),
            Self::Rates => "Miss rate + false-hit rate (%)".into(),
            Self::Events => "Missed + phantom events (% of true)".into(),
            Self::Misses if query == "first-contact" => "Tunnelling rate (%)".into(),
            Self::Misses => "Miss rate (%)".into(),
            Self::FalseHits => "False-hit rate (%)".into(),
        }
    }

    /// An error of this size, in words.
    pub(crate) fn describe(self, error: f64, query: &str) -> String {
        let error = units::percent(error);
        match self {
            Self::Scaled => format!("{error} of the best constant answer’s error"),
            Self::RatesAndQuantile => format!("{error} misses, false hits and p99 error"),
            Self::Quantile => format!("p99 error {error} of the {}", Self::unit(query)),
            Self::Rates => format!("{error} misses and false hits"),
            Self::Events => format!("{error} missed and phantom events"),
            Self::Misses => format!("{error} misses"),
            Self::FalseHits => format!("{error} false hits"),
        }
    }

    /// What it measures, to follow "Error is".
    pub(crate) fn definition(self, query: &str) -> String {
        let rates = "the miss rate plus the false-hit rate";
        let quantile = format!("the 99% quantile of the answer’s error over the {}", Self::unit(query));
        match self {
            Self::Rates => rates.into(),
            Self::Scaled if is_set(query) => {
                "the missing and the false members, over those of the best constant set".into()
            }
            Self::Scaled if is_length(query) => "the mean error, over that of the best constant answer".into(),
            Self::Scaled => {
                format!("{rates}, plus the error in the time of contact over that of the best constant time")
            }
            Self::RatesAndQuantile => format!("{rates}, plus {quantile}"),
            Self::Quantile => quantile,
            Self::Events => "the missed and the phantom events, over the true ones".into(),
            Self::Misses => "the miss rate".into(),
            Self::FalseHits => "the false-hit rate".into(),
        }
    }
}
