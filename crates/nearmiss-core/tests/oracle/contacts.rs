//! Contacts, against the move that they say will part the meshes.

use nearmiss_core::Query;
use nearmiss_geometry::{ContactPoint, Pose, Triangle, Vec3};
use proptest::prelude::*;

use crate::shapes::*;

fn contacts(a: &[Triangle], b: &[Triangle], pose: Pose) -> Vec<ContactPoint> {
    let contacts: Vec<ContactPoint> = ask(a, b, pose, Query::Contacts);
    contacts
}

#[track_caller]
fn assert_all(found: &[ContactPoint], normal: Vec3, depth: f64) {
    let is_right =
        |it: &&ContactPoint| (it.normal - normal).norm() < 1e-9 && (it.depth - depth).abs() < 1e-12;
    assert!(!found.is_empty());
    assert_eq!(found.iter().find(|it| !is_right(it)), None, "for {depth} along {normal:?}");
}

#[test]
fn a_depth_does_not_depend_on_the_size_of_the_triangles() {
    for (cuts, other_cuts) in [(1, 1), (5, 5), (13, 13), (1, 13), (10, 4)] {
        for [y, z] in [[0.0, 0.0], [0.3, 0.0], [0.3, 0.4], [0.33, -0.21]] {
            let (a, b, by) = (fine(&UNIT, cuts), fine(&UNIT, other_cuts), shift(0.8, y, z));
            assert_all(&contacts(&a, &b, by), -Vec3::x(), 0.2);
            assert_all(
                &contacts(&posed(&a, &askew()), &b, askew().after(&by)),
                askew().rotate(&-Vec3::x()),
                0.2,
            );
        }
    }
}

#[test]
fn a_box_that_rests_or_has_sunk_gets_the_normal_of_the_floor() {
    let floor = [[-2.0, 2.0], [-2.0, 2.0], [-1.0, 0.0]];
    for (cuts, depth) in [(1, 0.0), (8, 0.0), (1, 0.5), (8, 0.5)] {
        let (floor, cube) = (fine(&floor, cuts), fine(&UNIT, 4));
        assert_all(&contacts(&floor, &cube, shift(0.5, 0.0, -depth)), -Vec3::z(), depth);
        assert_all(&contacts(&cube, &floor, shift(0.5, 0.0, depth)), Vec3::z(), depth);
    }
}

#[test]
fn a_slanted_pin_must_come_out_all_the_way() {
    let (floor, pin) = (
        fine(&[[-2.0, 2.0], [-2.0, 2.0], [-2.0, 0.0]], 16),
        fine(&[[0.0, 0.1], [0.0, 0.1], [0.0, 2.0]], 9),
    );
    let pose = Pose::new(Vec3::new(-0.4, 0.03, -0.7), [0.0, 0.3, 0.0, 1.0]).unwrap();
    assert_all(
        &contacts(&floor, &pin, pose),
        -Vec3::z(),
        -mesh(&posed(&pin, &pose)).bounds().min.z,
    );
}

#[test]
fn what_pokes_through_goes_back_the_short_way() {
    let (plate, peg) = (
        fine(&[[-2.0, 2.0], [-2.0, 2.0], [-0.02, 0.0]], 3),
        fine(&[[0.0, 0.2], [0.0, 0.2], [0.0, 3.0]], 4),
    );
    assert_all(&contacts(&plate, &peg, shift(0.1, 0.2, -0.021)), -Vec3::z(), 0.021);
    assert_all(&contacts(&faces(&UNIT), &peg, shift(0.79, 0.4, -1.0)), -Vec3::x(), 0.21);
}

#[test]
fn a_box_in_the_corner_of_a_room_is_not_deep() {
    let room = [
        faces(&[[-3.0, 3.0], [-3.0, 3.0], [-1.0, 0.0]]),
        faces(&[[-1.0, 0.0], [-3.0, 3.0], [-0.5, 3.0]]),
    ]
    .concat();
    for by in [shift(-0.01, 0.0, -0.01), shift(0.0, 0.0, -0.01), Pose::IDENTITY] {
        let found = contacts(&room, &fine(&UNIT, 3), by);
        assert!(
            found.iter().all(|it| it.depth < 0.02 && it.normal.x <= 0.0 && it.normal.z <= 0.0),
            "{found:?}"
        );
    }
}

#[test]
fn a_sheet_is_left_by_the_nearer_side() {
    let sheet = face(&[[-2.0, 2.0], [-2.0, 2.0], [-1.0, 0.0]], 5, 7);
    assert_all(&contacts(&sheet, &fine(&UNIT, 4), shift(0.1, 0.2, -0.3)), -Vec3::z(), 0.3);
    assert_all(&contacts(&sheet, &fine(&UNIT, 4), shift(0.1, 0.2, -0.7)), Vec3::z(), 0.3);
}

#[test]
fn faces_need_not_agree_on_which_side_is_outside() {
    let mixed: Vec<Triangle> =
        fine(&UNIT, 3).chunks(2).flat_map(|it| [it[0], [it[1][0], it[1][2], it[1][1]]]).collect();
    assert_all(&contacts(&mixed, &reversed(faces(&UNIT)), shift(0.8, 0.3, 0.4)), -Vec3::x(), 0.2);
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn convex_meshes_part_at_the_depth_and_no_sooner(cuts in [1..6_u32, 1..6_u32], pose in any_pose(1.0)) {
        let (a, b) = (fine(&[[-0.8, 0.8], [-0.5, 0.5], [-0.6, 0.6]], cuts[0]), fine(&[[-0.5, 0.5]; 3], cuts[1]));
        if let Some(deepest) = contacts(&a, &b, pose).into_iter().max_by(|p, q| p.depth.total_cmp(&q.depth)) {
            let overlaps = |more: f64| ask::<bool>(&a, &b, pose.shifted(&(-deepest.normal * (deepest.depth + more))), Query::Overlap);
            prop_assert_eq!([overlaps(-1e-9), overlaps(1e-9)], [true, false], "{:?}", deepest);
            let ways = (0..3).flat_map(|k| [Vec3::ith(k, 1.0), pose.rotate(&Vec3::ith(k, 1.0))]).flat_map(|way| [way, -way]);
            let reach = |body: &[Triangle], way: Vec3| body.as_flattened().iter().map(|p| p.dot(&way)).fold(f64::MIN, f64::max);
            let by_faces = ways.map(|way| reach(&a, -way) + reach(&posed(&b, &pose), way)).fold(f64::MAX, f64::min);
            prop_assert!(deepest.depth < 1.5 * by_faces, "{} for {by_faces}", deepest.depth);
        }
    }
}
