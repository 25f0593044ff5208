//! `problems`: MotionBenchMaker's data sets (Chamzas and others 2022). Each `requestN.yaml` has a
//! start and a goal, and `sceneN.yaml` beside it their obstacles.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use nearmiss_formats::{FileKind, LabelColumn};
use nearmiss_geometry::robot::{LARGEST_ANGLE, Obstacle, Robot};

use super::description::Description;
use super::planning_scene::{PlanningScene, items, needed, yaml};
use super::samples::Samples;
use super::scene::Sample;
use crate::problem::{Fields, Files, Form, InputError, Key, Map, Node};

const FILE: Key = Key::new("file", Form::File, "A .tar.bz2 or .tar archive of requests and scenes");
const FILES: Key = Key::new(
    "files",
    Form::Files,
    "Requests, as in \"problems/*/request*.yaml\", each beside its scene",
);
const MATCHING: Key =
    Key::new("matching", Form::Text, "Only the requests whose path contains this");
/// The most that an archive may unpack to.
const MOST_BYTES: u64 = 256 << 20;

pub(super) fn keys() -> Map {
    Map::new("problems", []).with_one_of([FILE, FILES]).with([MATCHING])
}

type Contents = BTreeMap<PathBuf, Arc<Vec<u8>>>;

fn scene_beside(request: &Path) -> Option<PathBuf> {
    let number = request.file_name()?.to_str()?.strip_prefix("request")?;
    Some(request.with_file_name(format!("scene{number}"))).filter(|_| number.ends_with(".yaml"))
}

fn unpack(path: &Path, bytes: &[u8]) -> std::io::Result<Contents> {
    let stream: Box<dyn Read> = if bytes.starts_with(b"BZh") {
        Box::new(bzip2::read::MultiBzDecoder::new(bytes))
    } else {
        Box::new(bytes)
    };
    let (mut archive, mut contents) = (tar::Archive::new(stream.take(MOST_BYTES)), Contents::new());
    for entry in archive.entries()? {
        let (mut entry, mut bytes) = (entry?, Vec::new());
        entry.read_to_end(&mut bytes)?;
        contents.insert(path.join(entry.path()?), bytes.into());
    }
    if archive.into_inner().limit() == 0 {
        Err(std::io::ErrorKind::FileTooLarge.into())
    } else {
        Ok(contents)
    }
}

/// The obstacles of each problem, the starts and goals, and the lines between them.
pub(super) fn read(
    node: &Node,
    description: &mut Description,
    files: &mut Files,
) -> Result<(Vec<Vec<Obstacle>>, [Samples; 2]), InputError> {
    let fields = Fields::of(node, &keys())?;
    let (kind, value) = fields.one_of(&keys(), "problems come from one source")?;
    let part = fields.read(&MATCHING, Node::text)?.unwrap_or_default();
    let is_wanted =
        |path: &Path| scene_beside(path).is_some() && path.to_string_lossy().contains(&part);
    let mut contents = Contents::new();
    if kind == FILE.name {
        let path = value.path()?;
        let cure = "name a .tar.bz2 of under 256 MiB unpacked, or unpack it and use `files`";
        let unread = |error| {
            value.place.error(format!("{} cannot be unpacked: {error}; {cure}", path.display()))
        };
        contents = unpack(&path, &files.bytes((&path, &value.place), FileKind::Description)?)
            .map_err(unread)?;
    } else {
        for (request, place) in value.files()?.into_iter().filter(|(path, _)| is_wanted(path)) {
            for path in scene_beside(&request).into_iter().chain([request]) {
                contents.insert(path.clone(), files.bytes((&path, place), FileKind::Description)?);
            }
        }
    }

    let (bare, mut first, mut settings) = (description.robot.clone(), None, Vec::new());
    let (mut ends, mut lines, mut names) = (Vec::new(), Vec::new(), Vec::new());
    for (path, bytes) in contents.iter().filter(|(path, _)| is_wanted(path)) {
        let beside = scene_beside(path).unwrap_or_default();
        let missing = || value.place.error(format!("there is no {}; add it", beside.display()));
        let (request, scene) =
            (yaml(path, bytes)?, yaml(&beside, contents.get(&beside).ok_or_else(missing)?)?);
        description.robot.clone_from(&bare);
        let (setting, values) = (settings.len(), start_and_goal(&request, &bare)?);
        settings.push(
            PlanningScene::read(&scene, &description.packages, files)?
                .apply(&mut description.robot, description.is_placed)?,
        );
        if *first.get_or_insert_with(|| description.robot.clone()) != description.robot {
            let fault =
                "this problem places the robot, attaches objects or allows pairs unlike the first";
            return Err(scene
                .place
                .error(format!("{fault}; give it a scene of its own, by `matching`")));
        }
        ends.extend(values.iter().map(|it| Sample { setting, values: it.clone() }));
        lines.push(Sample { setting, values: values.concat() });
        let name = |part: Option<&std::ffi::OsStr>| {
            part.unwrap_or_default().to_string_lossy().into_owned()
        };
        names.push([name(path.parent().and_then(Path::file_name)), name(path.file_stem())]);
    }
    if lines.is_empty() {
        return Err(value.place.error(
            "no file here is named like request0001.yaml, or none is `matching`; check both",
        ));
    }
    let labels = |copies: usize| {
        let column = |(index, name): (usize, &str)| LabelColumn {
            name: name.into(),
            values: names.iter().flat_map(|it| vec![it[index].clone(); copies]).collect(),
        };
        Vec::from_iter(["family", "problem"].into_iter().enumerate().map(column))
    };
    let which = LabelColumn {
        name: "end".into(),
        values: names.iter().flat_map(|_| ["start", "goal"].map(String::from)).collect(),
    };
    let samples = |list, labels, words| Samples { list, labels, gaps: None, words };
    let ends = samples(
        ends,
        [labels(2), vec![which]].concat(),
        format!("the starts and goals of {} problems", names.len()),
    );
    Ok((settings, [ends, samples(lines, labels(1), "the straight lines between them".into())]))
}

/// A joint that the goal does not name stays where it starts.
fn start_and_goal(request: &Node, robot: &Robot) -> Result<[Vec<f64>; 2], InputError> {
    let value = |node: &Node| {
        node.number()
            .ok()
            .filter(|it| it.abs() <= LARGEST_ANGLE)
            .ok_or_else(|| node.expected("a number of at most 1e6"))
    };
    let state = needed(request, "start_state.joint_state")?;
    if let [attached, ..] = items(request, "start_state.attached_collision_objects") {
        return Err(attached
            .place
            .error("objects are attached only by a scene; move this to its `robot_state`"));
    }
    let constraints = items(request, "goal_constraints")
        .first()
        .map_or(&[][..], |it| items(it, "joint_constraints"));
    if constraints.is_empty() {
        return Err(request
            .place
            .error("the goal has no `joint_constraints`; give it as a configuration"));
    }
    let (mut start, mut goal) = (Vec::new(), Vec::new());
    for name in robot.variables.iter().map(|it| &it.name) {
        let is_named = |node: &Node| node.text().is_ok_and(|it| it == *name);
        let given =
            items(state, "name").iter().zip(items(state, "position")).find(|it| is_named(it.0));
        let lacking = || {
            state.place.error(format!(
                "the start lacks `{name}`; add it, or write `hold: {{{name}: 0}}` under `robot`"
            ))
        };
        let from = value(given.ok_or_else(lacking)?.1)?;
        let constraint = constraints.iter().find(|it| it.get("joint_name").is_some_and(is_named));
        start.push(from);
        goal.push(constraint.map_or(Ok(from), |it| value(needed(it, "position")?))?);
    }
    Ok([start, goal])
}
