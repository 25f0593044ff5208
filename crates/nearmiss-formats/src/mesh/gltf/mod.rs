//! glTF 2.0 and GLB: the triangles of one scene, with the nodes' transforms applied.
//!
//! As a mesh, a rigged one has the shape that it was bound in, with its morph targets at their
//! default weights. A fault in the JSON has a line. Any other is placed by the item that holds it,
//! as in `accessors[3]`.

mod accessor;
mod animations;
mod buffers;
mod document;
mod nodes;
mod primitive;
mod rig;
mod skins;

use std::path::Path;

use self::buffers::Buffers;
use self::document::{Container, Document};
use self::nodes::Placement;
use self::primitive::Primitive;
pub(super) use self::rig::parse_rig;
use super::Linked;
use super::builder::{MeshBuilder, check_counts};
use crate::SceneError;

pub(super) fn parse(
    path: &Path,
    bytes: &[u8],
    linked: &mut Linked<'_>,
) -> Result<MeshBuilder, SceneError> {
    let container = Container::open(bytes)?;
    let document = Document::parse(&container)?;
    let buffers = Buffers::new(&document, container.binary.as_deref(), path, linked);
    let (placements, meshes) = contents(&document).map_err(SceneError::new)?;
    // The scale of a quantized mesh with a skin is in its inverse bind matrices, so it has no shape
    // without them.
    let needs_skin = |placement: &Placement| {
        placement.node.is_some_and(|node| document.nodes[node].skin.is_some())
            && meshes[placement.mesh]
                .iter()
                .any(|it| it.is_quantized(&document) && !it.influences.is_empty())
    };
    if placements.iter().any(needs_skin) {
        return rig::at_rest(&container, &document, &buffers);
    }
    flatten(&placements, &meshes, &document, &buffers).map_err(SceneError::new)
}

fn flatten(
    placements: &[Placement],
    meshes: &[Vec<Primitive>],
    document: &Document,
    buffers: &Buffers<'_, '_>,
) -> Result<MeshBuilder, String> {
    let mut builder = MeshBuilder::default();
    for placement in placements.iter().filter(|placement| !meshes[placement.mesh].is_empty()) {
        let primitives = &meshes[placement.mesh];
        let parts = primitives
            .iter()
            .map(|primitive| primitive.read(placement.weights(document), document, buffers));
        let parts = parts.collect::<Result<Vec<_>, _>>()?;
        placement.for_each_copy(document, buffers, |copy| {
            let transform = placement.transform.after(copy);
            let mut all = primitives.iter().zip(&parts);
            all.try_for_each(|(primitive, part)| {
                primitive.add_to(&mut builder, part, &transform, transform.mirrors())
            })
        })?;
    }
    Ok(builder)
}

/// Where the scene shows meshes, and the primitives of each mesh.
fn contents(document: &Document) -> Result<(Vec<Placement>, Vec<Vec<Primitive>>), String> {
    let placements = nodes::placements(document)?;
    let meshes = (0..document.meshes.len()).map(|mesh| Primitive::all_of(document, mesh));
    let meshes: Vec<Vec<Primitive>> = meshes.collect::<Result<_, _>>()?;
    check_size(document, &placements, &meshes).map(|()| (placements, meshes))
}

/// A small file can place a large mesh many times, so the copies are counted before any is made.
fn check_size(
    document: &Document,
    placements: &[Placement],
    meshes: &[Vec<Primitive>],
) -> Result<(), String> {
    let size = |parts: &Vec<Primitive>| {
        parts.iter().map(|part| part.triangles).fold(0, usize::saturating_add)
    };
    let sizes: Vec<usize> = meshes.iter().map(size).collect();
    let mut triangles: usize = 0;
    for placement in placements {
        triangles = triangles
            .saturating_add(sizes[placement.mesh].saturating_mul(placement.copies(document)?));
    }
    check_counts(0, triangles)
        .map_err(|fault| format!("`nodes` place {triangles} triangles in all, so {fault}"))
}

/// An item of one of the document's lists.
fn item<'a, T>(items: &'a [T], list: &str, index: usize) -> Result<&'a T, String> {
    let count = items.len();
    items.get(index).ok_or_else(|| {
        format!("there is no `{list}[{index}]` among the {count}; export the file again")
    })
}
