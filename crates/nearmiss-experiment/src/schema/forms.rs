//! From declared keys to JSON Schema.
//!
//! `include` may stand for any value or add to any map, so every form admits it.

use std::collections::HashSet;

use nearmiss_core::Domain;
use nearmiss_core::yaml::{Form, Key, Map, json_value};
use serde_json::{Value, json};

use crate::document::MOST_POINTS;
use crate::key_sets::is_list;

/// Schemas by name.
pub(super) type Named = serde_json::Map<String, Value>;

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

pub(super) fn words<'a>(words: impl IntoIterator<Item = &'a str>) -> Value {
    let mut seen = HashSet::new();
    json!({"enum": words.into_iter().filter(|word| seen.insert(*word)).collect::<Value>()})
}

/// A value or a list of them. Where one is expected, the list is a sweep.
pub(super) fn one_or_more(value: Value) -> Value {
    let item = any_of([value, reference("part")]);
    any_of([item.clone(), json!({"type": "array", "items": item, "minItems": 1})])
}

pub(super) fn has(key: &str) -> Value {
    json!({"required": [key]})
}

pub(super) fn has_value(key: &str, value: &str) -> Value {
    json!({"required": [key], "properties": {key: {"const": value}}})
}

/// The definitions so far. Each map is defined once, under its name.
pub(super) struct Schemas {
    pub(super) definitions: Named,
    /// Whether a list in the place of a value is a sweep here.
    pub(super) sweeps: bool,
}

impl Schemas {
    pub(super) fn new() -> Self {
        let path = json!({"type": "string", "minLength": 1});
        let alone = |key: &str, value: Value| json!({"type": "object", "properties": {key: value}, "required": [key], "additionalProperties": false});
        let ends = json!([{"type": "number"}, {"type": "number"}, {"type": "integer", "minimum": 1, "maximum": MOST_POINTS}]);
        let spaced = |key, help| {
            alone(
                key,
                described(
                    json!({"type": "array", "items": ends, "minItems": 3, "maxItems": 3}),
                    help,
                ),
            )
        };
        let paths = any_of([path.clone(), json!({"type": "array", "items": path, "minItems": 1})]);
        let definitions = [
            ("include", described(paths, "Other YAML files, relative to this one")),
            (
                "part",
                described(
                    alone("include", reference("include")),
                    "The content of other YAML files",
                ),
            ),
            (
                "spaced",
                any_of([
                    spaced("linspace", "[first, last, count], in equal steps"),
                    spaced(
                        "logspace",
                        "[first, last, count], in equal ratios. The ends are values, not exponents",
                    ),
                ]),
            ),
        ];
        Self {
            definitions: definitions
                .into_iter()
                .map(|(name, schema)| (name.into(), schema))
                .collect(),
            sweeps: false,
        }
    }

    /// A map with no keys but its own. A required one may come from an included file.
    pub(super) fn map(&mut self, map: &Map) -> Value {
        // What a variant's key may be depends on the variant, and is left to the rule for that.
        let mut properties: Named =
            map.all_keys().map(|key| (key.name.into(), json!({}))).collect();
        properties.extend(self.keys(&map.keys));
        properties.insert("include".into(), reference("include"));
        let general = || map.keys.iter().map(|key| key.name).chain(["include"]);
        let required: Vec<&str> =
            map.keys.iter().filter(|key| key.example.is_some()).map(|key| key.name).collect();
        let mut rules = Vec::new();
        for variant in &map.variants {
            let others =
                general().filter(|name| *name == variant.key || !map.one_of.contains(name));
            let names = words(others.chain(variant.keys.iter().map(|key| key.name)));
            let own = json!({"properties": self.keys(&variant.keys), "propertyNames": names});
            rules.push(json!({"if": has_value(variant.key, variant.word), "then": own}));
        }
        if !map.one_of.is_empty() {
            let deciding = map
                .one_of
                .iter()
                .filter(|name| map.variants.iter().any(|variant| variant.key == **name));
            let plain = json!({"oneOf": map.one_of.iter().map(|key| has(key)).collect::<Value>(), "propertyNames": words(general())});
            rules.push(json!({"if": {"not": any_of(deciding.chain(&["include"]).map(|key| has(key)))}, "then": plain}));
        }
        rules.extend(
            (!required.is_empty())
                .then(|| json!({"if": {"not": has("include")}, "then": {"required": required}})),
        );
        let mut schema = json!({"type": ["object", "null"], "properties": properties, "additionalProperties": false});
        if !rules.is_empty() {
            (schema["type"], schema["allOf"]) = ("object".into(), rules.into());
        }
        schema
    }

    pub(super) fn keys(&mut self, keys: &[Key]) -> Named {
        let schema = |key: &Key| {
            let help = if let Form::Param(domain) = &key.form {
                &format!("{} ({domain})", key.help)
            } else {
                key.help
            };
            let mut schema = described(self.value(&key.form), help);
            key.default.iter().for_each(|default| schema["default"] = json_value(default));
            (key.name.to_owned(), schema)
        };
        keys.iter().map(schema).collect()
    }

    /// A value of this form, or where that is a sweep several.
    pub(super) fn value(&mut self, form: &Form) -> Value {
        let is_sweep = self.sweeps && !form.parts().into_iter().any(is_list);
        if is_sweep { self.several(form) } else { any_of([self.one(form), reference("part")]) }
    }

    fn several(&mut self, form: &Form) -> Value {
        let is_number = |part: &Form| {
            matches!(part, Form::Number | Form::Positive | Form::AtLeast(_) | Form::Whole(..))
                || matches!(part, Form::Param(Domain::Integer(_) | Domain::Number(_)))
                || matches!(part, Form::Param(Domain::Choice(all)) if all.iter().all(|it| json_value(it).is_number()))
        };
        let spaced = form.parts().into_iter().any(is_number).then(|| reference("spaced"));
        one_or_more(any_of([self.one(form)].into_iter().chain(spaced)))
    }

    fn one(&mut self, form: &Form) -> Value {
        match form {
            Form::Text | Form::File | Form::Param(Domain::Unchecked) => {
                json!({"type": ["string", "number", "boolean"]})
            }
            Form::Files => self.several(&Form::File),
            Form::Flag | Form::Param(Domain::Flag) => json!({"type": "boolean"}),
            Form::Number => json!({"type": "number"}),
            Form::Positive => json!({"type": "number", "exclusiveMinimum": 0}),
            Form::AtLeast(least) => json!({"type": "number", "minimum": least}),
            Form::Whole(least, most) => {
                json!({"type": "integer", "minimum": least, "maximum": most})
            }
            Form::WithUnit(example) => {
                json!({"type": "string", "pattern": "^[-+.0-9eE]+ *[^-+.0-9 ]+$", "examples": [example]})
            }
            Form::Word(all) => words(all()),
            Form::Param(Domain::Integer(range)) => {
                self.one(&Form::Whole((*range.start()).into(), (*range.end()).into()))
            }
            // JSON has no infinity.
            Form::Param(Domain::Number(range)) => {
                json!({"type": "number", "minimum": range.start().max(f64::MIN), "maximum": range.end().min(f64::MAX)})
            }
            Form::Param(Domain::Choice(choices)) => {
                json!({"enum": choices.iter().map(json_value).collect::<Value>()})
            }
            Form::Param(Domain::Backend(_)) => reference("backend"),
            Form::List(item) => self.several(item),
            Form::Vector => {
                json!({"type": "array", "items": {"type": "number"}, "minItems": 2, "maxItems": 3})
            }
            Form::Map(keys) => {
                let map = keys();
                if !self.definitions.contains_key(map.name) {
                    let schema = self.map(&map);
                    self.definitions.insert(map.name.into(), schema);
                }
                reference(map.name)
            }
            Form::ByName(item) => {
                json!({"type": "object", "properties": {"include": reference("include")}, "additionalProperties": self.value(item)})
            }
            Form::Either(forms) => {
                any_of(forms.iter().map(|form| self.one(form)).collect::<Vec<_>>())
            }
            Form::Nothing => json!({"enum": [null, []]}),
            Form::Registered(name) => reference(name),
        }
    }
}
