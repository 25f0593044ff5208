//! The comparisons that a test asks for: which rows, and what each is set against.

use nearmiss_results::significance::correct;
use nearmiss_results::{Facts, Filter, Rule, Samples, Test, admits};

use super::decide::{self, Basis, Comparison, Outcome, against_bound, against_row, is_time};
use crate::analysis::rows::{choices, is_named, number, rows, select, spell, unfinished};
use crate::analysis::{Pooled, group_by};

/// A step of a curve is a turn only if it goes back by this share of the whole change.
const LEAST_TURN: f64 = 0.1;

pub(super) struct Case {
    /// All that was chosen for its row or its curve.
    pub(super) choices: Facts,
    /// For a curve, where it begins and ends.
    pub(super) span: Option<[f64; 2]>,
    /// Whether it is one step on which a curve goes the wrong way.
    pub(super) is_turn: bool,
    /// The label of the rival that it was set against.
    pub(super) rival: Option<String>,
    pub(super) comparison: Comparison,
}

pub(super) struct Tried {
    pub(super) cases: Vec<Case>,
    /// Rows that have no rival, or curves of one point.
    pub(super) alone: usize,
    /// Trials on either side that crashed, or ran out of time or memory.
    pub(super) failed: usize,
    /// Why the backend that it is about refused, if it did.
    pub(super) refusal: Option<String>,
}

/// No row that one of `controls` admits takes part.
pub(super) fn try_out(
    test: &Test,
    controls: &[&Filter],
    pooled: &Pooled,
    samples: &Samples,
) -> Tried {
    let varied: Vec<&String> = match &test.rule {
        Rule::Bound(_) => Vec::new(),
        Rule::Rivals(filter, _) => filter.keys().collect(),
        Rule::Trend(name) => vec![name],
    };
    let named = test.filter.keys().chain(test.control.keys()).chain(varied.iter().copied());
    let takes_part = |facts: &Facts| !controls.iter().any(|control| admits(control, facts));
    let mut all = rows(pooled, &pooled.manifest, named);
    // The time of a software adapter says nothing of a GPU's.
    all.retain(|facts| {
        let is_software = facts.get("software_adapter").is_some_and(|it| *it == true);
        takes_part(facts)
            && decide::value(facts, &test.of).is_some()
            && !(is_time(&test.of) && is_software)
    });
    let (own, judge) = (select(&all, &test.filter), Judge { test, varied, pooled, samples });
    let mut lost = unfinished(pooled, &test.filter, takes_part);
    let found: Vec<Vec<Case>> = match &test.rule {
        &Rule::Bound(bound) => own
            .iter()
            .map(|row| vec![judge.case(row, against_bound(test, row, bound, pooled, samples))])
            .collect(),
        Rule::Rivals(changes, at_equal) => {
            let filter = judge.rivals(&own, changes);
            lost.extend(unfinished(pooled, &filter, takes_part));
            let rivals = select(&all, &filter);
            let cases =
                own.iter().map(|row| (row, judge.against_best(row, &rivals, at_equal.as_deref())));
            // A row that is itself one of the rivals need not have any.
            let cases = cases.filter(|(row, case)| case.is_some() || !admits(&filter, row));
            cases.map(|(_, case)| Vec::from_iter(case)).collect()
        }
        Rule::Trend(name) => {
            let along = own.into_iter().filter(|row| number(row, name).is_some());
            let curves = group_by(along, |row| {
                Vec::from_iter(judge.kept(row).map(|key| spell(row.get(key))))
            });
            curves.into_iter().map(|curve| judge.along(name, curve)).collect()
        }
    };
    let refusal = lost.iter().find(|row| {
        !row.status.is_failure() && !row.guarantee.is_empty() && !row.message.is_empty()
    });
    Tried {
        alone: found.iter().filter(|cases| cases.is_empty()).count(),
        cases: decided(found),
        failed: group_by(lost.iter().filter(|row| row.status.is_failure()), |row| &row.trial).len(),
        refusal: refusal
            .map(|row| format!("{}: {}", row.backend, row.message.trim_end_matches('.'))),
    }
}

/// Each list is a case, and for a curve its steps. A step stays only if it clearly goes back on a
/// curve that supports the test as a whole.
fn decided(mut found: Vec<Vec<Case>>) -> Vec<Case> {
    for turns in [false, true] {
        let family = found.iter_mut().flatten().filter(|case| case.is_turn == turns);
        correct(family.filter_map(|case| case.comparison.p_value()));
    }
    for cases in &mut found {
        let Some(whole) = cases.first().map(|case| case.comparison) else { continue };
        cases.retain(|case| !case.is_turn || turns_back(&whole, &case.comparison));
    }
    found.into_iter().flatten().collect()
}

fn turns_back(whole: &Comparison, step: &Comparison) -> bool {
    let change = |[to, from]: [f64; 2]| (to - from).abs();
    (whole.outcome(), step.outcome()) == (Outcome::Supports, Outcome::Contradicts)
        && change(step.values) > LEAST_TURN * change(whole.values)
}

struct Judge<'a> {
    test: &'a Test,
    /// The names in which the two sides of a case differ.
    varied: Vec<&'a String>,
    pooled: &'a Pooled,
    samples: &'a Samples<'a>,
}

impl Judge<'_> {
    fn is_varied(&self, key: &str) -> bool {
        self.varied.iter().any(|name| is_named(key, name))
    }

    /// The choices that both sides of a case share.
    fn kept<'f>(&self, row: &'f Facts) -> impl Iterator<Item = &'f String> {
        choices(row).filter(|key| !self.is_varied(key))
    }

    fn case(&self, row: &Facts, comparison: Comparison) -> Case {
        let is_along = |key: &str| matches!(self.test.rule, Rule::Trend(_)) && self.is_varied(key);
        let own = choices(row).filter(|key| !is_along(key));
        let choices = own.map(|key| (key.clone(), row[key].clone())).collect();
        Case { choices, span: None, is_turn: false, rival: None, comparison }
    }

    /// The test's filter with some changes.
    fn rivals(&self, own: &[&Facts], changes: &Filter) -> Filter {
        // A rival of another backend does not have the parameters that picked the row.
        let is_of_backend = |name: &str| {
            own.iter().any(|row| row.contains_key(&format!("params.{name}")))
                || name.starts_with("params.")
                || ["label", "family"].contains(&name)
        };
        let shared = self.test.filter.iter().filter(|(name, _)| {
            !(self.is_varied(name) || self.is_varied("backend") && is_of_backend(name))
        });
        shared.chain(changes).map(|(name, values)| (name.clone(), values.clone())).collect()
    }

    fn against_best(&self, row: &Facts, rivals: &[&Facts], at_equal: Option<&str>) -> Option<Case> {
        let is_alike = |rival: &&&Facts| {
            let matters =
                |key: &&String| !key.starts_with("params.") || row["backend"] == rival["backend"];
            let is_as_good = at_equal.is_none_or(|name| {
                number(rival, name)
                    .zip(number(row, name))
                    .is_some_and(|(theirs, ours)| theirs <= ours)
            });
            **rival != row
                && is_as_good
                && self.kept(row).filter(matters).all(|key| rival.get(key) == row.get(key))
        };
        let by_weakness = |a: &&&Facts, b: &&&Facts| self.weakness(a).total_cmp(&self.weakness(b));
        let best = rivals.iter().filter(is_alike).min_by(by_weakness)?;
        let against = |rival: &Facts| {
            against_row(self.test, self.test.by, [row, rival], self.pooled, self.samples)
        };
        let (mut rival, mut comparison) = (spell(best.get("label")), against(best));
        if let Basis::Value | Basis::Margin(_) = comparison.basis
            && let Some(level) = at_equal.and_then(|name| self.level_with(row, best, rivals, name))
        {
            comparison = against(&level);
            rival = format!("interpolated next to {rival}");
        }
        Some(Case { rival: Some(rival), ..self.case(row, comparison) })
    }

    /// The best rival, moved along its sweep to the row's own value of a column. It is otherwise
    /// better than it need be in that column, and so worse in the test's, by up to a whole step.
    fn level_with(
        &self,
        row: &Facts,
        best: &Facts,
        rivals: &[&Facts],
        name: &str,
    ) -> Option<Facts> {
        let logarithms =
            |row: &Facts| Some([number(row, name)?.ln(), number(row, &self.test.of)?.ln()]);
        let ([own, _], from) = (logarithms(row)?, logarithms(best)?);
        let is_of_its_sweep = |it: &&&Facts| {
            choices(best)
                .filter(|&key| it.get(key) != best.get(key))
                .all(|key| key.starts_with("params."))
                && self.weakness(it) < self.weakness(best)
        };
        let beyond = rivals.iter().filter(is_of_its_sweep).filter_map(|it| logarithms(it));
        let to = beyond.filter(|it| it[0] > own).min_by(|a, b| a[0].total_cmp(&b[0]))?;
        let value = (from[1] + (to[1] - from[1]) * (own - from[0]) / (to[0] - from[0])).exp();
        let mut level = best.clone();
        level.insert(self.test.of.clone(), Some(value).filter(|it| it.is_normal())?.into());
        Some(level)
    }

    /// The curve as a whole, and then each of its steps. Nothing if it is one point.
    ///
    /// One that clearly turns back after its best point is judged up to there, and the rest is one
    /// step.
    fn along(&self, name: &str, mut curve: Vec<&Facts>) -> Vec<Case> {
        let place = |row: &Facts| number(row, name).unwrap_or_default();
        curve.sort_by(|a, b| place(a).total_cmp(&place(b)));
        let [first, .., last] = curve[..] else { return Vec::new() };
        let case = |from: &Facts, to: &Facts, is_turn: bool| {
            let by = if is_turn { 1.0 } else { self.test.by };
            let comparison = against_row(self.test, by, [to, from], self.pooled, self.samples);
            Case { span: Some([from, to].map(place)), is_turn, ..self.case(to, comparison) }
        };
        let weakness = |at: usize| self.weakness(curve[at]);
        let best =
            (0..curve.len()).min_by(|&a, &b| weakness(a).total_cmp(&weakness(b))).unwrap_or(0);
        let (mut rise, back) = (case(first, curve[best], false), case(curve[best], last, true));
        // The best point was picked from among all, so the chance of a false finding is greater.
        rise.comparison
            .p_value()
            .into_iter()
            .for_each(|it| *it = (*it * (curve.len() - 1) as f64).min(1.0));
        let (whole, end, back) = if turns_back(&rise.comparison, &back.comparison) {
            (rise, best + 1, Some(back))
        } else {
            (case(first, last, false), curve.len(), None)
        };
        let steps = curve[..end].windows(2).map(|step| case(step[0], step[1], true));
        [whole].into_iter().chain(steps).chain(back).collect()
    }

    /// Less is better, by the test.
    fn weakness(&self, row: &Facts) -> f64 {
        decide::value(row, &self.test.of).unwrap_or_default()
            * if self.test.lower { 1.0 } else { -1.0 }
    }
}
