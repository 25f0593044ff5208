//! Pictures of geometry side by side, each under its title, with what their colours mean below.

use nearmiss_results::{Ink, View};

use super::canvas::{Align, Canvas, Font, GRID, PAPER, Rect};
use super::legend::Flow;
use super::map::{picture, png};
use super::{MARGIN, text};
use crate::figure::{Colour, Views};

const GUTTER: f64 = 8.0;
const TITLE: f64 = 16.0;
const LARGEST: f64 = 260.0;

fn colour(ink: Ink) -> Colour {
    match ink {
        Ink::A => [0x00, 0x72, 0xB2],
        Ink::B => [0xE6, 0x9F, 0x00],
        Ink::Mark => [0x33, 0x33, 0x33],
        Ink::Volume => [0xC0, 0x39, 0x2B],
    }
}

/// Returns where the drawing ends.
pub(super) fn draw(
    canvas: &mut Canvas,
    top: f64,
    Views { views, keys, share_raster }: &Views,
) -> f64 {
    let count = views.len() as f64;
    let side = ((canvas.width() - 2.0 * MARGIN + GUTTER) / count - GUTTER).min(LARGEST);
    for (column, view) in views.iter().enumerate() {
        let middle = canvas.width() / 2.0 + (side + GUTTER) * (column as f64 - (count - 1.0) / 2.0);
        canvas.text(
            [middle, top + 6.0],
            &text::elide(&view.title, side, Font::LABEL.size),
            Font::LABEL,
            Align::Centre,
        );
        let rect = Rect::around([middle, top + TITLE + side / 2.0], side / 2.0, side / 2.0);
        if let Some(pixels) = view.pixels() {
            let shifts = (1..views.len())
                .filter(|_| *share_raster)
                .map(|column| column as f64 * (side + GUTTER));
            canvas.repeating(shifts, |canvas| {
                picture(canvas, rect, png([View::SIDE; 2], &pixels, &shades()), false);
            });
        }
        draw_view(canvas, rect, view);
    }
    let bottom = top + TITLE + side + 4.0;
    let mut legend = Flow::new([MARGIN, bottom]);
    for (ink, name) in keys {
        let centre = legend.add(canvas, name, 12.0);
        canvas.fill(Rect::around(centre, 6.0, 4.0), colour(*ink));
    }
    if keys.is_empty() { bottom } else { legend.bottom() }
}

fn draw_view(canvas: &mut Canvas, Rect { left, top, right, bottom }: Rect, view: &View) {
    let place = |&[x, y]: &[f32; 2]| {
        [left + f64::from(x) * (right - left), bottom - f64::from(y) * (bottom - top)]
    };
    // Many shapes are drawn fainter, or they would hide what they hold.
    let (opacity, thickness) =
        if view.shapes.len() > 8 || view.lines.len() > 100 { (0.04, 0.5) } else { (0.18, 1.1) };
    for (ink, corners) in &view.shapes {
        let opacity = if *ink == Ink::Volume { opacity / 3.0 } else { opacity };
        canvas.glass(
            &corners.iter().map(place).collect::<Vec<_>>(),
            colour(*ink),
            opacity,
            thickness,
        );
    }
    for ink in [Ink::Volume, Ink::Mark, Ink::A, Ink::B] {
        let ends = view
            .lines
            .iter()
            .filter(|line| line.0 == ink)
            .map(|(_, ends)| ends.each_ref().map(place));
        if ends.clone().next().is_some() {
            canvas.segments(ends, colour(ink), if ink == Ink::Volume { thickness } else { 1.1 });
        }
    }
    let radius = if view.dots.len() > 8 { 1.0 } else { 2.5 };
    view.dots.iter().for_each(|(ink, dot)| canvas.disc(place(dot), radius, colour(*ink)));
    canvas.line(
        &[[left, top], [right, top], [right, bottom], [left, bottom], [left, top]],
        GRID,
        0.8,
    );
}

/// The colour of each value of [`View::pixels`].
fn shades() -> Vec<Colour> {
    let shade = |ink: Ink, step: u8| {
        let light = f64::from(step) / f64::from(View::SHADES - 1);
        colour(ink)
            .map(|channel| ((0.6 * f64::from(channel) + 0.4 * 255.0) * (0.45 + 0.6 * light)) as u8)
    };
    let own = |ink| (0..View::SHADES).map(move |step| shade(ink, step));
    [PAPER].into_iter().chain(own(Ink::A)).chain(own(Ink::B)).collect()
}
