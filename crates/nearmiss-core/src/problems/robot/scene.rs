//! A robot among obstacles in many configurations, and what the tools do with them.

use std::ops::Range;
use std::sync::Arc;

use nearmiss_geometry::robot::{Between, Obstacle, Other, Robot};
use nearmiss_oracle::RobotOracle;
use nearmiss_results::Portrait;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{export, picture};
use crate::problem::{Done, ExportedFiles, SceneData, Sketch, spread};
use crate::{FEW_POSES, Query, Scene, SceneKind};

#[expect(non_upper_case_globals, reason = "it reads as a variant")]
impl SceneKind {
    /// A robot among obstacles.
    pub const Robot: Self = Self::new("robot");
}

/// All that a backend builds from.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Workcell {
    /// The robot.
    pub robot: Robot,
    /// The same with the user's simplified geometry, if that is given.
    pub simplified: Option<Robot>,
    /// The sets of obstacles. There is one, but for a data set of problems.
    pub settings: Vec<Vec<Obstacle>>,
}

/// A configuration, or the two ends of an edge.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Sample {
    /// Which set of obstacles it is among.
    pub setting: usize,
    /// One for each variable, or those of the start and then of the end.
    pub values: Vec<f64>,
}

/// Its samples are its configurations, or for `path-collides` its edges.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RobotScene {
    /// The robot and the obstacles.
    pub cell: Arc<Workcell>,
    /// It may have none.
    pub configurations: Vec<Sample>,
    /// Likewise.
    pub edges: Vec<Sample>,
    /// That of `within`.
    pub margin: f64,
}

impl Workcell {
    /// One with a single set of obstacles.
    pub fn new(robot: Robot, obstacles: Vec<Obstacle>) -> Self {
        Self { robot, simplified: None, settings: vec![obstacles] }
    }

    pub(super) fn names(&self, setting: usize, between: Option<Between>) -> Option<[String; 2]> {
        let (Between { link, other }, links) = (between?, &self.robot.links);
        let other = match other {
            Other::Link(other) => &links.get(other)?.name,
            Other::Obstacle(other) => &self.settings[setting].get(other)?.name,
        };
        Some([links.get(link)?.name.clone(), other.clone()])
    }

    /// Asks the oracle about each sample, on all cores.
    pub(super) fn ask<T: Send>(
        &self,
        samples: &[Sample],
        done: Done,
        ask: impl Fn(&RobotOracle, &Sample) -> T + Sync,
    ) -> Vec<T> {
        let alone = RobotOracle::new(&self.robot, &[]);
        let runs = samples.par_chunk_by(|a, b| a.setting == b.setting).map(|run| {
            let oracle = alone.among(&self.settings[run[0].setting]);
            Vec::from_par_iter(
                run.par_iter().map(|sample| ask(&oracle, sample)).inspect(|_| done()),
            )
        });
        runs.flatten_iter().collect()
    }
}

impl Sample {
    /// One among the first set of obstacles.
    pub fn new(values: Vec<f64>) -> Self {
        Self { setting: 0, values }
    }

    /// Those of an edge.
    #[inline]
    pub fn ends(&self) -> [&[f64]; 2] {
        self.values.split_at(self.values.len() / 2).into()
    }
}

impl RobotScene {
    /// A scene of configurations and of edges.
    pub fn new(cell: Workcell, configurations: Vec<Sample>, edges: Vec<Sample>) -> Self {
        Self { cell: cell.into(), configurations, edges, margin: 0.0 }
    }

    pub(super) fn samples_of(&self, query: Query) -> &[Sample] {
        if query == Query::PathCollides { &self.edges } else { &self.configurations }
    }
}

impl SceneData for RobotScene {
    fn kind() -> SceneKind {
        SceneKind::Robot
    }

    fn samples(&self) -> usize {
        self.configurations.len().max(self.edges.len())
    }

    /// It keeps the obstacles of the last.
    fn window(&self, query: Query, samples: Range<usize>) -> Option<Scene> {
        let samples = &self.samples_of(query)[samples];
        let setting = samples.last()?.setting;
        let own = samples
            .iter()
            .filter(|it| it.setting == setting)
            .map(|it| Sample::new(it.values.clone()));
        let Workcell { robot, simplified, settings } = &*self.cell;
        let cell = Workcell {
            simplified: simplified.clone(),
            ..Workcell::new(robot.clone(), settings[setting].clone())
        };
        let mut scene = Self { margin: self.margin, ..Self::new(cell, own.collect(), Vec::new()) };
        if query == Query::PathCollides {
            std::mem::swap(&mut scene.configurations, &mut scene.edges);
        }
        Some(scene.into_scene())
    }

    fn thinned(&self) -> Option<Scene> {
        let [configurations, edges] =
            [&self.configurations, &self.edges].map(|it| spread(it, FEW_POSES));
        Some(
            Self { cell: self.cell.clone(), configurations, edges, margin: self.margin }
                .into_scene(),
        )
    }

    /// The shapes of the links, and those of the obstacles.
    fn parts(&self) -> (&'static str, Vec<Vec<nearmiss_geometry::Vec3>>) {
        let of_links = self.cell.robot.links.iter().flat_map(|link| &link.parts);
        let of_obstacles = self.cell.settings[0].iter().flat_map(|obstacle| &obstacle.parts);
        ("shape", vec![of_links.chain(of_obstacles).map(|part| *part.pose.translation()).collect()])
    }

    fn keep(&self, parts: &[Vec<u32>]) -> Option<Scene> {
        let (mut cell, mut index) = (Workcell::clone(&self.cell), 0..);
        let Workcell { robot, simplified, settings } = &mut cell;
        let of_links = robot.links.iter_mut().map(|link| &mut link.parts);
        for own in of_links.chain(settings[0].iter_mut().map(|obstacle| &mut obstacle.parts)) {
            own.retain(|_| index.next().is_some_and(|it| parts[0].binary_search(&it).is_ok()));
        }
        settings[0].retain(|obstacle| !obstacle.parts.is_empty());
        // Without its true geometry, a link's simplified one would be a false hit for no reason.
        for (link, own) in simplified.iter_mut().flat_map(|it| &mut it.links).zip(&robot.links) {
            link.parts.retain(|_| !own.parts.is_empty());
        }
        let has_shapes = robot.links.iter().any(|link| !link.parts.is_empty());
        has_shapes.then(|| Self { cell: cell.into(), ..self.clone() }.into_scene())
    }

    fn export(&self, query: Query, _: &Value, files: &mut ExportedFiles) -> Option<Value> {
        export::scene(self, query, files)
    }

    fn sketch(&self, query: Query, sample: usize) -> Option<Sketch> {
        let sample = self.samples_of(query).get(sample)?;
        let shown = if query == Query::PathCollides {
            sample.ends().into()
        } else {
            vec![&sample.values[..]]
        };
        Some(picture::sketch(&self.cell.robot, &shown, &self.cell.settings[sample.setting]))
    }

    fn portrait(&self, query: Query, samples: &[usize]) -> Option<Portrait> {
        let noun = if query == Query::PathCollides { "both ends of edge" } else { "configuration" };
        Sketch::portrait(
            samples.iter().map(|&it| Some((format!("{noun} {it}"), self.sketch(query, it)?))),
        )
    }
}
