//! Image-space methods: the meshes are rasterised along one axis, and their depths are compared.
//!
//! They keep no structure over the triangles, so a mesh that deforms costs only a copy of its
//! vertices. All are approximate: what falls between the centres of the pixels is missed, and
//! depths that round alike touch.

mod body;
mod depth_map;
mod gpu;
mod inside;
mod interval;
mod ldi;
mod raster;
mod stencil;
mod view;

use nearmiss_core::Registry;

/// Adds the image-space backends. Without the `gpu` feature, `ldi-gpu` refuses every scene and says
/// why.
pub fn register(registry: &mut Registry) {
    registry.add::<interval::DepthInterval>();
    registry.add::<stencil::Stencil>();
    registry.add::<depth_map::DepthMap>();
    registry.add::<ldi::Ldi>();
    registry.add::<gpu::LdiGpu>();
}
