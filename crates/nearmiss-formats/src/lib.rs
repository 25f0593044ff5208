//! Readers of meshes, rigs, robots and tables, as people save them.
//!
//! Readers take bytes, so the caller can hash exactly what was parsed.

pub mod error;
mod file;
mod inspect;
mod memory;
mod mesh;
pub mod robot;
pub mod storage;
pub mod table;
pub mod text;
pub mod write;
mod xml;

pub use error::SceneError;
pub use file::FileKind;
pub use inspect::{MeshFacts, inspect};
pub use memory::{check_memory, shared_memory, usable_memory};
pub use mesh::{FrameReader, Linked, parse_mesh, parse_rig, parse_vertices};
pub use table::LabelColumn;
