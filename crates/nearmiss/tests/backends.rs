//! Every backend in the registry: the conformance suite, its memory, and what tells its method from a look-alike.
#![allow(clippy::unwrap_used)]

use std::sync::LazyLock;

use libtest_mimic::{Arguments, Trial};
use nearmiss_core::{Answer, Built, Counters, Entry, PairScene, Params, Query, Scene, Settings, Value};
use nearmiss_geometry::{Pose, Vec3};
use nearmiss_lab::conformance::Suite;
use nearmiss_scenes::{Shape, gap_poses, path_poses};

static SUITE: LazyLock<Suite> = LazyLock::new(|| Suite::new(1));

fn main() {
    let test = |name: String, body: Box<dyn FnOnce() + Send>| {
        Trial::test(name, move || {
            // Allocations are counted by thread, so each test has one thread and does all its work there.
            rayon::ThreadPoolBuilder::new().num_threads(1).build()?.install(body);
            Ok(())
        })
    };
    let for_each = [
        ("conforms", conforms as fn(&Entry)),
        ("reports_the_memory_that_it_holds", reports_the_memory_that_it_holds),
        ("allocates_nothing_once_warm", allocates_nothing_once_warm),
    ];
    let once: [(&str, fn()); 7] = [
        ("dops_do_not_swell_over_a_whole_turn", dops_do_not_swell_over_a_whole_turn),
        ("wide_takes_at_most_160_bytes_a_triangle", wide_takes_at_most_160_bytes_a_triangle),
        ("a_parallel_build_gives_the_same_tree", a_parallel_build_gives_the_same_tree),
        ("six_axes_find_the_same_pairs_with_more_tests", six_axes_find_the_same_pairs_with_more_tests),
        ("a_tolerance_is_kept_and_saves_tests", a_tolerance_is_kept_and_saves_tests),
        ("a_warm_start_helps_only_in_a_sequence", a_warm_start_helps_only_in_a_sequence),
        ("tighter_volumes_need_fewer_tests", tighter_volumes_need_fewer_tests),
    ];
    let mut tests: Vec<Trial> = once.into_iter().map(|(name, body)| test(name.into(), Box::new(body))).collect();
    for entry in nearmiss::registry().entries() {
        for (name, body) in for_each {
            let entry = entry.clone();
            tests.push(test(format!("{}_{name}", entry.about().name), Box::new(move || body(&entry))));
        }
    }
    LazyLock::force(&SUITE);
    libtest_mimic::run(&Arguments::from_args(), tests).exit()
}

fn pair(triangles: i64) -> PairScene {
    let settings = Settings::from([("triangles".into(), Value::Integer(triangles))]);
    let shape = |name| Params::read(&settings, |params| Shape::new(name, params)).unwrap().0.unwrap().mesh(1).unwrap();
    let (a, b) = (shape("torus-knot"), shape("blob"));
    let poses = gap_poses(&a, &b, &[0.05, 0.001, -0.05], 8, 1, &|| ()).unwrap().poses;
    PairScene::new(a, b, poses)
}

fn build(name: &str, settings: &[(&str, Value)], query: Query, scene: &PairScene) -> Box<dyn Built> {
    let settings = settings.iter().map(|(name, value)| (name.to_string(), value.clone())).collect();
    let backend = nearmiss::registry().get(name).unwrap().configure(&settings).unwrap();
    backend.build(query, &Scene::Pair(scene.clone()), 1).unwrap()
}

fn total(built: &mut dyn Built) -> Counters {
    let mut total = Counters::default();
    built.counters().into_iter().for_each(|counters| total += counters);
    total
}

fn conforms(entry: &Entry) {
    let faults = SUITE.check(entry);
    assert!(faults.is_empty(), "{} faults, first:\n{}", faults.len(), faults[..faults.len().min(10)].join("\n"));
}

fn reports_the_memory_that_it_holds(entry: &Entry) {
    let (scene, backend, mut built) = (Scene::Pair(pair(10_000)), entry.with_defaults(), None);
    let held = allocation_counter::measure(|| built = backend.build(entry.queries()[0], &scene, 1).ok()).bytes_current;
    let reported = built.unwrap().memory_bytes() as f64;
    assert!((held as f64 / reported - 1.0).abs() < 0.02, "holds {held} bytes, and reports {reported}");
}

fn allocates_nothing_once_warm(entry: &Entry) {
    let scene = pair(300);
    for &query in entry.queries() {
        let mut built = build(entry.about().name, &[], query, &scene);
        built.time();
        assert_eq!(allocation_counter::measure(|| _ = built.time()).count_total, 0, "{query}");
    }
}

fn wide_takes_at_most_160_bytes_a_triangle() {
    let scene = pair(50_000);
    let bytes = build("wide", &[], Query::Intersect, &scene).memory_bytes();
    assert!(bytes <= 160 * (scene.a.triangle_count() + scene.b.triangle_count()), "{bytes} bytes");
}

fn a_parallel_build_gives_the_same_tree() {
    let (scene, pool) = (pair(20_000), rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap());
    for name in ["obb", "wide"] {
        let work = || {
            let mut built = build(name, &[], Query::Pairs, &scene);
            (built.answers(), built.counters())
        };
        assert!(work() == pool.install(work), "{name}");
    }
}

fn six_axes_find_the_same_pairs_with_more_tests() {
    let scene = pair(2000);
    let [mut full, mut six] =
        ["full", "six-axis"].map(|test| build("aabb", &[("test", Value::Text(test.into()))], Query::Pairs, &scene));
    assert_eq!(full.answers(), six.answers());
    assert!(total(&mut *full).volume_tests < total(&mut *six).volume_tests);
}

fn a_tolerance_is_kept_and_saves_tests() {
    let scene = pair(2000);
    let unit = scene.a.diagonal().min(scene.b.diagonal());
    let mut exact = build("rss", &[], Query::Distance, &scene);
    for (name, relative, absolute) in [("relative_error", 0.2, 0.0), ("absolute_error", 0.0, 0.01)] {
        let mut loose = build("rss", &[(name, Value::Number(relative + absolute))], Query::Distance, &scene);
        for pair in exact.answers().unwrap().into_iter().zip(loose.answers().unwrap()) {
            let (Answer::Distance(truth), Answer::Distance(given)) = pair else { panic!("not distances") };
            assert!(given.distance <= truth.distance * (1.0 + relative) + absolute * unit + 1e-12, "{name}");
        }
        assert!(total(&mut *loose).volume_tests < total(&mut *exact).volume_tests, "{name}");
    }
}

fn a_warm_start_helps_only_in_a_sequence() {
    let scene = pair(2000);
    let poses = path_poses(&scene.a, &scene.b, 200, 0.002, 1).unwrap().poses;
    let work = |warm, sequence| {
        let scene = PairScene::new(scene.a.clone(), scene.b.clone(), poses.clone()).in_sequence(sequence);
        total(&mut *build("rss", &[("warm_start", Value::Flag(warm))], Query::Distance, &scene)).volume_tests
    };
    assert!(work(true, true) < work(false, true));
    assert_eq!(work(true, false), work(false, false));
}

fn dops_do_not_swell_over_a_whole_turn() {
    let scene = pair(500);
    let turned = |degrees: i32| {
        let (sine, cosine) = (f64::from(degrees).to_radians() / 2.0).sin_cos();
        Pose::new(Vec3::new(0.3, 0.1, 0.2), [0.6 * sine, 0.0, 0.8 * sine, cosine]).unwrap()
    };
    let scene = PairScene::new(scene.a, scene.b, (0..=360).map(turned).collect::<Vec<_>>()).in_sequence(true);
    let counters = build("kdop", &[], Query::Pairs, &scene).counters();
    assert!(counters[0] == counters[360] && counters[0] != counters[45]);
}

fn tighter_volumes_need_fewer_tests() {
    let scene = pair(2000);
    let tests = |name, settings: &[_]| total(&mut *build(name, settings, Query::Pairs, &scene)).triangle_tests;
    let dops = [6, 14, 26].map(|k| tests("kdop", &[("k", Value::Integer(k))]));
    assert!(dops[0] > dops[1] && dops[1] > dops[2], "{dops:?}");
    assert!(tests("sphere", &[]) > tests("aabb", &[]) && tests("aabb", &[]) > tests("obb", &[]));
}
