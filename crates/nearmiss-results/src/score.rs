//! A column that a query adds to `summary.csv`.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

/// A number that a query gives to each trial.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Score {
    /// Its column in `summary.csv`.
    pub name: Cow<'static, str>,
    /// Its heading in the report, in two lines. With none, it is not in the table of scores.
    pub heading: [Cow<'static, str>; 2],
    /// What it counts or measures.
    pub unit: Unit,
    /// Which way is better.
    pub better: Better,
    /// How the values of several seeds are combined.
    pub pooling: Pooling,
    /// Whether the report shows it only where it is not zero.
    pub hides_zero: bool,
    /// What the report shows for a trial that has no value. If it is empty, nothing.
    #[serde(default)]
    pub otherwise: Cow<'static, str>,
}

impl Score {
    /// One of which less is better, and which is averaged over seeds.
    pub const fn new(name: &'static str, unit: Unit, [first, second]: [&'static str; 2]) -> Self {
        let (name, heading) = (Cow::Borrowed(name), [Cow::Borrowed(first), Cow::Borrowed(second)]);
        Self {
            name,
            heading,
            unit,
            better: Better::Lower,
            pooling: Pooling::Mean,
            hides_zero: false,
            otherwise: Cow::Borrowed(""),
        }
    }

    /// One that a trial may lack, and of which that is the best outcome.
    pub const fn or_else(
        name: &'static str,
        unit: Unit,
        heading: [&'static str; 2],
        word: &'static str,
    ) -> Self {
        let mut score = Self::new(name, unit, heading);
        // A constant can drop nothing, not even an empty text.
        std::mem::forget(std::mem::replace(&mut score.otherwise, Cow::Borrowed(word)));
        score
    }

    /// Says which way is better.
    pub const fn better(mut self, better: Better) -> Self {
        self.better = better;
        self
    }

    /// Takes the greatest over seeds.
    pub const fn greatest(mut self) -> Self {
        self.pooling = Pooling::Greatest;
        self
    }

    /// Shows it only where it is not zero.
    pub const fn unless_zero(mut self) -> Self {
        self.hides_zero = true;
        self
    }
}

/// The unit of a [`Score`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Unit {
    /// A whole number.
    Count,
    /// A fraction, which the report shows in percent.
    Share,
    /// An angle.
    Degrees,
    /// A time in the scene.
    Seconds,
    /// Any other number.
    Number,
}

/// Which way a [`Score`] is better.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Better {
    /// Less.
    Lower,
    /// More.
    Higher,
    /// It has a sign, and zero is best.
    NearerZero,
    /// It tells of the scene, and not of the backend.
    Neither,
}

/// How the values of a [`Score`] under several seeds become one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Pooling {
    /// That of a count is rounded up.
    Mean,
    /// The worst case.
    Greatest,
}
