//! What a reader must be told about a block, beyond its ranking.

use nearmiss_results::{Status, scores};

use super::{Block, Trial, group_by};
use crate::units;

/// The trials that a sentence names before it counts the rest.
const NAMED: usize = 3;
/// The trials whose errors are traced to their parts. `summary.csv` has them all.
const MOST_BLAMED: usize = 30;

/// Each reason why backends that do answer the query were not run on this scene, with their names,
/// and any samples that could not be scored.
pub(crate) fn refusals(block: &Block) -> Vec<String> {
    let refused = block.trials.iter().filter(|trial| trial.was_refused());
    let sentence = |trials: &Vec<&Trial>| {
        let backends = group_by(trials, |trial| trial.variant.backend);
        let names =
            listed(backends.iter().map(|same| same[0].variant.backend.to_owned()).collect(), ", ");
        format!("Unsupported for {names}: {}", trials[0].row.message)
    };
    let undecided = block.trials.iter().find_map(|trial| trial.row.score(&scores::UNDECIDED)).filter(|&count| count > 0.0).map(|count| {
        let motions = units::counted(count as usize, if block.about.is_continuous { "motion" } else { "sample" });
        format!(
            "On {motions} the oracle cannot tell whether the bodies touch, so no answer there is a \
             miss or a false hit."
        )
    });
    group_by(refused, |trial| trial.row.message.clone())
        .iter()
        .map(sentence)
        .chain(undecided)
        .collect()
}

/// How its errors and its times are to be read.
pub(crate) fn remarks(block: &Block) -> Vec<String> {
    containment(block).into_iter().chain(floors(block)).chain(lengths(block)).collect()
}

/// Gives the scene's gaps, and the length that fractions are of, in its own unit.
fn lengths(block: &Block) -> Option<String> {
    let trial = block.trials.iter().find(|it| !it.gaps.is_empty()).unwrap_or(&block.trials[0]);
    let diagonal = units::real_length(1.0, trial.row)?;
    let gap = |row: &&nearmiss_results::BandRow| {
        Some(format!(
            "{} ({})",
            units::real_length(row.level, trial.row)?,
            units::number(row.level)
        ))
    };
    let gaps = match &trial.gaps[..] {
        [least, .., most] if trial.gaps.len() > 12 => {
            format!(" Its gaps run from {} to {}.", gap(least)?, gap(most)?)
        }
        [] => String::new(),
        all => format!(
            " Its gaps are {}.",
            super::findings::listed(&Vec::from_iter(all.iter().filter_map(gap)))
        ),
    };
    Some(format!("The diagonal of which gaps and errors are fractions is {diagonal}.{gaps}"))
}

/// Says how much of a plug-in's time no code in its language could save.
fn floors(block: &Block) -> Option<String> {
    let share = |trial: &Trial| {
        let (floor, mean) = trial.row.floor_us.zip(trial.row.mean_us.filter(|&it| it > 0.0))?;
        Some((floor, (floor / mean).min(1.0), trial.label().to_string()))
    };
    let mut shares = Vec::from_iter(block.trials.iter().filter_map(share));
    shares.sort_by(|a, b| b.1.total_cmp(&a.1));
    let words = |(floor, share, label): &(f64, f64, String)| {
        format!(
            "{}, or {} of its time, for {label}",
            units::microseconds(*floor),
            units::percent(*share)
        )
    };
    (!shares.is_empty()).then(|| {
        format!(
            "The interpreter's floor, which is the time to call a function that does nothing, is \
             {}.",
            listed(shares.iter().map(words).collect(), "; ")
        )
    })
}

/// Says which false hits are no error of a method that takes the meshes for solids.
fn containment(block: &Block) -> Option<String> {
    let share = |trial: &Trial| {
        let contained = trial
            .row
            .score(&scores::CONTAINED)
            .filter(|&count| count > 0.0 && trial.row.status == Status::Ok)?;
        let [contained, all] = [contained as u64, trial.row.false_positives?].map(units::integer);
        Some(format!("{contained} of {all} for {}", trial.label()))
    };
    let shares: Vec<_> = block.trials.iter().filter_map(share).collect();
    (!shares.is_empty()).then(|| {
        format!(
            "Some false hits are samples where one mesh lies inside the other, so that the solids \
             overlap though the surfaces do not meet: {}. The query `overlap` scores those as \
             right.",
            listed(shares, "; ")
        )
    })
}

/// For each trial of a robot that has errors, the links that cause most of them.
pub(crate) fn culprits(block: &Block) -> Vec<[String; 3]> {
    let row = |trial: &Trial| {
        let parts = [&trial.row.missed_parts, &trial.row.false_hit_parts];
        let [missed, invented] = parts.map(|it| it.clone().unwrap_or_default());
        parts.iter().any(|it| it.is_some()).then(|| [trial.label().to_string(), missed, invented])
    };
    block.trials.iter().filter_map(row).take(MOST_BLAMED).collect()
}

fn listed(items: Vec<String>, separator: &str) -> String {
    match items.split_at_checked(NAMED) {
        Some((named, rest @ [_, ..])) => {
            format!("{}{separator}and {} more", named.join(separator), rest.len())
        }
        _ => items.join(separator),
    }
}
