//! Error against the gap or the speed: misses and false hits apart, and the size of a length's
//! error.

use nearmiss_results::BandRow;
use nearmiss_results::statistics::wilson_interval;

use super::gap::{Band, bins, place, usable_gaps};
use super::{percent, subtitle, thin_to};
use crate::analysis::{Block, Trial};
use crate::figure::{Body, Estimate, Figure, Palette, Plot, Point, Series};
use crate::units;

/// Fewer than in a figure of times, because every point has a bar.
const MOST_CURVES: usize = 12;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Misses,
    FalseHits,
    Length,
}

pub(super) fn against_gap<'a>(block: &Block<'a>, palette: &Palette<'a>) -> Vec<Figure> {
    [Kind::Misses, Kind::FalseHits, Kind::Length]
        .into_iter()
        .filter_map(|kind| figure(kind, block, palette))
        .collect()
}

fn figure<'a>(kind: Kind, block: &Block<'a>, palette: &Palette<'a>) -> Option<Figure> {
    let mean_error = format!("Mean error (% of {})", block.about.error_unit);
    let band = Band::of(block);
    let (name, title, y_label, error) = match (kind, block.has_speeds()) {
        (Kind::Misses, false) => ("misses", "Misses", "Miss rate (%)", "miss"),
        (Kind::Misses, true) => ("misses", "Tunnelling", "Tunnelling rate (%)", "miss"),
        (Kind::FalseHits, _) => ("false-hits", "False hits", "False-hit rate (%)", "false hit"),
        (Kind::Length, false) => ("error", "Error", mean_error.as_str(), "error"),
        (Kind::Length, true) => {
            ("error", "Error in the time of contact", mean_error.as_str(), "error")
        }
    };
    let curve = |trial| {
        let points: Vec<_> = bins(&usable_gaps(trial))
            .filter_map(|bin| point(kind, trial, bin, band.noun))
            .collect();
        (!points.is_empty()).then_some((trial, points))
    };
    let curves = block.ranked().into_iter().filter_map(curve);
    let (erring, clean): (Vec<_>, _) =
        curves.partition(|(_, points)| points.iter().any(|point| point.y.value > 0.0));
    let mut notes = Vec::new();
    if kind != Kind::Length {
        notes.push(
            "Bars are 95% Wilson intervals, set a little apart sideways. A rate of zero has none."
                .into(),
        );
        notes.push(format!("A {} has no point where no such error is possible.", band.noun));
    }
    if !clean.is_empty() {
        notes.push(format!("Not shown: {} with no {error}.", units::counted(clean.len(), "trial")));
    }
    let curves = thin_to(
        MOST_CURVES,
        erring,
        |(trial, _)| trial.variant.backend,
        ["trials that err", "fastest"],
        &mut notes,
    );
    if curves
        .iter()
        .map(|(trial, _)| usable_gaps(trial))
        .any(|gaps| bins(&gaps).count() < gaps.len())
    {
        notes.push(band.merged_note.into());
    }
    if curves.iter().any(|(trial, _)| trial.seeds.is_some()) {
        notes.push("A trial with several seeds is drawn at their mean.".into());
    }
    let series = |(trial, points): (&Trial<'a>, _)| Series {
        name: trial.label().into(),
        style: palette.variant(trial.variant),
        points,
    };
    (!curves.is_empty()).then(|| Figure {
        name: format!("{}-{name}", band.noun),
        title: format!("{title} against {}", band.noun),
        subtitle: subtitle(block.scene, block.query),
        notes,
        body: Body::Curves(Plot {
            staggered: kind != Kind::Length,
            ..Plot::new(band.label, y_label, curves.into_iter().map(series).collect())
        }),
    })
}

fn point(kind: Kind, trial: &Trial, bin: &[&BandRow], noun: &str) -> Option<Point> {
    let parts = |row: &BandRow| match kind {
        Kind::Misses => Some([row.false_negatives? as f64, row.possible_misses? as f64]),
        Kind::FalseHits => Some([row.false_positives? as f64, row.possible_false_hits? as f64]),
        Kind::Length => Some([row.mean_abs_error? * row.samples as f64, row.samples as f64]),
    };
    let sums = bin
        .iter()
        .try_fold([0.0; 2], |[a, b], row| parts(row).map(|[part, whole]| [a + part, b + whole]))?;
    // The seeds answer the same samples, so more of them do not narrow the interval.
    let [part, whole] =
        sums.map(|sum| sum / trial.seeds.map_or(1, |seeds| seeds.finished.len()) as f64);
    let value = trial.measured(Some(part / whole))?;
    let interval = (kind != Kind::Length && part <= whole).then(|| wilson_interval(part, whole));
    let spread =
        interval.map_or(String::new(), |ends| format!(" ({})", units::percent_interval(ends)));
    Some(Point {
        x: bin[bin.len() / 2].level.into(),
        y: Estimate {
            value: percent(value),
            interval: interval
                .filter(|_| value > 0.0)
                .map(|(low, high)| (percent(low), percent(high))),
        },
        label: String::new(),
        tooltip: format!(
            "{}, {}: {}{spread}",
            trial.label(),
            place(bin, noun),
            units::percent(value)
        ),
    })
}
