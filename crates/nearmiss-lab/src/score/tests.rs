use nearmiss_geometry::Vec3;

use super::*;

#[test]
fn a_set_of_the_right_size_can_still_be_wrong() {
    let verdict = Verdict::of_set(&[[0, 1], [0, 1], [5, 5]], &[[0, 1], [2, 2], [7, 0]], |it| format!("{it:?}"));
    assert_eq!(verdict.invented, "[0, 1][5, 5]");
    assert_eq!(verdict.missed, "[2, 2][7, 0]");
}

#[test]
fn each_guarantee_forbids_its_own_errors() {
    let guarantees = [Guarantee::Exact, Guarantee::Conservative, Guarantee::Sound, Guarantee::Approximate];
    let broken = |verdict: Verdict| guarantees.map(|guarantee| verdict.breaks(guarantee));
    assert_eq!(broken(Verdict::of_hit(true, true)), [false; 4]);
    assert_eq!(broken(Verdict::of_hit(false, true)), [true, true, false, false]);
    assert_eq!(broken(Verdict::of_hit(true, false)), [true, false, true, false]);
    assert_eq!(broken(Verdict::of_length([2.0, 1.0], |x| x <= 0.0, 1e-12, 1.0)), [true, true, false, false]);
    assert_eq!(broken(Verdict::of_length([f64::NAN, 1.0], |x| x <= 0.0, 1e-12, 1.0)), [true, true, true, false]);
}

#[test]
fn an_error_of_volume_is_a_share_of_the_smaller_solid() {
    let corner = |size: f64| {
        let vertices = [Vec3::zeros(), Vec3::x(), Vec3::y(), Vec3::z()].map(|vertex| vertex * size);
        nearmiss_geometry::Mesh::new(vertices.into(), vec![[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]).unwrap()
    };
    let scene = Scene::Pair(PairScene::new(corner(12.0), corner(6.0), [nearmiss_geometry::Pose::IDENTITY; 3]));
    let (said, is) = ([9.0, 0.0, 1e-13].map(Answer::Volume), [0.0, 18.0, 0.0].map(Answer::Volume));
    let summary = |v: &Verdict| (v.error, v.false_positives, v.false_negatives, v.breaks(Guarantee::Sound));
    let found: Vec<_> = Verdict::of_each(&said, &is, &scene).iter().map(summary).collect();
    assert_eq!(found, [(Some(0.25), 1, 0, true), (Some(0.5), 0, 1, false), (Some(0.0), 0, 0, false)]);
}

#[test]
fn a_time_is_early_late_missed_or_invented() {
    let never = f64::INFINITY;
    let judged = |said, is| {
        let v = Verdict::of_time(said, is);
        ([v.too_close, v.too_far], [v.false_positives, v.false_negatives], v.error)
    };
    assert_eq!(judged(Some(0.5), [0.25, 0.5]), ([false; 2], [0, 0], Some(0.0)));
    assert_eq!(judged(Some(0.125), [0.25, 0.5]), ([true, false], [0, 0], Some(0.125)));
    assert_eq!(judged(Some(1.0), [0.25, 0.5]), ([false, true], [0, 0], Some(0.5)));
    assert_eq!(judged(None, [0.25, 0.5]), ([false, true], [0, 1], None));
    assert_eq!(judged(Some(0.5), [never; 2]), ([true, false], [1, 0], None));
    assert_eq!(judged(None, [0.25, never]), ([false; 2], [0, 0], None));
    assert_eq!(judged(Some(f64::NAN), [0.25, 0.5]), ([true; 2], [0, 0], Some(1.0)));
}

#[test]
fn a_contact_of_another_depth_is_wrong() {
    let sheet = |corners| nearmiss_geometry::Mesh::from_triangles(&[corners]).unwrap();
    let (floor, blade) =
        ([-Vec3::x(), Vec3::x(), Vec3::y()], [Vec3::new(0.0, 0.5, -0.2), Vec3::z(), Vec3::repeat(1.0)]);
    let scene = Scene::Pair(PairScene::new(sheet(floor), sheet(blade), [nearmiss_geometry::Pose::IDENTITY]));
    let truth = nearmiss_oracle::truth(&scene, nearmiss_core::Query::Contacts, &|| ()).unwrap();
    let mut shallow = truth.clone();
    if let [Answer::Contacts(contacts)] = &mut shallow[..] {
        contacts[0].depth = 0.0125;
    }
    let [right, wrong] = [&truth, &shallow].map(|answers| Verdict::of_each(answers, &truth, &scene).remove(0));
    assert_eq!([right.breaks(Guarantee::Exact), wrong.breaks(Guarantee::Exact)], [false, true]);
    assert!(wrong.describe(&shallow[0], &truth[0]).contains("a depth of 0.0125 for"));
}

#[test]
fn rounding_of_a_distance_is_no_error() {
    let verdict = Verdict::of_length([1e-13, 0.0], |x| x <= 0.0, 1e-12, 1.0);
    assert_eq!((verdict.is_wrong(), verdict.false_negatives, verdict.error), (false, 0, Some(0.0)));
    let verdict = Verdict::of_length([0.5, 0.0], |x| x <= 0.0, 1e-12, 2.0);
    assert_eq!((verdict.is_wrong(), verdict.false_negatives, verdict.error), (true, 1, Some(0.25)));
}
