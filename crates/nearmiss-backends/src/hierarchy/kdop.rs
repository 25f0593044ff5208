//! Trees of discrete oriented polytopes (Klosowski et al. 1998; Zachmann 1998).
//!
//! More slabs fit more closely, and cost more to realign and to compare. Each k is a type of its
//! own, so that its loops have a fixed length.
//!
//! The two papers differ in how a posed volume is brought back to the fixed directions. Zachmann
//! realigns its offsets, and Klosowski et al. [tumble](Tumbler) its vertices.

use nearmiss_core::{
    About, Backend, Capabilities, Family, Guarantee, Intersect, Meshes, PairBackend, Pairs,
    PairsWithin, Params, Probe, Query, Scene, Unsupported,
};
use nearmiss_geometry::volume::{Kdop, Tumbler};
use nearmiss_geometry::{Mesh, Pose};

use super::tree::{Layout, Split, Tree, TreePair};
use crate::gather::Gather;

#[derive(Clone)]
pub(crate) struct KdopTree {
    k: u8,
    tumbles: bool,
    layout: Layout,
}

/// Two trees, and B's vertices if it is tumbled.
pub(crate) struct Dops<const SLABS: usize> {
    trees: TreePair<Kdop<SLABS>>,
    tumbler: Option<Tumbler<SLABS>>,
}

impl<const SLABS: usize> Dops<SLABS> {
    fn build(meshes: Meshes, backend: &KdopTree) -> Self {
        let trees = TreePair::build(meshes, backend.layout, ());
        Self { tumbler: backend.tumbles.then(|| Self::tumbler(&trees, meshes.b)), trees }
    }

    fn tumbler(trees: &TreePair<Kdop<SLABS>>, mesh: &Mesh) -> Tumbler<SLABS> {
        Tumbler::new(trees.volumes_of_b(), mesh.compacted().vertices().to_vec())
    }

    fn update(&mut self, meshes: Meshes, layout: Layout) {
        self.trees.update(meshes, layout);
        if let Some(tumbler) = self.tumbler.as_mut().filter(|_| meshes.deform[1]) {
            *tumbler = Self::tumbler(&self.trees, meshes.b);
        }
    }

    fn memory_bytes(&self) -> usize {
        self.trees.memory_bytes() + self.tumbler.as_ref().map_or(0, Tumbler::memory_bytes)
    }

    fn any_contact(
        &self,
        pose: &Pose,
        probe: &mut impl Probe,
        stop: &mut dyn FnMut([u32; 2]) -> bool,
    ) -> bool {
        let Some(tumbler) = &self.tumbler else { return self.trees.any_contact(pose, probe, stop) };
        let turn = tumbler.turn(pose, self.trees.slack(pose));
        self.trees.any_contact_placing(pose, probe, stop, |node, _, _| tumbler.place(node, &turn))
    }
}

/// A tree, or a pair of them, for any k.
pub(crate) enum ByK<A, B, C, D> {
    K6(A),
    K14(B),
    K18(C),
    K26(D),
}

type Trees = ByK<Dops<3>, Dops<7>, Dops<9>, Dops<13>>;
type OneTree = ByK<Tree<Kdop<3>>, Tree<Kdop<7>>, Tree<Kdop<9>>, Tree<Kdop<13>>>;

macro_rules! with_k {
    ($k:expr, $build:expr) => {
        match $k {
            6 => ByK::K6($build),
            14 => ByK::K14($build),
            18 => ByK::K18($build),
            _ => ByK::K26($build),
        }
    };
}

macro_rules! for_any_k {
    ($model:expr, $trees:ident => $body:expr) => {
        match $model {
            ByK::K6($trees) => $body,
            ByK::K14($trees) => $body,
            ByK::K18($trees) => $body,
            ByK::K26($trees) => $body,
        }
    };
}

impl Backend for KdopTree {
    const ABOUT: About = About::new(
        "kdop",
        Family::Hierarchy,
        "a binary tree of k/2 fixed slabs, realigned or tumbled for each pose",
    )
    .citing(
        "J. T. Klosowski, M. Held, J. S. B. Mitchell, H. Sowizral and K. Zikan: Efficient \
             collision detection using bounding volume hierarchies of k-DOPs. IEEE Transactions on \
             Visualization and Computer Graphics, 1998; G. Zachmann: Rapid collision detection by \
             dynamically aligned DOP-trees. Proc. IEEE VRAIS, 1998",
    )
    .departing(&[
        "By default a posed volume is realigned as by Zachmann; rotation=tumble is the method of \
         Klosowski et al., whose climb on the hull here starts from a stored extreme vertex and \
         not from the last frame's.",
        "Nodes are split by the surface-area heuristic; split=mean is nearer to Klosowski et al. \
         The search opens the larger of two volumes, and keeps no front between frames.",
        "k is 6, 14, 18 or 26, so Zachmann's 24 is not offered.",
    ]);

    fn new(params: &mut Params) -> Self {
        let help =
            "the faces of a volume: a box's 6, with its 8 corners cut, its 12 edges, or both";
        let k = params.choice("k", 18, &[("6", 6), ("14", 14), ("18", 18), ("26", 26)], help);
        let help = "how a posed volume gets back to the fixed directions: from three of its offsets \
            (Zachmann), or around its turned vertices (Klosowski et al.), which is tighter";
        let tumbles =
            params.only_for(&[Query::Intersect, Query::Pairs, Query::Contacts], |params| {
                params.choice("rotation", false, &[("realign", false), ("tumble", true)], help)
            });
        Self { k, tumbles, layout: Layout::read(params, Split::SurfaceArea) }
    }

    fn capabilities(claim: &mut Capabilities<Self>) {
        claim.intersect().pairs().contacts_from_pairs().self_pairs();
    }

    fn guarantee(&self, _: Query, _: Option<&Scene>) -> Guarantee {
        Guarantee::Exact
    }
}

impl PairBackend for KdopTree {
    type Model = Trees;
    type Scratch = ();

    fn build(&self, meshes: Meshes) -> Result<Trees, Unsupported> {
        Ok(with_k!(self.k, Dops::build(meshes, self)))
    }

    fn update(&self, model: &mut Trees, meshes: Meshes) -> Result<(), Unsupported> {
        for_any_k!(model, trees => trees.update(meshes, self.layout));
        Ok(())
    }

    fn memory_bytes(&self, model: &Trees) -> usize {
        for_any_k!(model, trees => trees.memory_bytes())
    }
}

impl Intersect for KdopTree {
    fn intersect(&self, model: &Trees, pose: &Pose, (): &mut (), probe: &mut impl Probe) -> bool {
        for_any_k!(model, trees => trees.any_contact(pose, probe, &mut |_| true))
    }
}

impl Pairs for KdopTree {
    fn pairs(
        &self,
        model: &Trees,
        pose: &Pose,
        (): &mut (),
        probe: &mut impl Probe,
        found: &mut Vec<[u32; 2]>,
    ) {
        let mut keep = |pair| {
            found.push(pair);
            false
        };
        for_any_k!(model, trees => trees.any_contact(pose, probe, &mut keep));
    }

    fn first_pair(
        &self,
        model: &Trees,
        pose: &Pose,
        (): &mut (),
        probe: &mut impl Probe,
    ) -> Option<[u32; 2]> {
        let mut first = None;
        let mut keep = |pair| first.replace(pair).is_none();
        for_any_k!(model, trees => trees.any_contact(pose, probe, &mut keep));
        first
    }
}

impl PairsWithin<Mesh> for KdopTree {
    type Model = OneTree;
    type Scratch = Gather;

    fn build(&self, mesh: &Mesh, _: u64) -> Result<Self::Model, Unsupported> {
        Ok(with_k!(self.k, Tree::build(mesh, self.layout, ())))
    }

    fn memory_bytes(&self, tree: &Self::Model) -> usize {
        for_any_k!(tree, tree => tree.memory_bytes())
    }

    fn update(&self, tree: &mut Self::Model, mesh: &Mesh) {
        for_any_k!(tree, tree => tree.update(mesh, self.layout, ()));
    }

    fn pairs_within(
        &self,
        tree: &Self::Model,
        mesh: &Mesh,
        gather: &mut Self::Scratch,
        probe: &mut impl Probe,
        found: &mut Vec<[u32; 2]>,
    ) {
        for_any_k!(tree, tree => tree.self_pairs(mesh, gather, probe, found));
    }
}
