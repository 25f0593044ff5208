//! Containment, signs and defects for every solid method, and what tells each field from a
//! look-alike.

use nearmiss_core::problem::AnswerList;
use nearmiss_core::{PairScene, PointsScene, Query, Scene, Value};
use nearmiss_geometry::solid::Reading;
use nearmiss_geometry::{Mesh, Pose, Triangle, Vec3};

use crate::fixtures::{
    animation, answers, build, kind_of, pair, points, shape, total, truth, try_truth, word,
};

pub(crate) const TESTS: &[crate::Named] = named![
    a_solid_inside_another_overlaps_it_unless_in_a_cavity,
    a_mesh_that_bounds_no_solid_is_refused_by_name,
    every_method_takes_a_mesh_as_it_was_saved,
    a_needle_through_two_holes_overlaps,
    a_small_hole_or_inward_faces_change_no_sign,
    signs_are_right_at_vertices_and_sharp_edges_at_any_scale,
    each_dial_moves_the_error_and_the_memory,
    beyond_its_box_a_field_adds_the_distance_to_it,
    midpoints_find_a_spike_through_the_middle_of_an_edge,
    only_both_directions_find_a_spike_through_a_face,
    spheres_save_look_ups_and_change_no_answer,
    spheres_hide_nothing_that_enters_by_a_hole,
    cloth_is_tested_against_a_rigid_field,
    finer_voxels_err_less,
];

const FIELDS: [&str; 3] = ["sdf-grid", "adf", "sdf-bsp"];

pub(crate) fn cuboid(min: [f64; 3], max: [f64; 3]) -> Vec<Triangle> {
    let corner = |p: &Vec3| Vec3::from_fn(|k, _| if p[k] < 0.0 { min[k] } else { max[k] });
    shape("box", 12).map_vertices(corner).unwrap().triangles().collect()
}

pub(crate) fn cube(half: f64) -> Vec<Triangle> {
    cuboid([-half; 3], [half; 3])
}

pub(crate) fn reversed(triangles: &[Triangle]) -> Vec<Triangle> {
    triangles.iter().map(|&[a, b, c]| [a, c, b]).collect()
}

pub(crate) fn still(a: &[Triangle], b: &[Triangle]) -> Scene {
    Scene::Pair(PairScene::new(
        Mesh::from_triangles(a).unwrap(),
        Mesh::from_triangles(b).unwrap(),
        [Pose::IDENTITY],
    ))
}

fn at(triangles: &[Triangle], point: Vec3) -> Scene {
    Scene::Points(PointsScene::new(Mesh::from_triangles(triangles).unwrap(), [point]))
}

/// Settings that are coarse enough to build at once.
fn coarse(name: &str) -> Vec<(&'static str, Value)> {
    if matches!(name, "adf" | "sdf-bsp") {
        vec![("tolerance", Value::Number(0.02))]
    } else {
        Vec::new()
    }
}

fn lengths(answers: AnswerList) -> Vec<f64> {
    answers.decode::<Reading>().into_iter().map(|reading| reading.value).collect()
}

fn claiming(query: Query) -> Vec<&'static str> {
    nearmiss::registry()
        .entries()
        .iter()
        .filter(|entry| {
            entry.answers_on(kind_of(query), query) && entry.with_defaults().device().is_ok()
        })
        .map(|entry| entry.about().name)
        .collect()
}

fn a_solid_inside_another_overlaps_it_unless_in_a_cavity() {
    let cavity = [cube(4.0), reversed(&cube(2.0))].concat();
    let parts = [cuboid([10.0; 3], [11.0; 3]), cube(1.0)].concat();
    for (a, b, overlap) in
        [(&cube(4.0), &cube(1.0), true), (&cavity, &cube(1.0), false), (&cube(4.0), &parts, true)]
    {
        for scene in [still(a, b), still(b, a)] {
            let expected = Ok(AnswerList::of(&[overlap]));
            assert_eq!(try_truth(Query::Overlap, &scene), expected);
            for name in claiming(Query::Overlap) {
                assert_eq!(
                    build(name, &coarse(name), Query::Overlap, &scene).answers(),
                    expected,
                    "{name}"
                );
            }
        }
    }
}

fn a_mesh_that_bounds_no_solid_is_refused_by_name() {
    let meshes = [
        (cube(1.0)[..2].to_vec(), "is a sheet"),
        (shape("soup", 200).triangles().collect(), "loose triangles"),
        (vec![[Vec3::zeros(); 3]], "is flat"),
    ];
    for (triangles, defect) in meshes {
        for (query, scene) in [
            (Query::SignedDistance, at(&triangles, Vec3::zeros())),
            (Query::Overlap, still(&cube(3.0), &triangles)),
        ] {
            assert!(try_truth(query, &scene).unwrap_err().to_string().contains(defect), "{defect}");
            for name in claiming(query) {
                let refusal = nearmiss::registry()
                    .get(name)
                    .unwrap()
                    .with_defaults()
                    .build(query, &scene, 1)
                    .err()
                    .unwrap();
                assert!(refusal.to_string().contains(defect), "{name}: {refusal}");
            }
        }
    }
}

fn every_method_takes_a_mesh_as_it_was_saved() {
    let mut flipped = cube(1.0);
    flipped[3].swap(0, 1);
    // Each triangle is shrunk by a hair, so that none is welded to another.
    let cracked =
        flipped.iter().map(|t| t.map(|p| p.lerp(&(t.iter().sum::<Vec3>() / 3.0), 1e-7))).collect();
    let halves =
        [cuboid([-1.0; 3], [0.05, 1.0, 1.0]), reversed(&cuboid([-0.05, -1.0, -1.0], [1.0; 3]))]
            .concat();
    for triangles in [
        flipped,
        cracked,
        halves,
        [cube(1.0), reversed(&cube(1.0))].concat(),
        cube(1.0)[2..].to_vec(),
    ] {
        let answer = |name: &str, query, scene: &Scene| {
            build(name, &coarse(name), query, scene).answers().unwrap()
        };
        for name in claiming(Query::SignedDistance) {
            let value =
                lengths(answer(name, Query::SignedDistance, &at(&triangles, Vec3::zeros())))[0];
            assert!(
                (value + 1.0).abs() < if name == "wide" { 1e-6 } else { 0.3 },
                "{name}: {value}"
            );
        }
        for name in claiming(Query::Overlap) {
            assert_eq!(
                answer(name, Query::Overlap, &still(&triangles, &cube(0.04))),
                AnswerList::of(&[true]),
                "{name}"
            );
        }
        let volume = answer("ldi", Query::Volume, &still(&triangles, &cube(2.0)));
        assert!(matches!(volume.decode::<f64>()[..], [7.99..8.01]), "{volume:?}");
    }
}

fn a_needle_through_two_holes_overlaps() {
    let holed: Vec<Triangle> =
        shape("sphere", 2000).triangles().filter(|t| t.iter().all(|p| p.z.abs() < 0.49)).collect();
    let scene = still(&holed, &cuboid([-0.01, -0.01, -2.0], [0.01, 0.01, 2.0]));
    assert_eq!(
        build("wide", &[], Query::Intersect, &scene).answers().unwrap(),
        AnswerList::of(&[false])
    );
    for name in ["wide", "ldi", "stencil"] {
        assert_eq!(
            build(name, &[], Query::Overlap, &scene).answers().unwrap(),
            AnswerList::of(&[true]),
            "{name}"
        );
    }
}

fn a_small_hole_or_inward_faces_change_no_sign() {
    let sphere: Vec<Triangle> = shape("sphere", 2000).triangles().collect();
    // The last triangle is at the top, straight above the centre.
    let topless: Vec<Triangle> =
        cube(0.5).into_iter().filter(|triangle| triangle.iter().any(|p| p.z < 0.0)).collect();
    for triangles in [&sphere[..sphere.len() - 1], &reversed(&sphere), &topless] {
        for name in claiming(Query::SignedDistance) {
            let value = lengths(
                build(name, &coarse(name), Query::SignedDistance, &at(triangles, Vec3::zeros()))
                    .answers()
                    .unwrap(),
            )[0];
            assert!((-0.7..-0.3).contains(&value), "{name}: {value}");
        }
    }
}

fn signs_are_right_at_vertices_and_sharp_edges_at_any_scale() {
    let [x, y, z] = [Vec3::x(), Vec3::y(), Vec3::z()];
    let octahedron: Vec<Triangle> = [[x, y], [y, -x], [-x, -y], [-y, x]]
        .into_iter()
        .flat_map(|[p, q]| [[p, q, z], [q, p, -z]])
        .collect();
    let [a, b, c, d] =
        [[0.0, 0.0, 0.0], [0.0, 0.0, 2.0], [16.0, 1.0, 1.0], [1.0, -0.0625, 1.0]].map(Vec3::from);
    let around = [
        ([0.0; 3], true),
        ([0.125; 3], true),
        ([-0.75, 0.5, 0.5], false),
        ([-0.75, 1.0, 0.0], false),
        ([0.5; 3], false),
    ];
    let cases = [
        (octahedron, &around[..]),
        (vec![[a, b, c], [a, d, b], [a, c, d], [b, d, c]], &[([-0.25, -1.0, 1.0], false)]),
    ];
    for ((triangles, points), scale) in
        cases.iter().flat_map(|case| [-30, 0, 30].map(|exponent| (case, 2_f64.powi(exponent))))
    {
        let mesh = Mesh::from_triangles(triangles).unwrap().map_vertices(|p| p * scale).unwrap();
        let (places, inside): (Vec<Vec3>, Vec<bool>) =
            points.iter().map(|&(point, inside)| (Vec3::from(point) * scale, inside)).unzip();
        let scene = Scene::Points(PointsScene::new(mesh, places));
        for name in claiming(Query::SignedDistance) {
            let values = lengths(
                build(name, &coarse(name), Query::SignedDistance, &scene).answers().unwrap(),
            );
            assert_eq!(
                values.iter().map(|&value| value < 0.0).collect::<Vec<_>>(),
                inside,
                "{name} at scale {scale}"
            );
        }
    }
}

fn each_dial_moves_the_error_and_the_memory() {
    let scene = points("gear", 1000);
    let Scene::Points(PointsScene { mesh, .. }) = &scene else { panic!("no points") };
    let truth = lengths(truth(Query::SignedDistance, &scene));
    for name in FIELDS {
        let [rough, fine] = [(0.01, 16), (0.002, 128)].map(|(tolerance, resolution)| {
            let dial = if name == "sdf-grid" {
                ("resolution", Value::Integer(resolution))
            } else {
                ("tolerance", Value::Number(tolerance))
            };
            let mut built = build(name, &[dial], Query::SignedDistance, &scene);
            let mut errors: Vec<f64> = lengths(built.answers().unwrap())
                .iter()
                .zip(&truth)
                .map(|(a, b)| (a - b).abs() / mesh.diagonal())
                .collect();
            errors.sort_by(f64::total_cmp);
            let p99 = errors[errors.len() * 99 / 100];
            assert!(name == "sdf-grid" || p99 < 1.2 * tolerance, "{name} at {tolerance}: {p99}");
            (p99, built.memory_bytes())
        });
        assert!(rough.0 > 3.0 * fine.0 && 3 * rough.1 < fine.1, "{name}: {rough:?} and {fine:?}");
    }
}

fn beyond_its_box_a_field_adds_the_distance_to_it() {
    // The box ends 5% of the diagonal beyond the cube. The point lies straight out from one of its
    // corners.
    let padding = 0.1 * 3_f64.sqrt();
    let scene = at(&cube(1.0), Vec3::new(7.0, 0.0, 0.0).add_scalar(1.0 + padding));
    for name in FIELDS {
        let value = lengths(build(name, &[], Query::SignedDistance, &scene).answers().unwrap())[0];
        assert!((value - 7.0 - padding * 3_f64.sqrt()).abs() < 0.03, "{name}: {value}");
    }
}

fn hits(name: &str, settings: &[(&str, Value)], scene: &Scene) -> bool {
    build(name, settings, Query::Intersect, scene).answers().unwrap() == AnswerList::of(&[true])
}

fn midpoints_find_a_spike_through_the_middle_of_an_edge() {
    let spike = cuboid([-0.1, -0.1, -1.0], [0.1, 0.1, 1.0]);
    for name in FIELDS {
        let found = |probes, shift: f64| {
            let blade = [[-1.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 3.0, 0.0]]
                .map(|p| Vec3::from(p) + Vec3::x() * shift);
            hits(
                name,
                &[("probes", word(probes)), ("directions", word("one"))],
                &still(&spike, &[blade]),
            )
        };
        assert_eq!(
            [found("vertices", 0.0), found("midpoints", 0.0), found("midpoints", 0.5)],
            [false, true, false],
            "{name}"
        );
    }
}

fn only_both_directions_find_a_spike_through_a_face() {
    let scene = still(&cuboid([-0.1, -0.1, 0.5], [0.1, 0.1, 3.0]), &cube(1.0));
    for name in FIELDS {
        let found = |directions| {
            hits(name, &[coarse(name), vec![("directions", word(directions))]].concat(), &scene)
        };
        assert_eq!([found("one"), found("both")], [false, true], "{name}");
    }
}

fn spheres_save_look_ups_and_change_no_answer() {
    let scene = Scene::Pair(pair(4000));
    for (name, query) in
        FIELDS.into_iter().flat_map(|name| [(name, Query::Intersect), (name, Query::Penetration)])
    {
        let [mut all, mut culled] = ["none", "spheres"].map(|cull| {
            build(name, &[coarse(name), vec![("cull", word(cull))]].concat(), query, &scene)
        });
        assert_eq!(all.answers(), culled.answers(), "{name} {query}");
        assert!(
            total(&mut *all).volume_tests > 3 * total(&mut *culled).volume_tests,
            "{name} {query}"
        );
        assert_eq!(total(&mut *all).triangle_tests, 0);
    }
}

fn spheres_hide_nothing_that_enters_by_a_hole() {
    let holed: Vec<Triangle> =
        shape("sphere", 600).triangles().filter(|t| t.iter().all(|p| p.z < 0.475)).collect();
    let small = shape("blob", 400).map_vertices(|p| p * 0.15).unwrap();
    let poses: Vec<Pose> = (0..30)
        .map(|step| {
            Pose::IDENTITY.with_translation(Vec3::z() * (0.3 + 0.01 * f64::from(step))).unwrap()
        })
        .collect();
    let scene = Scene::Pair(PairScene::new(Mesh::from_triangles(&holed).unwrap(), small, poses));
    let settings = |cull| [("resolution", Value::Integer(32)), ("cull", word(cull))];
    let [all, culled] = ["none", "spheres"]
        .map(|cull| build("sdf-grid", &settings(cull), Query::Penetration, &scene).answers());
    assert_eq!(all, culled);
}

fn cloth_is_tested_against_a_rigid_field() {
    let cloth = animation("cloth", 2000);
    // The ball is a little larger than the one that the cloth rests on.
    let ball = shape("sphere", 2000).map_vertices(|p| p * 1.1).unwrap();
    let pair = PairScene::new(ball, cloth.first().clone(), vec![Pose::IDENTITY; cloth.frames()]);
    let scene = Scene::Pair(pair.deforming([None, Some(cloth.into())]).unwrap());
    let truth = lengths(truth(Query::Penetration, &scene));
    assert!(truth[5] > truth[0] + 0.01, "{truth:?}");
    for name in FIELDS {
        let depths = lengths(build(name, &[], Query::Penetration, &scene).answers().unwrap());
        assert!(
            depths.iter().zip(&truth).all(|(a, b)| (a - b).abs() < 0.01),
            "{name}: {depths:?} for {truth:?}"
        );
    }
}

fn finer_voxels_err_less() {
    let scene = Scene::Pair(pair(1000));
    let truth = truth(Query::Overlap, &scene).decode::<bool>();
    let errors = |resolution, occupancy| {
        let settings = [("resolution", Value::Integer(resolution)), ("occupancy", word(occupancy))];
        let answers = answers("voxel", &settings, Query::Overlap, &scene).decode::<bool>();
        [true, false].map(|hit| {
            answers.iter().zip(&truth).filter(|(said, is)| **is == hit && said != is).count()
        })
    };
    assert!(errors(4, "centre")[0] > 0 && errors(128, "centre")[0] == 0);
    assert!(errors(4, "touching")[0] == 0 && errors(4, "touching")[1] > errors(128, "touching")[1]);
}
