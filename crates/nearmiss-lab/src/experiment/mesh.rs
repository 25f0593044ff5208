//! A mesh of a scene: from a file or a shape, and then resized.

use std::sync::Arc;

use nearmiss_core::{Param, Params, suggest};
use nearmiss_geometry::{Mesh, Vec3};
use nearmiss_scenes::{Shape, resize, shape_names};

use super::files::{Files, file_name};
use super::settings;
use crate::InputError;
use crate::document::{Fields, Kind, Node, Place};

#[derive(Clone)]
pub(super) struct MeshSpec {
    /// The file's or the shape's name.
    pub(super) name: String,
    source: MeshSource,
    normalise: bool,
    scale: Vec3,
    place: Place,
}

#[derive(Clone)]
enum MeshSource {
    File(Arc<Mesh>),
    Shape(Shape),
}

impl MeshSpec {
    pub(super) fn read(node: &Node, files: &mut Files) -> Result<Self, InputError> {
        let example = "{file: part.obj} or {shape: torus, triangles: 5000}";
        if !matches!(node.kind, Kind::Map(_)) {
            return Err(node.expected(example));
        }
        let (name, source, fields) = match (node.get("file"), node.get("shape")) {
            (Some(file), None) => {
                let fields = Fields::of(node, &["file", "normalise", "scale"])?;
                (file_name(file)?, MeshSource::File(files.mesh(file)?), fields)
            }
            (None, Some(shape)) => {
                let name = shape.text()?;
                let unknown =
                    || shape.place.error(format!("unknown shape `{name}`; {}", suggest(&name, shape_names())));
                let params = shape_params(&name).ok_or_else(unknown)?;
                let keys = ["shape", "normalise", "scale"].into_iter().chain(params.iter().map(|param| param.name));
                let fields = Fields::of(node, &keys.collect::<Vec<_>>())?;
                let (shape, _) = settings::configure(node, &params, |given| {
                    Params::read(given, |params| Shape::new(&name, params))
                })?;
                let source = MeshSource::Shape(shape.ok_or_else(unknown)?);
                (name, source, fields)
            }
            _ => {
                Fields::of(node, &["file", "shape", "triangles", "normalise", "scale"])?;
                return Err(node.place.error(format!("a mesh has either `file` or `shape`; write {example}")));
            }
        };
        let normalise = fields.or("normalise", false, Node::flag)?;
        let scale = fields.or("scale", Vec3::repeat(1.0), read_scale)?;
        Ok(Self { name, source, normalise, scale, place: node.place.clone() })
    }

    pub(super) fn make(&self, seed: u64) -> Result<Arc<Mesh>, InputError> {
        let mesh = match &self.source {
            MeshSource::File(mesh) if !self.normalise && self.scale == Vec3::repeat(1.0) => return Ok(mesh.clone()),
            MeshSource::File(mesh) => Ok(Mesh::clone(mesh)),
            MeshSource::Shape(shape) => shape.mesh(seed),
        };
        let resized = mesh.and_then(|mesh| resize(mesh, self.normalise, self.scale));
        resized.map(Arc::new).map_err(|error| self.place.error(error))
    }
}

fn shape_params(name: &str) -> Option<Vec<Param>> {
    let (shape, params) = Params::defaults(|params| Shape::new(name, params));
    shape.map(|_| params)
}

/// The parameters of any shape that take whole numbers.
pub(super) fn whole_numbered() -> Vec<&'static str> {
    shape_names().filter_map(shape_params).flat_map(|params| settings::whole_numbered(&params)).collect()
}

fn read_scale(node: &Node) -> Result<Vec3, InputError> {
    let factor =
        |node: &Node| node.number().ok().filter(|&x| x != 0.0).ok_or_else(|| node.expected("a factor other than 0"));
    if !matches!(node.kind, Kind::Map(_)) {
        return Ok(Vec3::repeat(factor(node)?));
    }
    let fields = Fields::of(node, &["x", "y", "z"])?;
    Ok(Vec3::new(fields.or("x", 1.0, factor)?, fields.or("y", 1.0, factor)?, fields.or("z", 1.0, factor)?))
}
