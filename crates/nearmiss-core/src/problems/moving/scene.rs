//! Two rigid bodies in many motions.

use std::sync::Arc;

use nearmiss_geometry::moving::{Body, Motion};
use serde::{Deserialize, Serialize};

/// Two bodies. Each sample is one motion of B in A's frame.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MovingScene {
    /// The body that stays.
    pub a: Body,
    /// The body that moves.
    pub b: Body,
    /// The samples.
    pub motions: Arc<[Motion]>,
}

impl MovingScene {
    /// A scene of unrelated motions.
    pub fn new(a: Body, b: Body, motions: impl Into<Arc<[Motion]>>) -> Self {
        Self { a, b, motions: motions.into() }
    }
}
