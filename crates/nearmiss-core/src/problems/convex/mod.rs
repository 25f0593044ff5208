//! `kind: convex`: two convex solids, and poses of one in the other's frame.

mod backend;
mod cases;
mod diagrams;
mod poses;
mod scene;
mod separation;
pub(crate) mod shapes;
mod truth;
mod within;

use std::sync::Arc;

pub use self::backend::ConvexBackend;
use self::poses::Placing;
pub use self::scene::{ConvexScene, unit_of};
use self::separation::SeparationQuery;
use self::shapes::{SHAPE, ShapeSpec};
use self::within::WithinQuery;
use super::pair::queries::within::MARGIN;
use crate::problem::{
    Case, Fields, Files, Form, InputError, Key, MadeScene, Making, Map, Problem, QueryEntry,
    question,
};
use crate::yaml::UNIT;

const A: Key =
    Key::required("a", SHAPE, "{shape: box, size: [3, 2, 1]}", "The shape that stays in place");
const B: Key = Key::new("b", SHAPE, "The shape that is posed. By default, a copy of A");
const POSES: Key = Key::required(
    "poses",
    Form::Map(poses::keys),
    "{gaps: [0.01, -0.01], count: 100}",
    "Where B is placed in A's frame",
);

pub(super) struct ConvexSpec {
    a: ShapeSpec,
    b: Option<ShapeSpec>,
    poses: Placing,
    margin: f64,
}

impl Problem for ConvexSpec {
    fn queries() -> Vec<QueryEntry> {
        vec![
            question::<SeparationQuery>(),
            question::<WithinQuery<false>>(),
            question::<WithinQuery<true>>(),
        ]
    }

    fn keys() -> Map {
        Map::new("convex", [A, B, POSES, MARGIN])
    }

    fn read(fields: &Fields, files: &mut Files) -> Result<Self, InputError> {
        Ok(Self {
            a: ShapeSpec::read(fields.require(&A)?, files)?,
            b: fields.read(&B, |node| ShapeSpec::read(node, files))?,
            poses: Placing::read(fields.require(&POSES)?, fields.word(&UNIT)?, files)?,
            margin: fields.length(&MARGIN, None)?,
        })
    }

    fn hard_cases(seed: u64) -> Vec<Case> {
        cases::all(seed)
    }

    fn samples(&self) -> usize {
        self.poses.samples()
    }

    fn work(&self) -> &'static str {
        "finding poses"
    }

    fn make(&self, making: Making) -> Result<MadeScene, InputError> {
        let a = Arc::new(self.a.make(making.seed_of("a"))?);
        let b =
            self.b.as_ref().map_or(Ok(a.clone()), |b| b.make(making.seed_of("b")).map(Arc::new))?;
        let made = self.poses.make([&a, &b], making)?;
        let [of_a, of_b] = [(&self.a, &a), (self.b.as_ref().unwrap_or(&self.a), &b)]
            .map(|(spec, shape)| spec.describe(shape));
        let description = format!("{of_a} against {of_b}; {}", self.poses.describe());
        let triangles = [&a, &b].map(|shape| shape.polytope().map_or(0, |it| it.triangles().len()));
        let diagonal = Some(unit_of([&a, &b]));
        let scene = ConvexScene {
            sequence: made.sequence,
            margin: self.margin,
            ..ConvexScene::new(a, b, made.poses)
        };
        Ok(MadeScene {
            labels: made.labels,
            gaps: made.gaps,
            diagonal,
            triangles,
            ..MadeScene::new(scene, description)
        })
    }
}
