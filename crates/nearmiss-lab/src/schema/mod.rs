//! The JSON Schema of an experiment, by which editors complete, explain and check one.
//!
//! Backends, shapes and crowds contribute the parameters that they declare. The other keys are listed
//! here, and a test holds them to those that the loader knows. It is draft 7, which every editor reads.

mod forms;
mod moving;
mod requests;
mod scenes;
mod world;

use nearmiss_core::{About, Entry, Query, Registry};
use serde_json::{Value, json};

use self::forms::{
    Keys, any_of, described, has, keys, list, map, matches, numbers, one_or_more, parameters, positive, reference,
    scalar, single, sweep, whole, words, zero_or_more,
};

/// The JSON Schema of experiments that use these backends.
pub fn schema(registry: &Registry) -> Value {
    let seed = whole(0, i64::MAX as u64);
    let plugin = json!({"type": ["string", "object"]});
    let top = keys([
        ("name", "The report's title. By default, the file's name", single(scalar())),
        ("description", "A line under the title", single(any_of([scalar(), json!({"type": "null"})]))),
        ("seed", "Fixes all that is generated, and is handed to the backends", single(seed)),
        ("query", "What is asked. A scene gets the queries of its kind", one_or_more(query())),
        ("scenes", "What the backends are asked about", one_or_more(reference("scene"))),
        (
            "backends",
            "The algorithms, each alone or with its parameters",
            one_or_more(any_of([reference("backend"), plugin])),
        ),
        ("plugins", "Programs that are backends, each under its name. A run starts them", plugins()),
        (
            "exclude",
            "Trials to leave out: those that match every key of an item",
            any_of([zero_or_more(exclusion(registry)), json!({"type": ["array", "object"]})]),
        ),
        ("measure", "How trials are timed and confined", measure()),
        ("figures", "Figures of your own", zero_or_more(requests::figure())),
        ("claims", "Statements that the report judges from the results", zero_or_more(requests::claim())),
    ]);
    let mut definitions = forms::definitions();
    definitions.extend(scenes::definitions());
    definitions.insert("backend".into(), backend(registry));
    definitions.extend(registry.entries().iter().map(|entry| (settings_name(entry), settings(entry))));

    let mut schema = map(top, &["scenes", "backends"]);
    // Only an experiment with plug-ins of its own may name what is not known here.
    let known = json!({"backends": one_or_more(reference("backend")), "exclude": zero_or_more(exclusion(registry))});
    schema["allOf"] = json!([{"if": {"not": has("plugins")}, "then": {"properties": known}}]);
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema["title"] = "nearmiss experiment".into();
    schema["definitions"] = definitions.into();
    schema
}

fn plugins() -> Value {
    let command = || any_of([json!({"type": "string"}), list(scalar())]);
    let options = keys([
        ("command", "The program and its arguments", single(command())),
        ("folder", "Where it runs. By default, beside this file", single(json!({"type": "string"}))),
    ]);
    json!({"type": ["object", "null"], "additionalProperties": any_of([command(), map(options, &["command"])])})
}

/// The backends that can be installed, and are not.
fn absent(registry: &Registry) -> impl Iterator<Item = &About> + Clone {
    registry.absent().iter().map(|absent| &absent.about).filter(|about| registry.get(about.name).is_none())
}

fn query() -> Value {
    words(Query::ALL.iter().map(|query| query.name()))
}

fn backend(registry: &Registry) -> Value {
    let entries = registry.entries().iter();
    let all = entries.clone().map(Entry::about).chain(absent(registry));
    let alone = all.map(|about| described(json!({"const": about.name}), about.summary));
    let with_settings =
        entries.map(|entry| (entry.about().name, entry.about().summary, one_or_more(reference(&settings_name(entry)))));
    let mut with_settings =
        map(keys(with_settings.chain(absent(registry).map(|about| (about.name, about.summary, json!({}))))), &[]);
    with_settings["type"] = "object".into();
    with_settings["minProperties"] = 1.into();
    any_of(alone.chain([with_settings]))
}

/// A backend's name may hold characters that a reference cannot.
fn settings_name(entry: &Entry) -> String {
    let plain =
        |c: char| if c.is_ascii_alphanumeric() || c == '-' { c.to_string() } else { format!("_{:x}_", c as u32) };
    format!("backend-{}", entry.about().name.chars().map(plain).collect::<String>())
}

fn settings(entry: &Entry) -> Value {
    let mut own: Keys = parameters(entry.with_defaults().params());
    if !own.is_empty() {
        // A parameter that is a backend has parameters of its own below it.
        let below = json!({"type": "string", "pattern": format!("^({})\\.", own.keys().cloned().collect::<Vec<_>>().join("|"))});
        own.extend(sweep(&any_of([words(own.keys().map(String::as_str)), below])));
    }
    map(own, &[])
}

fn exclusion(registry: &Registry) -> Value {
    let backends = registry.entries().iter();
    let mut params: Vec<&str> = Vec::new();
    backends.clone().for_each(|entry| params.extend(entry.with_defaults().params().iter().map(|param| param.name)));
    params.sort_unstable();
    params.dedup();
    let filters = keys([
        ("scene", "Names of scenes", one_or_more(scalar())),
        ("query", "Queries", one_or_more(query())),
        (
            "backend",
            "Names of backends",
            one_or_more(words(backends.map(Entry::about).chain(absent(registry)).map(|about| about.name))),
        ),
        ("threads", "Numbers of threads", one_or_more(threads())),
        ("params", "Parameters of the backend, each with a value or a list", matches(&words(params))),
        ("scene_params", "Dotted paths in the scene, each with a value or a list", matches(&reference("scene-path"))),
    ]);
    map(filters, &[])
}

fn threads() -> Value {
    whole(1, 1024)
}

fn measure() -> Value {
    let options = keys([
        ("repeats", "Timed passes over the samples", single(whole(1, 100_000))),
        ("threads", "Threads for a build and for a pass. Each value of a list gives a trial", numbers(threads())),
        ("seeds", "Trials for each randomized backend", single(whole(1, 10_000))),
        ("timeout_s", "Seconds for a trial's build and all its passes", single(positive())),
        ("memory_mb", "MiB for a trial's process", single(whole(32, 1 << 30))),
        ("workers", "The most trials that are alive, and so interleaved, at once", single(whole(1, 200))),
    ]);
    map(options, &[])
}
