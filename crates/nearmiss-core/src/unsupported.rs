//! A refusal.

use nearmiss_geometry::solid::Defect;

use crate::Query;

/// The reason why a backend cannot take a scene or a query. It is no failure.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Unsupported(String);

impl Unsupported {
    /// A refusal, with the reason that the results will show.
    pub fn because(reason: impl Into<String>) -> Self {
        Self(reason.into())
    }

    pub(crate) fn not_answered(backend: &str, query: Query) -> Self {
        Self(format!("{backend} does not answer {query}"))
    }

    /// The refusal of a mesh that bounds no solid. `mesh` is what to call it, as in "mesh A".
    #[doc(hidden)]
    pub fn no_solid(mesh: &str, defect: &Defect) -> Self {
        Self(format!("{mesh} bounds no solid: it {defect}"))
    }
}
