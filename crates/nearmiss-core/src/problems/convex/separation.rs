//! `separation`: the signed distance between two convex solids.

use nearmiss_geometry::convex::Separation;
use nearmiss_geometry::{Pose, Vec3};
use nearmiss_oracle::ConvexOracle;
use rayon::prelude::*;

use super::diagrams;
use super::scene::{ConvexScene, unit_of};
use super::truth::Known;
use crate::problem::{
    Answer, Diagram, Done, ErrorKind, Examined, QueryDescription, Question, Scores, Verdict,
    finite, number, scores,
};
use crate::score::placement::{Placement, angle, is_unit};
use crate::{Query, Unsupported};

#[expect(non_upper_case_globals, reason = "it reads as a variant")]
impl Query {
    /// How far apart are two convex solids, or how deep in each other?
    pub const Separation: Self = Self::new("separation");
}

/// A witness point may be off by this many times the tolerance of a length.
const POINT_TOLERANCE: f64 = 1e3;

pub(super) struct SeparationQuery;

impl Question for SeparationQuery {
    const QUERY: Query = Query::Separation;
    const REFERENCE: &str = "bracket";
    type Scene = ConvexScene;
    type Answer = Separation;
    type Truth = Known;

    fn describe() -> QueryDescription {
        let definition = "The distance between two convex solids, or if they overlap, minus the \
            shortest translation that parts them. It is right within 10⁻¹² of the coordinates, or \
            10⁻⁹ with a curved shape. A hit is a separation of 0 or less, and between polytopes \
            that sign must be exact. A normal is right if the gap along it is the separation.";
        QueryDescription::new(ErrorKind::Size, definition)
            .with(&scores::OF_NORMALS)
            .with(&[scores::WRONG_POINTS])
    }

    fn truth(scene: &ConvexScene, done: Done) -> Result<Vec<Known>, Unsupported> {
        Ok(scene.truths(done))
    }

    fn judge(scene: &ConvexScene, answers: &[Separation], truths: &[Known]) -> Scores {
        let (oracle, unit) = (ConvexOracle::new(scene.pair()), unit_of(scene.pair()));
        let verdict = |((said, is), pose): ((&Separation, &Known), &Pose)| {
            let is_right = (is.right[0]..=is.right[1]).contains(&said.distance);
            let size = Verdict::of_length(
                [if is_right { is.separation } else { said.distance }, is.separation],
                |it| it <= 0.0,
                0.0,
                unit,
            );
            let sign = Verdict::of_hit(
                said.distance <= 0.0,
                is.overlap.unwrap_or(if is_right { said.distance } else { is.separation } <= 0.0),
            );
            Verdict {
                too_close: size.too_close || sign.too_close,
                too_far: size.too_far || sign.too_far,
                error: size.error,
                value: size.value,
                has_point: said.on_a.x.is_finite(),
                placement: placement(&oracle, pose, said, is, scene.tolerance(&oracle, pose)),
                ..sign
            }
        };
        Scores::of_sizes(answers.par_iter().zip(truths).zip(&scene.poses).map(verdict).collect())
    }

    fn diagrams(trial: Examined<Self>, samples: &[usize]) -> Vec<Option<Diagram>> {
        samples.iter().map(|&it| diagrams::of(trial.scene, it, Some(&trial.answers[it]))).collect()
    }
}

fn placement(
    oracle: &ConvexOracle,
    pose: &Pose,
    said: &Separation,
    is: &Known,
    tolerance: f64,
) -> Placement {
    let parts_them =
        is_unit(&said.normal) && oracle.gap_along(pose, &said.normal.normalize()) >= is.right[0];
    let mut placement =
        Placement::of_normal(if parts_them { Some(0.0) } else { angle(&said.normal, &is.normal) });
    if said.on_a.x.is_finite() {
        let (between, tolerance) = (said.on_b - said.on_a, POINT_TOLERANCE * tolerance);
        let astray = if said.normal == Vec3::zeros() {
            (between.norm() - said.distance.abs()).abs()
        } else {
            (between - said.normal * said.distance).norm()
        };
        placement.wrong_point = !(astray <= tolerance
            && oracle.holds(0, pose, &said.on_a, tolerance)
            && oracle.holds(1, pose, &said.on_b, tolerance));
    }
    placement
}

impl Answer for Separation {
    const COLUMNS: &[&str] = &["nx", "ny", "nz", "ax", "ay", "az", "bx", "by", "bz"];
    const FORM: &str = "a length, alone, with a normal, or with a normal and two points";

    fn headline(&self) -> String {
        number(self.distance)
    }

    fn details(&self, _: &Verdict) -> Vec<String> {
        self.normal.iter().chain(&self.on_a).chain(&self.on_b).copied().map(finite).collect()
    }

    fn from_numbers(numbers: &[f64]) -> Option<Self> {
        let vector = |first: usize| numbers.get(first..first + 3).map(Vec3::from_column_slice);
        let alone = Self::along(*numbers.first()?, vector(1).unwrap_or_default());
        match numbers.len() {
            1 | 4 => Some(alone),
            10 => Some(Self { on_a: vector(4)?, on_b: vector(7)?, ..alone }),
            _ => None,
        }
    }
}
