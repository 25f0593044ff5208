//! Trees of discrete oriented polytopes (Klosowski et al. 1998; Zachmann 1998).
//!
//! More slabs fit more closely, and cost more to realign and to compare. Each k is a type of its
//! own, so that its loops have a fixed length.

use nearmiss_core::{
    About, Backend, Capabilities, Family, Guarantee, Intersect, Meshes, PairBackend, Pairs, Params, Probe, Query,
    Scene, Unsupported,
};
use nearmiss_geometry::Pose;
use nearmiss_geometry::volume::Kdop;

use super::tree::{Layout, Split, TreePair};

#[derive(Clone)]
pub(crate) struct KdopTree {
    k: u8,
    layout: Layout,
}

pub(crate) enum Trees {
    K6(TreePair<Kdop<3>>),
    K14(TreePair<Kdop<7>>),
    K18(TreePair<Kdop<9>>),
    K26(TreePair<Kdop<13>>),
}

macro_rules! for_any_k {
    ($model:expr, $trees:ident => $body:expr) => {
        match $model {
            Trees::K6($trees) => $body,
            Trees::K14($trees) => $body,
            Trees::K18($trees) => $body,
            Trees::K26($trees) => $body,
        }
    };
}

impl Backend for KdopTree {
    const ABOUT: About =
        About::new("kdop", Family::Hierarchy, "a binary tree of k/2 fixed slabs, realigned for each pose").citing(
            "Klosowski, Held, Mitchell, Sowizral and Zikan, Efficient collision detection using bounding volume \
             hierarchies of k-DOPs, IEEE TVCG 1998; Zachmann, Rapid collision detection by dynamically aligned \
             DOP-trees, VRAIS 1998",
        );

    fn new(params: &mut Params) -> Self {
        let help = "the faces of a volume: a box's 6, with its 8 corners cut, its 12 edges, or both";
        let k = params.choice("k", 18, &[("6", 6), ("14", 14), ("18", 18), ("26", 26)], help);
        Self { k, layout: Layout { split: Split::SurfaceArea, leaf_size: 1 }.read(params) }
    }

    fn capabilities(claim: &mut Capabilities<Self>) {
        claim.intersect().pairs();
    }

    fn guarantee(&self, _: Query, _: Option<&Scene>) -> Guarantee {
        Guarantee::Exact
    }
}

impl PairBackend for KdopTree {
    type Model = Trees;
    type Scratch = ();

    fn build(&self, Meshes { a, b, .. }: Meshes) -> Result<Trees, Unsupported> {
        Ok(match self.k {
            6 => Trees::K6(TreePair::build(a, b, self.layout, ())),
            14 => Trees::K14(TreePair::build(a, b, self.layout, ())),
            18 => Trees::K18(TreePair::build(a, b, self.layout, ())),
            _ => Trees::K26(TreePair::build(a, b, self.layout, ())),
        })
    }

    fn memory_bytes(&self, model: &Trees) -> usize {
        for_any_k!(model, trees => trees.memory_bytes())
    }
}

impl Intersect for KdopTree {
    fn intersect(&self, model: &Trees, pose: &Pose, (): &mut (), probe: &mut impl Probe) -> bool {
        for_any_k!(model, trees => trees.intersect(pose, probe))
    }
}

impl Pairs for KdopTree {
    fn pairs(&self, model: &Trees, pose: &Pose, (): &mut (), probe: &mut impl Probe, found: &mut Vec<[u32; 2]>) {
        for_any_k!(model, trees => trees.pairs(pose, probe, found));
    }
}
