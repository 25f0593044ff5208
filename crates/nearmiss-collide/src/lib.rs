#![doc = include_str!("../README.md")]

mod advancement;
mod answers;
mod convex;
mod error;
#[cfg(feature = "files")]
mod files;
#[doc(hidden)]
pub mod kernels;
mod mesh;
mod moving;
mod pose;
mod queries;
#[cfg(feature = "files")]
mod robot;
mod scene;
mod shape;
mod workspaces;

pub use answers::{Contact, Gap, Impact, Witness};
pub use convex::Convex;
pub use error::Error;
pub use mesh::Mesh;
pub use moving::first_contact;
pub use nalgebra;
pub use pose::Pose;
pub use queries::{contacts, distance, intersect, overlap, pairs, penetration, separation, within};
#[cfg(feature = "files")]
pub use robot::{Robot, RobotOptions};
pub use scene::Scene;
pub use shape::Shape;
