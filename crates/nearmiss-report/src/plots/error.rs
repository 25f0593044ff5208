//! Error against time or memory, with the Pareto front.

use serde_json::{Map, Value};

use super::{percent, subtitle, time_label};
use crate::analysis::{Block, ErrorMeasure, Trial, group_by};
use crate::figure::{Body, Estimate, Figure, Palette, Plot, Point, Series};
use crate::units;

/// With more points than this above the zero band, full labels would bury the lines.
const MOST_FULL_LABELS: usize = 8;

/// What an error is set against.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cost {
    Time,
    Memory,
}

pub(super) fn against(cost: Cost, whole: &Block, palette: &Palette) -> Option<Figure> {
    let block = &whole.digest_against(|trial| match cost {
        Cost::Time => trial.time_us(),
        Cost::Memory => trial.memory_bytes(),
    });
    let has_error = |trial: &&Trial| trial.error().is_some_and(|error| error > 0.0);
    // Without any error, this would only repeat the figure of build time and memory.
    if cost == Cost::Memory && !block.trials.iter().any(|trial| has_error(&trial)) {
        return None;
    }
    let crowded = block.trials.iter().filter(has_error).count() > MOST_FULL_LABELS;
    let mut series = Vec::new();
    // The trials of a world are choices of unlike kinds, which no line should join.
    let is_simulation = block.is_simulation();
    for trial in block.trials.iter().filter(|_| is_simulation) {
        let points = point(cost, trial, trial.label().trim_start_matches("world "), true);
        series.extend(points.map(|point| Series {
            name: "world".into(),
            style: palette.backend(trial.variant.backend),
            points: vec![point],
        }));
    }
    for trials in
        group_by(block.trials.iter().filter(|_| !is_simulation), |trial| trial.variant.backend)
    {
        let backend = trials[0].variant.backend;
        let labels: Vec<_> = trials.iter().map(|trial| trial.label()).collect();
        for sweep in sweeps(trials) {
            let head = sweep.iter().copied().find(has_error).filter(|_| crowded);
            let name = |trial: &Trial| match head {
                Some(head) if has_error(&trial) => abbreviate(
                    &distinctive(trial.label(), &labels),
                    &distinctive(head.label(), &labels),
                ),
                _ => trial.label().into(),
            };
            let points: Vec<_> = sweep
                .iter()
                .filter_map(|trial| point(cost, trial, &name(trial), block.about.is_continuous))
                .collect();
            if !points.is_empty() {
                let mark =
                    if sweep[0].row.software_adapter == Some(true) { " (software)" } else { "" };
                series.push(Series {
                    name: format!("{backend}{mark}"),
                    style: palette.backend(backend),
                    points,
                });
            }
        }
    }
    let (name, title, x_label) = match cost {
        Cost::Time => ("error", "Error against time", time_label(block.sampling)),
        Cost::Memory => {
            ("error-memory", "Error against memory", format!("{} (MB)", block.sampling.memory()))
        }
    };
    let plot = Plot::new(&x_label, &block.measure.axis_label(block.about), series);
    let front = pareto_front(plot.points().map(|point| [point.x.value, point.y.value]).collect());

    let mut notes = Vec::new();
    if plot.points().any(|point| point.x.interval.or(point.y.interval).is_some()) {
        notes.push("Bars are intervals, where they outreach the marker.".into());
    }
    if plot.points().any(|point| point.y.value == 0.0) {
        let samples = block.samples();
        let none = match block.measure {
            ErrorMeasure::Misses => "no miss",
            ErrorMeasure::FalseHits => "no false hit",
            _ => "zero error",
        };
        notes.push(format!(
            "The band holds the trials with {none} in {samples}; height within it means nothing."
        ));
    }
    if block.trials.iter().any(|trial| trial.seeds.is_some()) {
        notes.push(
            "A trial with several seeds stands at their mean, and its bars span them all.".into(),
        );
    }
    if crowded && !is_simulation {
        notes.push(
            "A bare value belongs to the sweep named on its line. The tables have the full labels."
                .into(),
        );
    }
    let has_place = |trial: &&Trial| point(cost, trial, "", true).is_some();
    let [drawn, placed] = [plot.points().count(), whole.trials.iter().filter(has_place).count()];
    if drawn < placed {
        let [drawn, placed] = [drawn, placed].map(|count| units::integer(count as u64));
        notes.push(format!(
            "{drawn} of {placed} trials are shown, from the Pareto front and spread \
                over each backend."
        ));
    }
    let failed = whole.trials.iter().filter(|trial| trial.row.status.is_failure()).count();
    if let missing @ 1.. = whole.ranked().len() - placed + failed {
        notes.push(format!("Not shown: {} without both values.", units::counted(missing, "trial")));
    }
    (!front.is_empty()).then(|| Figure {
        name: name.into(),
        title: title.into(),
        subtitle: subtitle(block.scene, block.query),
        notes,
        body: Body::Scatter(plot, front),
    })
}

/// For motion between frames: each kind of error that some trial makes, against time.
pub(super) fn by_kind(block: &Block, palette: &Palette) -> Vec<Figure> {
    let kinds = [
        (ErrorMeasure::Misses, "misses", if block.has_speeds() { "Tunnelling" } else { "Misses" }),
        (ErrorMeasure::FalseHits, "false-hits", "False hits"),
        (ErrorMeasure::Quantile, "time-error", "Error in the time of contact"),
    ];
    let figure = |(score, name, title): (ErrorMeasure, &str, &str)| {
        let block = block.measured_by(score);
        block.trials.iter().find(|trial| trial.error().is_some_and(|error| error > 0.0))?;
        Some(Figure {
            name: name.into(),
            title: format!("{title} against cost"),
            ..against(Cost::Time, &block, palette)?
        })
    };
    kinds.into_iter().filter_map(figure).collect()
}

/// A label without the parameters that all the labels of its backend's sweep share.
fn distinctive(label: &str, all: &[&str]) -> String {
    let is_shared = |word: &str| {
        all.len() > 1 && all.iter().all(|other| other.split(' ').any(|own| own == word))
    };
    label
        .split(' ')
        .filter(|word| !(word.contains('=') && is_shared(word)))
        .collect::<Vec<_>>()
        .join(" ")
}

/// Of `ldi resolution=64` on a line that begins with `ldi resolution=32`, only `64`.
fn abbreviate(label: &str, head: &str) -> String {
    let mut own = label.split(' ').filter(|word| !head.split(' ').any(|shared| shared == *word));
    match (own.next().and_then(|word| word.split_once('=')), own.next()) {
        (Some((_, value)), None) => value.into(),
        _ => label.into(),
    }
}

fn point(cost: Cost, trial: &Trial, name: &str, has_other_errors: bool) -> Option<Point> {
    let (time, error, row) = (trial.time_us()?, trial.error()?, trial.row);
    let (x, amount) = match cost {
        Cost::Time => (
            Estimate { value: time, interval: trial.time_interval_us() },
            units::microseconds(time),
        ),
        Cost::Memory => {
            trial.memory_bytes().map(|bytes| ((bytes / 1e6).into(), units::bytes(bytes)))?
        }
    };
    let score = if trial.is_right() { "no wrong answer".into() } else { trial.fault() };
    let warning = match (row.guarantee_broken, error == 0.0 && !trial.is_right()) {
        (true, _) => " (broke its guarantee)".into(),
        // The other kinds of error have figures of their own.
        (false, true) if !has_other_errors => format!(" ({score})"),
        (false, _) => String::new(),
    };
    Some(Point {
        x,
        y: Estimate {
            value: percent(error),
            interval: trial.error_interval().map(|(low, high)| (percent(low), percent(high))),
        },
        label: format!("{name}{warning}"),
        tooltip: format!(
            "{}: {amount}, {score}\n{}",
            trial.label(),
            crate::params::spelled(&row.params)
        ),
    })
}

/// Splits one backend's trials into lines along which one parameter changes: the one that moves the
/// error most. A single line through a grid of two parameters would zigzag.
fn sweeps<'t, 'a>(trials: Vec<&'t Trial<'a>>) -> Vec<Vec<&'t Trial<'a>>> {
    let params = |trial: &Trial| {
        serde_json::from_str::<Map<String, Value>>(trial.variant.params).unwrap_or_default()
    };
    let along = |key: &String| {
        let mut lines = group_by(trials.iter().copied(), |trial| {
            let mut others = params(trial);
            others.shift_remove(key);
            (Value::Object(others).to_string(), trial.variant.threads, trial.variant.replicate)
        });
        for line in &mut lines {
            let value =
                |trial: &Trial| params(trial).get(key).and_then(Value::as_f64).unwrap_or(0.0);
            line.sort_by(|a, b| value(a).total_cmp(&value(b)));
        }
        lines
    };
    let mean_range = |lines: &Vec<Vec<&Trial>>| {
        let range = |line: &Vec<&Trial>| {
            let errors = || line.iter().filter_map(|trial| trial.error());
            errors().fold(0.0, f64::max) - errors().reduce(f64::min).unwrap_or(0.0)
        };
        lines.iter().map(range).sum::<f64>() / lines.len() as f64
    };
    let best =
        params(trials[0]).keys().map(along).max_by(|a, b| mean_range(a).total_cmp(&mean_range(b)));
    best.unwrap_or_else(|| trials.iter().map(|&trial| vec![trial]).collect())
}

/// The points that no other matches in both time and error and beats in one. Fastest first.
fn pareto_front(mut points: Vec<[f64; 2]>) -> Vec<[f64; 2]> {
    points.sort_by(|a, b| a[0].total_cmp(&b[0]).then(a[1].total_cmp(&b[1])));
    let mut front: Vec<[f64; 2]> = Vec::new();
    for point in points {
        if front.last().is_none_or(|last| point[1] < last[1]) {
            front.push(point);
        }
    }
    front
}

#[cfg(test)]
mod tests {
    use nearmiss_results::{Results, TrialRow};

    use super::*;
    use crate::analysis::{Pooled, scenes};

    #[test]
    fn a_label_shrinks_to_its_value_only_if_nothing_else_differs() {
        let labels = ["ldi n=64 k=1", "ldi n=32 k=1", "ldi n=64 k=2"]
            .map(|label| abbreviate(label, "ldi n=32 k=1"));
        assert_eq!(labels, ["64", "ldi n=32 k=1", "ldi n=64 k=2"]);
    }

    #[test]
    fn the_front_holds_only_undominated_points() {
        let points = vec![
            [9.0, 0.0],
            [1.0, 5.0],
            [1.0, 4.0],
            [2.0, 4.0],
            [3.0, 1.0],
            [4.0, 2.0],
            [5.0, 0.0],
        ];
        assert_eq!(pareto_front(points), [[1.0, 4.0], [3.0, 1.0], [5.0, 0.0]]);
    }

    #[test]
    fn a_grid_is_joined_along_the_parameter_that_moves_the_error() {
        let mut results = Results::default();
        for tolerance in [0.5, 0.1] {
            for leaf in [1, 2, 4] {
                let params = format!(r#"{{"tolerance":{tolerance},"leaf":{leaf}}}"#);
                let mut row = TrialRow { params, ..TrialRow::default() };
                row.label = format!("{leaf}/{tolerance}");
                row.scaled_error = Some(tolerance + 0.001 * f64::from(leaf));
                results.trials.push(row);
            }
        }
        let pooled = Pooled::new(&results);
        let scenes = scenes(&pooled);
        let lines = sweeps(scenes[0].blocks[0].trials.iter().collect());
        let labels: Vec<Vec<_>> =
            lines.iter().map(|line| line.iter().map(|trial| trial.label()).collect()).collect();
        assert_eq!(labels, [["1/0.1", "1/0.5"], ["2/0.1", "2/0.5"], ["4/0.1", "4/0.5"]]);
    }
}
