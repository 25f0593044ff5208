//! The deepest point of one surface in a solid.

use nearmiss_core::Query;
use nearmiss_geometry::solid::Reading;
use nearmiss_geometry::{Pose, Triangle, Vec3};
use proptest::prelude::*;

use crate::shapes::*;

fn deepest(a: &[Triangle], b: &[Triangle], pose: Pose) -> Reading {
    let reading: Reading = ask(a, b, pose, Query::Penetration);
    reading
}

#[track_caller]
fn assert_depth(a: &[Triangle], b: &[Triangle], expected: f64) {
    for pose in [Pose::IDENTITY, askew()] {
        let found = deepest(&posed(a, &pose), b, pose).value;
        assert!(
            (found - expected).abs() < 1e-6 * mesh(a).diagonal().min(mesh(b).diagonal()),
            "{found} for {expected}"
        );
    }
}

#[test]
fn no_vertex_need_be_inside() {
    for cuts in [1, 7] {
        let cube = fine(&UNIT, cuts);
        assert_depth(&cube, &posed(&faces(&UNIT), &shift(0.75, 0.0, 0.0)), 0.25);
        assert_depth(&cube, &faces(&[[-2.0, 2.0], [0.25, 0.375], [0.25, 0.75]]), 0.375);
        assert_depth(&cube, &face(&[[0.5, 1.0], [-9.0, 7.0], [-8.0, 9.0]], 0, 1), 0.5);
        assert_depth(
            &cube,
            &[[Vec3::new(-3.0, 0.3, 0.4), Vec3::new(4.0, 0.3, 0.4), Vec3::new(4.0, 0.3, 0.4)]],
            0.3,
        );
    }
}

#[test]
fn touching_has_no_depth() {
    for by in
        [shift(1.0, 0.0, 0.0), shift(1.0, 0.3, 1.0), shift(1.0 + 1e-9, 0.2, 0.1), Pose::IDENTITY]
    {
        assert_depth(&fine(&UNIT, 3), &posed(&fine(&UNIT, 2), &by), 0.0);
    }
}

#[test]
fn a_thin_plate_is_as_deep_as_half_its_thickness() {
    assert_depth(
        &faces(&[[0.0, 1.0], [0.0, 1.0], [0.0, 1e-4]]),
        &faces(&[[0.3, 2.0], [-1.0, 0.6], [-1.0, 1.0]]),
        5e-5,
    );
}

#[test]
fn the_deepest_points_may_run_between_two_concave_edges() {
    let cross = [
        faces(&[[-3.0, 3.0], [-1.0, 1.0], [-9.0, 9.0]]),
        faces(&[[-1.0, 1.0], [-3.0, 3.0], [-9.0, 9.0]]),
    ]
    .concat();
    assert_depth(&cross, &face(&[[0.25, 1.0], [-4.0, 4.0], [-5.0, 5.0]], 0, 1), 1.25);
}

#[test]
fn the_inner_faces_of_b_are_no_surface() {
    let halves = [
        faces(&[[-2.0, 0.6], [-2.0, 2.0], [-2.0, 2.0]]),
        faces(&[[0.4, 2.0], [-2.0, 2.0], [-2.0, 2.0]]),
    ]
    .concat();
    assert_depth(&faces(&UNIT), &halves, 0.0);
}

proptest! {
    #![proptest_config(seeded(150))]

    /// No point of a fine net over the triangle is deeper, and the point that is given is that
    /// deep.
    #[test]
    fn the_deepest_point_beats_every_sample(boxes in cuboids(), is_round: bool, corners in [point(3.0), point(3.0), point(3.0)], is_aligned: bool, pose in any_pose(1.0)) {
        let mut solid: Vec<Triangle> = boxes.iter().flat_map(faces).collect();
        solid.extend(posed(&ball(2.0, 3), &shift(2.0, 2.0, 2.0)).into_iter().filter(|_| is_round));
        let triangle = corners.map(|corner| corner.map(|x| if is_aligned { (x / 1.5).round() * 2.0 } else { x } + 2.0));
        let [a, b, c] = pose.apply_triangle(&triangle);
        let net = (0..=40).flat_map(|i| (0..=40 - i).map(move |j| a + ((b - a) * f64::from(i) + (c - a) * f64::from(j)) / 40.0));
        let (solid, mut points): (_, Vec<Vec3>) = (posed(&solid, &pose), net.collect());
        let found = deepest(&solid, &[triangle], pose);
        points.extend(found.point);
        let most = signed_distances(&solid, &points).into_iter().fold(0.0, |most, value| f64::max(most, -value));
        prop_assert!(found.value <= most + 1e-12 && most <= found.value + 4e-6, "{found:?} for {most}");
    }
}
