//! Scenes, and structures built on them.

use nearmiss_core::meshes::{AnimatedShape, Shape};
use nearmiss_core::problem::{AnswerList, QueryEntry};
use nearmiss_core::problems::crowd::CrowdRecipe;
use nearmiss_core::problems::moving::motions::Flights;
use nearmiss_core::problems::pair::poses::gap_poses;
use nearmiss_core::problems::primitives::FeaturePattern;
use nearmiss_core::{
    Built, Counters, MovingScene, PairScene, Params, PointsScene, Query, Scene, SceneKind,
    Settings, Unsupported, Value,
};
use nearmiss_geometry::moving::{Body, Pairing};
use nearmiss_geometry::{Animation, Mesh, Vec3};

fn settings(values: &[(&str, Value)]) -> Settings {
    values.iter().map(|(name, value)| (name.to_string(), value.clone())).collect()
}

pub(crate) fn word(text: &str) -> Value {
    Value::Text(text.into())
}

pub(crate) fn shape(name: &str, triangles: i64) -> Mesh {
    let settings = settings(&[("triangles", Value::Integer(triangles))]);
    Params::read(&settings, |params| Shape::new(name, params)).unwrap().0.unwrap().mesh(1).unwrap()
}

pub(crate) fn pair(triangles: i64) -> PairScene {
    let (a, b) = (shape("torus-knot", triangles), shape("blob", triangles));
    let poses = gap_poses(&a, &b, &[0.05, 0.001, -0.05], 8, 1, &|| ()).unwrap().poses;
    PairScene::new(a, b, poses)
}

pub(crate) fn animation(name: &str, triangles: i64) -> Animation {
    let settings =
        settings(&[("triangles", Value::Integer(triangles)), ("frames", Value::Integer(6))]);
    Params::read(&settings, |params| AnimatedShape::new(name, params))
        .unwrap()
        .0
        .unwrap()
        .animate(1)
        .unwrap()
}

pub(crate) fn crowd(bodies: i64, others: &[(&str, Value)]) -> Scene {
    let settings = settings(
        &[&[("bodies", Value::Integer(bodies)), ("frames", Value::Integer(6))], others].concat(),
    );
    Scene::Crowd(
        Params::read(&settings, CrowdRecipe::new).unwrap().0.simulate(1, &|| ()).unwrap().into(),
    )
}

/// Points within about 2% of the diagonal from a shape's surface.
pub(crate) fn points(name: &str, triangles: i64) -> Scene {
    let mesh = shape(name, triangles);
    let near = |step: u32| {
        let [a, b, c] = mesh.triangle(step % mesh.triangle_count() as u32);
        let away =
            Vec3::new(0.8192, 0.6710, 0.5497).map(|rate| (rate * f64::from(step)).fract() - 0.5);
        (a + b + c) / 3.0 + away * (0.023 * mesh.diagonal())
    };
    let points: Vec<Vec3> = (0..2000).map(near).collect();
    Scene::Points(PointsScene::new(mesh, points))
}

pub(crate) fn flights([a, b]: [Body; 2], values: &[(&str, Value)], speeds: &[f64]) -> Scene {
    let motions = Params::read(&settings(values), Flights::new)
        .unwrap()
        .0
        .make(&a, &b, speeds, 1)
        .unwrap()
        .motions;
    Scene::Moving(Box::new(MovingScene::new(a, b, motions)))
}

pub(crate) fn feature_pairs(pairing: Pairing, values: &[(&str, Value)]) -> Scene {
    Scene::Primitives(
        Params::read(&settings(values), FeaturePattern::new).unwrap().0.make(pairing, 1).into(),
    )
}

/// An ordinary scene of a kind.
pub(crate) fn scene_for(kind: SceneKind, size: i64) -> Scene {
    match kind {
        SceneKind::Convex => crate::convex::polytopes(size as usize / 20),
        SceneKind::Robot => crate::robots::arm("{layout: table, count: 20}", "{count: 20}"),
        SceneKind::Pair => Scene::Pair(pair(size)),
        SceneKind::Points => points("torus-knot", size),
        SceneKind::Deforming => Scene::Deforming(animation("rod", size).into()),
        SceneKind::Crowd => crowd(size, &[]),
        SceneKind::Moving => {
            flights([shape("torus-knot", size), shape("blob", size)].map(Body::mesh), &[], &[4.0])
        }
        SceneKind::Primitives => feature_pairs(Pairing::VertexFace, &[]),
        other => panic!("no scene of the kind {other:?}"),
    }
}

pub(crate) fn build(
    name: &str,
    values: &[(&str, Value)],
    query: Query,
    scene: &Scene,
) -> Box<dyn Built> {
    nearmiss::registry()
        .get(name)
        .unwrap()
        .configure(&settings(values))
        .unwrap()
        .build(query, scene, 1)
        .unwrap()
}

pub(crate) fn total(built: &mut dyn Built) -> Counters {
    let mut total = Counters::default();
    built.counters().into_iter().for_each(|counters| total += counters);
    total
}

pub(crate) fn question(query: Query) -> QueryEntry {
    nearmiss::registry().questions().find(|question| question.query() == query).unwrap()
}

pub(crate) fn kind_of(query: Query) -> SceneKind {
    question(query).kind()
}

pub(crate) fn try_truth(query: Query, scene: &Scene) -> Result<AnswerList, Unsupported> {
    question(query).truth(scene, &|| ())
}

pub(crate) fn truth(query: Query, scene: &Scene) -> AnswerList {
    try_truth(query, scene).unwrap()
}

pub(crate) fn answers(
    name: &str,
    values: &[(&str, Value)],
    query: Query,
    scene: &Scene,
) -> AnswerList {
    build(name, values, query, scene).answers().unwrap()
}

/// Decoded, for a query that is answered yes or no.
pub(crate) fn hits(name: &str, values: &[(&str, Value)], query: Query, scene: &Scene) -> Vec<bool> {
    answers(name, values, query, scene).decode()
}
