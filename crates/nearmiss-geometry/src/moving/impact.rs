//! Two features of one mesh that touch during a step.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Pairing;

/// A vertex and a face, or two edges, by the indices of their vertices.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Impact {
    pairing: Pairing,
    vertices: [u32; 4],
}

impl Impact {
    /// The corners of the face may be in any order, and so may the edges and their ends.
    pub fn new(pairing: Pairing, mut vertices: [u32; 4]) -> Self {
        match pairing {
            Pairing::VertexFace => vertices[1..].sort_unstable(),
            Pairing::EdgeEdge => {
                let (edges, _) = vertices.as_chunks_mut::<2>();
                edges.iter_mut().for_each(|edge| edge.sort_unstable());
                edges.sort_unstable();
            }
        }
        Self { pairing, vertices }
    }

    /// What the vertices make.
    pub fn pairing(&self) -> Pairing {
        self.pairing
    }

    /// The vertices, in the one order that stands for this impact.
    pub fn vertices(&self) -> [u32; 4] {
        self.vertices
    }
}

impl fmt::Display for Impact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [i, j, k, l] = self.vertices;
        write!(
            f,
            "{} {i} {j} {k} {l}",
            if self.pairing == Pairing::VertexFace { "vf" } else { "ee" }
        )
    }
}
