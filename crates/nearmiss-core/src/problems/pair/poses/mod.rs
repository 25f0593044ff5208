//! Where B is placed in A's frame: read from a table, or generated.

pub(crate) mod columns;
pub(crate) mod file;
mod fit;
mod gaps;
pub(crate) mod keys;
mod path;
mod slide;
mod uniform;

use nearmiss_geometry::Pose;

pub use self::file::{Layout, parse_poses};
pub use self::gaps::gap_poses;
pub use self::path::path_poses;
pub use self::uniform::uniform_poses;
use nearmiss_formats::{LabelColumn, SceneError};

/// The most poses that a generator makes: about a gigabyte of them.
pub const MOST_POSES: usize = 10_000_000;

/// The samples of a pair scene.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Poses {
    /// At least one pose.
    pub poses: Vec<Pose>,
    /// Columns of text, each with a value for every pose.
    pub labels: Vec<LabelColumn>,
    /// If known, each pose's gap before first contact, or if negative its travel past it, as a
    /// fraction of the smaller diagonal.
    pub gaps: Option<Vec<f64>>,
    /// Whether the poses are consecutive frames of one motion.
    pub sequence: bool,
    /// The metres in the unit that a table's header gives to the translations.
    pub metres: Option<f64>,
}

impl Poses {
    pub(crate) fn unlabelled(poses: Vec<Pose>) -> Self {
        Self { poses, labels: Vec::new(), gaps: None, sequence: false, metres: None }
    }
}

pub(crate) fn check_count(count: usize) -> Result<(), SceneError> {
    if (1..=MOST_POSES).contains(&count) {
        Ok(())
    } else {
        Err(SceneError::new(format!(
            "`count` asks for {count} poses; ask for 1 to {MOST_POSES} in all"
        )))
    }
}
