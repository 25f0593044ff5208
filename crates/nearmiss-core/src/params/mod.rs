//! Typed parameters with defaults.
//!
//! One function both declares its parameters and reads them. Help text, validation, the filled-in
//! defaults and the variants of the conformance suite all come from that one place.

mod inner;
mod value;

use std::ops::RangeInclusive;

pub use self::value::{Domain, Settings, Value};
use crate::registry::Peers;
use crate::{Query, suggest};

/// A declared parameter.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Param {
    /// Its key in an experiment.
    pub name: &'static str,
    /// What it does.
    pub help: &'static str,
    /// What it may be.
    pub domain: Domain,
    /// What it is: the given value, or else the default.
    pub value: Value,
    /// The queries that it bears on, if not all.
    pub queries: Option<&'static [Query]>,
    /// Whether only the queries read it, and the build does not.
    pub query_time: bool,
    /// If the value is a backend, all its parameters.
    pub inner: Vec<Param>,
}

/// A setting that names no parameter, or that its parameter cannot take.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct ParamError {
    /// The key at fault.
    pub name: String,
    /// The fault and its cure.
    pub message: String,
}

/// Declares parameters, and gives their values. A bad value reads as the default, and is reported
/// afterwards.
pub struct Params {
    given: Settings,
    peers: Peers,
    declared: Vec<Param>,
    error: Option<ParamError>,
}

impl Params {
    /// Runs `reader` on some settings. Gives what it made, and the parameters that it declared.
    #[doc(hidden)]
    pub fn read<T>(
        given: &Settings,
        reader: impl FnOnce(&mut Self) -> T,
    ) -> Result<(T, Vec<Param>), ParamError> {
        let mut params = Self {
            given: given.clone(),
            peers: Peers::default(),
            declared: Vec::new(),
            error: None,
        };
        let made = reader(&mut params);
        if let Some((name, _)) = params.given.pop_first() {
            let cure = suggest(&name, params.declared.iter().map(|param| param.name));
            return Err(ParamError {
                message: format!("unknown parameter `{name}`; {cure}"),
                name,
            });
        }
        params.error.map_or(Ok((made, params.declared)), Err)
    }

    /// The parameters that `reader` declares, each at its default.
    #[doc(hidden)]
    pub fn defaults<T>(reader: impl FnOnce(&mut Self) -> T) -> (T, Vec<Param>) {
        let mut params = Self {
            given: Settings::new(),
            peers: Peers::default(),
            declared: Vec::new(),
            error: None,
        };
        (reader(&mut params), params.declared)
    }

    /// Declares parameters that bear on some queries only. A sweep over them adds no trials to the
    /// others.
    pub fn only_for<T>(
        &mut self,
        queries: &'static [Query],
        reader: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let first = self.declared.len();
        let made = reader(self);
        self.declared[first..].iter_mut().for_each(|param| param.queries = Some(queries));
        made
    }

    /// Declares parameters that the build does not read. Trials that differ only in these share one
    /// structure.
    pub fn at_query_time<T>(&mut self, reader: impl FnOnce(&mut Self) -> T) -> T {
        let first = self.declared.len();
        let made = reader(self);
        self.declared[first..].iter_mut().for_each(|param| param.query_time = true);
        made
    }

    /// A switch.
    pub fn flag(&mut self, name: &'static str, default: bool, help: &'static str) -> bool {
        self.declare(name, help, Domain::Flag, Value::Flag(default)) == Value::Flag(true)
    }

    /// A whole number.
    pub fn integer(
        &mut self,
        name: &'static str,
        default: u32,
        range: RangeInclusive<u32>,
        help: &'static str,
    ) -> u32 {
        let value =
            self.declare(name, help, Domain::Integer(range), Value::Integer(default.into()));
        value.as_number().map_or(default, |x| x as u32)
    }

    /// A number.
    pub fn number(
        &mut self,
        name: &'static str,
        default: f64,
        range: RangeInclusive<f64>,
        help: &'static str,
    ) -> f64 {
        self.declare(name, help, Domain::Number(range), Value::Number(default))
            .as_number()
            .unwrap_or(default)
    }

    /// One of a few alternatives, each under its label. A label of digits is stored as a number.
    ///
    /// # Panics
    /// If `default` is not among the `choices`.
    pub fn choice<T: Copy + PartialEq>(
        &mut self,
        name: &'static str,
        default: T,
        choices: &[(&str, T)],
        help: &'static str,
    ) -> T {
        let labels: Vec<Value> = choices
            .iter()
            .map(|&(label, _)| label.parse().map_or(Value::Text(label.into()), Value::Integer))
            .collect();
        let usual = choices
            .iter()
            .position(|choice| choice.1 == default)
            .expect("the default is one of the choices");
        let value = self.declare(name, help, Domain::Choice(labels.clone()), labels[usual].clone());
        labels.iter().position(|label| *label == value).map_or(default, |index| choices[index].1)
    }

    /// A parameter of a backend that is not there to tell what it may be.
    #[doc(hidden)]
    pub fn unchecked(&mut self, name: &'static str) {
        self.declare(name, "", Domain::Unchecked, Value::Text("default".into()));
    }

    fn declare(
        &mut self,
        name: &'static str,
        help: &'static str,
        domain: Domain,
        default: Value,
    ) -> Value {
        let admitted = self.given.remove(name).and_then(|given| {
            let admitted = domain.admit(&given);
            if admitted.is_none() && self.error.is_none() {
                let message = match (&domain, &given) {
                    (Domain::Choice(choices), Value::Text(word)) => {
                        let words: Vec<String> = choices.iter().map(Value::to_string).collect();
                        format!(
                            "`{name}` cannot be `{word}`; {}",
                            suggest(word, words.iter().map(String::as_str))
                        )
                    }
                    (_, Value::Text(text)) if text.parse::<f64>().is_ok() => {
                        format!(
                            "`{name}` must be {domain}, not the text \"{text}\"; write a \
                            number without quotes"
                        )
                    }
                    _ => format!("`{name}` must be {domain}, not `{given}`"),
                };
                self.error = Some(ParamError { name: name.to_owned(), message });
            }
            admitted
        });
        let value = admitted.unwrap_or(default);
        let (queries, inner) = (None, Vec::new());
        self.declared.push(Param {
            name,
            help,
            domain,
            value: value.clone(),
            queries,
            query_time: false,
            inner,
        });
        value
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(settings: &[(&str, Value)]) -> Result<(u32, f64, u8), ParamError> {
        let settings =
            settings.iter().map(|(name, value)| (name.to_string(), value.clone())).collect();
        let reader = |params: &mut Params| {
            let leaf_size = params.integer("leaf_size", 2, 1..=64, "");
            (
                leaf_size,
                params.number("error", 0.5, 0.0..=1.0, ""),
                params.choice("k", 6, &[("6", 6), ("18", 18)], ""),
            )
        };
        Params::read(&settings, reader).map(|(made, _)| made)
    }

    #[test]
    fn what_is_not_given_takes_its_default() {
        assert_eq!(read(&[("k", Value::Integer(18))]), Ok((2, 0.5, 18)));
    }

    #[test]
    fn whole_numbers_pass_in_either_type() {
        assert_eq!(
            read(&[("leaf_size", Value::Number(8.0)), ("error", Value::Integer(1))]),
            Ok((8, 1.0, 6))
        );
    }

    #[test]
    fn a_misspelt_name_gets_the_nearest() {
        let error = read(&[("leafsize", Value::Integer(4))]).unwrap_err();
        assert_eq!(error.name, "leafsize");
        assert!(error.message.contains("did you mean `leaf_size`?"), "{error}");
    }

    #[test]
    fn a_value_outside_its_domain_is_refused() {
        for (name, value, cure) in [
            ("leaf_size", Value::Number(1.5), "a whole number from 1 to 64"),
            ("error", Value::Number(f64::NAN), "a number from 0 to 1"),
            ("k", Value::Integer(7), "one of 6, 18"),
        ] {
            assert!(read(&[(name, value)]).unwrap_err().message.contains(cure));
        }
    }
}
