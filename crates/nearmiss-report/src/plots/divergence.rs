//! How far the bodies of each run of a world are from their places in the exact run.

use super::{subtitle, thin};
use crate::analysis::{Block, Trial};
use crate::figure::{Body, Figure, Palette, Plot, Point, Series};
use crate::units;

const MOST_POINTS: usize = 125;

pub(super) fn by_step<'a>(block: &Block<'a>, palette: &Palette<'a>) -> Option<Figure> {
    let curve = |trial: &Trial| -> Vec<Point> {
        let rows = trial.frames.iter().step_by(trial.frames.len().div_ceil(MOST_POINTS).max(1));
        let point = |frame: usize, apart: f64| Point {
            x: (frame as f64).into(),
            y: apart.into(),
            label: String::new(),
            tooltip: format!("{}, step {frame}: {} sizes", trial.label(), units::number(apart)),
        };
        rows.filter_map(|row| {
            Some(point(row.frame, trial.measured(row.divergence).filter(|&apart| apart > 0.0)?))
        })
        .collect()
    };
    let curves = block
        .ranked()
        .into_iter()
        .map(|trial| (trial, curve(trial)))
        .filter(|(_, points)| !points.is_empty());
    let mut notes = vec![
        "A curve starts where its run leaves the exact one, and a run that never does has none."
            .to_owned(),
        "Long runs are chaotic. Only what parts sooner than a run with `perturb` is the doing of \
         its detector."
            .to_owned(),
    ];
    let curves = thin(
        curves.collect(),
        |(trial, _)| trial.variant.backend,
        super::FASTEST_TRIALS,
        &mut notes,
    );
    let series = |(trial, points): (&Trial<'a>, _)| Series {
        name: trial.label().into(),
        style: palette.variant(trial.variant),
        points,
    };
    (!curves.is_empty()).then(|| Figure {
        name: "divergence".into(),
        title: "Divergence from the exact run".into(),
        subtitle: subtitle(block.scene, block.query),
        notes,
        body: Body::Timeline(
            Plot::new(
                "Step",
                "Furthest body (its sizes)",
                curves.into_iter().map(series).collect(),
            ),
            None,
        ),
    })
}
