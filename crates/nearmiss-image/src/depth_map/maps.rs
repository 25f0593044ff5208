//! The front and the back of the body, as depths and as normals.

use std::sync::{Mutex, PoisonError};

use fearless_simd::i32x8;
use fearless_simd::prelude::*;
use nearmiss_geometry::{Pose, Vec3};

use crate::body::{Body, vertex};
use crate::raster::{Band, Block, Fragments, Goal, Rasteriser, Shot, Tally, Target, clear, locate};
use crate::view::{Camera, View};

/// The front and the back level of a pixel that the body does not cover. No level lies between
/// them.
pub(super) const UNCOVERED: [i32; 2] = [i32::MAX, -1];

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Normals {
    /// Interpolated between those of the vertices, each the sum of its triangles' weighted by area.
    Smooth,
    Flat,
}

pub(super) struct Maps {
    pub(super) view: View,
    /// Row by row, the front and the back.
    pub(super) levels: Vec<[i32; 2]>,
    /// The same, in A's frame and at any length. Empty if no normals were asked for.
    pub(super) normals: Vec<[[f32; 3]; 2]>,
}

/// What drawing the maps needs. A body that deforms keeps it.
#[derive(Default)]
pub(super) struct Studio {
    rasteriser: Rasteriser<Buffers>,
    vertex_normals: Vec<[f32; 3]>,
}

#[derive(Default)]
struct Buffers {
    /// The front and the back level of each block, and the triangles there.
    blocks: Vec<[[Block; 2]; 2]>,
    normals: Vec<[[f32; 3]; 2]>,
}

impl Target for Buffers {
    #[inline(always)]
    fn wants(&self, _: usize) -> bool {
        true
    }

    #[inline(always)]
    fn take<S: Simd>(
        &mut self,
        simd: S,
        block: usize,
        Fragments { covered, level, triangle, .. }: Fragments<S>,
    ) {
        let ([levels, triangles], id) =
            (&mut self.blocks[block], i32x8::splat(simd, triangle as i32));
        for end in 0..2 {
            let held = i32x8::load_array(simd, levels[end]);
            let passes = covered & if end == 0 { level.simd_lt(held) } else { level.simd_gt(held) };
            levels[end] = passes.select(level, held).to_array();
            triangles[end] = passes.select(id, i32x8::load_array(simd, triangles[end])).to_array();
        }
    }
}

impl Maps {
    pub(super) fn new(
        camera: &Camera,
        body: &Body,
        normals: Option<Normals>,
        studio: &mut Studio,
    ) -> Self {
        let mut maps = Self { view: camera.around(body), levels: Vec::new(), normals: Vec::new() };
        maps.draw(camera, body, normals, studio);
        maps
    }

    pub(super) fn draw(
        &mut self,
        camera: &Camera,
        body: &Body,
        normals: Option<Normals>,
        studio: &mut Studio,
    ) {
        self.view = camera.around(body);
        let side = self.view.resolution;
        clear(&mut self.levels, side * side, UNCOVERED);
        // A normal is read only where its level was drawn.
        self.normals.resize(if normals.is_some() { side * side } else { 0 }, Default::default());
        let Studio { rasteriser, vertex_normals } = studio;
        if normals == Some(Normals::Smooth) {
            clear(vertex_normals, 8 * body.octets.len(), [0.0; 3]);
            for face in &body.triangles {
                let normal = face_normal(body, face);
                face.iter()
                    .for_each(|&corner| add(&mut vertex_normals[corner as usize], normal, 1.0));
            }
        }
        let (bodies, threads) = (std::slice::from_ref(body), rayon::current_num_threads());
        let output = Mutex::new((&mut self.levels, &mut self.normals));
        let shot =
            Shot { view: &self.view, bodies, pose: &Pose::IDENTITY, goal: Goal::Total, threads };
        rasteriser.render(&shot, &|band, buffers| {
            clear(
                &mut buffers.blocks,
                band.blocks(),
                [UNCOVERED.map(|level| [level; 8]), [[0; 8]; 2]],
            );
            band.draw(0, buffers);
            let rows = 2 * band.rows.start..side.min(2 * band.rows.end);
            if let Some(kind) = normals {
                buffers.shade(
                    band,
                    side,
                    body,
                    (kind == Normals::Smooth).then_some(vertex_normals),
                );
            }
            let (levels, normals) = &mut *output.lock().unwrap_or_else(PoisonError::into_inner);
            let pixels = rows.start * side..rows.end * side;
            for (y, row) in levels[pixels.clone()].chunks_exact_mut(side).enumerate() {
                for (x, pixel) in row.iter_mut().enumerate() {
                    let (block, lane) = locate(x, y, band.columns);
                    *pixel = buffers.blocks[block][0].each_ref().map(|levels| levels[lane]);
                }
            }
            if let Some(normals) = normals.get_mut(pixels.clone()) {
                normals.copy_from_slice(&buffers.normals[..pixels.len()]);
            }
            Tally::default()
        });
    }

    pub(super) fn normal(&self, pixel: usize, end: usize) -> Vec3 {
        Vec3::from(self.normals[pixel][end].map(f64::from)).try_normalize(0.0).unwrap_or_default()
    }

    pub(super) fn memory_bytes(&self) -> usize {
        size_of_val(&*self.levels) + size_of_val(&*self.normals)
    }
}

impl Buffers {
    /// Finds the normals of the fragments that are left, so that none is worked out for a hidden
    /// one.
    fn shade(
        &mut self,
        band: &Band,
        side: usize,
        body: &Body,
        vertex_normals: Option<&[[f32; 3]]>,
    ) {
        self.normals.resize(2 * band.rows.len() * side, Default::default());
        for (y, row) in self.normals.chunks_exact_mut(side).enumerate() {
            for (x, pixel) in row.iter_mut().enumerate() {
                let (block, lane) = locate(x, y, band.columns);
                let [levels, triangles] = &self.blocks[block];
                if levels[0][lane] == UNCOVERED[0] {
                    continue;
                }
                *pixel = triangles.each_ref().map(|triangles| {
                    let face = &body.triangles[triangles[lane] as usize];
                    let Some(vertex_normals) = vertex_normals else {
                        return face_normal(body, face);
                    };
                    let offset =
                        |[u, v, _]: [f32; 3]| [u - x as f32, v - (2 * band.rows.start + y) as f32];
                    let ([a, b, c], mut normal) =
                        (face.map(|corner| offset(vertex(band.points(0), corner))), [0.0; 3]);
                    for (corner, (p, q)) in face.iter().zip([(b, c), (c, a), (a, b)]) {
                        add(
                            &mut normal,
                            vertex_normals[*corner as usize],
                            (p[0] * q[1] - p[1] * q[0]).abs(),
                        );
                    }
                    normal
                });
            }
        }
    }
}

impl Studio {
    pub(super) fn memory_bytes(&self) -> usize {
        let of_buffers =
            |buffers: &Buffers| size_of_val(&*buffers.blocks) + size_of_val(&*buffers.normals);
        self.rasteriser.memory_bytes(of_buffers) + size_of_val(&*self.vertex_normals)
    }
}

#[inline]
fn face_normal(body: &Body, face: &[u32; 3]) -> [f32; 3] {
    let [a, b, c] = face.map(|corner| vertex(&body.octets, corner));
    let term = |i: usize, j: usize| (b[i] - a[i]) * (c[j] - a[j]) - (b[j] - a[j]) * (c[i] - a[i]);
    [term(1, 2), term(2, 0), term(0, 1)]
}

#[inline]
fn add(sum: &mut [f32; 3], vector: [f32; 3], weight: f32) {
    *sum = [0, 1, 2].map(|k| sum[k] + vector[k] * weight);
}
