//! Mesh files. Each reader feeds a [`MeshBuilder`] in file order.
//!
//! No reader allocates by a count that a file merely claims, so memory is linear in the bytes read.

mod builder;
mod frames;
mod obj;
mod off;
mod ply;
mod polygon;
mod stl;

use std::path::Path;

use nearmiss_geometry::Mesh;

use self::builder::MeshBuilder;
pub use self::frames::FrameReader;
use crate::SceneError;
use crate::error::quoted;

/// Reads an OBJ, OFF, PLY or STL file. The extension of `path` names the format.
///
/// Vertices and triangles keep their order in the file, and nothing is welded.
pub fn parse_mesh(path: &Path, bytes: &[u8]) -> Result<Mesh, SceneError> {
    parse(path, bytes).and_then(MeshBuilder::finish).map_err(|error| error.in_file(path))
}

fn parse(path: &Path, bytes: &[u8]) -> Result<MeshBuilder, SceneError> {
    let extension = &*path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let refuse = |message: &str| Err(SceneError::new(message));
    match extension {
        _ if bytes.is_empty() => refuse("the file is empty; export the mesh again"),
        _ if bytes.starts_with(b"version https://git-lfs") => {
            refuse("this is a Git LFS pointer, not the mesh; run `git lfs pull`")
        }
        _ if bytes.starts_with(b"\x1F\x8B\x08") || bytes.starts_with(b"PK\x03\x04") => {
            refuse("this is a compressed archive; unpack it, or export the mesh as OBJ, OFF, PLY or STL")
        }
        "obj" => obj::parse(bytes),
        "off" => off::parse(bytes),
        "ply" => ply::parse(bytes),
        "stl" => stl::parse(bytes),
        "gltf" | "glb" => refuse("glTF is not supported; convert it to OBJ, OFF, PLY or STL, for example in Blender"),
        "" => refuse("the name has no extension to tell the format; end it in .obj, .off, .ply or .stl"),
        _ => refuse(&format!("the format {} is not supported; convert it to OBJ, OFF, PLY or STL", quoted(extension))),
    }
}
