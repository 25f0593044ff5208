//! Time, its parts, build time and memory across the scenes of a study.

use super::parts::{self, Part};
use super::{DAGGER_NOTE, name_of, subtitle, thin, time_label};
use crate::analysis::{Axis, Block, Sampling, Study, Trial, group_by};
use crate::figure::{Body, Estimate, Figure, Palette, Plot, Point, Series};
use crate::units;

#[derive(Debug, Clone, Copy)]
enum Quantity {
    Time,
    Part(Part),
    Build,
    Memory,
}

impl Quantity {
    /// Its value in the unit of its axis, and as text.
    fn of(self, trial: &Trial) -> Option<(Estimate, String)> {
        match self {
            Self::Time => {
                let value = trial.time_us()?;
                Some((
                    Estimate { value, interval: trial.time_interval_us() },
                    units::microseconds(value),
                ))
            }
            Self::Part(part) => {
                let (drawn, time) = part.of([trial.update_us()?, trial.query_us()?]);
                Some((drawn.into(), units::microseconds(time)))
            }
            Self::Build => trial.build_ms().map(|ms| (ms.into(), units::milliseconds(ms))),
            Self::Memory => {
                trial.memory_bytes().map(|bytes| ((bytes / 1e6).into(), units::bytes(bytes)))
            }
        }
    }
}

/// The figures that lead a study, and then the builds of the queries after the first, which seldom
/// differ.
pub(crate) fn of_study<'a>(study: &Study<'a>, palette: &Palette<'a>) -> [Vec<Figure>; 2] {
    let queries = study.by_query();
    let (mut leading, mut costs) = (Vec::new(), Vec::new());
    for blocks in &queries {
        let draw = |quantity| against_size(quantity, study, blocks, palette);
        let (build, memory) = (draw(Quantity::Build), draw(Quantity::Memory));
        leading.extend(draw(Quantity::Time));
        match sampling(blocks) {
            Sampling::Poses => costs.push([build, memory]),
            Sampling::Frames => {
                // Memory goes first, so that a page of two columns has the parts side by side.
                leading.extend(memory);
                leading.extend(parts::side_by_side(|part| draw(Quantity::Part(part))));
                costs.push([build, None]);
            }
        }
    }
    let mut costs = costs.into_iter().map(|figures| figures.into_iter().flatten());
    leading.extend(costs.next().into_iter().flatten());
    [leading, costs.flatten().collect()]
}

/// A deforming pair on which every trial failed passes for rigid, so one block with frames decides.
fn sampling(blocks: &[(f64, &Block)]) -> Sampling {
    if blocks.iter().any(|(_, block)| block.sampling == Sampling::Frames) {
        Sampling::Frames
    } else {
        Sampling::Poses
    }
}

/// `blocks` are those of one query, each with its size, smallest first.
fn against_size<'a>(
    quantity: Quantity,
    study: &Study,
    blocks: &[(f64, &Block<'a>)],
    palette: &Palette<'a>,
) -> Option<Figure> {
    // Largest size first, so that the variants are ranked where the study ends.
    let ranked = blocks
        .iter()
        .rev()
        .flat_map(|&(size, block)| block.ranked().into_iter().map(move |t| (size, t)));
    let measured =
        ranked.filter_map(|(size, trial)| Some((trial, point(quantity, study.axis, size, trial)?)));
    let mut notes = Vec::new();
    let curves = group_by(measured, |(trial, _)| trial.variant);
    let curves = thin(
        curves,
        |curve| curve[0].0.variant.backend,
        ["curves", "fastest at the far end"],
        &mut notes,
    );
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
    let sampling = sampling(blocks);
    let (name, title, y_label) = match quantity {
        Quantity::Time => ("time", "Time", time_label(sampling)),
        Quantity::Part(part) => {
            (part.name(), part.title(), format!("{} per frame (µs)", part.title()))
        }
        Quantity::Build => ("build", "Build time", "Build time (ms)".into()),
        Quantity::Memory => ("memory", sampling.memory(), format!("{} (MB)", sampling.memory())),
    };
    let plot = Plot::new(study.axis.label(), &y_label, series.collect());
    let query = blocks.first()?.1.query;
    (!plot.series.is_empty()).then(|| Figure {
        name: format!("{query}-{name}"),
        title: format!("{title} against {}", study.axis.name()),
        subtitle: subtitle(&study.name, query),
        notes,
        body: Body::Curves(plot),
    })
}

fn point(quantity: Quantity, axis: Axis, size: f64, trial: &Trial) -> Option<Point> {
    let (y, text) = quantity.of(trial)?;
    let tooltip = format!(
        "{}, {}: {text}\n{}",
        trial.label(),
        axis.describe(size),
        crate::params::spelled(&trial.row.params)
    );
    Some(Point { x: size.into(), y, label: String::new(), tooltip })
}
