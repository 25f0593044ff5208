//! What each trial costs apart from its time: the build, the memory, and the work of a query.

use super::{DAGGER_NOTE, name_of, subtitle, thin};
use crate::analysis::{Block, Trial};
use crate::figure::{Body, Figure, Palette, Panel, Rows};
use crate::units;

/// A panel's axis label, and a trial's place on that axis with its text.
type Column = (&'static str, fn(&Trial) -> Option<(f64, String)>);

pub(super) fn build_and_memory(block: &Block, palette: &Palette) -> Option<Figure> {
    let columns: [Column; 2] = [
        ("Build time (ms)", |trial| trial.build_ms().map(|ms| (ms, units::milliseconds(ms)))),
        ("Memory (MB)", |trial| trial.memory_bytes().map(|bytes| (bytes / 1e6, units::bytes(bytes)))),
    ];
    figure(block, palette, "build", "Build time and memory", &columns)
}

pub(super) fn counters(block: &Block, palette: &Palette) -> Option<Figure> {
    let columns: [Column; 2] = [
        ("Volume tests per query", |trial| trial.measured(trial.row.volume_tests).map(|n| (n, units::count(n)))),
        ("Triangle tests per query", |trial| trial.measured(trial.row.triangle_tests).map(|n| (n, units::count(n)))),
    ];
    figure(block, palette, "counters", "Volume and triangle tests", &columns)
}

fn figure(block: &Block, palette: &Palette, name: &str, title: &str, columns: &[Column]) -> Option<Figure> {
    let mut notes = vec!["Rows are in order of time per query, fastest first.".into()];
    let mut trials = block.ranked();
    trials.retain(|trial| columns.iter().any(|(_, value)| value(trial).is_some()));
    let trials = thin(trials, |trial| trial.variant.backend, &mut notes);
    if trials.iter().any(|trial| !trial.is_right()) {
        notes.push(DAGGER_NOTE.into());
    }
    let names = trials.iter().map(|trial| (name_of(trial, trial.is_right()), palette.backend(trial.variant.backend)));
    let panels = columns
        .iter()
        .map(|&(label, value)| Panel { label: label.into(), values: trials.iter().map(|trial| value(trial)).collect() })
        .filter(|panel| panel.values.iter().any(Option::is_some));
    (!trials.is_empty()).then(|| Figure {
        name: name.into(),
        title: title.into(),
        subtitle: subtitle(block.scene, block.query),
        notes,
        body: Body::Rows(Rows { names: names.collect(), panels: panels.collect() }),
    })
}
