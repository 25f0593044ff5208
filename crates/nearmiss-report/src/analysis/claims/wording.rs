//! A test's cases in words: where it holds, where it does not, and by how much.

use nearmiss_results::{Facts, Filter, Rule, Test};
use serde::Serialize;

use super::cases::{Case, Tried};
use super::decide::{Basis, MARGIN, Outcome};
use crate::analysis::group_by;
use crate::analysis::rows::{amount, quantity, spell};
use crate::units;

/// A sentence names no more groups of cases than this. The table has them all.
const MOST_NAMED: usize = 4;

/// A row of the table of cases.
#[derive(Serialize)]
pub(crate) struct CaseRow {
    pub case: String,
    pub is_control: bool,
    pub value: String,
    pub compared_with: String,
    pub basis: String,
    pub outcome: &'static str,
}

pub(super) fn capitalised(text: &str) -> String {
    text.chars().take(1).flat_map(char::to_uppercase).chain(text.chars().skip(1)).collect()
}

fn listed(items: &[String]) -> String {
    match items {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => items.concat(),
    }
}

fn noun(column: &str) -> String {
    let known = match column {
        "error_rate" => "error rate",
        "false_hit_rate" => "false-hit rate",
        "wrong_samples" => "number of wrong samples",
        "false_negatives" => "number of misses",
        "false_positives" => "number of false hits",
        "scaled_error" => "scaled error",
        "p99_abs_error" => "99th percentile of the error",
        "mean_abs_error" => "mean error",
        "ns_per_volume_test" => "time of one volume test",
        "volume_tests" | "triangle_tests" | "support_calls" | "iterations" => {
            return format!("number of {}", column.replace('_', " "));
        }
        _ => return quantity(column).0.split(" (").next().unwrap_or_default().to_lowercase(),
    };
    known.into()
}

/// One choice with some of its values, to follow a noun or a verb.
fn phrase(key: &str, values: &[String]) -> String {
    let values = listed(values);
    match key.trim_start_matches("scene_params.").trim_start_matches("params.") {
        "backend" | "label" => format!("for {values}"),
        "family" => format!("for the {values} family"),
        "scene" | "scene_group" => format!("on {values}"),
        "query" => format!("in {values} queries"),
        name => format!("with {name} {values}"),
    }
}

/// Each phrase has a space before it.
fn phrases(filter: &Filter) -> String {
    let rank = |key: &str| ["scene", "query"].iter().position(|it| *it == key);
    let mut parts = Vec::from_iter(filter);
    parts.sort_by_key(|(key, _)| (rank(key), !["backend", "label", "family"].contains(&&key[..])));
    let spelled = |values: &[_]| Vec::from_iter(values.iter().map(|it| spell(Some(it))));
    parts.iter().map(|(key, values)| format!(" {}", phrase(key, &spelled(values)))).collect()
}

/// What the test asserts, or its denial.
fn assertion(test: &Test, cases: &[Case], holds: bool) -> String {
    let (side, not) = (usize::from(test.lower), if holds { "" } else { " not" });
    let predicate = match &test.rule {
        Rule::Bound(bound) => {
            let words = if holds { ["at least", "at most"] } else { ["below", "above"] };
            format!("is {} {}", words[side], amount(&test.of, *bound))
        }
        Rule::Rivals(rivals, at_equal) => format!(
            "is{not}{} {} than{}{}",
            if test.by > 1.0 { format!(" at least {} times", test.by) } else { String::new() },
            ["higher", "lower"][side],
            phrases(rivals),
            at_equal.as_ref().map_or(String::new(), |it| format!(" at no greater {}", noun(it)))
        ),
        Rule::Trend(name) => {
            let spans = group_by(cases.iter().filter(|it| !it.is_turn), |it| span(it));
            format!(
                "{}{} as {name} {}",
                if holds { ["rises", "falls"] } else { ["does not rise", "does not fall"] }[side],
                if test.by > 1.0 { format!(" at least {}-fold", test.by) } else { String::new() },
                if let [only] = &spans[..] {
                    format!("goes{}", span(only[0]))
                } else {
                    "grows".into()
                }
            )
        }
    };
    format!("the {}{} {predicate}", noun(&test.of), phrases(&test.filter))
}

fn span(case: &Case) -> String {
    case.span.map_or(String::new(), |[from, to]| format!(" from {from} to {to}"))
}

/// The choices that tell the cases apart, the scene last. A parameter counts only if it varies
/// within one backend, and a swept value within one scene.
fn telling(cases: &[Case]) -> Vec<&str> {
    let varies = |key: &str| {
        let within = match key.split_once('.') {
            Some(("params", _)) => "backend",
            Some(_) => "scene_group",
            None => "",
        };
        let groups = group_by(cases, |case| spell(case.choices.get(within)));
        groups.iter().any(|all| all.iter().any(|it| it.choices.get(key) != all[0].choices.get(key)))
    };
    let keys = group_by(cases.iter().flat_map(|case| case.choices.keys()), |&key| key);
    let mut keys: Vec<&str> =
        keys.iter().map(|it| it[0].as_str()).filter(|key| varies(key)).collect();
    keys.sort_by_key(|key| (key.starts_with("scene"), *key != "backend" && *key != "scene_group"));
    keys
}

fn name(choices: &Facts, keys: &[&str]) -> String {
    let part = |&key: &&str| Some(format!(" {}", phrase(key, &[spell(Some(choices.get(key)?))])));
    keys.iter().filter_map(part).collect()
}

/// Names some of the cases, in as few words as tell them from the others. It has a space before it.
fn place(some: &[&Case], all: &[Case]) -> String {
    let (keys, wholes) = (telling(all), Vec::from_iter(all.iter().filter(|it| !it.is_turn)));
    if some.len() == wholes.len() {
        let noun = if keys == ["scene_group"] { ["on", "scenes"] } else { ["in", "cases"] };
        return match some.len() {
            1 => String::new(),
            2 => format!(" {} both {}", noun[0], noun[1]),
            count => format!(" {} all {count} {}", noun[0], noun[1]),
        };
    }
    let (mut rest, mut parts, mut counts) = (some.to_vec(), Vec::new(), Vec::new());
    // First the values of one choice for which every case is among them, such as a whole backend.
    for &key in &keys {
        let value = |case: &Case| case.choices.get(key).map(|it| spell(Some(it)));
        let count = |cases: &[&Case], own| cases.iter().filter(|it| value(it) == own).count();
        let values = group_by(rest.iter().filter_map(|it| value(it)), String::clone);
        let is_whole =
            |it: &String| count(some, Some(it.clone())) == count(&wholes, Some(it.clone()));
        let values = Vec::from_iter(
            values.iter().map(|it| it[0].clone()).filter(is_whole).take(2 * MOST_NAMED),
        );
        let before = rest.len();
        rest.retain(|it| value(it).is_none_or(|own| !values.contains(&own)));
        if !values.is_empty() {
            parts.push(phrase(key, &values));
            counts.push(before - rest.len());
        }
    }
    // Then those that differ in the last choice alone.
    if let Some((&last, others)) = keys.split_last() {
        for group in group_by(rest, |case| name(&case.choices, others)) {
            let values = Vec::from_iter(
                group.iter().filter_map(|it| it.choices.get(last)).map(|it| spell(Some(it))),
            );
            let own = if values.is_empty() { String::new() } else { phrase(last, &values) };
            parts.push(format!("{} {own}", name(&group[0].choices, others)).trim().into());
            counts.push(group.len());
        }
    }
    if parts.len() > MOST_NAMED {
        parts.truncate(MOST_NAMED - 1);
        parts.push(format!("in {} more cases", counts[MOST_NAMED - 1..].iter().sum::<usize>()));
    }
    format!(" {}", listed(&parts))
}

/// The range of the cases' values, or of their ratios.
fn effect(test: &Test, cases: &[&Case]) -> String {
    let ends = |of: fn([f64; 2]) -> f64| {
        let all = cases.iter().map(|case| of(case.comparison.values));
        [all.clone().fold(f64::INFINITY, f64::min), all.fold(f64::NEG_INFINITY, f64::max)]
    };
    let range = |[from, to]: [String; 2]| if from == to { from } else { format!("{from} to {to}") };
    let amounts = |of| range(ends(of).map(|it| amount(&test.of, it)));
    let factor = |ratio: f64| units::with_digits(ratio, if ratio < 1.1 { 3 } else { 2 });
    let has_ratios =
        cases.iter().flat_map(|it| it.comparison.values).all(|it| it.is_finite() && it > 0.0);
    match (&test.rule, ends(|[own, other]| own / other)) {
        (Rule::Bound(_), _) => amounts(|it| it[0]),
        (Rule::Trend(_), _) if !has_ratios => {
            format!("first {}, then {}", amounts(|it| it[1]), amounts(|it| it[0]))
        }
        _ if !has_ratios => format!("{} against {}", amounts(|it| it[0]), amounts(|it| it[1])),
        (_, [1.0, 1.0]) => "no difference".into(),
        (_, [least, most]) if most <= 1.0 => {
            format!("{} times lower", range([most, least].map(|it| factor(it.recip()))))
        }
        (_, [least, most]) if least >= 1.0 => {
            format!("{} times higher", range([least, most].map(factor)))
        }
        (_, [least, most]) => {
            format!("{} times lower to {} times higher", factor(least.recip()), factor(most))
        }
    }
}

/// Without its capital and its full stop.
pub(super) fn sentence(test: &Test, cases: &[Case]) -> String {
    let [supporting, against, undecided] =
        [Outcome::Supports, Outcome::Contradicts, Outcome::Undecided].map(|outcome| {
            let own =
                Vec::from_iter(cases.iter().filter(|it| !it.is_turn && it.outcome == outcome));
            (!own.is_empty()).then(|| format!("{} ({})", place(&own, cases), effect(test, &own)))
        });
    let mut text = match (&supporting, &against, &undecided) {
        (Some(own), Some(against), _) => {
            format!("{}{own}, but not{against}", assertion(test, cases, true))
        }
        (Some(own), None, _) => assertion(test, cases, true) + own,
        (None, Some(against), _) => assertion(test, cases, false) + against,
        (None, None, Some(all)) => {
            return format!("the data cannot tell whether {}{all}", assertion(test, cases, true));
        }
        (None, None, None) => {
            return format!("nothing was measured on whether {}", assertion(test, cases, true));
        }
    };
    let (turns, keys) = (Vec::from_iter(cases.iter().filter(|it| it.is_turn)), telling(cases));
    if !turns.is_empty() {
        let each = turns
            .iter()
            .take(MOST_NAMED)
            .map(|it| format!("{}{}", span(it), name(&it.choices, &keys)).trim().into());
        let more = (turns.len() > MOST_NAMED)
            .then(|| format!("on {} more", units::counted(turns.len() - MOST_NAMED, "step")));
        let all = listed(&Vec::from_iter(each.chain(more)));
        text += &format!(
            "; it {} again {all} ({})",
            if test.lower { "rises" } else { "falls" },
            effect(test, &turns)
        );
    }
    text + &undecided.map_or(String::new(), |it| format!("; it is undecided{it}"))
}

pub(super) fn caveats(test: &Test, Tried { cases, alone, failed, refusal }: &Tried) -> String {
    let unit = if matches!(test.rule, Rule::Trend(_)) { "curve" } else { "row" };
    let is_bare = cases.iter().any(|case| matches!(case.comparison.basis, Basis::Margin(_)));
    let all = [
        (*failed > 0)
            .then(|| format!("Not judged: {} that failed.", units::counted(*failed, "trial"))),
        (*alone > 0).then(|| {
            format!("Not judged: {} with nothing to compare.", units::counted(*alone, unit))
        }),
        is_bare.then(|| {
            format!(
                "These times have no interval, so they decide only by a further factor of {MARGIN}."
            )
        }),
        refusal.as_ref().filter(|_| cases.is_empty()).map(|reason| format!("{reason}.")),
    ];
    Vec::from_iter(all.into_iter().flatten()).join(" ")
}

pub(super) fn table(test: &Test, cases: &[Case], is_control: bool) -> Vec<CaseRow> {
    let mut keys = telling(cases);
    ["backend", "scene_group"].into_iter().enumerate().for_each(|(at, key)| {
        if !keys.contains(&key) {
            keys.insert(at * keys.len(), key);
        }
    });
    let row = |case: &Case| {
        let [value, other] = case.comparison.values.map(|it| amount(&test.of, it));
        let own = name(&case.choices, &keys) + &span(case);
        CaseRow {
            case: own.trim_start_matches(" for ").trim().into(),
            is_control,
            value,
            compared_with: case
                .rival
                .as_ref()
                .map_or(other.clone(), |it| format!("{other} ({it})")),
            basis: match case.comparison.basis {
                Basis::Paired(chance) => format!("paired test, {}", units::p_value(chance)),
                Basis::Unpaired(chance) => format!("unpaired test, {}", units::p_value(chance)),
                Basis::Interval(_) => "95% interval".into(),
                Basis::Margin(_) => format!("margin of {MARGIN}"),
                Basis::Value => "the values".into(),
            },
            outcome: match case.outcome {
                Outcome::Supports => "supports",
                Outcome::Contradicts => "contradicts",
                Outcome::Undecided => "undecided",
            },
        }
    };
    cases.iter().map(row).collect()
}
