//! The sentences that a report opens with.

use super::budget::{BUDGETS, keeps_within};
use super::verdict::as_fast_as;
use super::{Block, Scene, Trial, Verdict, group_by};
use crate::units;

/// On the run as a whole: who wins how often, who broke a guarantee, and what failed.
pub(crate) fn overall(scenes: &[Scene]) -> Vec<String> {
    let blocks: Vec<&Block> = scenes.iter().flat_map(|scene| &scene.blocks).collect();
    let mut sentences = Vec::new();
    if blocks.len() > 1 {
        let mut wins = group_by(blocks.iter().filter_map(|block| sole_winner(block)), Clone::clone);
        wins.sort_by_key(|own| (own[0].is_empty(), std::cmp::Reverse(own.len())));
        let tally = |own: &Vec<&str>| {
            format!("{} in {}", if own[0].is_empty() { "a tie" } else { own[0] }, own.len())
        };
        let (cases, tallies) = (blocks.len(), wins.iter().map(tally).collect::<Vec<_>>());
        let rest = match cases - wins.iter().map(Vec::len).sum::<usize>() {
            0 => String::new(),
            rest => format!(" In {rest}, no trial is without error."),
        };
        sentences.extend((!wins.is_empty()).then(|| {
            format!(
                "Of {cases} cases of a scene and a query, the fastest backend without error is \
                 {}.{rest}",
                listed(&tallies)
            )
        }));
    }
    let named = |is_meant: fn(&Trial) -> bool| {
        let trials = blocks.iter().flat_map(|block| &block.trials).filter(|trial| is_meant(trial));
        let backends = group_by(trials, |trial| trial.variant.backend);
        listed(
            &backends
                .iter()
                .map(|own| {
                    format!("{} ({})", own[0].variant.backend, units::counted(own.len(), "trial"))
                })
                .collect::<Vec<_>>(),
        )
    };
    sentences.push(match named(|trial| trial.row.guarantee_broken) {
        names if names.is_empty() => "No backend broke its guarantee.".into(),
        names => format!("A declared guarantee was broken by {names}."),
    });
    sentences.push(match named(|trial| trial.row.status.is_failure()) {
        names if names.is_empty() => "No trial failed.".into(),
        names => format!("These crashed, or ran out of time or memory: {names}."),
    });
    sentences
}

/// The backend that is fastest without error. It is empty for a tie.
pub(super) fn sole_winner<'a>(block: &'a Block<'a>) -> Option<&'a str> {
    let (winner, rival) = leaders(block, 0.0)?;
    let lead = rival.and_then(|rival| block.leads(winner)(rival));
    Some(if lead.is_some_and(|it| it.is_tie() || it.ratio.value < 1.0) {
        ""
    } else {
        winner.variant.backend
    })
}

/// Who is fastest at each error budget, and by what factor.
pub(crate) fn of_block<'a>(block: &'a Block<'a>) -> String {
    let outcome = |budget: f64| {
        let (winner, rival) = leaders(block, budget)?;
        let lead = rival.map_or("and no other backend qualifies".into(), |rival| {
            as_fast_as(rival.label(), block.leads(winner)(rival))
        });
        let time = winner.time_text();
        Some((winner.label(), format!("at {time}"), lead))
    };
    let outcomes: Vec<_> = BUDGETS
        .iter()
        .filter_map(|&(budget, name)| Some((budget, name, outcome(budget)?)))
        .collect();
    let mut last = None;
    let sentence = |alike: &[(f64, &str, (&'a str, String, String))]| {
        let ((least, _, (winner, time, lead)), (most, name, _)) =
            (&alike[0], &alike[alike.len() - 1]);
        let allowance = match (*least == 0.0, *most == 0.0) {
            (_, true) => "Without error".into(),
            (true, false) => format!("Without error, and within an error of up to {name}"),
            (false, false) => {
                format!(
                    "Within an error of {}",
                    listed(&alike.iter().map(|it| it.1.into()).collect::<Vec<_>>())
                )
            }
        };
        if last.replace(*winner) == Some(*winner) {
            format!("{allowance} it still is, {lead}.")
        } else {
            format!("{allowance}, {winner} is fastest {time}, {lead}.")
        }
    };
    if outcomes.is_empty() {
        return Verdict::new(block).sentence();
    }
    let mut sentences =
        Vec::from_iter((outcomes[0].0 > 0.0).then(|| "No trial is without error.".to_owned()));
    sentences.extend(outcomes.chunk_by(|a, b| a.2 == b.2).map(sentence));
    let named = leaders(block, 0.0).into_iter().flat_map(|(winner, rival)| [Some(winner), rival]);
    sentences.extend(named.flatten().filter_map(Trial::bound_on_errors).map(|it| it + "."));
    if block.ranked().iter().any(|trial| !trial.is_right()) {
        sentences.push(format!("Error is {}.", block.measure.definition(block.about)));
    }
    sentences.join(" ")
}

/// The fastest trial within a budget, and the fastest of another backend. The trials of a world are
/// all of one.
fn leaders<'a>(
    block: &'a Block<'a>,
    budget: f64,
) -> Option<(&'a Trial<'a>, Option<&'a Trial<'a>>)> {
    let mut allowed = block.ranked().into_iter().filter(|trial| keeps_within(trial, budget));
    let winner = allowed.next()?;
    let is_alone = block.trials.iter().all(|trial| trial.variant.backend == winner.variant.backend);
    Some((
        winner,
        allowed.find(|trial| is_alone || trial.variant.backend != winner.variant.backend),
    ))
}

/// `a, b and c`.
pub(crate) fn listed(items: &[String]) -> String {
    match items {
        [front @ .., last] if !front.is_empty() => format!("{} and {last}", front.join(", ")),
        _ => items.concat(),
    }
}
