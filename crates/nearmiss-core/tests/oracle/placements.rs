//! Any right point or normal passes, and no other.

use nearmiss_core::problem::{Answer, AnswerList};
use nearmiss_core::{MovingScene, PointsScene, Query, Scene, Touch};
use nearmiss_geometry::moving::{Body, Motion};
use nearmiss_geometry::solid::Reading;
use nearmiss_geometry::{ContactPoint, Pose, Vec3, Witness};

use crate::shapes::*;

/// Whether the point is wrong, and whether the normal is.
fn faults(scene: &Scene, query: Query, answer: impl Answer) -> [bool; 2] {
    let scores =
        question(query).judge(scene, &AnswerList::of(&[answer]), &truth(scene, query).unwrap());
    let found = scores.verdicts[0].placement;
    [found.wrong_point, found.wrong_normal]
}

#[test]
fn any_pair_of_nearest_points_is_a_witness() {
    let scene = pair(&faces(&UNIT), &faces(&UNIT), shift(3.0, 0.0, 0.0));
    let between = |a: f64, y| {
        faults(
            &scene,
            Query::Distance,
            Witness::between(Vec3::new(a, y, 0.3), Vec3::new(a + 2.0, y, 0.3)),
        )
    };
    assert_eq!(
        [between(1.0, 0.4), between(1.0, 1.4), between(0.5, 0.4)],
        [[false; 2], [true, false], [true, false]]
    );
}

#[test]
fn the_middle_of_a_box_has_six_normals() {
    let scene = Scene::Points(PointsScene::new(mesh(&faces(&UNIT)), [Vec3::repeat(0.5)]));
    let is_wrong = |normal| faults(&scene, Query::SignedDistance, Reading::new(-0.5, normal))[1];
    assert_eq!(
        [Vec3::x(), -Vec3::x(), Vec3::z(), Vec3::new(1.0, 0.1, 0.0)].map(is_wrong),
        [false, false, false, true]
    );
}

#[test]
fn a_depth_is_judged_at_its_own_point() {
    let scene = pair(&faces(&UNIT), &faces(&UNIT), shift(0.75, 0.0, 0.0));
    let judged = |reading| faults(&scene, Query::Penetration, reading);
    let at = |normal, y| judged(Reading::new(0.25, normal).at(Vec3::new(0.75, y, 0.5)));
    assert_eq!([at(Vec3::x(), 0.5), at(-Vec3::y(), 0.25)], [[false; 2]; 2]);
    assert_eq!(at(-Vec3::x(), 0.5), [false, true]);
    assert!(at(Vec3::x(), 0.1)[0]);
    assert_eq!(judged(Reading::new(0.25, Vec3::x())), [false; 2]);
}

#[test]
fn a_contact_needs_a_place_on_both_and_the_right_normal() {
    let scene = pair(&faces(&UNIT), &faces(&UNIT), shift(0.8, 0.3, 0.4));
    let at = |x, normal| {
        faults(
            &scene,
            Query::Contacts,
            vec![ContactPoint::new(Vec3::new(x, 0.6, 0.7), normal, 0.2)],
        )
    };
    assert_eq!(
        [at(0.9, -Vec3::x()), at(0.9, Vec3::x()), at(0.3, -Vec3::x())],
        [[false; 2], [false, true], [true, false]]
    );
}

#[test]
fn a_box_on_a_floor_has_no_reversed_or_sideways_normal() {
    let [floor, cube] = [fine(&[[-2.0, 2.0], [-2.0, 2.0], [-1.0, 0.0]], 4), faces(&UNIT)]
        .map(|it| Body::mesh(mesh(&it)));
    for (start, time) in
        [(Pose::IDENTITY, 0.0), (shift(0.5, 0.0, 0.5), 0.5), (shift(0.0, 0.0, -1e-3), 0.0)]
    {
        let motion = Motion::new(start, Vec3::new(-1.0, 0.0, -1.0), Vec3::zeros()).unwrap();
        let scene =
            Scene::Moving(Box::new(MovingScene::new(floor.clone(), cube.clone(), [motion])));
        let at = |x, normal| {
            faults(
                &scene,
                Query::FirstContact,
                Some(Touch::at(time).placed(Vec3::new(x, 0.5, 0.0), normal)),
            )
        };
        assert_eq!(
            [at(0.0, -Vec3::z()), at(0.0, Vec3::z()), at(0.0, -Vec3::x())],
            [[false; 2], [false, true], [false, true]],
            "{time}"
        );
        assert!(at(-0.5, -Vec3::z())[0] && at(0.5, Vec3::z())[1]);
    }
}
