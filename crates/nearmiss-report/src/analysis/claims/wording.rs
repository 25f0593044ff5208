//! A test's cases in words: where it holds, where it does not, and by how much.

use nearmiss_results::{Facts, Filter, Rule, Test};
use serde::Serialize;

use super::cases::{Case, Tried};
use super::decide::{Basis, MARGIN, Outcome};
use crate::analysis::findings::listed;
use crate::analysis::group_by;
use crate::analysis::rows::{amount, is_named, quantity, spell};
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

/// One choice with some of its values, such as "on gears and knots".
fn phrase(key: &str, values: &[String]) -> String {
    match (key.trim_start_matches("scene_params.").trim_start_matches("params."), listed(values)) {
        ("backend" | "label", values) => format!("for {values}"),
        ("family", values) => format!("for the {values} family"),
        ("scene" | "scene_group", values) => format!("on {values}"),
        ("query", values) => format!("in {values} queries"),
        (name, _) => format!("with {name}={}", values.join("/")),
    }
}

/// Each has a space before it. "with a with b" becomes "with a and b".
fn joined(phrases: impl IntoIterator<Item = String>) -> String {
    let mut had_with = false;
    let part = |phrase: String| match phrase.strip_prefix("with ") {
        Some(rest) if std::mem::replace(&mut had_with, true) => format!(" and {rest}"),
        _ => format!(" {phrase}"),
    };
    phrases.into_iter().map(part).collect()
}

/// The backends of a filter, as in " of obb with k=6", less the keys that are `left_out`.
fn phrases(filter: &Filter, left_out: impl Fn(&str) -> bool) -> String {
    let rank = |key: &str| ["scene", "query"].iter().position(|it| *it == key);
    let mut parts = Vec::from_iter(filter.iter().filter(|(key, _)| !left_out(key)));
    parts.sort_by_key(|(key, _)| (rank(key), !["backend", "label", "family"].contains(&&key[..])));
    joined(parts.into_iter().map(|(key, values)| {
        let own = phrase(key, &Vec::from_iter(values.iter().map(|it| spell(Some(it)))));
        own.strip_prefix("for ").map_or(own.clone(), |names| format!("of {names}"))
    }))
}

/// What the test asserts, or its denial. It does not repeat the choices that are `named` already.
fn assertion(test: &Test, cases: &[Case], holds: bool, named: &[&str]) -> String {
    let (side, not) = (usize::from(test.lower), if holds { "" } else { " not" });
    let predicate = match &test.rule {
        Rule::Bound(bound) => {
            let words = if holds { ["at least", "at most"] } else { ["below", "above"] };
            format!("is {} {}", words[side], amount(&test.of, *bound))
        }
        Rule::Rivals(rivals, at_equal) => {
            let factor =
                if test.by > 1.0 { format!(" at least {} times", test.by) } else { String::new() };
            let rivals = phrases(rivals, |_| false);
            let that = match rivals.starts_with(" of ") {
                _ if has_several_rivals(test) => " the best",
                true => " that",
                false => "",
            };
            let proviso = at_equal.as_ref().map(|it| format!(" at no greater {}", noun(it)));
            format!(
                "is{not}{factor} {} than{that}{rivals}{}",
                ["higher", "lower"][side],
                proviso.unwrap_or_default()
            )
        }
        Rule::Trend(name) => {
            let spans = || cases.iter().filter(|it| !it.is_turn).filter_map(|it| it.span);
            let [from, to] = [0, 1].map(|end| {
                let mut all = Vec::from_iter(spans().map(|span| span[end]));
                all.sort_by(f64::total_cmp);
                all.dedup();
                Vec::from_iter(all.iter().map(f64::to_string)).join(" or ")
            });
            format!(
                "{}{} as {name} {}",
                if holds { ["rises", "falls"] } else { ["does not rise", "does not fall"] }[side],
                if test.by > 1.0 { format!(" at least {}-fold", test.by) } else { String::new() },
                if from.is_empty() { "grows".into() } else { format!("goes from {from} to {to}") }
            )
        }
    };
    let is_repeated = |name: &str| named.iter().any(|key| is_named(key, name));
    format!("the {}{} {predicate}", noun(&test.of), phrases(&test.filter, is_repeated))
}

fn has_several_rivals(test: &Test) -> bool {
    let Rule::Rivals(rivals, _) = &test.rule else { return false };
    rivals.iter().any(|(name, values)| values.len() > 1 || name == "family")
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
    joined(keys.iter().filter_map(|&key| Some(phrase(key, &[spell(Some(choices.get(key)?))]))))
}

/// Names some of the cases, in as few words as tell them from the others. With that come the
/// choices that it gives for each.
fn place<'a>(some: &[&Case], all: &'a [Case]) -> (String, Vec<&'a str>) {
    let (keys, wholes) = (telling(all), Vec::from_iter(all.iter().filter(|it| !it.is_turn)));
    if some.len() == wholes.len() {
        let [at, noun] = if keys == ["scene_group"] { ["on", "scenes"] } else { ["in", "cases"] };
        let text = match some.len() {
            1 => String::new(),
            2 => format!("{at} both {noun}"),
            count => format!("{at} all {count} {noun}"),
        };
        return (text, Vec::new());
    }
    // First the values of one choice for which every case is among them, such as a whole backend.
    let covered = |key: &str| {
        let value = |case: &Case| case.choices.get(key).map(|it| spell(Some(it)));
        let groups = group_by(some.iter().copied(), |it| value(it)).into_iter();
        let whole = groups.filter_map(|group| {
            let own = value(group[0])?;
            let count = wholes.iter().filter(|it| value(it).as_ref() == Some(&own)).count();
            (count == group.len()).then_some((own, count))
        });
        let (values, counts): (Vec<String>, Vec<usize>) = whole.take(2 * MOST_NAMED).unzip();
        (values, counts.iter().sum::<usize>())
    };
    let (mut rest, mut parts, mut named) = (some.to_vec(), Vec::new(), keys.clone());
    let widest = keys.iter().rev().map(|&key| (key, covered(key))).max_by_key(|it| it.1.1);
    if let Some((key, (values, count @ 1..))) = widest {
        rest.retain(|it| !values.contains(&spell(it.choices.get(key))));
        parts.push((phrase(key, &values), count));
        named = vec![key];
    }
    // Then those that differ in one choice alone: the one that leaves the fewest groups.
    let groupings = keys.iter().rev().map(|&last| {
        let others = Vec::from_iter(keys.iter().copied().filter(|&key| key != last));
        (group_by(rest.iter().copied(), |case| name(&case.choices, &others)), last, others)
    });
    if let Some((groups, last, others)) = groupings.min_by_key(|it| it.0.len()) {
        for group in groups {
            let values = group.iter().filter_map(|it| it.choices.get(last));
            let values = Vec::from_iter(values.map(|it| spell(Some(it))));
            let own = if values.is_empty() { String::new() } else { phrase(last, &values) };
            let (shared, count) = (name(&group[0].choices, &others), group.len());
            let text = if last == "backend" { own + &shared } else { format!("{shared} {own}") };
            parts.push((text.trim().into(), count));
        }
    }
    if parts.len() > MOST_NAMED {
        let more: usize = parts.drain(MOST_NAMED - 1..).map(|it| it.1).sum();
        parts.push((format!("in {more} more cases"), more));
        named.clear();
    }
    (Vec::from_iter(parts.into_iter().map(|it| it.0)).join(", and "), named)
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
        (_, [0.99..1.01, 0.99..1.01]) => "within 1%".into(),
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
    let (mut clauses, wholes) = (Vec::new(), cases.iter().filter(|it| !it.is_turn));
    for outcome in [Outcome::Supports, Outcome::Contradicts, Outcome::Undecided] {
        let own = Vec::from_iter(wholes.clone().filter(|it| it.comparison.outcome() == outcome));
        if own.is_empty() {
            continue;
        }
        let (place, named) = place(&own, cases);
        let assertion = |holds| assertion(test, cases, holds, &named);
        let said = match (outcome, clauses.is_empty()) {
            (Outcome::Supports, _) => assertion(true),
            (Outcome::Contradicts, true) => assertion(false),
            (Outcome::Contradicts, false) if matches!(test.rule, Rule::Trend(_)) => {
                "it does not".into()
            }
            (Outcome::Contradicts, false) => "it is not".into(),
            (Outcome::Undecided, true) => {
                format!("the data cannot tell whether {}", assertion(true))
            }
            (Outcome::Undecided, false) => "the data cannot tell".into(),
        };
        let best = own[0]
            .rival
            .as_ref()
            .filter(|_| has_several_rivals(test) && own.iter().all(|it| it.rival == own[0].rival));
        let best = best.map_or(String::new(), |label| format!("; the best is {label}"));
        let clause = format!("{place}, {said} ({}{best})", effect(test, &own));
        clauses.push(clause.trim_start_matches(", ").to_owned());
    }
    let turns = group_by(cases.iter().filter(|it| it.is_turn), |it| span(it));
    for own in &turns {
        let (turn, place) = (if test.lower { "rises" } else { "falls" }, place(own, cases).0);
        let clause = format!("{place}, it {turn} again{} ({})", span(own[0]), effect(test, own));
        clauses.push(clause.trim_start_matches(", ").to_owned());
    }
    if clauses.is_empty() {
        return format!("nothing was measured on whether {}", assertion(test, cases, true, &[]));
    }
    clauses.join("; ")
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
            outcome: match case.comparison.outcome() {
                Outcome::Supports => "supports",
                Outcome::Contradicts => "contradicts",
                Outcome::Undecided => "undecided",
            },
        }
    };
    cases.iter().map(row).collect()
}
