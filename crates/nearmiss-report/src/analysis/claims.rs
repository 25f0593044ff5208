//! The verdict on a claim, from its tests and the results alone.

use std::cmp::Ordering;
use std::path::Path;

use nearmiss_results::{Claim, Facts, Filter, Manifest, Rule, Test, admits};

use nearmiss_results::significance::{LEVEL, correct};

use super::differences::p_value;
use super::rows::{amount, choices, is_named, number, rows, select, spell, unfinished};
use super::{Pooled, group_by};
use crate::units;

pub(crate) struct Judgement {
    /// `holds` if every case of every test passes, `fails` if none does, and `untested` if some
    /// test has no case. It is at best `partly` if a test has [left something out](Tried).
    pub verdict: &'static str,
    /// A sentence for each test.
    pub evidence: Vec<String>,
}

/// One row, or one curve, against its criterion.
struct Case {
    passes: bool,
    is_tie: bool,
    /// Whether a curve goes back on its way.
    turns: bool,
    /// Whether two times were compared without their intervals.
    is_bare: bool,
    /// Corrected for the other cases of its test.
    p_value: Option<f64>,
    /// Whether errors were compared sample by sample.
    is_paired: bool,
    /// The value, and what it is set against.
    values: [f64; 2],
}

/// What came of one test.
struct Tried {
    cases: Vec<Case>,
    /// Rows that have no rival, or curves of one point.
    alone: usize,
    /// Trials on either side that crashed, or ran out of time or memory.
    failed: usize,
    /// Why the backend that it is about refused, if it did.
    refusal: Option<String>,
}

/// `folder` is the run's, whose answers give the paired tests.
pub(crate) fn judge(
    claim: &Claim,
    pooled: &Pooled,
    manifest: &Manifest,
    folder: &Path,
) -> Judgement {
    let tests: Vec<Tried> =
        claim.tests.iter().map(|test| try_out(test, pooled, manifest, folder)).collect();
    let cases = || tests.iter().flat_map(|test| &test.cases);
    let verdict = match cases().filter(|case| case.passes).count() {
        _ if tests.iter().any(|test| test.cases.is_empty()) => "untested",
        0 => "fails",
        passed
            if passed == cases().count()
                && tests.iter().all(|test| test.alone + test.failed == 0) =>
        {
            "holds"
        }
        _ => "partly",
    };
    Judgement {
        verdict,
        evidence: claim
            .tests
            .iter()
            .zip(&tests)
            .map(|(test, tried)| evidence(test, tried))
            .collect(),
    }
}

fn is_time(name: &str) -> bool {
    name.ends_with("_us") || name.ends_with("_ms")
}

/// An infinite error has no place in a figure, but it is a case like any other.
fn tested(facts: &Facts, test: &Test) -> Option<f64> {
    number(facts, &test.of).or((*facts.get(&test.of)? == "inf").then_some(f64::INFINITY))
}

fn try_out(test: &Test, pooled: &Pooled, manifest: &Manifest, folder: &Path) -> Tried {
    let compare = |own: &Facts, other: &Facts| {
        compare(test, [own, other], p_value(&test.of, [own, other], pooled, folder))
    };
    let mut lost = unfinished(pooled, manifest, &test.filter);
    let varied: Vec<&String> = match &test.rule {
        Rule::Bound(_) => Vec::new(),
        Rule::Rivals(filter, _) => filter.keys().collect(),
        Rule::Trend(name) => vec![name],
    };
    let mut all = rows(pooled, manifest, test.filter.keys().chain(varied.iter().copied()));
    // The time of a software adapter says nothing of a GPU's.
    all.retain(|facts| {
        tested(facts, test).is_some()
            && !(is_time(&test.of) && facts.get("software_adapter").is_some_and(|it| *it == true))
    });
    let (own, value) =
        (select(&all, &test.filter), |facts: &Facts| tested(facts, test).unwrap_or_default());
    let is_kept = |key: &&String| !varied.iter().any(|name| is_named(key, name));
    let mut cases: Vec<Option<Case>> = match &test.rule {
        &Rule::Bound(bound) => {
            let case = |value: f64| Case {
                passes: if test.lower { value <= bound } else { value >= bound },
                is_tie: false,
                turns: false,
                is_bare: false,
                p_value: None,
                is_paired: false,
                values: [value, bound],
            };
            own.into_iter().map(|facts| Some(case(value(facts)))).collect()
        }
        Rule::Rivals(changes, at_equal) => {
            // A rival of another backend does not have the parameters that picked the row.
            let has_other_backend = varied.iter().any(|name| is_named("backend", name));
            let of_a_param = |name: &str| {
                own.iter().any(|facts| facts.contains_key(&format!("params.{name}")))
                    || name.starts_with("params.")
            };
            let shared = test.filter.iter().filter(|(name, _)| {
                is_kept(name)
                    && !(has_other_backend && (of_a_param(name) || is_named("backend", name)))
            });
            let filter: Filter = shared
                .chain(changes)
                .map(|(name, values)| (name.clone(), values.clone()))
                .collect();
            let rivals = select(&all, &filter);
            lost.extend(unfinished(pooled, manifest, &filter));
            let case = |facts: &Facts| {
                let is_alike = |rival: &&Facts| {
                    let matters = |key: &&String| {
                        !key.starts_with("params.") || facts["backend"] == rival["backend"]
                    };
                    let is_as_good = at_equal.as_ref().is_none_or(|name| {
                        number(rival, name)
                            .zip(number(facts, name))
                            .is_some_and(|(theirs, ours)| theirs <= ours)
                    });
                    *rival != facts
                        && is_as_good
                        && choices(facts)
                            .filter(is_kept)
                            .filter(matters)
                            .all(|key| rival.get(key) == facts.get(key))
                };
                let strength =
                    |rival: &Facts| if test.lower { value(rival) } else { -value(rival) };
                let best = rivals
                    .iter()
                    .copied()
                    .filter(is_alike)
                    .min_by(|a, b| strength(a).total_cmp(&strength(b)))?;
                Some(compare(facts, best))
            };
            // A row that is itself one of the rivals need not have any.
            own.iter()
                .filter_map(|facts| {
                    case(facts).map(Some).or((!admits(&filter, facts)).then_some(None))
                })
                .collect()
        }
        Rule::Trend(name) => {
            let along = own.into_iter().filter(|facts| number(facts, name).is_some());
            let curves = group_by(along, |facts| {
                choices(facts).filter(is_kept).map(|key| spell(facts.get(key))).collect::<Vec<_>>()
            });
            let case = |mut curve: Vec<&Facts>| {
                curve.sort_by(|a, b| {
                    number(a, name)
                        .unwrap_or_default()
                        .total_cmp(&number(b, name).unwrap_or_default())
                });
                let [first, .., last] = curve[..] else { return None };
                let (case, change) = (compare(last, first), value(last) - value(first));
                let is_steady = curve.windows(2).all(|step| {
                    (value(step[1]) - value(step[0])) * change >= -0.1 * change * change
                });
                Some(Case { passes: case.passes && is_steady, turns: !is_steady, ..case })
            };
            curves.into_iter().map(case).collect()
        }
    };
    correct(cases.iter_mut().filter_map(|case| case.as_mut()?.p_value.as_mut()));
    for case in cases.iter_mut().flatten() {
        case.is_tie |= case.p_value.is_some_and(|chance| chance >= LEVEL);
        case.passes &= !case.is_tie;
    }
    let failed =
        group_by(lost.iter().filter(|row| row.status.is_failure()), |row| row.trial.clone()).len();
    let refusal = lost.iter().find(|row| {
        !row.status.is_failure() && !row.guarantee.is_empty() && !row.message.is_empty()
    });
    Tried {
        alone: cases.iter().filter(|case| case.is_none()).count(),
        cases: cases.into_iter().flatten().collect(),
        failed,
        refusal: refusal
            .map(|row| format!("{}: {}", row.backend, row.message.trim_end_matches('.'))),
    }
}

/// Before the test's p-values are corrected, and tell which differences are ties.
fn compare(test: &Test, both: [&Facts; 2], chance: Option<(f64, bool)>) -> Case {
    let values = both.map(|facts| tested(facts, test).unwrap_or_default());
    let is_tie = values[0] == values[1];
    let [low, high] = if test.lower { values } else { [values[1], values[0]] };
    Case {
        passes: !is_tie && low * test.by <= high,
        is_tie,
        turns: false,
        is_bare: chance.is_none() && is_time(&test.of),
        p_value: chance.map(|it| it.0),
        is_paired: chance.is_some_and(|it| it.1),
        values,
    }
}

fn describe(filter: &Filter) -> String {
    let part = |(name, values): (&String, &Vec<_>)| {
        let values = values.iter().map(|value| spell(Some(value))).collect::<Vec<_>>().join("/");
        if ["backend", "label", "query"].contains(&name.as_str()) {
            values
        } else {
            format!("{name}={values}")
        }
    };
    if filter.is_empty() {
        "all".into()
    } else {
        filter.iter().map(part).collect::<Vec<_>>().join(" ")
    }
}

fn evidence(test: &Test, Tried { cases, alone, failed, refusal }: &Tried) -> String {
    let unit = if matches!(test.rule, Rule::Trend(_)) { "curve" } else { "row" };
    let greatest = cases.iter().filter_map(|case| case.p_value).reduce(f64::max).map(|chance| {
        let kind =
            if cases.iter().any(|case| case.is_paired) { "A paired test" } else { "The test" };
        let worst = if cases.len() > 1 { " at worst, corrected for the cases" } else { "" };
        format!(" {kind} gives {}{worst}.", units::p_value(chance))
    });
    let caveats = [
        greatest,
        (*failed > 0)
            .then(|| format!(" Not judged: {} that failed.", units::counted(*failed, "trial"))),
        (*alone > 0).then(|| {
            format!(" Not judged: {} with nothing to compare.", units::counted(*alone, unit))
        }),
        cases.iter().any(|case| case.is_bare).then(|| " These times have no interval.".to_owned()),
        refusal.as_ref().filter(|_| cases.is_empty()).map(|reason| format!(" {reason}.")),
    ];
    let caveats: String = caveats.into_iter().flatten().collect();
    let (by, side) = (
        if test.by > 1.0 { format!(" by {}×", test.by) } else { String::new() },
        usize::from(test.lower),
    );
    let criterion = match &test.rule {
        Rule::Bound(bound) => {
            format!("is at {} {}", ["least", "most"][side], amount(&test.of, *bound))
        }
        Rule::Rivals(filter, at_equal) => {
            let at_equal =
                at_equal.as_ref().map_or(String::new(), |name| format!(" at equal {name}"));
            format!("is {} than that of {}{at_equal}{by}", ["more", "less"][side], describe(filter))
        }
        Rule::Trend(name) => format!("{} with {name}{by}", ["rises", "falls"][side]),
    };
    let opening = format!(
        "{}{} {criterion}",
        test.of,
        if test.filter.is_empty() {
            String::new()
        } else {
            format!(" of {}", describe(&test.filter))
        }
    );
    // A case that fails is worse than any that passes. A ratio cannot tell cases apart where one
    // side is zero.
    let merit = |Case { passes, values: [own, other], .. }: &Case| {
        let lead =
            if own == other { 0.0 } else { (other - own) * if test.lower { 1.0 } else { -1.0 } };
        let share = Some(lead / (own.abs() + other.abs())).filter(|share| share.is_finite());
        (*passes, share.unwrap_or(lead.clamp(-1.0, 1.0)), lead)
    };
    let order = |a: &&Case, b: &&Case| merit(a).partial_cmp(&merit(b)).unwrap_or(Ordering::Equal);
    let Some(worst) = cases.iter().min_by(order) else {
        return format!("{opening}: nothing was measured.{caveats}");
    };
    let best = cases.iter().max_by(order).unwrap_or(worst);
    let show = |Case { values: [own, other], .. }: &Case| match test.rule {
        Rule::Bound(_) => amount(&test.of, *own),
        Rule::Rivals(..) => {
            format!("{} against {}", amount(&test.of, *own), amount(&test.of, *other))
        }
        Rule::Trend(_) => format!("{} to {}", amount(&test.of, *other), amount(&test.of, *own)),
    };
    let figures = if show(best) == show(worst) {
        show(best)
    } else {
        format!("at best {}, at worst {}", show(best), show(worst))
    };
    let ties = match cases.iter().filter(|case| case.is_tie).count() {
        0 => String::new(),
        ties => format!(", with {}", units::counted(ties, "tie")),
    };
    let turns = match cases.iter().filter(|case| case.turns).count() {
        0 => String::new(),
        turns => format!(", with {} back on the way", units::counted(turns, "turn")),
    };
    let passed = cases.iter().filter(|case| case.passes).count();
    format!(
        "{opening}: in {passed} of {}{ties}{turns} ({figures}).{caveats}",
        units::counted(cases.len(), "case")
    )
}
