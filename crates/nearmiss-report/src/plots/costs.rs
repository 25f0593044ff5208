//! What each trial costs, a row a trial: the parts of a frame, the build, the memory, and the work
//! of a query.

use super::{DAGGER_NOTE, name_of, subtitle, thin, time_label};
use crate::analysis::{Block, Sampling, Trial};
use crate::figure::{Body, Figure, Marks, Palette, Panel, Reading, Rows};
use crate::units;

/// A panel's axis label, and how it shows a trial.
type Column = (String, Measure);

enum Measure {
    Dot(fn(&Trial) -> Option<Reading>),
    UpdateAndQuery,
}

impl Measure {
    fn applies_to(&self, trial: &Trial) -> bool {
        match self {
            Self::Dot(value) => value(trial).is_some(),
            Self::UpdateAndQuery => parts(trial).is_some(),
        }
    }

    fn marks(&self, trials: &[&Trial]) -> Marks {
        match self {
            Self::Dot(value) => Marks::Dots(trials.iter().map(|trial| value(trial)).collect()),
            Self::UpdateAndQuery => {
                Marks::Shares(["Update", "Query"], trials.iter().map(|t| parts(t)).collect())
            }
        }
    }
}

fn reading(value: Option<f64>, format: fn(f64) -> String) -> Option<Reading> {
    value.map(|value| (value, format(value)))
}

fn parts(trial: &Trial) -> Option<[Reading; 2]> {
    Some([
        reading(trial.update_us(), units::microseconds)?,
        reading(trial.query_us(), units::microseconds)?,
    ])
}

pub(super) fn update_and_query(block: &Block, palette: &Palette) -> Option<Figure> {
    if block.sampling != Sampling::Frames {
        return None;
    }
    let columns = [
        (
            time_label(block.sampling),
            Measure::Dot(|trial| reading(trial.time_us(), units::microseconds)),
        ),
        ("Share of the frame (linear)".into(), Measure::UpdateAndQuery),
    ];
    figure(block, palette, "split", "Time per frame, split into update and query", &columns)
}

pub(super) fn build_and_memory(block: &Block, palette: &Palette) -> Option<Figure> {
    let memory = block.sampling.memory();
    let megabytes =
        |trial: &Trial| trial.memory_bytes().map(|bytes| (bytes / 1e6, units::bytes(bytes)));
    let columns = [
        (
            "Build time (ms)".into(),
            Measure::Dot(|trial| reading(trial.build_ms(), units::milliseconds)),
        ),
        (format!("{memory} (MB)"), Measure::Dot(megabytes)),
    ];
    figure(block, palette, "build", &format!("Build time and {}", memory.to_lowercase()), &columns)
}

pub(super) fn counters(block: &Block, palette: &Palette) -> Option<Figure> {
    let step = block.sampling.step();
    let volume_tests =
        |trial: &Trial| reading(trial.measured(trial.row.volume_tests), units::count);
    let columns = [
        (format!("Volume tests per {step}"), Measure::Dot(volume_tests)),
        (
            format!("Triangle tests per {step}"),
            Measure::Dot(|trial| reading(trial.triangle_tests(), units::count)),
        ),
    ];
    let title = if block.about.boxes_only { "Volume tests" } else { "Volume and triangle tests" };
    figure(block, palette, "counters", title, &columns)
}

fn figure(
    block: &Block,
    palette: &Palette,
    name: &str,
    title: &str,
    columns: &[Column],
) -> Option<Figure> {
    let mut notes =
        vec![format!("Rows are in order of time per {}, fastest first.", block.sampling.step())];
    let mut trials = block.ranked();
    trials.retain(|trial| columns.iter().any(|(_, measure)| measure.applies_to(trial)));
    let trials = thin(trials, |trial| trial.variant.backend, super::FASTEST_TRIALS, &mut notes);
    if trials.iter().any(|trial| !trial.is_right()) {
        notes.push(DAGGER_NOTE.into());
    }
    let names = trials
        .iter()
        .map(|trial| (name_of(trial, trial.is_right()), palette.backend(trial.variant.backend)));
    let panels = columns
        .iter()
        .filter(|(_, measure)| trials.iter().any(|trial| measure.applies_to(trial)))
        .map(|(label, measure)| Panel { label: label.clone(), marks: measure.marks(&trials) });
    (!trials.is_empty()).then(|| Figure {
        name: name.into(),
        title: title.into(),
        subtitle: subtitle(block.scene, block.query),
        notes,
        body: Body::Rows(Rows { names: names.collect(), panels: panels.collect() }),
    })
}
