//! The algorithms, with their probes, options and workspaces in view. The backend `wide` of
//! nearmiss times them, and the rest of this crate checks a caller's input and calls them. Any
//! release may change this module.

pub mod body;
mod bound;
pub mod convex;
mod fused;
mod mesh;
mod pool;
pub mod robot;
mod simd;

pub(crate) use bound::Bound;
pub use mesh::{Arrival, Mesh, NoSolid, Options, Quality, Update, Workspace};
pub use pool::on_live_pool;
pub use simd::Instructions;
