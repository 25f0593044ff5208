//! `require`: bounds on the columns of `summary.csv`, and the fastest choice that keeps to them.

use serde::{Deserialize, Serialize};

use crate::overall::{Choice, Contest};
use crate::quantities::{LENGTHS, size_of_unit};
use crate::significance::{Lead, Ratio};
use crate::{Times, TrialRow};

/// A bound on one column.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Requirement {
    /// Its name.
    pub column: String,
    /// The greatest value that is allowed.
    pub bound: f64,
    /// Whether that is the least instead.
    pub is_least: bool,
    /// Whether the bound is in metres, and the column in diagonals.
    pub in_metres: bool,
}

/// What a trial has measured for a requirement, in the column's own unit.
#[derive(Debug, Clone, Copy)]
pub struct Reading<'a> {
    /// The requirement.
    pub of: &'a Requirement,
    /// The trial.
    pub row: &'a TrialRow,
    /// The column's value.
    pub value: f64,
    /// The end of its 95% interval that faces the bound, if it has one.
    pub limit: Option<f64>,
    /// The bound.
    pub bound: f64,
}

impl Requirement {
    /// Whether it bounds misses or false hits that none of these trials had a chance to make, and
    /// that their guarantee allows.
    pub fn is_untested<'a>(&self, rows: impl Iterator<Item = &'a TrialRow>) -> bool {
        let is_of = |count: &str, rate: &str| self.column == count || self.column.starts_with(rate);
        let (rate, promise): (fn(&TrialRow) -> Option<f64>, _) = match () {
            () if is_of("false_negatives", "miss_rate") => (|row| row.miss_rate, "conservative"),
            () if is_of("false_positives", "false_hit_rate") => (|row| row.false_hit_rate, "sound"),
            () => return false,
        };
        let scored = Vec::from_iter(rows.filter(|row| row.error_rate.is_some()));
        scored.iter().all(|row| rate(row).is_none())
            && scored.iter().any(|row| !["exact", promise].contains(&&*row.guarantee))
    }

    /// Whether it bounds a kind of error, and not a cost.
    pub fn is_on_errors(&self) -> bool {
        let costs =
            ["_us", "_ms", "_bytes", "_tests", "_calls", "iterations", "_queries", "threads"];
        !costs.iter().any(|cost| self.column.contains(cost))
    }

    /// `None` if the trial's cell is empty.
    pub fn read<'a>(&'a self, row: &'a TrialRow) -> Option<Reading<'a>> {
        let facts = row.facts(None);
        let number = |name: &str| {
            facts.get(name).and_then(|it| it.as_f64().or((it == "inf").then_some(f64::INFINITY)))
        };
        let end = format!("{}_{}", self.column, if self.is_least { "low" } else { "high" });
        let scale = match self.in_metres {
            true => row.diagonal? * size_of_unit(row.unit.as_deref()?, LENGTHS)?,
            false => 1.0,
        };
        let limit = number(&end).filter(|_| self.column != "mean_us" || row.repeats > 1);
        Some(Reading {
            of: self,
            row,
            value: number(&self.column)?,
            limit,
            bound: self.bound / scale,
        })
    }
}

impl Reading<'_> {
    /// How far a value is beyond the bound, over the bound unless that is 0. Negative if within.
    pub fn excess_of(&self, value: f64) -> f64 {
        let beyond = if self.of.is_least { self.bound - value } else { value - self.bound };
        beyond / if self.bound == 0.0 { 1.0 } else { self.bound.abs() }
    }

    /// That of the measured value.
    pub fn excess(&self) -> f64 {
        self.excess_of(self.value)
    }
}

/// Why a choice does not qualify.
#[derive(Debug)]
pub enum Shortfall<'a> {
    /// It has no result on so many scenes. The first is given, with its row if it was run.
    Unanswered(usize, &'a str, Option<&'a TrialRow>),
    /// It broke its guarantee here.
    Broken(&'a TrialRow),
    /// It does not report a column that others do.
    Unmeasured(&'a Requirement),
    /// No sample could have shown the error that is bounded, and it does not promise to make none.
    Untested(&'a Requirement),
    /// It is beyond a bound on so many scenes. The worst is given.
    Beyond(usize, Reading<'a>),
}

/// The choices of a contest against the requirements. A choice must meet them on every scene, and
/// with every seed.
pub struct Decision<'a> {
    /// For each choice, none if it qualifies.
    pub shortfalls: Vec<Vec<Shortfall<'a>>>,
    /// The index of the fastest that qualifies.
    pub winner: Option<usize>,
    /// The winner's worst reading for each requirement that applies.
    pub readings: Vec<Reading<'a>>,
    /// For each other choice that qualifies, its time over the winner's on these scenes.
    pub leads: Vec<Option<Lead>>,
    /// The requirements for which no trial has a value.
    pub idle: Vec<&'a Requirement>,
}

fn worst<'a>(readings: impl Iterator<Item = Reading<'a>>) -> Option<Reading<'a>> {
    let key = |it: &Reading| (it.excess(), it.excess_of(it.limit.unwrap_or(it.value)));
    readings.reduce(|worst, next| if key(&next) > key(&worst) { next } else { worst })
}

impl<'a> Contest<'a> {
    /// Holds each choice to the requirements.
    pub fn decide(&self, requirements: &'a [Requirement], times: &Times) -> Decision<'a> {
        let mut shortfalls: Vec<_> = self.choices.iter().map(|it| self.failings(it)).collect();
        let (mut worsts, mut idle) = (vec![Vec::new(); self.choices.len()], Vec::new());
        for requirement in requirements {
            let on_scene = |rows: &Vec<&'a TrialRow>| {
                worst(rows.iter().filter_map(|row| requirement.read(row)))
            };
            let readings: Vec<Vec<_>> = self
                .choices
                .iter()
                .map(|choice| choice.rows.iter().map(on_scene).collect())
                .collect();
            // A column that no trial of a scene has, as a miss rate without hits, bounds nothing
            // there.
            let applies = Vec::from_iter(
                (0..self.scenes.len()).map(|scene| readings.iter().any(|own| own[scene].is_some())),
            );
            idle.extend((!applies.contains(&true)).then_some(requirement));
            for (place, own) in readings.iter().enumerate() {
                // A backend that reports no member of a set has no rate of false ones.
                let lacks = |scene: usize| {
                    applies[scene]
                        && own[scene].is_none()
                        && self.choices[place].time(scene).is_some()
                };
                let beyond = own.iter().flatten().filter(|it| it.excess() > 0.0).count();
                let reading = worst(own.iter().flatten().copied());
                shortfalls[place].extend(match reading {
                    Some(reading) if beyond > 0 => Some(Shortfall::Beyond(beyond, reading)),
                    _ if requirement
                        .is_untested(self.choices[place].rows.iter().flatten().copied()) =>
                    {
                        Some(Shortfall::Untested(requirement))
                    }
                    _ if (0..own.len()).any(lacks)
                        && !requirement.column.starts_with("false_hit_rate") =>
                    {
                        Some(Shortfall::Unmeasured(requirement))
                    }
                    _ => None,
                });
                worsts[place].extend(reading);
            }
        }
        let time = |place: usize| {
            self.choices[place]
                .over(&self.choices[0], |row| row.mean_us)
                .map_or(f64::INFINITY, |it| it.value)
        };
        let qualified = (0..self.choices.len()).filter(|&place| shortfalls[place].is_empty());
        let winner = qualified.min_by(|&a, &b| time(a).total_cmp(&time(b)));
        let lead = |(place, choice): (usize, &Choice)| {
            let winner =
                &self.choices[winner.filter(|&it| it != place && shortfalls[place].is_empty())?];
            let ratios =
                choice.rows.iter().zip(&winner.rows).map(|(own, its)| times.ratio([own, its]));
            Ratio::combined(&ratios.collect::<Option<Vec<_>>>()?)
        };
        let leads = Lead::family(self.choices.iter().enumerate().map(lead));
        let readings = winner.map(|it| worsts.swap_remove(it)).unwrap_or_default();
        Decision { shortfalls, winner, readings, leads, idle }
    }

    /// What rules a choice out under any requirements.
    fn failings(&self, choice: &Choice<'a>) -> Vec<Shortfall<'a>> {
        let unanswered =
            Vec::from_iter((0..self.scenes.len()).filter(|&it| choice.time(it).is_none()));
        let first = unanswered.first().map(|&scene| {
            let row = choice.rows[scene].iter().copied().find(|row| row.mean_us.is_none());
            Shortfall::Unanswered(unanswered.len(), self.scenes[scene], row)
        });
        let broken = choice.rows.iter().flatten().find(|row| row.guarantee_broken);
        first.into_iter().chain(broken.map(|row| Shortfall::Broken(row))).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::overall::tests::rows;

    #[test]
    fn the_winner_meets_every_bound_on_every_scene() {
        let mut trials = rows(&[
            ("quitter", [0.1, 0.0]),
            ("hasty", [1.0, 1.0]),
            ("secretive", [2.0, 2.0]),
            ("fit", [3.0, 3.0]),
            ("slow", [6.0, 6.0]),
        ]);
        for row in trials.iter_mut().filter(|row| row.mean_us.is_some()) {
            row.false_negatives = Some((row.backend == "hasty" && row.scene == "1").into());
            row.memory_bytes = (row.backend != "secretive").then_some(50);
        }
        let requirements = [("false_negatives", 0.0), ("memory_bytes", 50.0), ("recall", 1.0)].map(
            |(column, bound)| Requirement {
                column: column.into(),
                bound,
                ..Requirement::default()
            },
        );
        let contest = &Contest::all(&trials)[0];
        let decision = contest.decide(&requirements, &Times::default());
        assert_eq!(contest.choices[decision.winner.unwrap()].label(), "fit");
        assert!(matches!(
            Vec::from_iter(decision.shortfalls.iter().map(Vec::as_slice))[..],
            [
                [Shortfall::Beyond(1, _)],
                [Shortfall::Unmeasured(_)],
                [],
                [],
                [Shortfall::Unanswered(1, "1", Some(_))]
            ]
        ));
        assert_eq!(
            (decision.leads[3].unwrap().ratio.value, decision.idle),
            (2.0, vec![&requirements[2]])
        );
    }
}
