//! One item of `obstacles`.

use nearmiss_geometry::robot::{Obstacle, Part, Robot, Shape};
use nearmiss_geometry::{LARGEST_COORDINATE, Pose};

use super::description::{AT, Description, RPY, placement};
use super::layouts;
use super::planning_scene::read_planning_scene;
use crate::meshes::keys::{SCALE, read_scale};
use crate::problem::{Fields, Files, Form, InputError, Key, Map, Node, Place};
use crate::problems::convex::shapes::{self, ShapeSpec};
use crate::{Value, suggest};

const FILE: Key =
    Key::new("file", Form::File, "A MoveIt planning scene that ends in .yaml or .yml, or a mesh");
const POINTS: Key =
    Key::new("points", Form::File, "A point cloud: a table of x,y,z, or a PLY, OBJ or OFF file");
const RADIUS: Key =
    Key::required("radius", Form::AtLeast(0.0), "0.005", "That of a sphere around each point");
const LAYOUT: Key = Key::new(
    "layout",
    Form::Word(|| layouts::NAMES.into()),
    "Generated obstacles in front of the robot, sized by its diagonal",
);
const COUNT: Key = Key::or(
    "count",
    Form::Whole(0, 10_000_000),
    Value::Integer(6),
    "The things on a `table` or a `shelf` or in the `clutter`, or the points of the `cloud`",
);
const NAME: Key =
    Key::new("name", Form::Text, "What answers call it. By default, its shape or its file");
const TOUCHES: Key = Key::new("touches", Form::List(&Form::Text), "The links that may touch it");
const MOST_THINGS: usize = 100_000;

pub(super) fn keys() -> Map {
    let of_shapes = shapes::keys();
    let shape = of_shapes.keys.into_iter().filter(|key| key.name != FILE.name);
    let keys =
        Map::new("obstacle", []).with_one_of([FILE, POINTS, LAYOUT].into_iter().chain(shape));
    let radius = Key::new(RADIUS.name, RADIUS.form, "With `points`: that of a sphere around each");
    Map {
        variants: of_shapes.variants,
        ..keys.with([radius, COUNT, SCALE, NAME, AT, RPY, TOUCHES])
    }
}

pub(super) struct ObstacleSpec {
    source: Source,
    pose: Pose,
    touches: Vec<usize>,
    place: Place,
}

enum Source {
    Given(Vec<Obstacle>),
    Convex(String, ShapeSpec),
    Layout(&'static str, usize),
}

fn alone(name: String, shape: Shape) -> Vec<Obstacle> {
    vec![Obstacle { name, parts: vec![Part::new(shape, Pose::IDENTITY)], allowed: Vec::new() }]
}

impl ObstacleSpec {
    /// A planning scene also changes the robot.
    pub(super) fn read(
        node: &Node,
        index: usize,
        description: &mut Description,
        files: &mut Files,
    ) -> Result<Self, InputError> {
        let (fields, place) = (Fields::of(node, &keys())?, node.place.clone());
        let (kind, value) = fields.one_of(&keys(), "an obstacle has one source")?;
        let ending = value.path()?.extension().unwrap_or_default().to_ascii_lowercase();
        let is_scene = kind == FILE.name && ["yaml", "yml", "scene"].iter().any(|it| ending == *it);
        let own: &[&str] = match kind {
            "file" if is_scene => &[],
            "file" => &[NAME.name, SCALE.name],
            "points" => &[NAME.name, SCALE.name, RADIUS.name],
            "layout" if fields.word(&LAYOUT)? == Some("cage") => &[],
            "layout" => &[COUNT.name],
            _ if matches!(&*value.text()?.to_lowercase(), "box" | "ellipsoid" | "polytope") => {
                &[NAME.name]
            }
            _ => &[NAME.name, RADIUS.name],
        };
        let others = Vec::from_iter(
            [NAME, SCALE, RADIUS, COUNT].into_iter().filter(|key| !own.contains(&key.name)),
        );
        fields.refuse(&others, &format!("this has no effect on `{kind}: {}`", value.text()?))?;

        let usual =
            format!("{}-{index}", value.path()?.file_stem().unwrap_or_default().to_string_lossy());
        let (name, scale) =
            (fields.read(&NAME, Node::text)?.unwrap_or(usual), fields.read(&SCALE, read_scale)?);
        let source = match kind {
            "file" if ending == "scene" => {
                return Err(value.place.error(
                    "RViz's .scene text is not read; save the PlanningScene message as YAML",
                ));
            }
            "file" if is_scene => {
                let Description { robot, is_placed, packages, .. } = description;
                let named = (&*value.path()?, &value.place);
                Source::Given(read_planning_scene(named, (robot, *is_placed), packages, files)?)
            }
            "file" => {
                let mesh = files.mesh(value)?;
                let scaled = scale
                    .map(|it| mesh.scaled(&it))
                    .transpose()
                    .map_err(|error| place.error(error))?;
                Source::Given(alone(name, Shape::Mesh(scaled.map_or(mesh, Into::into))))
            }
            "points" => {
                let (mut points, radius) = (shapes::points(value, files)?, fields.number(&RADIUS)?);
                scale.inspect(|scale| {
                    points.iter_mut().for_each(|point| point.component_mul_assign(scale))
                });
                if points.iter().any(|point| point.amax() + radius > LARGEST_COORDINATE) {
                    return Err(place.error(format!(
                        "the cloud reaches beyond {LARGEST_COORDINATE:e}; use a larger unit"
                    )));
                }
                Source::Given(alone(name, Shape::Cloud { points: points.into(), radius }))
            }
            "layout" => {
                let (layout, count) = (LAYOUT.word(value)?, fields.whole(&COUNT)? as usize);
                if layout != "cloud" && count > MOST_THINGS {
                    return Err(place
                        .error(format!("a layout may have {MOST_THINGS} things; lower `count`")));
                }
                Source::Layout(layout, count)
            }
            _ => Source::Convex(name, ShapeSpec::among(&fields, files)?),
        };
        let link = |node: &Node| {
            let (name, robot) = (node.text()?, &description.robot);
            let cure = || suggest(&name, robot.links.iter().map(|link| &*link.name));
            robot.link(&name).ok_or_else(|| {
                node.place.error(format!("the robot has no link `{name}`; {}", cure()))
            })
        };
        let touches = fields
            .get(&TOUCHES)
            .map_or(&[][..], Node::zero_or_more)
            .iter()
            .map(link)
            .collect::<Result<_, _>>()?;
        Ok(Self { source, pose: placement(&fields)?.unwrap_or(Pose::IDENTITY), touches, place })
    }

    pub(super) fn make(&self, robot: &Robot, seed: u64) -> Result<Vec<Obstacle>, InputError> {
        let (mut obstacles, pose) = match &self.source {
            Source::Given(obstacles) => (obstacles.clone(), self.pose),
            Source::Convex(name, shape) => {
                (alone(name.clone(), shape.make(seed)?.into()), self.pose)
            }
            Source::Layout(name, count) => {
                let made = layouts::make(name, *count, robot.diagonal(), seed)
                    .map_err(|error| self.place.error(error))?;
                (made, robot.links[0].origin.after(&self.pose))
            }
        };
        for obstacle in &mut obstacles {
            obstacle.parts.iter_mut().for_each(|part| *part = part.posed(&pose));
            obstacle.allowed.extend(&self.touches);
        }
        Ok(obstacles)
    }
}
