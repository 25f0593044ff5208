//! Lengths in real units: a scene's `unit`, and values such as `0.5 mm`.

use nearmiss_results::quantities::{self, LENGTHS};

use super::{Fields, Form, InputError, Key, Kind, Node};
use crate::Value;

/// A key of every scene.
pub const UNIT: Key = Key::new(
    "unit",
    Form::Word(|| LENGTHS.iter().map(|(name, _)| *name).collect()),
    "What 1 is in its coordinates. Lengths may then be written as `0.5 mm`, and are reported so",
);

/// The factor from a table's unit, of so many metres, to its scene's. `None` unless both are known.
pub(crate) fn conversion(metres: Option<f64>, unit: Option<&str>) -> Option<f64> {
    Some(metres? / quantities::size_of_unit(unit?, LENGTHS)?)
}

impl Node {
    /// Where it is a length with a unit, that length in the scene's `unit`.
    pub(crate) fn real_length(&self, unit: Option<&str>) -> Result<Option<f64>, InputError> {
        let Kind::Scalar(Value::Text(text)) = &self.kind else { return Ok(None) };
        let size = unit.and_then(|unit| quantities::size_of_unit(unit, LENGTHS));
        match (quantities::parse(text, LENGTHS, size.unwrap_or(1.0)), size) {
            (Some(length), Some(_)) => Ok(Some(length)),
            (Some(_), None) => Err(self.place.error(format!(
                "`{text}` needs the unit of the scene's files; add one such as `unit: mm` to the \
                 scene"
            ))),
            (None, _) => Err(self.expected(&format!(
                "a number, alone or with one of {}",
                quantities::names(LENGTHS)
            ))),
        }
    }

    /// A length in the scene's `unit`, written with a unit or without.
    pub(crate) fn length(&self, unit: Option<&str>) -> Result<f64, InputError> {
        self.real_length(unit)?.map_or_else(|| self.number(), Ok)
    }
}

impl Fields<'_> {
    /// A number of a scene, which may have a unit if its key says so. `usual` is the unit of a
    /// scene that names none.
    pub(crate) fn length(&self, key: &Key, usual: Option<&'static str>) -> Result<f64, InputError> {
        let takes_units = key.form.parts().iter().any(|part| matches!(part, Form::WithUnit(_)));
        self.or_default(key, |node| match takes_units {
            true => {
                let kind = Kind::Scalar(Value::Number(node.length(self.word(&UNIT)?.or(usual))?));
                key.number(&Node { kind, place: node.place.clone() })
            }
            false => key.number(node),
        })
    }
}
