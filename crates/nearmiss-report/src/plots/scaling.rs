//! Time, build time and memory against the triangle count.

use super::{DAGGER_NOTE, TIME_LABEL, name_of, subtitle, thin};
use crate::analysis::{Block, Study, Trial, group_by};
use crate::figure::{Body, Estimate, Figure, Palette, Plot, Point, Series};
use crate::units;

#[derive(Debug, Clone, Copy)]
pub(crate) enum Quantity {
    Time,
    Build,
    Memory,
}

impl Quantity {
    /// Its value in the unit of its axis, and as text.
    fn of(self, trial: &Trial) -> Option<(Estimate, String)> {
        match self {
            Self::Time => {
                let value = trial.time_us()?;
                Some((Estimate { value, interval: trial.time_interval_us() }, units::microseconds(value)))
            }
            Self::Build => trial.build_ms().map(|ms| (ms.into(), units::milliseconds(ms))),
            Self::Memory => trial.memory_bytes().map(|bytes| ((bytes / 1e6).into(), units::bytes(bytes))),
        }
    }
}

/// `blocks` are those of one query, each with its size, smallest first.
pub(crate) fn against_size<'a>(
    quantity: Quantity,
    study: &Study,
    blocks: &[(f64, &Block<'a>)],
    palette: &Palette<'a>,
) -> Option<Figure> {
    // Largest size first, so that the variants are ranked where the study ends.
    let ranked = blocks.iter().rev().flat_map(|&(size, block)| block.ranked().into_iter().map(move |t| (size, t)));
    let measured = ranked.filter_map(|(size, trial)| Some((trial, point(quantity, size, trial)?)));
    let mut notes = Vec::new();
    let curves = group_by(measured, |(trial, _)| trial.variant);
    let curves = thin(curves, |curve| curve[0].0.variant.backend, &mut notes);
    if curves.iter().flatten().any(|(_, point)| point.y.interval.is_some()) {
        notes.push("Bars are intervals, where they outreach the marker.".into());
    }
    if curves.iter().any(|curve| curve.len() < blocks.len()) {
        notes.push("A curve has no point where its trial failed or was not run.".into());
    }
    if curves.iter().flatten().any(|(trial, _)| !trial.is_right()) {
        notes.push(DAGGER_NOTE.into());
    }
    let series = curves.into_iter().map(|curve| Series {
        name: name_of(curve[0].0, curve.iter().all(|(trial, _)| trial.is_right())),
        style: palette.variant(curve[0].0.variant),
        points: curve.into_iter().rev().map(|(_, point)| point).collect(),
    });
    let (name, title, y_label) = match quantity {
        Quantity::Time => ("time", "Time", TIME_LABEL),
        Quantity::Build => ("build", "Build time", "Build time (ms)"),
        Quantity::Memory => ("memory", "Memory", "Memory (MB)"),
    };
    let plot = Plot { x_label: study.size_label().into(), y_label: y_label.into(), series: series.collect() };
    let query = blocks.first()?.1.query;
    (!plot.series.is_empty()).then(|| Figure {
        name: format!("{query}-{name}"),
        title: format!("{title} against triangle count"),
        subtitle: subtitle(&study.name, query),
        notes,
        body: Body::Curves(plot),
    })
}

fn point(quantity: Quantity, size: f64, trial: &Trial) -> Option<Point> {
    let (y, text) = quantity.of(trial)?;
    let tooltip = format!("{}, {} triangles: {text}", trial.label(), units::integer(size as u64));
    Some(Point { x: size.into(), y, label: String::new(), tooltip })
}
