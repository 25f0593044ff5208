//! `robot`: the URDF, the SRDF, and what the experiment changes of them.

use std::path::PathBuf;

use nearmiss_formats::FileKind;
use nearmiss_formats::robot::{Packages, Srdf, parse_urdf};
use nearmiss_geometry::robot::{LARGEST_ANGLE, Robot, UsualPairs};
use nearmiss_geometry::{Pose, Vec3};
use nearmiss_oracle::RobotOracle;

use super::arm;
use super::scene::Workcell;
use crate::problem::{Fields, Files, Form, InputError, Key, Map, Node};
use crate::{Value, suggest};

const FILE: Key = Key::new("file", Form::File, "A URDF");
const SHAPE: Key = Key::new(
    "shape",
    Form::Word(|| vec!["arm"]),
    "A generated arm of 7 joints with a gripper, 1.5 m long",
);
const TRIANGLES: Key = Key::or(
    "triangles",
    Form::Whole(50, 1_000_000),
    Value::Integer(800),
    "About how many each of its links has",
);
const SRDF: Key = Key::new(
    "srdf",
    Form::File,
    "The pairs of links that may touch. Without it, those that are adjacent or always collide",
);
const PACKAGES: Key =
    Key::new("packages", Form::ByName(&Form::File), "The folder of each `package://NAME`");
const HOLD: Key =
    Key::new("hold", Form::ByName(&Form::Number), "Joints that stay still, each with its value");
const SIMPLIFIED: Key = Key::new(
    "simplified",
    Form::File,
    "A URDF of the same robot with simpler shapes, for `proxies: {shape: file}`",
);
pub(super) const AT: Key = Key::new("at", Form::Vector, "Where its origin is in the world");
pub(super) const RPY: Key =
    Key::new("rpy", Form::Vector, "Its roll, pitch and yaw there, in radians");

pub(super) fn keys() -> Map {
    let variants =
        vec![crate::yaml::Variant { key: SHAPE.name, word: "arm", keys: vec![TRIANGLES] }];
    let keys = Map::new("robot-model", [])
        .with_one_of([FILE, SHAPE])
        .with([SRDF, PACKAGES, AT, RPY, HOLD, SIMPLIFIED]);
    Map { variants, ..keys }
}

pub(super) struct Description {
    /// A planning scene may add to it.
    pub(super) robot: Robot,
    pub(super) packages: Packages,
    /// Whether the experiment says where it stands.
    pub(super) is_placed: bool,
    has_srdf: bool,
    /// Its links as the file has them, with the simplified shapes.
    simplified: Option<Robot>,
}

/// From `at` and `rpy`. `None` if neither is given.
pub(super) fn placement(fields: &Fields) -> Result<Option<Pose>, InputError> {
    let three = |node: &Node| match node.zero_or_more() {
        [x, y, z] => Ok(Vec3::new(x.number()?, y.number()?, z.number()?)),
        _ => Err(node.expected("three numbers, as in `[0, 0, 0.9]`")),
    };
    let (at, angles) = (fields.read(&AT, three)?, fields.read(&RPY, three)?);
    let pose = || Pose::from_roll_pitch_yaw(at.unwrap_or_default(), angles.unwrap_or_default());
    at.or(angles).map(|_| pose().map_err(|error| fields.place().error(error))).transpose()
}

impl Description {
    pub(super) fn read(node: &Node, files: &mut Files) -> Result<Self, InputError> {
        let fields = Fields::of(node, &keys())?;
        let (_, source) = fields.one_of(&keys(), "a robot has one source")?;
        let entries = |key: &Key| fields.get(key).map_or(Ok(&[][..]), Node::entries);
        let packages =
            entries(&PACKAGES)?.iter().map(|entry| Ok((entry.key.clone(), entry.value.path()?)));
        let packages = Packages(packages.collect::<Result<_, InputError>>()?);
        let mut robot = match fields.word(&SHAPE)? {
            Some(_) => arm::generate(fields.whole(&TRIANGLES)? as usize),
            None => urdf(source, &packages, files)?,
        };

        let simplified = fields.read(&SIMPLIFIED, |node| {
            with_shapes_of(&robot, &urdf(node, &packages, files)?)
                .map_err(|fault| node.place.error(fault))
        })?;
        let srdf = fields.read(&SRDF, |node| {
            let named = (&*node.path()?, &node.place);
            let srdf = files.parsed(named, (FileKind::Description, ""), |path, bytes, _| {
                Srdf::parse(path, bytes)
            })?;
            srdf.apply(&mut robot).map_err(|fault| node.place.error(fault))
        })?;
        for entry in entries(&HOLD)? {
            let names = || robot.variables.iter().map(|it| &*it.name);
            let unknown = || {
                entry.place.error(format!(
                    "`{}` is no joint that moves by itself, and so needs no holding if it is fixed \
                     or a mimic; {}",
                    entry.key,
                    suggest(&entry.key, names())
                ))
            };
            let variable = names().position(|name| name == entry.key).ok_or_else(unknown)?;
            let own = &robot.variables[variable];
            let value = entry
                .value
                .number()
                .ok()
                .filter(|&it| it.abs() <= LARGEST_ANGLE && !own.is_far_off(it));
            let wanted = format!(
                "metres or radians, near its limits of {} and {}",
                own.limits[0], own.limits[1]
            );
            robot.hold(variable, value.ok_or_else(|| entry.value.expected(&wanted))?);
        }
        if robot.variables.is_empty() {
            return Err(source.place.error(
                "no joint of this robot moves; use a scene of `kind: pair` for rigid bodies",
            ));
        }
        let placed = placement(&fields)?.inspect(|&pose| robot.links[0].origin = pose);
        Ok(Self {
            robot,
            packages,
            is_placed: placed.is_some(),
            has_srdf: srdf.is_some(),
            simplified,
        })
    }

    /// The cell without obstacles, and some words on its robot.
    pub(super) fn make(&self) -> (Workcell, String) {
        let mut robot = self.robot.clone();
        let allowed = if self.has_srdf { String::new() } else { allow_usual_pairs(&mut robot) };
        let simplified = self.simplified.as_ref().map(|own| {
            let mut simplified = robot.clone();
            simplified
                .links
                .iter_mut()
                .zip(&own.links)
                .for_each(|(link, own)| link.parts.clone_from(&own.parts));
            simplified
        });
        let (joints, pairs) = (robot.variables.len(), robot.checked_pairs().len());
        let words = format!(
            "{}, with {joints} variables, a diagonal of {:.3} and {pairs} checked pairs of \
             links{allowed}",
            robot.name,
            robot.diagonal()
        );
        (Workcell { simplified, ..Workcell::new(robot, Vec::new()) }, words)
    }
}

fn urdf(node: &Node, packages: &Packages, files: &mut Files) -> Result<Robot, InputError> {
    let folders: Vec<PathBuf> =
        packages.0.iter().flat_map(|(name, folder)| [name.into(), folder.clone()]).collect();
    let named = (&*node.path()?, &node.place);
    let robot =
        files.parsed_with(named, (FileKind::Description, ""), &folders, |path, bytes, linked| {
            parse_urdf(path, bytes, packages, linked)
        });
    let robot = Robot::clone(&*robot?);
    if robot.links.iter().all(|link| link.parts.is_empty()) {
        return Err(node
            .place
            .error("no link of this robot has a <collision>; copy each <visual> as one"));
    }
    Ok(robot)
}

/// Allows the links that are adjacent, or that collide in each of many configurations, and says
/// which those are.
pub(super) fn allow_usual_pairs(robot: &mut Robot) -> String {
    let oracle = RobotOracle::new(robot, &[]);
    let UsualPairs { adjacent, always, mostly } =
        robot.usual_pairs(|configuration, pairs| oracle.touching(configuration, pairs));
    robot.allowed.extend(adjacent.iter().chain(&always));
    let listed = |pairs: &[[usize; 2]]| {
        let names =
            pairs.iter().map(|pair| pair.map(|link| &*robot.links[link].name).join(" and "));
        if pairs.is_empty() { "none".into() } else { Vec::from_iter(names).join(", ") }
    };
    let warning = match &mostly[..] {
        [] => String::new(),
        pairs => format!(
            "these are checked though they mostly collide, which an SRDF may be meant to allow: \
             {}; ",
            listed(pairs)
        ),
    };
    format!(
        " (without an SRDF, {warning}these may touch as always colliding: {}; and these as \
         adjacent: {})",
        listed(&always),
        listed(&adjacent)
    )
}

/// The robot with another's shapes. Their links are matched by name, or else through a link to
/// which the other's is fixed. Only fixed offsets may differ between the two.
fn with_shapes_of(robot: &Robot, other: &Robot) -> Result<Robot, String> {
    let value = |name: &str, turn: f64| {
        robot
            .variables
            .iter()
            .position(|it| it.name == name)
            .map_or(0.0, |it| turn * (0.3 + 0.01 * it as f64))
    };
    let poses = |of: &Robot| {
        [0.0, 1.0].map(|turn| {
            of.poses(&Vec::from_iter(of.variables.iter().map(|it| value(&it.name, turn))))
        })
    };
    let (own, others, mut merged) = (poses(robot), poses(other), robot.clone());
    merged.links.iter_mut().for_each(|link| link.parts.clear());
    for (index, link) in other.links.iter().enumerate().filter(|(_, link)| !link.parts.is_empty()) {
        let mut fixed = std::iter::successors(Some(link), |it| {
            Some(&other.links[it.parent.filter(|_| !it.moves())?])
        });
        let unknown = || {
            format!(
                "the robot has no link `{}`; give the links of both files the same names",
                link.name
            )
        };
        let host = fixed.find_map(|it| robot.link(&it.name)).ok_or_else(unknown)?;
        let [offset, later] =
            [0, 1].map(|turn| own[turn][host].inverse().after(&others[turn][index]));
        let strays = (offset.rotation() - later.rotation()).amax()
            + (offset.translation() - later.translation()).amax() / robot.diagonal();
        if strays > 1e-3 {
            return Err(format!(
                "`{}` moves differently in the two files; give both the same joints",
                link.name
            ));
        }
        merged.links[host].parts.extend(link.parts.iter().map(|part| part.posed(&offset)));
    }
    Ok(merged)
}
