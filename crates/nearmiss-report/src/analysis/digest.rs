//! The trials that stand for a block with more than a page can show.

use std::collections::BTreeSet;

use super::{Trial, group_by};

/// A block with more trials than this is shown by a digest.
const MOST_SHOWN: usize = 120;
/// Of the Pareto front of all trials, and of the trials in trouble.
const MOST_OF_A_KIND: usize = 30;

/// `None` if all can be shown. Otherwise, in the plan's order: the Pareto front, some failures, and
/// for each backend its own front and an even spread of the rest from the least `cost` to the
/// greatest.
pub(super) fn digest<'a>(
    trials: &[Trial<'a>],
    cost: impl Fn(&Trial) -> Option<f64>,
) -> Option<Vec<Trial<'a>>> {
    if trials.len() <= MOST_SHOWN {
        return None;
    }
    let time = |index: usize| cost(&trials[index]).unwrap_or(f64::INFINITY);
    let mut ranked: Vec<usize> = (0..trials.len()).collect();
    ranked.sort_by(|&a, &b| time(a).total_cmp(&time(b)));
    let troubled = ranked
        .iter()
        .copied()
        .filter(|&i| trials[i].row.guarantee_broken || trials[i].row.status.is_failure());
    let mut chosen: BTreeSet<usize> = troubled.take(MOST_OF_A_KIND).collect();
    chosen.extend(spread(&front(trials, &ranked), MOST_OF_A_KIND));
    chosen.extend(ranked.iter().find(|&&index| trials[index].is_right()));
    let backends = group_by(ranked, |&index| trials[index].variant.backend);
    let room = (MOST_SHOWN.saturating_sub(chosen.len()) / backends.len() / 2).max(2);
    for own in &backends {
        chosen.extend(spread(&front(trials, own), room).chain(spread(own, room)));
    }
    Some(chosen.into_iter().map(|index| trials[index].clone()).collect())
}

/// Of trials from fastest to slowest, those that have less error than all before them.
fn front(trials: &[Trial], ranked: &[usize]) -> Vec<usize> {
    let mut least = f64::INFINITY;
    let improves = |&index: &usize| {
        trials[index].error().filter(|&error| error < least).map(|error| least = error).is_some()
    };
    ranked.iter().copied().filter(improves).collect()
}

/// At most `most` items, which is two or more, with the first and the last among them.
fn spread(items: &[usize], most: usize) -> impl Iterator<Item = usize> {
    (0..most).filter_map(move |turn| {
        items.get(turn * items.len().saturating_sub(1) / (most - 1)).copied()
    })
}
