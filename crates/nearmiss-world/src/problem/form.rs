//! What an object of a world is made of, and where it stands.

use nearmiss_core::meshes::{MeshSpec, mesh_keys};
use nearmiss_core::problem::{Fields, Files, Form, InputError, Key, Map, Node, Place};
use nearmiss_core::yaml::{Kind, settings};
use nearmiss_core::{Value, suggest};
use nearmiss_formats::{FileKind, parse_rig};
use nearmiss_geometry::rig::Rig;
use nearmiss_geometry::{Pose, Vec3};

use super::humanoid::humanoid;
use super::primitive::{convex_polygon, world_primitive, world_primitive_names};
use crate::scene::{Figure, Proxy, Shape};

pub(super) const ANGLES: Form = Form::Either(&[Form::Number, Form::Vector]);

const AT: Key = Key::new("at", Form::Vector, "Where its origin is");
const TURN: Key =
    Key::new("turn", ANGLES, "A rotation vector in degrees, or in two dimensions one angle");
const PRIMITIVE: Key = Key::new(
    "primitive",
    Form::Word(|| world_primitive_names().collect()),
    "A shape with tests of its own",
);
const CORNERS: Key = Key::new(
    "corners",
    Form::List(&Form::Vector),
    "Those of a convex `polygon`, in the place of `sides` and `radius`",
);
const HUMANOID: Form = Form::Word(|| vec!["humanoid"]);
const RIG: Key =
    Key::new("rig", Form::Either(&[HUMANOID, Form::Map(rig_keys)]), "A skinned figure");
pub(super) const PROXIES: Key = Key::new(
    "proxies",
    Form::ByName(&Form::Map(proxy_keys)),
    "Primitives on a rig's bones, by bone",
);
const RIG_SHAPE: Key = Key::new("shape", HUMANOID, "The generated figure");
const RIG_FILE: Key = Key::new("file", Form::File, "A glTF or GLB file with a skin");
const RIG_SCALE: Key = Key::or("scale", Form::Positive, Value::Integer(1), "A factor on its size");

/// Those of an object that say what it is made of, and where it stands.
pub(super) fn keys() -> Map {
    mesh_keys("object")
        .with_one_of([PRIMITIVE, RIG])
        .with_variants(&PRIMITIVE, world_primitive)
        .with([CORNERS, AT, TURN])
}

fn proxy_keys() -> Map {
    Map::new("proxy", [AT, TURN])
        .with_one_of([PRIMITIVE])
        .with_variants(&PRIMITIVE, world_primitive)
}

fn rig_keys() -> Map {
    Map::new("rig", [RIG_SCALE])
        .with_one_of([RIG_SHAPE, RIG_FILE])
        .with_variants(&RIG_SHAPE, |_, params| humanoid(params))
}

pub(super) enum Geometry {
    Primitive(Shape),
    Mesh(MeshSpec),
    Figure(Box<Figure>),
}

impl Geometry {
    pub(super) fn read(fields: &Fields, files: &mut Files) -> Result<Self, InputError> {
        let (node, of_a_mesh) = (fields.node(), mesh_keys("").keys);
        if fields.word(&PRIMITIVE)? != Some("polygon") {
            fields.refuse(&[CORNERS], "this is for `primitive: polygon`")?;
        }
        if let Some(rig) = fields.get(&RIG) {
            fields.refuse(
                &[of_a_mesh, vec![PRIMITIVE]].concat(),
                "a rig has its own shape and scale",
            )?;
            let rig = read_rig(rig, files)?;
            let mut proxies = Vec::new();
            for entry in fields.get(&PROXIES).map_or(Ok(&[][..]), Node::entries)? {
                let (bone, fields) =
                    (bone(&rig, &entry.key, &entry.place)?, PROXIES.map(&entry.value)?);
                let shape = read_primitive(&fields)?;
                if shape.is_flat() {
                    return Err(entry.place.error("a proxy is a sphere, a capsule or a box"));
                }
                proxies.push(Proxy { bone: Some(bone), shape, pose: read_pose(&fields, false)? });
            }
            return Ok(Self::Figure(Box::new(Figure { rig, proxies })));
        }
        if fields.get(&PRIMITIVE).is_some() {
            fields.refuse(&of_a_mesh, "a primitive is no mesh")?;
            return read_primitive(fields).map(Self::Primitive);
        }
        match MeshSpec::among(fields, files)? {
            mesh if mesh.frames().is_none() => Ok(Self::Mesh(mesh)),
            _ => Err(node
                .place
                .error("a mesh of a world is rigid; for one that deforms, use a `rig`")),
        }
    }

    pub(super) fn is_flat(&self) -> bool {
        matches!(self, Self::Primitive(shape) if shape.is_flat())
    }
}

fn read_primitive(fields: &Fields) -> Result<Shape, InputError> {
    let missing = || fields.node().expected("a primitive, as in {primitive: sphere, radius: 0.1}");
    let name = fields.word(&PRIMITIVE)?.ok_or_else(missing)?;
    if let Some(corners) = fields.get(&CORNERS) {
        fields.refuse(
            &Key::of_params(|params| world_primitive(name, params)),
            "the corners make the polygon",
        )?;
        let points =
            corners.one_or_more()?.iter().map(|corner| Ok(read_vector(corner, true)?.xy().into()));
        return convex_polygon(points.collect::<Result<_, InputError>>()?)
            .map_err(|error| corners.place.error(error));
    }
    settings::read(fields.node(), |params| world_primitive(name, params))?.ok_or_else(missing)
}

fn read_rig(node: &Node, files: &mut Files) -> Result<Rig, InputError> {
    let generate = || settings::read(node, humanoid)?().map_err(|error| node.place.error(error));
    if !matches!(node.kind, Kind::Map(_)) {
        let example =
            "`humanoid`, {shape: humanoid, triangles: 5000} or {file: fox.glb, scale: 0.01}";
        return RIG.word(node).map_err(|_| node.expected(example)).and_then(|_| generate());
    }
    let fields = RIG.map(node)?;
    let rig = match fields.one_of(&rig_keys(), "a rig is generated or read")? {
        (key, file) if key == RIG_FILE.name => {
            let rig =
                files.parsed((&file.path()?, &file.place), (FileKind::Mesh, ""), parse_rig)?;
            let no_bones = || {
                file.place.error(
                    "this file has no bones; a rig is a glTF file with a skin or an animation",
                )
            };
            Option::clone(&rig).ok_or_else(no_bones)?
        }
        _ => generate()?,
    };
    Ok(rig.scaled(fields.number(&RIG_SCALE)?))
}

pub(super) fn bone(rig: &Rig, name: &str, at: &Place) -> Result<usize, InputError> {
    let names = || rig.bones().iter().map(|bone| bone.name.as_str());
    names().position(|known| known == name).ok_or_else(|| {
        at.error(format!("the rig has no bone `{name}`; {}", suggest(name, names())))
    })
}

/// Three numbers, or in two dimensions two.
pub(super) fn read_vector(node: &Node, flat: bool) -> Result<Vec3, InputError> {
    let number = |node: &Node| {
        node.number()
            .ok()
            .filter(|x| x.abs() <= 1e30)
            .ok_or_else(|| node.expected("a number within 1e30"))
    };
    match (node.one_or_more()?, flat) {
        ([x, y], true) => Ok(Vec3::new(number(x)?, number(y)?, 0.0)),
        ([x, y, z], false) => Ok(Vec3::new(number(x)?, number(y)?, number(z)?)),
        _ => Err(node.expected(if flat { "[x, y]" } else { "[x, y, z]" })),
    }
}

/// A rotation vector, or in two dimensions one number about z.
pub(super) fn read_turn(node: &Node, flat: bool) -> Result<Vec3, InputError> {
    if flat { Ok(Vec3::z() * node.number()?) } else { read_vector(node, false) }
}

/// From `at`, and from `turn` in degrees.
pub(super) fn read_pose(fields: &Fields, flat: bool) -> Result<Pose, InputError> {
    let at = fields.get(&AT).map_or(Ok(Vec3::zeros()), |at| read_vector(at, flat))?;
    let turn = fields.get(&TURN).map_or(Ok(Vec3::zeros()), |turn| read_turn(turn, flat))?;
    let (sine, cosine) = libm::sincos(turn.norm().to_radians() / 2.0);
    let quaternion = (turn.try_normalize(0.0).unwrap_or_default() * sine).push(cosine);
    Pose::new(at, quaternion.into()).map_err(|error| fields.place().error(error))
}
