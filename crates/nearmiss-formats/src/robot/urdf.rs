//! The links and joints of a URDF. Only collision geometry is read, so visual meshes may be
//! missing.

use std::collections::{BTreeSet, HashMap};

use std::path::Path;

use nearmiss_geometry::Vec3;
use nearmiss_geometry::convex::{perpendiculars, unit};
use nearmiss_geometry::robot::{Freedom, LARGEST_ANGLE, Link, Robot, Variable};

use super::Packages;
use super::geometry::{Meshes, numbers, origin};
use crate::text::decode;
use crate::xml::Element;
use crate::{Linked, SceneError};

const MOST_LINKS: usize = 2_000;
const MOST_PARTS: usize = 5_000;
const TURN: [f64; 2] = Variable::UNLIMITED[0];
const SLIDE: [f64; 2] = Variable::UNLIMITED[1];

/// Reads a robot, of which no two links may touch yet. `linked` gives the bytes of its meshes.
///
/// Its variables are in the order of the tree, depth first. A planar joint has `NAME/x`, `NAME/y`
/// and `NAME/theta`. A floating one has `NAME/x`, `/y`, `/z`, `/yaw`, `/pitch` and `/roll`.
pub fn parse_urdf(
    path: &Path,
    bytes: &[u8],
    packages: &Packages,
    linked: &mut Linked,
) -> Result<Robot, SceneError> {
    let folder = path.parent().unwrap_or(Path::new(""));
    let mut meshes = Meshes { folder, packages, linked, known: HashMap::new() };
    parse(&decode(bytes), &mut meshes).map_err(|error| error.in_file(path))
}

fn parse(text: &str, meshes: &mut Meshes) -> Result<Robot, SceneError> {
    let root = super::root(text)?;
    let name = root.attribute("name").unwrap_or("robot").into();
    let mut robot =
        Robot { name, links: Vec::new(), variables: Vec::new(), allowed: BTreeSet::new() };
    let (tree, mut followers) = (tree(&root)?, Vec::new());
    for &(element, parent, joint) in &tree {
        let mut link =
            Link::new(element.require("name")?, parent, nearmiss_geometry::Pose::IDENTITY);
        if let Some(joint) = joint {
            link.origin = origin(joint)?;
            let freedoms = freedoms(joint)?;
            let leader = joint.child("mimic").filter(|_| freedoms.len() == 1);
            followers.extend(leader.map(|_| (robot.links.len(), joint)));
            for (axis, variable) in freedoms {
                link.freedoms.push(Freedom::new(axis, variable.slides, robot.variables.len()));
                robot.variables.extend(leader.is_none().then_some(variable));
            }
        }
        link.parts =
            element.all("collision").map(|it| meshes.part(it)).collect::<Result<_, _>>()?;
        robot.links.push(link);
    }
    for (link, joint) in followers {
        let (leader, multiplier, offset) = leader_of(joint, &root)?;
        let variable = robot.variables.iter().position(|it| it.name == leader);
        let own = &mut robot.links[link].freedoms[0];
        *own = Freedom { variable, multiplier, offset, ..*own };
    }
    Ok(robot)
}

/// A link, its parent's place in the list, and the joint between them.
type Branch<'a> = (&'a Element<'a>, Option<usize>, Option<&'a Element<'a>>);

/// The links, depth first.
fn tree<'a>(root: &'a Element<'a>) -> Result<Vec<Branch<'a>>, SceneError> {
    let parts = root.all("link").flat_map(|link| link.all("collision")).count();
    if root.all("link").count() > MOST_LINKS || parts > MOST_PARTS {
        return Err(root.error(format!(
            "a robot may have {MOST_LINKS} links and {MOST_PARTS} collision shapes; merge some \
             into meshes"
        )));
    }
    let (links, _) = (by_name(root, "link")?, by_name(root, "joint")?);
    let (mut parents, mut children) = (HashMap::new(), HashMap::<_, Vec<_>>::new());
    for joint in root.all("joint") {
        let end = |side| {
            let (element, name) =
                joint.needed(side).and_then(|it| Ok((it, it.require("link")?)))?;
            let fault =
                || element.error(format!("there is no link `{name}`; add it, or correct the name"));
            links.get(name).map(|&link| (name, link)).ok_or_else(fault)
        };
        let ((parent, _), (name, child)) = (end("parent")?, end("child")?);
        if parents.insert(name, (parent, joint)).is_some() {
            return Err(joint.error(format!(
                "`{name}` is the child of two joints, which makes a cycle; a URDF is a tree, so \
                 remove one"
            )));
        }
        children.entry(parent).or_default().push((child, joint));
    }
    let name = |link: &'a Element<'a>| link.attribute("name").unwrap_or_default();
    let mut roots = root.all("link").filter(|link| !parents.contains_key(name(link)));
    let (mut waiting, mut tree) =
        (Vec::from_iter(roots.next().map(|it| (it, None, None))), Vec::new());
    if let Some(second) = roots.next() {
        let (first, second_name) = (name(waiting[0].0), name(second));
        return Err(second.error(format!(
            "`{first}` and `{second_name}` both have no parent; join them by a joint"
        )));
    }
    while let Some(branch @ (link, ..)) = waiting.pop() {
        let own = children.get(name(link)).into_iter().flatten().rev();
        waiting.extend(own.map(|&(child, joint)| (child, Some(tree.len()), Some(joint))));
        tree.push(branch);
    }
    let Some(lost) = root.all("link").find(|link| !tree.iter().any(|it| std::ptr::eq(it.0, *link)))
    else {
        let fault = "this has no <link>; name a URDF here, and an SRDF under `srdf`";
        return if tree.is_empty() { Err(root.error(fault)) } else { Ok(tree) };
    };
    // Going up from a link that the root does not reach ends in the cycle.
    let (link, joint) = (0..links.len()).fold(parents[name(lost)], |(link, _), _| parents[link]);
    Err(joint.error(format!(
        "the joints make a cycle through `{link}`; a URDF is a tree, so remove one"
    )))
}

fn by_name<'a>(
    root: &'a Element<'a>,
    kind: &'static str,
) -> Result<HashMap<&'a str, &'a Element<'a>>, SceneError> {
    let mut all = HashMap::new();
    for element in root.all(kind) {
        let name = element.require("name")?;
        if all.insert(name, element).is_some() {
            return Err(element.error(format!("two {kind}s are named `{name}`; rename one")));
        }
    }
    Ok(all)
}

/// Each with its axis.
fn freedoms(joint: &Element) -> Result<Vec<(Vec3, Variable)>, SceneError> {
    let (name, kind) = (joint.require("name")?, joint.require("type")?);
    let axis = || {
        let Some(element) = joint.child("axis") else { return Ok(Vec3::x()) };
        let given = numbers::<3>(element, "xyz")?.map_or(Vec3::x(), Vec3::from);
        unit(&given).ok_or_else(|| {
            element.error("the axis has no direction; write one such as xyz=\"0 0 1\"")
        })
    };
    let own = |axis, suffix: &str, slides, limits| {
        (axis, Variable { name: format!("{name}{suffix}"), limits, slides })
    };
    let (x, y, z) = (Vec3::x(), Vec3::y(), Vec3::z());
    Ok(match kind {
        "fixed" => Vec::new(),
        "continuous" => vec![own(axis()?, "", false, TURN)],
        "revolute" => vec![own(axis()?, "", false, limits(joint)?)],
        "prismatic" => vec![own(axis()?, "", true, limits(joint)?)],
        "planar" => {
            // A base with no axis is meant to drive on the floor, as in MoveIt.
            let normal = if joint.child("axis").is_some() { axis()? } else { z };
            let first = unit(&(x - normal * normal.x)).filter(|_| normal.x.abs() < 0.9);
            let first =
                first.or(unit(&(y - normal * normal.y))).unwrap_or(perpendiculars(&normal)[0]);
            vec![
                own(first, "/x", true, SLIDE),
                own(normal.cross(&first), "/y", true, SLIDE),
                own(normal, "/theta", false, TURN),
            ]
        }
        "floating" => {
            let slides =
                [(x, "/x"), (y, "/y"), (z, "/z")].map(|(axis, it)| own(axis, it, true, SLIDE));
            let turns = [(z, "/yaw"), (y, "/pitch"), (x, "/roll")]
                .map(|(axis, it)| own(axis, it, false, TURN));
            [slides, turns].concat()
        }
        other => {
            let known = "revolute, continuous, prismatic, fixed, planar or floating";
            return Err(joint.error(format!("`{other}` is no type of joint; use {known}")));
        }
    })
}

fn limits(joint: &Element) -> Result<[f64; 2], SceneError> {
    let limit = joint.child("limit").ok_or_else(|| {
        joint.error(
            "this joint has no <limit>; add one with `lower` and `upper`, or make it continuous",
        )
    })?;
    let ([lower], [upper]) =
        (numbers(limit, "lower")?.unwrap_or([0.0]), numbers(limit, "upper")?.unwrap_or([0.0]));
    if lower > upper {
        return Err(
            limit.error(format!("the lower limit {lower} is above the upper, {upper}; swap them"))
        );
    }
    // Files for Gazebo write 1e16 for no limit.
    let [least, most] = if joint.attribute("type") == Some("prismatic") { SLIDE } else { TURN };
    Ok(match [lower, upper].map(|it| it.abs() <= LARGEST_ANGLE) {
        [true, true] => [lower, upper],
        [true, false] => [lower, lower + most - least],
        [false, true] => [upper - most + least, upper],
        [false, false] => [least, most],
    })
}

/// The joint at the end of a chain of mimics, with the multiplier and the offset of the whole
/// chain.
fn leader_of<'a>(
    follower: &'a Element<'a>,
    root: &'a Element<'a>,
) -> Result<(&'a str, f64, f64), SceneError> {
    let (mut joint, mut multiplier, mut offset) = (follower, 1.0, 0.0);
    for _ in 0..100 {
        let Some(mimic) = joint.child("mimic").filter(|_| joint.attribute("type") != Some("fixed"))
        else {
            return Ok((joint.require("name")?, multiplier, offset));
        };
        offset += multiplier * numbers(mimic, "offset")?.map_or(0.0, |[it]| it);
        multiplier *= numbers(mimic, "multiplier")?.map_or(1.0, |[it]| it);
        if multiplier.abs().max(offset.abs()) > LARGEST_ANGLE {
            return Err(mimic.error(format!(
                "a multiplier or an offset may be at most {LARGEST_ANGLE:e}; correct it"
            )));
        }
        let name = mimic.require("joint")?;
        let is_leader = |it: &&Element| {
            it.attribute("name") == Some(name)
                && !matches!(it.attribute("type"), Some("planar" | "floating"))
        };
        let fault = || {
            mimic.error(format!(
                "there is no joint `{name}` with one variable to mimic; correct the name"
            ))
        };
        joint = root.all("joint").find(is_leader).ok_or_else(fault)?;
    }
    Err(follower.error("this joint mimics itself, through a cycle; remove one <mimic>"))
}
