//! Sphere trees (Quinlan 1994; Hubbard 1996).
//!
//! A sphere is the cheapest volume to place and to test, and the loosest around a flat patch.

use nearmiss_core::{About, Capabilities, Family, Params};
use nearmiss_geometry::volume::Sphere;

use super::tree::{Split, TreeBackend, TreeKind};

#[derive(Clone, Copy)]
pub(crate) struct Spheres;

impl TreeKind for Spheres {
    type Volume = Sphere;
    const ABOUT: About =
        About::new("sphere", Family::Hierarchy, "a binary tree of smallest enclosing spheres")
            .citing(
                "S. Quinlan: Efficient distance computation between non-convex objects. Proc. IEEE \
            ICRA, 1994",
            )
            .departing(&[
                "Each node has the smallest sphere around its whole triangles. Quinlan covers each \
         triangle with many small spheres, which fit long triangles better.",
                "Nodes are split by the surface-area heuristic; split=median halves them.",
            ]);
    const SPLIT: Split = Split::SurfaceArea;

    fn options(_: &mut Params) {}

    fn capabilities(claim: &mut Capabilities<TreeBackend<Self>>) {
        claim.intersect().pairs().contacts_from_pairs().distance().self_pairs();
    }
}
