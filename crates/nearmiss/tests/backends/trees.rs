//! What tells each tree from a look-alike, on rigid meshes.

use nearmiss_core::problems::pair::poses::path_poses;
use nearmiss_core::{Built, PairScene, Query, Scene, Value};
use nearmiss_geometry::{Pose, Vec3, Witness};

use crate::fixtures::{pair, scene_for, total, word};

pub(crate) const TESTS: &[crate::Named] = named![
    wide_takes_at_most_160_bytes_a_triangle,
    wide_gives_the_same_bits_at_every_simd_level,
    a_higher_quality_needs_fewer_tests,
    wide_starts_from_the_last_witness_if_told_to,
    a_parallel_build_gives_the_same_tree,
    six_axes_find_the_same_pairs_with_more_tests,
    a_tolerance_is_kept_and_saves_tests,
    a_warm_start_helps_only_in_a_sequence,
    dops_do_not_swell_over_a_whole_turn,
    tumbled_dops_find_the_same_pairs_with_fewer_tests,
    tighter_volumes_need_fewer_tests
];

fn build(
    name: &str,
    settings: &[(&str, Value)],
    query: Query,
    scene: &PairScene,
) -> Box<dyn Built> {
    crate::fixtures::build(name, settings, query, &Scene::Pair(scene.clone()))
}

fn wide_takes_at_most_160_bytes_a_triangle() {
    let scene = pair(50_000);
    let bytes = build("wide", &[], Query::Intersect, &scene).memory_bytes();
    assert!(bytes <= 160 * (scene.a.triangle_count() + scene.b.triangle_count()), "{bytes} bytes");
}

fn a_parallel_build_gives_the_same_tree() {
    let (scene, pool) =
        (pair(20_000), rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap());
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
    let [mut full, mut six] = ["full", "six-axis"]
        .map(|test| build("aabb", &[("test", Value::Text(test.into()))], Query::Pairs, &scene));
    assert_eq!(full.answers(), six.answers());
    assert!(total(&mut *full).volume_tests < total(&mut *six).volume_tests);
}

fn a_tolerance_is_kept_and_saves_tests() {
    let scene = pair(2000);
    let unit = scene.a.diagonal().min(scene.b.diagonal());
    let mut exact = build("rss", &[], Query::Distance, &scene);
    for (name, relative, absolute) in [("relative_error", 0.2, 0.0), ("absolute_error", 0.0, 0.01)]
    {
        let mut loose =
            build("rss", &[(name, Value::Number(relative + absolute))], Query::Distance, &scene);
        let [truths, givens] =
            [&mut exact, &mut loose].map(|built| built.answers().unwrap().decode::<Witness>());
        for (truth, given) in truths.iter().zip(givens) {
            assert!(
                given.distance <= truth.distance * (1.0 + relative) + absolute * unit + 1e-12,
                "{name}"
            );
        }
        assert!(total(&mut *loose).volume_tests < total(&mut *exact).volume_tests, "{name}");
    }
}

fn a_warm_start_helps_only_in_a_sequence() {
    let scene = pair(2000);
    let poses = path_poses(&scene.a, &scene.b, 200, 0.002, 1).unwrap().poses;
    let work = |warm, sequence| {
        let scene =
            PairScene::new(scene.a.clone(), scene.b.clone(), poses.clone()).in_sequence(sequence);
        total(&mut *build("rss", &[("warm_start", Value::Flag(warm))], Query::Distance, &scene))
            .volume_tests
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
    let scene = PairScene::new(scene.a, scene.b, (0..=360).map(turned).collect::<Vec<_>>())
        .in_sequence(true);
    let counters = build("kdop", &[], Query::Pairs, &scene).counters();
    assert!(counters[0] == counters[360] && counters[0] != counters[45]);
}

fn tighter_volumes_need_fewer_tests() {
    let scene = pair(2000);
    let tests = |name, settings: &[_]| {
        total(&mut *build(name, settings, Query::Pairs, &scene)).triangle_tests
    };
    let dops = [6, 14, 26].map(|k| tests("kdop", &[("k", Value::Integer(k))]));
    assert!(dops[0] > dops[1] && dops[1] > dops[2], "{dops:?}");
    assert!(tests("sphere", &[]) > tests("aabb", &[]) && tests("aabb", &[]) > tests("obb", &[]));
}

fn wide_gives_the_same_bits_at_every_simd_level() {
    let queries = nearmiss::registry().get("wide").unwrap().queries().to_vec();
    for (query, quality) in
        queries.into_iter().flat_map(|query| (0..3).map(move |quality| (query, quality)))
    {
        let scene =
            scene_for(crate::fixtures::kind_of(query), if quality == 2 { 2000 } else { 500 });
        let [best, avx2, baseline, scalar] = ["auto", "avx2", "baseline", "scalar"].map(|level| {
            let mut built = crate::fixtures::build(
                "wide",
                &[("simd", word(level)), ("quality", Value::Integer(quality))],
                query,
                &scene,
            );
            (built.answers(), built.counters())
        });
        assert!(best == avx2 && best == baseline && best == scalar, "{query} at quality {quality}");
    }
}

fn a_higher_quality_needs_fewer_tests() {
    let scene = pair(10_000);
    let tests = [0, 1, 2].map(|quality| {
        total(&mut *build("wide", &[("quality", Value::Integer(quality))], Query::Pairs, &scene))
            .volume_tests
    });
    assert!(tests[0] > tests[1] && tests[1] > tests[2], "{tests:?}");
}

fn wide_starts_from_the_last_witness_if_told_to() {
    let PairScene { a, b, .. } = pair(2000);
    let scene =
        PairScene::new(a.clone(), b.clone(), path_poses(&a, &b, 300, 0.002, 1).unwrap().poses)
            .in_sequence(true);
    for query in [Query::Intersect, Query::Distance] {
        let [cold, warm] = [false, true].map(|flag| {
            total(&mut *build("wide", &[("warm_start", Value::Flag(flag))], query, &scene))
                .volume_tests
        });
        assert!(10 * warm < 9 * cold, "{query}: {warm} for {cold}");
    }
}

fn tumbled_dops_find_the_same_pairs_with_fewer_tests() {
    let scene = pair(1000);
    let [mut realigned, mut tumbled] = ["realign", "tumble"]
        .map(|it| build("kdop", &[("rotation", word(it))], Query::Pairs, &scene));
    assert_eq!(realigned.answers(), tumbled.answers());
    assert!(total(&mut *tumbled).volume_tests < total(&mut *realigned).volume_tests);
}
