//! Trees of rectangle swept spheres (Larsen, Gottschalk, Lin and Manocha 1999).
//!
//! They fit as closely as oriented boxes, and the distance between two is known exactly, which
//! makes them the classic choice for distance queries.

use nearmiss_core::{About, Capabilities, Family, Params};
use nearmiss_geometry::volume::{Fit, Rss};

use super::obb::read_fit;
use super::tree::{Split, TreeBackend, TreeKind};

#[derive(Clone, Copy)]
pub(crate) struct SweptRectangles;

impl TreeKind for SweptRectangles {
    type Volume = Rss;
    const ABOUT: About = About::new(
        "rss",
        Family::Hierarchy,
        "a binary tree of rectangles, each grown by a radius",
    )
    .citing(
        "E. Larsen, S. Gottschalk, M. C. Lin and D. Manocha: Fast proximity queries with swept \
             sphere volumes. Technical report, University of North Carolina, 1999",
    )
    .departing(&[
        "Swept rectangles serve every query, where the authors' library PQP uses oriented boxes \
         for collisions.",
        "The distance search is depth first, with no priority queue. It starts from the last \
         closest triangles only with warm_start=true.",
    ]);
    const SPLIT: Split = Split::Mean;

    fn options(params: &mut Params) -> Fit {
        read_fit(params)
    }

    fn capabilities(claim: &mut Capabilities<TreeBackend<Self>>) {
        claim.intersect().pairs().contacts_from_pairs().distance().within().self_pairs();
    }
}
