//! A unit square that starts flat, and folds like a fan onto itself and then through itself.
//!
//! Across the folds the sheet keeps its length: each crease is an arc of a circle between two
//! straight flanks. The flanks are parallel when each has turned by a right angle, and cross soon
//! after.

use std::f64::consts::FRAC_PI_2;

use crate::Params;
use nearmiss_geometry::Vec3;

use super::square::unit_square;
use super::{Motion, MovingSurface};
use nearmiss_formats::SceneError;

/// The share of a fold's length that is bent.
const CREASE: f64 = 0.3;
/// The angle by which a flank has turned in the end.
const LAST_TURN: f64 = FRAC_PI_2 + 0.5;
/// How much further one end of a crease has turned than the other, so that contact spreads along
/// it.
const LEAD: f64 = 0.08;

#[derive(Debug)]
pub(super) struct Sheet {
    folds: u32,
}

impl Sheet {
    pub(super) fn new(params: &mut Params) -> Self {
        Self {
            folds: params.integer(
                "folds",
                2,
                1..=50,
                "How many creases form, up and down by turns",
            ),
        }
    }

    fn point(&self, [u, v]: [f64; 2], time: f64) -> Vec3 {
        let folds = f64::from(self.folds);
        let turn = LAST_TURN * time * (2.0 - time) * (1.0 + LEAD * (v - 0.5));
        let fold = (u * folds).floor().min(folds - 1.0);
        let from_crease = u * folds - fold - 0.5;
        let ([across, down], [half_width, height]) =
            (flank(from_crease.abs(), turn), flank(0.5, turn));
        let x = (2.0 * fold + 1.0 - folds) * half_width + across * from_crease.signum();
        let z = if fold % 2.0 == 0.0 { height - down } else { down - height };
        Vec3::new(x / folds, v - 0.5, z / folds)
    }
}

/// How far across and down from its crest a fold of length 1 has come after `length`.
fn flank(length: f64, turn: f64) -> [f64; 2] {
    if turn == 0.0 {
        return [length, 0.0];
    }
    let (bent, radius) = (length.min(CREASE / 2.0), CREASE / 2.0 / turn);
    let (sin, cos) = libm::sincos(bent / radius);
    [radius * sin + (length - bent) * cos, radius * (1.0 - cos) + (length - bent) * sin]
}

impl MovingSurface for Sheet {
    fn sample(
        &self,
        triangles: usize,
        _seed: u64,
    ) -> Result<(Vec<[u32; 3]>, Motion<'_>), SceneError> {
        let (points, indices) = unit_square(triangles);
        Ok((
            indices,
            Box::new(move |time| points.iter().map(|&point| self.point(point, time)).collect()),
        ))
    }
}
