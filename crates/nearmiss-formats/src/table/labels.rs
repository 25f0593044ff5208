//! The columns of a table that are not its numbers.

use serde::{Deserialize, Serialize};

/// A column that describes the samples.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct LabelColumn {
    /// Its heading.
    pub name: String,
    /// A value for each sample.
    pub values: Vec<String>,
}
