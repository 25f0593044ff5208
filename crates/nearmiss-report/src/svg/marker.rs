//! The marker shapes, sized so that they look equally heavy.

use std::f64::consts::{FRAC_PI_4, PI, TAU};

use super::canvas::{Canvas, PAPER, Position};
use crate::figure::{Shape, Style};

/// The half-width that a layout allows for a marker.
pub(super) const RADIUS: f64 = 5.0;

pub(super) fn draw(canvas: &mut Canvas, centre: Position, style: Style) {
    let star = |tips: u32, turn: f64, radii: &[f64]| -> Vec<Position> {
        let corners = tips * radii.len() as u32;
        let corner = |(index, radius): (u32, &f64)| {
            polar(centre, *radius, turn + TAU * f64::from(index) / f64::from(corners))
        };
        (0..corners).zip(radii.iter().cycle()).map(corner).collect()
    };
    let plus = |turn: f64| -> Vec<Position> {
        let arm = |angle: f64| {
            [(4.9, -0.3), (4.9, 0.3), (2.05, FRAC_PI_4)]
                .map(|(r, off)| polar(centre, r, angle + off))
        };
        (0..4).flat_map(|quarter| arm(turn + f64::from(quarter) * TAU / 4.0)).collect()
    };
    let mut outline = match style.shape {
        Shape::Circle => {
            canvas.disc(centre, 4.0, style.colour);
            if style.hollow {
                canvas.disc(centre, 2.8, PAPER);
            }
            return;
        }
        Shape::Square => star(4, FRAC_PI_4, &[4.9]),
        Shape::Up => star(3, 0.0, &[5.2]),
        Shape::Down => star(3, PI, &[5.2]),
        Shape::Diamond => star(4, 0.0, &[5.0]),
        Shape::Star => star(5, 0.0, &[5.9, 2.7]),
        Shape::Plus => plus(0.0),
        Shape::Cross => plus(FRAC_PI_4),
    };
    if style.hollow {
        // The stroke straddles the outline, which therefore shrinks to keep the size.
        outline.iter_mut().for_each(|corner| {
            *corner = [0, 1].map(|i| centre[i] + 0.88 * (corner[i] - centre[i]))
        });
        canvas.polygon(&outline, PAPER);
        outline.push(outline[0]);
        canvas.line(&outline, style.colour, 1.2);
    } else {
        canvas.polygon(&outline, style.colour);
    }
}

/// The angle runs clockwise from straight up.
fn polar([x, y]: Position, radius: f64, angle: f64) -> Position {
    [x + radius * angle.sin(), y - radius * angle.cos()]
}
