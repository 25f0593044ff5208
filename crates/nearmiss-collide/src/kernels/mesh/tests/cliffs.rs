//! Scenes on which `f32` alone would cull nothing: the answers are exact, and the work is small.

use nearmiss_geometry::{
    self as geometry, Counters, Pose, Triangle, Vec3, triangle_distance, triangles_intersect,
};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::super::placement::Placement;
use super::super::sieve::Sieve;
use super::super::{Mesh, Workspace};
use super::{built, sheet};

fn mapped(triangles: &[Triangle], map: impl Fn(Vec3) -> Vec3) -> Vec<Triangle> {
    triangles.iter().map(|corners| corners.map(&map)).collect()
}

/// The two faces of a slab that is 0.5 thick.
fn plate(cuts: u32) -> Vec<Triangle> {
    [0.0, -0.5].map(|z| mapped(&sheet(cuts, 0.0), |it| it + Vec3::z() * z)).concat()
}

/// The same 10,000 across, in four triangles.
fn floor() -> Vec<Triangle> {
    mapped(&plate(1), |it| it.component_mul(&Vec3::new(1e4, 1e4, 1e3)))
}

/// Turned about z, and then tilted by about an angle.
fn placed(at: Vec3, turn: f64, tilt: f64) -> Pose {
    Pose::new(at, [tilt, 0.3 * tilt, turn, 1.0]).unwrap()
}

fn check_against_every_pair([a, b]: [&Mesh; 2], pose: &Pose) {
    let (mut least, mut expected) = (f64::INFINITY, Vec::new());
    for (j, second) in b.geometry().triangles().enumerate() {
        let second = pose.apply_triangle(&second);
        for (i, first) in a.geometry().triangles().enumerate() {
            least = least.min(triangle_distance(&first, &second).distance);
            expected.extend(triangles_intersect(&first, &second).then_some([i as u32, j as u32]));
        }
    }
    let (mut space, probe, mut found) = (Workspace::default(), &mut Counters::default(), vec![]);
    space.pairs([a, b], pose, probe, &mut found);
    found.sort_unstable();
    expected.sort_unstable();
    assert_eq!(found, expected, "{pose:?}");
    assert_eq!(space.intersect([a, b], pose, probe), !expected.is_empty(), "{pose:?}");
    let reach = a.geometry().reach() + b.geometry().reach() + pose.translation().norm();
    let (distance, slack) = (space.distance([a, b], pose, probe).distance, 1e-13 * reach);
    assert!((distance - least).abs() <= slack, "{distance} for {least} at {pose:?}");
    assert!(space.within([a, b], pose, least + slack, probe), "{pose:?}");
    assert!(least <= slack || !space.within([a, b], pose, least - slack, probe), "{pose:?}");
}

#[test]
fn flat_faces_are_exact_at_any_tilt_and_gap() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let oblique = Pose::new(Vec3::new(3.0, 1.0, -2.0), [0.2, 0.4, 0.1, 1.0]).unwrap();
    for frame in [Pose::IDENTITY, oblique] {
        let mesh = built(&mapped(&plate(8), |it| frame.apply(&it)));
        assert!(mesh.surface().tree.flats.is_fine);
        for tilt in [0.0, 1e-12, 1e-8, 1e-5, 3e-3] {
            for gap in [-0.02, 0.0, 1e-9, 0.01, 40.0] {
                let [x, y, turn] = [(); 3].map(|()| random.random_range(-0.7..0.7));
                let own = placed(Vec3::new(x, y, 0.5 + gap), turn, tilt);
                check_against_every_pair([&mesh; 2], &frame.after(&own.after(&frame.inverse())));
            }
        }
    }
}

#[test]
fn large_triangles_are_exact_over_their_faces_edges_and_corners() {
    let (floor, part) = (built(&floor()), built(&sheet(20, 0.1)));
    let mut random = ChaCha8Rng::seed_from_u64(2);
    for [x, y] in [[0.0, 0.0], [31.0, -7.0], [5e3, 20.0], [5e3 + 0.6, 0.0], [5e3 + 0.3, 5e3]] {
        for height in [0.0, 0.1, 0.8, -250.0] {
            let pose = placed(Vec3::new(x, y, height), random.random(), random.random());
            check_against_every_pair([&floor, &part], &pose);
            check_against_every_pair([&part, &floor], &pose.inverse());
        }
    }
}

/// The boxes and triangles that a distance tests.
fn work([a, b]: [&[Triangle]; 2], pose: &Pose) -> u64 {
    let mut counters = Counters::default();
    Workspace::default().distance([&built(a), &built(b)], pose, &mut counters);
    counters.volume_tests + counters.triangle_tests
}

#[test]
fn the_work_does_not_follow_the_triangles() {
    let (plate, part) = (plate(100), sheet(100, 0.1));
    let rod = mapped(&sheet(1, 0.0), |it| Vec3::new(it.x * 1e-4, it.y, 0.0));
    let turned = |step: u32| {
        let turn = Pose::new(Vec3::zeros(), [0.0, f64::from(step) * 1e-3 - 0.5, 0.0, 1.0]).unwrap();
        mapped(&rod, move |it| turn.apply(&(it + Vec3::z() * 0.05)))
    };
    let rod: Vec<Triangle> = (0..1000).flat_map(turned).collect();
    let crossing = Pose::new(Vec3::z() * 0.12, [1.0, 0.6, 0.0, 0.0]).unwrap();
    let scenes: [(&str, [&[Triangle]; 2], Pose); 4] = [
        ("parallel", [&plate; 2], placed(Vec3::new(0.1, 0.2, 0.51), 0.3, 0.0)),
        ("tilted", [&plate; 2], placed(Vec3::new(0.1, 0.2, 0.51), 0.0, 1e-7)),
        ("floor", [&floor(), &part], placed(Vec3::new(9.0, 2.0, 0.8), 0.3, 0.2)),
        ("slivers", [&rod; 2], crossing),
    ];
    for (name, meshes, pose) in scenes {
        let work = work(meshes, &pose);
        assert!(work < 10_000, "{name}: {work}");
    }
}

/// One by one, the triangles of a long strip would cost ten times what their tight boxes do.
#[test]
fn a_triangle_is_large_by_its_width_and_not_by_its_length() {
    let part = built(&sheet(100, 0.1));
    let is_sifted = |width: f64| {
        let strip = built(&mapped(&sheet(1, 0.0), |it| Vec3::new(it.x * width, it.y * 50.0, 0.0)));
        let pose = placed(Vec3::zeros(), 0.3, 0.2);
        Sieve::of(&Placement::new([strip.surface(), part.surface()], &pose)).is_some()
    };
    assert_eq!([0.01, 50.0].map(is_sifted), [false, true]);
}

#[test]
fn a_mesh_takes_at_most_100_bytes_a_triangle_even_from_loose_facets() {
    let loose = geometry::Mesh::from_triangles(&sheet(90, 0.1)).unwrap();
    let mesh = crate::Mesh::of(loose.clone());
    let bytes = mesh.trees().memory_bytes();
    assert!(bytes <= 100 * loose.triangle_count(), "{bytes}");
    assert!(mesh.vertices().map(Vec3::from).eq(loose.vertices().iter().copied()));
    assert_eq!(mesh.triangles(), loose.indices());
}
