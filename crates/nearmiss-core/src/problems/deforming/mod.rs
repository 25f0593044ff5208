//! `kind: deforming`: one mesh, frame by frame. The mesh's keys are the scene's own.

mod cases;
mod impacts;
pub mod known_impacts;
mod scene_data;
mod self_intersect;
mod self_pairs;

use std::sync::Arc;

pub use self::impacts::{Impacts, Step};
use self::known_impacts::{KnownImpacts, parse_impacts};
pub use self::self_intersect::SelfIntersect;
use crate::Query;
use crate::meshes::{MeshSpec, animated_mesh_keys};
use crate::problem::{
    AnswerList, Case, Fields, Files, Form, InputError, Key, MadeScene, Making, Map, Place, Problem,
    QueryEntry, question,
};

const TRUTH: Key = Key::new(
    "truth",
    Form::Map(|| Map::new("truth", [FILE])),
    "The true `impacts`, in the place of the oracle's",
);
const FILE: Key = Key::required(
    "file",
    Form::File,
    "impacts.csv",
    "A table of kind,v0,v1,v2,v3, and for more than two frames step",
);

pub(super) struct DeformingSpec {
    mesh: MeshSpec,
    truth: Option<Arc<KnownImpacts>>,
    place: Place,
}

impl Problem for DeformingSpec {
    fn queries() -> Vec<QueryEntry> {
        vec![
            question::<self_pairs::SelfPairsQuery>(),
            question::<self_intersect::SelfIntersectQuery>(),
            question::<impacts::ImpactsQuery>(),
        ]
    }

    fn keys() -> Map {
        let mistakes =
            vec![("file", "a `file` is one rigid mesh; write `frames`, with a file for each")];
        Map { mistakes, ..animated_mesh_keys("deforming").with([TRUTH]) }
    }

    fn read(fields: &Fields, files: &mut Files) -> Result<Self, InputError> {
        if Self::keys().one_of.iter().all(|name| fields.node().get(name).is_none()) {
            return Err(fields
                .place()
                .error("`frames` is missing; add one, such as `frames: \"cloth/*.ply\"`"));
        }
        let truth = fields
            .get(&TRUTH)
            .map(|_| files.table(fields.map(&TRUTH)?.require(&FILE)?, parse_impacts));
        Ok(Self {
            truth: truth.transpose()?,
            mesh: MeshSpec::among(fields, files)?,
            place: fields.place(),
        })
    }

    fn hard_cases(seed: u64) -> Vec<Case> {
        cases::all(seed)
    }

    fn samples(&self) -> usize {
        self.mesh.frames().unwrap_or(1)
    }

    fn work(&self) -> &'static str {
        "making frames"
    }

    fn posed(&self, mut queries: Vec<Query>, _: &[Query]) -> Result<Vec<Query>, String> {
        queries.sort_by_key(|&query| self.truth.is_none() || query != Query::Impacts);
        Ok(queries)
    }

    fn make(&self, making: Making) -> Result<MadeScene, InputError> {
        let animation = self
            .mesh
            .make(making.seed_of("mesh"))?
            .animation()
            .ok_or_else(|| self.place.error("the mesh is rigid"))?;
        let triangles = animation.first().triangle_count();
        let truth = self.truth.as_ref().map(|truth| truth.by_step(&animation)).transpose();
        let truth = truth.map_err(|error| InputError(error.to_string()))?;
        let description = format!(
            "{} ({triangles} triangles) against itself; {} frames",
            self.mesh.name,
            self.samples()
        );
        let truths = Vec::from_iter(truth.map(|steps| (Query::Impacts, AnswerList::of(&steps))));
        Ok(MadeScene {
            truths,
            triangles: [triangles, 0],
            ..MadeScene::new(animation, description)
        })
    }
}
