//! One thread's render targets, the passes over them, and the read-back.

use std::sync::mpsc;

use wgpu::{BufferUsages, LoadOp, Operations, StoreOp, TextureUsages};

use super::Variant;
use super::adapter::{COUNTS, DEPTHS, Gpu, VALUES, fail};

/// The layers that are read back at once: as many as fit in so many bytes, up to so many.
const BATCH_BYTES: usize = 32 << 20;
const BATCH_LAYERS: usize = 32;

/// Takes a side, one of its layers, and the values from one row of that to the next.
pub(super) type Receiver<'a> = &'a mut dyn FnMut(usize, &[i32], usize);

pub(super) struct Geometry {
    pub(super) vertices: wgpu::Buffer,
    pub(super) indices: wgpu::Buffer,
}

pub(super) struct Targets {
    gpu: &'static Gpu,
    pub(super) resolution: usize,
    placements: [(wgpu::Buffer, wgpu::BindGroup); 2],
    values: wgpu::TextureView,
    counts: wgpu::TextureView,
    /// Peeling writes one and reads the other, in turn. The first layer reads the third, which
    /// stays zero.
    depths: [(wgpu::TextureView, wgpu::BindGroup); 3],
    /// Slots of one image each. What a copy leaves out stays zero, so rows and slots are whole
    /// blocks.
    read_values: wgpu::Buffer,
    read_counts: wgpu::Buffer,
}

/// The bytes from one row of a copied image to the next, and from one image to the next.
fn strides(resolution: usize, bytes_per_pixel: usize) -> (usize, usize) {
    let row = (resolution * bytes_per_pixel)
        .next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize);
    (row, row * resolution.next_multiple_of(2))
}

impl Targets {
    pub(super) fn new(gpu: &'static Gpu, resolution: usize) -> Self {
        let image = |format, usage| {
            let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
                label: None,
                size: wgpu::Extent3d {
                    width: resolution as u32,
                    height: resolution as u32,
                    depth_or_array_layers: 1,
                },
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: TextureUsages::RENDER_ATTACHMENT | usage,
                view_formats: &[],
                texture_binding_view_dimension: None,
            });
            texture.create_view(&Default::default())
        };
        let bind = |layout, resource: wgpu::BindingResource| {
            let entries = &[wgpu::BindGroupEntry { binding: 0, resource }];
            gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout,
                entries,
            })
        };
        let placement = |_| {
            let buffer = gpu.buffer(size_of::<[[f32; 4]; 4]>() as u64, BufferUsages::UNIFORM);
            (buffer.clone(), bind(&gpu.placement_layout, buffer.as_entire_binding()))
        };
        let depths = |_| {
            let view = image(DEPTHS, TextureUsages::TEXTURE_BINDING);
            (view.clone(), bind(&gpu.peeled_layout, wgpu::BindingResource::TextureView(&view)))
        };
        let slot = strides(resolution, 4).1;
        Self {
            gpu,
            resolution,
            placements: std::array::from_fn(placement),
            values: image(VALUES, TextureUsages::COPY_SRC),
            counts: image(COUNTS, TextureUsages::COPY_SRC),
            depths: std::array::from_fn(depths),
            read_values: gpu.buffer(
                (slot * (BATCH_BYTES / slot).clamp(2, BATCH_LAYERS)) as u64,
                BufferUsages::MAP_READ,
            ),
            read_counts: gpu.buffer(2 * strides(resolution, 1).1 as u64, BufferUsages::MAP_READ),
        }
    }

    pub(super) fn place(&self, side: usize, placement: &[[f32; 4]; 4]) {
        self.gpu.queue.write_buffer(&self.placements[side].0, 0, bytemuck::cast_slice(placement));
    }

    /// Draws and reads back every layer of both sides, and gives the passes that each took.
    pub(super) fn layers(
        &self,
        sides: &[Geometry; 2],
        variant: Variant,
        receive: Receiver,
    ) -> [usize; 2] {
        // The pass that counts is also the first unordered layer.
        let (first, mut encoder) = (usize::from(variant == Variant::Unordered), self.encoder());
        for (side, geometry) in sides.iter().enumerate() {
            self.pass(&mut encoder, side, geometry, Variant::Unordered, 0);
            self.copy(&mut encoder, &self.counts, 1, &self.read_counts, side);
            if first == 1 {
                self.copy(&mut encoder, &self.values, 4, &self.read_values, side);
            }
        }
        let (submission, size) =
            (self.gpu.queue.submit([encoder.finish()]), strides(self.resolution, 1).1);
        let mut counts = [0; 2];
        self.read(&self.read_counts, 2 * size, &submission, |bytes| {
            counts = [0, 1].map(|side| {
                bytes[side * size..][..size].iter().copied().max().map_or(0, usize::from)
            });
        });
        if counts.contains(&0) {
            return [1; 2];
        }
        self.deliver(&[0, 1][..2 * first], &submission, receive);

        let mut jobs = (0..2)
            .flat_map(|side| (first..counts[side]).map(move |layer| (side, layer)))
            .peekable();
        let slots = self.read_values.size() as usize / strides(self.resolution, 4).1;
        while jobs.peek().is_some() {
            let (mut encoder, mut batch, mut filled) = (self.encoder(), [0; BATCH_LAYERS], 0);
            for (side, layer) in jobs.by_ref().take(slots) {
                self.pass(&mut encoder, side, &sides[side], variant, layer);
                self.copy(&mut encoder, &self.values, 4, &self.read_values, filled);
                (batch[filled], filled) = (side, filled + 1);
            }
            self.deliver(&batch[..filled], &self.gpu.queue.submit([encoder.finish()]), receive);
        }
        counts.map(|count| count + 1 - first)
    }

    fn encoder(&self) -> wgpu::CommandEncoder {
        self.gpu.device.create_command_encoder(&Default::default())
    }

    fn pass(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        side: usize,
        geometry: &Geometry,
        variant: Variant,
        layer: usize,
    ) {
        fn cleared<V>(value: V) -> Operations<V> {
            Operations { load: LoadOp::Clear(value), store: StoreOp::Store }
        }
        let (view, depth_ops, stencil_ops) = match variant {
            Variant::Unordered => (&self.counts, None, Some(cleared(0))),
            Variant::Ordered => (&self.depths[layer % 2].0, Some(cleared(1.0)), None),
        };
        let ops = cleared(wgpu::Color::TRANSPARENT);
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.values,
                depth_slice: None,
                resolve_target: None,
                ops,
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops,
                stencil_ops,
            }),
            ..Default::default()
        });
        match variant {
            Variant::Unordered => {
                pass.set_pipeline(&self.gpu.unordered);
                pass.set_stencil_reference(layer as u32);
            }
            Variant::Ordered => {
                pass.set_pipeline(&self.gpu.ordered);
                pass.set_bind_group(
                    1,
                    &self.depths[layer.checked_sub(1).map_or(2, |last| last % 2)].1,
                    &[],
                );
            }
        }
        pass.set_bind_group(0, &self.placements[side].1, &[]);
        pass.set_vertex_buffer(0, geometry.vertices.slice(..));
        pass.set_index_buffer(geometry.indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(0..(geometry.indices.size() / 4) as u32, 0, 0..1);
    }

    fn copy(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        image: &wgpu::TextureView,
        bytes_per_pixel: usize,
        buffer: &wgpu::Buffer,
        slot: usize,
    ) {
        let ((row, size), texture) = (strides(self.resolution, bytes_per_pixel), image.texture());
        let layout = wgpu::TexelCopyBufferLayout {
            offset: (slot * size) as u64,
            bytes_per_row: Some(row as u32),
            rows_per_image: None,
        };
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer, layout },
            texture.size(),
        );
    }

    /// Hands over the first slots, each of which holds a layer of the given side.
    fn deliver(
        &self,
        sides: &[usize],
        submission: &Option<wgpu::SubmissionIndex>,
        receive: Receiver,
    ) {
        let (row, size) = strides(self.resolution, 4);
        if !sides.is_empty() {
            self.read(&self.read_values, sides.len() * size, submission, |bytes| {
                let images = sides.iter().zip(bytes.chunks_exact(size));
                images
                    .for_each(|(&side, image)| receive(side, bytemuck::cast_slice(image), row / 4));
            });
        }
    }

    fn read(
        &self,
        buffer: &wgpu::Buffer,
        size: usize,
        submission: &Option<wgpu::SubmissionIndex>,
        reader: impl FnOnce(&[u8]),
    ) {
        // Another thread's wait may be the one that completes the mapping.
        let (sender, mapped) = mpsc::sync_channel(1);
        buffer.map_async(wgpu::MapMode::Read, ..size as u64, move |result| _ = sender.send(result));
        self.gpu.finish(submission.clone());
        mapped.recv().unwrap_or_else(|error| fail(&error)).unwrap_or_else(|error| fail(&error));
        reader(&buffer.get_mapped_range(..size as u64).unwrap_or_else(|error| fail(&error)));
        buffer.unmap();
    }
}
