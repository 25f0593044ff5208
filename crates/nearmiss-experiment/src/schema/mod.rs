//! The JSON Schema of an experiment, by which editors complete, explain and check one, and the
//! reference of its keys.
//!
//! Both follow from the keys' declarations and from the registry. The schema is draft 7, which
//! every editor reads.

mod forms;
mod reference;

use nearmiss_core::yaml::{Key, Map};
use nearmiss_core::{About, Entry, Registry};
use serde_json::{Value, json};

use self::forms::{
    Schemas, any_of, described, has, has_value, one_or_more, reference as refer_to, words,
};
pub use self::reference::reference;
use crate::document::sweep::SWEEP;
use crate::exclusions::EXCLUDE;
use crate::kind::{self, KIND, SCENE_NAME};
use crate::plugins::PLUGINS;
use crate::top_keys::{self, BACKENDS};

/// The JSON Schema of experiments that use these problems and backends.
pub fn schema(registry: &Registry) -> Value {
    let mut schemas = Schemas::new();
    let mut schema = schemas.map(&top_keys::top());
    // Only an experiment with plug-ins of its own may name what is not known here.
    let (anything, mut known) = (json!({"type": ["string", "object", "array", "null"]}), json!({}));
    for key in [BACKENDS, EXCLUDE] {
        known[key.name] = schema["properties"][key.name].take();
        schema["properties"][key.name] =
            described(any_of([known[key.name].clone(), anything.clone()]), key.help);
    }
    let rule = json!({"if": {"not": has(PLUGINS.name)}, "then": {"properties": known}});
    schema["allOf"].as_array_mut().into_iter().for_each(|rules| rules.push(rule.clone()));

    let unswept = schemas.keys(&[SCENE_NAME, KIND, SWEEP]);
    schemas.sweeps = true;
    define_scenes(&mut schemas, registry, &unswept);
    define_backends(&mut schemas, registry, &unswept[SWEEP.name]);
    schemas
        .definitions
        .insert("query".into(), words(registry.queries().iter().map(|query| query.name())));
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema["title"] = "nearmiss experiment".into();
    schema["definitions"] = schemas.definitions.into();
    schema
}

/// Values to match, under names that a definition admits.
fn values_under(name: &str) -> Value {
    json!({"type": "object", "propertyNames": any_of([refer_to(name), words(["include"])])})
}

/// One of these names, or a dotted path that starts with one.
fn paths_from<'a>(names: impl Iterator<Item = &'a str>) -> Value {
    json!({"type": "string", "pattern": format!("^({})(\\.|$)", names.collect::<Vec<_>>().join("|"))})
}

fn define_scenes(schemas: &mut Schemas, registry: &Registry, unswept: &forms::Named) {
    let kinds = || registry.problems().iter().map(|problem| problem.kind.name());
    let of_kind = |kind: &str| refer_to(&format!("{kind}-scene"));
    let all_keys = kind::all_keys(registry);
    for (kind, keys) in kinds().zip(&all_keys) {
        let mut schema = schemas.map(&keys.clone().with([SWEEP]));
        unswept.iter().for_each(|(name, own)| schema["properties"][name] = own.clone());
        schemas.definitions.insert(format!("{kind}-scene"), schema);
    }
    let mut rules: Vec<Value> = kinds()
        .map(|kind| json!({"if": has_value(KIND.name, kind), "then": of_kind(kind)}))
        .collect();
    // An included file may give the kind.
    let unnamed = json!({"if": has("include"), "then": any_of(kinds().map(of_kind)), "else": any_of(kinds().take(1).map(of_kind))});
    rules.push(json!({"if": {"not": has(KIND.name)}, "then": unnamed}));
    let definitions = [
        ("kind", words(kinds())),
        (
            "scene",
            json!({"type": "object", "properties": {KIND.name: refer_to("kind")}, "allOf": rules}),
        ),
        ("scene-path", paths_from(all_keys.iter().flat_map(Map::all_keys).map(|key| key.name))),
        ("scene-values", values_under("scene-path")),
    ];
    schemas.definitions.extend(definitions.map(|(name, schema)| (name.into(), schema)));
}

fn define_backends(schemas: &mut Schemas, registry: &Registry, sweep: &Value) {
    // Those that can be installed, and are not, may have any parameters.
    let absent = registry
        .absent()
        .iter()
        .map(|absent| &absent.about)
        .filter(|about| registry.get(about.name).is_none());
    let all: Vec<&About> = registry.entries().iter().map(Entry::about).chain(absent).collect();
    let mut with_settings = json!({"include": refer_to("include")});
    all.iter().for_each(|about| with_settings[about.name] = described(json!({}), about.summary));
    let mut params = Vec::new();
    for entry in registry.entries() {
        let own: Vec<Key> = entry.with_defaults().params().iter().map(Key::from).collect();
        params.extend(own.iter().map(|key| key.name));
        let (mut schema, name) = (schemas.map(&Map::new("", own)), settings_name(entry));
        schema["properties"][SWEEP.name] = sweep.clone();
        with_settings[entry.about().name] =
            described(one_or_more(refer_to(&name)), entry.about().summary);
        schemas.definitions.insert(name, schema);
    }
    params.sort_unstable();
    params.dedup();
    let alone = all.iter().map(|about| described(json!({"const": about.name}), about.summary));
    let with_settings = json!({"type": "object", "properties": with_settings, "additionalProperties": false, "minProperties": 1});
    let definitions = [
        ("backend", any_of(alone.chain([with_settings]))),
        ("backend-name", words(all.iter().map(|about| about.name))),
        // A parameter that is a backend has parameters of its own below it.
        ("parameter", paths_from(params.into_iter())),
        ("parameter-values", values_under("parameter")),
        ("swept-key", any_of(["scene-path", "parameter"].map(refer_to))),
        ("swept-values", values_under("swept-key")),
    ];
    schemas.definitions.extend(definitions.map(|(name, schema)| (name.into(), schema)));
}

/// A backend's name may hold characters that a reference cannot.
fn settings_name(entry: &Entry) -> String {
    let plain = |c: char| {
        if c.is_ascii_alphanumeric() || c == '-' {
            c.to_string()
        } else {
            format!("_{:x}_", c as u32)
        }
    };
    format!("backend-{}", entry.about().name.chars().map(plain).collect::<String>())
}
