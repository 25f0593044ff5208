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
        Scores::of_rates(answers.iter().zip(truths).map(|(&said, is)| is.verdict(said)).collect())
    }

    pub(crate) fn verdict(&self, said: bool) -> Verdict {
        Verdict::of_hit(said, if self.is_tie { said } else { self.is_within })
    }
}

impl Answer for Nearness {
    fn headline(&self) -> String {
        self.is_within.headline()
    }
}
