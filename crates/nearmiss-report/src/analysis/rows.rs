//! The results as rows of names and values, for an experiment's own figures and claims.

use nearmiss_results::{BANDS, ErrorKind, Facts, Filter, Manifest, Status, TrialRow, admits};
use serde_json::Value;

use super::Pooled;
use crate::units;

/// The finished trials, with their seeds pooled. If any of `names` is a gap or a speed, a row for
/// each of those.
pub(crate) fn rows<'a>(
    pooled: &Pooled,
    manifest: &Manifest,
    names: impl IntoIterator<Item = &'a String>,
) -> Vec<Facts> {
    let band = names.into_iter().find(|name| BANDS.contains(&name.as_str()));
    let bands = super::block::by_trial(&pooled.gaps, |row| &row.trial);
    let mut rows = Vec::new();
    for (row, _) in pooled.trials.iter().filter(|(row, _)| row.status == Status::Ok) {
        let start = rows.len();
        match band {
            None => rows.push(row.facts(None)),
            Some(name)
                if (name == "speed") != (manifest.query(&row.query).error == ErrorKind::Time) => {}
            Some(name) => rows.extend(
                bands
                    .get(row.trial.as_str())
                    .into_iter()
                    .flatten()
                    .map(|own| row.facts(Some((name, own)))),
            ),
        }
        rows[start..].iter_mut().for_each(|facts| add_family(facts, manifest));
    }
    rows
}

/// The trials that have no result, of those that a filter means and that take part.
pub(crate) fn unfinished<'a>(
    pooled: &'a Pooled,
    filter: &Filter,
    takes_part: impl Fn(&Facts) -> bool,
) -> Vec<&'a TrialRow> {
    let mut filter = filter.clone();
    filter.retain(|name, _| !BANDS.contains(&name.as_str()));
    let is_meant = |row: &&TrialRow| {
        let mut facts = row.facts(None);
        add_family(&mut facts, &pooled.manifest);
        admits(&filter, &facts) && takes_part(&facts)
    };
    pooled
        .trials
        .iter()
        .map(|(row, _)| -> &TrialRow { row })
        .filter(|row| row.status != Status::Ok)
        .filter(is_meant)
        .collect()
}

fn add_family(facts: &mut Facts, manifest: &Manifest) {
    let record = manifest.backends.iter().find(|record| facts["backend"] == record.name.as_str());
    facts.insert("family".into(), record.map(|record| record.family.as_str()).into());
}

pub(crate) fn number(facts: &Facts, name: &str) -> Option<f64> {
    facts.get(name)?.as_f64().filter(|value| value.is_finite())
}

/// Where a column has one. A single pass has none.
pub(crate) fn interval(facts: &Facts, name: &str) -> Option<(f64, f64)> {
    let ends = super::interval(
        number(facts, &format!("{name}_low")),
        number(facts, &format!("{name}_high")),
    );
    ends.filter(|_| name != "mean_us" || number(facts, "repeats") != Some(1.0))
}

pub(crate) fn select<'a>(rows: &'a [Facts], filter: &Filter) -> Vec<&'a Facts> {
    rows.iter().filter(|facts| admits(filter, facts)).collect()
}

/// A value as text. Nothing is empty.
pub(crate) fn spell(value: Option<&Value>) -> String {
    match value {
        None | Some(Value::Null) => String::new(),
        Some(Value::String(text)) => text.clone(),
        Some(other) => {
            other.as_f64().map_or_else(|| other.to_string(), |number| number.to_string())
        }
    }
}

/// Whether `key`, as the rows have it with any prefix, is what a user means by `name`.
pub(crate) fn is_named(key: &str, name: &str) -> bool {
    let bare = key.strip_prefix("params.").or(key.strip_prefix("scene_params."));
    let of_scene = key.starts_with("scene_params.")
        && ["triangles", "triangles_a", "triangles_b"].contains(&name)
        && key.ends_with("triangles");
    key == name
        || bare == Some(name)
        || of_scene
        || name == "label" && (key == "backend" || key.starts_with("params."))
        || name == "family" && key == "backend"
        || name == "scene" && key.starts_with("scene_")
}

/// The names of all that was chosen for a row, and not measured.
pub(crate) fn choices(facts: &Facts) -> impl Iterator<Item = &String> {
    let is_chosen = |key: &&String| {
        ["scene_group", "query", "backend", "threads"].contains(&key.as_str())
            || BANDS.contains(&key.as_str())
            || key.starts_with("params.")
            || key.starts_with("scene_params.")
    };
    facts.keys().filter(is_chosen)
}

/// A column in words, with its unit, and the factor from its values to that unit.
pub(crate) fn quantity(name: &str) -> (String, f64) {
    let known = match name {
        "mean_us" => "Time per sample (µs)",
        "build_ms" => "Build time (ms)",
        "memory_bytes" => return ("Memory (MB)".into(), 1e-6),
        "error_rate" => return ("Wrong samples (%)".into(), 100.0),
        "scaled_error" => return ("Error (% of best constant answer’s)".into(), 100.0),
        "false_negatives" => "Misses",
        "false_positives" => "False hits",
        "volume_tests" => "Volume tests per sample",
        "ns_per_volume_test" => "Time of one volume test (ns)",
        "support_calls" => "Support calls per sample",
        "iterations" => "Iterations per sample",
        "triangles_a" => "Triangles of mesh A",
        "triangles_b" => "Triangles of mesh B",
        "triangles" => "Triangles of both meshes",
        "triangle_tests" => "Triangle tests per sample",
        "gap" => "Gap (fraction of diagonal; negative: pushed in)",
        "speed" => "Speed (smaller diagonals a step)",
        _ => "",
    };
    let suffixes = [
        ("_us", " time (µs)", 1.0),
        ("_deg", " error (degrees)", 1.0),
        ("_s", " (s)", 1.0),
        ("_rate", " rate (%)", 100.0),
        ("_abs_error", " error (%)", 100.0),
        ("_error", " error (%)", 100.0),
    ];
    let is_measured =
        ["mean", "max", "median", "p9", "update", "query", "miss", "false", "diverged"]
            .iter()
            .any(|start| name.starts_with(start));
    let split = suffixes
        .iter()
        .filter(|_| is_measured)
        .find_map(|&(suffix, unit, factor)| Some((name.strip_suffix(suffix)?, unit, factor)));
    match split {
        _ if !known.is_empty() => (known.into(), 1.0),
        Some((stem, unit, factor)) => {
            (stem[..1].to_uppercase() + &stem[1..].replace('_', " ") + unit, factor)
        }
        None => (name.trim_start_matches("scene_").trim_start_matches("params.").into(), 1.0),
    }
}

/// A column's value with its unit.
pub(crate) fn amount(name: &str, value: f64) -> String {
    match name {
        "memory_bytes" => units::bytes(value),
        "ns_per_volume_test" => units::microseconds(value / 1e3),
        _ if name.ends_with("_deg") => units::number(value) + "°",
        _ if name.ends_with("_us") => units::microseconds(value),
        _ if name.ends_with("_ms") => units::milliseconds(value),
        _ if quantity(name).1 == 100.0
            || ["recall", "precision"].contains(&name)
            || name.contains("_rate_") =>
        {
            units::percent(value)
        }
        _ if value.fract() == 0.0 && (0.0..1e6).contains(&value) => units::integer(value as u64),
        _ => units::count(value),
    }
}
