use nalgebra::{Isometry3, UnitQuaternion, Vector3};
use nearmiss_collide::*;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use crate::{at, cube, torus, vector};

#[test]
fn any_two_shapes_touch_at_their_first_contact_and_not_before() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    let (ring, cone) = (torus(0.6, 0.1), Convex::cone(0.5, 1.0).unwrap());
    let (capsule, brick) =
        (Convex::capsule(0.2, 1.0).unwrap(), Convex::cuboid([1.0, 0.5, 0.1]).unwrap());
    let (shapes, mut hits): ([&dyn Shape; 4], _) = ([&ring, &cone, &capsule, &brick], 0);
    for case in 0..160 {
        let (a, b, spin) =
            (shapes[case % 4], shapes[case / 4 % 4], Vector3::from(vector(&mut rng, 4.0)));
        let (from, turn) =
            (Vector3::from(vector(&mut rng, 0.8)) + Vector3::x() * 3.0, vector(&mut rng, 3.0));
        let velocity = Vector3::x() * -6.0;
        let pose = |time: f64| {
            let rotation =
                UnitQuaternion::new(spin * time) * UnitQuaternion::new(Vector3::from(turn));
            Pose::try_from(Isometry3::from_parts((from + velocity * time).into(), rotation))
                .unwrap()
        };
        let impact = first_contact(a, b, &pose(0.0), velocity, spin).unwrap();
        let end = impact.map_or(1.0, |it| it.time);
        assert!(
            (0..200).all(|step| !intersect(a, b, &pose(end * f64::from(step) / 200.0))),
            "{case}"
        );
        if let Some(impact) = impact {
            assert!(within(a, b, &pose(end), 1e-6).unwrap(), "{case}");
            let before = distance(a, b, &pose(end - 1e-6));
            assert!(
                Vector3::from(before.normal.unwrap()).dot(&Vector3::from(impact.normal.unwrap()))
                    < -0.999,
                "{case}"
            );
            hits += 1;
        }
    }
    assert!((60..150).contains(&hits), "{hits}");
}

#[test]
fn sliding_or_turning_at_a_tiny_gap_ends_at_the_real_obstacle() {
    let (floor, block) =
        (Convex::cuboid([100.0, 100.0, 2.0]).unwrap().to_mesh().unwrap(), cube(1.0));
    let start = at(-20.0, 0.0, 1.5 + 1e-9);
    for spin in [0.0, 50.0] {
        assert_eq!(
            first_contact(&floor, &block, &start, [40.0, 0.0, 0.0], [0.0, 0.0, spin]).unwrap(),
            None
        );
    }
    let landing =
        first_contact(&floor, &block, &start, [40.0, 0.0, -2e-9], [0.0; 3]).unwrap().unwrap();
    assert!((0.49..=0.5).contains(&landing.time), "{landing:?}");
}

#[test]
fn a_face_that_lands_askew_on_a_fine_floor_has_the_floors_normal() {
    let corner = |index: u32| [f64::from(index % 21) - 10.0, f64::from(index / 21) - 10.0, 0.0];
    let cells = (0..420).filter(|it| it % 21 < 20);
    let floor = Mesh::new(
        (0..441).map(corner),
        cells.flat_map(|it| [[it, it + 1, it + 22], [it, it + 22, it + 21]]),
    );
    let impact = first_contact(
        &floor.unwrap(),
        &cube(2.0),
        &at(-3.0, -1.0, 2.0),
        [6.0, 2.0, -2.0],
        [0.0; 3],
    );
    let Impact { time, normal, .. } = impact.unwrap().unwrap();
    assert!((time - 0.5).abs() < 1e-10 && normal.unwrap()[2] < -1.0 + 1e-9, "{time} {normal:?}");
}

#[test]
fn shapes_that_slide_roll_or_spin_barely_apart_are_decided() {
    let (floor, wheel) = (cube(4.0), Convex::cylinder(0.1, 0.2).unwrap());
    let none = |a: &dyn Shape, b: &dyn Shape, start, velocity: [f64; 3], spin: [f64; 3]| {
        assert!(first_contact(a, b, &start, velocity, spin).unwrap().is_none());
    };
    none(&floor, &wheel, at(-1.0, 0.0, 2.1 + 1e-6), [2.0, 0.0, 0.0], [0.0; 3]);
    none(&floor, &wheel, at(2.1 + 1e-6, -1.0, 0.0), [0.0, 2.0, 0.0], [0.0, 0.0, 20.0]);
    none(&floor, &wheel, at(0.0, 0.0, 2.1 + 1e-6), [0.0, 0.0, 1e3], [0.0; 3]);
    none(&wheel, &floor, at(-1.0, 0.0, 2.1 + 1e-6), [2.0, 0.0, 0.0], [0.0, 0.0, 3.0]);

    // The same slide, but sinking by twice the gap.
    let start = at(-1.0, 0.0, 2.1 + 1e-5);
    for (a, b) in [(&floor as &dyn Shape, &wheel as &dyn Shape), (&wheel, &floor)] {
        let impact = first_contact(a, b, &start, [2.0, 0.0, -2e-5], [0.0; 3]).unwrap().unwrap();
        assert!((0.49..=0.5).contains(&impact.time), "{}", impact.time);
    }
}
