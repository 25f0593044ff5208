//! `query`: what is asked. A scene gets the queries that its kind poses.

use nearmiss_core::yaml::{InputError, Node, Place};
use nearmiss_core::{Query, Registry, suggest};

use crate::scenes::SceneSpec;

/// Each query once, with where it is written.
pub(super) fn read<'a>(
    node: &'a Node,
    known: &[Query],
) -> Result<Vec<(Query, &'a Place)>, InputError> {
    let mut queries: Vec<(Query, &Place)> = Vec::new();
    for item in node.one_or_more()? {
        let name = item.text()?;
        let Some(&query) = known.iter().find(|query| query.name() == name) else {
            let cure = suggest(&name, known.iter().map(|query| query.name()));
            return Err(item.place.error(format!("unknown query `{name}`; {cure}")));
        };
        if queries.iter().all(|(listed, _)| *listed != query) {
            queries.push((query, &item.place));
        }
    }
    Ok(queries)
}

/// The queries to ask. With none `listed`, the usual one of each scene.
pub(super) fn fit(
    listed: &[(Query, &Place)],
    scenes: &[SceneSpec],
    registry: &Registry,
) -> Result<Vec<Query>, InputError> {
    let is_posed = |query: &Query| scenes.iter().any(|scene| scene.poses(*query));
    let known = registry.queries();
    if listed.is_empty() {
        let is_usual =
            |&query: &Query| scenes.iter().any(|scene| scene.queries.first() == Some(&query));
        return Ok(known.iter().copied().filter(is_usual).collect());
    }
    if let Some((query, place)) = listed.iter().find(|(query, _)| !is_posed(query)) {
        let posed = known.iter().copied().filter(is_posed);
        let kind = registry
            .questions()
            .filter(|question| question.query() == *query)
            .map(|question| question.kind().name());
        let kinds: Vec<&str> = kind.collect();
        return Err(place.error(format!(
            "`{query}` is asked of {} scenes, and there is none{}; add one, or ask what these \
             scenes pose: {}",
            kinds.join(" or "),
            if scenes.iter().any(|scene| kinds.contains(&scene.kind.name())) {
                " that poses it"
            } else {
                ""
            },
            spelled(posed)
        )));
    }
    if let Some(scene) =
        scenes.iter().find(|scene| !listed.iter().any(|(query, _)| scene.poses(*query)))
    {
        return Err(scene.place.error(format!(
            "no listed query fits the {} scene `{}`; remove the scene, or add to `query` what it \
             poses: {}",
            scene.kind.name(),
            scene.group,
            spelled(known.iter().copied().filter(|&query| scene.poses(query)))
        )));
    }
    Ok(listed.iter().map(|(query, _)| *query).collect())
}

fn spelled(queries: impl Iterator<Item = Query>) -> String {
    queries.map(Query::name).collect::<Vec<_>>().join(", ")
}
