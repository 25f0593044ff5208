//! What an experiment asks of its report: figures of its own, and claims to be judged.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{BandRow, TrialRow};

/// A result row as names and values: its columns, its parameters, and its scene's swept values.
pub type Facts = Map<String, Value>;

/// For each name, the values that a row may have.
pub type Filter = BTreeMap<String, Vec<Value>>;

/// The names that make a request one about the rows of `gaps.csv` or `speeds.csv`.
pub const BANDS: [&str; 2] = ["gap", "speed"];

/// An item of `figures`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct FigureRequest {
    /// May be empty.
    pub title: String,
    /// The names of what runs across, and up.
    pub axes: [String; 2],
    /// Whether each is linear.
    pub linear: [bool; 2],
    /// What tells the curves apart.
    pub series: Vec<String>,
    /// What gets a figure for each value.
    pub facet: Vec<String>,
    /// The rows that are shown.
    pub filter: Filter,
}

/// An item of `claims`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Claim {
    /// What is said.
    pub statement: String,
    /// What must be so if it is true.
    pub tests: Vec<Test>,
    /// What shows it.
    pub figure: Option<FigureRequest>,
}

/// One criterion of a claim.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Test {
    /// The name of what is measured.
    pub of: String,
    /// The rows that are judged.
    pub filter: Filter,
    /// What each must meet.
    pub rule: Rule,
    /// Whether the value must be the lower one, or fall.
    pub lower: bool,
    /// By what factor.
    pub by: f64,
    /// The rows on which it must fail, to show that it can. Empty if it has none.
    #[serde(default, skip_serializing_if = "Filter::is_empty")]
    pub control: Filter,
}

impl Claim {
    /// Those of its tests. Their rows are no part of any verdict.
    pub fn controls(&self) -> Vec<&Filter> {
        self.tests.iter().map(|test| &test.control).filter(|it| !it.is_empty()).collect()
    }
}

impl Test {
    /// The same test of its control's rows, if it has a control.
    pub fn on_its_control(&self) -> Option<Self> {
        let filter = self.filter.clone().into_iter().chain(self.control.clone()).collect();
        (!self.control.is_empty()).then(|| Self { filter, ..self.clone() })
    }
}

/// What a value is set against.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Rule {
    /// A number, which it may equal.
    Bound(f64),
    /// The rows that differ from its own in this alone; with a name, those of them that are no
    /// greater in that.
    Rivals(Filter, Option<String>),
    /// Itself, as this grows.
    Trend(String),
}

impl TrialRow {
    /// All that a request can name. A parameter or a swept value has its prefix, and is also there
    /// without if that is free.
    pub fn facts(&self, band: Option<(&str, &BandRow)>) -> Facts {
        let as_map = |value: serde_json::Result<Value>| {
            if let Ok(Value::Object(map)) = value { map } else { Map::new() }
        };
        let mut facts = as_map(serde_json::to_value(self));
        // JSON has no infinity, and an empty value would keep the worst row out of a claim.
        let as_json =
            |value: f64| if value == f64::INFINITY { "inf".into() } else { Value::from(value) };
        facts.extend(self.scaled_error.map(|error| ("scaled_error".into(), as_json(error))));
        facts.extend(self.scores.iter().map(|(name, &value)| (name.clone(), as_json(value))));
        facts.insert("triangles".into(), (self.triangles_a + self.triangles_b).into());
        if let Some((name, band)) = band {
            let mut own = as_map(serde_json::to_value(band));
            own.insert(
                "error_rate".into(),
                (band.wrong_samples as f64 / band.samples as f64).into(),
            );
            own.shift_remove("gap");
            // A trial that counted nothing has no counts in any band, whatever that holds.
            own.retain(|name, _| self.volume_tests.is_some() || !name.ends_with("_tests"));
            own.insert(name.into(), band.level.into());
            // The trial's intervals are not those of one band.
            facts.retain(|name, _| !name.ends_with("_low") && !name.ends_with("_high"));
            facts.extend(own);
        }
        // A query's time is that of its volume tests only if it hardly ever reaches a triangle.
        let [time, tests, triangles] = ["mean_us", "volume_tests", "triangle_tests"]
            .map(|name| facts.get(name).and_then(Value::as_f64));
        let tests = tests.filter(|tests| triangles.unwrap_or(0.0) <= tests / 1000.0);
        facts.insert(
            "ns_per_volume_test".into(),
            time.zip(tests).map(|(time, tests)| 1e3 * time / tests).into(),
        );
        for (prefix, json) in [("params", &self.params), ("scene_params", &self.scene_params)] {
            for (name, value) in as_map(serde_json::from_str(json)) {
                // A backend that is a parameter goes by its name.
                let inner = value
                    .as_object()
                    .filter(|_| prefix == "params")
                    .and_then(|it| it.keys().next());
                let value = inner.map_or(value.clone(), |name| name.as_str().into());
                facts.insert(format!("{prefix}.{name}"), value.clone());
                facts.entry(name).or_insert(value);
            }
        }
        facts
    }
}

/// Whether a row has one of the values under each name. A scene answers to the name of its sweep
/// too.
pub fn admits(filter: &Filter, facts: &Facts) -> bool {
    filter.iter().all(|(name, values)| {
        let own =
            facts.get(name).into_iter().chain(facts.get("scene_group").filter(|_| name == "scene"));
        own.into_iter().any(|own| values.iter().any(|value| same_value(own, value)))
    })
}

/// Equality in which 2 is 2.0.
pub fn same_value(one: &Value, other: &Value) -> bool {
    one.as_f64().zip(other.as_f64()).map_or_else(|| one == other, |(one, other)| one == other)
}
