//! One solid, and many points.

use std::sync::Arc;

use nearmiss_geometry::{Mesh, Vec3};
use serde::{Deserialize, Serialize};

/// A mesh, and points in its frame.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PointsScene {
    /// The surface of the solid.
    pub mesh: Arc<Mesh>,
    /// The samples.
    pub points: Arc<[Vec3]>,
}

impl PointsScene {
    /// The points must be finite, and within
    /// [`LARGEST_COORDINATE`](nearmiss_geometry::LARGEST_COORDINATE).
    pub fn new(mesh: impl Into<Arc<Mesh>>, points: impl Into<Arc<[Vec3]>>) -> Self {
        Self { mesh: mesh.into(), points: points.into() }
    }
}
