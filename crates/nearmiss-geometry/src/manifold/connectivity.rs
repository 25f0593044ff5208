//! A mesh's triangles as contacts need them: facing outward, and each with its neighbours.

use crate::edges::Edges;
use crate::solid::Shells;
use crate::{Mesh, Triangle};

/// It holds indices, and no coordinates, so it serves every frame of a mesh that deforms.
#[derive(Debug, Clone)]
pub struct Connectivity {
    /// The mesh's own, and then those in its seams.
    faces: Vec<[u32; 3]>,
    /// For each edge of each, the next triangle around that edge. On a rim that is itself.
    neighbours: Vec<[u32; 3]>,
    /// Whether the mesh bounds no solid, so that either side of it is outside.
    pub(super) is_sheet: bool,
}

impl Connectivity {
    /// Takes time n·log n.
    pub fn of(mesh: &Mesh) -> Self {
        let shells = Shells::of(mesh).ok();
        let (mesh, count) =
            shells.as_ref().map_or((mesh, mesh.triangle_count()), |it| (&it.mesh, it.starts[1]));
        let edges = Edges::of(&mesh.welded_indices()[..count]);
        let next = |side: u32| {
            let around = edges.around(side);
            around
                .get(around.partition_point(|&other| other <= side))
                .or(around.first())
                .unwrap_or(&side)
                / 3
        };
        let neighbours =
            (0..count as u32).map(|face| [0, 1, 2].map(|corner| next(3 * face + corner))).collect();
        Self { faces: mesh.indices()[..count].to_vec(), neighbours, is_sheet: shells.is_none() }
    }

    /// The heap bytes that it holds.
    pub fn memory_bytes(&self) -> usize {
        size_of_val(&*self.faces) + size_of_val(&*self.neighbours)
    }

    #[inline]
    pub(super) fn triangle(&self, mesh: &Mesh, id: u32) -> Triangle {
        self.faces[id as usize].map(|vertex| mesh.vertices()[vertex as usize])
    }

    /// Across the edge that starts at a corner.
    #[inline]
    pub(super) fn neighbour(&self, id: u32, corner: usize) -> u32 {
        self.neighbours[id as usize][corner]
    }
}
