//! The geometry that a backend is given. It holds no labels and no truth.

use std::sync::Arc;

use nearmiss_geometry::{Mesh, Pose};
use serde::{Deserialize, Serialize};

/// Geometry, and the samples to be answered on it.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Scene {
    /// Two meshes in many poses.
    Pair(PairScene),
}

impl Scene {
    /// How many answers a pass over the scene gives.
    pub fn samples(&self) -> usize {
        match self {
            Self::Pair(pair) => pair.poses.len(),
        }
    }
}

/// Two meshes. Each sample is one pose of B in A's frame.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PairScene {
    /// The mesh that stays.
    pub a: Arc<Mesh>,
    /// The mesh that is posed.
    pub b: Arc<Mesh>,
    /// The samples.
    pub poses: Arc<[Pose]>,
    /// Whether each pose follows from the one before, so that a backend may use what it learnt there.
    pub sequence: bool,
}

impl PairScene {
    /// A scene of unrelated poses.
    pub fn new(a: impl Into<Arc<Mesh>>, b: impl Into<Arc<Mesh>>, poses: impl Into<Arc<[Pose]>>) -> Self {
        Self { a: a.into(), b: b.into(), poses: poses.into(), sequence: false }
    }

    /// Says whether the poses are consecutive frames of one motion.
    pub fn in_sequence(self, sequence: bool) -> Self {
        Self { sequence, ..self }
    }
}
