//! Small rasters side by side, each under its title, with their scales below.

use super::canvas::{Align, BAND, Canvas, Font, Rect};
use super::map::{outline, raster};
use super::{MARGIN, text};
use crate::figure::{Colour, Ramp, Tiles};

const MOST_COLUMNS: usize = 5;
const GUTTER: f64 = 8.0;
const TITLE: f64 = 16.0;

/// Returns where the drawing ends.
pub(super) fn draw(
    canvas: &mut Canvas,
    mut top: f64,
    Tiles { side, aspect, ramps, tiles }: &Tiles,
) -> f64 {
    let columns = tiles.len().div_ceil(tiles.len().div_ceil(MOST_COLUMNS)).max(3);
    let room = (canvas.width() - 2.0 * MARGIN + GUTTER) / columns as f64 - GUTTER;
    let (width, height) = (room * aspect.min(1.0), room / aspect.max(1.0));
    for row in tiles.chunks(columns) {
        for (column, tile) in row.iter().enumerate() {
            let middle = MARGIN + (room + GUTTER) * column as f64 + room / 2.0;
            canvas.text(
                [middle, top + 6.0],
                &text::elide(&tile.title, room, Font::LABEL.size),
                Font::LABEL,
                Align::Centre,
            );
            let rect =
                Rect::around([middle, top + TITLE + height / 2.0], width / 2.0, height / 2.0);
            raster(canvas, rect, [*side; 2], &tile.values, &colours(&ramps[tile.ramp]));
            outline(canvas, rect);
        }
        top += TITLE + height + GUTTER;
    }
    let steps: Vec<u8> = (1..=u8::MAX).collect();
    for (index, ramp) in ramps.iter().enumerate() {
        let middle = canvas.width() * (index as f64 + 0.5) / ramps.len() as f64;
        let rect = Rect::around([middle, top + 8.0], 100.0, 5.0);
        raster(canvas, rect, [steps.len(), 1], &steps, &colours(ramp));
        outline(canvas, rect);
        canvas.text([middle, top + 23.0], ramp.label, Font::LABEL, Align::Centre);
    }
    top + 32.0
}

/// That of nothing, and then those from one end to the other.
fn colours(Ramp { ends: [from, to], .. }: &Ramp) -> Vec<Colour> {
    let mix = |step: i32| {
        [0, 1, 2]
            .map(|k| ((i32::from(from[k]) * (254 - step) + i32::from(to[k]) * step) / 254) as u8)
    };
    std::iter::once(BAND).chain((0..=254).map(mix)).collect()
}
