//! The figures of a report, one file a kind. Each gives `None` when it would have nothing to show.

mod costs;
mod divergence;
mod error;
mod frames;
mod gap;
mod gap_error;
mod geometry;
mod layers;
pub(crate) mod overall;
mod parts;
mod requested;
mod resolution;
mod scaling;
mod slice;

use crate::analysis::{Block, Sampling, Trial, group_by};
use crate::figure::{Figure, Palette};
use crate::units;

pub(crate) use geometry::{portrait, trees};
pub(crate) use layers::layers;
pub(crate) use requested::requested;
pub(crate) use scaling::of_study;
pub(crate) use slice::slices;

/// More curves or rows than this cannot be told apart.
const MOST_SERIES: usize = 30;

pub(crate) fn of_block<'a>(block: &Block<'a>, palette: &Palette<'a>) -> Vec<Figure> {
    if block.is_simulation() {
        let figures = [
            error::against(error::Cost::Time, block, palette),
            divergence::by_step(block, palette),
        ];
        return figures
            .into_iter()
            .flatten()
            .chain(costs::update_and_query(block, palette))
            .chain(costs::counters(block, palette))
            .collect();
    }
    let mut figures = frames::time_by_frame(block, palette);
    figures.extend(costs::update_and_query(block, palette));
    figures.extend(error::against(error::Cost::Time, block, palette));
    match block.about.is_continuous {
        true => figures.extend(error::by_kind(block, palette)),
        false => figures.extend(error::against(error::Cost::Memory, block, palette)),
    }
    figures.extend(resolution::against_resolution(block, palette));
    figures.extend(gap_error::against_gap(block, palette));
    figures.extend(gap::time_against_gap(block, palette));
    figures.extend(costs::build_and_memory(block, palette));
    figures.extend(costs::counters(block, palette));
    figures
}

fn percent(fraction: f64) -> f64 {
    (fraction * 100.0).min(f64::MAX)
}

fn time_label(sampling: Sampling) -> String {
    format!("Time per {} (µs)", sampling.step())
}

fn subtitle(scene: &str, query: &str) -> String {
    format!("Scene {scene}, query {query}")
}

/// A trial's label, with a warning wherever a figure would show its speed and not its error.
fn name_of(trial: &Trial, right: bool) -> String {
    format!("{}{}", trial.label(), if right { "" } else { " †" })
}

const DAGGER_NOTE: &str = "† Not every answer was right.";

/// Cuts a list down to [`MOST_SERIES`], and notes it. Backends take turns, so a large sweep of one
/// does not crowd out the others. `words` name the items, and say which come first.
fn thin<T>(
    items: Vec<T>,
    backend: impl Fn(&T) -> &str,
    words: [&str; 2],
    notes: &mut Vec<String>,
) -> Vec<T> {
    thin_to(MOST_SERIES, items, backend, words, notes)
}

/// For trials in the order of [`Block::ranked`].
const FASTEST_TRIALS: [&str; 2] = ["trials", "fastest"];

fn thin_to<T>(
    most: usize,
    ranked: Vec<T>,
    backend: impl Fn(&T) -> &str,
    [items, first]: [&str; 2],
    notes: &mut Vec<String>,
) -> Vec<T> {
    if ranked.len() <= most {
        return ranked;
    }
    let total = units::integer(ranked.len() as u64);
    notes.push(format!(
        "{most} of {total} {items} are shown: each backend in turn adds its {first}."
    ));
    let backends = group_by(ranked.into_iter().enumerate(), |(_, item)| backend(item).to_owned());
    let mut turns: Vec<_> =
        backends.into_iter().flat_map(|items| items.into_iter().enumerate()).collect();
    turns.sort_by_key(|&(turn, (rank, _))| (turn, rank));
    turns.truncate(most);
    turns.sort_by_key(|&(_, (rank, _))| rank);
    turns.into_iter().map(|(_, (_, item))| item).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_sweep_does_not_crowd_out_a_slow_backend() {
        let mut notes = Vec::new();
        let kept = thin(
            [vec!["wide"; 100], vec!["brute"]].concat(),
            |name| name,
            FASTEST_TRIALS,
            &mut notes,
        );
        assert_eq!((kept.len(), kept.last()), (MOST_SERIES, Some(&"brute")));
        assert!(notes[0].starts_with("30 of 101"));
    }
}
