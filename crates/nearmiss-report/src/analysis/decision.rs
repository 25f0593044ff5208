//! The answer to an experiment's `require`, in words: who qualifies, how surely, and why no other
//! does.

use nearmiss_results::significance::Ratio;
use nearmiss_results::statistics::trials_behind;
use nearmiss_results::{
    Choice, Contest, Reading, Requirement, Results, Shortfall, Status, Times, TrialRow,
};
use serde::Serialize;

use super::findings::listed;
use super::rows::amount;
use super::verdict::as_fast_as;
use crate::units;

/// Of the choices that are not the winner.
const MOST_OTHERS: usize = 120;

/// The decision for one query.
#[derive(Serialize)]
pub(crate) struct Decided {
    pub query: String,
    pub answer: String,
    /// For each requirement, how surely the winner meets it.
    pub checks: Vec<String>,
    /// The other choices, fastest first: a label, a time, and why it has not won.
    pub others: Vec<[String; 3]>,
    /// How many more there are.
    pub more: usize,
}

/// `misses at most 0 and p99_us at most 1 ms`.
pub(crate) fn requirements(all: &[Requirement]) -> String {
    let words = |it: &Requirement| {
        let bound = if it.in_metres { millimetres(it.bound) } else { amount(&it.column, it.bound) };
        format!("{} at {} {bound}", it.column, if it.is_least { "least" } else { "most" })
    };
    listed(&Vec::from_iter(all.iter().map(words)))
}

/// One for each query, if the experiment has requirements.
pub(crate) fn decisions(results: &Results) -> Vec<Decided> {
    let (required, times) = (&results.manifest.requirements, Times::new(&results.repeats));
    let contests = if required.is_empty() { Vec::new() } else { Contest::all(&results.trials) };
    contests.iter().map(|contest| decide(contest, required, &times)).collect()
}

fn decide<'a>(contest: &Contest<'a>, required: &'a [Requirement], times: &Times) -> Decided {
    let (decision, scenes) = (contest.decide(required, times), contest.scenes.len());
    let everywhere = if scenes > 1 {
        format!(" on all {} scenes", units::integer(scenes as u64))
    } else {
        String::new()
    };
    let answer = match decision.winner.map(|place| &contest.choices[place]) {
        None => format!("No trial meets the requirements{everywhere}."),
        Some(winner) => {
            let rivals = contest
                .choices
                .iter()
                .zip(&decision.leads)
                .filter_map(|(it, lead)| Some((it, (*lead)?)));
            let next = rivals.min_by(|a, b| a.1.ratio.value.total_cmp(&b.1.ratio.value));
            let lead = next.map_or("No other does.".into(), |(next, lead)| {
                format!("It is {}.", as_fast_as(&next.label(), Some(lead)))
            });
            let mean = if scenes > 1 { " in the geometric mean" } else { "" };
            format!(
                "{} is the fastest that meets the requirements{everywhere}, at {}{mean}. {lead}{}",
                winner.label(),
                time(winner),
                errors(winner)
            )
        }
    };
    let check = |reading| check(reading, &contest.choices[decision.winner.unwrap_or(0)]);
    let idle = decision
        .idle
        .iter()
        .map(|it| format!("No trial of this query has a value for {}.", it.column));
    let other = |(place, choice): (usize, &Choice)| {
        let reason = match (&decision.shortfalls[place][..], decision.leads[place]) {
            ([], Some(lead)) if lead.is_tie() => {
                "qualifies, and is as fast within the noise".into()
            }
            ([], Some(lead)) => {
                format!("qualifies, but takes {} as long", units::factor_within(&lead.ratio).0)
            }
            ([], None) => "qualifies".into(),
            (all, _) => Vec::from_iter(all.iter().map(|it| shortfall(it, scenes))).join("; "),
        };
        [choice.label(), time(choice), reason]
    };
    let others =
        contest.choices.iter().enumerate().filter(|&(place, _)| Some(place) != decision.winner);
    Decided {
        query: contest.query.into(),
        answer,
        checks: decision.readings.iter().map(check).chain(idle).collect(),
        more: others.clone().count().saturating_sub(MOST_OTHERS),
        others: others.take(MOST_OTHERS).map(other).collect(),
    }
}

/// Its wrong answers, whether a requirement bounds them or not.
fn errors(choice: &Choice) -> String {
    let total = |count: fn(&TrialRow) -> Option<u64>| {
        choice.rows.iter().flatten().filter_map(|row| count(row)).sum::<u64>()
    };
    let counts = [
        total(|row| row.wrong_samples),
        total(|row| Some(row.samples as u64)),
        total(|row| row.false_negatives),
        total(|row| row.false_positives),
    ];
    let [wrong, all, missed, invented] = counts.map(units::integer);
    match counts {
        [0, ..] => String::new(),
        [.., 0, 0] => format!(" It is wrong on {wrong} of {all} samples."),
        _ => format!(
            " It is wrong on {wrong} of {all} samples (misses: {missed}, false hits: {invented})."
        ),
    }
}

/// The geometric mean over the scenes, if it answered all.
fn time(choice: &Choice) -> String {
    let mean = |column| {
        Some(
            Ratio::geometric(
                (0..choice.rows.len())
                    .map(|scene| choice.mean(scene, column))
                    .collect::<Option<Vec<_>>>()?,
            )?
            .value,
        )
    };
    let interval =
        mean(|row| row.mean_us_low.filter(|_| row.repeats > 1)).zip(mean(|row| row.mean_us_high));
    mean(|row| row.mean_us)
        .map_or(units::MISSING.into(), |time| units::microseconds_within(time, interval).0)
}

/// A value in the terms in which its bound was written.
fn value(reading: &Reading, value: f64) -> String {
    match reading.of.in_metres && reading.bound != 0.0 {
        true => millimetres(value / reading.bound * reading.of.bound),
        false => amount(&reading.of.column, value),
    }
}

fn millimetres(metres: f64) -> String {
    format!("{} mm", units::number(metres * 1e3))
}

fn shortfall(shortfall: &Shortfall, scenes: usize) -> String {
    let place = |count: usize, scene: &str| match (scenes, count) {
        (1, _) => String::new(),
        (_, 1) => format!(" on {scene}"),
        _ => format!(" on {scene} (one of {count} such scenes)"),
    };
    match *shortfall {
        Shortfall::Unanswered(count, scene, None) => format!("not run{}", place(count, scene)),
        Shortfall::Unanswered(count, scene, Some(row)) if row.status == Status::Unsupported => {
            format!(
                "unsupported{}: {}",
                place(count, scene),
                row.message.split(';').next().unwrap_or_default()
            )
        }
        Shortfall::Unanswered(count, scene, Some(row)) => {
            format!("{}{}", row.status, place(count, scene))
        }
        Shortfall::Broken(row) => format!("broke its guarantee{}", place(1, &row.scene)),
        Shortfall::Unmeasured(requirement) => format!("does not report {}", requirement.column),
        Shortfall::Untested(it) => {
            format!("no sample can test its {}, and it promises nothing", it.column)
        }
        Shortfall::Beyond(count, ref it) => {
            let is_near =
                it.of.column == "mean_us" && it.row.mean_us_low.is_some_and(|low| low <= it.bound);
            let doubt = if is_near { " (the bound is within its interval)" } else { "" };
            format!(
                "{} is {}{doubt}{}",
                it.of.column,
                value(it, it.value),
                place(count, &it.row.scene)
            )
        }
    }
}

/// How surely the winner keeps to one bound.
fn check(reading: &Reading, winner: &Choice) -> String {
    let worst = if winner.rows.len() > 1 { " at worst" } else { "" };
    let measured = format!("{} is {}{worst}", reading.of.column, value(reading, reading.value));
    if let Some(bound) = no_errors(reading, winner).filter(|_| reading.value == 0.0) {
        return format!("{measured}. {bound}");
    }
    match reading.limit {
        Some(limit) if reading.excess_of(limit) <= 0.0 => {
            format!("{measured}, and its whole 95% interval keeps to the bound.")
        }
        Some(limit) => format!(
            "{measured}, but its 95% interval reaches {}, so other samples or another run may not \
             keep to the bound.",
            value(reading, limit)
        ),
        None => {
            let (bound, samples) = (value(reading, reading.bound), reading.row.samples);
            // Of n samples and a new one, each is as likely as any other to be the worst.
            let doubt = match &*reading.of.column {
                "max_us" | "max_abs_error" => format!(
                    " Another sample has a chance of 1 in {} to be worse.",
                    units::integer(samples as u64 + 1)
                ),
                "p99_us" | "p99_abs_error" => format!(
                    " That rests on the worst {} of {}.",
                    samples.div_ceil(100),
                    units::counted(samples, "sample")
                ),
                _ => String::new(),
            };
            format!("{measured}, for a bound of {bound}.{doubt}")
        }
    }
}

/// What it proves that a kind of error never came up.
fn no_errors(reading: &Reading, winner: &Choice) -> Option<String> {
    type Upper = fn(&TrialRow) -> Option<f64>;
    let (error, among, upper, excluded_by): (_, _, Upper, _) = match &*reading.of.column {
        "false_negatives" | "miss_rate" => {
            ("miss", "true hit", |row| row.miss_rate_high, "conservative")
        }
        "false_positives" | "false_hit_rate" => {
            ("false hit", "chance", |row| row.false_hit_rate_high, "sound")
        }
        "wrong_samples" | "error_rate" => ("error", "sample", |row| row.error_rate_high, "exact"),
        _ => return None,
    };
    // The seeds of a scene answer the same samples.
    let count: f64 =
        winner.rows.iter().filter_map(|seeds| upper(seeds.first()?)).map(trials_behind).sum();
    if count == 0.0 {
        return Some(format!("The samples gave no chance of a {error}, so that shows nothing."));
    }
    let rate = units::percent(nearmiss_results::statistics::wilson_interval(0.0, count).1);
    let promise = match winner.count(|row| !["exact", excluded_by].contains(&&*row.guarantee)) {
        0 => format!("Its guarantee, {}, rules that out.", winner.first.guarantee),
        _ => "Nothing guarantees that there is none.".into(),
    };
    Some(format!(
        "No {error} in {} shows only that its rate is under {rate}, at 95%. {promise}",
        units::counted(count as usize, among)
    ))
}
