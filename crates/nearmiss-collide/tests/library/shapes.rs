use nalgebra::Vector3;
use nearmiss_collide::*;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use crate::{anywhere, at, cube, torus, vector};

#[test]
fn a_hull_meets_a_mesh_as_its_own_surface_does_in_either_order() {
    let (mut rng, ring, mut hits) = (ChaCha8Rng::seed_from_u64(1), torus(1.0, 0.3), 0);
    let hull = Convex::hull((0..20).map(|_| vector(&mut rng, 0.6))).unwrap();
    let surface = hull.to_mesh().unwrap();
    for _ in 0..300 {
        let pose = anywhere(&mut rng, 1.5);
        for (found, expected) in [
            (distance(&ring, &hull, &pose), distance(&ring, &surface, &pose)),
            (distance(&hull, &ring, &pose), distance(&surface, &ring, &pose)),
        ] {
            assert!((found.distance - expected.distance).abs() < 1e-9, "{found:?} {expected:?}");
            if let Some((own, others)) = found.points.zip(expected.points) {
                let strays = [0, 1]
                    .map(|side| (Vector3::from(own[side]) - Vector3::from(others[side])).norm());
                assert!(strays[0].max(strays[1]) < 1e-6, "{found:?} {expected:?}");
            }
        }
        assert_eq!(overlap(&ring, &hull, &pose).unwrap(), overlap(&ring, &surface, &pose).unwrap());
        hits += usize::from(intersect(&ring, &hull, &pose));
    }
    assert!((50..250).contains(&hits), "{hits}");
}

#[test]
fn only_overlap_sees_what_lies_inside_a_mesh() {
    let (large, small, ball) = (cube(4.0), cube(1.0), Convex::sphere(0.5).unwrap());
    for inner in [&small as &dyn Shape, &ball] {
        for [a, b] in [[&large as &dyn Shape, inner], [inner, &large]] {
            assert!(!intersect(a, b, &Pose::IDENTITY) && overlap(a, b, &Pose::IDENTITY).unwrap());
            assert!((distance(a, b, &Pose::IDENTITY).distance - 1.5).abs() < 1e-9);
        }
    }
    assert!(intersect(&Convex::sphere(9.0).unwrap(), &small, &Pose::IDENTITY));
}

#[test]
fn the_triangles_of_a_soup_share_their_corners_as_a_mesh_does() {
    let ring = torus(1.0, 0.3);
    let vertices = Vec::from_iter(ring.vertices());
    let corners = ring.triangles().as_flattened().iter().map(|&it| vertices[it as usize]);
    let faces = (0..ring.triangles().len() as u32).map(|it| [3 * it, 3 * it + 1, 3 * it + 2]);
    assert!(Mesh::new(corners, faces).unwrap().self_pairs().is_empty());
    assert!(!torus(1.0, 1.2).self_pairs().is_empty());
}

#[test]
fn bad_input_is_an_error_that_names_its_cause() {
    let (solid, nan) = (cube(1.0), f64::NAN);
    let sheet = Mesh::new([[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], [[0, 1, 2]]).unwrap();
    let mut transposed = Pose::IDENTITY.matrix();
    transposed[3][0] = 2.0;
    let mirror = nalgebra::Matrix4::new_nonuniform_scaling(&Vector3::new(1.0, 1.0, -1.0));
    for (error, cause) in [
        (Mesh::new([[nan; 3]], [[0; 3]]).err(), "vertex 0"),
        (Mesh::new([[0.0; 3]], []).err(), "no triangles"),
        (Convex::hull([[0.0; 3], [nan; 3]]).err(), "point 1 is [NaN"),
        (Convex::capsule(-1.0, 1.0).err(), "negative"),
        (Pose::try_from([1.0, 0.0, 0.0, 0.0, 3.0, 2.0, 1.0]).err(), "not of length 1"),
        (Pose::try_from([nan, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0]).err(), "translation"),
        (Pose::try_from(transposed).err(), "transpose it"),
        (Pose::try_from(mirror).err(), "mirrors"),
        (within(&solid, &solid, &Pose::IDENTITY, nan).err(), "the margin is NaN"),
        (overlap(&solid, &sheet, &Pose::IDENTITY).err(), "sheet"),
        (sheet.signed_distance([0.0; 3]).err(), "sheet"),
        (
            first_contact(&solid, &solid, &at(3.0, 0.0, 0.0), [0.0; 3], [1e9; 3]).err(),
            "angular velocity",
        ),
    ] {
        let message = error.map(|it| it.to_string()).unwrap_or_default();
        assert!(message.contains(cause), "{cause}: {message}");
    }
}

#[test]
fn the_largest_and_the_smallest_lengths_are_answered() {
    for (side, away) in [(1e-50, 1e59), (1e59, 9e59), (1e-50, 3e-50), (1.0, 1e59)] {
        let (solid, ball) = (cube(side), Convex::sphere(side / 2.0).unwrap());
        for [a, b] in [[&solid as &dyn Shape, &solid], [&solid, &ball], [&ball, &ball]] {
            let pose = at(away, 0.0, 0.0);
            assert!(
                (distance(a, b, &pose).distance / (away - side) - 1.0).abs() < 1e-8,
                "{side} {away}"
            );
            assert!(!intersect(a, b, &pose) && within(a, b, &pose, 1e60).unwrap());
            let impact = first_contact(
                a,
                b,
                &at(away / 4.0 + side, 0.0, 0.0),
                [-away / 2.0, 0.0, 0.0],
                [0.0; 3],
            );
            assert!((impact.unwrap().unwrap().time - 0.5).abs() < 1e-9, "{side} {away}");
        }
    }
}
