//! The truth of a world: a run in which the oracle finds every contact.

use nearmiss_core::problem::SceneData;
use nearmiss_core::{
    About, Backend, Capabilities, Configured, Family, Guarantee, Intersect, Meshes, PairBackend,
    Pairs, PairsWithin, Params, Probe, Query, Registry, Scene, Settings, Unsupported, Value,
};
use nearmiss_geometry::volume::Aabb;
use nearmiss_geometry::{Mesh, Pose};

use crate::backend::World;
use crate::scene::{Moment, WorldScene};

pub(super) fn of(scene: &WorldScene) -> Result<Vec<Moment>, Unsupported> {
    let choices =
        [("narrow", Oracle::ABOUT.name), ("broad", Oracle::ABOUT.name), ("mode", "exact")];
    let settings: Settings =
        choices.map(|(name, word)| (name.into(), Value::Text(word.into()))).into();
    let world = registry().entries()[1]
        .configure(&settings)
        .map_err(|error| Unsupported::because(error.message))?;
    Ok(world.build(Query::Events, &scene.clone().into_scene(), 0)?.answers()?.decode())
}

/// The oracle, as the broad and the narrow phase of a world.
pub(crate) fn as_backend() -> Configured {
    registry().entries()[0].with_defaults()
}

/// The oracle, and then the world.
fn registry() -> Registry {
    let mut registry = Registry::default();
    registry.add::<Oracle>().add::<World>();
    registry
}

#[derive(Clone)]
struct Oracle;

impl Backend for Oracle {
    const ABOUT: About = About::new("oracle", Family::Other, "the plain exact answers");

    fn new(_: &mut Params) -> Self {
        Self
    }

    fn capabilities(claim: &mut Capabilities<Self>) {
        claim.intersect().contacts_from_pairs().broad_phase();
    }

    fn guarantee(&self, _: Query, _: Option<&Scene>) -> Guarantee {
        Guarantee::Exact
    }
}

impl PairBackend for Oracle {
    type Model = [Mesh; 2];
    type Scratch = ();

    fn build(&self, meshes: Meshes) -> Result<[Mesh; 2], Unsupported> {
        Ok([meshes.a.clone(), meshes.b.clone()])
    }

    fn memory_bytes(&self, meshes: &[Mesh; 2]) -> usize {
        meshes.iter().map(Mesh::memory_bytes).sum()
    }
}

impl Intersect for Oracle {
    fn intersect(&self, [a, b]: &[Mesh; 2], pose: &Pose, (): &mut (), _: &mut impl Probe) -> bool {
        !nearmiss_oracle::pairs_at(a, b, pose).is_empty()
    }
}

impl Pairs for Oracle {
    fn pairs(
        &self,
        [a, b]: &[Mesh; 2],
        pose: &Pose,
        (): &mut (),
        _: &mut impl Probe,
        found: &mut Vec<[u32; 2]>,
    ) {
        *found = nearmiss_oracle::pairs_at(a, b, pose);
    }
}

impl PairsWithin<[Aabb]> for Oracle {
    type Model = ();
    type Scratch = ();

    fn build(&self, _: &[Aabb], _: u64) -> Result<(), Unsupported> {
        Ok(())
    }

    fn memory_bytes(&self, (): &()) -> usize {
        0
    }

    fn update(&self, (): &mut (), _: &[Aabb]) {}

    fn pairs_within(
        &self,
        (): &(),
        boxes: &[Aabb],
        (): &mut (),
        _: &mut impl Probe,
        found: &mut Vec<[u32; 2]>,
    ) {
        *found = nearmiss_oracle::overlapping_boxes(boxes);
    }
}
