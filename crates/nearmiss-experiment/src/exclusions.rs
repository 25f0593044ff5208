//! `exclude`: trials that are left out, named by their scene, query, backend and parameters.

use nearmiss_core::yaml::{Form, InputError, Key, Map, Node, Place, json_value};
use nearmiss_core::{Query, suggest};
use nearmiss_results::same_value;
use serde_json::Value;

use crate::document::MOST_RULES;
use crate::scenes::{SceneSpec, spelled};
use crate::trial::Trial;

pub(crate) const EXCLUDE: Key = Key::new(
    "exclude",
    Form::Either(&[Form::List(&Form::Map(|| Map::new("exclusion", TOPICS))), Form::Nothing]),
    "Trials to leave out: those that match every key of an item",
);
const TOPICS: [Key; 6] = [
    Key::new("scene", Form::List(&Form::Text), "Names of scenes"),
    Key::new(
        "scene_params",
        Form::Registered("scene-values"),
        "Dotted paths in the scene, each with a value or a list",
    ),
    Key::new("query", Form::List(&Form::Registered("query")), "Queries"),
    Key::new("backend", Form::List(&Form::Registered("backend-name")), "Names of backends"),
    Key::new(
        "params",
        Form::Registered("parameter-values"),
        "Parameters of the backend, each with a value or a list",
    ),
    Key::new("threads", Form::List(&Form::Whole(1, 1024)), "Numbers of threads"),
];

/// A fact about a scene or a trial, and the values of it that are meant.
struct Condition {
    /// The key of the exclusion.
    topic: &'static str,
    /// Which parameter, under `params` and `scene_params`.
    param: String,
    values: Vec<(Value, Place)>,
}

/// Leaves out the trials that meet all its conditions.
pub(super) struct Exclusion {
    on_scene: Vec<Condition>,
    on_trial: Vec<Condition>,
    place: Place,
}

pub(super) fn read(list: &Node) -> Result<Vec<Exclusion>, InputError> {
    let items = list.zero_or_more();
    if items.len() > MOST_RULES {
        return Err(list
            .place
            .error(format!("there are over {MOST_RULES} exclusions; give each a list of values")));
    }
    items.iter().map(Exclusion::read).collect()
}

impl Exclusion {
    fn read(node: &Node) -> Result<Self, InputError> {
        let fields = EXCLUDE.map(node)?;
        let mut conditions = Vec::new();
        for (topic, given) in
            TOPICS.iter().filter_map(|topic| Some((topic.name, fields.get(topic)?)))
        {
            let named = match topic.ends_with("params") {
                true => {
                    given.entries()?.iter().map(|entry| (entry.key.clone(), &entry.value)).collect()
                }
                false => vec![(String::new(), given)],
            };
            for (param, values) in named {
                let values = values
                    .one_or_more()?
                    .iter()
                    .map(|value| (value.to_json(), value.place.clone()));
                conditions.push(Condition { topic, param, values: values.collect() });
            }
        }
        if conditions.is_empty() {
            return Err(
                node.expected("the trials to leave out, such as {scene: large, backend: brute}")
            );
        }
        let (on_scene, on_trial) =
            conditions.into_iter().partition(|condition| condition.topic.starts_with("scene"));
        Ok(Self { on_scene, on_trial, place: node.place.clone() })
    }

    pub(super) fn covers_scene(&self, scene: &SceneSpec) -> bool {
        self.on_scene.iter().all(|condition| condition.admits(&condition.of_scene(scene)))
    }

    pub(super) fn covers_trial(&self, query: Query, trial: &Trial) -> bool {
        self.on_trial.iter().all(|condition| condition.admits(&condition.of_trial(query, trial)))
    }

    /// Refuses a value that nothing has, since a misspelt exclusion would let the night go to what
    /// it was to prevent.
    pub(super) fn check(
        &self,
        scenes: &[SceneSpec],
        blocks: &[(Query, Vec<Trial>)],
    ) -> Result<(), InputError> {
        let trials =
            || blocks.iter().flat_map(|(query, trials)| trials.iter().map(|trial| (*query, trial)));
        for condition in &self.on_scene {
            condition.check(scenes.iter().flat_map(|scene| condition.of_scene(scene)))?;
        }
        for condition in &self.on_trial {
            condition
                .check(trials().flat_map(|(query, trial)| condition.of_trial(query, trial)))?;
        }
        let covered = |(query, trials): &(Query, Vec<Trial>)| {
            trials.iter().any(|trial| self.covers_trial(*query, trial))
                && scenes.iter().any(|scene| scene.poses(*query) && self.covers_scene(scene))
        };
        if blocks.iter().any(covered) {
            return Ok(());
        }
        Err(self.place.error(
            "no trial meets all of these conditions; remove one, or make two exclusions of them",
        ))
    }
}

impl Condition {
    fn of_scene(&self, scene: &SceneSpec) -> Vec<Value> {
        if self.topic == "scene" {
            return vec![scene.group.as_str().into(), scene.name.as_str().into()];
        }
        let mut swept: serde_json::Map<String, Value> =
            serde_json::from_str(&scene.params).unwrap_or_default();
        swept.remove(&self.param).into_iter().collect()
    }

    fn of_trial(&self, query: Query, trial: &Trial) -> Vec<Value> {
        match self.topic {
            "query" => vec![query.name().into()],
            "backend" => vec![trial.backend.into()],
            "threads" => vec![trial.threads.into()],
            _ => {
                let named =
                    trial.configured.params().iter().filter(|param| param.name == self.param);
                named.map(|param| json_value(&param.value)).collect()
            }
        }
    }

    fn admits(&self, facts: &[Value]) -> bool {
        self.values.iter().any(|(value, _)| facts.iter().any(|fact| is(fact, value)))
    }

    fn check(&self, facts: impl Iterator<Item = Value>) -> Result<(), InputError> {
        let mut seen = std::collections::HashSet::new();
        let facts: Vec<Value> = facts.filter(|fact| seen.insert(fact.to_string())).collect();
        let unknown =
            self.values.iter().find(|(value, _)| !facts.iter().any(|fact| is(fact, value)));
        let Some((value, place)) = unknown else { return Ok(()) };
        let key = if self.param.is_empty() { self.topic } else { &self.param };
        if facts.is_empty() {
            let owner =
                if self.topic == "params" { "no backend here has" } else { "no scene sweeps" };
            return Err(
                place.error(format!("{owner} `{key}`; check its spelling against `--dry-run`"))
            );
        }
        let (value, known) =
            (spelled(value), facts.iter().take(30).map(spelled).collect::<Vec<_>>());
        Err(place.error(format!(
            "`{key}` is never `{value}`; {}",
            suggest(&value, known.iter().map(String::as_str))
        )))
    }
}

/// A scene's name is text, even where YAML reads it as a number.
fn is(fact: &Value, value: &Value) -> bool {
    same_value(fact, value) || (value.is_number() && *fact == spelled(value))
}
