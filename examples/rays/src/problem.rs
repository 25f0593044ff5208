//! `kind: rays`: its keys, its scene and its hard cases.

use std::sync::Arc;

use nearmiss::geometry::{Mesh, Pose, Vec3};
use nearmiss::problem::*;
use nearmiss::{Query, SceneKind, Value};
use serde::{Deserialize, Serialize};

use crate::query::Blocked;

/// A mesh. Each sample is a segment, by its two ends.
#[derive(Serialize, Deserialize)]
pub struct RayScene {
    pub mesh: Arc<Mesh>,
    pub rays: Vec<[Vec3; 2]>,
}

impl SceneData for RayScene {
    fn kind() -> SceneKind {
        SceneKind::new("rays")
    }

    fn samples(&self) -> usize {
        self.rays.len()
    }

    fn sketch(&self, _: Query, sample: usize) -> Option<Sketch> {
        Some(Sketch {
            triangles: [Sketch::posed(&self.mesh, &Pose::IDENTITY), Vec::new()],
            lines: vec![(Ink::B, self.rays[sample])],
            legend: &["the mesh", "the ray"],
            ..Sketch::default()
        })
    }
}

const OBSTACLE: Key = Key::required("mesh", MESH, "{shape: torus}", "What may block the rays");
const COUNT: Key =
    Key::or("count", Form::Whole(1, 1_000_000), Value::Integer(100), "How many rays");

/// One item of `scenes`, as it was read.
pub struct Rays {
    mesh: MeshSpec,
    count: usize,
}

impl Problem for Rays {
    fn queries() -> Vec<QueryEntry> {
        vec![question::<Blocked>()]
    }

    fn keys() -> Map {
        Map::new("rays", [OBSTACLE, COUNT])
    }

    fn read(fields: &Fields, files: &mut Files) -> Result<Self, InputError> {
        Ok(Self {
            mesh: MeshSpec::read(fields.require(&OBSTACLE)?, files)?,
            count: fields.whole(&COUNT)? as usize,
        })
    }

    fn samples(&self) -> usize {
        self.count
    }

    /// The ends fill the mesh's box evenly: each coordinate advances by an irrational step.
    fn make(&self, making: Making) -> Result<MadeScene, InputError> {
        let mesh = self.mesh.make_rigid(making.seed_of("mesh"))?;
        let (bounds, first) = (*mesh.bounds(), making.seed_of("rays") as u16 as usize);
        let end = |index: usize, primes: Vec3| {
            bounds.min
                + bounds
                    .size()
                    .component_mul(&primes.map(|prime| (prime.sqrt() * index as f64).fract()))
        };
        let ray =
            |index| [end(index, Vec3::new(2.0, 3.0, 5.0)), end(index, Vec3::new(7.0, 11.0, 13.0))];
        let (rays, triangles) =
            ((first..first + self.count).map(ray).collect(), [mesh.triangle_count(), 0]);
        let description = format!("{} rays through {}", self.count, self.mesh.name);
        Ok(MadeScene { triangles, ..MadeScene::new(RayScene { mesh, rays }, description) })
    }

    fn hard_cases(_: u64) -> Vec<Case> {
        let (o, x, y, z) = (Vec3::zeros(), Vec3::x(), Vec3::y(), Vec3::z());
        let mesh = Arc::new(Mesh::from_triangles(&[[o, x, y]]).expect("it is a triangle"));
        let case = |name, rays| Case::new(name, RayScene { mesh: mesh.clone(), rays });
        vec![
            case(
                "rays that touch a corner or an edge",
                vec![[z, o], [x + z, x - z], [(x + y) / 2.0 + z, (x + y) / 2.0]],
            ),
            case("rays in the triangle's plane", vec![[-x, 2.0 * x], [-x - y, x - y]]),
            case("rays of no length", vec![[y, y], [z, z]]),
        ]
    }
}
