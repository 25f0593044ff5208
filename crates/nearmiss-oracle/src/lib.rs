//! The exact answers that every backend is scored against.
//!
//! The oracle shares with the backends the kernels on triangles, and what a mesh's solid is, and
//! nothing else: it has a tree, a bound and searches of its own, each written to be plainly right.
//! They are property-tested against loops over all triangles.

mod convex;
mod elementary;
mod moving;
mod pair;
mod robot;
mod solid;
mod tree;
mod volume;
mod within;

pub use convex::{ConvexOracle, SeparationBracket};
pub use elementary::{impacts, touch};
pub use moving::Bodies;
pub use pair::PairOracle;
pub use robot::{Outcome, RobotOracle};
pub use solid::{Depths, SignedField, overlap};
pub use volume::Boundary;
pub use within::{overlapping_boxes, pairs_at, self_pairs};
