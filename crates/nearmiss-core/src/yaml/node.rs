//! A value of an experiment, with where it was written.

use super::{InputError, Place};
use crate::{Param, Value};

/// A value in the tree.
#[derive(Clone)]
pub struct Node {
    /// What it is.
    pub kind: Kind,
    /// Where it starts.
    pub place: Place,
}

/// What a node is.
#[derive(Clone)]
pub enum Kind {
    /// Nothing.
    Null,
    /// A flag, a number or a text.
    Scalar(Value),
    /// A list.
    List(Vec<Node>),
    /// A map, in the order in which it was written.
    Map(Vec<Entry>),
}

/// A key of a map, with its value.
#[derive(Clone)]
pub struct Entry {
    /// Its name.
    pub key: String,
    /// Where the key stands.
    pub place: Place,
    /// Its value.
    pub value: Node,
}

impl Node {
    /// The error for a node that is not what `wanted` describes.
    pub fn expected(&self, wanted: &str) -> InputError {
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

    /// Any value that is no list and no map.
    pub fn scalar(&self, wanted: &str) -> Result<&Value, InputError> {
        match &self.kind {
            Kind::Scalar(value) => Ok(value),
            _ => Err(self.expected(wanted)),
        }
    }

    /// A name, which is not empty.
    pub fn text(&self) -> Result<String, InputError> {
        Some(self.scalar("a name")?.to_string())
            .filter(|text| !text.is_empty())
            .ok_or_else(|| self.expected("a name"))
    }

    /// A finite number.
    pub fn number(&self) -> Result<f64, InputError> {
        match self.kind {
            Kind::Scalar(Value::Integer(value)) => Ok(value as f64),
            Kind::Scalar(Value::Number(value)) if value.is_finite() => Ok(value),
            _ => Err(self.expected("a finite number")),
        }
    }

    /// A number above 0.
    pub fn positive(&self) -> Result<f64, InputError> {
        self.number()
            .ok()
            .filter(|&value| value > 0.0)
            .ok_or_else(|| self.expected("a number above 0"))
    }

    /// A whole number in a range.
    pub fn whole(&self, range: std::ops::RangeInclusive<u64>) -> Result<u64, InputError> {
        let value = match self.kind {
            Kind::Scalar(Value::Integer(value)) => u64::try_from(value).ok(),
            Kind::Scalar(Value::Number(value)) if value >= 0.0 && value.fract() == 0.0 => {
                Some(value as u64)
            }
            _ => None,
        };
        let wanted = || format!("a whole number from {} to {}", range.start(), range.end());
        value.filter(|value| range.contains(value)).ok_or_else(|| self.expected(&wanted()))
    }

    /// `true` or `false`.
    pub fn flag(&self) -> Result<bool, InputError> {
        match self.kind {
            Kind::Scalar(Value::Flag(value)) => Ok(value),
            _ => Err(self.expected("true or false")),
        }
    }

    /// The items of a list that is not empty. Anything else stands for a list of one.
    pub fn one_or_more(&self) -> Result<&[Self], InputError> {
        match &self.kind {
            Kind::List(items) if items.is_empty() => {
                Err(self.place.error("this list is empty; give it an item"))
            }
            Kind::List(items) => Ok(items),
            _ => Ok(std::slice::from_ref(self)),
        }
    }

    /// The same for a list that may be empty.
    pub fn zero_or_more(&self) -> &[Self] {
        match &self.kind {
            Kind::Null => &[],
            Kind::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    /// The entries of a map. Nothing at all stands for an empty one.
    pub fn entries(&self) -> Result<&[Entry], InputError> {
        match &self.kind {
            Kind::Map(entries) => Ok(entries),
            Kind::Null => Ok(&[]),
            Kind::List(items) if items.is_empty() => Ok(&[]),
            _ => Err(self.expected("`key: value` pairs")),
        }
    }

    /// The value under a key, if this is a map.
    pub fn get(&self, key: &str) -> Option<&Self> {
        let Kind::Map(entries) = &self.kind else { return None };
        entries.iter().find(|entry| entry.key == key).map(|entry| &entry.value)
    }

    /// The tree as JSON.
    pub fn to_json(&self) -> serde_json::Value {
        match &self.kind {
            Kind::Null => serde_json::Value::Null,
            Kind::Scalar(value) => json_value(value),
            Kind::List(items) => items.iter().map(Self::to_json).collect(),
            Kind::Map(entries) => {
                entries.iter().map(|entry| (entry.key.clone(), entry.value.to_json())).collect()
            }
        }
    }

    /// The way back, for keys that a program writes.
    pub fn from_json(json: &serde_json::Value, place: &Place) -> Self {
        use serde_json::Value as Json;
        let entry = |(key, value): (&String, _)| Entry {
            key: key.clone(),
            place: place.clone(),
            value: Self::from_json(value, place),
        };
        let kind = match json {
            Json::Null => Kind::Null,
            Json::Bool(flag) => Kind::Scalar(Value::Flag(*flag)),
            Json::Number(it) => Kind::Scalar(
                it.as_i64().map_or(Value::Number(it.as_f64().unwrap_or(f64::NAN)), Value::Integer),
            ),
            Json::String(text) => Kind::Scalar(Value::Text(text.clone())),
            Json::Array(items) => {
                Kind::List(items.iter().map(|item| Self::from_json(item, place)).collect())
            }
            Json::Object(entries) => Kind::Map(entries.iter().map(entry).collect()),
        };
        Self { kind, place: place.clone() }
    }
}

/// A parameter's value as it appears in JSON.
pub fn json_value(value: &Value) -> serde_json::Value {
    match *value {
        Value::Flag(value) => value.into(),
        Value::Integer(value) => value.into(),
        Value::Number(value) => value.into(),
        Value::Backend(ref backend) if !backend.1.is_empty() => {
            let settings: serde_json::Value =
                backend.1.iter().map(|(name, value)| (name, json_value(value))).collect();
            [(&backend.0, settings)].into_iter().collect()
        }
        _ => value.to_string().into(),
    }
}

/// Parameters as a JSON object. One that is a backend has all its own under its name.
pub fn json_params(params: &[Param]) -> serde_json::Value {
    let value = |param: &Param| match &param.value {
        Value::Backend(backend) => [(&backend.0, json_params(&param.inner))].into_iter().collect(),
        other => json_value(other),
    };
    params.iter().map(|param| (param.name, value(param))).collect()
}
