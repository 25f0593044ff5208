//! `kind`: which problem a scene is of, and so which keys it has.

use nearmiss_core::problem::ProblemEntry;
use nearmiss_core::yaml::{Form, InputError, Key, Map, Node, UNIT};
use nearmiss_core::{Registry, suggest};

pub(crate) const SCENE_NAME: Key = Key::new("name", Form::Text, "What the report calls the scene");
pub(crate) const KIND: Key = Key::new(
    "kind",
    Form::Registered("kind"),
    "What the scene holds. By default, a pair of meshes",
);

/// All the keys of a problem's scenes.
pub(crate) fn keys(problem: &ProblemEntry) -> Map {
    (problem.keys)().with([SCENE_NAME, KIND, UNIT])
}

/// The same for each problem.
pub(crate) fn all_keys(registry: &Registry) -> Vec<Map> {
    registry.problems().iter().map(keys).collect()
}

/// The problem of a scene, which is the first unless it says otherwise. Keys that belong to another
/// are an error.
pub(crate) fn read<'a>(
    scene: &Node,
    registry: &'a Registry,
) -> Result<&'a ProblemEntry, InputError> {
    let (written, problems, entries) =
        (scene.get(KIND.name), registry.problems(), scene.entries()?);
    let name = written.map(Node::text).transpose()?;
    let Some(problem) = problems
        .iter()
        .find(|problem| name.as_ref().is_none_or(|name| name == problem.kind.name()))
    else {
        let name = name.unwrap_or_default();
        let cure = suggest(&name, problems.iter().map(|problem| problem.kind.name()));
        return Err(written
            .unwrap_or(scene)
            .place
            .error(format!("unknown kind of scene `{name}`; {cure}")));
    };
    let fitting = |problem: &ProblemEntry| -> Vec<&str> {
        let keys = (problem.keys)();
        entries
            .iter()
            .map(|entry| entry.key.as_str())
            .filter(|name| keys.all_keys().any(|key| key.name == *name))
            .collect()
    };
    let own = fitting(problem);
    // Another kind is clearly meant if it has every key that this one has, and more.
    let others = problems.iter().rev().map(|other| (other.kind, fitting(other)));
    let clearly_meant = others.filter(|(_, keys)| own.iter().all(|key| keys.contains(key)));
    if let Some((other, keys)) = clearly_meant.max_by_key(|(_, keys)| keys.len())
        && let Some(key) = keys.iter().find(|key| !own.contains(key))
    {
        let (kind, cure) = (problem.kind, if written.is_some() { "write" } else { "add" });
        let message = format!(
            "`{key}` is a key of a {other} scene, but this is a {kind} scene; {cure} `kind: \
             {other}`"
        );
        return Err(written.unwrap_or(scene).place.error(message));
    }
    Ok(problem)
}
