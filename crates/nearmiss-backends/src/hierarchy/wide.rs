//! Our own method: an eight-wide tree of oriented boxes. All its work is done by
//! [`nearmiss_collide`].

use nearmiss_collide::kernels::{self as collide, Instructions, Options, Quality, Workspace};
use nearmiss_core::problem::SceneData;
use nearmiss_core::problems::convex::ConvexScene;
use nearmiss_core::{
    About, Backend, Capabilities, Distance, Family, Guarantee, Intersect, Meshes, Overlap,
    PairBackend, Pairs, PairsWithin, Params, Penetration, Probe, Query, Scene, SignedDistance,
    Unsupported, Within,
};
use nearmiss_geometry::solid::Reading;
use nearmiss_geometry::volume::Outline;
use nearmiss_geometry::{Mesh, Pose, Vec3, Witness};

use super::tree::Update;
use crate::gather::Gather;

/// The queries that its choices in building a tree bear on.
const OF_MESHES: &[Query] = &[
    Query::Intersect,
    Query::Pairs,
    Query::Contacts,
    Query::Distance,
    Query::Within,
    Query::Overlap,
    Query::Penetration,
    Query::SignedDistance,
    Query::SelfPairs,
];

#[derive(Clone)]
pub(crate) struct Wide {
    options: Options,
    update: collide::Update,
    warm_start: bool,
}

impl Backend for Wide {
    const ABOUT: About = About::new(
        "wide",
        Family::Hierarchy,
        "an eight-wide tree of oriented boxes, searched in f32 SIMD lanes, with close calls \
         decided in f64",
    );

    fn new(params: &mut Params) -> Self {
        let choices = [
            ("auto", Instructions::Best),
            ("avx2", Instructions::Avx2),
            ("baseline", Instructions::Baseline),
            ("scalar", Instructions::Scalar),
        ];
        let help = "the best instructions of this processor, the best short of AVX-512, those that \
            all of its kind have, or none";
        let mut options = Options::default();
        options.simd = params.only_for(OF_MESHES, |params| {
            params.choice("simd", Instructions::Best, &choices, help)
        });
        let help = "in a sequence, a search starts from the triangles that met, or were closest, \
            at the last pose";
        let warm_start = params.only_for(&[Query::Intersect, Query::Distance], |params| {
            params.at_query_time(|params| params.flag("warm_start", false, help))
        });
        let help = "0 splits at the median and builds fastest; 1 chooses each split by its \
            surface-area cost; 2 also turns each box until it is tight";
        options.quality = [Quality::Low, Quality::Medium, Quality::High][params
            .only_for(OF_MESHES, |params| params.integer("quality", 2, 0..=2, help))
            as usize];
        let update = match Update::read(params) {
            Update::Refit => collide::Update::Refit,
            Update::Rebuild => collide::Update::Rebuild,
        };
        Self { options, update, warm_start }
    }

    fn capabilities(claim: &mut Capabilities<Self>) {
        claim.intersect().pairs().contacts_from_pairs().distance().within();
        claim.overlap().penetration().signed_distance().self_pairs();
        claim.first_contact().convex().robot().path_collides();
    }

    /// The depth of curved shapes, the time of a contact and the proof of an edge are iterations
    /// that have a limit.
    fn guarantee(&self, query: Query, scene: Option<&Scene>) -> Guarantee {
        let has_polytopes =
            || scene.and_then(ConvexScene::of).is_some_and(|scene| scene.has_polytopes());
        if query == Query::PathCollides || query == Query::FirstContact {
            Guarantee::Conservative
        } else if query != Query::Separation || has_polytopes() {
            Guarantee::Exact
        } else {
            Guarantee::Approximate
        }
    }
}

type Model = [collide::Mesh; 2];

/// Builds all that a query needs of one mesh, so that none of it is timed as the query.
fn prepare(model: &Model, side: usize, query: Query) -> Result<(), Unsupported> {
    let mesh = &model[side];
    let prepared = match (query, side) {
        (Query::Overlap, _) => mesh.prepare_inside(),
        (Query::Penetration, 0) => mesh.prepare_solid(),
        (Query::Penetration, _) => {
            mesh.prepare_outer_surface();
            Ok(())
        }
        _ => {
            mesh.prepare_surface();
            Ok(())
        }
    };
    prepared.map_err(|defect| Unsupported::no_solid(["mesh A", "mesh B"][side], &defect))
}

impl PairBackend for Wide {
    type Model = Model;
    type Scratch = Workspace;

    fn build(&self, Meshes { a, b, deform, query, .. }: Meshes) -> Result<Model, Unsupported> {
        let own = |mesh: &Mesh, deforms| if deforms { mesh.clone() } else { mesh.compacted() };
        let model = [own(a, deform[0]), own(b, deform[1])];
        let model = model.map(|mesh| collide::Mesh::unprepared(mesh, self.options));
        let (of_a, of_b) = rayon::join(|| prepare(&model, 0, query), || prepare(&model, 1, query));
        of_a.and(of_b).map(|()| model)
    }

    fn update(
        &self,
        model: &mut Model,
        Meshes { a, b, deform, query, .. }: Meshes,
    ) -> Result<(), Unsupported> {
        (0..2).filter(|&side| deform[side]).try_for_each(|side| {
            model[side].deform([a, b][side], self.update);
            prepare(model, side, query)
        })
    }

    fn level(&self, [a, _]: &Model, depth: u32) -> Vec<Outline> {
        a.boxes_at_depth(depth)
    }

    fn remembers(&self) -> bool {
        self.warm_start
    }

    fn forget(&self, workspace: &mut Workspace) {
        workspace.restart(self.warm_start);
    }

    fn memory_bytes(&self, [a, b]: &Model) -> usize {
        a.memory_bytes() + b.memory_bytes()
    }
}

impl Intersect for Wide {
    fn intersect(
        &self,
        [a, b]: &Model,
        pose: &Pose,
        space: &mut Workspace,
        probe: &mut impl Probe,
    ) -> bool {
        space.intersect([a, b], pose, probe)
    }
}

impl Pairs for Wide {
    fn pairs(
        &self,
        [a, b]: &Model,
        pose: &Pose,
        space: &mut Workspace,
        probe: &mut impl Probe,
        found: &mut Vec<[u32; 2]>,
    ) {
        space.pairs([a, b], pose, probe, found);
    }

    fn first_pair(
        &self,
        [a, b]: &Model,
        pose: &Pose,
        space: &mut Workspace,
        probe: &mut impl Probe,
    ) -> Option<[u32; 2]> {
        space.first_pair([a, b], pose, probe)
    }
}

impl Distance for Wide {
    fn distance(
        &self,
        [a, b]: &Model,
        pose: &Pose,
        space: &mut Workspace,
        probe: &mut impl Probe,
    ) -> Witness {
        space.distance([a, b], pose, probe)
    }
}

impl Within for Wide {
    fn within(
        &self,
        [a, b]: &Model,
        pose: &Pose,
        margin: f64,
        space: &mut Workspace,
        probe: &mut impl Probe,
    ) -> bool {
        space.within([a, b], pose, margin, probe)
    }
}

const IS_SOLID: &str = "the build refuses a mesh that bounds no solid";

impl Overlap for Wide {
    fn overlap(
        &self,
        [a, b]: &Model,
        pose: &Pose,
        space: &mut Workspace,
        probe: &mut impl Probe,
    ) -> bool {
        space.overlap([a, b], pose, probe).expect(IS_SOLID)
    }
}

impl Penetration for Wide {
    fn penetration(
        &self,
        [a, b]: &Model,
        pose: &Pose,
        space: &mut Workspace,
        probe: &mut impl Probe,
    ) -> Reading {
        space.penetration([a, b], pose, probe).expect(IS_SOLID)
    }
}

impl SignedDistance for Wide {
    type Model = collide::Mesh;

    fn build(&self, mesh: &Mesh, _: u64) -> Result<collide::Mesh, Unsupported> {
        let mesh = collide::Mesh::unprepared(mesh.compacted(), self.options);
        mesh.prepare_solid()
            .map(|()| mesh)
            .map_err(|defect| Unsupported::no_solid("the mesh", &defect))
    }

    fn memory_bytes(&self, mesh: &collide::Mesh) -> usize {
        mesh.memory_bytes()
    }

    fn signed_distance(
        &self,
        mesh: &collide::Mesh,
        point: &Vec3,
        probe: &mut impl Probe,
    ) -> Reading {
        mesh.signed_distance(point, None, probe).expect(IS_SOLID)
    }
}

impl PairsWithin<Mesh> for Wide {
    type Model = collide::Mesh;
    type Scratch = Gather<Workspace>;

    fn build(&self, frame: &Mesh, _: u64) -> Result<collide::Mesh, Unsupported> {
        let mesh = collide::Mesh::unprepared(frame.clone(), self.options);
        mesh.prepare_self_pairs();
        Ok(mesh)
    }

    fn memory_bytes(&self, mesh: &collide::Mesh) -> usize {
        mesh.memory_bytes()
    }

    fn update(&self, mesh: &mut collide::Mesh, frame: &Mesh) {
        mesh.deform(frame, self.update);
    }

    fn pairs_within(
        &self,
        mesh: &collide::Mesh,
        _: &Mesh,
        gather: &mut Gather<Workspace>,
        probe: &mut impl Probe,
        found: &mut Vec<[u32; 2]>,
    ) {
        gather.run(mesh.self_pair_tasks(), probe, found, |tasks, space, probe, found| {
            space.self_pairs(mesh, tasks, probe, found);
        });
    }
}
