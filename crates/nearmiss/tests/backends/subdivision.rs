//! What tells each subdivision from a look-alike, and the bounds on their memory.

use nearmiss_core::{Crowd, PairScene, Query, Scene, Value};
use nearmiss_geometry::{Animation, Mesh, Pose, Triangle, Vec3};

use crate::fixtures::{animation, build, crowd, shape, total, truth, word};

pub(crate) const TESTS: &[crate::Named] = named![
    a_hash_of_one_bucket_is_slow_but_right,
    the_memory_of_a_hash_ignores_the_extent_and_that_of_a_grid_does_not,
    cells_that_are_too_small_or_too_large_cost_tests,
    a_partition_holds_straddlers_on_both_sides,
    only_a_bsp_is_indifferent_to_how_the_mesh_is_turned,
    huge_and_identical_triangles_take_bounded_memory_and_work,
    long_bars_punish_a_tree_of_centres,
    sweep_and_prune_works_only_as_much_as_things_move,
    sweep_and_prune_restarts_where_swaps_cost_more,
    large_scenes_are_right_on_several_threads,
];

const CELLS: [&str; 4] = ["grid", "hash", "kd", "bsp"];

fn still(mesh: Mesh) -> Scene {
    Scene::Deforming(Animation::new(mesh, vec![]).unwrap().into())
}

fn a_hash_of_one_bucket_is_slow_but_right() {
    // The container is centred on the origin here, so half of the cells have negative coordinates.
    let Scene::Crowd(crowd) = crowd(500, &[]) else { panic!("not a crowd") };
    let middle = crowd.boxes(0).map(|body| body.centre()).sum::<Vec3>() / 500.0;
    let centres = (0..6)
        .map(|frame| crowd.boxes(frame).map(|body| body.centre() - middle).collect())
        .collect();
    let scene =
        Scene::Crowd(Crowd::new(centres, vec![vec![Vec3::repeat(0.5); 500]]).unwrap().into());
    let [mut one, mut usual] = [1, 0].map(|size| {
        build("hash", &[("table_size", Value::Integer(size))], Query::BroadPhase, &scene)
    });
    assert_eq!(one.answers(), build("brute", &[], Query::BroadPhase, &scene).answers());
    assert!(total(&mut *one).volume_tests > 100 * total(&mut *usual).volume_tests);
}

fn the_memory_of_a_hash_ignores_the_extent_and_that_of_a_grid_does_not() {
    let bytes = |name, spacing: f64| {
        let centres = (0..1000)
            .map(|i| Vec3::new((i % 10).into(), (i / 10 % 10).into(), (i / 100).into()) * spacing);
        let bodies =
            Crowd::new(vec![centres.collect()], vec![vec![Vec3::repeat(0.25); 1000]]).unwrap();
        // Cells of side 1, as a fraction of the diagonal.
        let size = Value::Number(1.0 / (3_f64.sqrt() * (9.0 * spacing + 0.5)));
        build(name, &[("cell_size", size)], Query::BroadPhase, &Scene::Crowd(bodies.into()))
            .memory_bytes()
    };
    assert_eq!(bytes("hash", 2.0), bytes("hash", 2e6));
    assert!(bytes("grid", 20.0) > 50 * bytes("grid", 2.0));
}

fn cells_that_are_too_small_or_too_large_cost_tests() {
    let scene = crowd(3000, &[("density", Value::Number(0.5))]);
    for name in ["grid", "hash"] {
        let tests = |settings: &[_]| {
            total(&mut *build(name, settings, Query::BroadPhase, &scene)).volume_tests
        };
        let [small, large] = [0.008, 0.3].map(|size| tests(&[("cell_size", Value::Number(size))]));
        let middling = tests(&[("cell_scale", Value::Number(1.5))]);
        assert!(2 * middling < small.min(large), "{name}: {small}, {middling}, {large}");
    }
}

/// A tree of volumes holds each item once, so its leaves would take as much memory however large
/// the boxes are.
fn a_partition_holds_straddlers_on_both_sides() {
    for name in ["kd", "bsp"] {
        let settings = [("split", word("median")), ("leaf_size", Value::Integer(32))];
        let [sparse, dense] =
            [1e-4, 1.0].map(|density| crowd(4000, &[("density", Value::Number(density))]));
        let bytes = |scene| build(name, &settings, Query::BroadPhase, scene).memory_bytes();
        assert!(bytes(&dense) > 2 * bytes(&sparse), "{name}");
    }
}

fn only_a_bsp_is_indifferent_to_how_the_mesh_is_turned() {
    let plate = |height: f64| {
        shape("box", 4000).map_vertices(|p| Vec3::new(p.x, p.y, p.z * 1e-3 + height)).unwrap()
    };
    let tests = |name, turn: [f64; 4]| {
        let turn = Pose::new(Vec3::zeros(), turn).unwrap();
        let [a, b] =
            [0.0, 0.01].map(|height| plate(height).map_vertices(|p| turn.apply(p)).unwrap());
        total(&mut *build(
            name,
            &[],
            Query::Pairs,
            &Scene::Pair(PairScene::new(a, b, [Pose::IDENTITY])),
        ))
        .triangle_tests
    };
    let (level, tilted) = ([0.0, 0.0, 0.0, 1.0], [0.3, 0.4, 0.1, 0.8]);
    assert_eq!([tests("kd", level), tests("bsp", level)], [0, 0]);
    assert!(
        tests("kd", tilted) > 1000 + 20 * tests("bsp", tilted),
        "{} and {}",
        tests("kd", tilted),
        tests("bsp", tilted)
    );
}

fn huge_and_identical_triangles_take_bounded_memory_and_work() {
    let detail = shape("blob", 5000);
    let huge = [Vec3::new(-1e9, -1e9, -1e9), Vec3::new(1e9, 0.0, 1e9), Vec3::new(0.0, 1e9, 0.0)];
    let across = huge.map(|corner| corner * 1e-9);
    let floor = shape("box", 1200).map_vertices(|p| p * 100.0).unwrap().triangles().collect();
    let extras: [Vec<Triangle>; 4] =
        [vec![huge], vec![detail.triangle(0); 1000], vec![across; 1000], floor];
    for (case, extra) in extras.into_iter().enumerate() {
        let mesh =
            Mesh::from_triangles(&detail.triangles().chain(extra).collect::<Vec<_>>()).unwrap();
        let (count, scene) = (mesh.triangle_count(), still(mesh));
        let mut tree = build("aabb", &[], Query::SelfPairs, &scene);
        let (expected, tree_tests) = (tree.answers(), total(&mut *tree).volume_tests);
        for name in CELLS {
            let mut built = build(name, &[], Query::SelfPairs, &scene);
            assert!(built.answers() == expected, "{name} on case {case}");
            assert!(
                built.memory_bytes() < 1000 * count,
                "{name} on case {case}: {} bytes",
                built.memory_bytes()
            );
            let tests = total(&mut *built).volume_tests;
            assert!(
                tests < 15 * tree_tests,
                "{name} on case {case}: {tests} tests, and a tree {tree_tests}"
            );
        }
    }
}

fn long_bars_punish_a_tree_of_centres() {
    let tests = |name, sizes| {
        total(&mut *build(name, &[], Query::BroadPhase, &crowd(5000, &[("sizes", word(sizes))])))
            .volume_tests
    };
    let growth = |name| tests(name, "mixed") as f64 / tests(name, "equal") as f64;
    assert!(
        growth("kd-points") > 3.0 * growth("aabb"),
        "{} and {}",
        growth("kd-points"),
        growth("aabb")
    );
}

fn sweep_and_prune_works_only_as_much_as_things_move() {
    let tests = |step| {
        total(&mut *build(
            "sweep-prune",
            &[],
            Query::BroadPhase,
            &crowd(2000, &[("step", Value::Number(step))]),
        ))
        .volume_tests
    };
    assert!(20 * tests(0.001) < tests(0.2), "{} and {}", tests(0.001), tests(0.2));
}

/// There are frames enough for it to go back to its insertion sort.
fn sweep_and_prune_restarts_where_swaps_cost_more() {
    let scene = crowd(1000, &[("step", Value::Number(1.0)), ("frames", Value::Integer(70))]);
    let [mut restarting, mut published] = [true, false].map(|restart| {
        build("sweep-prune", &[("restart", Value::Flag(restart))], Query::BroadPhase, &scene)
    });
    let truth = truth(Query::BroadPhase, &scene);
    assert!(restarting.answers().unwrap() == truth && published.answers().unwrap() == truth);
    assert!(2 * total(&mut *restarting).volume_tests < total(&mut *published).volume_tests);
}

/// The scenes of the conformance suite are too small for every stage to be shared out.
fn large_scenes_are_right_on_several_threads() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    let scenes = [
        (Query::BroadPhase, crowd(20_000, &[("motion", word("fall")), ("sizes", word("mixed"))])),
        (Query::SelfPairs, Scene::Deforming(animation("cloth", 20_000).into())),
    ];
    for (query, scene) in scenes {
        let truth = truth(query, &scene);
        assert!(truth.decode::<Vec<[u32; 2]>>().last().unwrap().len() > 20, "{query}");
        for name in CELLS.into_iter().chain(["aabb", "kd-points", "sweep-prune"]) {
            assert!(
                pool.install(|| build(name, &[], query, &scene).answers()).unwrap() == truth,
                "{name} {query}"
            );
        }
    }
}
