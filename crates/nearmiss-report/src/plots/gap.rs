//! Time against the gap between the meshes.

use nearmiss_lab::results::GapRow;

use super::{DAGGER_NOTE, name_of, subtitle, thin, time_label};
use crate::analysis::{Block, Trial};
use crate::figure::{Body, Figure, Palette, Plot, Point, Series};
use crate::units;

/// The most points on either side of zero. Beyond it each gap has few samples, and the curves are noise.
const MOST_A_SIDE: usize = 12;
pub(super) const MERGED_NOTE: &str = "Neighbouring gaps are merged into at most 12 points on each side of zero.";
pub(super) const GAP_LABEL: &str = "Gap (fraction of diagonal; negative: pushed in)";

pub(super) fn time_against_gap<'a>(block: &Block<'a>, palette: &Palette<'a>) -> Option<Figure> {
    let mut notes = vec![format!("Each point is the mean over its {}s, timed one by one.", block.sampling.sample())];
    let with_gaps = block.ranked().into_iter().filter(|trial| !usable_gaps(trial).is_empty()).collect();
    let trials = thin(with_gaps, |trial| trial.variant.backend, &mut notes);
    let mut merged = false;
    let mut series = Vec::new();
    for trial in &trials {
        let gaps = usable_gaps(trial);
        let points: Vec<_> = bins(&gaps).map(|bin| point(trial, bin)).collect();
        merged |= points.len() < gaps.len();
        series.push(Series { name: name_of(trial, trial.is_right()), style: palette.variant(trial.variant), points });
    }
    if merged {
        notes.push(MERGED_NOTE.into());
    }
    if trials.iter().any(|trial| !trial.is_right()) {
        notes.push(DAGGER_NOTE.into());
    }
    (!series.is_empty()).then(|| Figure {
        name: "gap".into(),
        title: "Time against gap".into(),
        subtitle: subtitle(block.scene, block.query),
        notes,
        body: Body::Curves(Plot::new(GAP_LABEL, &time_label(block.sampling), series)),
    })
}

pub(super) fn usable_gaps<'a>(trial: &Trial<'a>) -> Vec<&'a GapRow> {
    let mut gaps = trial.gaps.clone();
    gaps.retain(|row| row.gap.is_finite() && trial.measured(Some(row.mean_us)).is_some());
    gaps.sort_by(|a, b| a.gap.total_cmp(&b.gap));
    gaps
}

/// Runs of equally many gaps, which suit linear and logarithmic spacing alike. None spans first contact.
pub(super) fn bins<'g, 'a>(sorted: &'g [&'a GapRow]) -> impl Iterator<Item = &'g [&'a GapRow]> {
    let sides = sorted.chunk_by(|a, b| a.gap.partial_cmp(&0.0) == b.gap.partial_cmp(&0.0));
    sides.flat_map(|side| side.chunks(side.len().div_ceil(MOST_A_SIDE)))
}

pub(super) fn place(bin: &[&GapRow]) -> String {
    let (first, last) = (bin[0].gap, bin[bin.len() - 1].gap);
    match bin {
        [_] => format!("gap {}", units::number(first)),
        _ => format!("gaps {} to {}", units::number(first), units::number(last)),
    }
}

fn point(trial: &Trial, bin: &[&GapRow]) -> Point {
    let weight = |row: &GapRow| row.samples.max(1) as f64;
    let total: f64 = bin.iter().map(|row| weight(row)).sum();
    let time: f64 = bin.iter().map(|row| row.mean_us * (weight(row) / total)).sum();
    let wrong: f64 = bin.iter().map(|row| row.wrong_samples as f64).sum();
    Point {
        x: bin[bin.len() / 2].gap.into(),
        y: time.min(f64::MAX).into(),
        label: String::new(),
        tooltip: format!("{}, {}: {}, {wrong} of {total} wrong", trial.label(), place(bin), units::microseconds(time)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hundreds_of_gaps_merge_without_crossing_zero() {
        let rows: Vec<_> = (-205..=300)
            .map(|step| {
                let mut row = GapRow::default();
                row.gap = f64::from(step) / 1000.0;
                row
            })
            .collect();
        let rows: Vec<_> = rows.iter().collect();
        let bins: Vec<_> = bins(&rows).collect();
        assert_eq!(bins.len(), 2 * MOST_A_SIDE + 1);
        assert_eq!(bins.concat(), rows);
        assert_eq!(bins[MOST_A_SIDE].iter().map(|row| row.gap).collect::<Vec<_>>(), [0.0]);
    }
}
