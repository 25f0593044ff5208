//! Whether a ray's entries and exits mean anything for a mesh. It is decided once, on the first
//! frame.

use nearmiss_geometry::Mesh;
use nearmiss_geometry::solid::Shells;

/// What a mesh encloses.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Inside {
    /// A solid, which every ray leaves as often as it enters.
    Sealed,
    /// Nothing: each fragment is an entry and an exit at once.
    Nothing,
}

/// The triangles to draw for a solid. A sheet gets a back, so that a ray leaves it where it enters.
pub(crate) fn sealed(shells: Shells) -> Mesh {
    let faces = shells.mesh.indices();
    let backs = (0..faces.len())
        .filter(|&id| shells.is_sheet(id))
        .map(|id| faces[id])
        .map(|[a, b, c]| [a, c, b]);
    Mesh::new(shells.mesh.vertices().to_vec(), faces.iter().copied().chain(backs).collect())
        .unwrap_or(shells.mesh)
}
