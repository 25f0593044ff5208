//! `signed-distance`: how far a point is from the surface of a solid.

use std::sync::LazyLock;

use nearmiss_geometry::solid::Reading;
use nearmiss_geometry::{Mesh, Pose, Vec3};
use nearmiss_oracle::SignedField;
use nearmiss_results::statistics::Sorted;
use rayon::prelude::*;

use super::scene::PointsScene;
use crate::problem::{
    Answers, Diagram, Done, ErrorKind, Examined, QueryDescription, Question, Role, Score, Scores,
    Unit, Verdict, scores,
};
use crate::score::placement::{Placement, leads_out};
use crate::score::{least_positive, length_tolerance};
use crate::{Backend, Capabilities, Cut, NoProbe, Probe, Query, Slice, Unsupported};

/// A point is near the surface within this fraction of the diagonal.
const NEAR: f64 = 0.02;

const P99_NEAR_ERROR: Score =
    Score::new("p99_near_error", Unit::Share, ["Error", "99%, near the surface"]);

#[expect(non_upper_case_globals, reason = "it reads as a variant")]
impl Query {
    /// How far is a point from the surface? Negative inside.
    pub const SignedDistance: Self = Self::new("signed-distance");
}

/// Answers [`Query::SignedDistance`].
pub trait SignedDistance: Backend {
    /// What is built. It owns all that the queries read.
    type Model: Send + Sync + 'static;

    /// Prepares the mesh, or refuses one that bounds no solid. It may use rayon.
    fn build(&self, mesh: &Mesh, seed: u64) -> Result<Self::Model, Unsupported>;

    /// The heap bytes that the model holds.
    fn memory_bytes(&self, model: &Self::Model) -> usize;

    /// The distance from the surface, negative inside, with the outward normal.
    fn signed_distance(&self, model: &Self::Model, point: &Vec3, probe: &mut impl Probe)
    -> Reading;

    /// For the report's picture: where the walls of the model's cells cross a plane. `None` if it
    /// has no cells.
    fn cell_walls(&self, _model: &Self::Model, _cut: Cut) -> Option<Vec<[Vec3; 2]>> {
        None
    }
}

impl<B: SignedDistance> Capabilities<B> {
    /// Claims [`Query::SignedDistance`].
    pub fn signed_distance(&mut self) -> &mut Self {
        self.answers::<SignedDistanceQuery>()
    }
}

pub(crate) struct SignedDistanceQuery;

impl<B: SignedDistance> Answers<SignedDistanceQuery> for B {
    type Model = B::Model;
    type Scratch = ();

    fn prepare(&self, scene: &PointsScene, seed: u64) -> Result<B::Model, Unsupported> {
        self.build(&scene.mesh, seed)
    }

    fn model_bytes(&self, model: &B::Model) -> usize {
        self.memory_bytes(model)
    }

    #[inline]
    fn answer(
        &self,
        model: &B::Model,
        scene: &PointsScene,
        sample: usize,
        (): &mut (),
        probe: &mut impl Probe,
        answer: &mut Reading,
    ) {
        *answer = self.signed_distance(model, &scene.points[sample], probe);
    }

    fn slice_of(&self, model: &B::Model, cut: Cut, points: &[Vec3]) -> Option<Slice> {
        let value = |point| self.signed_distance(model, point, &mut NoProbe).value;
        Some(Slice {
            walls: self.cell_walls(model, cut)?,
            values: points.iter().map(value).collect(),
        })
    }
}

impl Question for SignedDistanceQuery {
    const QUERY: Query = Query::SignedDistance;
    type Scene = PointsScene;
    type Answer = Reading;
    type Truth = Reading;

    fn describe() -> QueryDescription {
        let definition = "The distance from the boundary of the solid, negative inside, with the \
            outward normal. A hit is to be inside. Near the surface means within 2% of the \
            diagonal.";
        QueryDescription::new(ErrorKind::Size, definition)
            .with(&[P99_NEAR_ERROR])
            .with(&scores::OF_NORMALS)
    }

    fn truth(scene: &PointsScene, done: Done) -> Result<Vec<Reading>, Unsupported> {
        let field = SignedField::new(&scene.mesh)
            .map_err(|defect| Unsupported::no_solid("the mesh", &defect))?;
        Ok(scene.points.par_iter().map(|point| field.read(point).0).inspect(|_| done()).collect())
    }

    fn judge(scene: &PointsScene, answers: &[Reading], truths: &[Reading]) -> Scores {
        let (bounds, unit) = (scene.mesh.bounds(), least_positive([scene.mesh.diagonal()]));
        let field = LazyLock::new(|| SignedField::new(&scene.mesh).ok());
        let verdict = |((said, is), point): ((&Reading, &Reading), &Vec3)| {
            let tolerance = length_tolerance(&[bounds.min, bounds.max, *point]);
            let verdict = Verdict::of_length([said.value, is.value], |x| x < 0.0, tolerance, unit);
            let mut placement = Placement::of_readings(said, is, tolerance);
            // Another point of the surface may be as near.
            let is_right = |field| leads_out(field, point, &said.normal, said.value, tolerance);
            if placement.wrong_normal && !verdict.is_wrong() && field.as_ref().is_some_and(is_right)
            {
                placement = Placement::of_normal(Some(0.0));
            }
            Verdict { placement, ..verdict }
        };
        let verdicts: Vec<Verdict> =
            answers.iter().zip(truths).zip(&*scene.points).map(verdict).collect();
        let near = verdicts.iter().zip(truths).filter(|(_, is)| is.value.abs() < NEAR * unit);
        let near = Sorted::new(near.filter_map(|(verdict, _)| verdict.error));
        Scores::of_sizes(verdicts).with(&P99_NEAR_ERROR, near.map(|errors| errors.quantile(0.99)))
    }

    fn diagrams(trial: Examined<Self>, samples: &[usize]) -> Vec<Option<Diagram>> {
        let one = |&sample: &usize| {
            let (mut diagram, point) =
                (Diagram::new(["the mesh", "the point"]), trial.scene.points[sample]);
            let (said, is) = (&trial.answers[sample], &trial.truths[sample]);
            let [reported, nearest] = [said, is].map(|it| point - it.normal * it.value);
            diagram.mesh(Role::A, trial.scene.mesh.clone(), Pose::IDENTITY);
            diagram.points(Role::B, "the point", [point]);
            diagram.points(Role::Truth, "the nearest point of the surface", [nearest]);
            diagram.lines(Role::Truth, "the nearest point of the surface", [[point, nearest]]);
            diagram.look_between(if is.value < 0.0 { [point, nearest] } else { [nearest, point] });
            if said.normal != Vec3::zeros() {
                let label = "where the answer puts the surface";
                diagram.points(Role::Reported, label, [reported]);
                diagram.lines(Role::Reported, label, [[point, reported]]);
                diagram.keep_in_view([reported]);
            }
            Some(diagram)
        };
        samples.iter().map(one).collect()
    }
}
