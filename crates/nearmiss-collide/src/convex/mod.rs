//! Queries on two convex shapes.
//!
//! On polytopes a sign is exact for the posed vertices, and a separation is right to 10⁻¹² of the
//! largest coordinate. A search in floating point proves nearly every answer, and one in exact
//! arithmetic gives the rest. With a curved shape, a gap of under 10⁻⁹ of that coordinate may count
//! as none.
//!
//! ```
//! use nearmiss_collide::convex::{Shape, Workspace};
//! use nearmiss_collide::geometry::convex::{Convex, ConvexError};
//! use nearmiss_collide::geometry::{NoProbe, Pose, Vec3};
//!
//! let cube = Shape::new(&Convex::cuboid(Vec3::repeat(1.0))?);
//! let (mut workspace, at) = (Workspace::default(), |x| Pose::IDENTITY.shifted(&(Vec3::x() * x)));
//! assert!(workspace.overlap([&cube, &cube], &at(1.0), &mut NoProbe));
//! assert_eq!(workspace.separation([&cube, &cube], &at(0.75), &mut NoProbe).distance, -0.25);
//! # Ok::<(), ConvexError>(())
//! ```

mod dyadic;
mod exact;
mod rulings;
pub(crate) mod search;
mod shallow;
mod shape;
mod simplex;
mod table;
mod workspace;

pub use shape::Shape;
pub use workspace::Workspace;
