//! Fast, exact collision queries on triangle meshes, [`convex`] shapes, a [`body`] of either kind,
//! and a [`robot`]. The backend `wide` of nearmiss times this code.
//!
//! A [`Mesh`] is built once, and then meets any other at any pose, from any thread. Each thread
//! asks through a [`Workspace`] of its own, so that a query allocates nothing.
//!
//! ```
//! use nearmiss_collide::geometry::{self, NoProbe, Pose, Vec3};
//! use nearmiss_collide::{Mesh, Workspace};
//!
//! let triangle = Mesh::new(geometry::Mesh::from_triangles(&[[Vec3::zeros(), Vec3::x(), Vec3::y()]])?);
//! let (mut workspace, above) = (Workspace::default(), Pose::IDENTITY.shifted(&Vec3::z()));
//! assert!(!workspace.intersect([&triangle, &triangle], &above, &mut NoProbe));
//! assert_eq!(workspace.distance([&triangle, &triangle], &above, &mut NoProbe).distance, 1.0);
//! # Ok::<(), geometry::MeshError>(())
//! ```

pub mod body;
mod bound;
pub mod convex;
mod fused;
mod mesh;
pub mod robot;
mod simd;

pub use mesh::{Mesh, NoSolid, Options, Quality, Update, Workspace};
pub use nearmiss_geometry as geometry;
pub use simd::Instructions;
