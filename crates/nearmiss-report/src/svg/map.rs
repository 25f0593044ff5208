//! A raster in classes of colour, with lines over it and its scale below.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::MARGIN;
use super::canvas::{Align, Canvas, Font, INK, MUTED, Rect};
use crate::figure::{Colour, Map, Segment};

const TALLEST: f64 = 460.0;

/// Returns where the drawing ends.
pub(super) fn draw(canvas: &mut Canvas, top: f64, map: &Map) -> f64 {
    let [columns, rows] = map.pixels.map(|count| count as f64);
    let zoom = ((canvas.width() - 2.0 * MARGIN) / columns).min(TALLEST / rows);
    let left = (canvas.width() - zoom * columns) / 2.0;
    let rect = Rect { left, top, right: left + zoom * columns, bottom: top + zoom * rows };
    raster(canvas, rect, map.pixels, &map.classes, map.colours);
    let place = |ends: &Segment| {
        ends.map(|[x, y]| [left + zoom * x.min(columns), rect.bottom - zoom * y.min(rows)])
    };
    // Many walls are drawn thinner, or they would hide the colours.
    canvas.segments(
        map.walls.iter().map(place),
        MUTED,
        if map.walls.len() > 1500 { 0.3 } else { 0.4 },
    );
    canvas.segments(map.outline.iter().map(place), INK, 1.8);
    outline(canvas, rect);
    draw_scale(canvas, rect.bottom + 12.0, map)
}

fn draw_scale(canvas: &mut Canvas, top: f64, map: &Map) -> f64 {
    let (side, bottom) = (40.0, top + 12.0);
    let edge = |index: usize, width: f64| {
        (width - side * map.colours.len() as f64) / 2.0 + side * index as f64
    };
    let width = canvas.width();
    for (index, &colour) in map.colours.iter().enumerate() {
        canvas.fill(
            Rect { left: edge(index, width), top, right: edge(index + 1, width), bottom },
            colour,
        );
    }
    outline(
        canvas,
        Rect { left: edge(0, width), top, right: edge(map.colours.len(), width), bottom },
    );
    for (index, step) in map.steps.iter().enumerate() {
        let x = edge(index + 1, width);
        canvas.line(&[[x, top], [x, bottom + 3.0]], MUTED, 0.6);
        canvas.text(
            [x, bottom + 12.0],
            &step.to_string().replace('-', "−"),
            Font::LABEL,
            Align::Centre,
        );
    }
    canvas.text([width / 2.0, bottom + 29.0], map.label, Font::AXIS, Align::Centre);
    bottom + 39.0
}

pub(super) fn outline(canvas: &mut Canvas, Rect { left, top, right, bottom }: Rect) {
    canvas.line(
        &[[left, top], [right, top], [right, bottom], [left, bottom], [left, top]],
        MUTED,
        0.8,
    );
}

/// `classes` are indices into `colours`, row by row from the bottom.
pub(super) fn raster(
    canvas: &mut Canvas,
    rect: Rect,
    pixels: [usize; 2],
    classes: &[u8],
    colours: &[Colour],
) {
    picture(canvas, rect, png(pixels, classes, colours), true);
}

pub(super) fn picture(
    canvas: &mut Canvas,
    rect: Rect,
    png: Result<Vec<u8>, png::EncodingError>,
    sharp: bool,
) {
    match png {
        Ok(bytes) => canvas.image(
            rect,
            &format!("data:image/png;base64,{}", BASE64_STANDARD.encode(bytes)),
            sharp,
        ),
        Err(error) => {
            canvas.text(rect.centre(), &format!("No picture: {error}"), Font::LABEL, Align::Centre)
        }
    }
}

pub(super) fn png(
    pixels: [usize; 2],
    classes: &[u8],
    colours: &[Colour],
) -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, pixels[0] as u32, pixels[1] as u32);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(colours.as_flattened());
    let from_the_top: Vec<u8> = classes.rchunks(pixels[0]).flatten().copied().collect();
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&from_the_top)?;
    writer.finish()?;
    Ok(bytes)
}
