//! The limits on what sweeps expand to.

use std::cell::Cell;

use nearmiss_core::yaml::{InputError, Kind, Node, Place};

/// The most points in one sweep.
pub(crate) const MOST_POINTS: usize = 100_000;

/// The values that the sweeps of an experiment may still expand to.
pub(crate) struct Budget(Cell<usize>);

impl Default for Budget {
    fn default() -> Self {
        Self(Cell::new(10_000_000))
    }
}

impl Budget {
    pub(super) fn spend(&self, values: usize, at: &Place) -> Result<(), InputError> {
        let too_many = || {
            at.error(
                "the sweeps expand to too many values, over 10,000,000 steps of work; use \
                shorter lists, or split the experiment",
            )
        };
        self.0.get().checked_sub(values).map(|left| self.0.set(left)).ok_or_else(too_many)
    }

    /// A value that stays in memory costs more than one that is only visited.
    pub(super) fn keep(&self, values: usize, at: &Place) -> Result<(), InputError> {
        self.spend(values.saturating_mul(10), at)
    }
}

/// About how many values a tree is worth in memory. A long text counts as several.
pub(super) fn weight(node: &Node) -> usize {
    1 + match &node.kind {
        Kind::Null => 0,
        Kind::Scalar(nearmiss_core::Value::Text(text)) => text.len() / 32,
        Kind::Scalar(_) => 0,
        Kind::List(items) => items.iter().map(weight).sum(),
        Kind::Map(entries) => {
            entries.iter().map(|entry| 1 + entry.key.len() / 32 + weight(&entry.value)).sum()
        }
    }
}
