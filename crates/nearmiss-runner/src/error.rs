//! What can stop a run. A failed trial cannot: it becomes a row.

use nearmiss_experiment::InputError;
use nearmiss_results::StoreError;

/// Why a run ended early.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RunError {
    /// A scene could not be made.
    #[error(transparent)]
    Input(#[from] InputError),
    /// The results could not be stored.
    #[error(transparent)]
    Store(#[from] StoreError),
    /// The store was told to stop.
    #[error("the run was stopped")]
    Stopped,
}
