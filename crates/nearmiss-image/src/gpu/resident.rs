//! The meshes in the adapter's memory, and the passes that turn them into layers.

use fearless_simd::prelude::*;
use fearless_simd::{Level, i32x8};
use nearmiss_core::{Unsupported, dispatch};
use nearmiss_geometry::Pose;

use super::adapter::{Gpu, gpu};
use super::passes::{Geometry, Targets};
use super::{Scratch, Variant};
use crate::body::{Bodies, Body, vertex};
use crate::inside::Inside;
use crate::ldi::Insert;
use crate::view::View;

pub(super) struct Resident {
    gpu: &'static Gpu,
    sides: [Geometry; 2],
    /// Where the vertices of a frame are interleaved on their way.
    staging: Vec<[f32; 3]>,
}

impl Resident {
    pub(super) fn upload(bodies: &Bodies) -> Result<Self, Unsupported> {
        let (gpu, sizes) = (gpu()?, |body: &Body| {
            [size_of_val(&*body.octets), size_of_val(&*body.triangles)].map(|size| size as u64)
        });
        let most = gpu.device.limits().max_buffer_size.min(u32::MAX.into());
        if bodies.sides.iter().flat_map(sizes).any(|size| size > most) {
            return Err(Unsupported::because(format!(
                "a mesh exceeds the adapter's buffers of {} MiB; use `ldi`",
                most >> 20
            )));
        }
        let sides = bodies.sides.each_ref().map(|body| {
            let [vertices, indices] = sizes(body);
            let indices = gpu.buffer(indices, wgpu::BufferUsages::INDEX);
            gpu.queue.write_buffer(&indices, 0, bytemuck::cast_slice(&body.triangles));
            Geometry { vertices: gpu.buffer(vertices, wgpu::BufferUsages::VERTEX), indices }
        });
        let mut resident = Self { gpu, sides, staging: Vec::new() };
        resident.follow(bodies, [true; 2]);
        resident.staging = Vec::new();
        Ok(resident)
    }

    /// Sends the vertices of the sides that have changed, and waits until they are there.
    pub(super) fn follow(&mut self, bodies: &Bodies, changed: [bool; 2]) {
        for side in (0..2).filter(|&side| changed[side]) {
            let octets = &bodies.sides[side].octets;
            self.staging.clear();
            self.staging.extend((0..8 * octets.len() as u32).map(|index| vertex(octets, index)));
            self.gpu.queue.write_buffer(
                &self.sides[side].vertices,
                0,
                bytemuck::cast_slice(&self.staging),
            );
        }
        self.gpu.finish(self.gpu.queue.submit([]));
    }

    pub(super) fn memory_bytes(&self) -> usize {
        let buffers: u64 =
            self.sides.iter().map(|side| side.vertices.size() + side.indices.size()).sum();
        buffers as usize + self.staging.capacity() * size_of::<[f32; 3]>()
    }

    /// Fills the scratch's layers, and gives the number of triangles that were drawn, once for each
    /// pass.
    pub(super) fn draw(
        &self,
        bodies: &Bodies,
        view: &View,
        pose: &Pose,
        variant: Variant,
        scratch: &mut Scratch,
    ) -> usize {
        let (Scratch { targets, layers }, resolution) = (scratch, view.resolution);
        targets.take_if(|targets| targets.resolution != resolution);
        let targets = targets.get_or_insert_with(|| Targets::new(self.gpu, resolution));
        for (side, body) in bodies.sides.iter().enumerate() {
            targets.place(side, &placement(view, body, [&Pose::IDENTITY, pose][side]));
        }
        layers.clear(resolution.div_ceil(4) * resolution.div_ceil(2));
        let passes = targets.layers(&self.sides, variant, &mut |side, values, pitch| {
            let thin = bodies.sides[side].inside == Inside::Nothing;
            sort_in(
                &mut Insert { layers, side, thin, over_the_other: false },
                values,
                pitch,
                resolution,
            );
        });
        bodies.sides.iter().zip(passes).map(|(body, passes)| body.triangles.len() * passes).sum()
    }
}

/// The shader's `Placement`.
fn placement(view: &View, body: &Body, pose: &Pose) -> [[f32; 4]; 4] {
    let [x, y, z] = view.transform(body, pose).0;
    let reach: f32 =
        (0..3).map(|k| z[k].abs() * (body.half[k] / body.scale) as f32).sum::<f32>() + 1.0;
    [x, y, z, [view.resolution as f32, view.last_level as f32, z[3] - reach, 2.0 * reach]]
}

/// Adds one image, whose rows are `pitch` values apart, to the layers.
#[inline(never)]
fn sort_in(insert: &mut Insert, values: &[i32], pitch: usize, resolution: usize) {
    let columns = resolution.div_ceil(4);
    dispatch!(Level::new(), simd => {
        for (row, values) in values.chunks_exact(2 * pitch).enumerate() {
            for column in 0..columns {
                let mut block = [0; 8];
                block[..4].copy_from_slice(&values[4 * column..][..4]);
                block[4..].copy_from_slice(&values[pitch + 4 * column..][..4]);
                let block = i32x8::load_array(simd, block);
                if block.simd_ne(0).any_true() {
                    insert.keys(simd, row * columns + column, block.simd_ne(0), block - 1);
                }
            }
        }
    });
}
