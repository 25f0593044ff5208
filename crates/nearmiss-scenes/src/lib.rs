//! Mesh readers, procedural shapes and poses.
//!
//! Readers take bytes, so the caller can hash exactly what was parsed. Whatever is generated depends
//! only on its arguments: it is the same bit for bit on every platform and at any thread count.

mod error;
mod formats;
mod inspect;
mod poses;
mod random;
mod resize;
mod shapes;
mod table;
mod text;

pub use error::SceneError;
pub use formats::parse_mesh;
pub use inspect::{MeshFacts, inspect};
pub use poses::{LabelColumn, MOST_POSES, Poses, gap_poses, parse_poses, path_poses, uniform_poses};
pub use resize::resize;
pub use shapes::{Shape, shape_names};
