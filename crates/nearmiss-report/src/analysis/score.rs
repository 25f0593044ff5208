//! The one number for a trial's error, which figures and budgets share.

use nearmiss_lab::results::TrialRow;

use super::Sampling;
use crate::units;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Score {
    /// The share of the samples whose answer is wrong in any way.
    WrongShare,
    /// The 99% quantile of a length's error.
    Quantile,
    /// A length's mean error, for a run that stored no quantiles.
    Mean,
}

impl Score {
    /// For the rows of one block.
    pub(super) fn among(rows: &[&TrialRow]) -> Self {
        match rows[0].query.as_str() {
            _ if rows.iter().any(|row| row.p99_abs_error.is_some()) => Self::Quantile,
            "distance" | "penetration" | "signed-distance" => Self::Mean,
            _ => Self::WrongShare,
        }
    }

    pub(crate) fn of(self, row: &TrialRow) -> Option<f64> {
        match self {
            Self::WrongShare => row.error_rate,
            Self::Quantile => row.p99_abs_error,
            Self::Mean => row.mean_abs_error,
        }
    }

    pub(crate) fn axis_label(self, sampling: Sampling) -> String {
        match self {
            Self::WrongShare => format!("Wrong {}s (%)", sampling.sample()),
            Self::Quantile => "Error, 99% quantile (% of diagonal)".into(),
            Self::Mean => "Mean error (% of diagonal)".into(),
        }
    }

    /// An error of this size, in words.
    pub(crate) fn describe(self, error: f64, sampling: Sampling) -> String {
        let error = units::percent(error);
        match self {
            Self::WrongShare => format!("wrong on {error} of {}s", sampling.sample()),
            Self::Quantile => format!("p99 error {error} of the diagonal"),
            Self::Mean => format!("mean error {error} of the diagonal"),
        }
    }

    /// What it measures, to follow "Error is".
    pub(crate) fn definition(self, query: &str, sampling: Sampling) -> String {
        let sample = sampling.sample();
        match (self, query) {
            (Self::WrongShare, "intersect" | "overlap") => format!("the share of {sample}s with a miss or a false hit"),
            (Self::WrongShare, _) => format!("the share of {sample}s whose set has a missing or a false member"),
            (Self::Quantile, _) => format!(
                "the 99% quantile of the answer’s error over the diagonal, without the {sample}s where answer and \
                 truth are both zero"
            ),
            (Self::Mean, _) => "the mean of the answer’s error over the diagonal".into(),
        }
    }
}
