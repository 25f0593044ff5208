//! A mesh of a scene: from files or a shape, rigid or deforming, and then resized.

use std::sync::Arc;

use nearmiss_formats::check_memory;
use nearmiss_geometry::{Animation, Mesh, Vec3};

use super::animations::{AnimatedShape, animated_shape_names};
use super::curved::{self, CurvedSurface, Tessellation};
use super::resize::{resize, resize_animation};
use super::shapes::{Shape, shape_names};
use crate::yaml::{
    Fields, Files, Form, InputError, Key, Kind, Map, Node, Place, file_name, settings,
};
use crate::{Params, Value};

const EXAMPLE: &str =
    "{file: part.obj}, {frames: \"cloth/*.ply\"} or {shape: torus, triangles: 5000}";

/// The form of a key whose value is a mesh.
pub const MESH: Form = Form::Map(|| mesh_keys("mesh"));

const FILE: Key = Key::new(
    "file",
    Form::File,
    "An OBJ, STL, PLY, OFF, COLLADA, glTF or GLB file, relative to this one",
);
const FRAMES: Key = Key::new(
    "frames",
    Form::Files,
    "A file for each frame, as paths or quoted patterns; or a shape's count",
);
const SHAPE: Key = Key::new(
    "shape",
    Form::Word(|| shape_names().chain(curved::NAMES).chain(animated_shape_names()).collect()),
    "A generated shape about 1 across, or an `implicit` or `parametric` surface with a `formula`",
);
const FORMULA: Key = Key::new(
    "formula",
    Form::Text,
    "For `implicit`, an expression in x, y and z that is zero on the surface. For `parametric`, \
     its x, y and z between commas, in u and v from 0 to 1",
);
const NORMALISE: Key = Key::or(
    "normalise",
    Form::Flag,
    Value::Flag(false),
    "Centres the mesh, and makes its diagonal 1",
);
pub(crate) const SCALE: Key = Key::new(
    "scale",
    Form::Either(&[Form::Number, Form::Map(|| Map::new("scale", FACTORS))]),
    "A factor other than 0, or one for each of x, y and z. A negative one mirrors",
);
const FACTORS: [Key; 3] = [factor("x"), factor("y"), factor("z")];

const fn factor(axis: &'static str) -> Key {
    Key::or(axis, Form::Number, Value::Integer(1), "The factor along this axis")
}

/// The keys of a mesh, for a map of this name that may get more.
pub fn mesh_keys(name: &'static str) -> Map {
    Map::new(name, [])
        .with_one_of([FILE, FRAMES, SHAPE])
        .with([FORMULA, NORMALISE, SCALE])
        .with_variants(&SHAPE, |name, params| {
            (MeshSource::shape(name, params), Tessellation::new(name, params))
        })
}

/// The same for one that must deform.
pub(crate) fn animated_mesh_keys(name: &'static str) -> Map {
    let shape = Key::new(
        SHAPE.name,
        Form::Word(|| animated_shape_names().collect()),
        "A generated shape that deforms",
    );
    Map::new(name, [])
        .with_one_of([FRAMES, shape.clone()])
        .with([NORMALISE, SCALE])
        .with_variants(&shape, MeshSource::shape)
}

/// What a run takes for a mesh that is both A and B: the mesh, its encodings, the oracle's trees,
/// and its picture.
const BYTES_A_TRIANGLE: usize = 1200;

/// A mesh as its keys describe it.
#[derive(Clone)]
pub struct MeshSpec {
    /// The name of the shape or the files.
    pub name: String,
    source: MeshSource,
    normalise: bool,
    scale: Vec3,
    place: Place,
}

#[derive(Clone)]
enum MeshSource {
    File(Arc<Mesh>),
    Shape(Shape),
    Curved(CurvedSurface),
    Frames(Arc<Animation>),
    AnimatedShape(AnimatedShape),
}

#[derive(Clone)]
pub(crate) enum MadeMesh {
    Rigid(Arc<Mesh>),
    Deforming(Arc<Animation>),
}

impl MeshSpec {
    /// Reads the value of a key whose form is [`MESH`].
    pub fn read(node: &Node, files: &mut Files) -> Result<Self, InputError> {
        if !matches!(node.kind, Kind::Map(_)) {
            return Err(node.expected(EXAMPLE));
        }
        Self::among(&Fields::of(node, &mesh_keys(""))?, files)
    }

    /// Reads the keys of a mesh in a map that has others too.
    pub fn among(fields: &Fields, files: &mut Files) -> Result<Self, InputError> {
        let node = fields.node();
        if !fields.word(&SHAPE)?.is_some_and(|name| curved::NAMES.contains(&name)) {
            fields.refuse(&[FORMULA], "this is for `shape: implicit` or `shape: parametric`")?;
        }
        let (name, source) = match (fields.get(&FILE), fields.word(&SHAPE)?, fields.get(&FRAMES)) {
            (Some(file), None, None) => {
                (file_name(&file.path()?), MeshSource::File(files.mesh(file)?))
            }
            (None, None, Some(Node { kind: Kind::Scalar(Value::Integer(_)), place })) => {
                return Err(place
                    .error("a number of frames needs a shape; add `shape: cloth`, or list files"));
            }
            (None, None, Some(frames)) => {
                files.animation(frames).map(|(name, all)| (name, MeshSource::Frames(all)))?
            }
            (None, Some(name), frames) => match MeshSource::generated(name, fields)? {
                Some(MeshSource::Shape(_) | MeshSource::Curved(_)) if frames.is_some() => {
                    let choices = animated_shape_names().collect::<Vec<_>>().join(", ");
                    let message = format!(
                        "`{name}` is rigid; remove `frames`, or use a shape that deforms: \
                             {choices}"
                    );
                    return Err(fields.require(&SHAPE)?.place.error(message));
                }
                source => (name.into(), source.ok_or_else(|| node.expected("a shape"))?),
            },
            _ => {
                return Err(node.place.error(format!(
                    "a mesh has one of `file`, `frames` and `shape`; write {EXAMPLE}"
                )));
            }
        };
        if let MeshSource::AnimatedShape(shape) = &source {
            shape.check_size().map_err(|error| node.place.error(error))?;
        }
        let normalise = fields.flag(&NORMALISE)?;
        let scale = fields.read(&SCALE, read_scale)?.unwrap_or(Vec3::repeat(1.0));
        Ok(Self { name, source, normalise, scale, place: node.place.clone() })
    }

    /// `None` for a rigid mesh.
    pub fn frames(&self) -> Option<usize> {
        match &self.source {
            MeshSource::File(_) | MeshSource::Shape(_) | MeshSource::Curved(_) => None,
            MeshSource::Frames(animation) => Some(animation.frames()),
            MeshSource::AnimatedShape(shape) => Some(shape.frames()),
        }
    }

    pub(crate) fn is_normalised(&self) -> bool {
        self.normalise
    }

    /// Makes the mesh, or its first frame.
    pub fn make_rigid(&self, seed: u64) -> Result<Arc<Mesh>, InputError> {
        self.make(seed).map(|made| made.first())
    }

    /// The same generated shape with another number of triangles.
    pub(crate) fn with_triangles(&self, triangles: usize) -> Option<Self> {
        let source = match self.source.clone() {
            MeshSource::Shape(shape) => MeshSource::Shape(shape.with_triangles(triangles as u32)),
            MeshSource::Curved(mut surface) => {
                surface.tessellation.triangles = triangles;
                MeshSource::Curved(surface)
            }
            MeshSource::File(_) | MeshSource::Frames(_) | MeshSource::AnimatedShape(_) => {
                return None;
            }
        };
        Some(Self { source, ..self.clone() })
    }

    /// About how many triangles it will have.
    pub(crate) fn triangles(&self) -> usize {
        match &self.source {
            MeshSource::File(mesh) => mesh.triangle_count(),
            MeshSource::Shape(shape) => shape.triangles(),
            MeshSource::Curved(surface) => surface.tessellation.triangles,
            MeshSource::Frames(animation) => animation.first().triangle_count(),
            MeshSource::AnimatedShape(shape) => shape.triangles(),
        }
    }

    pub(crate) fn make(&self, seed: u64) -> Result<MadeMesh, InputError> {
        self.make_measured(seed).map(|(mesh, _)| mesh)
    }

    /// For a curved surface, also how far the mesh strays from it, over its diagonal before any
    /// scaling.
    pub(crate) fn make_measured(&self, seed: u64) -> Result<(MadeMesh, Option<f64>), InputError> {
        check_memory(self.triangles(), "triangles", BYTES_A_TRIANGLE)
            .map_err(|error| self.place.error(error))?;
        let mut deviation = None;
        let rigid = |mesh| {
            resize(mesh, self.normalise, self.scale).map(|mesh| MadeMesh::Rigid(Arc::new(mesh)))
        };
        let deforming = |animation| {
            resize_animation(animation, self.normalise, self.scale).map(MadeMesh::Deforming)
        };
        let made = match &self.source {
            MeshSource::File(mesh) if !self.normalise && self.scale == Vec3::repeat(1.0) => {
                Ok(MadeMesh::Rigid(mesh.clone()))
            }
            MeshSource::File(mesh) => rigid(Mesh::clone(mesh)),
            MeshSource::Shape(shape) => shape.mesh(seed).and_then(rigid),
            MeshSource::Curved(surface) => surface.mesh().and_then(|(mesh, length)| {
                deviation = Some(length / mesh.diagonal());
                rigid(mesh)
            }),
            MeshSource::Frames(animation) => deforming(animation.clone()),
            MeshSource::AnimatedShape(shape) => {
                shape.animate(seed).map(Arc::new).and_then(deforming)
            }
        };
        Ok((made.map_err(|error| self.place.error(error))?, deviation))
    }
}

impl MeshSource {
    fn generated(name: &str, fields: &Fields) -> Result<Option<Self>, InputError> {
        let node = fields.node();
        let Some(tessellation) = settings::read(node, |it| Tessellation::new(name, it))? else {
            return settings::read(node, |params| Self::shape(name, params));
        };
        let formula = fields.require(&Key { example: Some(tessellation.example()), ..FORMULA })?;
        let surface = tessellation.of(&formula.text()?).map_err(|it| formula.place.error(it))?;
        Ok(Some(Self::Curved(surface)))
    }

    fn shape(name: &str, params: &mut Params) -> Option<Self> {
        Shape::new(name, params)
            .map(Self::Shape)
            .or_else(|| AnimatedShape::new(name, params).map(Self::AnimatedShape))
    }
}

impl MadeMesh {
    /// The mesh, or its first frame.
    pub(crate) fn first(&self) -> Arc<Mesh> {
        match self {
            Self::Rigid(mesh) => mesh.clone(),
            Self::Deforming(animation) => Arc::new(animation.first().clone()),
        }
    }

    pub(crate) fn animation(self) -> Option<Arc<Animation>> {
        match self {
            Self::Rigid(_) => None,
            Self::Deforming(animation) => Some(animation),
        }
    }
}

pub(crate) fn read_scale(node: &Node) -> Result<Vec3, InputError> {
    let factor = |node: &Node| {
        node.number()
            .ok()
            .filter(|&x| x != 0.0)
            .ok_or_else(|| node.expected("a factor other than 0"))
    };
    if !matches!(node.kind, Kind::Map(_)) {
        return Ok(Vec3::repeat(factor(node)?));
    }
    let fields = SCALE.map(node)?;
    let [x, y, z] = FACTORS.map(|key| fields.read(&key, factor).map(|given| given.unwrap_or(1.0)));
    Ok(Vec3::new(x?, y?, z?))
}
