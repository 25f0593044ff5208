//! Meshes to test on, and short ways to ask about them.

use nearmiss_core::problem::{Answer, AnswerList, QueryEntry};
use nearmiss_core::{PairScene, PointsScene, Query, Registry, Scene, Unsupported};
use nearmiss_geometry::solid::Reading;
use nearmiss_geometry::{Mesh, Pose, Triangle, Vec3};
use proptest::array::{uniform3, uniform4};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// The least and the greatest coordinate on each axis.
pub(crate) type Cuboid = [[f64; 2]; 3];

pub(crate) const UNIT: Cuboid = [[0.0, 1.0]; 3];

pub(crate) fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

/// One of a box's six faces, as so many squares each way. The last is the top.
pub(crate) fn face(sides: &Cuboid, index: usize, cuts: u32) -> Vec<Triangle> {
    let (axis, end) = (index / 2, index % 2);
    let corner = |(i, j): (u32, u32)| {
        let steps = [[end as u32 * cuts, j, i], [end as u32 * cuts, i, j]][end];
        Vec3::from_fn(|k, _| match steps[(k + 3 - axis) % 3] {
            step if step == cuts => sides[k][1],
            step => sides[k][0] + (sides[k][1] - sides[k][0]) * f64::from(step) / f64::from(cuts),
        })
    };
    let halves =
        |(i, j)| [[(i, j), (i + 1, j), (i + 1, j + 1)], [(i, j), (i + 1, j + 1), (i, j + 1)]];
    (0..cuts * cuts)
        .flat_map(|square| halves((square / cuts, square % cuts)))
        .map(|it| it.map(corner))
        .collect()
}

pub(crate) fn fine(sides: &Cuboid, cuts: u32) -> Vec<Triangle> {
    (0..6).flat_map(|index| face(sides, index, cuts)).collect()
}

pub(crate) fn faces(sides: &Cuboid) -> Vec<Triangle> {
    fine(sides, 1)
}

/// The side of a prism along z, from 0 to 1, on a regular polygon.
pub(crate) fn tube(radius: f64, corners: u32) -> Vec<Triangle> {
    let at = |corner: u32, z: f64| {
        let (sin, cos) =
            (f64::from(corner % corners) * std::f64::consts::TAU / f64::from(corners)).sin_cos();
        Vec3::new(radius * cos, radius * sin, z)
    };
    let halves = |k| {
        [[at(k, 0.0), at(k + 1, 0.0), at(k + 1, 1.0)], [at(k, 0.0), at(k + 1, 1.0), at(k, 1.0)]]
    };
    (0..corners).flat_map(halves).collect()
}

/// A box whose corners are pushed out to a sphere.
pub(crate) fn ball(radius: f64, cuts: u32) -> Vec<Triangle> {
    fine(&[[-1.0, 1.0]; 3], cuts)
        .iter()
        .map(|it| it.map(|corner| corner.normalize() * radius))
        .collect()
}

pub(crate) fn reversed(triangles: Vec<Triangle>) -> Vec<Triangle> {
    triangles.into_iter().map(|[a, b, c]| [a, c, b]).collect()
}

pub(crate) fn posed(triangles: &[Triangle], pose: &Pose) -> Vec<Triangle> {
    triangles.iter().map(|triangle| pose.apply_triangle(triangle)).collect()
}

pub(crate) fn shift(x: f64, y: f64, z: f64) -> Pose {
    Pose::IDENTITY.shifted(&Vec3::new(x, y, z))
}

/// In line with no axis.
pub(crate) fn askew() -> Pose {
    Pose::new(Vec3::new(0.3, -0.7, 0.2), [0.1, 0.5, 0.3, 0.8]).unwrap()
}

pub(crate) fn point(reach: f64) -> impl Strategy<Value = Vec3> + Clone {
    uniform3(-reach..reach).prop_map(Vec3::from)
}

pub(crate) fn any_pose(reach: f64) -> impl Strategy<Value = Pose> {
    (point(reach), uniform4(-1.0..1.0)).prop_map(|(shift, turn)| Pose::new(shift, turn).unwrap())
}

/// One to three boxes on a lattice, which overlap, abut and coincide.
pub(crate) fn cuboids() -> impl Strategy<Value = Vec<Cuboid>> {
    let side =
        (0..3, 1..4).prop_map(|(low, length): (i32, i32)| [low, low + length].map(f64::from));
    proptest::collection::vec(uniform3(side), 1..4)
}

pub(crate) fn mesh(triangles: &[Triangle]) -> Mesh {
    Mesh::from_triangles(triangles).unwrap()
}

pub(crate) fn pair(a: &[Triangle], b: &[Triangle], pose: Pose) -> Scene {
    Scene::Pair(PairScene::new(mesh(a), mesh(b), [pose]))
}

pub(crate) fn question(query: Query) -> QueryEntry {
    let mut registry = Registry::default();
    nearmiss_core::problems::register(&mut registry);
    registry.questions().find(|question| question.query() == query).unwrap()
}

pub(crate) fn truth(scene: &Scene, query: Query) -> Result<AnswerList, Unsupported> {
    question(query).truth(scene, &|| ())
}

pub(crate) fn ask<A: Answer>(a: &[Triangle], b: &[Triangle], pose: Pose, query: Query) -> A {
    truth(&pair(a, b, pose), query).unwrap().decode().remove(0)
}

pub(crate) fn signed_distances(solid: &[Triangle], points: &[Vec3]) -> Vec<f64> {
    let scene = Scene::Points(PointsScene::new(mesh(solid), points));
    truth(&scene, Query::SignedDistance)
        .unwrap()
        .decode::<Reading>()
        .iter()
        .map(|reading| reading.value)
        .collect()
}
