//! The JSON of a glTF file, and the GLB container around it.
//!
//! Only what shapes the surface is parsed, so a flaw in a texture or a camera does no harm. Nodes
//! and meshes are declared here because the `gltf` crate's round their transforms and weights to
//! `f32`.

use std::borrow::Cow;

use gltf::Glb;
use gltf::json::{Accessor, Buffer, buffer::View, mesh::Primitive};
use serde::Deserialize;

use crate::SceneError;
use crate::error::{Place, quoted};
use crate::text::decode;

/// The magic word, the version and the length.
const HEADER_BYTES: usize = 12;
/// A chunk's length and type.
const CHUNK_HEADER_BYTES: usize = 8;

pub(super) struct Container<'a> {
    json: Cow<'a, [u8]>,
    is_glb: bool,
    pub(super) binary: Option<Cow<'a, [u8]>>,
}

impl<'a> Container<'a> {
    /// The content tells GLB from JSON, since either is saved under the other's extension.
    pub(super) fn open(bytes: &'a [u8]) -> Result<Self, SceneError> {
        if !bytes.starts_with(b"glTF") {
            return Ok(Self { json: bytes.into(), is_glb: false, binary: None });
        }
        let at = |offset, message: String| SceneError::at(Place::Byte(offset), message);
        let [_, version, length, ..] = *bytes.as_chunks().0 else {
            return Err(at(bytes.len(), "the file ends inside its header; export it again".into()));
        };
        let (version, length) = (u32::from_le_bytes(version), u32::from_le_bytes(length) as usize);
        if version != 2 {
            return Err(at(4, other_version(&version.to_string())));
        }
        let whole = bytes.get(..length).filter(|_| length >= HEADER_BYTES).ok_or_else(|| {
            at(
                8,
                format!(
                    "the header declares {length} bytes, but the file has {}; export it again",
                    bytes.len()
                ),
            )
        })?;
        let Glb { json, bin, .. } = Glb::from_slice(whole).map_err(|error| {
            at(HEADER_BYTES, format!("the chunks are damaged ({error}); export the file again"))
        })?;
        Ok(Self { json, is_glb: true, binary: bin })
    }
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase", expecting = "a glTF object")]
pub(super) struct Document {
    asset: Asset,
    extensions_required: Vec<String>,
    pub(super) scene: Option<usize>,
    pub(super) scenes: Vec<Scene>,
    pub(super) nodes: Vec<Node>,
    pub(super) meshes: Vec<Mesh>,
    pub(super) accessors: Vec<Accessor>,
    pub(super) buffer_views: Vec<View>,
    pub(super) buffers: Vec<Buffer>,
}

#[derive(Deserialize, Default)]
struct Asset {
    version: String,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub(super) struct Scene {
    pub(super) nodes: Vec<usize>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub(super) struct Mesh {
    pub(super) primitives: Vec<Primitive>,
    /// Of its morph targets, where a node gives none.
    pub(super) weights: Vec<f64>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub(super) struct Node {
    pub(super) children: Vec<usize>,
    pub(super) mesh: Option<usize>,
    pub(super) skin: Option<usize>,
    pub(super) weights: Vec<f64>,
    /// Column by column.
    pub(super) matrix: Option<Box<[f64; 16]>>,
    pub(super) translation: Option<[f64; 3]>,
    pub(super) rotation: Option<[f64; 4]>,
    pub(super) scale: Option<[f64; 3]>,
    pub(super) extensions: NodeExtensions,
}

#[derive(Deserialize, Default)]
pub(super) struct NodeExtensions {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub(super) instancing: Option<Instancing>,
}

#[derive(Deserialize)]
pub(super) struct Instancing {
    pub(super) attributes: Copies,
}

/// Accessors with an element for each copy of a node's mesh.
#[derive(Deserialize, Clone, Copy)]
#[serde(rename_all = "UPPERCASE")]
pub(super) struct Copies {
    pub(super) translation: Option<usize>,
    pub(super) rotation: Option<usize>,
    pub(super) scale: Option<usize>,
}

impl Container<'_> {
    /// The parts of the JSON that `T` has.
    pub(super) fn read<T: serde::de::DeserializeOwned>(&self) -> Result<T, SceneError> {
        let text = decode(&self.json);
        serde_json::from_str(&text).map_err(|error| explain(&error, &text, self.is_glb))
    }
}

impl Document {
    pub(super) fn parse(container: &Container<'_>) -> Result<Self, SceneError> {
        let document: Self = container.read()?;
        match &*document.asset.version {
            "" => {
                return Err(SceneError::new(
                    "this JSON has no `asset.version`, so it is no glTF; export it again",
                ));
            }
            version if version.split('.').next() != Some("2") => {
                return Err(SceneError::new(other_version(version)));
            }
            _ => {}
        }
        document
            .extensions_required
            .iter()
            .try_for_each(|name| check_extension(name))
            .map_err(SceneError::new)?;
        Ok(document)
    }
}

fn other_version(version: &str) -> String {
    format!("this is glTF version {}; export it as glTF 2.0", quoted(version))
}

fn explain(error: &serde_json::Error, text: &str, is_glb: bool) -> SceneError {
    #[derive(Deserialize)]
    struct AnyVersion {
        asset: Asset,
    }
    // glTF 1 has maps where glTF 2 has lists, and so fails before its version is looked at.
    if let Ok(AnyVersion { asset }) = serde_json::from_str(text)
        && asset.version.starts_with('1')
    {
        return SceneError::new(other_version(&asset.version));
    }
    let (line, column) = (error.line(), error.column());
    let cause = error.to_string().replace(&format!(" at line {line} column {column}"), "");
    let cause: String = cause.chars().take(200).collect();
    if is_glb {
        let before: usize =
            text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
        let offset = HEADER_BYTES + CHUNK_HEADER_BYTES + before + column.saturating_sub(1);
        SceneError::at(
            Place::Byte(offset),
            format!("the JSON is no glTF ({cause}); export the file again"),
        )
    } else {
        SceneError::on_line(
            line,
            format!("at column {column} the JSON is no glTF ({cause}); export the file again"),
        )
    }
}

/// Passes an extension that is supported, or that cannot move a triangle.
fn check_extension(name: &str) -> Result<(), String> {
    const HARMLESS: [&str; 7] = [
        "materials",
        "texture",
        "lights",
        "animation",
        "techniques",
        "mesh_quantization",
        "mesh_gpu_instancing",
    ];
    let cause = match name {
        _ if name.contains("draco") => "Draco compression; export it without compression",
        _ if name.contains("meshopt") => "meshopt compression; export it without compression",
        _ if HARMLESS.iter().any(|word| name.contains(word)) => return Ok(()),
        _ => "an extension that may change the geometry; export the file without it",
    };
    Err(format!("`extensionsRequired` has {}, which is {cause}", quoted(name)))
}
