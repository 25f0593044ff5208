//! Every processor gives the same answers, to the bit. `.ci/platforms` runs this on ARM.
//!
//! The inputs take only arithmetic and square roots, which IEEE 754 fixes. A kernel that rounds
//! differently on purpose changes a digest: take the new one, and run that script.

use std::fmt::Debug;

use nearmiss_collide::*;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use crate::{cube, vector};

/// FNV-1a over each answer's text, which has every bit of a number but those of a NaN.
fn digest(answers: impl Iterator<Item: Debug>) -> String {
    let bytes = answers.flat_map(|answer| format!("{answer:?};").into_bytes());
    let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    format!("{:016x}", bytes.fold(0xcbf2_9ce4_8422_2325, step))
}

fn unit<const N: usize>(vector: [f64; N]) -> [f64; N] {
    let length = vector.iter().map(|it| it * it).sum::<f64>().sqrt();
    vector.map(|it| it / length)
}

/// Every fourth lies on a lattice and is not turned, so that faces touch and distances tie.
fn poses(rng: &mut ChaCha8Rng, count: usize) -> Vec<Pose> {
    let pose = |index: usize| {
        let ([x, y, z], turn) = (vector(rng, 1.5), [(); 4].map(|()| rng.random_range(-1.0..1.0)));
        let [i, j, k, w] = unit(turn);
        match index % 4 {
            0 => Pose::translation([x, y, z].map(|it| (2.0 * it).round() / 2.0)),
            _ => [x, y, z, i, j, k, w].try_into(),
        }
    };
    (0..count).map(pose).map(Result::unwrap).collect()
}

/// A closed surface with dents, of 596 triangles.
fn rock(rng: &mut ChaCha8Rng) -> Mesh {
    let points = Vec::from_iter((0..300).map(|_| unit(vector(rng, 1.0))));
    let ball = Convex::hull(points).unwrap().to_mesh().unwrap();
    let dented = ball.vertices().map(|vertex| {
        let radius = rng.random_range(0.6..0.8);
        vertex.map(|it| it * radius)
    });
    Mesh::new(dented, ball.triangles().iter().copied()).unwrap()
}

#[test]
fn meshes_get_the_same_bits_on_every_processor() {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    let (rock, cube, poses) = (rock(rng), cube(1.0), poses(rng, 120));
    let both = [(&rock, &rock), (&rock, &cube), (&cube, &cube)];
    let all = || poses.iter().zip(both.iter().cycle()).map(|(pose, &(a, b))| (a, b, pose));
    let hits = all().filter(|&(a, b, pose)| intersect(a, b, pose)).count();
    assert!((30..90).contains(&hits), "{hits}");
    let corners = Vec::from_iter((0..200).flat_map(|_| {
        let centre = nalgebra::Vector3::from(vector(rng, 1.0));
        [(); 3].map(|()| centre + nalgebra::Vector3::from(vector(rng, 0.4)))
    }));
    let soup = Mesh::new(corners, (0..200).map(|id| [0, 1, 2].map(|k| 3 * id + k))).unwrap();
    let moving = all().step_by(5).map(|(a, b, pose)| {
        first_contact(a, b, pose, [0, 1, 2].map(|k| -pose.matrix()[k][3]), [0.3, -0.5, 0.2])
    });
    let found = [
        ("intersect", digest(all().map(|(a, b, pose)| intersect(a, b, pose)))),
        ("overlap", digest(all().map(|(a, b, pose)| overlap(a, b, pose).unwrap()))),
        ("within", digest(all().map(|(a, b, pose)| within(a, b, pose, 0.5).unwrap()))),
        ("pairs", digest(all().map(|(a, b, pose)| pairs(a, b, pose)))),
        ("distance", digest(all().map(|(a, b, pose)| distance(a, b, pose)))),
        ("contacts", digest(all().map(|(a, b, pose)| contacts(a, b, pose)))),
        (
            "penetration",
            digest(all().step_by(5).map(|(a, b, pose)| penetration(a, b, pose).unwrap())),
        ),
        ("first contact", digest(moving.map(Result::unwrap))),
        (
            "signed distance",
            digest((0..200).map(|_| rock.signed_distance(vector(rng, 1.0)).unwrap())),
        ),
        ("self pairs", digest(soup.self_pairs().iter())),
    ];
    let pinned = [
        ("intersect", "9c3bfc1ea335c862"),
        ("overlap", "9c3bfc1ea335c862"),
        ("within", "3f5db39b4bf504bc"),
        ("pairs", "d9f0193b2b57aaa5"),
        ("distance", "173c55b00a8ff2c7"),
        ("contacts", "e4b87356d3167392"),
        ("penetration", "ce27b476070edca0"),
        ("first contact", "87373d5fc306a0b5"),
        ("signed distance", "0b505faafeb92f1c"),
        ("self pairs", "ef176f1c8e85de54"),
    ];
    assert_eq!(found.each_ref().map(|(query, digest)| (*query, &**digest)), pinned);
}

#[test]
fn convex_shapes_get_the_same_bits_on_every_processor() {
    let rng = &mut ChaCha8Rng::seed_from_u64(2);
    let shapes = [
        Convex::hull(Vec::from_iter((0..200).map(|_| unit(vector(rng, 1.0))))),
        Convex::cuboid([1.0, 2.0, 1.0]),
        Convex::sphere(0.75),
        Convex::ellipsoid([0.5, 1.0, 0.7]),
        Convex::capsule(0.5, 1.0),
        Convex::cylinder(0.75, 1.0),
        Convex::cone(0.75, 1.5),
    ]
    .map(Result::unwrap);
    let (rock, mut poses) = (rock(rng), poses(rng, 4 * 49));
    // Round shapes on one axis have a search of their own.
    poses.extend([Pose::translation([1e-9, 0.0, 0.125]).unwrap(); 49]);
    let all =
        || poses.iter().zip(0..).map(|(pose, at)| (&shapes[at % 7], &shapes[at / 7 % 7], pose));
    let hits = all().filter(|&(a, b, pose)| intersect(a, b, pose)).count();
    assert!((60..200).contains(&hits), "{hits}");
    let moving = all().step_by(5).map(|(a, b, pose)| {
        first_contact(a, b, pose, [0, 1, 2].map(|k| -pose.matrix()[k][3]), [0.3, -0.5, 0.2])
    });
    let mut scene = Scene::new();
    for (name, (shape, _, pose)) in all().take(20).enumerate() {
        scene.add(&name.to_string(), shape, pose).unwrap();
    }
    let found = [
        ("intersect", digest(all().map(|(a, b, pose)| intersect(a, b, pose)))),
        ("separation", digest(all().map(|(a, b, pose)| separation(a, b, pose)))),
        ("distance to a mesh", digest(all().take(70).map(|(a, _, pose)| distance(a, &rock, pose)))),
        ("first contact", digest(moving.map(Result::unwrap))),
        ("scene", digest(scene.pairs_within(0.5).unwrap().iter())),
    ];
    let pinned = [
        ("intersect", "83a364fc01e82db5"),
        ("separation", "d6e692beef53489a"),
        ("distance to a mesh", "97642d129e2c4fba"),
        ("first contact", "a3552e4ca677d2a0"),
        ("scene", "101e26ca080ebe7b"),
    ];
    assert_eq!(found.each_ref().map(|(query, digest)| (*query, &**digest)), pinned);
}
