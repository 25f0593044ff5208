//! What tells each continuous method from a look-alike.

use std::f64::consts::PI;

use nearmiss_core::problems::moving::Bracket;
use nearmiss_core::{Guarantee, Impact, MovingScene, Query, Scene, Settings, Touch, Value};
use nearmiss_geometry::moving::{Body, Motion, Pairing, Primitive, Rounded};
use nearmiss_geometry::volume::Obb;
use nearmiss_geometry::{Pose, Vec3};

use crate::Named;
use crate::fixtures::{
    animation, answers, build, feature_pairs, flights, hits, shape, total, truth, word,
};

pub(crate) const TESTS: &[Named] = named![
    a_spinning_rod_hits_a_thin_post_no_later_than_it_does,
    stepping_tunnels_more_as_speed_grows_and_sweeping_never,
    a_box_that_starts_on_a_floor_gets_its_normal,
    bisection_and_substeps_shrink_the_error_in_time,
    stepped_takes_its_promise_from_its_inner_backend,
    advancement_ends_when_sliding_at_a_tiny_gap,
    advancement_uses_the_direction_of_approach,
    the_time_of_a_sweep_does_not_depend_on_the_size_of_the_floor,
    the_cubic_misses_in_one_plane_and_inclusion_does_not,
    a_smaller_tolerance_or_more_iterations_give_fewer_false_hits,
    both_solvers_find_the_impacts_of_an_ordinary_mesh,
];

fn one_motion(a: Body, b: Body, start: Vec3, velocity: Vec3, spin: Vec3) -> Scene {
    let motion =
        Motion::new(Pose::IDENTITY.with_translation(start).unwrap(), velocity, spin).unwrap();
    Scene::Moving(Box::new(MovingScene::new(a, b, [motion])))
}

fn block(half: [f64; 3]) -> Body {
    Body::of(Primitive::Box(Obb::new(half.into(), &Pose::IDENTITY))).unwrap()
}

fn a_box_that_starts_on_a_floor_gets_its_normal() {
    let floor = Body::mesh(
        shape("box", 768).map_vertices(|p| Vec3::new(4.0 * p.x, 4.0 * p.y, p.z - 0.5)).unwrap(),
    );
    let starts =
        [[0.0, 0.0, 0.5], [0.25, -0.75, 0.5], [2.0, 0.5, 0.5], [0.3, 0.1, 0.499], [0.5, 0.0, 0.75]];
    for body in [block([0.5; 3]), Body::mesh(shape("box", 200))] {
        for (start, velocity) in
            starts.into_iter().flat_map(|start| [-1.0, 0.0, 1.0].map(|x| (start, [x, 0.0, -0.5])))
        {
            let scene = one_motion(
                floor.clone(),
                body.clone(),
                start.into(),
                velocity.into(),
                Vec3::zeros(),
            );
            let touch = answers("swept", &[], Query::FirstContact, &scene)
                .decode::<Option<Touch>>()[0]
                .unwrap();
            assert!(
                (touch.normal.unwrap() + Vec3::z()).norm() < 1e-12,
                "{start:?} {velocity:?}: {touch:?}"
            );
        }
    }
}

fn true_times(scene: &Scene) -> Vec<f64> {
    truth(Query::FirstContact, scene)
        .decode()
        .into_iter()
        .map(|Bracket([_, latest])| latest)
        .collect()
}

fn said(name: &str, values: &[(&str, Value)], scene: &Scene) -> Vec<f64> {
    let touches = answers(name, values, Query::FirstContact, scene).decode::<Option<Touch>>();
    touches.into_iter().map(|touch| touch.map_or(f64::INFINITY, |touch| touch.time)).collect()
}

fn a_spinning_rod_hits_a_thin_post_no_later_than_it_does() {
    let capsule = |ends| Body::of(Primitive::Rounded(Rounded::capsule(ends, 0.005))).unwrap();
    let (post, rod) = (
        capsule([Vec3::new(0.0, 0.8, -1.0), Vec3::new(0.0, 0.8, 1.0)]),
        capsule([Vec3::zeros(), Vec3::x()]),
    );
    let scene = one_motion(post, rod, Vec3::zeros(), Vec3::zeros(), Vec3::z() * PI);
    let analytic = (0.01_f64 / 0.8).acos() / PI;
    assert!((true_times(&scene)[0] - analytic).abs() < 1e-11);
    assert!((analytic - 1e-4..=analytic).contains(&said("advancement", &[], &scene)[0]));
    assert_eq!(said("stepped", &[("steps", Value::Integer(7))], &scene), [f64::INFINITY]);
}

fn stepping_tunnels_more_as_speed_grows_and_sweeping_never() {
    let missed = |name: &str, speed: f64| {
        let scene = flights(
            [block([1.0, 1.0, 0.001]), block([0.02; 3])],
            &[("pattern", word("bullet"))],
            &[speed],
        );
        let both = said(name, &[], &scene).into_iter().zip(true_times(&scene));
        both.filter(|(said, is)| said.is_infinite() && is.is_finite()).count()
    };
    let stepped = [2.0, 30.0, 500.0].map(|speed| missed("stepped", speed));
    assert!(stepped[0] <= 2 && stepped[1] > 20 && stepped[2] > stepped[1], "{stepped:?}");
    assert_eq!(["swept", "advancement"].map(|name| missed(name, 500.0)), [0, 0]);
}

fn bisection_and_substeps_shrink_the_error_in_time() {
    let bodies = [shape("blob", 300), shape("box", 12)].map(Body::mesh);
    let scene = flights(bodies, &[("spin", Value::Number(2.0))], &[2.0]);
    let truth = true_times(&scene);
    let median_error = |name: &str, parameter: &str, value: i64| {
        let errors =
            said(name, &[(parameter, Value::Integer(value))], &scene).into_iter().zip(&truth);
        let mut errors: Vec<f64> =
            errors.map(|(said, is)| (said - is).abs()).filter(|error| error.is_finite()).collect();
        errors.sort_by(f64::total_cmp);
        errors[errors.len() / 2]
    };
    assert!(
        median_error("stepped", "bisections", 10)
            < median_error("stepped", "bisections", 0) / 300.0
    );
    let gain = median_error("swept", "substeps", 8) / median_error("swept", "substeps", 128);
    assert!((8.0..40.0).contains(&gain), "{gain}");
}

fn stepped_takes_its_promise_from_its_inner_backend() {
    let with = |name: &str, settings: Settings| {
        let backend =
            Settings::from([("backend".into(), Value::Backend(Box::new((name.into(), settings))))]);
        nearmiss::registry().get("stepped").unwrap().configure(&backend)
    };
    let promise = |name| with(name, Settings::new()).unwrap().guarantee(Query::FirstContact, None);
    assert_eq!([promise("kdop"), promise("ldi")], [Guarantee::Sound, Guarantee::Approximate]);
    let scene = flights([shape("blob", 300), shape("torus", 300)].map(Body::mesh), &[], &[3.0]);
    let run = |k| {
        let backend = with("kdop", Settings::from([("k".into(), Value::Integer(k))])).unwrap();
        let mut built = backend.build(Query::FirstContact, &scene, 1).unwrap();
        (built.answers().unwrap(), total(&mut *built).volume_tests)
    };
    let (loose, tight) = (run(6), run(26));
    assert!(
        loose.0 == tight.0
            && loose.0 == answers("stepped", &[], Query::FirstContact, &scene)
            && loose.1 > tight.1
    );
    assert!(
        with("swept", Settings::new())
            .err()
            .unwrap()
            .message
            .contains("no backend of this program that answers intersect")
    );
}

fn advancement_ends_when_sliding_at_a_tiny_gap() {
    let start = Vec3::new(-3.0, 1.0 + 0.5_f64.powi(30), 0.0);
    let scene = one_motion(block([0.5; 3]), block([0.5; 3]), start, Vec3::x() * 8.0, Vec3::zeros());
    let exact = ("tolerance", Value::Number(0.0));
    assert!((0.249..=0.25).contains(&said("advancement", &[], &scene)[0]));
    assert_eq!(said("advancement", std::slice::from_ref(&exact), &scene), [f64::INFINITY]);
    assert!(
        (0.249..0.251)
            .contains(&said("advancement", &[exact, ("slabs", Value::Flag(false))], &scene)[0])
    );
}

fn the_time_of_a_sweep_does_not_depend_on_the_size_of_the_floor() {
    for half in [4.0, 4096.0, 1_048_576.0] {
        for floor in [block([half, 0.5, half]), Body::mesh(block([half, 0.5, half]).core().clone())]
        {
            let scene = one_motion(
                floor,
                block([0.5; 3]),
                Vec3::new(0.75, 4.0, 1.0),
                Vec3::y() * -8.0,
                Vec3::zeros(),
            );
            assert!((said("swept", &[], &scene)[0] - 0.375).abs() < 1e-14, "{half}");
        }
    }
}

fn advancement_uses_the_direction_of_approach() {
    let scene = flights(
        [shape("sphere", 200), shape("box", 12)].map(Body::mesh),
        &[("pattern", word("grazing"))],
        &[4.0],
    );
    let work = |slabs| {
        total(&mut *build(
            "advancement",
            &[("slabs", Value::Flag(slabs))],
            Query::FirstContact,
            &scene,
        ))
    };
    assert!(work(true).volume_tests * 4 < work(false).volume_tests);
}

/// The misses and the false hits.
fn errors(name: &str, values: &[(&str, Value)], pairing: Pairing, scene: &Scene) -> [usize; 2] {
    let (answers, truth) =
        (hits(name, values, pairing.into(), scene), truth(pairing.into(), scene).decode::<bool>());
    [true, false].map(|is| {
        answers.iter().zip(&truth).filter(|&(said, truth)| said != truth && *truth == is).count()
    })
}

fn the_cubic_misses_in_one_plane_and_inclusion_does_not() {
    for pairing in [Pairing::VertexFace, Pairing::EdgeEdge] {
        let [random, flat] = ["random", "coplanar"]
            .map(|pattern| feature_pairs(pairing, &[("pattern", word(pattern))]));
        assert_eq!(errors("ccd-cubic", &[], pairing, &random), [0, 0]);
        assert!(errors("ccd-cubic", &[], pairing, &flat)[0] > 50);
        assert_eq!(
            [&random, &flat].map(|scene| errors("ccd-inclusion", &[], pairing, scene)),
            [[0, 0]; 2]
        );
    }
}

fn a_smaller_tolerance_or_more_iterations_give_fewer_false_hits() {
    let scene = feature_pairs(
        Pairing::EdgeEdge,
        &[("pattern", word("grazing")), ("count", Value::Integer(300))],
    );
    let with = |name, value| {
        errors("ccd-inclusion", &[(name, Value::Number(value))], Pairing::EdgeEdge, &scene)
    };
    let by_tolerance = [1e-2, 1e-12].map(|tolerance| with("tolerance", tolerance));
    assert!(matches!(by_tolerance, [[0, 20..=300], [0, 0]]), "{by_tolerance:?}");
    assert!(matches!(with("iterations", 2.0), [0, 20..=300]));
}

fn both_solvers_find_the_impacts_of_an_ordinary_mesh() {
    let scene = Scene::Deforming(animation("rod", 600).into());
    let truth = truth(Query::Impacts, &scene);
    assert!(truth.decode::<Vec<Impact>>().iter().any(|impacts| impacts.len() > 50));
    for name in ["ccd-cubic", "ccd-inclusion"] {
        let answers = build(name, &[("tolerance", Value::Number(1e-10))], Query::Impacts, &scene)
            .answers()
            .unwrap();
        assert!(answers == truth, "{name}");
    }
}
