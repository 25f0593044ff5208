//! The oracle against a loop over all pairs of triangles.

use crate::shapes::truth;
use nearmiss_core::problem::AnswerList;
use nearmiss_core::{Crowd, Query, Scene};
use nearmiss_geometry::{
    Animation, Mesh, Pose, Triangle, Vec3, triangle_distance, triangles_intersect,
};
use nearmiss_oracle::PairOracle;
use proptest::array::{uniform2, uniform3, uniform4};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn soup(
    coordinate: impl Strategy<Value = f64> + Clone,
    spread: f64,
) -> impl Strategy<Value = Mesh> {
    let triangle = uniform4(uniform3(coordinate).prop_map(Vec3::from))
        .prop_map(move |[centre, p, q, r]| [p, q, r].map(|corner| centre * spread + corner));
    vec(triangle, 1..40).prop_map(|triangles| Mesh::from_triangles(&triangles).unwrap())
}

fn general() -> impl Strategy<Value = ([Mesh; 2], Pose)> {
    let pose = (uniform3(-6.0..6.0), uniform4(-1.0..1.0))
        .prop_map(|(t, q)| Pose::new(t.into(), q).unwrap());
    (uniform2(soup(-1.0..1.0, 3.0)), pose)
}

/// Touching, coplanar and zero-area triangles, at a tiny, an ordinary or a huge scale.
fn on_lattice() -> impl Strategy<Value = ([Mesh; 2], Pose)> {
    let whole = || (-1..=1).prop_map(f64::from);
    let turn = prop::sample::select(vec![
        [0.0, 0.0, 0.0, 1.0],
        [1.0, 0.0, 0.0, 1.0],
        [1.0, 1.0, -1.0, 1.0],
    ]);
    (uniform2(soup(whole(), 2.0)), uniform3(whole()), turn, -1..=1).prop_map(
        |(meshes, shift, turn, size)| {
            let scale = 2_f64.powi(150 * size);
            let scaled = meshes.map(|mesh| mesh.map_vertices(|p| p * scale).unwrap());
            (scaled, Pose::new(Vec3::from(shift) * 3.0 * scale, turn).unwrap())
        },
    )
}

fn all_pairs(a: &Mesh, b: &Mesh, pose: &Pose) -> Vec<([u32; 2], Triangle, Triangle)> {
    let posed = b.triangles().map(|triangle| pose.apply_triangle(&triangle)).zip(0..);
    a.triangles()
        .zip(0..)
        .flat_map(|(a, i)| posed.clone().map(move |(b, j)| ([i, j], a, b)))
        .collect()
}

fn distance(a: &Mesh, b: &Mesh, pose: &Pose) -> f64 {
    all_pairs(a, b, pose)
        .iter()
        .map(|(_, a, b)| triangle_distance(a, b).distance)
        .fold(f64::INFINITY, f64::min)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn every_query_matches_brute_force(([a, b], pose) in prop_oneof![general(), on_lattice()]) {
        let oracle = PairOracle::new(&a, &b);
        let meeting = all_pairs(&a, &b, &pose).into_iter().filter(|(_, a, b)| triangles_intersect(a, b));
        let expected: Vec<[u32; 2]> = meeting.map(|(ids, ..)| ids).collect();
        prop_assert_eq!(oracle.intersect(&pose), !expected.is_empty());
        prop_assert_eq!(oracle.distance(&pose).distance == 0.0, !expected.is_empty());
        prop_assert_eq!(oracle.pairs(&pose), expected);
        let error = (oracle.distance(&pose).distance - distance(&a, &b, &pose)).abs();
        prop_assert!(error <= 1e-13 * (a.reach() + b.reach() + pose.translation().norm()));
    }

    #[test]
    fn the_pairs_within_a_mesh_and_a_crowd_match_brute_force(([mesh, _], _) in prop_oneof![general(), on_lattice()]) {
        let count = mesh.triangle_count() as u32;
        let every = |meet: &dyn Fn(u32, u32) -> bool| {
            let pairs = (0..count).flat_map(|i| (i + 1..count).map(move |j| [i, j]));
            Ok(AnswerList::of(&[pairs.filter(|&[i, j]| meet(i, j)).collect::<Vec<_>>()]))
        };
        let (centres, halves) = mesh.triangles().map(|[p, q, r]| (p, (q - r).abs())).unzip();
        let crowd = Crowd::new(vec![centres], vec![halves]).unwrap();
        let boxes: Vec<_> = crowd.boxes(0).collect();
        let expected = every(&|i, j| boxes[i as usize].overlaps(&boxes[j as usize]));
        prop_assert_eq!(truth(&Scene::Crowd(crowd.into()), Query::BroadPhase), expected);

        let animation = Animation::new(mesh, vec![]).unwrap();
        let expected = every(&|i, j| animation.first().faces_intersect(i, j));
        prop_assert_eq!(truth(&Scene::Deforming(animation.into()), Query::SelfPairs), expected);
    }

    #[test]
    fn an_approach_stops_where_the_gap_is_first_reached(([a, b], pose) in general(), gap in 0.0..0.5) {
        let after = |travel: f64| pose.with_translation(pose.translation() + Vec3::x() * (travel - 25.0)).unwrap();
        let travel = PairOracle::new(&a, &b).approach(&after(0.0), &Vec3::x(), gap);
        prop_assert!(travel.is_none_or(|travel| (distance(&a, &b, &after(travel)) - gap).abs() < 1e-10));
        let mut earlier = (0..100).map(|step| f64::from(step) / 2.0).filter(|&t| travel.is_none_or(|travel| t < travel));
        prop_assert!(earlier.all(|t| distance(&a, &b, &after(t)) >= gap));
    }
}
