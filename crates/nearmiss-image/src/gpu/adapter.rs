//! The graphics adapter and its two pipelines, opened once for each process.

use std::sync::{Arc, LazyLock};

use nearmiss_core::{Device, Unsupported};
use wgpu::{CompareFunction, StencilOperation, TextureFormat};

pub(super) const VALUES: TextureFormat = TextureFormat::R32Uint;
pub(super) const COUNTS: TextureFormat = TextureFormat::Stencil8;
pub(super) const DEPTHS: TextureFormat = TextureFormat::Depth32Float;

pub(super) struct Gpu {
    about: Device,
    pub(super) device: wgpu::Device,
    pub(super) queue: wgpu::Queue,
    pub(super) placement_layout: wgpu::BindGroupLayout,
    pub(super) peeled_layout: wgpu::BindGroupLayout,
    pub(super) unordered: wgpu::RenderPipeline,
    pub(super) ordered: wgpu::RenderPipeline,
}

pub(super) fn gpu() -> Result<&'static Gpu, Unsupported> {
    static GPU: LazyLock<Result<Gpu, Unsupported>> = LazyLock::new(Gpu::open);
    GPU.as_ref().map_err(Clone::clone)
}

/// The adapter, if it can draw images of this size.
pub(super) fn device(resolution: u32) -> Result<Device, Unsupported> {
    let Gpu { about, device, .. } = gpu()?;
    match device.limits().max_texture_dimension_2d {
        most if most < resolution => Err(Unsupported::because(format!(
            "{} draws at most {most} pixels a side; lower `resolution`",
            about.name
        ))),
        _ => Ok(about.clone()),
    }
}

/// Ends the worker. A query has no way to fail, and a lost device is no fault of the input.
pub(super) fn fail(error: &dyn std::fmt::Display) -> ! {
    panic!("the graphics adapter failed: {error}")
}

fn no_adapter() -> Unsupported {
    Unsupported::because(
        "no Vulkan or Metal adapter could be opened; install your GPU's driver, or Mesa's software \
         one (Debian: mesa-vulkan-drivers), and leave it some hundred MiB of measure.memory_mb",
    )
}

/// The first adapter whose name contains `WGPU_ADAPTER_NAME` in any case, or without that variable
/// the fastest. wgpu's own reader of it panics if none matches.
fn choose(instance: &wgpu::Instance) -> Result<wgpu::Adapter, Unsupported> {
    let Some(wanted) = std::env::var_os("WGPU_ADAPTER_NAME").filter(|name| !name.is_empty()) else {
        let wish = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            ..Default::default()
        };
        return pollster::block_on(instance.request_adapter(&wish)).map_err(|_| no_adapter());
    };
    let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    let names = Vec::from_iter(adapters.iter().map(|adapter| adapter.get_info().name));
    Ok(adapters.swap_remove(position(&wanted.to_string_lossy(), &names)?))
}

fn position(wanted: &str, names: &[String]) -> Result<usize, Unsupported> {
    let part = wanted.to_lowercase();
    names.iter().position(|name| name.to_lowercase().contains(&part)).ok_or_else(|| match names {
        [] => no_adapter(),
        _ => Unsupported::because(format!(
            "WGPU_ADAPTER_NAME is `{wanted}`, and no adapter's name contains that; unset it, or \
             give a part of one of these: `{}`",
            names.join("`, `")
        )),
    })
}

impl Gpu {
    fn open() -> Result<Self, Unsupported> {
        if wgpu::Instance::enabled_backend_features().is_empty() {
            return Err(no_adapter());
        }
        // Validation layers would be timed too.
        let flags = wgpu::InstanceFlags::empty();
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
            flags,
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        });
        let adapter = choose(&instance)?;
        let info = adapter.get_info();
        let name = format!(
            "{} ({:?}, {})",
            info.name,
            info.backend,
            format!("{} {}", info.driver, info.driver_info).trim()
        );
        // The usual hint reserves memory in blocks of hundreds of MiB, which count against a
        // worker's limit.
        let (required_limits, memory_hints) = (adapter.limits(), wgpu::MemoryHints::MemoryUsage);
        let request = adapter.request_device(&wgpu::DeviceDescriptor {
            required_limits,
            memory_hints,
            ..Default::default()
        });
        let (device, queue) = pollster::block_on(request).map_err(|error| {
            Unsupported::because(format!(
                "{name} cannot be opened: {error}; update its driver, or raise measure.memory_mb"
            ))
        })?;
        device.on_uncaptured_error(Arc::new(|error| match error {
            // The runner knows these words from Rust's own allocator.
            wgpu::Error::OutOfMemory { .. } => {
                fail(&"memory allocation of a buffer or an image failed")
            }
            other => fail(&other),
        }));
        let is_gpu = matches!(
            info.device_type,
            wgpu::DeviceType::DiscreteGpu
                | wgpu::DeviceType::IntegratedGpu
                | wgpu::DeviceType::VirtualGpu
        );
        Ok(Self::with_pipelines(
            if is_gpu { Device::hardware(name) } else { Device::software(name) },
            device,
            queue,
        ))
    }

    fn with_pipelines(about: Device, device: wgpu::Device, queue: wgpu::Queue) -> Self {
        let layout = |visibility, ty| {
            let entries = &[wgpu::BindGroupLayoutEntry { binding: 0, visibility, ty, count: None }];
            device
                .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries })
        };
        let placement_layout = layout(
            wgpu::ShaderStages::VERTEX_FRAGMENT,
            wgpu::BindingType::Buffer {
                ty: wgpu::BufferBindingType::Uniform,
                has_dynamic_offset: false,
                min_binding_size: None,
            },
        );
        let (sample_type, view_dimension) =
            (wgpu::TextureSampleType::Float { filterable: false }, wgpu::TextureViewDimension::D2);
        let peeled_layout = layout(
            wgpu::ShaderStages::FRAGMENT,
            wgpu::BindingType::Texture { sample_type, view_dimension, multisampled: false },
        );
        let module = &device.create_shader_module(wgpu::include_wgsl!("layers.wgsl"));
        let pipeline =
            |entry: &str, bind_group_layouts: &[Option<&wgpu::BindGroupLayout>], tests| {
                let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                    bind_group_layouts,
                    ..Default::default()
                });
                let vertices = wgpu::VertexBufferLayout {
                    array_stride: size_of::<[f32; 3]>() as u64,
                    step_mode: wgpu::VertexStepMode::Vertex,
                    attributes: &wgpu::vertex_attr_array![0 => Float32x3],
                };
                device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                    label: Some(entry),
                    layout: Some(&layout),
                    vertex: wgpu::VertexState {
                        module,
                        entry_point: Some("place"),
                        compilation_options: Default::default(),
                        buffers: &[Some(vertices)],
                    },
                    primitive: Default::default(),
                    depth_stencil: Some(tests),
                    multisample: Default::default(),
                    fragment: Some(wgpu::FragmentState {
                        module,
                        entry_point: Some(entry),
                        compilation_options: Default::default(),
                        targets: &[Some(VALUES.into())],
                    }),
                    multiview_mask: None,
                    cache: None,
                })
            };
        // Every fragment counts, and only the one that finds the count at the reference passes.
        let count = StencilOperation::IncrementClamp;
        let face = wgpu::StencilFaceState {
            compare: CompareFunction::Equal,
            fail_op: count,
            depth_fail_op: count,
            pass_op: count,
        };
        let counting = wgpu::DepthStencilState {
            format: COUNTS,
            depth_write_enabled: None,
            depth_compare: None,
            stencil: wgpu::StencilState {
                front: face,
                back: face,
                read_mask: 0xff,
                write_mask: 0xff,
            },
            bias: Default::default(),
        };
        let nearest = wgpu::DepthStencilState {
            format: DEPTHS,
            depth_write_enabled: Some(true),
            depth_compare: Some(CompareFunction::Less),
            stencil: Default::default(),
            bias: Default::default(),
        };
        let unordered = pipeline("unordered", &[Some(&placement_layout)], counting);
        let ordered =
            pipeline("ordered", &[Some(&placement_layout), Some(&peeled_layout)], nearest);
        Self { about, device, queue, placement_layout, peeled_layout, unordered, ordered }
    }

    pub(super) fn buffer(&self, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let usage = usage | wgpu::BufferUsages::COPY_DST;
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    /// Waits for a submission.
    pub(super) fn finish(&self, submission_index: Option<wgpu::SubmissionIndex>) {
        if let Err(error) =
            self.device.poll(wgpu::PollType::Wait { submission_index, timeout: None })
        {
            fail(&error);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_adapter_that_contains_the_name_in_any_case_is_chosen() {
        let names = ["Intel Arc", "NVIDIA RTX A", "NVIDIA RTX B"].map(String::from);
        let chosen = ["ARC", "nvidia", "rtx b"].map(|wanted| position(wanted, &names).unwrap());
        assert_eq!(chosen, [0, 1, 2]);
        let refusal = |names| position("Radeon", names).unwrap_err().to_string();
        assert!(refusal(&names).ends_with("`Intel Arc`, `NVIDIA RTX A`, `NVIDIA RTX B`"));
        assert!(refusal(&[]).contains("install your GPU's driver"));
    }
}
