//! Mesh files. Each reader feeds a [`MeshBuilder`] in file order.
//!
//! No reader allocates by a count that a file merely claims, so memory is linear in the bytes read.
//! Only glTF and COLLADA can place a mesh many times, and they count the result before making it.

mod builder;
mod collada;
mod facet_order;
mod frames;
mod gltf;
mod obj;
mod off;
mod ply;
mod polygon;
mod stl;

use std::io;
use std::path::Path;

use nearmiss_geometry::rig::Rig;
use nearmiss_geometry::{Mesh, Vec3};

use self::builder::{MeshBuilder, check_counts};
pub use self::frames::FrameReader;
use crate::SceneError;
use crate::error::quoted;

/// Gives the bytes of a file that a mesh file names, as a glTF file does its buffers.
pub type Linked<'a> = dyn FnMut(&Path) -> io::Result<Vec<u8>> + 'a;

/// Reads an OBJ, OFF, PLY, STL, COLLADA, glTF or GLB file. The extension of `path` names the
/// format.
///
/// Vertices and triangles keep their order in the file, and nothing is welded.
pub fn parse_mesh(path: &Path, bytes: &[u8], linked: &mut Linked<'_>) -> Result<Mesh, SceneError> {
    parse(path, bytes, linked).and_then(MeshBuilder::finish).map_err(|error| error.in_file(path))
}

/// The same file as points: the corners of its faces, or all its vertices if it has no face.
pub fn parse_vertices(
    path: &Path,
    bytes: &[u8],
    linked: &mut Linked<'_>,
) -> Result<Vec<Vec3>, SceneError> {
    let mesh = parse(path, bytes, linked).map_err(|error| error.in_file(path))?;
    let mut is_used = vec![mesh.triangle_count() == 0; mesh.vertex_count()];
    mesh.faces().flatten().for_each(|&corner| is_used[corner as usize] = true);
    let points: Vec<Vec3> =
        mesh.into_vertices().into_iter().zip(is_used).filter(|it| it.1).map(|it| it.0).collect();
    if points.is_empty() {
        return Err(SceneError::new("this has no points; export it again").in_file(path));
    }
    Ok(points)
}

/// Reads the bones, the skin and the clips of a glTF or GLB file. `None` if it is of another
/// format, or has neither a skin nor an animation.
pub fn parse_rig(
    path: &Path,
    bytes: &[u8],
    linked: &mut Linked<'_>,
) -> Result<Option<Rig>, SceneError> {
    let is_gltf = matches!(Format::of(path, bytes), Ok(Format::Gltf));
    if is_gltf {
        gltf::parse_rig(path, bytes, linked).map_err(|error| error.in_file(path))
    } else {
        Ok(None)
    }
}

fn parse(path: &Path, bytes: &[u8], linked: &mut Linked<'_>) -> Result<MeshBuilder, SceneError> {
    match Format::of(path, bytes).map_err(SceneError::new)? {
        Format::Obj => obj::parse(bytes),
        Format::Off => off::parse(bytes),
        Format::Ply => ply::parse(bytes),
        Format::Stl => stl::parse(bytes),
        Format::Collada => collada::parse(bytes),
        Format::Gltf => gltf::parse(path, bytes, linked),
    }
}

/// Refuses a file of this length by its first bytes, if they show that reading the rest is in vain.
pub(crate) fn check_head(path: &Path, head: &[u8], length: u64) -> Result<(), String> {
    let declared = match Format::of(path, head)? {
        Format::Off => off::declared(head),
        Format::Ply => ply::declared(head),
        Format::Stl => stl::declared(head, length),
        Format::Obj | Format::Collada | Format::Gltf => None,
    };
    let [vertices, faces] = declared.unwrap_or_default();
    check_counts(vertices, faces).map_err(|fault| {
        format!("its header declares {vertices} vertices and {faces} faces, so {fault}")
    })
}

enum Format {
    Obj,
    Off,
    Ply,
    Stl,
    Collada,
    Gltf,
}

impl Format {
    fn of(path: &Path, head: &[u8]) -> Result<Self, String> {
        const KNOWN: &str = "OBJ, OFF, PLY, STL, COLLADA or glTF";
        let extension = &*path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        match extension {
            _ if head.is_empty() => Err("the file is empty; export the mesh again".into()),
            _ if head.starts_with(b"version https://git-lfs") => {
                Err("this is a Git LFS pointer, not the mesh; run `git lfs pull`".into())
            }
            _ if head.starts_with(b"\x1F\x8B\x08") || head.starts_with(b"PK\x03\x04") => Err(
                format!("this is a compressed archive; unpack it, or export the mesh as {KNOWN}"),
            ),
            "obj" => Ok(Self::Obj),
            "off" => Ok(Self::Off),
            "ply" => Ok(Self::Ply),
            "stl" => Ok(Self::Stl),
            "dae" => Ok(Self::Collada),
            "gltf" | "glb" => Ok(Self::Gltf),
            "" => Err("the name has no extension to tell the format; end it in .obj, .off, .ply, \
                .stl, .dae or .glb"
                .into()),
            _ => Err(format!(
                "the format {} is not supported; convert it to {KNOWN}",
                quoted(extension)
            )),
        }
    }
}
