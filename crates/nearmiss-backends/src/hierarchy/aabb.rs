//! AABB trees in model space (van den Bergen 1997).
//!
//! Each tree stays aligned with its own mesh, so no pose changes a box. A box of A and one of B are
//! tested as oriented boxes, on all fifteen axes or on the six face normals alone.

use nearmiss_core::{About, Capabilities, Family, Params, Query};
use nearmiss_geometry::volume::{AlignedBox, Axes};

use super::tree::{Split, TreeBackend, TreeKind};

#[derive(Clone, Copy)]
pub(crate) struct AlignedBoxes;

impl TreeKind for AlignedBoxes {
    type Volume = AlignedBox;
    const ABOUT: About = About::new(
        "aabb",
        Family::Hierarchy,
        "a binary tree of boxes aligned with their mesh's axes",
    )
    .citing(
        "G. van den Bergen: Efficient collision detection of complex deformable models using \
             AABB trees. Journal of Graphics Tools, 1997",
    )
    .departing(&[
        "Nodes are split by the surface-area heuristic, where the paper halves the longest side \
         of the box; split=mean is the nearest rule.",
        "The distance query, and the tree over the boxes of a crowd, are our additions.",
    ]);
    const SPLIT: Split = Split::SurfaceArea;

    fn options(params: &mut Params) -> Axes {
        let tests = [("full", Axes::Full), ("six-axis", Axes::Faces)];
        let help = "all fifteen separating axes, or the six face normals";
        params.only_for(&[Query::Intersect, Query::Pairs], |params| {
            params.choice("test", Axes::Faces, &tests, help)
        })
    }

    fn capabilities(claim: &mut Capabilities<TreeBackend<Self>>) {
        claim.intersect().pairs().contacts_from_pairs().distance().self_pairs().broad_phase();
    }
}
