//! The vertex stage, eight vertices at a time.
//!
//! No operation is fused, so every instruction set gives the same image.

use fearless_simd::prelude::*;
use fearless_simd::{Level, f32x8, i32x8};
use nearmiss_core::dispatch;
use nearmiss_geometry::volume::Aabb;
use nearmiss_geometry::{Mat3, Vec3};
use rayon::prelude::*;

use crate::body::{Body, OCTETS_PER_TASK, Octet};

/// An affine map, as its three rows.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Transform(pub(crate) [[f32; 4]; 3]);

impl Transform {
    pub(crate) fn new(linear: &Mat3, shift: &Vec3) -> Self {
        Self(
            [0, 1, 2].map(|k| {
                [linear[(k, 0)], linear[(k, 1)], linear[(k, 2)], shift[k]].map(|x| x as f32)
            }),
        )
    }

    /// Coordinate `k` of the images of eight vertices.
    #[inline(always)]
    pub(crate) fn row<S: Simd>(&self, simd: S, k: usize, [x, y, z]: &Octet) -> f32x8<S> {
        let [a, b, c, d] = self.0[k];
        (f32x8::load_array_ref(simd, x) * a + f32x8::load_array_ref(simd, y) * b)
            + (f32x8::load_array_ref(simd, z) * c + d)
    }
}

/// The box around the images of a body's vertices.
pub(crate) fn bounds(body: &Body, transform: &Transform, threads: usize) -> Aabb {
    let around =
        |octets: &[Octet]| dispatch!(Level::new(), simd => bounds_of(simd, octets, *transform));
    if body.is_worth(threads) {
        body.octets
            .par_chunks(OCTETS_PER_TASK)
            .map(around)
            .reduce(Aabb::default, |a, b| a.union(&b))
    } else {
        around(&body.octets)
    }
}

#[inline(always)]
fn bounds_of<S: Simd>(simd: S, octets: &[Octet], transform: Transform) -> Aabb {
    let mut spans = [(f32x8::splat(simd, f32::INFINITY), f32x8::splat(simd, f32::NEG_INFINITY)); 3];
    for octet in octets {
        for (k, span) in spans.iter_mut().enumerate() {
            let row = transform.row(simd, k, octet);
            *span = (span.0.min(row), span.1.max(row));
        }
    }
    let mut bounds = Aabb::EMPTY;
    for (k, (low, high)) in spans.into_iter().enumerate() {
        (bounds.min[k], bounds.max[k]) = (low.reduce_min().into(), high.reduce_max().into());
    }
    bounds
}

/// In a cell: the first column of pixels that is not left of the vertex, from 0 to the resolution.
pub(super) const COLUMN: i32 = 0xffff;
/// The same for the rows.
pub(super) const ROW: i32 = 0x7fff << 16;
/// Set if the vertex is behind all that matters.
pub(super) const BEHIND: i32 = i32::MIN;

/// A body's vertices in the view.
#[derive(Default)]
pub(super) struct Projected {
    pub(super) points: Vec<Octet>,
    /// A triangle can cover only the columns from its corners' least to before their greatest, and
    /// likewise the rows.
    pub(super) cells: Vec<[i32; 8]>,
}

impl Projected {
    /// `limits` are the resolution, and the depth from which a vertex is [`BEHIND`].
    pub(super) fn fill(
        &mut self,
        body: &Body,
        transform: Transform,
        limits: [f32; 2],
        threads: usize,
    ) {
        self.points.resize(body.octets.len(), Octet::default());
        self.cells.resize(body.octets.len(), [0; 8]);
        let run = |points: &mut [Octet], cells: &mut [[i32; 8]], octets: &[Octet]| {
            dispatch!(Level::new(), simd => project(simd, octets, transform, limits, points, cells));
        };
        if body.is_worth(threads) {
            let outputs = self
                .points
                .par_chunks_mut(OCTETS_PER_TASK)
                .zip(self.cells.par_chunks_mut(OCTETS_PER_TASK));
            outputs
                .zip(body.octets.par_chunks(OCTETS_PER_TASK))
                .for_each(|((points, cells), octets)| run(points, cells, octets));
        } else {
            run(&mut self.points, &mut self.cells, &body.octets);
        }
    }
}

#[inline(always)]
fn project<S: Simd>(
    simd: S,
    octets: &[Octet],
    transform: Transform,
    [resolution, far]: [f32; 2],
    points: &mut [Octet],
    cells: &mut [[i32; 8]],
) {
    for ((octet, point), cell) in octets.iter().zip(points).zip(cells) {
        let (x, y, z) = (
            transform.row(simd, 0, octet),
            transform.row(simd, 1, octet),
            transform.row(simd, 2, octet),
        );
        *point = [x.to_array(), y.to_array(), z.to_array()];
        let behind = z.simd_ge(far).to_vector() & BEHIND;
        *cell = (next_pixel(x, resolution) | (next_pixel(y, resolution) << 16) | behind).to_array();
    }
}

/// The ceiling, within the image. SSE2 has no instruction for it.
#[inline(always)]
fn next_pixel<S: Simd>(x: f32x8<S>, resolution: f32) -> i32x8<S> {
    let within = x.max(0.0).min(resolution);
    let floor: i32x8<S> = within.to_int();
    floor - floor.to_float::<f32x8<S>>().simd_lt(within).to_vector()
}
