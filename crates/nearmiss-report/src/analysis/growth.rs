//! What a scaling study shows for one query: who wins, and how time grows.

use super::findings::{listed, sole_winner};
use super::{Axis, Block, Trial, group_by};
use crate::units;

/// Of the backends, from the fastest at the far end.
const MOST_NAMED: usize = 4;

/// `blocks` each have their place on the axis, smallest first.
pub(crate) fn growth<'a>(axis: Axis, blocks: &[(f64, &'a Block<'a>)]) -> String {
    let mut wins = group_by(blocks.iter().filter_map(|(_, block)| sole_winner(block)), |it| *it);
    wins.sort_by_key(|own| (own[0].is_empty(), std::cmp::Reverse(own.len())));
    let tally = |own: &Vec<&str>| {
        format!("{} at {}", if own[0].is_empty() { "a tie" } else { own[0] }, own.len())
    };
    let places = if axis == Axis::Density { "densities" } else { "sizes" };
    let winners = match &wins[..] {
        [] => "No trial is without error.".into(),
        [all] if all.len() == blocks.len() && !all[0].is_empty() => {
            format!("Without error, {} is fastest at all {} {places}.", all[0], blocks.len())
        }
        _ => format!(
            "Of {} {places}, the fastest without error is {}.",
            blocks.len(),
            listed(&Vec::from_iter(wins.iter().map(tally)))
        ),
    };
    let ([(least, _), .., (most, _)], ranked) =
        (blocks, blocks.iter().rev().flat_map(|(_, it)| it.ranked()))
    else {
        return winners;
    };
    let backends = group_by(ranked, |trial| trial.variant.backend);
    let curves = Vec::from_iter(backends.iter().filter_map(|own| curve(own[0], blocks)));
    let shown = curves
        .iter()
        .enumerate()
        .filter(|&(rank, _)| rank + 1 < MOST_NAMED || rank + 1 == curves.len());
    let shown = Vec::from_iter(shown.map(|(_, words)| words.clone()));
    let [least, most] = [*least, *most].map(|place| axis.describe(place));
    match shown.is_empty() {
        true => winners,
        false => format!("{winners} From {least} to {most}, time goes as {}.", listed(&shown)),
    }
}

/// The power that fits a trial's times best, by least squares of their logarithms.
fn curve(trial: &Trial, blocks: &[(f64, &Block)]) -> Option<String> {
    let point = |(place, block): &(f64, &Block)| {
        let own = block.trials.iter().find(|other| other.variant == trial.variant)?;
        Some(([place.ln(), own.time_us()?.ln()], own.time_text()))
            .filter(|([x, y], _)| (x + y).is_finite())
    };
    let points = Vec::from_iter(blocks.iter().filter_map(point));
    let [(_, first), .., (_, last)] = &points[..] else { return None };
    let middle = points.iter().map(|([x, _], _)| x).sum::<f64>() / points.len() as f64;
    let [rise, run] = points.iter().fold([0.0; 2], |[rise, run], ([x, y], _)| {
        [rise + (x - middle) * y, run + (x - middle).powi(2)]
    });
    let part = if points.len() < blocks.len() {
        format!(", at {} of them", units::integer(points.len() as u64))
    } else {
        String::new()
    };
    (run > 0.0)
        .then(|| format!("n^{:.2} for {} ({first} to {last}{part})", rise / run, trial.label()))
}
