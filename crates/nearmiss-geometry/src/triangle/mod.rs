//! Kernels on triangles. A triangle is a closed set; one of zero area is the segment or point that
//! it covers.

mod distance;
mod faces;
mod intersect;

pub use distance::{Witness, closest_point_on_triangle, triangle_distance};
pub use faces::faces_intersect;
pub use intersect::triangles_intersect;

/// Three corners.
pub type Triangle = [crate::Vec3; 3];

/// The corner indices of the three edges.
const EDGES: [(usize, usize); 3] = [(0, 1), (1, 2), (2, 0)];
