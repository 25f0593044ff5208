//! Mesh readers, procedural shapes and animations, poses, motions, points and crowds.
//!
//! Readers take bytes, so the caller can hash exactly what was parsed. Whatever is generated depends
//! only on its arguments: it is the same bit for bit on every platform and at any thread count.

mod animations;
mod copies;
mod crowd;
mod error;
mod file;
mod formats;
mod humanoid;
mod impacts;
mod inspect;
mod memory;
mod motions;
mod points;
mod poses;
mod primitive;
mod quartets;
mod random;
mod region;
mod resize;
mod shapes;
mod storage;
mod table;
mod text;
pub mod write;

pub use animations::{AnimatedShape, animated_shape_names};
pub use copies::{Copies, Replica};
pub use crowd::{CrowdRecipe, parse_crowd};
pub use error::SceneError;
pub use file::FileKind;
pub use formats::{FrameReader, Linked, parse_mesh, parse_rig};
pub use humanoid::humanoid;
pub use impacts::{KnownImpacts, parse_impacts};
pub use inspect::{MeshFacts, inspect};
pub use memory::{check_memory, shared_memory, usable_memory};
pub use motions::{Flights, Integration, Motions, parse_motions};
pub use points::{MOST_POINTS, Points, near_points, padded_box, parse_points, uniform_points};
pub use poses::{LabelColumn, Layout, MOST_POSES, Poses, gap_poses, parse_poses, path_poses, uniform_poses};
pub use primitive::{convex_polygon, primitive, primitive_names, world_primitive, world_primitive_names};
pub use quartets::{QuartetPattern, Quartets, parse_quartets};
pub use resize::{resize, resize_animation};
pub use shapes::{Shape, shape_names};
pub use text::decode as decode_text;
