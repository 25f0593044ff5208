//! The oracle's inside against the sum of all solid angles.
#![allow(clippy::unwrap_used)]

use nearmiss_core::{Answer, PairScene, PointsScene, Query, Scene};
use nearmiss_geometry::solid::{Topology, upward_crossing};
use nearmiss_geometry::{Mesh, Pose, Triangle, Vec3, closest_point_on_triangle};
use nearmiss_oracle::truth;
use proptest::array::{uniform3, uniform4};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn winding(mesh: &Mesh, point: &Vec3) -> f64 {
    let angle = |triangle: Triangle| {
        let [a, b, c] = triangle.map(|corner| (corner - point).normalize());
        a.dot(&b.cross(&c)).atan2(1.0 + a.dot(&b) + b.dot(&c) + c.dot(&a))
    };
    mesh.triangles().map(angle).sum::<f64>() / std::f64::consts::TAU
}

fn distance(mesh: &Mesh, point: &Vec3) -> f64 {
    mesh.triangles()
        .map(|triangle| (closest_point_on_triangle(&triangle, point) - point).norm())
        .fold(f64::INFINITY, f64::min)
}

fn point(reach: f64) -> impl Strategy<Value = Vec3> + Clone {
    uniform3(-reach..reach).prop_map(Vec3::from)
}

/// Outward tetrahedra, which may overlap.
fn solid(size: f64) -> impl Strategy<Value = Mesh> {
    let faces = |[a, b, c, d]: [Vec3; 4]| {
        let (b, c) = if (b - a).cross(&(c - a)).dot(&(d - a)) < 0.0 { (b, c) } else { (c, b) };
        [[a, b, c], [a, d, b], [a, c, d], [b, d, c]]
    };
    vec(uniform4(point(size)).prop_map(faces), 1..6)
        .prop_map(|pieces| Mesh::from_triangles(pieces.as_flattened()).unwrap())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    /// On a lattice most rays graze an edge or a vertex, and every edge of a soup is on a rim.
    #[test]
    fn a_ray_and_the_rims_give_the_winding_number(corners in vec(uniform3(uniform3(-2..=2_i32)), 1..12), at in uniform3(-2..=2_i32)) {
        let whole = |point: [i32; 3]| Vec3::from(point.map(f64::from));
        let mesh = Mesh::from_triangles(&corners.iter().map(|triangle| triangle.map(whole)).collect::<Vec<_>>()).unwrap();
        let point = whole(at) + Vec3::z() * 0.137;
        if distance(&mesh, &point) > 1e-6 {
            let crossings = mesh.triangles().map(|triangle| upward_crossing(&triangle, &point)).sum();
            let found = Topology::of(&mesh).winding(&mesh, &Pose::IDENTITY, &point, crossings);
            prop_assert!((found - winding(&mesh, &point)).abs() < 1e-9, "{found} for {}", winding(&mesh, &point));
        }
    }

    #[test]
    fn the_solid_queries_match_brute_force(a in solid(1.0), b in solid(0.1), shift in point(0.4), turn in uniform4(0.1..1.0)) {
        let pose = Pose::new(shift, turn).unwrap();
        let posed = b.map_vertices(|vertex| pose.apply(vertex)).unwrap();
        let signed = |mesh: &Mesh, point: &Vec3| distance(mesh, point) * if winding(mesh, point) > 0.5 { -1.0 } else { 1.0 };
        let least = |mesh: &Mesh, other: &Mesh| other.vertices().iter().map(|vertex| signed(mesh, vertex)).fold(0.0, f64::min);
        let ask = |scene: &Scene, query| truth(scene, query, &|| ()).unwrap().remove(0);

        let Answer::SignedDistance(reading) = ask(&Scene::Points(PointsScene::new(a.clone(), [shift])), Query::SignedDistance) else { panic!() };
        prop_assert!((reading.value - signed(&a, &shift)).abs() < 1e-13);
        prop_assert!(distance(&a, &(shift - reading.normal * reading.value)) < 1e-13);
        for (first, second, pose, placed) in [(&a, &b, pose, &posed), (&posed, &a, Pose::IDENTITY, &a)] {
            let pair = Scene::Pair(PairScene::new(first.clone(), second.clone(), [pose]));
            let Answer::Penetration(reading) = ask(&pair, Query::Penetration) else { panic!() };
            prop_assert!((reading.value + least(first, placed)).abs() < 1e-13);
            let overlap = ask(&pair, Query::Intersect) == Answer::Hit(true) || least(first, placed).min(least(placed, first)) < 0.0;
            prop_assert_eq!(ask(&pair, Query::Overlap), Answer::Hit(overlap));
        }
    }
}
