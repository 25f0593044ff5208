//! What a query says of itself. A run stores it, so that the tables and the report need know no
//! query by name.

use serde::{Deserialize, Serialize};

use crate::{Score, scores};

/// A query, as its results are to be read.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct QueryDescription {
    /// The `query` column of its trials.
    pub name: String,
    /// For the report's account of its method: what the answer is, and how it is judged.
    pub definition: String,
    /// What is plotted against time, and held to budgets.
    pub error: ErrorKind,
    /// What the size of an error is a share of, as in `diagonal`.
    pub error_unit: String,
    /// Whether each sample is a frame, which costs an update and a query, in every scene.
    pub has_frames: bool,
    /// Whether it is about a motion between frames. A miss is then far worse than a false hit.
    pub is_continuous: bool,
    /// Whether its scenes have no triangles to be tested.
    pub boxes_only: bool,
    /// Its own columns of `summary.csv`.
    pub scores: Vec<Score>,
}

/// What an error of a query is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ErrorKind {
    /// A miss or a false hit.
    #[default]
    Hit,
    /// A missing or a false member of a set.
    Set,
    /// How far a length or a volume is off.
    Size,
    /// A miss, a false hit, or how far a time of contact is off. Samples are banded by their speed.
    Time,
    /// A contact of a simulation that is missed, merged or a phantom. No step can be judged alone.
    Event,
}

impl QueryDescription {
    /// A query whose errors are of this kind, with the scores that follow from that. Sizes are
    /// shares of the diagonal.
    pub fn new(error: ErrorKind, definition: &str) -> Self {
        let scores = match error {
            ErrorKind::Hit => &[][..],
            ErrorKind::Set => &scores::OF_SETS,
            ErrorKind::Size | ErrorKind::Time => &scores::OF_SIZES,
            ErrorKind::Event => &scores::OF_EVENTS,
        };
        Self {
            error,
            definition: definition.into(),
            error_unit: "diagonal".into(),
            ..Self::default()
        }
        .with(scores)
    }

    /// With what another problem says of a query of the same name.
    pub fn and(mut self, mut other: Self) -> Self {
        if self.definition != other.definition {
            self.definition = format!("{} {}", self.definition, other.definition);
        }
        other.scores.retain(|score| !self.scores.contains(score));
        self.with(&other.scores)
    }

    /// Adds scores.
    pub fn with(mut self, scores: &[Score]) -> Self {
        self.scores.extend_from_slice(scores);
        self
    }
}
