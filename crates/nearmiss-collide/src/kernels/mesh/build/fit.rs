//! The box of one lane: principal axes, improved by a search over rotations, and then measured in
//! `f64`.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, f32x8};
use nearmiss_geometry::Vec3;
use nearmiss_geometry::volume::{Aabb, orthonormal_frame};

use super::{Frame, Item, Sample, compose};
use crate::kernels::mesh::lanes::three;
use crate::kernels::mesh::tree::{Row, WIDTH};
use nearmiss_geometry::dispatch;

/// The tangents of the half angles that each round tries, coarse to fine. Lane 0 stays put.
const ROUNDS: [Row; 3] = [
    [0.0, 0.1, -0.1, 0.2, -0.2, 0.3, -0.3, 0.41],
    [0.0, 0.015, -0.015, 0.035, -0.035, 0.06, -0.06, 0.13],
    [0.0, 0.003, -0.003, 0.008, -0.008, 0.02, -0.02, 0.001],
];

pub(super) struct Fitted {
    pub(super) centre: Vec3,
    /// Right-handed, the longest first.
    pub(super) axes: [Vec3; 3],
    pub(super) half: [f64; 3],
}

/// The guess, after some rounds of the search.
pub(super) fn turned(level: Level, items: &[Item], guess: &Frame, rounds: Range<usize>) -> Frame {
    let turn = match items.len() {
        _ if rounds.is_empty() => return *guess,
        count if count <= WIDTH => {
            best_turn(level, Sample::<WIDTH>::of(items, guess).corners_mut(), &ROUNDS[rounds])
        }
        ..=64 => best_turn(level, Sample::<64>::of(items, guess).corners_mut(), &ROUNDS[rounds]),
        _ => best_turn(level, Sample::<256>::of(items, guess).corners_mut(), &ROUNDS[rounds]),
    };
    compose(&turn, guess)
}

pub(super) fn oriented_box(items: &[Item], frame: &Frame) -> Fitted {
    let widen = |v: &[f32; 3]| Vec3::from(v.map(f64::from));
    let frame = orthonormal_frame(&widen(&frame[0]), &widen(&frame[2]));
    let axes: [Vec3; 3] = three!(i => frame.column(i).into());
    let (mut low, mut high) = ([f64::INFINITY; 4], [f64::NEG_INFINITY; 4]);
    let rows = three!(k => [axes[0][k], axes[1][k], axes[2][k], 0.0]);
    for corner in items.iter().flat_map(|item| &item.corners) {
        let [x, y, z] = corner.map(f64::from);
        for i in 0..4 {
            let along = rows[0][i] * x + rows[1][i] * y + rows[2][i] * z;
            (low[i], high[i]) = (
                if along < low[i] { along } else { low[i] },
                if along > high[i] { along } else { high[i] },
            );
        }
    }
    let bounds =
        Aabb { min: Vec3::from_column_slice(&low[..3]), max: Vec3::from_column_slice(&high[..3]) };
    let mut order = [0, 1, 2];
    order.sort_by(|&i, &j| bounds.size()[j].total_cmp(&bounds.size()[i]));
    Fitted {
        centre: frame * bounds.centre(),
        axes: [axes[order[0]], axes[order[1]], axes[order[0]].cross(&axes[order[1]])],
        half: order.map(|i| bounds.size()[i] / 2.0),
    }
}

/// Turns about each axis in turn, keeping the angle that leaves the least surface area.
fn best_turn(level: Level, points: &mut [[f32; 3]], rounds: &[Row]) -> Frame {
    dispatch!(level, simd => search_turns(simd, points, rounds))
}

#[cfg_attr(optimised, inline(always))]
fn search_turns<S: Simd>(simd: S, points: &mut [[f32; 3]], rounds: &[Row]) -> Frame {
    let mut turn = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    let mut sides = [0.0; 3];
    for (k, side) in sides.iter_mut().enumerate() {
        let (low, high) = points
            .iter()
            .fold((2.0_f32, -2.0_f32), |(low, high), p| (low.min(p[k]), high.max(p[k])));
        *side = high - low;
    }
    for tangents in rounds {
        let tangents = f32x8::load_array_ref(simd, tangents);
        let squared = tangents * tangents;
        let (cosines, sines) =
            ((-squared + 1.0) / (squared + 1.0), (tangents + tangents) / (squared + 1.0));
        for pivot in 0..3 {
            let (p, q) = ((pivot + 1) % 3, (pivot + 2) % 3);
            let (mut low, mut high) = ([f32x8::splat(simd, 2.0); 2], [f32x8::splat(simd, -2.0); 2]);
            for point in points.iter() {
                let turned =
                    [cosines * point[p] + sines * point[q], cosines * point[q] - sines * point[p]];
                low = [low[0].min(turned[0]), low[1].min(turned[1])];
                high = [high[0].max(turned[0]), high[1].max(turned[1])];
            }
            let (x, y) = (high[0] - low[0], high[1] - low[1]);
            let areas = (x * y + (x + y) * sides[pivot]).to_array();
            let best = (1..WIDTH)
                .fold(0, |best, lane| if areas[lane] < areas[best] { lane } else { best });
            if best == 0 {
                continue;
            }
            let (cosine, sine) = (cosines[best], sines[best]);
            (sides[p], sides[q]) = (x[best], y[best]);
            for point in points.iter_mut() {
                (point[p], point[q]) =
                    (cosine * point[p] + sine * point[q], cosine * point[q] - sine * point[p]);
            }
            (turn[p], turn[q]) = (
                three!(k => cosine * turn[p][k] + sine * turn[q][k]),
                three!(k => cosine * turn[q][k] - sine * turn[p][k]),
            );
        }
    }
    turn
}
