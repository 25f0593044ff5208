//! The meshes of any problem's scenes: their keys, and the shapes and animations that are
//! generated.
//!
//! Whatever is generated depends only on its arguments: it is the same bit for bit on every
//! platform and at any thread count.

mod animations;
pub(crate) mod cases;
mod curved;
pub(crate) mod keys;
pub(crate) mod parts;
mod resize;
mod shapes;

pub use animations::{AnimatedShape, animated_shape_names};
pub(crate) use keys::animated_mesh_keys;
pub use keys::{MESH, MeshSpec, mesh_keys};
pub use resize::{resize, resize_animation};
pub use shapes::{Shape, shape_names};
