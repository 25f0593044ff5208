//! Error and time against `resolution`, for the backends that sweep it.

use serde_json::{Map, Value};

use super::{percent, subtitle, thin, time_label};
use crate::analysis::{Block, Trial, group_by};
use crate::figure::{Body, Estimate, Figure, Palette, Plot, Point, Series};
use crate::units;

const KEY: &str = "resolution";

fn params(trial: &Trial) -> Map<String, Value> {
    serde_json::from_str(trial.variant.params).unwrap_or_default()
}

pub(super) fn of(trial: &Trial) -> Option<f64> {
    params(trial).get(KEY)?.as_f64().filter(|&resolution| resolution > 0.0)
}

pub(super) fn against_resolution<'a>(block: &Block<'a>, palette: &Palette<'a>) -> Vec<Figure> {
    let dialled = block.ranked().into_iter().filter_map(|trial| Some((of(trial)?, trial)));
    let mut sweeps = group_by(dialled, |(_, trial)| {
        let mut others = params(trial);
        others.shift_remove(KEY);
        (
            trial.variant.backend,
            Value::Object(others).to_string(),
            trial.variant.threads,
            trial.variant.replicate,
        )
    });
    sweeps.retain(|sweep| sweep.len() > 1);
    sweeps.iter_mut().for_each(|sweep| sweep.sort_by(|a, b| a.0.total_cmp(&b.0)));
    let mut notes = vec![
        "Resolution counts the pixels along a side of an image, or the cells along that of a grid."
            .into(),
    ];
    let sweeps =
        thin(sweeps, |sweep| sweep[0].1.variant.backend, ["sweeps", "fastest"], &mut notes);

    let figure =
        |name: &str, title: &str, y_label: String, y: fn(&Trial) -> Option<(Estimate, String)>| {
            let point = |&(resolution, trial): &(f64, &Trial)| {
                let (y, text) = y(trial)?;
                Some(Point {
                    x: resolution.into(),
                    y,
                    label: String::new(),
                    tooltip: format!("{}: {text}", trial.label()),
                })
            };
            let series = |sweep: &Vec<(f64, &Trial<'a>)>| {
                let words = sweep[0]
                    .1
                    .label()
                    .split(' ')
                    .filter(|word| word.split_once('=').is_none_or(|(key, _)| key != KEY));
                let (name, style) =
                    (words.collect::<Vec<_>>().join(" "), palette.variant(sweep[0].1.variant));
                Series { name, style, points: sweep.iter().filter_map(point).collect() }
            };
            let plot = Plot::new("Resolution", &y_label, sweeps.iter().map(series).collect());
            let shows_something = plot.points().any(|point| point.y.value > 0.0);
            shows_something.then(|| Figure {
                name: name.into(),
                title: title.into(),
                subtitle: subtitle(block.scene, block.query),
                notes: notes.clone(),
                body: Body::Curves(plot),
            })
        };
    let figures = [
        figure(
            "resolution-error",
            "Error against resolution",
            block.measure.axis_label(block.about),
            error,
        ),
        figure("resolution-time", "Time against resolution", time_label(block.sampling), time),
    ];
    figures.into_iter().flatten().collect()
}

fn error(trial: &Trial) -> Option<(Estimate, String)> {
    let error = trial.error()?;
    let interval = trial.error_interval().map(|(low, high)| (percent(low), percent(high)));
    Some((Estimate { value: percent(error), interval }, units::percent(error)))
}

fn time(trial: &Trial) -> Option<(Estimate, String)> {
    let value = trial.time_us()?;
    Some((Estimate { value, interval: trial.time_interval_us() }, units::microseconds(value)))
}
