//! `kind: points`: one solid, and points in its frame.

mod cases;
pub mod samples;
mod scene;
mod scene_data;
mod signed_distance;
mod slice;

use std::sync::Arc;

use nearmiss_geometry::volume::Aabb;

use self::samples::{MOST_POINTS, Points, near_points, parse_points, uniform_points};
pub use self::scene::PointsScene;
pub use self::signed_distance::SignedDistance;
use crate::Value;
use crate::meshes::{self, MeshSpec};
use crate::problem::{
    Case, Fields, Files, Form, InputError, Key, MadeScene, Making, Map, Node, Place, Problem,
    QueryEntry, question,
};
use crate::region::{self, REGION};
use crate::yaml::file_name;
use crate::yaml::{UNIT, conversion};

const MESH: Key =
    Key::required("mesh", meshes::MESH, "{shape: torus}", "A rigid mesh that bounds a solid");
const POINTS: Key = Key::required(
    "points",
    Form::Map(source_keys),
    "{near: 0.02, count: 2000}",
    "Where its signed distance is asked for",
);
const FILE: Key = Key::new("file", Form::File, "A table of x,y,z");
const NEAR: Key = Key::new(
    "near",
    Form::AtLeast(0.0),
    "Points within this fraction of the diagonal from the surface",
);
const UNIFORM: Key = Key::new("uniform", REGION, "Points in a box: `auto`, or its `min` and `max`");
const COUNT: Key = Key::or(
    "count",
    Form::Whole(1, MOST_POINTS as u64),
    Value::Integer(1000),
    "How many points to make",
);

fn source_keys() -> Map {
    Map::new("points", []).with_one_of([FILE, NEAR, UNIFORM]).with([COUNT])
}

pub(super) struct PointsSpec {
    mesh: MeshSpec,
    source: PointSource,
    samples: usize,
    place: Place,
}

enum PointSource {
    File { name: String, points: Arc<Points> },
    Near(f64),
    Uniform(Option<Aabb>),
}

impl Problem for PointsSpec {
    fn queries() -> Vec<QueryEntry> {
        vec![question::<signed_distance::SignedDistanceQuery>()]
    }

    fn keys() -> Map {
        Map::new("points", [MESH, POINTS])
    }

    fn read(fields: &Fields, files: &mut Files) -> Result<Self, InputError> {
        let written = fields.require(&MESH)?;
        let mesh = MeshSpec::read(written, files)?;
        if mesh.frames().is_some() {
            return Err(written
                .place
                .error("the mesh of a points scene is rigid; give one `file`, or a rigid shape"));
        }
        let points = fields.require(&POINTS)?;
        let (mut source, samples) = PointSource::read(points, files)?;
        if let PointSource::File { points: table, .. } = &mut source
            && let Some(factor) = conversion(table.metres, fields.word(&UNIT)?)
        {
            let converted = &mut Arc::make_mut(table).points;
            converted.iter_mut().for_each(|point| *point *= factor);
            if converted.iter().any(|point| point.amax() > nearmiss_geometry::LARGEST_COORDINATE) {
                return Err(points
                    .place
                    .error("a point is out of range in the scene's unit; correct the header's"));
            }
        }
        Ok(Self { mesh, source, samples, place: points.place.clone() })
    }

    fn hard_cases(seed: u64) -> Vec<Case> {
        cases::all(seed)
    }

    fn samples(&self) -> usize {
        self.samples
    }

    fn work(&self) -> &'static str {
        "placing points"
    }

    fn make(&self, making: Making) -> Result<MadeScene, InputError> {
        let (mesh, seed) =
            (self.mesh.make_rigid(making.seed_of("mesh"))?, making.seed_of("points"));
        let (made, origin) = match &self.source {
            PointSource::File { name, points } => {
                (Ok(Points::clone(points)), format!("from {name}"))
            }
            PointSource::Near(reach) => (
                near_points(&mesh, *reach, self.samples, seed),
                format!("within {reach} diagonals of the surface"),
            ),
            PointSource::Uniform(region) => {
                (uniform_points(&mesh, *region, self.samples, seed), "uniform in a box".to_owned())
            }
        };
        let (made, triangles) =
            (made.map_err(|error| self.place.error(error))?, mesh.triangle_count());
        let description =
            format!("{} ({triangles} triangles); {} points {origin}", self.mesh.name, self.samples);
        let diagonal = Some(mesh.diagonal());
        let scene = PointsScene::new(mesh, made.points);
        Ok(MadeScene {
            labels: made.labels,
            triangles: [triangles, 0],
            diagonal,
            ..MadeScene::new(scene, description)
        })
    }
}

impl PointSource {
    /// The source, and how many points it gives.
    fn read(node: &Node, files: &mut Files) -> Result<(Self, usize), InputError> {
        let fields = POINTS.map(node)?;
        let (key, value) = fields.one_of(&source_keys(), "points come from one source")?;
        if key == FILE.name {
            fields.refuse(&[COUNT], "each row of the file is a point")?;
            let points = files.table(value, parse_points)?;
            let rows = points.points.len();
            return Ok((Self::File { name: file_name(&value.path()?), points }, rows));
        }
        let source = if key == NEAR.name {
            Self::Near(fields.number(&NEAR)?)
        } else {
            Self::Uniform(region::read(value)?)
        };
        Ok((source, fields.whole(&COUNT)? as usize))
    }
}
