//! An experiment as a tree of values, each of which knows where it was written.
//!
//! Includes, `--set` and sweeps all rearrange this tree, so an error found after them still points
//! at the right line of the right file.

mod fields;
mod include;
mod natural;
mod overrides;
mod patterns;
mod place;
mod sweep;
mod yaml;

use nearmiss_core::{Param, Value};

pub(crate) use fields::Fields;
pub(crate) use include::{load_file, load_text};
pub(crate) use overrides::apply_override;
pub(crate) use patterns::WHERE_PATHS_START;
pub(crate) use place::{Place, Source};
pub(crate) use sweep::{Axes, Budget, MOST_POINTS, MOST_RULES, Sweep, Variant, same_value};
pub(crate) use yaml::to_text;

use crate::InputError;

#[derive(Clone)]
pub(crate) struct Node {
    pub(crate) kind: Kind,
    pub(crate) place: Place,
}

#[derive(Clone)]
pub(crate) enum Kind {
    Null,
    Scalar(Value),
    List(Vec<Node>),
    Map(Vec<Entry>),
}

#[derive(Clone)]
pub(crate) struct Entry {
    pub(crate) key: String,
    /// Where the key stands.
    pub(crate) place: Place,
    pub(crate) value: Node,
}

impl Node {
    /// The error for a node that is not what `wanted` describes.
    pub(crate) fn expected(&self, wanted: &str) -> InputError {
        let found = match &self.kind {
            Kind::Null => "nothing".to_owned(),
            Kind::Scalar(Value::Text(text)) if text.parse::<f64>().is_ok() => {
                format!("the text \"{text}\"; write a number without quotes")
            }
            Kind::Scalar(value) => format!("`{value}`"),
            Kind::List(items) => format!("a list of {}", items.len()),
            Kind::Map(_) => "a map of keys".to_owned(),
        };
        self.place.error(format!("expected {wanted}, but found {found}"))
    }

    pub(crate) fn scalar(&self, wanted: &str) -> Result<&Value, InputError> {
        match &self.kind {
            Kind::Scalar(value) => Ok(value),
            _ => Err(self.expected(wanted)),
        }
    }

    pub(crate) fn text(&self) -> Result<String, InputError> {
        Some(self.scalar("a name")?.to_string()).filter(|text| !text.is_empty()).ok_or_else(|| self.expected("a name"))
    }

    pub(crate) fn number(&self) -> Result<f64, InputError> {
        match self.kind {
            Kind::Scalar(Value::Integer(value)) => Ok(value as f64),
            Kind::Scalar(Value::Number(value)) if value.is_finite() => Ok(value),
            _ => Err(self.expected("a finite number")),
        }
    }

    pub(crate) fn positive(&self) -> Result<f64, InputError> {
        self.number().ok().filter(|&value| value > 0.0).ok_or_else(|| self.expected("a number above 0"))
    }

    pub(crate) fn whole(&self, range: std::ops::RangeInclusive<u64>) -> Result<u64, InputError> {
        let value = match self.kind {
            Kind::Scalar(Value::Integer(value)) => u64::try_from(value).ok(),
            Kind::Scalar(Value::Number(value)) if value >= 0.0 && value.fract() == 0.0 => Some(value as u64),
            _ => None,
        };
        let wanted = || format!("a whole number from {} to {}", range.start(), range.end());
        value.filter(|value| range.contains(value)).ok_or_else(|| self.expected(&wanted()))
    }

    pub(crate) fn flag(&self) -> Result<bool, InputError> {
        match self.kind {
            Kind::Scalar(Value::Flag(value)) => Ok(value),
            _ => Err(self.expected("true or false")),
        }
    }

    /// The items of a list that is not empty. Anything else stands for a list of one.
    pub(crate) fn one_or_more(&self) -> Result<&[Self], InputError> {
        match &self.kind {
            Kind::List(items) if items.is_empty() => Err(self.place.error("this list is empty; give it an item")),
            Kind::List(items) => Ok(items),
            _ => Ok(std::slice::from_ref(self)),
        }
    }

    /// The same for a list that may be empty.
    pub(crate) fn zero_or_more(&self) -> &[Self] {
        match &self.kind {
            Kind::Null => &[],
            Kind::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    /// The entries of a map. Nothing at all stands for an empty one.
    pub(crate) fn entries(&self) -> Result<&[Entry], InputError> {
        match &self.kind {
            Kind::Map(entries) => Ok(entries),
            Kind::Null => Ok(&[]),
            Kind::List(items) if items.is_empty() => Ok(&[]),
            _ => Err(self.expected("`key: value` pairs")),
        }
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Self> {
        let Kind::Map(entries) = &self.kind else { return None };
        entries.iter().find(|entry| entry.key == key).map(|entry| &entry.value)
    }

    /// The tree as JSON. With `resolve`, each `file`, and each file of `frames` and `files`, is given as the run opens it.
    pub(crate) fn to_json(&self, resolve: bool) -> serde_json::Value {
        fn convert(node: &Node, resolve: bool, is_path: bool) -> serde_json::Value {
            match &node.kind {
                Kind::Null => serde_json::Value::Null,
                Kind::Scalar(value) if is_path => node.place.resolve(&value.to_string()).display().to_string().into(),
                Kind::Scalar(value) => json_value(value),
                Kind::List(items) => items.iter().map(|item| convert(item, resolve, is_path)).collect(),
                Kind::Map(entries) => {
                    let convert = |Entry { key, value, .. }: &Entry| {
                        let is_count = matches!(value.kind, Kind::Scalar(Value::Integer(_) | Value::Number(_)));
                        let is_files = resolve && ["frames", "files"].contains(&key.as_str()) && !is_count;
                        match is_files.then(|| value.files()) {
                            Some(Ok(files)) => files.iter().map(|(path, _)| path.display().to_string()).collect(),
                            _ => convert(value, resolve, resolve && key == "file"),
                        }
                    };
                    entries.iter().map(|entry| (entry.key.clone(), convert(entry))).collect()
                }
            }
        }
        convert(self, resolve, false)
    }
}

/// A parameter's value as it appears in JSON.
pub fn json_value(value: &Value) -> serde_json::Value {
    match *value {
        Value::Flag(value) => value.into(),
        Value::Integer(value) => value.into(),
        Value::Number(value) => value.into(),
        Value::Backend(ref backend) if !backend.1.is_empty() => {
            let settings: serde_json::Value = backend.1.iter().map(|(name, value)| (name, json_value(value))).collect();
            [(&backend.0, settings)].into_iter().collect()
        }
        _ => value.to_string().into(),
    }
}

/// Parameters as a JSON object. One that is a backend has all its own under its name.
pub(crate) fn json_params(params: &[Param]) -> serde_json::Value {
    let value = |param: &Param| match &param.value {
        Value::Backend(backend) => [(&backend.0, json_params(&param.inner))].into_iter().collect(),
        other => json_value(other),
    };
    params.iter().map(|param| (param.name, value(param))).collect()
}
