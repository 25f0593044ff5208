//! The depth layers and the overlap that an image-space method saw at one sample.

use nearmiss_results::{Raster, Results, Shade, Snapshot};

use super::subtitle;
use crate::analysis::{Block, Trial};
use crate::figure::{Body, Figure, Ramp, Tile, Tiles};
use crate::units;

const DEPTH: Ramp = Ramp {
    label: "Depth: front of the box to its back",
    ends: [[0xBF, 0xE0, 0xF5], [0x0B, 0x25, 0x52]],
};
const OVERLAP: Ramp = Ramp {
    label: "In both: none of the depth to all",
    ends: [[0xF5, 0x9E, 0x42], [0x8C, 0x0A, 0x1E]],
};

pub(crate) fn layers(block: &Block, results: &Results) -> Vec<Figure> {
    let draw = |trial: &Trial| {
        figure(block, trial, results.pictures.iter().find(|it| it.trial == trial.row.trial)?)
    };
    block.trials.iter().filter_map(draw).collect()
}

fn figure(
    block: &Block,
    trial: &Trial,
    Snapshot { sample, said_hit, is_hit, picture, .. }: &Snapshot,
) -> Option<Figure> {
    let side = picture.resolution as usize;
    let is_whole =
        |raster: &&Raster| side > 0 && side.checked_mul(side) == Some(raster.values.len());
    let tile = |raster: &Raster| Tile {
        title: raster.title.clone(),
        ramp: usize::from(raster.shade == Shade::Overlap),
        values: raster.values.clone(),
    };
    let tiles: Vec<Tile> = picture.rasters.iter().filter(is_whole).map(tile).collect();
    let [along, across, up] = [0, 1, 2].map(|step| ["x", "y", "z"][(picture.axis % 3 + step) % 3]);
    let [width, height, depth] =
        picture.size.map(|length| units::or_missing(Some(length), units::number));
    let beyond =
        if trial.variant.backend.starts_with("depth-") { "drawn at its end" } else { "left out" };
    let mut notes = vec![format!(
        "A box of {width} in {across} (to the right) by {height} in {up} (up), seen along {along} \
         through a depth of {depth}, at {side} × {side} pixels. Grey is nothing, and a depth \
         beyond the box is {beyond}."
    )];
    if super::resolution::of(trial).is_some_and(|resolution| resolution > side as f64) {
        notes.push("The trial's own image is finer.".into());
    }
    let outcome = match (said_hit, is_hit) {
        (true, true) => "a hit",
        (true, false) => "a false hit",
        (false, true) => "a missed hit",
        (false, false) => "no hit",
    };
    // A box that is nearly flat would leave nothing to see.
    let aspect = Some(picture.size[0] / picture.size[1])
        .filter(|aspect| !aspect.is_nan())
        .unwrap_or(1.0)
        .clamp(0.25, 4.0);
    (!tiles.is_empty()).then(|| Figure {
        name: format!("layers-{}", trial.label()),
        title: format!("Depths seen by {}", trial.label()),
        subtitle: format!(
            "{}; {} {sample}: {outcome}",
            subtitle(block.scene, block.query),
            block.sampling.sample()
        ),
        notes,
        body: Body::Tiles(Tiles { side, aspect, ramps: &[DEPTH, OVERLAP], tiles }),
    })
}
