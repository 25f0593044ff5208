//! Update time and query time frame by frame, above the number of true pairs.

use std::collections::BTreeMap;

use super::parts::{self, Part};
use super::{DAGGER_NOTE, name_of, subtitle, thin};
use crate::analysis::{Block, Trial};
use crate::figure::{Body, Figure, Palette, Plot, Point, Series, Style};
use crate::units;

/// Some three pixels a point. Closer ones blur a curve into a band, and swell its file.
const MOST_POINTS: usize = 125;

/// Some values of each frame, by its number.
type Track<const N: usize> = BTreeMap<usize, [f64; N]>;

/// Neighbouring frames that make one point.
struct Run<const N: usize> {
    first: usize,
    last: usize,
    /// Means and not medians, so that a rare slow frame still counts for what it costs.
    means: [f64; N],
}

pub(super) fn time_by_frame<'a>(block: &Block<'a>, palette: &Palette<'a>) -> Vec<Figure> {
    let mut notes = vec!["A frame’s time is its median over the passes.".to_owned()];
    let tracks = block
        .ranked()
        .into_iter()
        .map(|trial| (trial, times(trial)))
        .filter(|(_, track)| !track.is_empty());
    let tracks = thin(
        tracks.collect(),
        |(trial, _)| trial.variant.backend,
        super::FASTEST_TRIALS,
        &mut notes,
    );
    let Some(longest) = tracks.iter().map(|(_, track)| track.len()).max() else {
        return Vec::new();
    };
    let run_length = longest.div_ceil(MOST_POINTS);
    if run_length > 1 {
        notes.push(format!(
            "Each point is the mean of up to {}.",
            units::counted(run_length, "frame")
        ));
    }
    if tracks.iter().any(|(trial, _)| !trial.is_right()) {
        notes.push(DAGGER_NOTE.into());
    }
    let strip = true_pairs(block, run_length);
    parts::side_by_side(|part| {
        let series = tracks.iter().map(|(trial, track)| Series {
            name: name_of(trial, trial.is_right()),
            style: palette.variant(trial.variant),
            points: runs(track, run_length)
                .iter()
                .map(|run| time_point(trial, part, run))
                .collect(),
        });
        let plot = Plot::new("Frame", &format!("{} (µs)", part.title()), series.collect());
        Some(Figure {
            name: format!("frames-{}", part.name()),
            title: format!("{} by frame", part.title()),
            subtitle: subtitle(block.scene, block.query),
            notes: notes.clone(),
            body: Body::Timeline(plot, strip.clone()),
        })
    })
}

fn times(trial: &Trial) -> Track<2> {
    let measured = |time| trial.measured(Some(time));
    trial
        .frames
        .iter()
        .filter_map(|row| Some((row.frame, [measured(row.update_us)?, measured(row.query_us)?])))
        .collect()
}

fn time_point(trial: &Trial, part: Part, run: &Run<2>) -> Point {
    let (drawn, time) = part.of(run.means);
    run.point(drawn, trial.label(), &units::microseconds(time))
}

/// They belong to the scene, so any trial's rows will do. Only a query for a set has them.
fn true_pairs(block: &Block, run_length: usize) -> Option<Plot> {
    const NAME: &str = "True pairs";
    let rows = block.trials.iter().flat_map(|trial| &trial.frames);
    let track: Track<1> =
        rows.filter_map(|row| Some((row.frame, [row.true_pairs? as f64]))).collect();
    let point =
        |run: &Run<1>| run.point(run.means[0], NAME, &units::integer(run.means[0].round() as u64));
    let points = runs(&track, run_length).iter().map(point).collect();
    (!track.is_empty()).then(|| {
        Plot::new(
            "Frame",
            "True pairs (linear)",
            vec![Series { name: NAME.into(), style: Style::PLAIN, points }],
        )
    })
}

fn runs<const N: usize>(track: &Track<N>, length: usize) -> Vec<Run<N>> {
    let frames: Vec<_> = track.iter().collect();
    let run = |frames: &[(&usize, &[f64; N])]| {
        let mean = |index: usize| {
            frames.iter().map(|(_, values)| values[index] / frames.len() as f64).sum::<f64>()
        };
        let means = std::array::from_fn(|index| mean(index).min(f64::MAX));
        Run { first: *frames[0].0, last: *frames[frames.len() - 1].0, means }
    };
    frames.chunks(length).map(run).collect()
}

impl<const N: usize> Run<N> {
    fn point(&self, y: f64, name: &str, text: &str) -> Point {
        let Self { first, last, .. } = *self;
        let place = if first == last {
            format!("frame {first}")
        } else {
            format!("frames {first} to {last}")
        };
        let x = (first as f64).midpoint(last as f64);
        Point {
            x: x.into(),
            y: y.into(),
            label: String::new(),
            tooltip: format!("{name}, {place}: {text}"),
        }
    }
}
