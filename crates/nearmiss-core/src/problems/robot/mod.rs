//! `kind: robot`: a robot among obstacles, in configurations and along edges.

mod arm;
mod backend;
mod cases;
mod checker;
mod clearance;
mod closest;
mod collides;
mod description;
mod diagrams;
mod draw;
mod export;
mod layouts;
mod obstacles;
mod pair_tests;
mod picture;
mod planning_scene;
mod problems;
mod samples;
mod scene;

use nearmiss_geometry::robot::{Obstacle, Part};

pub use self::backend::{At, PathBackend, RobotBackend, Task};
pub use self::checker::{Checker, CheckerScratch};
use self::clearance::ClearanceQuery;
pub use self::collides::Collision;
use self::collides::{PathQuery, WithinQuery};
use self::description::Description;
use self::obstacles::ObstacleSpec;
#[doc(hidden)]
pub use self::pair_tests::PairTests;
#[doc(hidden)]
pub use self::planning_scene::read_planning_scene;
use self::samples::{Configurations, Edges, Samples};
pub use self::scene::{RobotScene, Sample, Workcell};
use super::pair::queries::within::MARGIN;
use crate::Query;
use crate::problem::{
    Case, Fields, Files, Form, InputError, Key, MadeScene, Making, Map, Place, Problem, QueryEntry,
    question,
};

const ROBOT: Key = Key::required(
    "robot",
    Form::Map(description::keys),
    "{file: arm.urdf, srdf: arm.srdf}",
    "The robot",
);
const OBSTACLES: Key = Key::new(
    "obstacles",
    Form::List(&Form::Map(obstacles::keys)),
    "A planning scene, a shape, a mesh, a point cloud or a layout; or a list of them",
);
const CONFIGURATIONS: Key = Key::new(
    "configurations",
    Form::Map(Configurations::keys),
    "The samples of `collides`, `clearance` and `within`",
);
const EDGES: Key = Key::new("edges", Form::Map(Edges::keys), "The samples of `path-collides`");
const PROBLEMS: Key = Key::new(
    "problems",
    Form::Map(problems::keys),
    "MotionBenchMaker's problems: their starts and goals as configurations, and the lines between \
     as edges",
);

pub(super) struct RobotSpec {
    description: Description,
    obstacles: Vec<ObstacleSpec>,
    /// What a data set adds to those, for each of its problems. Otherwise one empty set.
    settings: Vec<Vec<Obstacle>>,
    configurations: Option<Configurations>,
    edges: Option<Edges>,
    margin: f64,
    place: Place,
}

impl Problem for RobotSpec {
    fn queries() -> Vec<QueryEntry> {
        vec![
            question::<WithinQuery<false>>(),
            question::<ClearanceQuery>(),
            question::<WithinQuery<true>>(),
            question::<PathQuery>(),
        ]
    }

    fn keys() -> Map {
        Map::new("robot", [ROBOT, OBSTACLES, CONFIGURATIONS, EDGES, PROBLEMS, MARGIN])
    }

    fn read(fields: &Fields, files: &mut Files) -> Result<Self, InputError> {
        let mut description = Description::read(fields.require(&ROBOT)?, files)?;
        let items = fields.get(&OBSTACLES).map_or(&[][..], |list| list.zero_or_more());
        let read = |(index, item)| ObstacleSpec::read(item, index, &mut description, files);
        let obstacles = items.iter().enumerate().map(read).collect::<Result<_, _>>()?;
        let (settings, configurations, edges) = if let Some(node) = fields.get(&PROBLEMS) {
            fields.refuse(&[CONFIGURATIONS, EDGES], "the problems bring their own samples")?;
            let (settings, [configurations, edges]) =
                problems::read(node, &mut description, files)?;
            (settings, Some(Configurations::Given(configurations)), Some(Edges::Given(edges)))
        } else {
            let robot = &description.robot;
            let configurations =
                fields.read(&CONFIGURATIONS, |node| Configurations::read(node, robot, files))?;
            (
                vec![Vec::new()],
                configurations,
                fields.read(&EDGES, |node| Edges::read(node, robot, files))?,
            )
        };
        if configurations.is_none() && edges.is_none() {
            let cure = "add `configurations: {count: 1000}`, `edges: {length: 0.5}` or `problems`";
            return Err(fields.place().error(format!("the robot has no samples; {cure}")));
        }
        let (margin, place) = (fields.length(&MARGIN, Some("m"))?, fields.place());
        Ok(Self { description, obstacles, settings, configurations, edges, margin, place })
    }

    fn hard_cases(seed: u64) -> Vec<Case> {
        cases::all(seed)
    }

    fn unit(&self) -> Option<&'static str> {
        Some("m")
    }

    fn samples(&self) -> usize {
        let configurations = self.configurations.as_ref().map_or(0, Configurations::count);
        configurations.max(self.edges.as_ref().map_or(0, Edges::count))
    }

    fn work(&self) -> &'static str {
        "finding configurations"
    }

    fn posed(&self, mut queries: Vec<Query>, listed: &[Query]) -> Result<Vec<Query>, String> {
        let is_asked = |queries: &[Query]| listed.iter().any(|it| queries.contains(it));
        let was_asked = is_asked(&queries);
        queries.retain(|&it| {
            if it == Query::PathCollides {
                self.edges.is_some()
            } else {
                self.configurations.is_some()
            }
        });
        match self.edges {
            _ if is_asked(&queries) || !was_asked => Ok(queries),
            None => Err("`path-collides` needs edges; add `edges: {length: 0.5}`".into()),
            Some(_) => {
                Err("these queries need configurations; add `configurations: {count: 1000}`".into())
            }
        }
    }

    fn make(&self, making: Making) -> Result<MadeScene, InputError> {
        let (mut cell, mut description) = self.description.make();
        let mut shared = Vec::new();
        for (index, spec) in self.obstacles.iter().enumerate() {
            shared.extend(spec.make(&cell.robot, making.seed_of(&format!("obstacle {index}")))?);
        }
        cell.settings = self.settings.iter().map(|own| [&own[..], &shared].concat()).collect();
        let refuse = |fault: String| self.place.error(fault);
        if cell.robot.checked_pairs().is_empty() && cell.settings.iter().all(Vec::is_empty) {
            return Err(refuse(
                "all links may touch each other, so nothing is checked; add `obstacles`".into(),
            ));
        }
        let made = self
            .configurations
            .as_ref()
            .map(|it| it.make(&cell, making))
            .transpose()
            .map_err(refuse)?;
        let edges =
            self.edges.as_ref().map(|it| it.make(&cell, making)).transpose().map_err(refuse)?;
        let [made, edges]: [Samples; 2] = [made, edges].map(Option::unwrap_or_default);

        let most = cell.settings.iter().map(Vec::len).max().unwrap_or(0);
        let at_most = if cell.settings.len() > 1 { "up to " } else { "" };
        description +=
            &format!("; {at_most}{most} {}", if most == 1 { "obstacle" } else { "obstacles" });
        [&made, &edges]
            .iter()
            .filter(|it| !it.list.is_empty())
            .for_each(|it| description += &format!("; {}", it.words));
        let count =
            |parts: &[Part]| parts.iter().map(|part| part.shape.triangle_count()).sum::<usize>();
        let of_links = cell.robot.links.iter().map(|link| count(&link.parts)).sum();
        let triangles =
            [of_links, cell.settings[0].iter().map(|obstacle| count(&obstacle.parts)).sum()];
        let diagonal = Some(cell.robot.diagonal());
        let scene =
            RobotScene { margin: self.margin, ..RobotScene::new(cell, made.list, edges.list) };
        Ok(MadeScene {
            labels: made.labels,
            gaps: made.gaps,
            diagonal,
            other_samples: Some((Query::PathCollides, edges.labels)),
            triangles,
            ..MadeScene::new(scene, description)
        })
    }
}
