//! Time against the gap between the meshes, or against their speed.

use nearmiss_results::BandRow;

use super::{DAGGER_NOTE, name_of, subtitle, thin, time_label};
use crate::analysis::{Block, Trial};
use crate::figure::{Body, Figure, Palette, Plot, Point, Series};
use crate::units;

/// The most points on either side of zero. Beyond it each gap has few samples, and the curves are
/// noise.
const MOST_A_SIDE: usize = 12;

/// The words for what a block's samples are grouped by.
pub(super) struct Band {
    pub(super) noun: &'static str,
    pub(super) label: &'static str,
    pub(super) merged_note: &'static str,
}

impl Band {
    pub(super) fn of(block: &Block) -> Self {
        match block.has_speeds() {
            true => Self {
                noun: "speed",
                label: "Speed (smaller diagonals a step)",
                merged_note: "Neighbouring speeds are merged into at most 12 points.",
            },
            false => Self {
                noun: "gap",
                label: "Gap (fraction of diagonal; negative: pushed in)",
                merged_note: "Neighbouring gaps are merged into at most 12 points on each side of zero.",
            },
        }
    }
}

pub(super) fn time_against_gap<'a>(block: &Block<'a>, palette: &Palette<'a>) -> Option<Figure> {
    let mut notes = vec![format!(
        "Each point is the mean over its {}s, timed one by one.",
        block.sampling.sample()
    )];
    let with_gaps =
        block.ranked().into_iter().filter(|trial| !usable_gaps(trial).is_empty()).collect();
    let trials = thin(with_gaps, |trial| trial.variant.backend, super::FASTEST_TRIALS, &mut notes);
    let (band, mut merged) = (Band::of(block), false);
    let mut series = Vec::new();
    for trial in &trials {
        let gaps = usable_gaps(trial);
        let points: Vec<_> = bins(&gaps).map(|bin| point(trial, bin, band.noun)).collect();
        merged |= points.len() < gaps.len();
        series.push(Series {
            name: name_of(trial, trial.is_right()),
            style: palette.variant(trial.variant),
            points,
        });
    }
    if merged {
        notes.push(band.merged_note.into());
    }
    if trials.iter().any(|trial| !trial.is_right()) {
        notes.push(DAGGER_NOTE.into());
    }
    (!series.is_empty()).then(|| Figure {
        name: band.noun.into(),
        title: format!("Time against {}", band.noun),
        subtitle: subtitle(block.scene, block.query),
        notes,
        body: Body::Curves(Plot::new(band.label, &time_label(block.sampling), series)),
    })
}

pub(super) fn usable_gaps<'a>(trial: &Trial<'a>) -> Vec<&'a BandRow> {
    let mut gaps = trial.gaps.clone();
    gaps.retain(|row| row.level.is_finite() && trial.measured(Some(row.mean_us)).is_some());
    gaps.sort_by(|a, b| a.level.total_cmp(&b.level));
    gaps
}

/// Runs of equally many gaps, which suit linear and logarithmic spacing alike. None spans first
/// contact.
pub(super) fn bins<'g, 'a>(sorted: &'g [&'a BandRow]) -> impl Iterator<Item = &'g [&'a BandRow]> {
    let sides = sorted.chunk_by(|a, b| a.level.partial_cmp(&0.0) == b.level.partial_cmp(&0.0));
    sides.flat_map(|side| side.chunks(side.len().div_ceil(MOST_A_SIDE)))
}

pub(super) fn place(bin: &[&BandRow], noun: &str) -> String {
    let (first, last) = (bin[0].level, bin[bin.len() - 1].level);
    match bin {
        [_] => format!("{noun} {}", units::number(first)),
        _ => format!("{noun}s {} to {}", units::number(first), units::number(last)),
    }
}

fn point(trial: &Trial, bin: &[&BandRow], noun: &str) -> Point {
    let weight = |row: &BandRow| row.samples.max(1) as f64;
    let total: f64 = bin.iter().map(|row| weight(row)).sum();
    let time: f64 = bin.iter().map(|row| row.mean_us * (weight(row) / total)).sum();
    let wrong: f64 = bin.iter().map(|row| row.wrong_samples as f64).sum();
    Point {
        x: bin[bin.len() / 2].level.into(),
        y: time.min(f64::MAX).into(),
        label: String::new(),
        tooltip: format!(
            "{}, {}: {}, {wrong} of {total} wrong",
            trial.label(),
            place(bin, noun),
            units::microseconds(time)
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hundreds_of_gaps_merge_without_crossing_zero() {
        let rows: Vec<_> = (-205..=300)
            .map(|step| BandRow { level: f64::from(step) / 1000.0, ..BandRow::default() })
            .collect();
        let rows: Vec<_> = rows.iter().collect();
        let bins: Vec<_> = bins(&rows).collect();
        assert_eq!(bins.len(), 2 * MOST_A_SIDE + 1);
        assert_eq!(bins.concat(), rows);
        assert_eq!(bins[MOST_A_SIDE].iter().map(|row| row.level).collect::<Vec<_>>(), [0.0]);
    }
}
