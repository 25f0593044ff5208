//! The truth of a yes or a no that rounding may leave open.

use serde::{Deserialize, Serialize};

use super::{Scores, Verdict};
use crate::answer::Answer;

/// Whether two shapes are within a margin of each other.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Nearness {
    pub(crate) is_within: bool,
    /// Whether only rounding tells the distance from the margin, so that either answer is right.
    pub(crate) is_tie: bool,
}

impl Nearness {
    pub(crate) fn judge(answers: &[bool], truths: &[Self]) -> Scores {
        let verdict = |(&said, is): (&bool, &Self)| {
            Verdict::of_hit(said, if is.is_tie { said } else { is.is_within })
        };
        Scores::of_rates(answers.iter().zip(truths).map(verdict).collect())
    }
}

impl Answer for Nearness {
    fn headline(&self) -> String {
        self.is_within.headline()
    }
}
