//! The forms that recur in an experiment: maps, lists, sweeps and parameters.
//!
//! `include` may stand for any value or add to any map, so every form admits it.

use nearmiss_core::{Domain, Param};
use serde_json::{Map, Value, json};

use crate::document::{MOST_POINTS, json_value};

/// Schemas by key.
pub(super) type Keys = Map<String, Value>;

/// What the forms refer to.
pub(super) fn definitions() -> Keys {
    let path = json!({"type": "string", "minLength": 1});
    let alone = |key: &str, value: Value| json!({"type": "object", "properties": {key: value}, "required": [key], "additionalProperties": false});
    let ends = json!([number(), number(), whole(1, MOST_POINTS as u64)]);
    let ends = json!({"type": "array", "items": ends, "minItems": 3, "maxItems": 3});
    let spaced = |key, help| alone(key, described(ends.clone(), help));
    keys([
        ("include", "Other YAML files, relative to this one", any_of([path.clone(), list(path)])),
        ("part", "The content of other YAML files", alone("include", reference("include"))),
        (
            "spaced",
            "A sweep over spaced values",
            any_of([
                spaced("linspace", "[first, last, count], in equal steps"),
                spaced("logspace", "[first, last, count], in equal ratios. The ends are values, not exponents"),
            ]),
        ),
    ])
}

pub(super) fn reference(name: &str) -> Value {
    json!({"$ref": format!("#/definitions/{name}")})
}

pub(super) fn any_of(choices: impl IntoIterator<Item = Value>) -> Value {
    json!({"anyOf": choices.into_iter().collect::<Value>()})
}

pub(super) fn described(schema: Value, help: &str) -> Value {
    // Draft 7 ignores whatever stands beside a reference.
    let mut schema = if schema.get("$ref").is_some() { json!({"allOf": [schema]}) } else { schema };
    schema["description"] = help.into();
    schema
}

/// Keys from their names, help texts and schemas.
pub(super) fn keys<'a>(rows: impl IntoIterator<Item = (&'a str, &'a str, Value)>) -> Keys {
    rows.into_iter().map(|(key, help, schema)| (key.to_owned(), described(schema, help))).collect()
}

pub(super) fn scalar() -> Value {
    json!({"type": ["string", "number", "boolean"]})
}

pub(super) fn number() -> Value {
    json!({"type": "number"})
}

pub(super) fn positive() -> Value {
    json!({"type": "number", "exclusiveMinimum": 0})
}

pub(super) fn whole(least: u64, most: u64) -> Value {
    json!({"type": "integer", "minimum": least, "maximum": most})
}

pub(super) fn words<'a>(words: impl IntoIterator<Item = &'a str>) -> Value {
    json!({"enum": words.into_iter().collect::<Value>()})
}

pub(super) fn list(item: Value) -> Value {
    json!({"type": "array", "items": item, "minItems": 1})
}

/// A value that is never a sweep.
pub(super) fn single(value: Value) -> Value {
    any_of([value, reference("part")])
}

/// A value or a list of them. Where one is expected, the list is a sweep.
pub(super) fn one_or_more(value: Value) -> Value {
    any_of([value.clone(), list(single(value)), reference("part")])
}

/// The same for a list that may be empty.
pub(super) fn zero_or_more(value: Value) -> Value {
    any_of([one_or_more(value), json!({"enum": [null, []]})])
}

/// A number, or a sweep by list, `linspace` or `logspace`.
pub(super) fn numbers(number: Value) -> Value {
    one_or_more(any_of([number, reference("spaced")]))
}

/// A map with no keys but these. A required one may come from an included file.
pub(super) fn map(mut keys: Keys, required: &[&str]) -> Value {
    keys.insert("include".into(), reference("include"));
    let mut map = json!({"type": "object", "properties": keys, "additionalProperties": false});
    if required.is_empty() {
        map["type"] = json!(["object", "null"]);
    } else {
        map["if"] = json!({"not": has("include")});
        map["then"] = json!({"required": required});
    }
    map
}

pub(super) fn has(key: &str) -> Value {
    json!({"required": [key]})
}

pub(super) fn has_value(key: &str, value: &str) -> Value {
    json!({"required": [key], "properties": {key: {"const": value}}})
}

/// The rule that a map has exactly one of these keys.
pub(super) fn one_key_of(keys: &[&str]) -> Value {
    json!({"if": {"not": has("include")}, "then": {"oneOf": keys.iter().map(|key| has(key)).collect::<Value>()}})
}

/// Declared parameters, each of which may be swept. `frames` never is.
pub(super) fn parameters(params: &[Param]) -> Keys {
    let schema = |param: &Param| {
        let value = domain(&param.domain);
        let mut schema = match json_value(&param.value) {
            _ if param.name == "frames" => single(value),
            Value::Number(_) => numbers(value),
            _ => one_or_more(value),
        };
        schema["default"] = json_value(&param.value);
        (param.name.to_owned(), described(schema, &format!("{} ({})", param.help, param.domain)))
    };
    params.iter().map(schema).collect()
}

fn domain(domain: &Domain) -> Value {
    match domain {
        Domain::Flag => json!({"type": "boolean"}),
        Domain::Integer(range) => whole((*range.start()).into(), (*range.end()).into()),
        Domain::Number(range) => {
            // JSON has no infinity.
            let (least, most) = (range.start().max(f64::MIN), range.end().min(f64::MAX));
            json!({"type": "number", "minimum": least, "maximum": most})
        }
        Domain::Choice(choices) => json!({"enum": choices.iter().map(json_value).collect::<Value>()}),
        Domain::Backend(_) => reference("backend"),
        _ => scalar(),
    }
}

/// Values to match, under names that `name` admits.
pub(super) fn matches(name: &Value) -> Value {
    json!({"type": "object", "propertyNames": any_of([name.clone(), words(["include"])])})
}

/// The key `sweep`, among keys that `name` admits.
pub(super) fn sweep(name: &Value) -> Keys {
    let group = list(name.clone());
    let options = keys([
        ("zip", "Keys whose lists are taken in step, not crossed; or several such groups", {
            any_of([group.clone(), list(group), reference("part")])
        }),
        ("exclude", "Combinations to leave out: each gives keys with a value or a list", zero_or_more(matches(name))),
        ("sample", "How many combinations to draw at random", single(json!({"type": "integer", "minimum": 1}))),
    ]);
    keys([("sweep", "How the lists here are combined. Without it, all are crossed", map(options, &[]))])
}
