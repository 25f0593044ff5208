//! What tells the two randomized methods from look-alikes.

use nearmiss_core::{PairScene, Query, Scene, Settings, Value};
use nearmiss_geometry::{Animation, Mesh, Pose, Triangle, Vec3, Witness};

use crate::fixtures::{animation, answers, build, pair, shape, total, truth, word};

pub(crate) const TESTS: &[crate::Named] = named![
    two_cells_in_eight_are_shared_with_chance_13_in_28,
    equal_boxes_with_other_counts_score_differently,
    only_boxes_and_counts_decide_the_estimate,
    a_cell_counts_by_the_area_that_it_holds,
    raising_a_threshold_never_turns_a_miss_into_a_hit,
    a_budget_ends_the_search,
    boxes_of_twelve_triangles_are_judged_once_they_are_cut,
    each_papers_form_has_its_own_parts_alone,
    a_lazy_tree_loses_no_overlap,
    the_likeliest_pair_is_opened_first,
    one_pair_climbs_to_the_contact_and_follows_it,
    guided_pairs_lie_in_overlapping_leaves,
    the_visited_table_saves_work_and_changes_no_answer,
    loose_facets_are_welded_for_climbing,
    the_nearest_feature_is_found_where_no_path_leads,
    a_climb_ends_at_the_distance_between_convex_shapes,
    self_contacts_are_found_and_followed,
    draws_depend_on_the_seed_and_not_on_the_scale,
];

const ESTIMATE: &str = "average-case";
const SAMPLED: &str = "sampled-features";
const UNCUT: (&str, Value) = ("longest_edge", Value::Number(0.0));
const ONE: (&str, Value) = ("samples", Value::Integer(1));

fn off(switch: &str) -> (&str, Value) {
    (switch, Value::Flag(false))
}

type Set = Vec<[u32; 2]>;

fn hits(name: &str, values: &[(&str, Value)], scene: &Scene) -> Vec<bool> {
    answers(name, values, Query::Intersect, scene).decode()
}

fn count(hits: Vec<bool>) -> usize {
    hits.into_iter().filter(|&hit| hit).count()
}

fn shifted(x: f64, y: f64) -> Pose {
    Pose::IDENTITY.with_translation(Vec3::new(x, y, 0.0)).unwrap()
}

fn in_place(a: &[Triangle], b: &[Triangle]) -> Scene {
    let [a, b] = [a, b].map(|triangles| Mesh::from_triangles(triangles).unwrap());
    Scene::Pair(PairScene::new(a, b, [Pose::IDENTITY]))
}

/// Triangles across some corners of the cube [−1, 1]³, each within its own octant.
fn corners(octants: &[usize], cut: f64) -> Vec<Triangle> {
    let across = |&octant: &usize| {
        let corner = Vec3::from_fn(|axis, _| if octant >> axis & 1 == 1 { 1.0 } else { -1.0 });
        [0, 1, 2].map(|axis| corner - Vec3::ith(axis, corner[axis] * cut))
    };
    octants.iter().map(across).collect()
}

/// Whether two trees of one node with eight cells reach a score. There it is the chance of a shared
/// cell.
fn scores(scene: &Scene, fill: f64, p_min: f64) -> bool {
    let whole = [("cells", 2), ("leaf_size", 8), ("k_min", 1)]
        .map(|(name, value)| (name, Value::Integer(value)));
    hits(
        ESTIMATE,
        &[&whole[..], &[UNCUT, ("fill", Value::Number(fill)), ("p_min", Value::Number(p_min))]]
            .concat(),
        scene,
    )[0]
}

fn assert_score(scene: &Scene, fill: f64, score: f64) {
    assert_eq!(
        [scores(scene, fill, score - 1e-6), scores(scene, fill, score + 1e-6)],
        [true, false]
    );
}

fn two_cells_in_eight_are_shared_with_chance_13_in_28() {
    assert_score(&in_place(&corners(&[0, 7], 0.9), &corners(&[0, 7], 0.9)), 0.1, 13.0 / 28.0);
}

fn equal_boxes_with_other_counts_score_differently() {
    assert_score(&in_place(&corners(&[0, 7], 0.9), &corners(&[0, 1, 2, 7], 0.9)), 0.1, 22.0 / 28.0);
}

fn only_boxes_and_counts_decide_the_estimate() {
    let apart = in_place(&corners(&[0, 7], 0.9), &corners(&[1, 6], 0.9));
    assert_eq!(truth(Query::Intersect, &apart).decode::<bool>(), [false]);
    assert_score(&apart, 0.1, 13.0 / 28.0);

    let memory = |copies: usize| {
        let (mesh, one_node) =
            (corners(&[0, 7], 0.9).repeat(copies), ("leaf_size", Value::Integer(1024)));
        build(
            ESTIMATE,
            &[one_node, UNCUT, ("fill", Value::Number(0.0))],
            Query::Intersect,
            &in_place(&mesh, &mesh),
        )
        .memory_bytes()
    };
    assert_eq!(memory(1), memory(500));
    assert_eq!(
        total(&mut *build(ESTIMATE, &[], Query::Intersect, &Scene::Pair(pair(500)))).triangle_tests,
        0
    );
}

/// The triangle has area √3/2 in each of three unit cells and in the one between them, whose
/// largest section is √2.
fn a_cell_counts_by_the_area_that_it_holds() {
    let triangle = [[0, 1, 2].map(|axis| Vec3::ith(axis, 2.0))];
    let (scene, share) = (in_place(&triangle, &triangle), (3.0_f64 / 8.0).sqrt());
    assert_score(&scene, share - 1e-6, 69.0 / 70.0);
    assert!(!scores(&scene, share + 1e-6, 0.0));
}

fn raising_a_threshold_never_turns_a_miss_into_a_hit() {
    let scene = Scene::Pair(pair(500));
    for budget in [0, 40] {
        let at = |(p_min, k_min)| {
            let budget = ("pair_budget", Value::Integer(budget));
            hits(
                ESTIMATE,
                &[("p_min", Value::Number(p_min)), ("k_min", Value::Integer(k_min)), budget],
                &scene,
            )
        };
        let steps =
            [(0.1, 1), (0.5, 1), (0.5, 5), (0.9, 5), (0.9, 40), (0.9999, 40), (1.0, 900)].map(at);
        assert!(
            steps
                .windows(2)
                .all(|step| step[0].iter().zip(&step[1]).all(|(lax, strict)| lax >= strict))
        );
        assert_ne!(steps[0], steps[6]);
    }
}

fn a_budget_ends_the_search() {
    let most = |budget: (&str, Value)| {
        let values = [("k_min", Value::Integer(1_000_000)), budget];
        let counters =
            build(ESTIMATE, &values, Query::Intersect, &Scene::Pair(pair(500))).counters();
        counters.iter().map(|counters| counters.volume_tests).max().unwrap()
    };
    assert!(most(("pair_budget", Value::Integer(0))) > 200);
    assert_eq!(most(("pair_budget", Value::Integer(50))), 50);
    assert!(most(("time_budget_us", Value::Number(1e-9))) < 20);
}

fn boxes_of_twelve_triangles_are_judged_once_they_are_cut() {
    let turned = |step: i32| [0.1 * f64::from(step), 0.3, -0.2, 1.0];
    let at = |x: f64| (0..20).map(move |step| Pose::new(Vec3::x() * x, turned(step)).unwrap());
    for other in [shape("box", 12), shape("sphere", 2000)] {
        let scene =
            |x| Scene::Pair(PairScene::new(shape("box", 12), other.clone(), Vec::from_iter(at(x))));
        assert_eq!([0.8, 1.5].map(|x| count(hits(ESTIMATE, &[], &scene(x)))), [20, 0]);
        let plain = [UNCUT, ("cell_shape", word("box")), ("p_min", Value::Number(0.95))];
        assert!(count(hits(ESTIMATE, &plain, &scene(0.8))) < 20);
    }
}

fn each_papers_form_has_its_own_parts_alone() {
    let (crossing, apart) = (spheres(0.9), spheres(1.5));
    let form = |name| [("form", word(name)), ("samples", Value::Integer(5))];
    let found = |name| answers(SAMPLED, &form(name), Query::Pairs, &crossing).decode::<Set>();
    let all = truth(Query::Pairs, &crossing).decode::<Set>();
    assert!(found("raghupathi") == all && found("kimmerle") == all);
    assert!(found("guy-debunne").iter().all(|pairs| (1..=5).contains(&pairs.len())));
    // Only the tree can tell that there is nothing to draw.
    let climbs =
        |name| total(&mut *build(SAMPLED, &form(name), Query::Pairs, &apart)).triangle_tests;
    assert!(climbs("kimmerle") == 0 && climbs("raghupathi") > 1000);
}

/// A sphere creeps into another, by far less than the margin in each frame.
fn a_lazy_tree_loses_no_overlap() {
    let sphere = shape("sphere", 1000);
    let frame = |step: u32| {
        Vec::from_iter(
            sphere.vertices().iter().map(|p| p + Vec3::x() * (1.3 - 0.01 * f64::from(step))),
        )
    };
    let first = Mesh::new(frame(0), sphere.indices().to_vec()).unwrap();
    let frames = Animation::new(first, (1..40).map(frame).collect()).unwrap();
    let still = PairScene::new(sphere.clone(), sphere.clone(), vec![Pose::IDENTITY; 40]);
    let scene = Scene::Pair(still.deforming([None, Some(frames.into())]).unwrap());
    let lazy = [("form", word("kimmerle")), ("lazy", Value::Number(0.03)), off("coherence")];
    assert_eq!(answers(SAMPLED, &lazy, Query::Pairs, &scene), truth(Query::Pairs, &scene));
}

/// Level by level, a pair deep enough to score this high would come only after hundreds of others.
fn the_likeliest_pair_is_opened_first() {
    let sphere = shape("sphere", 4000);
    let scene = Scene::Pair(PairScene::new(sphere.clone(), sphere, [Pose::IDENTITY]));
    let (p_min, oblong) = (("p_min", Value::Number(0.999)), ("cell_shape", word("box")));
    let within = |pairs| [p_min.clone(), oblong.clone(), ("pair_budget", Value::Integer(pairs))];
    assert_eq!([10, 60].map(|pairs| hits(ESTIMATE, &within(pairs), &scene)[0]), [false, true]);
}

/// Where a sphere of diameter 1 is as it goes part of the way round another.
fn orbit(radius: f64) -> Vec<Pose> {
    (0..30)
        .map(|step| f64::from(step) * 0.03)
        .map(|angle| shifted(radius * angle.cos(), radius * angle.sin()))
        .collect()
}

fn spheres(radius: f64) -> Scene {
    Scene::Pair(PairScene::new(shape("sphere", 3000), shape("sphere", 3000), orbit(radius)))
}

fn one_pair_climbs_to_the_contact_and_follows_it() {
    let sphere = shape("sphere", 8000);
    let moved: Vec<Mesh> =
        orbit(0.99).iter().map(|pose| sphere.map_vertices(|p| pose.apply(p)).unwrap()).collect();
    let frames = Animation::new(
        moved[0].clone(),
        moved[1..].iter().map(|mesh| mesh.vertices().to_vec()).collect(),
    );
    let still = PairScene::new(sphere.clone(), sphere, vec![Pose::IDENTITY; moved.len()]);
    let scene = Scene::Pair(still.deforming([None, Some(frames.unwrap().into())]).unwrap());
    let alone = [ONE, off("guidance"), off("nearest"), off("resample")];
    assert_eq!(answers(SAMPLED, &alone, Query::Pairs, &scene), truth(Query::Pairs, &scene));

    let without = |switch| hits(SAMPLED, &[&alone[..], &[off(switch)]].concat(), &scene);
    assert_eq!(count(without("climb")), 0);
    assert_eq!(without("coherence"), (0..moved.len()).map(|frame| frame == 0).collect::<Vec<_>>());
}

/// Each mesh is a row of sixteen bundles. Only the first bundles overlap, and all their triangles
/// meet.
fn guided_pairs_lie_in_overlapping_leaves() {
    let row = |step: f64, up: Vec3| {
        let bundle = |place| {
            [[-Vec3::x(), Vec3::x(), up].map(|p| p + Vec3::x() * step * f64::from(place)); 8]
        };
        Mesh::from_triangles(&(0..16).flat_map(bundle).collect::<Vec<_>>()).unwrap()
    };
    let at = |y: f64| {
        let poses: Vec<Pose> = (0..100).map(|step| shifted(f64::from(step) / 300.0, y)).collect();
        Scene::Pair(PairScene::new(row(10.0, Vec3::y()), row(-10.0, Vec3::z()), poses))
    };
    assert_eq!(count(hits(SAMPLED, &[ONE, off("climb")], &at(0.1))), 100);
    assert!(count(hits(SAMPLED, &[ONE, off("climb"), off("guidance")], &at(0.1))) < 10);
    assert_eq!(total(&mut *build(SAMPLED, &[], Query::Intersect, &at(2.0))).triangle_tests, 0);
}

fn the_visited_table_saves_work_and_changes_no_answer() {
    let scene = spheres(0.99);
    let [mut with, mut without] =
        [&[][..], &[off("visited")]].map(|values| build(SAMPLED, values, Query::Pairs, &scene));
    assert_eq!(with.answers(), without.answers());
    assert!(total(&mut *with).volume_tests < total(&mut *without).volume_tests);
}

fn loose_facets_are_welded_for_climbing() {
    let loose =
        Mesh::from_triangles(&shape("sphere", 3000).triangles().collect::<Vec<_>>()).unwrap();
    let scene = Scene::Pair(PairScene::new(loose.clone(), loose, orbit(0.9)));
    let values = [("samples", Value::Integer(5)), off("guidance"), off("nearest")];
    assert_eq!(answers(SAMPLED, &values, Query::Pairs, &scene), truth(Query::Pairs, &scene));
}

fn the_nearest_feature_is_found_where_no_path_leads() {
    let upright =
        |x: f64| [Vec3::new(x, -1.0, -1.0), Vec3::new(x, 1.0, -1.0), Vec3::new(x, 0.0, 1.0)];
    let row = Mesh::from_triangles(
        &(0..100).map(|place| upright(f64::from(place) * 10.0)).collect::<Vec<_>>(),
    );
    let flat = Mesh::from_triangles(&[upright(0.0).map(|p| p.zyx())]).unwrap();
    let poses: Vec<Pose> = (0..100).map(|place| shifted(f64::from(place) * 10.0, 0.0)).collect();
    let scene = Scene::Pair(PairScene::new(row.unwrap(), flat, poses));
    assert_eq!(count(hits(SAMPLED, &[ONE, off("guidance")], &scene)), 100);
    assert!(count(hits(SAMPLED, &[ONE, off("guidance"), off("nearest")], &scene)) < 10);
}

fn a_climb_ends_at_the_distance_between_convex_shapes() {
    let scene = spheres(1.2);
    let said = answers(SAMPLED, &[ONE], Query::Distance, &scene).decode::<Witness>();
    for (said, truth) in said.iter().zip(truth(Query::Distance, &scene).decode::<Witness>()) {
        assert!((said.distance - truth.distance).abs() < 1e-12);
    }
}

/// The last frame of a twisted rod is held still, so what is once found must stay found.
fn self_contacts_are_found_and_followed() {
    let twisted = animation("rod", 2000).frame(5);
    let scene = Scene::Deforming(
        Animation::new(twisted.clone(), vec![twisted.vertices().to_vec(); 59]).unwrap().into(),
    );
    let (few, all) =
        (("samples", Value::Integer(4)), truth(Query::SelfPairs, &scene).decode::<Set>());
    assert!(!all[0].is_empty());
    assert_eq!(
        answers(SAMPLED, std::slice::from_ref(&few), Query::SelfPairs, &scene).decode::<Set>()
            [50..],
        all[50..]
    );
    assert_ne!(
        answers(SAMPLED, &[few, off("coherence")], Query::SelfPairs, &scene).decode::<Set>()[50..],
        all[50..]
    );
}

fn draws_depend_on_the_seed_and_not_on_the_scale() {
    let (scene, settings) = (pair(500), Settings::from([("samples".into(), Value::Integer(3))]));
    let backend = nearmiss::registry().get(SAMPLED).unwrap().configure(&settings).unwrap();
    let work = |seed: u64, scale: f64| {
        let [a, b] = [&scene.a, &scene.b].map(|mesh| mesh.map_vertices(|p| p * scale).unwrap());
        let poses = scene
            .poses
            .iter()
            .map(|pose| pose.with_translation(pose.translation() * scale).unwrap());
        let scaled = Scene::Pair(PairScene::new(a, b, poses.collect::<Vec<_>>()));
        backend.build(Query::Pairs, &scaled, seed).unwrap().counters()
    };
    assert_eq!(work(1, 1.0), work(1, 0.5_f64.powi(70)));
    assert_ne!(work(1, 1.0), work(2, 1.0));
}
