//! MoveIt's message PlanningScene in YAML: as ROS prints it, or in Robowflex's shorter form.

use std::path::Path;
use std::sync::Arc;

use nearmiss_formats::robot::Packages;
use nearmiss_formats::text::decode;
use nearmiss_formats::{FileKind, parse_mesh};
use nearmiss_geometry::convex::Curved;
use nearmiss_geometry::robot::{Link, Obstacle, Part, Robot, Shape};
use nearmiss_geometry::{Mesh, Pose, Vec3};

use crate::problem::{Fields, Files, InputError, Node, Place};
use crate::yaml::text::{self, Size};
use crate::yaml::{Kind, Source};

const SIZE: Size =
    Size::new(3_000_000, ["planning scene", "name its meshes by `resource`, or under `obstacles`"]);

const OBJECT_KEYS: [&str; 15] = [
    "id",
    "header",
    "type",
    "pose",
    "operation",
    "primitives",
    "primitive_poses",
    "meshes",
    "mesh_poses",
    "planes",
    "plane_poses",
    "subframe_names",
    "subframe_poses",
    "link_name",
    "touch_links",
];
/// What ROS calls the frame that stands still.
const WORLDS: [&str; 5] = ["", "world", "map", "odom", "odom_combined"];

pub(super) struct PlanningScene {
    objects: Vec<Object>,
    /// Each with its link, and the links that it may touch.
    attached: Vec<(Object, String, Vec<String>)>,
    /// Names that may touch each other, and those that may touch anything.
    allowed: Vec<[String; 2]>,
    anything: Vec<String>,
    /// The names in the matrix, whose entries overrule that.
    entries: Vec<String>,
    /// The frames that stand still.
    frames: Vec<(String, Pose)>,
    /// The joint that carries the robot's root, with its pose.
    base: Option<(String, Pose)>,
}

struct Object {
    name: String,
    frame: String,
    parts: Vec<Part>,
    place: Place,
}

pub(super) fn yaml(path: &Path, bytes: &[u8]) -> Result<Node, InputError> {
    let folder = path.parent().unwrap_or(Path::new("")).into();
    let source = Source {
        name: path.display().to_string(),
        text: decode(bytes).into(),
        folder,
        has_lines: true,
    };
    text::parse(&Arc::new(source), &mut { SIZE })
}

/// Reads the obstacles of a planning scene. The robot gets its attached objects and its allowed
/// pairs, and its place unless it `is_placed`.
pub fn read_planning_scene(
    named @ (path, _): (&Path, &Place),
    (robot, is_placed): (&mut Robot, bool),
    packages: &Packages,
    files: &mut Files,
) -> Result<Vec<Obstacle>, InputError> {
    let root = yaml(path, &files.bytes(named, FileKind::Description)?)?;
    PlanningScene::read(&root, packages, files)?.apply(robot, is_placed)
}

/// The node at the end of a path of keys.
fn under<'a>(node: &'a Node, path: &str) -> Option<&'a Node> {
    path.split('.').try_fold(node, Node::get).filter(|it| !matches!(it.kind, Kind::Null))
}

/// The items of the list there. A message leaves an empty one out.
pub(super) fn items<'a>(node: &'a Node, path: &str) -> &'a [Node] {
    under(node, path).map_or(&[], Node::zero_or_more)
}

pub(super) fn needed<'a>(node: &'a Node, key: &str) -> Result<&'a Node, InputError> {
    under(node, key).ok_or_else(|| node.place.error(format!("`{key}` is missing; add it")))
}

fn word(node: &Node, path: &str) -> String {
    under(node, path)
        .and_then(|it| it.text().ok())
        .unwrap_or_default()
        .trim_start_matches('/')
        .into()
}

/// From a list, or from a map of x, y, z and w.
fn numbers<const N: usize>(node: &Node) -> Result<[f64; N], InputError> {
    let all: Vec<f64> = match &node.kind {
        Kind::Map(_) => ["x", "y", "z", "w"][..N]
            .iter()
            .map(|it| needed(node, it)?.number())
            .collect::<Result<_, _>>()?,
        _ => node.zero_or_more().iter().map(Node::number).collect::<Result<_, _>>()?,
    };
    all.try_into().map_err(|_| node.expected(&format!("{N} numbers")))
}

/// A pose or a transform. A quaternion that was never set is all zeros, and MoveIt takes it for
/// none.
fn pose(node: &Node) -> Result<Pose, InputError> {
    let either = |a, b| under(node, a).or(under(node, b));
    let position = either("position", "translation").map_or(Ok([0.0; 3]), numbers)?;
    let quaternion = either("orientation", "rotation").map_or(Ok([0.0; 4]), numbers)?;
    let quaternion = if quaternion == [0.0; 4] { [0.0, 0.0, 0.0, 1.0] } else { quaternion };
    node.entries()?;
    Pose::new(position.into(), quaternion).map_err(|error| node.place.error(error))
}

fn primitive(node: &Node) -> Result<Shape, InputError> {
    let (kind, sizes) = (needed(node, "type")?, needed(node, "dimensions")?);
    // Programs often leave a sphere or a cylinder three dimensions.
    let all: Vec<f64> = sizes.zero_or_more().iter().map(Node::number).collect::<Result<_, _>>()?;
    let shape = match (&*kind.text()?.to_lowercase(), &all[..]) {
        ("box" | "1", &[x, y, z, ..]) => Shape::cuboid(Vec3::new(x, y, z)),
        ("sphere" | "2", &[radius, ..]) => Shape::curved(Curved::Sphere(radius)),
        ("cylinder" | "3", &[length, radius, ..]) => {
            Shape::curved(Curved::Cylinder { radius, length })
        }
        ("cone" | "4", &[length, radius, ..]) => Shape::curved(Curved::Cone { radius, length }),
        ("box" | "sphere" | "cylinder" | "cone" | "1" | "2" | "3" | "4", _) => {
            return Err(sizes.expected(
                "three sides for a box, a radius for a sphere, or else a height and a radius",
            ));
        }
        _ => return Err(kind.expected("box, sphere, cylinder or cone, or their numbers 1 to 4")),
    };
    shape.map_err(|error| sizes.place.error(error))
}

fn mesh(node: &Node, packages: &Packages, files: &mut Files) -> Result<Shape, InputError> {
    let mesh = if let Some(resource) = under(node, "resource") {
        let path = packages
            .find(&resource.text()?, &node.place.source.folder)
            .map_err(|it| resource.place.error(it))?;
        let mesh = files.parsed(
            (&path, &resource.place),
            (FileKind::Mesh, ""),
            |path, bytes, linked| parse_mesh(path, bytes, linked),
        )?;
        mesh.scaled(&under(node, "dimensions").map_or(Ok([1.0; 3]), numbers)?.into())
    } else {
        let corners = |triangle: &Node| match under(triangle, "vertex_indices")
            .unwrap_or(triangle)
            .zero_or_more()
        {
            [a, b, c] => [a, b, c]
                .map(|it| it.whole(0..=u32::MAX.into()).map(|it| it as u32))
                .into_iter()
                .collect(),
            _ => Err(triangle.expected("three indices of vertices")),
        };
        let triangles: Vec<Vec<u32>> =
            items(node, "triangles").iter().map(corners).collect::<Result<_, _>>()?;
        let vertices = items(node, "vertices").iter().map(|it| numbers::<3>(it).map(Vec3::from));
        Mesh::new(
            vertices.collect::<Result<_, _>>()?,
            triangles.iter().map(|it| [it[0], it[1], it[2]]).collect(),
        )
    };
    mesh.map(|mesh| Shape::Mesh(mesh.into())).map_err(|error| node.place.error(error))
}

impl Object {
    fn read(node: &Node, packages: &Packages, files: &mut Files) -> Result<Self, InputError> {
        Fields::among(node, &OBJECT_KEYS)?;
        let operation = word(node, "operation").to_lowercase();
        if !matches!(&*operation, "" | "0" | "add" | "\0") {
            return Err(node.place.error(
                "this changes an earlier object; save the whole scene, in which each is only added",
            ));
        }
        if let [plane, ..] = items(node, "planes") {
            return Err(plane.place.error("a plane has no end; use a large, thin box"));
        }
        let (whole, mut parts) =
            (under(node, "pose").map_or(Ok(Pose::IDENTITY), pose)?, Vec::new());
        for [kind, poses] in [["primitives", "primitive_poses"], ["meshes", "mesh_poses"]] {
            let (shapes, own) = (items(node, kind), items(node, poses));
            if !own.is_empty() && own.len() != shapes.len() {
                let counts =
                    format!("there are {} `{kind}` and {} `{poses}`", shapes.len(), own.len());
                return Err(node.place.error(format!("{counts}; give one pose for each")));
            }
            for (index, shape) in shapes.iter().enumerate() {
                let shape = if kind == "meshes" {
                    mesh(shape, packages, files)?
                } else {
                    primitive(shape)?
                };
                parts.push(Part::new(
                    shape,
                    whole.after(&own.get(index).map_or(Ok(Pose::IDENTITY), pose)?),
                ));
            }
        }
        let (name, frame) = (needed(node, "id")?.text()?, word(node, "header.frame_id"));
        Ok(Self { name, frame, parts, place: node.place.clone() })
    }

    fn posed(&self, pose: &Pose) -> Vec<Part> {
        self.parts.iter().map(|part| part.posed(pose)).collect()
    }
}

impl PlanningScene {
    pub(super) fn read(
        root: &Node,
        packages: &Packages,
        files: &mut Files,
    ) -> Result<Self, InputError> {
        let root = under(root, "scene").unwrap_or(root);
        if ["world", "robot_state", "allowed_collision_matrix"]
            .iter()
            .all(|key| root.get(key).is_none())
        {
            return Err(root.place.error(
                "this is no planning scene; put its objects under `world` and `collision_objects`",
            ));
        }
        if let [cell, ..] = items(root, "world.octomap.octomap.data") {
            return Err(cell
                .place
                .error("an octomap is not read; remove it, and give its cells as a point cloud"));
        }
        let mut object = |node: &Node| Object::read(node, packages, files);
        under(root, "world")
            .map(|it| Fields::among(it, &["collision_objects", "octomap"]))
            .transpose()?;
        let (mut objects, mut attached) = (Vec::<Object>::new(), Vec::new());
        let mut ids = std::collections::HashSet::new();
        for node in items(root, "world.collision_objects") {
            if !ids.insert(objects.push_mut(object(node)?).name.clone()) {
                return Err(node.place.error(
                    "an earlier object has this `id`, and MoveIt would \
                    replace it; rename or remove one",
                ));
            }
        }
        let names = |node: &Node, path| {
            items(node, path).iter().map(Node::text).collect::<Result<Vec<_>, _>>()
        };
        for node in items(root, "robot_state.attached_collision_objects") {
            let (link, touches) = (needed(node, "link_name")?.text()?, names(node, "touch_links")?);
            attached.push((object(under(node, "object").unwrap_or(node))?, link, touches));
        }

        let chosen = |names: &[String], list: &Node| {
            let flags = under(list, "enabled").unwrap_or(list).zero_or_more();
            if flags.len() != names.len() {
                return Err(list.expected(&format!("{} flags, one for each name", names.len())));
            }
            let flags =
                flags.iter().map(|it| it.flag().or_else(|_| it.whole(0..=1).map(|it| it == 1)));
            let flags = flags.collect::<Result<Vec<_>, _>>()?;
            Ok(Vec::from_iter(names.iter().zip(flags).filter(|it| it.1).map(|it| it.0.clone())))
        };
        let (entries, mut allowed) =
            (names(root, "allowed_collision_matrix.entry_names")?, Vec::new());
        for (name, row) in entries.iter().zip(items(root, "allowed_collision_matrix.entry_values"))
        {
            allowed.extend(chosen(&entries, row)?.into_iter().map(|other| [name.clone(), other]));
        }
        let defaults = names(root, "allowed_collision_matrix.default_entry_names")?;
        let anything = under(root, "allowed_collision_matrix.default_entry_values")
            .map(|it| chosen(&defaults, it));

        // MoveIt stores each fixed frame with the world's as its child.
        let mut frames = Vec::new();
        for node in items(root, "fixed_frame_transforms") {
            frames.push((word(node, "child_frame_id"), Pose::IDENTITY));
            frames.push((
                word(node, "header.frame_id"),
                under(node, "transform").map_or(Ok(Pose::IDENTITY), pose)?,
            ));
        }
        let base = match items(root, "robot_state.multi_dof_joint_state.transforms") {
            [only] => Some((
                names(root, "robot_state.multi_dof_joint_state.joint_names")?.concat(),
                pose(only)?,
            )),
            _ => None,
        };
        Ok(Self {
            objects,
            attached,
            allowed,
            entries,
            anything: anything.transpose()?.unwrap_or_default(),
            frames,
            base,
        })
    }

    /// Gives the obstacles. The robot gets its place, its attached objects and its allowed pairs.
    pub(super) fn apply(
        &self,
        robot: &mut Robot,
        is_placed: bool,
    ) -> Result<Vec<Obstacle>, InputError> {
        let is_own = |joint: &str| {
            robot
                .variables
                .iter()
                .any(|it| it.name.strip_prefix(joint).is_some_and(|it| it.starts_with('/')))
        };
        if let Some((_, base)) =
            self.base.as_ref().filter(|(joint, _)| !is_placed && !is_own(joint))
        {
            robot.links[0].origin = *base;
        }
        let poses = robot.poses(&vec![0.0; robot.variables.len()]);
        for (object, name, touches) in &self.attached {
            let unknown = || {
                object.place.error(format!(
                    "the robot has no link `{name}` to hold this; correct `link_name`"
                ))
            };
            let link = robot.link(name).filter(|&it| it < poses.len()).ok_or_else(unknown)?;
            let frame =
                if object.frame.is_empty() { Some(link) } else { robot.link(&object.frame) };
            let fault = || {
                object.place.error(format!(
                    "`{}` is not fixed to `{name}`; give this pose in that link's frame",
                    object.frame
                ))
            };
            let frame = frame
                .filter(|&it| it < poses.len() && robot.body_of(it) == robot.body_of(link))
                .ok_or_else(fault)?;
            if robot.link(&object.name).is_some() {
                return Err(object.place.error(format!(
                    "the robot already has a link `{}`; change this `id`",
                    object.name
                )));
            }
            let parts = object.posed(&poses[link].inverse().after(&poses[frame]));
            robot.links.push(Link { parts, ..Link::new(&object.name, Some(link), Pose::IDENTITY) });
            for other in Vec::from_iter(touches.iter().filter_map(|name| robot.link(name))) {
                robot.allow(other, robot.links.len() - 1);
            }
        }
        for link in 0..robot.links.len() {
            self.touching(&robot.links[link].name, robot)
                .into_iter()
                .for_each(|other| robot.allow(link, other));
        }
        let is_attached =
            |object: &&Object| self.attached.iter().any(|it| it.0.name == object.name);
        let obstacle = |object: &Object| {
            let parts = object.posed(&self.frame_of(object, robot, &poses)?);
            Ok(Obstacle {
                name: object.name.clone(),
                parts,
                allowed: self.touching(&object.name, robot),
            })
        };
        self.objects.iter().filter(|it| !is_attached(it)).map(obstacle).collect()
    }

    /// The links that the matrix lets touch a link or an object.
    fn touching(&self, name: &str, robot: &Robot) -> Vec<usize> {
        let (is_entry, is_free) = (
            |it: &str| self.entries.iter().any(|own| own == it),
            |it: &str| self.anything.iter().any(|own| own == it),
        );
        let others = self
            .allowed
            .iter()
            .filter_map(|[a, b]| (a == name).then_some(b).or((b == name).then_some(a)));
        let is_usual = |&link: &usize| {
            let other = &robot.links[link].name;
            (is_free(name) || is_free(other)) && !(is_entry(name) && is_entry(other))
        };
        others
            .filter_map(|other| robot.link(other))
            .chain((0..robot.links.len()).filter(is_usual))
            .collect()
    }

    fn frame_of(&self, object: &Object, robot: &Robot, poses: &[Pose]) -> Result<Pose, InputError> {
        let fixed = |name: &str| self.frames.iter().find(|it| it.0 == name).map(|it| it.1);
        let name = &object.frame;
        let fault = match robot.link(name) {
            Some(link) if robot.body_of(link) == 0 && link < poses.len() => return Ok(poses[link]),
            Some(_) => "moves with the robot",
            None if fixed(name).is_some() || WORLDS.contains(&&**name) => {
                return Ok(fixed(name).unwrap_or(Pose::IDENTITY));
            }
            None => "is no link, and is not among `fixed_frame_transforms`",
        };
        Err(object.place.error(format!(
            "the frame `{name}` {fault}; give this pose in the world's frame, or attach the object"
        )))
    }
}
