//! The box of one lane: principal axes, improved by a search over rotations.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use nearmiss_geometry::volume::orthonormal_frame;
use nearmiss_geometry::{Vec3, dispatch};

use super::moments::{Moments, principal_axes, unfused_dot};
use super::{Options, Point};
use crate::kernels::mesh::Quality;
use crate::kernels::mesh::lanes::{splat, three};
use crate::kernels::mesh::tree::{Node, Row, WIDTH};

/// The cosines and the sines that each round tries, coarse to fine. Lane 0 stays put.
const ROUNDS: [[Row; 2]; 3] = [
    turns([0.0, 0.1, -0.1, 0.2, -0.2, 0.3, -0.3, 0.41]),
    turns([0.0, 0.015, -0.015, 0.035, -0.035, 0.06, -0.06, 0.13]),
    turns([0.0, 0.003, -0.003, 0.008, -0.008, 0.02, -0.02, 0.001]),
];

/// From the tangents of the half angles.
const fn turns(tangents: Row) -> [Row; 2] {
    let (mut turns, mut lane) = ([tangents; 2], 0);
    while lane < WIDTH {
        let t = tangents[lane];
        (turns[0][lane], turns[1][lane]) = ((1.0 - t * t) / (1.0 + t * t), 2.0 * t / (1.0 + t * t));
        lane += 1;
    }
    turns
}

/// Fits a lane whose reach is known.
pub(super) fn oriented_box(options: Options, points: &[Point], node: &mut Node, lane: usize) {
    dispatch!(options.simd.level(), simd => {
        let axes = if points.len() <= 24 {
            tight_axes::<_, 24>(simd, options, points)
        } else if points.len() <= 256 {
            tight_axes::<_, 96>(simd, options, points)
        } else {
            tight_axes::<_, 256>(simd, options, points)
        };
        let [low, high] = spans(simd, points, &axes);
        // A coordinate along a rounded axis errs by under 5u times the reach.
        let padding = 3.0 * f64::from(f32::EPSILON) * f64::from(node.reach[lane]);
        let half = three!(i => (high[i] - low[i]) / 2.0 + padding);
        let centre: Vec3 = (0..3).map(|i| axes[i] * ((high[i] + low[i]) / 2.0)).sum();
        let order = longest_first(half);
        let axes = [axes[order[0]], axes[order[1]], axes[order[0]].cross(&axes[order[1]])];
        for i in 0..3 {
            node.centre[i][lane] = centre[i] as f32;
            node.half[i][lane] = half[order[i]] as f32;
            (0..3).for_each(|k| node.axes[i][k][lane] = axes[i][k] as f32);
        }
    });
}

/// The least and the greatest coordinate along each axis.
#[cfg_attr(optimised, inline(always))]
fn spans<S: Simd>(simd: S, points: &[Point], axes: &[Vec3; 3]) -> [[f64; 3]; 2] {
    let ways = three!(k => {
        let [x, y, z] = three!(i => axes[i][k] as f32);
        f32x8::load_array(simd, [-x, -y, -z, 0.0, x, y, z, 0.0])
    });
    let mut most = f32x8::splat(simd, f32::MIN);
    for point in points {
        most = most.max(unfused_dot(ways, splat(simd, point)));
    }
    [three!(i => -f64::from(most[i])), three!(i => f64::from(most[4 + i]))]
}

/// From up to `N` of the points.
#[cfg_attr(optimised, inline(always))]
fn tight_axes<S: Simd, const N: usize>(simd: S, options: Options, points: &[Point]) -> [Vec3; 3] {
    let (mut sample, origin) = ([[0.0; 3]; N], points[points.len() / 2]);
    let sample = &mut sample[..points.len().min(N)];
    let (mut sums, stride): (Moments<f32>, _) = ([0.0; 10], (points.len() << 16) / sample.len());
    sums[0] = sample.len() as f32;
    for (index, offset) in sample.iter_mut().enumerate() {
        let [x, y, z] = three!(k => points[(index * stride) >> 16][k] - origin[k]);
        *offset = [x, y, z];
        let own = [0.0, x, y, z, x * x, y * y, z * z, y * z, z * x, x * y];
        (1..10).for_each(|m| sums[m] += own[m]);
    }
    let axes = principal_axes(&sums);
    if options.quality != Quality::High {
        return axes;
    }
    // Machined parts are often aligned with their own frame.
    let (principal, aligned) = (
        Turning::new(simd, sample, axes),
        Turning::new(simd, sample, three!(k => Vec3::ith(k, 1.0))),
    );
    let mut best = if aligned.area() <= principal.area() { aligned.sorted() } else { principal };
    for turns in &ROUNDS[..if N <= 24 { 2 } else { 3 }] {
        best.turn::<S, 2>(simd, sample, turns);
        best.turn::<S, 0>(simd, sample, turns);
        best.turn::<S, 1>(simd, sample, turns);
    }
    let widen = |v: &Point| Vec3::from(v.map(f64::from));
    let frame = orthonormal_frame(&widen(&best.frame[2]), &widen(&best.frame[0]));
    three!(i => frame.column(2 - i).into())
}

/// A box during the search.
struct Turning {
    frame: [Point; 3],
    sides: [f32; 3],
}

impl Turning {
    #[cfg_attr(optimised, inline(always))]
    fn new<S: Simd>(simd: S, points: &[Point], axes: [Vec3; 3]) -> Self {
        let [low, high] = spans(simd, points, &axes);
        Self {
            frame: three!(i => three!(k => axes[i][k] as f32)),
            sides: three!(i => (high[i] - low[i]) as f32),
        }
    }

    #[inline]
    fn area(&self) -> f32 {
        let [x, y, z] = self.sides;
        x * y + y * z + z * x
    }

    #[inline]
    fn sorted(&self) -> Self {
        let order = longest_first(self.sides.map(f64::from));
        Self { frame: order.map(|i| self.frame[i]), sides: order.map(|i| self.sides[i]) }
    }

    /// Takes the best of eight turns about one of its axes.
    #[cfg_attr(optimised, inline(always))]
    fn turn<S: Simd, const PIVOT: usize>(&mut self, simd: S, points: &[Point], turns: &[Row; 2]) {
        let (cosines, sines) =
            (f32x8::load_array(simd, turns[0]), f32x8::load_array(simd, turns[1]));
        let (p, q) = ((PIVOT + 1) % 3, (PIVOT + 2) % 3);
        let (first, second) = (splat(simd, &self.frame[p]), splat(simd, &self.frame[q]));
        let ways = [
            three!(k => cosines * first[k] + sines * second[k]),
            three!(k => cosines * second[k] - sines * first[k]),
        ];
        let mut low = [f32x8::splat(simd, f32::MAX); 2];
        let mut high = [f32x8::splat(simd, f32::MIN); 2];
        for point in points {
            let point = splat(simd, point);
            let turned = [unfused_dot(ways[0], point), unfused_dot(ways[1], point)];
            low = [low[0].min(turned[0]), low[1].min(turned[1])];
            high = [high[0].max(turned[0]), high[1].max(turned[1])];
        }
        let (x, y) = (high[0] - low[0], high[1] - low[1]);
        let areas = x * y + (x + y) * self.sides[PIVOT];
        let best = areas.simd_eq(areas.reduce_min()).to_bitmask().trailing_zeros() as usize % WIDTH;
        (self.sides[p], self.sides[q]) = (x[best], y[best]);
        self.frame[p] = three!(k => ways[0][k][best]);
        self.frame[q] = three!(k => ways[1][k][best]);
    }
}

#[inline]
fn longest_first([x, y, z]: [f64; 3]) -> [usize; 3] {
    let (xy, xz, yz) = (usize::from(y > x), usize::from(z > x), usize::from(z > y));
    let mut order = [0; 3];
    (order[1 - xy + yz], order[2 - xz - yz]) = (1, 2);
    order
}
