//! Convex shapes, and what the methods on them share.

mod expansion;
mod normal;
mod polytope;
mod separation;
mod shape;

pub use expansion::{Depth, Expansion};
pub use normal::{perpendiculars, unit, unit_normal};
pub use polytope::{Edge, Face, Polytope};
pub use separation::{Extremes, Separation};
pub use shape::{Convex, ConvexError, Curved};
