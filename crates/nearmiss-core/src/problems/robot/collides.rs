//! The queries that are answered yes or no: `collides`, `within` and `path-collides`.

use nearmiss_geometry::robot::Between;
use nearmiss_oracle::Outcome;
use serde::{Deserialize, Serialize};

use super::diagrams;
use super::scene::{RobotScene, Sample};
use crate::problem::{
    Answer, Diagram, Done, ErrorKind, Examined, QueryDescription, Question, Scores, Verdict, scores,
};
use crate::score::nearness::Nearness;
use crate::{Query, Unsupported};

#[expect(non_upper_case_globals, reason = "it reads as a variant")]
impl Query {
    /// Does a robot touch itself or an obstacle?
    pub const Collides: Self = Self::new("collides");
    /// Does it anywhere on a straight line between two configurations?
    pub const PathCollides: Self = Self::new("path-collides");
}

/// The columns that name a pair: the answer's, and the oracle's.
pub(super) const PAIR_COLUMNS: &[&str] = &["link", "other", "true_link", "true_other"];

/// A yes or a no.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Collision {
    /// Which.
    pub is_hit: bool,
    /// A pair that is to blame, if the method knows one.
    pub between: Option<Between>,
}

impl From<Option<Between>> for Collision {
    #[inline]
    fn from(between: Option<Between>) -> Self {
        Self { is_hit: between.is_some(), between }
    }
}

pub(super) fn pair_cells(verdict: &Verdict) -> Vec<String> {
    verdict.parts.iter().cloned().flat_map(Option::unwrap_or_default).collect()
}

impl Answer for Collision {
    const COLUMNS: &[&str] = PAIR_COLUMNS;

    fn headline(&self) -> String {
        self.is_hit.headline()
    }

    fn details(&self, verdict: &Verdict) -> Vec<String> {
        pair_cells(verdict)
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Known(Nearness, Option<Between>);

impl From<Outcome> for Known {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Clear => Self::default(),
            Outcome::Hit(between) => {
                Self(Nearness { is_within: true, is_tie: false }, Some(between))
            }
            Outcome::Undecided(between) => {
                Self(Nearness { is_within: true, is_tie: true }, Some(between))
            }
        }
    }
}

impl Answer for Known {
    fn headline(&self) -> String {
        if self.0.is_tie { String::new() } else { self.0.headline() }
    }
}

fn judge(
    scene: &RobotScene,
    samples: &[Sample],
    answers: &[Collision],
    truths: &[Known],
) -> Scores {
    let verdict = |((said, Known(is, between)), sample): ((&Collision, &Known), &Sample)| Verdict {
        parts: [said.between, *between].map(|it| scene.cell.names(sample.setting, it)),
        ..if is.is_tie { Verdict::default() } else { is.verdict(said.is_hit) }
    };
    let undecided = truths.iter().filter(|truth| truth.0.is_tie).count();
    Scores::of_rates(answers.iter().zip(truths).zip(samples).map(verdict).collect())
        .with(&scores::UNDECIDED, undecided as f64)
}

/// `collides` is `within` without a margin.
pub(super) struct WithinQuery<const HAS_MARGIN: bool>;

impl<const HAS_MARGIN: bool> Question for WithinQuery<HAS_MARGIN> {
    const QUERY: Query = if HAS_MARGIN { Query::Within } else { Query::Collides };
    type Scene = RobotScene;
    type Answer = Collision;
    type Truth = Known;

    fn describe() -> QueryDescription {
        let definition = if HAS_MARGIN {
            "For a robot, that is the least distance over its checked pairs."
        } else {
            "1 if a link shares a point with an obstacle, or with a link against which it is \
             checked. Within 10⁻⁹ of the robot’s size, either answer is right."
        };
        QueryDescription::new(ErrorKind::Hit, definition).with(&[scores::UNDECIDED])
    }

    fn samples(scene: &RobotScene) -> usize {
        scene.configurations.len()
    }

    fn truth(scene: &RobotScene, done: Done) -> Result<Vec<Known>, Unsupported> {
        let margin = if HAS_MARGIN { scene.margin } else { 0.0 };
        Ok(scene.cell.ask(&scene.configurations, done, |oracle, it| {
            oracle.within(&it.values, margin).into()
        }))
    }

    fn judge(scene: &RobotScene, answers: &[Collision], truths: &[Known]) -> Scores {
        judge(scene, &scene.configurations, answers, truths)
    }

    fn diagrams(trial: Examined<Self>, samples: &[usize]) -> Vec<Option<Diagram>> {
        let named = |&it: &usize| (&trial.scene.configurations[it], trial.answers[it].between);
        diagrams::of_configurations(&trial.scene.cell, samples.iter().map(named))
    }
}

pub(super) struct PathQuery;

impl Question for PathQuery {
    const QUERY: Query = Query::PathCollides;
    type Scene = RobotScene;
    type Answer = Collision;
    type Truth = Known;

    fn describe() -> QueryDescription {
        let definition = "1 if the robot collides anywhere on the straight line between two \
            configurations. The oracle proves a hit by a configuration, and a free edge by \
            bisection.";
        let description =
            QueryDescription::new(ErrorKind::Hit, definition).with(&[scores::UNDECIDED]);
        QueryDescription { is_continuous: true, ..description }
    }

    fn samples(scene: &RobotScene) -> usize {
        scene.edges.len()
    }

    fn truth(scene: &RobotScene, done: Done) -> Result<Vec<Known>, Unsupported> {
        Ok(scene
            .cell
            .ask(&scene.edges, done, |oracle, edge| oracle.path_collides(edge.ends()).into()))
    }

    fn judge(scene: &RobotScene, answers: &[Collision], truths: &[Known]) -> Scores {
        judge(scene, &scene.edges, answers, truths)
    }

    fn diagrams(trial: Examined<Self>, samples: &[usize]) -> Vec<Option<Diagram>> {
        let named = |&it: &usize| (&trial.scene.edges[it], trial.answers[it].between);
        diagrams::of_edges(&trial.scene.cell, samples.iter().map(named))
    }
}
