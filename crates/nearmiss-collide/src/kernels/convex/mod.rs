//! Queries on two convex shapes.
//!
//! On polytopes a sign is exact for the posed vertices, and a separation is right to 10⁻¹² of the
//! largest coordinate. A search in floating point proves nearly every answer, and one in exact
//! arithmetic gives the rest. With a curved shape, a gap of under 10⁻⁹ of that coordinate may count
//! as none.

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
