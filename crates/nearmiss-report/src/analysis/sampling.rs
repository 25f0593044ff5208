//! What a scene's samples are, which decides the report's words for them.

use nearmiss_results::{Manifest, TrialRow};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sampling {
    /// The geometry is rigid, and a sample costs a query.
    Poses,
    /// The geometry changes, and a sample costs an update and a query.
    Frames,
}

impl Sampling {
    /// Takes all the rows of a scene, because that of a failed trial does not tell whether a pair
    /// deforms.
    pub(super) fn of(rows: &[&TrialRow], manifest: &Manifest) -> Self {
        let has_frames =
            |row: &&TrialRow| manifest.query(&row.query).has_frames || row.update_us.is_some();
        if rows.iter().any(has_frames) { Self::Frames } else { Self::Poses }
    }

    /// What is right or wrong.
    pub(crate) fn sample(self) -> &'static str {
        match self {
            Self::Poses => "sample",
            Self::Frames => "frame",
        }
    }

    /// What a time or a count is for.
    pub(crate) fn step(self) -> &'static str {
        match self {
            Self::Poses => "query",
            Self::Frames => "frame",
        }
    }

    /// A structure that follows frames changes its size, and the largest is reported.
    pub(crate) fn memory(self) -> &'static str {
        match self {
            Self::Poses => "Memory",
            Self::Frames => "Peak memory",
        }
    }
}
