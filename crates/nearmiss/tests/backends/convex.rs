//! Convex shapes: separations that are known, and what tells each method from a look-alike.

use std::f64::consts::{PI, SQRT_2};

use nearmiss::ConvexScene;
use nearmiss::problem::SceneData;
use nearmiss_core::{Query, Scene, SceneKind, Value};
use nearmiss_geometry::convex::{Convex, Curved, Separation};
use nearmiss_geometry::{Pose, Vec3};
use nearmiss_oracle::ConvexOracle;

use crate::Named;
use crate::fixtures::{answers, build, hits, total, word};

pub(crate) const TESTS: &[Named] = named![
    known_separations_are_found,
    coplanar_faces_are_merged,
    vertices_that_are_all_but_the_same_stop_no_walk,
    the_distance_of_gjk_falls_to_the_truth_from_above,
    the_sign_is_exact_one_rounding_from_contact,
    every_form_of_gjk_comes_within_its_tolerance,
    momentum_takes_fewer_iterations_on_close_ellipsoids,
    the_depth_of_epa_rises_to_the_truth_from_below,
    mpr_has_the_sign_but_not_the_least_depth,
    the_gauss_map_changes_no_depth,
    v_clip_finds_the_distance_in_few_steps_on_a_slow_path,
    a_wrong_sign_normal_or_point_is_scored,
];

fn cuboid(x: f64, y: f64, z: f64) -> Convex {
    Convex::cuboid(Vec3::new(x, y, z)).unwrap()
}

fn hull(points: &[[f64; 3]]) -> Convex {
    Convex::hull(points.iter().map(|&point| point.into()).collect()).unwrap()
}

fn lattice() -> Convex {
    hull(&Vec::from_iter(
        (0..8000).map(|i| [i % 20, i / 20 % 20, i / 400].map(|it| f64::from(it) - 9.5)),
    ))
}

fn at(x: f64, y: f64, z: f64) -> Pose {
    Pose::IDENTITY.shifted(&Vec3::new(x, y, z))
}

/// Points in a spiral on an ellipsoid.
fn egg(vertices: usize) -> Convex {
    let point = |index: usize| {
        let (z, angle) = ((2 * index + 1) as f64 / vertices as f64 - 1.0, 2.399_963 * index as f64);
        [angle.cos() * (1.0 - z * z).sqrt(), 0.8 * angle.sin() * (1.0 - z * z).sqrt(), 0.6 * z]
    };
    hull(&Vec::from_iter((0..vertices).map(point)))
}

/// B tumbles around a copy of itself, at the distance from its centre that `way` gives.
fn tumbling(shape: Convex, pace: f64, way: impl Fn(f64) -> f64) -> ConvexScene {
    let pose = |step: u32| {
        let t = 1.0 + pace * f64::from(step);
        let side = Vec3::new(t.cos(), (1.3 * t).sin(), (0.7 * t).cos()).normalize();
        Pose::new(side * way(t), [(0.9 * t).sin(), t.cos(), (1.7 * t).sin(), 0.5]).unwrap()
    };
    ConvexScene::new(shape.clone(), shape, (0..60).map(pose).collect())
}

/// About half of the poses overlap.
pub(crate) fn polytopes(vertices: usize) -> Scene {
    tumbling(egg(vertices), 1.0, |t| 1.5 + 0.5 * (5.0 * t).sin()).into_scene()
}

/// What a pass holds of its scene.
pub(crate) fn memory_bytes(scene: &Scene) -> usize {
    let mut held = None;
    allocation_counter::measure(|| held = ConvexScene::of(scene)).bytes_current as usize
}

fn said(name: &str, values: &[(&str, Value)], scene: &Scene) -> Vec<f64> {
    answers(name, values, Query::Separation, scene)
        .decode::<Separation>()
        .iter()
        .map(|it| it.distance)
        .collect()
}

fn truths(scene: &Scene) -> Vec<f64> {
    let scene = ConvexScene::of(scene).unwrap();
    let oracle = ConvexOracle::new(scene.pair());
    scene.poses.iter().map(|pose| oracle.separation(pose).gap).collect()
}

fn iterations(name: &str, values: &[(&str, Value)], scene: &Scene) -> u64 {
    total(&mut *build(name, values, Query::Separation, scene)).iterations
}

fn known_separations_are_found() {
    let (cube, e, tiny) = (cuboid(1.0, 1.0, 1.0), 2_f64.powi(-10), 2_f64.powi(-30));
    let sphere = |radius| Convex::Curved(Curved::Sphere(radius));
    let capsule = Convex::Curved(Curved::Capsule { radius: 0.25, length: 2.0 });
    let cylinder = |radius, length| Convex::Curved(Curved::Cylinder { radius, length });
    let square = hull(&[[0.0; 3], [4.0, 0.0, 0.0], [4.0, 4.0, 0.0], [0.0, 4.0, 0.0]]);
    let eighth = |axis: Vec3| axis.push(1.0 / (PI / 8.0).tan()).into();
    let turned = Pose::new(Vec3::zeros(), eighth(Vec3::z())).unwrap();
    let diamond = Convex::hull(
        cuboid(2.0, 2.0, 2.0)
            .polytope()
            .unwrap()
            .vertices()
            .iter()
            .map(|it| turned.apply(it))
            .collect(),
    )
    .unwrap();
    let crossed = |apart| Pose::new(Vec3::x() * apart, eighth(Vec3::y())).unwrap();
    let (any, x, z) = (None, Some(Vec3::x()), Some(Vec3::z()));
    for (a, b, pose, expected, normal) in [
        (&cube, &cube, at(0.0, 0.0, 0.0), -1.0, any),
        (&sphere(1.0), &sphere(0.5), at(0.0, 0.0, 0.0), -1.5, any),
        (&cube, &cube, at(1.0, 0.0, 0.0), 0.0, any),
        (&cube, &cube, at(1.0 + tiny, 0.0, 0.0), tiny, x),
        (&cube, &cube, at(1.0 - tiny, 0.0, 0.0), -tiny, x),
        (&cuboid(1048576.0, 1048576.0, 1.0), &cube, at(3.0, 5.0, 1.0 - e), -e, z),
        (&capsule, &capsule, at(0.375, 0.0, 0.5), -0.125, x),
        (&cuboid(4.0, 4.0, 1.0), &cylinder(0.5, 1.0), at(0.25, 0.0, 1.0 - e), -e, z),
        (&cylinder(0.5, 2.0), &cylinder(0.25, 1.0), at(e * e, 0.0, 0.0), e * e - 0.75, any),
        (&cylinder(0.5, 2.0), &cylinder(0.25, 1.0), at(0.0, 0.0, 0.75 + e * e), e * e - 0.75, z),
        (&cuboid(4.0, 4.0, 1.0), &cube, at(1.5, 0.0, 0.875), -0.125, z),
        (&diamond, &cuboid(2.0, 2.0, 2.0), crossed(2.9), 2.9 - 2.0 * SQRT_2, x),
        (&diamond, &cuboid(2.0, 2.0, 2.0), crossed(2.8), 2.8 - 2.0 * SQRT_2, x),
        (&lattice(), &cube, at(3.0, 0.0, 10.25), 0.25, z),
        (&square, &hull(&[[1.0, 1.0, 0.0]]), Pose::IDENTITY, 0.0, any),
        (&square, &hull(&[[1.0, 1.0, 2.0]]), Pose::IDENTITY, 2.0, z),
        (&square, &hull(&[[7.0, 8.0, 0.0]]), Pose::IDENTITY, 5.0, any),
    ] {
        let scene = ConvexScene::new(a.clone(), b.clone(), vec![pose]).into_scene();
        let found: Separation = answers("wide", &[], Query::Separation, &scene).decode()[0];
        assert!((found.distance - expected).abs() < 1e-10, "{found:?} for {expected}");
        assert!(
            (found.normal - normal.unwrap_or(found.normal.normalize())).norm() < 1e-9,
            "{found:?}"
        );
        assert_eq!(hits("wide", &[], Query::Overlap, &scene), [expected <= 0.0], "{expected}");
        // The others are held to their tolerance, and to what their method can tell.
        for name in ["gjk", "mpr", "sat", "v-clip"] {
            let backend = nearmiss::registry().get(name).unwrap().with_defaults();
            let Ok(mut built) = backend.build(Query::Separation, &scene, 1) else { continue };
            let said = built.answers().unwrap().decode::<Separation>()[0].distance;
            let is_right = match name {
                // EPA comes slowly to the depth of round shapes that tie in many directions.
                "gjk" if b.polytope().is_err() => {
                    (-1e-5..0.04 * expected.abs()).contains(&(said - expected))
                }
                "gjk" => (said - expected).abs() < 1e-5,
                "mpr" => said < expected + 1e-5 && (expected < 1e-5 || said > 0.0),
                "sat" => (said - expected).abs() < 1e-9,
                _ => (said - expected.max(0.0)).abs() < 1e-9,
            };
            assert!(is_right, "{name}: {said} for {expected}");
        }
        let [low, high] = ConvexOracle::new([a, b]).separation(&pose).bounds;
        assert!(
            low <= expected && expected <= high && high - low < 1e-3,
            "{low} to {high} for {expected}"
        );
    }
}

fn vertices_that_are_all_but_the_same_stop_no_walk() {
    let corners = [[0.0, 0.0], [1.0, 0.0], [0.7, 1.0], [-0.6, 1.0], [-0.9, 0.4]];
    let ring = |z: f64| corners.map(|[x, y]| [x, y, z]);
    let scene = tumbling(
        hull(&[ring(0.0), ring(1.0), ring(-3e-17).map(|[x, y, z]| [x, y - 2e-16 * y, z])].concat()),
        1.0,
        |t| 2.2 + (5.0 * t).sin(),
    );
    let (scene, cases) = (scene.into_scene(), [("gjk", f64::NEG_INFINITY), ("v-clip", 0.0)]);
    for (name, least) in cases {
        let errors = said(name, &[], &scene)
            .into_iter()
            .zip(truths(&scene))
            .map(|(said, is)| (said - is.max(least)).abs());
        assert!(errors.fold(0.0, f64::max) < 1e-5, "{name}");
    }
}

fn the_distance_of_gjk_falls_to_the_truth_from_above() {
    let scene = tumbling(egg(300), 1.0, |_| 2.1).into_scene();
    let (truths, mut last) = (truths(&scene), vec![f64::INFINITY; 60]);
    for steps in 1..=24 {
        let now = said("gjk", &[("max_iterations", Value::Integer(steps))], &scene);
        assert!(
            (0..60).all(|it| truths[it] - 1e-12 <= now[it] && now[it] <= last[it] + 1e-12),
            "{steps}"
        );
        last = now;
    }
    assert!((0..60).all(|it| last[it] - truths[it] < 1e-5));
}

fn coplanar_faces_are_merged() {
    let counts = |shape: Convex| {
        shape
            .polytope()
            .map(|it| [it.vertices().len(), it.edges().len(), it.faces().len()])
            .unwrap()
    };
    let shapes = [
        lattice(),
        cuboid(1.0, 1.0, 0.0),
        hull(&[[0.0; 3], [1.0; 3], [2.0; 3]]),
        hull(&[[1.0; 3]; 2]),
    ];
    assert_eq!(shapes.map(counts), [[8, 12, 6], [4, 4, 2], [2, 0, 0], [1, 0, 0]]);
}

fn the_sign_is_exact_one_rounding_from_contact() {
    let (floor, ceiling) = (
        hull(&[[-1.0, -1.0, 0.0], [3.0, 0.0, 0.0], [0.0, 2.0, 0.0], [0.0, 0.0, -1.0]]),
        hull(&[[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]),
    );
    let scene = ConvexScene::new(
        floor,
        ceiling,
        [5e-324, 1e-30, 0.0, -1e-30].map(|z| at(0.1, 0.2, z)).into(),
    )
    .into_scene();
    assert_eq!(hits("wide", &[], Query::Overlap, &scene), [false, false, true, true]);
    assert_eq!(
        said("wide", &[], &scene).iter().map(|&it| it <= 0.0).collect::<Vec<_>>(),
        [false, false, true, true]
    );
}

fn every_form_of_gjk_comes_within_its_tolerance() {
    let scene = polytopes(80);
    let truths = truths(&scene);
    for variant in ["plain", "polyak", "nesterov"] {
        for (solver, support) in
            [("voronoi", "climb"), ("johnson", "scan"), ("signed-volumes", "climb")]
        {
            let values =
                [("variant", word(variant)), ("solver", word(solver)), ("support", word(support))];
            let errors = said("gjk", &values, &scene)
                .into_iter()
                .zip(&truths)
                .map(|(said, truth)| said - truth);
            // Both its distance and its depth err towards further apart.
            assert!(errors.into_iter().all(|error| (-1e-12..3e-6).contains(&error)), "{values:?}");
            assert_eq!(
                hits("gjk", &values, Query::Overlap, &scene),
                Vec::from_iter(truths.iter().map(|&it| it <= 0.0))
            );
        }
    }
}

fn momentum_takes_fewer_iterations_on_close_ellipsoids() {
    let mut scene =
        tumbling(Convex::Curved(Curved::Ellipsoid(Vec3::new(1.0, 0.7, 0.4))), 1.0, |_| 3.0);
    let shapes = scene.shapes.clone();
    let oracle = ConvexOracle::new([&shapes[0], &shapes[1]]);
    for pose in &mut scene.poses {
        let found = oracle.separation(pose);
        *pose = pose.shifted(&(found.normal * (0.01 - found.gap)));
    }
    let scene = scene.into_scene();
    let [plain, polyak, nesterov] = ["plain", "polyak", "nesterov"]
        .map(|variant| iterations("gjk", &[("variant", word(variant))], &scene));
    assert!(polyak < plain && nesterov < plain, "{plain} {polyak} {nesterov}");
}

fn the_depth_of_epa_rises_to_the_truth_from_below() {
    let scene = tumbling(egg(500), 1.0, |_| 0.5).into_scene();
    let [few, more, all] =
        [12, 24, 1000].map(|most| said("gjk", &[("max_iterations", Value::Integer(most))], &scene));
    for (sample, truth) in truths(&scene).into_iter().enumerate() {
        assert!(
            few[sample] >= more[sample] - 1e-12
                && more[sample] >= all[sample] - 1e-12
                && (all[sample] - truth).abs() < 3e-6
        );
    }
    assert!(few.iter().zip(&all).any(|(few, all)| few - all > 1e-3));
}

fn mpr_has_the_sign_but_not_the_least_depth() {
    let scene = polytopes(80);
    assert_eq!(hits("mpr", &[], Query::Overlap, &scene), hits("wide", &[], Query::Overlap, &scene));
    assert!(
        said("mpr", &[], &scene)
            .into_iter()
            .zip(truths(&scene))
            .all(|(said, truth)| said <= truth + 1e-12 && said * truth > 0.0)
    );
    let deep =
        ConvexScene::new(cuboid(8.0, 8.0, 1.0), cuboid(1.0, 1.0, 1.0), vec![at(3.0, 0.1, 0.25)])
            .into_scene();
    assert!(
        (said("mpr", &[], &deep)[0] + 1.5).abs() < 1e-9 && (truths(&deep)[0] + 0.75).abs() < 1e-9
    );
}

fn the_gauss_map_changes_no_depth() {
    let (scene, unpruned) = (polytopes(14), [("gauss_map", Value::Flag(false))]);
    for ((pruned, all), truth) in
        said("sat", &[], &scene).into_iter().zip(said("sat", &unpruned, &scene)).zip(truths(&scene))
    {
        let is_right = |said: f64| {
            if truth < 0.0 {
                (said - truth).abs() < 1e-12
            } else {
                0.0 < said && said < truth + 1e-12
            }
        };
        assert!(is_right(pruned) && is_right(all), "{pruned} and {all} for {truth}");
    }
    assert!(10 * iterations("sat", &[], &scene) < iterations("sat", &unpruned, &scene));
}

fn v_clip_finds_the_distance_in_few_steps_on_a_slow_path() {
    let scene = polytopes(80);
    for (said, truth) in said("v-clip", &[], &scene).into_iter().zip(truths(&scene)) {
        assert!((said - truth.max(0.0)).abs() < 1e-9, "{said} for {truth}");
    }
    for vertices in [50, 2000] {
        let mut path = tumbling(egg(vertices), 1e-3, |_| 2.2);
        path.sequence = true;
        let counters = build("v-clip", &[], Query::Separation, &path.into_scene()).counters();
        assert!(counters[1..].iter().map(|it| it.iterations).sum::<u64>() < 2 * 60, "{vertices}");
    }
}

fn a_wrong_sign_normal_or_point_is_scored() {
    let scene =
        ConvexScene::new(cuboid(1.0, 1.0, 1.0), cuboid(1.0, 1.0, 1.0), vec![at(1.0, 1.0, 0.0)])
            .into_scene();
    let question = nearmiss::registry().question(SceneKind::Convex, Query::Separation).unwrap();
    let faults = |distance, normal: Vec3, z| {
        let point = Vec3::new(0.5, 0.5, z);
        let answer = nearmiss::problem::AnswerList::of(&[Separation {
            distance,
            normal: normal.normalize(),
            on_a: point,
            on_b: point,
        }]);
        let verdict = question
            .judge(&scene, &answer, &question.truth(&scene, &|| ()).unwrap())
            .verdicts
            .remove(0);
        [verdict.false_negatives > 0, verdict.placement.wrong_normal, verdict.placement.wrong_point]
    };
    assert_eq!(
        [faults(0.0, Vec3::x(), 0.0), faults(0.0, Vec3::new(1.0, 2.0, 0.0), 0.4)],
        [[false; 3]; 2]
    );
    assert_eq!(faults(1e-20, Vec3::x(), 0.0), [true, false, false]);
    assert_eq!(faults(0.0, Vec3::new(1.0, 0.0, 0.1), 0.6), [false, true, true]);
}
