//! `require`: bounds on columns of `summary.csv`.

use nearmiss_core::yaml::{Entry, Form, InputError, Key, Kind, Map, Node};
use nearmiss_core::{Query, Registry, Value, suggest};
use nearmiss_results::quantities::{self, BYTES, LENGTHS, SHARES, TIMES, Units};
use nearmiss_results::{Better, ErrorKind, QueryDescription, Requirement, Unit};

use crate::scenes::SceneSpec;

const AMOUNT: Form = Form::Either(&[Form::Number, Form::WithUnit("1 ms")]);
const AT_LEAST: Key =
    Key::required("at_least", AMOUNT, "0.99", "The least value, for a column such as `recall`");

pub(crate) const REQUIRE: Key = Key::new(
    "require",
    Form::ByName(&Form::Either(&[AMOUNT, Form::Map(|| Map::new("least", [AT_LEAST]))])),
    "Columns of summary.csv, each with its greatest value. The report names the fastest trial \
     within them",
);

/// Those of every query that are numbers, and tell of the backend.
const COLUMNS: &str = "mean_us mean_us_low mean_us_high median_us p99_us max_us update_us query_us \
    build_ms memory_bytes false_negatives false_positives wrong_samples error_rate error_rate_low \
    error_rate_high miss_rate miss_rate_low miss_rate_high false_hit_rate false_hit_rate_low \
    false_hit_rate_high scaled_error volume_tests triangle_tests support_calls iterations \
    break_even_queries threads";

/// Whether a query has a column.
pub(crate) fn measures(query: &QueryDescription, column: &str) -> bool {
    COLUMNS.split(' ').chain(query.scores.iter().map(|score| &*score.name)).any(|it| it == column)
}

pub(crate) fn read(
    map: &Node,
    queries: &[Query],
    scenes: &[SceneSpec],
    registry: &Registry,
) -> Result<Vec<Requirement>, InputError> {
    let mut asked = registry.descriptions();
    asked.retain(|it| queries.iter().any(|query| query.name() == it.name));
    map.entries()?.iter().map(|entry| requirement(entry, &asked, scenes)).collect()
}

fn requirement(
    Entry { key, place, value }: &Entry,
    asked: &[QueryDescription],
    scenes: &[SceneSpec],
) -> Result<Requirement, InputError> {
    let scores = || asked.iter().flat_map(|query| &query.scores);
    let known = || COLUMNS.split(' ').chain(scores().map(|score| &*score.name));
    if !asked.iter().any(|query| measures(query, key)) {
        return Err(
            place.error(format!("these queries measure no `{key}`; {}", suggest(key, known())))
        );
    }
    let is_least = matches!(value.kind, Kind::Map(_));
    let amount = if is_least { REQUIRE.map(value)?.require(&AT_LEAST)? } else { value };
    let plain = |bound| Requirement { column: key.clone(), bound, is_least, in_metres: false };
    if !is_least && scores().any(|score| score.name == *key && score.better == Better::Higher) {
        return Err(value.place.error(format!(
            "more `{key}` is better, but this is a greatest value; write `{key}: {{at_least: …}}`"
        )));
    }
    let Kind::Scalar(Value::Text(text)) = &amount.kind else {
        let is_rate = key.contains("_rate") || ["recall", "precision"].contains(&key.as_str());
        return match amount.number()? {
            bound if is_rate && bound > 1.0 => {
                Err(amount.place.error(format!("a rate is at most 1; write `{bound}%`")))
            }
            bound => Ok(plain(bound)),
        };
    };
    let is_length = key.ends_with("_abs_error")
        && asked.iter().any(|it| it.error == ErrorKind::Size && it.error_unit == "diagonal");
    if let Some(metres) = quantities::parse(text, LENGTHS, 1.0).filter(|_| is_length) {
        return match scenes.iter().find(|scene| scene.unit.is_none()) {
            Some(scene) => Err(amount.place.error(format!(
                "`{text}` needs the unit of the scene `{}`; add one such as `unit: mm` to it",
                scene.group
            ))),
            None => Ok(Requirement { in_metres: true, ..plain(metres) }),
        };
    }
    let is_share = key.contains("_rate")
        || key == "scaled_error"
        || scores().any(|score| score.name == *key && score.unit == Unit::Share);
    let (units, own): (Units, _) = match key.as_str() {
        "memory_bytes" => (BYTES, 1.0),
        "build_ms" => (TIMES, 1e3),
        _ if key.contains("_us") => (TIMES, 1.0),
        _ if is_share => (SHARES, 1.0),
        _ => return Err(amount.expected("a number")),
    };
    let lengths =
        if is_length { format!(", {}", quantities::names(LENGTHS)) } else { String::new() };
    quantities::parse(text, units, own).map(plain).ok_or_else(|| {
        amount.expected(&format!(
            "a number, alone or with one of {}{lengths}",
            quantities::names(units)
        ))
    })
}
