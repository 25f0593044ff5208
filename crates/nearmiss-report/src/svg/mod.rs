//! Draws a [`Figure`] as an SVG that stands alone.
//!
//! plotters chooses the ticks of linear axes. The layout is done here, because its own needs a font
//! to measure with, and its logarithmic axes have no place for zero or for a sign.

mod axis;
mod canvas;
mod curves;
mod labels;
mod legend;
mod linear;
mod map;
mod marker;
mod rows;
mod scale;
mod scatter;
mod shares;
mod text;
mod tiles;
mod timeline;
mod views;

use canvas::{Align, Canvas, Font, MUTED};

use crate::figure::{Body, Figure, Style};

/// In pixels. At the 17 cm of a journal's full width, text of 11 pixels is 8 points tall.
const WIDTH: f64 = 640.0;
/// For a scatter with more than [`CROWD`] points above its zero band, whose labels need the room.
const CROWDED_WIDTH: f64 = 960.0;
const NARROW_WIDTH: f64 = 380.0;
/// For the scales of colours below a raster.
const LEAST_RASTER_WIDTH: f64 = 480.0;
const CROWD: usize = 10;
const MARGIN: f64 = 10.0;
/// A longer name loses its middle.
const LONGEST_NAME: f64 = 300.0;

pub(crate) fn draw(figure: &Figure) -> String {
    // Long names widen the figure, and never squeeze the data.
    let width = WIDTH.max(match &figure.body {
        Body::Scatter(..) if is_wide(figure) => CROWDED_WIDTH,
        Body::Scatter(..) | Body::Map(_) | Body::Tiles(_) | Body::Views(_) => 0.0,
        Body::Curves(plot) | Body::Timeline(plot, _) => curves::least_width(plot),
        Body::Rows(rows) => rows::least_width(rows),
    });
    draw_at(width, figure)
}

/// The same for a phone: its legend is below it, and its panels are one below the other.
pub(crate) fn draw_narrow(figure: &Figure) -> String {
    let has_scale = matches!(figure.body, Body::Map(_) | Body::Tiles(_));
    draw_at(if has_scale { LEAST_RASTER_WIDTH } else { NARROW_WIDTH }, figure)
}

fn draw_at(width: f64, figure: &Figure) -> String {
    let mut canvas = Canvas::new(width);
    let top = paragraph(
        &mut canvas,
        MARGIN,
        &figure.title,
        Font { size: 14.0, bold: true, ..Font::LABEL },
    );
    let subtitle = text::elide(&figure.subtitle, 2.5 * width, 12.0);
    let top =
        paragraph(&mut canvas, top, &subtitle, Font { size: 12.0, colour: MUTED, ..Font::LABEL })
            + 8.0;
    let (bottom, notes) = draw_body(&mut canvas, top, figure);
    let font = Font { size: 10.5, colour: MUTED, ..Font::LABEL };
    let bottom = paragraph(&mut canvas, bottom + 4.0, &notes.join(" "), font);
    canvas.finish(bottom + MARGIN, &format!("{}. {}", figure.title, figure.subtitle), None)
}

/// A figure for a paper, whose words go into its caption.
pub(crate) struct Bare {
    pub svg: String,
    pub caption: String,
    /// Whether it spans two columns.
    pub is_wide: bool,
    /// In centimetres.
    pub width: f64,
}

/// At a column's width in centimetres, or across two if it would be illegible in one. Its text is
/// about 8 points tall.
pub(crate) fn draw_bare(figure: &Figure, column: f64) -> Bare {
    const PIXELS_A_CM: f64 = 40.0;
    let least = match &figure.body {
        Body::Scatter(plot, _) if plot.points().count() > CROWD => WIDTH,
        Body::Map(_) | Body::Tiles(_) => LEAST_RASTER_WIDTH,
        Body::Views(views) => 130.0 * views.views.len() as f64,
        // One below the other, the panels would outgrow the page.
        Body::Rows(rows) if rows.panels.len() > 1 && rows.names.len() > CROWD => WIDTH,
        _ => 0.0,
    };
    let is_wide = least > column * PIXELS_A_CM && column < 12.0;
    let width = if is_wide { 2.0 * column + 0.5 } else { column };
    let mut canvas = Canvas::new(width * PIXELS_A_CM);
    let (bottom, notes) = draw_body(&mut canvas, MARGIN, figure);
    let sentences = [&figure.title, &figure.subtitle]
        .into_iter()
        .filter(|text| !text.is_empty())
        .map(|text| format!("{}.", text.trim_end_matches('.')));
    let caption = sentences.chain(notes).collect::<Vec<_>>().join(" ");
    Bare { svg: canvas.finish(bottom + 4.0, &caption, Some(width)), caption, is_wide, width }
}

/// Returns where the drawing ends, and the figure's notes with any that the layout adds.
fn draw_body(canvas: &mut Canvas, top: f64, figure: &Figure) -> (f64, Vec<String>) {
    let mut notes = figure.notes.clone();
    let bottom = match &figure.body {
        Body::Scatter(plot, front) => scatter::draw(canvas, top, plot, front, &mut notes),
        Body::Curves(plot) => curves::draw(canvas, top, plot),
        Body::Timeline(plot, strip) => timeline::draw(canvas, top, plot, strip.as_ref()),
        Body::Rows(rows) => rows::draw(canvas, top, rows),
        Body::Map(map) => map::draw(canvas, top, map),
        Body::Tiles(tiles) => tiles::draw(canvas, top, tiles),
        Body::Views(views) => views::draw(canvas, top, views),
    };
    (bottom, notes)
}

/// Whether the figure needs the whole width of a page.
pub(crate) fn is_wide(figure: &Figure) -> bool {
    matches!(&figure.body, Body::Scatter(plot, _) if plot.points().filter(|point| point.y.value != 0.0).count() > CROWD)
}

/// A marker by itself, to stand beside a name in running text.
pub(crate) fn swatch(style: Style) -> String {
    let mut canvas = Canvas::new(14.0);
    marker::draw(&mut canvas, [7.0, 7.0], style);
    canvas.finish_icon(14.0)
}

/// Draws text across the whole width, and returns where it ends.
fn paragraph(canvas: &mut Canvas, mut top: f64, words: &str, font: Font) -> f64 {
    for line in text::wrap(words, canvas.width() - 2.0 * MARGIN, font.size) {
        canvas.text([MARGIN, top + 0.65 * font.size], &line, font, Align::Left);
        top += 1.3 * font.size;
    }
    top
}

/// The width of the longest name, once cut to [`LONGEST_NAME`].
fn names_width<'a>(names: impl Iterator<Item = &'a String>) -> f64 {
    names.map(|name| text::width(name, Font::LABEL.size)).fold(0.0, f64::max).min(LONGEST_NAME)
}
