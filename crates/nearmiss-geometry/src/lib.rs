//! Meshes, poses, exact predicates, triangle kernels, bounding volumes and moving shapes. No I/O.
//!
//! Everything is `f64`, and nothing compares against an absolute tolerance: scaling an input by a
//! power of two changes no yes/no answer.

mod animation;
pub mod convex;
mod disjoint;
mod dispatch;
mod edges;
mod manifold;
mod mesh;
pub mod moving;
mod polygon;
mod pose;
pub mod predicates;
mod probe;
pub mod rig;
mod rigid;
pub mod robot;
mod segment;
pub mod solid;
mod triangle;
pub mod volume;

pub use animation::Animation;
pub use disjoint::DisjointSets;
pub use dispatch::COMPILES_SCALAR;
pub use manifold::{Connectivity, ContactPoint, Manifold, parting_directions, parts};
pub use mesh::{LARGEST_COORDINATE, Mesh, MeshError, SMALLEST_MESH};
pub use pose::{Pose, PoseError};
pub use probe::{Counters, NoProbe, Probe};
pub use triangle::{
    Triangle, Witness, closest_point_on_triangle, faces_intersect, triangle_distance,
    triangles_intersect,
};

/// A point or a direction.
pub type Vec3 = nalgebra::Vector3<f64>;

/// A 3 × 3 matrix.
pub type Mat3 = nalgebra::Matrix3<f64>;

/// A length that covers the rounding of any short `f64` computation on points no further than
/// `reach` from the origin.
///
/// With u = 2⁻⁵³, rotations and fitted frames are orthonormal within 16u, and a three-term dot
/// product errs by 3u of its operands. A separating-axis test chains at most three frames, so each
/// of its cosines is right to 64u, and multiplies them by lengths that sum to under 5·`reach`.
/// That gives 320u·`reach`; the slack is 512u·`reach`.
#[inline]
pub fn rounding_slack(reach: f64) -> f64 {
    reach * (256.0 * f64::EPSILON)
}
