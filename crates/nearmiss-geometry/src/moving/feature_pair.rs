//! The smallest question about a deforming mesh: four vertices, each on a straight path.

use serde::{Deserialize, Serialize};

use crate::Vec3;

/// What four vertices make.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Pairing {
    /// A vertex, and then the corners of a triangle.
    VertexFace,
    /// The ends of one edge, and then those of another.
    EdgeEdge,
}

/// Four vertices at the start and at the end of a step. Each moves at a constant velocity.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct FeaturePair {
    /// At time 0.
    pub from: [Vec3; 4],
    /// At time 1.
    pub to: [Vec3; 4],
}

impl FeaturePair {
    /// Four vertices of a mesh, from two of its frames.
    #[inline]
    pub fn among(from: &[Vec3], to: &[Vec3], [i, j, k, l]: [u32; 4]) -> Self {
        let pick = |frame: &[Vec3]| {
            [frame[i as usize], frame[j as usize], frame[k as usize], frame[l as usize]]
        };
        Self { from: pick(from), to: pick(to) }
    }
}
