//! A tree of one kind of volume, as a backend.

use nearmiss_core::{
    About, Backend, Capabilities, Distance, Guarantee, Intersect, Meshes, PairBackend, Pairs,
    PairsWithin, Params, Probe, Query, Scene, Unsupported, Within,
};
use nearmiss_geometry::volume::{DistanceBound, Outline, Volume};
use nearmiss_geometry::{Mesh, Pose, Witness};

use super::{Layout, Split, Tolerance, Tree, TreePair};
use crate::gather::Gather;

/// What sets one classic tree apart from the others.
pub(crate) trait TreeKind: Copy + Send + Sync + 'static {
    type Volume: Volume;
    const ABOUT: About;
    /// The default of `split`.
    const SPLIT: Split;

    /// Reads the volume's own parameters.
    fn options(params: &mut Params) -> <Self::Volume as Volume>::Options;

    /// Claims queries. A tree that claims `distance` also gets the parameters of that search.
    fn capabilities(claim: &mut Capabilities<TreeBackend<Self>>);
}

#[derive(Clone)]
pub(crate) struct TreeBackend<K: TreeKind> {
    pub(super) layout: Layout,
    options: <K::Volume as Volume>::Options,
    tolerance: Tolerance,
}

impl<K: TreeKind> Backend for TreeBackend<K> {
    const ABOUT: About = K::ABOUT;

    fn new(params: &mut Params) -> Self {
        let (options, layout) = (K::options(params), Layout::read(params, K::SPLIT));
        let measures = Capabilities::<Self>::claimed().includes(Query::Distance);
        let tolerance = if measures {
            params.only_for(&[Query::Distance], |params| params.at_query_time(Tolerance::read))
        } else {
            Tolerance::default()
        };
        Self { layout, options, tolerance }
    }

    fn capabilities(claim: &mut Capabilities<Self>) {
        K::capabilities(claim);
    }

    fn guarantee(&self, query: Query, _: Option<&Scene>) -> Guarantee {
        if query == Query::Distance && !self.tolerance.is_zero() {
            Guarantee::Sound
        } else {
            Guarantee::Exact
        }
    }
}

impl<K: TreeKind> PairBackend for TreeBackend<K> {
    type Model = TreePair<K::Volume>;
    /// The closest items of the last distance query.
    type Scratch = Option<[u32; 2]>;

    fn build(&self, meshes: Meshes) -> Result<Self::Model, Unsupported> {
        Ok(TreePair::build(meshes, self.layout, self.options))
    }

    fn update(&self, trees: &mut Self::Model, meshes: Meshes) -> Result<(), Unsupported> {
        trees.update(meshes, self.layout);
        Ok(())
    }

    fn memory_bytes(&self, trees: &Self::Model) -> usize {
        trees.memory_bytes()
    }

    fn level(&self, trees: &Self::Model, depth: u32) -> Vec<Outline> {
        trees.a.level(depth)
    }

    fn remembers(&self) -> bool {
        self.tolerance.warm_start
    }

    fn forget(&self, closest: &mut Self::Scratch) {
        *closest = None;
    }
}

impl<K: TreeKind> Intersect for TreeBackend<K> {
    fn intersect(
        &self,
        trees: &Self::Model,
        pose: &Pose,
        _: &mut Self::Scratch,
        probe: &mut impl Probe,
    ) -> bool {
        trees.intersect(pose, probe)
    }
}

impl<K: TreeKind> Pairs for TreeBackend<K> {
    fn pairs(
        &self,
        trees: &Self::Model,
        pose: &Pose,
        _: &mut Self::Scratch,
        probe: &mut impl Probe,
        found: &mut Vec<[u32; 2]>,
    ) {
        trees.pairs(pose, probe, found);
    }

    fn first_pair(
        &self,
        trees: &Self::Model,
        pose: &Pose,
        _: &mut Self::Scratch,
        probe: &mut impl Probe,
    ) -> Option<[u32; 2]> {
        trees.first_pair(pose, probe)
    }
}

impl<K: TreeKind<Volume: DistanceBound>> Distance for TreeBackend<K> {
    fn distance(
        &self,
        trees: &Self::Model,
        pose: &Pose,
        closest: &mut Self::Scratch,
        probe: &mut impl Probe,
    ) -> Witness {
        trees.distance(pose, self.tolerance, closest, probe)
    }
}

impl<K: TreeKind<Volume: DistanceBound>> Within for TreeBackend<K> {
    fn within(
        &self,
        trees: &Self::Model,
        pose: &Pose,
        margin: f64,
        _: &mut Self::Scratch,
        probe: &mut impl Probe,
    ) -> bool {
        // A distance may round to zero.
        if margin == 0.0 {
            return trees.intersect(pose, probe);
        }
        trees.distance(pose, Tolerance::within(margin), &mut None, probe).distance <= margin
    }
}

impl<K: TreeKind> PairsWithin<Mesh> for TreeBackend<K> {
    type Model = Tree<K::Volume>;
    type Scratch = Gather;

    fn build(&self, mesh: &Mesh, _: u64) -> Result<Self::Model, Unsupported> {
        Ok(Tree::build(mesh, self.layout, self.options))
    }

    fn memory_bytes(&self, tree: &Self::Model) -> usize {
        tree.memory_bytes()
    }

    fn update(&self, tree: &mut Self::Model, mesh: &Mesh) {
        tree.update(mesh, self.layout, self.options);
    }

    fn pairs_within(
        &self,
        tree: &Self::Model,
        mesh: &Mesh,
        gather: &mut Self::Scratch,
        probe: &mut impl Probe,
        found: &mut Vec<[u32; 2]>,
    ) {
        tree.self_pairs(mesh, gather, probe, found);
    }
}
