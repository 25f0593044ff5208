//! What tells each image-space method from a look-alike.

use std::f64::consts::PI;

use nearmiss_core::problem::AnswerList;
use nearmiss_core::{PairScene, Query, Scene, Shade, Value};
use nearmiss_geometry::solid::Reading;
use nearmiss_geometry::{Animation, Pose, Triangle, Vec3};

use crate::fixtures::{animation, answers, build, hits, pair, question, shape, total, truth, word};
use crate::solids::{cube, cuboid, reversed, still};

pub(crate) const TESTS: &[crate::Named] = named![
    two_depths_fill_a_ring_seen_edge_on_and_counting_does_not,
    the_stencil_agrees_with_intervals_in_all_six_orderings,
    each_stencil_layer_allows_one_more_concavity,
    a_depth_map_fills_the_gap_between_torso_and_arm,
    a_look_up_ignores_the_triangles_of_the_body,
    the_nearer_map_gives_the_depth_and_the_normal,
    a_ring_seen_edge_on_has_four_layers,
    the_volume_of_two_spheres_converges,
    coarse_depths_invent_hits_and_coarse_pixels_miss_them,
    entries_out_of_turn_show_a_mesh_crossing_itself,
    cloth_is_tested_against_a_solid,
    a_sheet_is_not_seen_edge_on,
    a_steep_far_face_does_not_give_the_depth,
    holes_invent_no_hit,
    scaling_by_a_power_of_two_changes_no_image,
    threads_within_a_frame_change_no_answer,
    without_an_adapter_the_gpu_refuses_with_the_cure,
];

const METHODS: [&str; 4] = ["depth-interval", "stencil", "depth-map", "ldi"];

pub(crate) fn ball(centre: [f64; 3], radius: f64, triangles: i64) -> Vec<Triangle> {
    shape("sphere", triangles)
        .map_vertices(|p| p * (2.0 * radius) + Vec3::from(centre))
        .unwrap()
        .triangles()
        .collect()
}

/// Around z. Its tube has a radius of 0.15, about a circle of radius 0.35.
pub(crate) fn ring() -> Vec<Triangle> {
    shape("torus", 2000).triangles().collect()
}

fn hit(name: &str, settings: &[(&str, Value)], scene: &Scene) -> bool {
    hits(name, settings, Query::Intersect, scene) == [true]
}

fn along(axis: &str) -> [(&'static str, Value); 1] {
    [("axis", word(axis))]
}

pub(crate) fn volumes(name: &str, settings: &[(&str, Value)], scene: &Scene) -> Vec<f64> {
    answers(name, settings, Query::Volume, scene).decode()
}

fn two_depths_fill_a_ring_seen_edge_on_and_counting_does_not() {
    let (floating, buried) = (ball([0.0; 3], 0.1, 500), ball([0.35, 0.0, 0.0], 0.1, 500));
    assert!(hit("depth-interval", &along("x"), &still(&ring(), &floating)));
    assert!(!hit("depth-interval", &along("z"), &still(&ring(), &floating)));
    for name in ["stencil", "ldi"] {
        for (other, expected) in [(&floating, false), (&buried, true)] {
            assert_eq!(hit(name, &along("x"), &still(&ring(), other)), expected, "{name}");
            assert_eq!(hit(name, &along("x"), &still(other, &ring())), expected, "{name}");
        }
    }
}

fn the_stencil_agrees_with_intervals_in_all_six_orderings() {
    // Slanted slabs, so that the boxes overlap even where the slabs do not.
    let slab = |[near, far]: [f64; 2]| -> Vec<Triangle> {
        cuboid([0.0, 0.0, near], [1.0, 1.0, far])
            .iter()
            .map(|face| face.map(|p| p + Vec3::z() * 20.0 * p.x))
            .collect()
    };
    let others = [[0.0, 1.0], [1.0, 3.0], [3.0, 4.0], [1.0, 6.0], [4.0, 6.0], [6.0, 7.0]];
    for (other, expected) in others.into_iter().zip([false, true, true, true, true, false]) {
        let scene = still(&slab([2.0, 5.0]), &slab(other));
        assert_eq!(hit("depth-interval", &along("z"), &scene), expected, "{other:?}");
        assert_eq!(
            hit("stencil", &[("axis", word("z")), ("layers", Value::Integer(1))], &scene),
            expected,
            "{other:?}"
        );
    }
}

fn each_stencil_layer_allows_one_more_concavity() {
    let plates =
        |starts: [f64; 4]| starts.map(|z| cuboid([0.0, 0.0, z], [1.0, 1.0, z + 1.0])).concat();
    // Only B's third plate meets one of A's, which is the third within the overlap of the boxes.
    let scene = still(&plates([0.0, 4.0, 8.0, 12.0]), &plates([2.0, 6.0, 12.5, 20.0]));
    let found = [1, 2, 3].map(|layers| {
        hit("stencil", &[("axis", word("z")), ("layers", Value::Integer(layers))], &scene)
    });
    assert_eq!(found, [false, false, true]);
    assert!(hit("ldi", &along("z"), &scene));
}

fn a_depth_map_fills_the_gap_between_torso_and_arm() {
    let body =
        [cuboid([-2.0, -4.0, -1.0], [2.0, 4.0, 1.0]), cuboid([-3.0, 0.0, 2.0], [1.0, 1.0, 3.0])]
            .concat();
    let point = |y: f64| still(&body, &[[Vec3::new(0.0, y, 1.5); 3]]);
    assert!(hit("depth-map", &along("z"), &point(0.5)));
    assert!(!hit("depth-map", &along("z"), &point(-2.0)));
}

fn a_look_up_ignores_the_triangles_of_the_body() {
    let work = |triangles| {
        let scene = still(&ball([0.0; 3], 1.0, triangles), &ball([0.0, 0.0, 1.0], 0.5, 300));
        total(&mut *build("depth-map", &[], Query::Penetration, &scene))
    };
    assert_eq!(work(200), work(20_000));
    assert!(work(200).volume_tests > 0 && work(200).triangle_tests == 0);
}

fn the_nearer_map_gives_the_depth_and_the_normal() {
    for (normals, side, inward) in
        [("smooth", 1.0, false), ("smooth", -1.0, true), ("flat", 1.0, true), ("flat", -1.0, false)]
    {
        let (way, body) = (Vec3::new(0.3, -0.4, side).normalize(), ball([0.0; 3], 1.0, 20_000));
        let scene = still(
            &if inward { reversed(&body) } else { body },
            &[[way * 0.97, way * 0.99, way * 2.0]],
        );
        let settings =
            [("axis", word("z")), ("resolution", Value::Integer(512)), ("normals", word(normals))];
        let reading: Reading =
            answers("depth-map", &settings, Query::Penetration, &scene).decode()[0];
        assert!(
            (reading.value - 0.03).abs() < 0.002 && (reading.normal - way).norm() < 0.04,
            "{normals}: {reading:?}"
        );
    }
}

fn a_ring_seen_edge_on_has_four_layers() {
    // Two far specks make the overlap of the boxes hold all of the ring.
    let other =
        [ball([0.0; 3], 0.1, 500), cuboid([-1.0; 3], [-0.9; 3]), cuboid([0.9; 3], [1.0; 3])]
            .concat();
    let scene = still(&ring(), &other);
    let picture = build("ldi", &along("x"), Query::Intersect, &scene).picture(0).unwrap();
    let middle = |prefix: &str| -> Vec<u8> {
        let own = picture.rasters.iter().filter(|raster| raster.title.starts_with(prefix));
        own.map(|raster| raster.values[32 * 64 + 32]).collect()
    };
    let expected = [0.0, 0.3, 0.7, 1.0].map(|depth: f64| 1.0 + 254.0 * depth);
    assert!(
        middle("A").len() == 4
            && middle("A")
                .iter()
                .zip(expected)
                .all(|(&found, is)| (f64::from(found) - is).abs() < 3.0)
    );
    assert_eq!(middle("B").len(), 2);
    let overlap = picture.rasters.iter().find(|raster| raster.shade == Shade::Overlap).unwrap();
    assert!(overlap.values.iter().all(|&value| value == 0) && !hit("ldi", &along("x"), &scene));
}

fn the_volume_of_two_spheres_converges() {
    let scene = still(&ball([0.0; 3], 1.0, 20_000), &ball([0.48, 0.6, 0.64], 1.0, 20_000));
    let truth: f64 = truth(Query::Volume, &scene).decode()[0];
    // The meshes lie within their spheres.
    assert!((0.998..1.0).contains(&(truth / (5.0 * PI / 12.0))), "{truth}");
    for axis in ["x", "y", "z"] {
        let error = |resolution| {
            (volumes(
                "ldi",
                &[("axis", word(axis)), ("resolution", Value::Integer(resolution))],
                &scene,
            )[0] / truth
                - 1.0)
                .abs()
        };
        assert!(
            error(3) > 1e-3 && error(33) < 3e-3 && error(512) < 2e-5,
            "{axis}: {:?}",
            [3, 33, 512].map(error)
        );
    }
}

fn coarse_depths_invent_hits_and_coarse_pixels_miss_them() {
    let at = |distance: f64| {
        still(&ball([0.0; 3], 1.0, 5000), &ball([0.48, 0.6, 0.64].map(|x| x * distance), 1.0, 5000))
    };
    for name in METHODS {
        let with = |key, value, distance| {
            hit(name, &[(key, Value::Integer(value)), ("axis", word("z"))], &at(distance))
        };
        assert!(with("depth_bits", 3, 2.02) && !with("depth_bits", 24, 2.02), "{name}");
    }
    let needle = still(
        &cuboid([-1.0; 3], [1.0; 3]),
        &[ball([0.1, 0.1, 0.0], 0.02, 100), cuboid([-3.0, -3.0, 2.0], [3.0; 3])].concat(),
    );
    for name in ["depth-interval", "stencil", "ldi"] {
        let with = |resolution| {
            hit(name, &[("resolution", Value::Integer(resolution)), ("axis", word("z"))], &needle)
        };
        assert!(!with(4) && with(128), "{name}");
    }
}

fn entries_out_of_turn_show_a_mesh_crossing_itself() {
    let scene = Scene::Deforming(animation("rod", 4000).into());
    let truth = truth(Query::SelfIntersect, &scene);
    assert_eq!([0, 5].map(|frame| truth.decode::<bool>()[frame]), [false, true]);
    assert_eq!(
        build("ldi", &[("resolution", Value::Integer(512))], Query::SelfIntersect, &scene)
            .answers()
            .unwrap(),
        truth
    );

    // One pole is pushed out through the other, which leaves a pocket that faces inward.
    let sphere = shape("sphere", 2000);
    let pushed = |depth: f64| {
        sphere
            .vertices()
            .iter()
            .map(|p| p - Vec3::z() * depth * (p.z * 2.0).max(0.0).powi(8))
            .collect()
    };
    let scene = Scene::Deforming(
        Animation::new(sphere.clone(), vec![pushed(0.8), pushed(1.3)]).unwrap().into(),
    );
    assert_eq!(
        build("ldi", &[], Query::SelfIntersect, &scene).answers().unwrap(),
        AnswerList::of(&[false, false, true])
    );

    let open = Scene::Deforming(animation("sheet", 200).into());
    let refusal = nearmiss::registry()
        .get("ldi")
        .unwrap()
        .with_defaults()
        .build(Query::SelfIntersect, &open, 1)
        .err()
        .unwrap();
    assert!(refusal.to_string().contains("far from closed"), "{refusal}");
}

fn cloth_is_tested_against_a_solid() {
    let square = |z: f64| -> Vec<Triangle> {
        let top =
            shape("box", 3000).map_vertices(|p| Vec3::new(p.x, p.y, p.z - 0.5) * 3.0).unwrap();
        let flat = top.triangles().filter(|face| face.iter().all(|p| p.z == top.bounds().max.z));
        flat.map(|face| face.map(|p| Vec3::new(p.x, p.y, z + 0.3 * p.x))).collect()
    };
    let body = ball([0.0; 3], 1.0, 2000);
    for name in METHODS {
        for (height, expected) in [(0.9, true), (-0.9, true), (1.1, false)] {
            assert_eq!(
                hit(name, &[], &still(&body, &square(height))),
                expected,
                "{name} at {height}"
            );
            assert!(
                name == "depth-map" || hit(name, &[], &still(&square(height), &body)) == expected,
                "{name} at {height}"
            );
        }
    }
}

fn a_sheet_is_not_seen_edge_on() {
    let sheet = [[Vec3::new(-3.0, -2.0, -3.0), Vec3::new(3.0, 2.0, -3.0), Vec3::z() * 3.0]];
    let scene = still(&cuboid([-1.0, -1.0, -0.1], [1.0, 1.0, 0.1]), &sheet);
    for name in ["depth-interval", "stencil", "ldi"] {
        assert!(
            hit(name, &[], &scene) && !hit(name, &[("axis", word("shortest"))], &scene),
            "{name}"
        );
    }
}

fn a_steep_far_face_does_not_give_the_depth() {
    let lower = |p: Vec3| if p.z < 0.0 { Vec3::new(p.x, p.y, -0.5 + 5.0 * p.x) } else { p };
    let wedge: Vec<Triangle> =
        cuboid([-0.25, -1.0, -1.0], [0.25, 1.0, 1.0]).iter().map(|face| face.map(lower)).collect();
    let (scene, settings) =
        (still(&wedge, &[[Vec3::z() * 0.7; 3]]), [("axis", word("z")), ("normals", word("flat"))]);
    let answers = build("depth-map", &settings, Query::Penetration, &scene).answers().unwrap();
    assert!(
        matches!(answers.decode::<Reading>()[0], it if (it.value - 0.3).abs() < 1e-3 && it.normal.z > 0.99)
    );
}

fn holes_invent_no_hit() {
    for sides in [[1.0; 2], [-1.0; 2], [1.0, -1.0]] {
        let holed: Vec<Triangle> = ball([0.0; 3], 1.0, 5000)
            .into_iter()
            .filter(|face| sides.iter().all(|side| side * face[0].z < 0.99))
            .collect();
        // The speck widens the box, so that the small balls lie within it.
        let holed = [holed, cuboid([2.0, 2.0, -3.0], [2.1, 2.1, 3.0])].concat();
        for (name, height) in
            ["stencil", "ldi"].into_iter().flat_map(|name| [(name, 2.0), (name, -2.0)])
        {
            assert!(
                !hit(name, &along("z"), &still(&holed, &ball([0.0, 0.0, height], 0.3, 300))),
                "{name}"
            );
            assert!(hit(name, &along("z"), &still(&holed, &cube(0.3))), "{name}");
        }
    }
}

fn scaling_by_a_power_of_two_changes_no_image() {
    let scaled = |PairScene { a, b, poses, .. }: PairScene, factor: f64| {
        let [a, b] = [a, b].map(|mesh| mesh.map_vertices(|p| p * factor).unwrap());
        let poses: Vec<Pose> = poses
            .iter()
            .map(|pose| pose.with_translation(pose.translation() * factor).unwrap())
            .collect();
        Scene::Pair(PairScene::new(a, b, poses))
    };
    let (scene, answers) =
        (pair(600), |name, scene: &Scene| build(name, &[], Query::Intersect, scene).answers());
    for factor in [2_f64.powi(-150), 2_f64.powi(150)] {
        let [usual, other] = [1.0, factor].map(|factor| scaled(scene.clone(), factor));
        assert!(METHODS.iter().all(|name| answers(name, &usual) == answers(name, &other)));
        let expected: Vec<f64> =
            volumes("ldi", &[], &usual).iter().map(|volume| volume * factor.powi(3)).collect();
        assert_eq!(volumes("ldi", &[], &other), expected);
    }
}

/// Two rods, large enough for every stage to be shared out.
pub(crate) fn rods(triangles: i64) -> Scene {
    let rod = std::sync::Arc::new(animation("rod", triangles));
    let pose = |x: f64| Pose::new(Vec3::new(x, 0.1, 0.01), [0.1, 0.05, 0.5, 0.9]).unwrap();
    let (first, poses) = (rod.first(), [0.85, 0.4, 0.2, 0.1, 0.0, 0.02].map(pose));
    Scene::Pair(
        PairScene::new(first.clone(), first.clone(), poses)
            .deforming([Some(rod.clone()), Some(rod)])
            .unwrap(),
    )
}

fn threads_within_a_frame_change_no_answer() {
    let (scene, pool) =
        (rods(20_000), rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap());
    let others = [("ldi", Query::Volume), ("depth-map", Query::Penetration)];
    for (name, query) in METHODS.map(|name| (name, Query::Intersect)).into_iter().chain(others) {
        let answers = || {
            build(name, &[("resolution", Value::Integer(150))], query, &scene).answers().unwrap()
        };
        assert_eq!(pool.install(answers), answers(), "{name}");
        let (list, question) = (answers(), question(query));
        let said = |sample| question.headlines([&list; 2], sample);
        assert!(
            (1..list.count()).any(|sample| said(sample) != said(0)),
            "{name} {query} gives one answer throughout"
        );
    }
}

fn without_an_adapter_the_gpu_refuses_with_the_cure() {
    let backend = nearmiss::registry().get("ldi-gpu").unwrap().with_defaults();
    let refusal = backend.build(Query::Volume, &still(&cube(1.0), &cube(2.0)), 1).err();
    assert_eq!(refusal, backend.device().err());
    let cure = if cfg!(feature = "gpu") { "mesa-vulkan-drivers" } else { "--features gpu" };
    assert!(refusal.map_or(cfg!(feature = "gpu"), |refusal| refusal.to_string().contains(cure)));
}
