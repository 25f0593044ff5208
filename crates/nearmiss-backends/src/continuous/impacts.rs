//! An elementary test as a backend: on single queries, and on a whole mesh through a tree of swept
//! boxes.

use nearmiss_core::{
    About, Backend, Capabilities, Elementary, Guarantee, Impact, Impacts, Params, Probe, Query,
    Scene, Step, Unsupported,
};
use nearmiss_geometry::moving::{FeaturePair, Pairing};
use nearmiss_geometry::volume::Aabb;

use super::differences::paths_overlap;
use super::features::Share;
use crate::gather::Gather;
use crate::hierarchy::{BodyTree, Layout, Split};

/// What sets one elementary test apart from the other.
pub(crate) trait Solver: Clone + Send + Sync + 'static {
    const ABOUT: About;
    const GUARANTEE: Guarantee;

    fn new(params: &mut Params) -> Self;

    /// The boxes around the features' paths are known to overlap.
    fn touch(&self, pairing: Pairing, features: &FeaturePair, probe: &mut impl Probe) -> bool;
}

#[derive(Clone)]
pub(crate) struct Ccd<S> {
    solver: S,
    layout: Layout,
}

impl<S: Solver> Backend for Ccd<S> {
    const ABOUT: About = S::ABOUT;

    fn new(params: &mut Params) -> Self {
        let solver = params.at_query_time(S::new);
        Self {
            solver,
            layout: params.only_for(&[Query::Impacts], |params| Layout::read(params, Split::Mean)),
        }
    }

    fn capabilities(claim: &mut Capabilities<Self>) {
        claim.elementary().impacts();
    }

    fn guarantee(&self, _: Query, _: Option<&Scene>) -> Guarantee {
        S::GUARANTEE
    }
}

impl<S: Solver> Elementary for Ccd<S> {
    #[inline]
    fn touch(&self, pairing: Pairing, features: &FeaturePair, probe: &mut impl Probe) -> bool {
        paths_overlap(pairing, features) && self.solver.touch(pairing, features, probe)
    }
}

pub(crate) struct Model {
    tree: BodyTree,
    paths: Paths,
    shares: Vec<Share>,
}

/// The box around the path of each vertex, and of each triangle.
#[derive(Default)]
struct Paths {
    vertices: Vec<Aabb>,
    triangles: Vec<Aabb>,
}

impl Paths {
    fn follow(&mut self, Step { from, to, .. }: Step) {
        self.vertices.clear();
        self.vertices.extend(
            from.vertices().iter().zip(to.vertices()).map(|(from, to)| Aabb::around([*from, *to])),
        );
        let path = |vertex: u32| &self.vertices[vertex as usize];
        self.triangles.clear();
        self.triangles
            .extend(from.indices().iter().map(|&[i, j, k]| path(i).union(path(j)).union(path(k))));
    }

    #[inline(always)]
    fn of_edge(&self, [i, j]: [u32; 2]) -> Aabb {
        self.vertices[i as usize].union(&self.vertices[j as usize])
    }
}

impl<S: Solver> Impacts for Ccd<S> {
    type Model = Model;
    type Scratch = Gather<(), Impact>;

    fn build(&self, step: Step, _: u64) -> Result<Model, Unsupported> {
        let mut paths = Paths::default();
        paths.follow(step);
        let (tree, shares) = rayon::join(
            || BodyTree::build(&paths.triangles, self.layout),
            || Share::of_each(step.from),
        );
        Ok(Model { tree, paths, shares })
    }

    fn memory_bytes(&self, Model { tree, paths, shares }: &Model) -> usize {
        tree.memory_bytes()
            + size_of_val(&*paths.vertices)
            + size_of_val(&*paths.triangles)
            + size_of_val(&**shares)
    }

    fn update(&self, model: &mut Model, step: Step) {
        model.paths.follow(step);
        model.tree.update(&model.paths.triangles, self.layout);
    }

    fn impacts(
        &self,
        Model { tree, paths, shares }: &Model,
        Step { from, to, .. }: Step,
        gather: &mut Self::Scratch,
        probe: &mut impl Probe,
        found: &mut Vec<Impact>,
    ) {
        tree.pairs(&paths.triangles, gather, probe, found, |pair, probe, found| {
            let mut test = |pairing: Pairing, vertices: [u32; 4]| {
                if self.solver.touch(
                    pairing,
                    &FeaturePair::among(from.vertices(), to.vertices(), vertices),
                    probe,
                ) {
                    found.push(Impact::new(pairing, vertices));
                }
            };
            let [a, b] = pair.map(|id| {
                (from.indices()[id as usize], shares[id as usize], &paths.triangles[id as usize])
            });
            for ((corners, share, _), (face, owner, path)) in [(a, b), (b, a)] {
                for vertex in share.vertices(corners) {
                    if owner.has_face()
                        && !face.contains(&vertex)
                        && paths.vertices[vertex as usize].overlaps(path)
                    {
                        test(Pairing::VertexFace, [vertex, face[0], face[1], face[2]]);
                    }
                }
            }
            for [i, j] in a.1.edges(a.0) {
                let path = paths.of_edge([i, j]);
                if path.overlaps(b.2) {
                    for [k, l] in
                        b.1.edges(b.0).filter(|edge| !edge.contains(&i) && !edge.contains(&j))
                    {
                        if path.overlaps(&paths.of_edge([k, l])) {
                            test(Pairing::EdgeEdge, [i, j, k, l]);
                        }
                    }
                }
            }
        });
    }
}
