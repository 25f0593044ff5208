//! What a parameter can be.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::Query;

/// The value of a parameter.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Value {
    /// `true` or `false`.
    Flag(bool),
    /// A whole number.
    Integer(i64),
    /// Any number.
    Number(f64),
    /// A word.
    Text(String),
    /// The name of a backend, and those of its parameters that are not at their default.
    Backend(Box<(String, Settings)>),
}

impl Value {
    pub(super) fn as_number(&self) -> Option<f64> {
        match *self {
            Self::Integer(value) => Some(value as f64),
            Self::Number(value) => Some(value),
            _ => None,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag(value) => value.fmt(f),
            Self::Integer(value) => value.fmt(f),
            Self::Number(value) if *value == 0.0 || (1e-4..1e9).contains(&value.abs()) => {
                value.fmt(f)
            }
            Self::Number(value) => write!(f, "{value:e}"),
            Self::Text(value) => value.fmt(f),
            Self::Backend(backend) if backend.1.is_empty() => backend.0.fmt(f),
            Self::Backend(backend) => {
                let settings: Vec<String> =
                    backend.1.iter().map(|(name, value)| format!("{name}={value}")).collect();
                write!(f, "{}({})", backend.0, settings.join(","))
            }
        }
    }
}

/// Values by the name of their parameter.
pub type Settings = BTreeMap<String, Value>;

/// The values that a parameter may take.
#[derive(Debug, Clone, PartialEq)]
pub enum Domain {
    /// `true` or `false`.
    Flag,
    /// Whole numbers in a range.
    Integer(RangeInclusive<u32>),
    /// Numbers in a range.
    Number(RangeInclusive<f64>),
    /// One of a few words or numbers.
    Choice(Vec<Value>),
    /// Any backend that answers one of these queries, with parameters of its own.
    Backend(Vec<Query>),
    /// Anything.
    Unchecked,
}

impl Domain {
    /// `value` in the domain's own type, if it belongs.
    pub(super) fn admit(&self, value: &Value) -> Option<Value> {
        match self {
            Self::Unchecked => Some(value.clone()),
            Self::Flag => matches!(value, Value::Flag(_)).then(|| value.clone()),
            Self::Integer(range) => value
                .as_number()
                .filter(|x| {
                    x.fract() == 0.0
                        && (f64::from(*range.start())..=f64::from(*range.end())).contains(x)
                })
                .map(|x| Value::Integer(x as i64)),
            Self::Number(range) => {
                value.as_number().filter(|x| range.contains(x)).map(Value::Number)
            }
            Self::Choice(choices) => {
                choices.iter().find(|choice| choice.to_string() == value.to_string()).cloned()
            }
            Self::Backend(_) => matches!(value, Value::Backend(_)).then(|| value.clone()),
        }
    }
}

impl fmt::Display for Domain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unchecked => write!(f, "any value"),
            Self::Flag => write!(f, "true or false"),
            Self::Integer(range) => {
                write!(f, "a whole number from {} to {}", range.start(), range.end())
            }
            Self::Number(range) => {
                write!(
                    f,
                    "a number from {} to {}",
                    Value::Number(*range.start()),
                    Value::Number(*range.end())
                )
            }
            Self::Choice(choices) => {
                write!(
                    f,
                    "one of {}",
                    choices.iter().map(Value::to_string).collect::<Vec<_>>().join(", ")
                )
            }
            Self::Backend(queries) => {
                let names: Vec<&str> = queries.iter().map(|query| query.name()).collect();
                write!(f, "a backend that answers {}", names.join(" or "))
            }
        }
    }
}
