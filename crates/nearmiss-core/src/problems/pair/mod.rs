//! `kind: pair`: two meshes, and poses of one in the other's frame.

mod backend;
mod cases;
mod diagrams;
mod judging;
mod part;
mod passes;
mod posable;
pub mod poses;
pub mod queries;
mod scene;
mod scene_data;
mod tree_picture;

use std::collections::BTreeMap;

use nearmiss_geometry::Pose;

pub use self::backend::{Meshes, PairBackend};
use self::part::{PART, PartSpec};
pub use self::posable::{Posable, PosableScratch};
use self::poses::keys::{self as pose_keys, PoseSpec};
pub use self::scene::PairScene;
use crate::Query;
use crate::problem::{
    Case, Fields, Files, Form, InputError, Key, MadeScene, Making, Map, Place, Problem, QueryEntry,
    SceneData,
};
use crate::yaml::UNIT;

const A: Key = Key::required("a", PART, "{shape: torus}", "The mesh that stays in place");
const B: Key = Key::new("b", PART, "The mesh that is posed. By default, a copy of A");
const POSES: Key = Key::new(
    "poses",
    Form::Map(pose_keys::keys),
    "Where B is placed in A's frame. Needed unless a mesh deforms",
);

/// The keys that the queries add.
fn arguments() -> impl Iterator<Item = &'static Key> {
    queries::ALL.iter().flat_map(|query| query.arguments())
}

pub(super) struct PairSpec {
    a: PartSpec,
    /// Without one, B is a copy of A.
    b: Option<PartSpec>,
    /// Without any, a mesh deforms, and B stays in A's frame.
    poses: Option<PoseSpec>,
    samples: usize,
    arguments: BTreeMap<String, f64>,
    place: Place,
}

impl Problem for PairSpec {
    fn queries() -> Vec<QueryEntry> {
        queries::ALL.into()
    }

    fn keys() -> Map {
        Map::new("pair", [A, B, POSES]).with(arguments().cloned())
    }

    fn read(fields: &Fields, files: &mut Files) -> Result<Self, InputError> {
        let a = PartSpec::read(fields.require(&A)?, files)?;
        let b = fields.get(&B).map(|node| PartSpec::read(node, files)).transpose()?;
        let frames = match (a.mesh.frames(), b.as_ref().and_then(|b| b.mesh.frames())) {
            (Some(of_a), Some(of_b)) if of_a != of_b => {
                let place = &fields.require(&B)?.place;
                return Err(place.error(format!(
                    "`a` has {of_a} frames and `b` {of_b}; give both the same number"
                )));
            }
            (of_a, of_b) => of_a.or(of_b),
        };
        let (samples, poses) = match frames {
            Some(frames) if fields.get(&POSES).is_none() => (frames, None),
            _ => {
                let poses = PoseSpec::read(
                    fields.require(&Key {
                        example: Some("{gaps: [0.01, -0.01], count: 100}"),
                        ..POSES
                    })?,
                    frames,
                    fields.word(&UNIT)?,
                    files,
                )?;
                (poses.samples(), Some(poses))
            }
        };
        let given = arguments().filter(|key| fields.get(key).is_some());
        let arguments = given
            .map(|key| Ok((key.name.into(), fields.length(key, None)?)))
            .collect::<Result<_, InputError>>()?;
        Ok(Self { a, b, poses, samples, arguments, place: fields.place() })
    }

    fn hard_cases(seed: u64) -> Vec<Case> {
        cases::all(seed)
    }

    fn samples(&self) -> usize {
        self.samples
    }

    fn posed(&self, mut queries: Vec<Query>, listed: &[Query]) -> Result<Vec<Query>, String> {
        if self.has_stand_in() && listed.contains(&Query::Pairs) {
            return Err("`pairs` names triangles, which a stand-in does not share with its part; \
                remove that query, or give no `stands_for`"
                .into());
        }
        queries.retain(|&query| query != Query::Pairs || !self.has_stand_in());
        Ok(queries)
    }

    fn work(&self) -> &'static str {
        if self.parts().any(|part| part.mesh.frames().is_some()) {
            "making frames"
        } else {
            "finding poses"
        }
    }

    fn make(&self, making: Making) -> Result<MadeScene, InputError> {
        let a = self.a.make(making.seed_of("a"))?;
        let b = self.b.as_ref().map_or(Ok(a.clone()), |b| b.make(making.seed_of("b")))?;
        let placed =
            self.poses.as_ref().map_or("each in its own place".to_owned(), PoseSpec::describe);
        let description = format!("{} against {}; {placed}", a.description, b.description);
        let ([true_a, true_b], [a, b]) = ([a.true_mesh, b.true_mesh], [a.mesh, b.mesh]);
        let (first_a, first_b) = (a.first(), b.first());
        let triangles = [first_a.triangle_count(), first_b.triangle_count()];
        let (poses, sequence, labels, gaps) = match &self.poses {
            Some(poses) => {
                let made = poses.make(
                    &true_a,
                    &true_b,
                    making.seed_of("poses"),
                    making.most,
                    making.done,
                )?;
                (made.poses, made.sequence, made.labels, made.gaps)
            }
            None => (vec![Pose::IDENTITY; self.samples], true, Vec::new(), None),
        };
        let pair = PairScene::new(first_a, first_b, poses)
            .in_sequence(sequence)
            .deforming([a.animation(), b.animation()]);
        let pair = pair.ok_or_else(|| {
            self.place.error("the poses do not match the frames; give one for each")
        })?;
        let pair = PairScene { arguments: self.arguments.clone(), ..pair };
        let judged = PairScene { a: true_a, b: true_b, ..pair.clone() };
        Ok(MadeScene {
            labels,
            gaps,
            triangles,
            diagonal: Some(judged.unit()),
            true_scene: self.has_stand_in().then(|| judged.into_scene()),
            ..MadeScene::new(pair, description)
        })
    }
}

impl PairSpec {
    fn parts(&self) -> impl Iterator<Item = &PartSpec> {
        std::iter::once(&self.a).chain(&self.b)
    }

    fn has_stand_in(&self) -> bool {
        self.parts().any(|part| part.stands_for.is_some())
    }
}
