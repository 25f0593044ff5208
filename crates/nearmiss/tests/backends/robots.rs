//! What tells each method on robots from a look-alike.

use std::sync::Arc;

use nearmiss_collide::kernels::robot::{Robot, Workspace};
use nearmiss_core::problem::{Fields, Files, Making, SceneData};
use nearmiss_core::problems::robot::{Collision, RobotScene};
use nearmiss_core::yaml::Source;
use nearmiss_core::yaml::text::{self, Size};
use nearmiss_core::{NoProbe, Query, Scene, SceneKind, Value};
use nearmiss_geometry::robot::{Clearance, Other};
use nearmiss_geometry::{Pose, Vec3};

use crate::Named;
use crate::fixtures::{answers, build, total, word};

pub(crate) const TESTS: &[Named] = named![
    steps_miss_the_thin_plate_that_the_certified_methods_find,
    a_finer_resolution_takes_more_steps,
    more_spheres_give_fewer_false_hits,
    a_best_fit_trades_false_hits_for_misses,
    padding_takes_its_length_off_every_clearance,
    links_asks_its_narrow_backend,
    wide_needs_few_pieces_for_an_edge,
    the_work_of_wide_grows_far_slower_than_the_obstacles,
    obstacles_can_be_moved_and_removed,
];

fn made(keys: &str) -> Scene {
    let registry = nearmiss::registry();
    let problem = registry.problems().iter().find(|it| it.kind == SceneKind::Robot).unwrap();
    let source = Arc::new(Source { text: keys.into(), ..Source::default() });
    let node = text::parse(&source, &mut { Size::EXPERIMENT }).unwrap();
    let recipe =
        (problem.read)(&Fields::of(&node, &(problem.keys)()).unwrap(), &mut Files::default());
    recipe
        .unwrap()
        .make(Making { seed: 1, group: "", most: usize::MAX, done: &|| () })
        .unwrap()
        .scene
}

pub(crate) fn arm(obstacles: &str, configurations: &str) -> Scene {
    made(&format!(
        "{{robot: {{shape: arm, triangles: 200}}, obstacles: {obstacles}, configurations: \
         {configurations}, edges: {{length: 1, count: 10}}}}"
    ))
}

pub(crate) fn memory_bytes(scene: &Scene) -> usize {
    let mut held = None;
    allocation_counter::measure(|| held = RobotScene::of(scene)).bytes_current as usize
}

fn hits(name: &str, values: &[(&str, Value)], query: Query, scene: &Scene) -> Vec<bool> {
    answers(name, values, query, scene).decode::<Collision>().iter().map(|it| it.is_hit).collect()
}

/// The misses and the false hits of some proxies.
fn errors(values: &[(&str, Value)], scene: &Scene) -> [usize; 2] {
    let (said, is) = (
        hits("proxies", values, Query::Collides, scene),
        hits("wide", &[], Query::Collides, scene),
    );
    [true, false]
        .map(|kind| said.iter().zip(&is).filter(|&(&said, &is)| is == kind && said != is).count())
}

fn plate() -> Scene {
    let registry = nearmiss::registry();
    let problem = registry.problems().iter().find(|it| it.kind == SceneKind::Robot).unwrap();
    (problem.hard_cases)(1)
        .into_iter()
        .find(|case| case.name == "a plate 0.001 thick")
        .unwrap()
        .scene
}

fn steps_miss_the_thin_plate_that_the_certified_methods_find() {
    let scene = plate();
    let first = |name, values: &[_]| hits(name, values, Query::PathCollides, &scene)[0];
    assert!(!first("stepped", &[("resolution", Value::Number(1.0 / 32.0))]));
    assert!(first("stepped", &[("steps", Value::Integer(200))]));
    assert!(first("advancement", &[]) && first("wide", &[]));
}

fn a_finer_resolution_takes_more_steps() {
    let scene = arm("[]", "{count: 1}");
    let steps = |resolution| {
        let mut built = build(
            "stepped",
            &[("resolution", Value::Number(resolution))],
            Query::PathCollides,
            &scene,
        );
        built.counters().iter().map(|it| it.iterations).max().unwrap()
    };
    assert_eq!([0.3, 0.03].map(steps), [5, 35]);
}

fn more_spheres_give_fewer_false_hits() {
    let scene = arm("{layout: shelf}", "{count: 400}");
    let [few, many] = [2, 40].map(|count| errors(&[("spheres", Value::Integer(count))], &scene));
    assert!(few[0] + many[0] == 0 && 2 * many[1] < few[1], "{few:?} {many:?}");
}

fn a_best_fit_trades_false_hits_for_misses() {
    let scene = arm("{layout: shelf}", "{gaps: [0.002, -0.002], count: 30}");
    for shape in ["spheres", "hulls", "boxes", "capsules"] {
        let [around, best] = ["enclosing", "best"]
            .map(|fit| errors(&[("shape", word(shape)), ("fit", word(fit))], &scene));
        assert!(
            around[0] == 0 && best[0] > 0 && best[1] < around[1],
            "{shape}: {around:?} {best:?}"
        );
    }
}

fn padding_takes_its_length_off_every_clearance() {
    let scene = arm("{layout: cage}", "{count: 100}");
    let padding = 0.001 * RobotScene::of(&scene).unwrap().cell.robot.diagonal();
    for shape in ["spheres", "hulls"] {
        let [bare, padded] = [0.0, 0.001].map(|padding| {
            let values = [
                ("shape", word(shape)),
                ("spheres", Value::Integer(30)),
                ("padding", Value::Number(padding)),
            ];
            answers("proxies", &values, Query::Clearance, &scene).decode::<Clearance>()
        });
        let same = bare
            .iter()
            .zip(&padded)
            .filter(|(bare, padded)| bare.between == padded.between && padded.distance > 0.0);
        let strays = same.map(|(bare, padded)| {
            let links =
                if matches!(bare.between.unwrap().other, Other::Link(_)) { 2.0 } else { 1.0 };
            (bare.distance - padded.distance - links * padding).abs()
        });
        assert!(strays.reduce(f64::max).unwrap() < 1e-5, "{shape}");
    }
}

fn links_asks_its_narrow_backend() {
    let scene = arm("{layout: shelf, count: 0}", "{gaps: [0.001], count: 10}");
    let triangles = |narrow| {
        total(&mut *build("links", &[("narrow", word(narrow))], Query::Collides, &scene))
            .triangle_tests
    };
    assert!(triangles("brute") > 10 * triangles("obb"));
    assert!(hits("links", &[("narrow", word("voxel"))], Query::Collides, &scene).contains(&true));
}

fn wide_needs_few_pieces_for_an_edge() {
    let scene = arm("{layout: shelf}", "{count: 1}");
    let [wide, advancement] = ["wide", "advancement"]
        .map(|it| total(&mut *build(it, &[], Query::PathCollides, &scene)).iterations);
    assert!(wide < 32 * 10 && wide < advancement, "{wide} {advancement}");
}

fn the_work_of_wide_grows_far_slower_than_the_obstacles() {
    for layout in ["clutter", "cloud"] {
        let [few, many] = [50, 5000].map(|count| {
            let scene = arm(&format!("{{layout: {layout}, count: {count}}}"), "{count: 200}");
            total(&mut *build("wide", &[], Query::Collides, &scene)).volume_tests
        });
        assert!(many < 5 * few, "{layout}: {few} {many}");
    }
}

fn obstacles_can_be_moved_and_removed() {
    let scene =
        RobotScene::of(&arm("{shape: box, size: [0.1, 0.1, 0.1], at: [0, 0, 0.6]}", "{count: 1}"))
            .unwrap();
    let (mut robot, mut workspace) = (Robot::new(&scene.cell.robot), Workspace::default());
    let mut hit = |robot: &Robot| {
        workspace
            .collides(robot, &[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.03], &mut NoProbe)
            .map(|it| it.other)
    };
    let [first, second] = [0; 2].map(|_| robot.add(&scene.cell.settings[0][0]));
    assert!(robot.place(first, Pose::IDENTITY.shifted(&Vec3::x())));
    assert_eq!(hit(&robot), Some(Other::Obstacle(second)));
    let earlier = robot.clone();
    assert!(robot.remove(second) && !robot.remove(second) && !robot.place(second, Pose::IDENTITY));
    assert_eq!((hit(&robot), hit(&earlier)), (None, Some(Other::Obstacle(second))));
    // The base never moves, and is checked once for each change.
    robot.place(first, Pose::IDENTITY.shifted(&(Vec3::z() * -0.62)));
    assert_eq!(hit(&robot), Some(Other::Obstacle(first)));
}
