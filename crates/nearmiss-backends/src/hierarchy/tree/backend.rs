//! A tree of one kind of volume, as a backend.

use nearmiss_core::{
    About, Backend, Capabilities, Distance, Guarantee, Intersect, Meshes, PairBackend, Pairs, Params, Probe, Query,
    Scene, Unsupported,
};
use nearmiss_geometry::volume::{DistanceBound, Volume};
use nearmiss_geometry::{Pose, Witness};

use super::{Layout, Tolerance, TreePair};

/// What sets one classic tree apart from the others.
pub(crate) trait TreeKind: Copy + Send + Sync + 'static {
    type Volume: Volume;
    const ABOUT: About;
    /// The defaults of `split` and `leaf_size`.
    const LAYOUT: Layout;

    /// Reads the volume's own parameters.
    fn options(params: &mut Params) -> <Self::Volume as Volume>::Options;

    /// Claims queries. A tree that claims `distance` also gets the parameters of that search.
    fn capabilities(claim: &mut Capabilities<TreeBackend<Self>>);
}

#[derive(Clone)]
pub(crate) struct TreeBackend<K: TreeKind> {
    layout: Layout,
    options: <K::Volume as Volume>::Options,
    tolerance: Tolerance,
}

impl<K: TreeKind> Backend for TreeBackend<K> {
    const ABOUT: About = K::ABOUT;

    fn new(params: &mut Params) -> Self {
        let (options, layout) = (K::options(params), K::LAYOUT.read(params));
        let measures = Capabilities::<Self>::claimed().includes(Query::Distance);
        let tolerance =
            if measures { params.only_for(&[Query::Distance], Tolerance::read) } else { Tolerance::default() };
        Self { layout, options, tolerance }
    }

    fn capabilities(claim: &mut Capabilities<Self>) {
        K::capabilities(claim);
    }

    fn guarantee(&self, query: Query, _: Option<&Scene>) -> Guarantee {
        if query == Query::Distance && !self.tolerance.is_zero() { Guarantee::Sound } else { Guarantee::Exact }
    }
}

impl<K: TreeKind> PairBackend for TreeBackend<K> {
    type Model = TreePair<K::Volume>;
    /// The closest items of the last distance query.
    type Scratch = Option<[u32; 2]>;

    fn build(&self, Meshes { a, b, .. }: Meshes) -> Result<Self::Model, Unsupported> {
        Ok(TreePair::build(a, b, self.layout, self.options))
    }

    fn memory_bytes(&self, trees: &Self::Model) -> usize {
        trees.memory_bytes()
    }

    fn remembers(&self) -> bool {
        self.tolerance.warm_start
    }

    fn forget(&self, closest: &mut Self::Scratch) {
        *closest = None;
    }
}

impl<K: TreeKind> Intersect for TreeBackend<K> {
    fn intersect(&self, trees: &Self::Model, pose: &Pose, _: &mut Self::Scratch, probe: &mut impl Probe) -> bool {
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
