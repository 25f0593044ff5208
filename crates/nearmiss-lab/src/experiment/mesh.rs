//! A mesh of a scene: from files or a shape, rigid or deforming, and then resized.

use std::sync::Arc;

use nearmiss_core::{Param, Params, Value, suggest};
use nearmiss_geometry::{Animation, Mesh, Vec3};
use nearmiss_scenes::{
    AnimatedShape, Shape, animated_shape_names, check_memory, resize, resize_animation, shape_names,
};

use super::files::{Files, file_name};
use super::settings;
use crate::InputError;
use crate::document::{Fields, Kind, Node, Place};

const EXAMPLE: &str = "{file: part.obj}, {frames: \"cloth/*.ply\"} or {shape: torus, triangles: 5000}";

/// What a run takes for a mesh that is both A and B: the mesh, its encodings, the oracle's trees, and its picture.
const BYTES_A_TRIANGLE: usize = 1200;

#[derive(Clone)]
pub(super) struct MeshSpec {
    /// The name of the shape or the files.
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
    Frames(Arc<Animation>),
    AnimatedShape(AnimatedShape),
}

#[derive(Clone)]
pub(super) enum MadeMesh {
    Rigid(Arc<Mesh>),
    Deforming(Arc<Animation>),
}

impl MeshSpec {
    /// `others` are keys of `node` that are not the mesh's.
    pub(super) fn read(node: &Node, others: &[&str], files: &mut Files) -> Result<Self, InputError> {
        if !matches!(node.kind, Kind::Map(_)) {
            return Err(node.expected(EXAMPLE));
        }
        let fields = |own: &[&str]| Fields::of(node, &[others, own, &["normalise", "scale"]].concat());
        let (fields, (name, source)) = match (node.get("file"), node.get("shape"), node.get("frames")) {
            (Some(file), None, None) => (fields(&["file"])?, (file_name(file)?, MeshSource::File(files.mesh(file)?))),
            (None, None, Some(frames)) => {
                if let Kind::Scalar(Value::Integer(_)) = frames.kind {
                    fields(&["shape", "frames", "triangles"])?;
                    return Err(frames
                        .place
                        .error("a number of frames needs a shape; add `shape: cloth`, or list files"));
                }
                let fields = fields(&["frames"])?;
                let (name, animation) = files.animation(frames)?;
                (fields, (name, MeshSource::Frames(animation)))
            }
            (None, Some(shape), _) => {
                let (name, params) = (shape.text()?, shape_params(shape, node)?);
                let keys: Vec<&str> = ["shape"].into_iter().chain(params.iter().map(|param| param.name)).collect();
                let fields = fields(&keys)?;
                let (source, _) = settings::configure(node, &params, |given| {
                    Params::read(given, |params| MeshSource::shape(&name, params))
                })?;
                (fields, (name, source.ok_or_else(|| shape.expected("a shape"))?))
            }
            _ => {
                fields(&["file", "frames", "shape", "triangles"])?;
                return Err(node
                    .place
                    .error(format!("a mesh has one of `file`, `frames` and `shape`; write {EXAMPLE}")));
            }
        };
        if let MeshSource::AnimatedShape(shape) = &source {
            shape.check_size().map_err(|error| node.place.error(error))?;
        }
        let normalise = fields.or("normalise", false, Node::flag)?;
        let scale = fields.or("scale", Vec3::repeat(1.0), read_scale)?;
        Ok(Self { name, source, normalise, scale, place: node.place.clone() })
    }

    /// `None` for a rigid mesh.
    pub(super) fn frames(&self) -> Option<usize> {
        match &self.source {
            MeshSource::File(_) | MeshSource::Shape(_) => None,
            MeshSource::Frames(animation) => Some(animation.frames()),
            MeshSource::AnimatedShape(shape) => Some(shape.frames()),
        }
    }

    pub(super) fn make(&self, seed: u64) -> Result<MadeMesh, InputError> {
        let triangles = match &self.source {
            MeshSource::File(mesh) => mesh.triangle_count(),
            MeshSource::Shape(shape) => shape.triangles(),
            MeshSource::Frames(animation) => animation.first().triangle_count(),
            MeshSource::AnimatedShape(shape) => shape.triangles(),
        };
        check_memory(triangles, "triangles", BYTES_A_TRIANGLE).map_err(|error| self.place.error(error))?;
        let rigid = |mesh| resize(mesh, self.normalise, self.scale).map(|mesh| MadeMesh::Rigid(Arc::new(mesh)));
        let deforming = |animation| resize_animation(animation, self.normalise, self.scale).map(MadeMesh::Deforming);
        let made = match &self.source {
            MeshSource::File(mesh) if !self.normalise && self.scale == Vec3::repeat(1.0) => {
                Ok(MadeMesh::Rigid(mesh.clone()))
            }
            MeshSource::File(mesh) => rigid(Mesh::clone(mesh)),
            MeshSource::Shape(shape) => shape.mesh(seed).and_then(rigid),
            MeshSource::Frames(animation) => deforming(animation.clone()),
            MeshSource::AnimatedShape(shape) => shape.animate(seed).map(Arc::new).and_then(deforming),
        };
        made.map_err(|error| self.place.error(error))
    }
}

impl MeshSource {
    fn shape(name: &str, params: &mut Params) -> Option<Self> {
        Shape::new(name, params).map(Self::Shape).or_else(|| AnimatedShape::new(name, params).map(Self::AnimatedShape))
    }
}

impl MadeMesh {
    /// The mesh, or its first frame.
    pub(super) fn first(&self) -> Arc<Mesh> {
        match self {
            Self::Rigid(mesh) => mesh.clone(),
            Self::Deforming(animation) => Arc::new(animation.first().clone()),
        }
    }

    pub(super) fn animation(self) -> Option<Arc<Animation>> {
        match self {
            Self::Rigid(_) => None,
            Self::Deforming(animation) => Some(animation),
        }
    }
}

fn all_shape_names() -> impl Iterator<Item = &'static str> {
    shape_names().chain(animated_shape_names())
}

/// The parameters of the shape that `shape` names in `mesh`.
fn shape_params(shape: &Node, mesh: &Node) -> Result<Vec<Param>, InputError> {
    let name = shape.text()?;
    match Params::defaults(|params| MeshSource::shape(&name, params)) {
        (None, _) => Err(shape.place.error(format!("unknown shape `{name}`; {}", suggest(&name, all_shape_names())))),
        (Some(MeshSource::Shape(_)), _) if mesh.get("frames").is_some() => {
            Err(shape.place.error(format!("`{name}` is rigid; remove `frames`, or {}", animated_choices())))
        }
        (Some(_), params) => Ok(params),
    }
}

/// The cure for a rigid shape where one must deform.
pub(super) fn animated_choices() -> String {
    format!("use a shape that deforms: {}", animated_shape_names().collect::<Vec<_>>().join(", "))
}

/// The parameters of all the named shapes.
pub(super) fn params_of(names: impl Iterator<Item = &'static str>) -> Vec<Param> {
    names.flat_map(|name| Params::defaults(|params| MeshSource::shape(name, params)).1).collect()
}

/// The parameters of any shape that take whole numbers.
pub(super) fn whole_numbered() -> Vec<&'static str> {
    settings::whole_numbered(&params_of(all_shape_names()))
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
