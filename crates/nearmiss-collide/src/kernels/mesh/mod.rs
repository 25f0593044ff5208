//! A mesh in an eight-wide tree of oriented boxes, searched in `f32` SIMD lanes.
//!
//! One box is tested against the eight children of a node in a single step, and one triangle
//! against the eight of a leaf. A test in `f32` rules a pair out, or confirms a hit, only by more
//! than the margin that [`placement`] derives. Closer calls, and every distance, go to the exact
//! `f64` kernels, on the mesh's own coordinates.

mod best;
mod build;
mod candidates;
mod crossing;
mod distance;
mod dive;
mod facing;
mod far;
mod first_contact;
mod flats;
pub(crate) mod lanes;
mod large;
mod near;
mod neighbours;
mod options;
mod overlap;
mod penetration;
mod placement;
mod point;
mod self_pairs;
mod separation;
mod shape;
mod sieve;
mod slabs;
mod solid;
mod survivors;
mod tasks;
#[cfg(test)]
mod tests;
mod tree;
mod visitors;
mod waiting;
mod workspace;

pub use first_contact::Arrival;
pub use options::{Options, Quality, Update};
pub use shape::Mesh;
pub use workspace::{NoSolid, Workspace};
