//! `clearance`: the least distance over a robot's checked pairs.

use nearmiss_geometry::robot::Clearance;
use serde::{Deserialize, Serialize};

use super::collides::{PAIR_COLUMNS, pair_cells};
use super::diagrams;
use super::scene::{RobotScene, Sample};
use crate::problem::{
    Answer, Diagram, Done, ErrorKind, Examined, QueryDescription, Question, Scores, Verdict, finite,
};
use crate::{Query, Unsupported};

#[expect(non_upper_case_globals, reason = "it reads as a variant")]
impl Query {
    /// How far is a robot from a collision, and where?
    pub const Clearance: Self = Self::new("clearance");
}

pub(super) struct ClearanceQuery;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Known {
    clearance: Clearance,
    tolerance: f64,
}

impl Answer for Known {
    fn headline(&self) -> String {
        self.clearance.headline()
    }
}

impl Answer for Clearance {
    const COLUMNS: &[&str] = PAIR_COLUMNS;

    fn headline(&self) -> String {
        finite(self.distance)
    }

    fn details(&self, verdict: &Verdict) -> Vec<String> {
        pair_cells(verdict)
    }
}

impl Question for ClearanceQuery {
    const QUERY: Query = Query::Clearance;
    type Scene = RobotScene;
    type Answer = Clearance;
    type Truth = Known;

    fn describe() -> QueryDescription {
        let definition = "The least distance over a robot’s checked pairs, which is 0 in \
            collision. It is right within 10⁻⁹ of the robot’s size. An error is a share of the \
            robot’s diagonal.";
        QueryDescription::new(ErrorKind::Size, definition)
    }

    fn samples(scene: &RobotScene) -> usize {
        scene.configurations.len()
    }

    fn truth(scene: &RobotScene, done: Done) -> Result<Vec<Known>, Unsupported> {
        Ok(scene.cell.ask(&scene.configurations, done, |oracle, Sample { values, .. }| {
            let clearance = oracle.clearance(values);
            Known {
                clearance,
                tolerance: oracle.tolerance(values).max(1e-9 * clearance.distance.min(1e100)),
            }
        }))
    }

    fn judge(scene: &RobotScene, answers: &[Clearance], truths: &[Known]) -> Scores {
        let unit = scene.cell.robot.diagonal();
        let verdict = |((said, is), sample): ((&Clearance, &Known), &Sample)| Verdict {
            parts: [said, &is.clearance].map(|it| scene.cell.names(sample.setting, it.between)),
            ..Verdict::of_length(
                [said.distance, is.clearance.distance],
                |it| it <= 0.0,
                is.tolerance,
                unit,
            )
        };
        Scores::of_sizes(
            answers.iter().zip(truths).zip(&scene.configurations).map(verdict).collect(),
        )
    }

    fn diagrams(trial: Examined<Self>, samples: &[usize]) -> Vec<Option<Diagram>> {
        let named = |&it: &usize| (&trial.scene.configurations[it], trial.answers[it].between);
        diagrams::of_configurations(&trial.scene.cell, samples.iter().map(named))
    }
}
