//! OBB trees (Gottschalk, Lin and Manocha 1996).
//!
//! Each box lies along the principal axes of its triangles, so it closes in on a smooth surface
//! quadratically. A node is split across its longest axis, by the triangles' centroids.

use nearmiss_core::{About, Capabilities, Family, Params};
use nearmiss_geometry::volume::{Fit, Obb};

use super::tree::{Split, TreeBackend, TreeKind};

#[derive(Clone, Copy)]
pub(crate) struct OrientedBoxes;

impl TreeKind for OrientedBoxes {
    type Volume = Obb;
    const ABOUT: About = About::new(
        "obb",
        Family::Hierarchy,
        "a binary tree of boxes along principal axes",
    )
    .citing(
        "S. Gottschalk, M. C. Lin and D. Manocha: OBBTree: a hierarchical structure for rapid \
         interference detection. Proc. SIGGRAPH, 1996",
    )
    .departing(&[
        "A box takes its axes from the covariance of its triangles, which builds faster; fit=hull \
         uses the convex hull, as the paper does.",
        "The box test is padded by a bound on its rounding error, and not by a constant.",
        "Refitting a deforming mesh is our addition; update=rebuild builds a new tree for each \
         frame.",
    ]);
    const SPLIT: Split = Split::Mean;

    fn options(params: &mut Params) -> Fit {
        read_fit(params)
    }

    fn capabilities(claim: &mut Capabilities<TreeBackend<Self>>) {
        claim.intersect().pairs().contacts_from_pairs().self_pairs();
    }
}

pub(crate) fn read_fit(params: &mut Params) -> Fit {
    let fits = [("hull", Fit::Hull), ("triangles", Fit::Triangles), ("vertices", Fit::Vertices)];
    params.choice(
        "fit",
        Fit::Triangles,
        &fits,
        "whose covariance gives the axes: the convex hull's, as in the OBBTree paper, the \
         triangles' or the corners'",
    )
}
