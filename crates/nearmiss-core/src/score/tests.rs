use std::sync::Arc;

use nearmiss_geometry::moving::Body;
use nearmiss_geometry::{Mesh, Pose, Vec3, Witness};
use nearmiss_results::scores::{MEAN_ERROR, MEDIAN_ERROR, P99_ERROR, P99_NORMAL};

use super::*;
use crate::problem::Question;
use crate::problems::moving::first_contact::{Bracket, FirstContactQuery};
use crate::problems::pair::queries::{
    contacts::ContactsQuery, distance::DistanceQuery, intersect::IntersectQuery,
};
use crate::problems::pair::queries::{pairs::PairsQuery, volume::VolumeQuery};
use crate::{Guarantee, MovingScene, PairScene, Touch};

#[test]
fn a_set_of_the_right_size_can_still_be_wrong() {
    let verdict = Verdict::of_set(&[[0, 1], [0, 1], [5, 5]], &[[0, 1], [2, 2], [7, 0]], |it| {
        format!("{it:?}")
    });
    assert_eq!(verdict.invented, "[0, 1][5, 5]");
    assert_eq!(verdict.missed, "[2, 2][7, 0]");
}

#[test]
fn each_guarantee_forbids_its_own_errors() {
    let guarantees =
        [Guarantee::Exact, Guarantee::Conservative, Guarantee::Sound, Guarantee::Approximate];
    let broken = |verdict: Verdict| guarantees.map(|guarantee| verdict.breaks(guarantee));
    assert_eq!(broken(Verdict::of_hit(true, true)), [false; 4]);
    assert_eq!(broken(Verdict::of_hit(false, true)), [true, true, false, false]);
    assert_eq!(broken(Verdict::of_hit(true, false)), [true, false, true, false]);
    assert_eq!(
        broken(Verdict::of_length([2.0, 1.0], |x| x <= 0.0, 1e-12, 1.0)),
        [true, true, false, false]
    );
    assert_eq!(
        broken(Verdict::of_length([f64::NAN, 1.0], |x| x <= 0.0, 1e-12, 1.0)),
        [true, true, true, false]
    );
}

fn corner(size: f64) -> Mesh {
    let vertices = [Vec3::zeros(), Vec3::x(), Vec3::y(), Vec3::z()].map(|vertex| vertex * size);
    Mesh::new(vertices.into(), vec![[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]).unwrap()
}

fn pair(samples: usize) -> PairScene {
    PairScene::new(corner(12.0), corner(6.0), vec![Pose::IDENTITY; samples])
}

fn moving() -> MovingScene {
    MovingScene::new(Body::mesh(corner(1.0)), Body::mesh(corner(1.0)), Arc::from([]))
}

#[test]
fn an_error_of_volume_is_a_share_of_the_smaller_solid() {
    let summary =
        |v: &Verdict| (v.error, v.false_positives, v.false_negatives, v.breaks(Guarantee::Sound));
    let scores = VolumeQuery::judge(&pair(3), &[9.0, 0.0, 1e-13], &[0.0, 18.0, 0.0]);
    let found: Vec<_> = scores.verdicts.iter().map(summary).collect();
    assert_eq!(
        found,
        [(Some(0.25), 1, 0, true), (Some(0.5), 0, 1, false), (Some(0.0), 0, 0, false)]
    );
}

#[test]
fn a_time_is_early_late_missed_or_invented() {
    let never = f64::INFINITY;
    let judged = |said, is| {
        let v =
            FirstContactQuery::judge(&moving(), &[Option::map(said, Touch::at)], &[Bracket(is)])
                .verdicts
                .remove(0);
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
    let (floor, blade) = (
        [-Vec3::x(), Vec3::x(), Vec3::y()],
        [Vec3::new(0.0, 0.5, -0.2), Vec3::z(), Vec3::repeat(1.0)],
    );
    let scene = PairScene::new(sheet(floor), sheet(blade), [nearmiss_geometry::Pose::IDENTITY]);
    let truth = <ContactsQuery>::truth(&scene, &|| ()).unwrap();
    let mut shallow = truth.clone();
    shallow[0][0].depth = 0.0125;
    let [right, wrong] = [&truth, &shallow]
        .map(|answers| <ContactsQuery>::judge(&scene, answers, &truth).verdicts.remove(0));
    assert_eq!([right.breaks(Guarantee::Exact), wrong.breaks(Guarantee::Exact)], [false, true]);
    assert!(wrong.describe(["1".into(), "1".into()]).contains("a depth of 0.0125 for"));
}

#[test]
fn rounding_of_a_distance_is_no_error() {
    let verdict = Verdict::of_length([1e-13, 0.0], |x| x <= 0.0, 1e-12, 1.0);
    assert_eq!((verdict.is_wrong(), verdict.false_negatives, verdict.error), (false, 0, Some(0.0)));
    let verdict = Verdict::of_length([0.5, 0.0], |x| x <= 0.0, 1e-12, 2.0);
    assert_eq!((verdict.is_wrong(), verdict.false_negatives, verdict.error), (true, 1, Some(0.25)));
}

/// Of 999 samples with one truth, and one with another.
fn lopsided<Q: Question>(
    scene: &Q::Scene,
    said: impl Fn(&Q::Truth) -> Q::Answer,
    [usual, rare]: [&Q::Truth; 2],
) -> f64 {
    let truths = [vec![usual.clone(); 999], vec![rare.clone()]].concat();
    Q::judge(scene, &truths.iter().map(said).collect::<Vec<_>>(), &truths).scaled_error.unwrap()
}

fn no_constant_passes<Q: Question>(scene: &Q::Scene, constants: &[Q::Answer], truths: &[Q::Truth]) {
    for (usual, rare) in (0..truths.len())
        .flat_map(|a| (0..truths.len()).map(move |b| (a, b)))
        .filter(|(a, b)| a != b)
    {
        for (index, constant) in constants.iter().enumerate() {
            let error = lopsided::<Q>(scene, |_| constant.clone(), [&truths[usual], &truths[rare]]);
            assert!(error > 1.0 - 1e-9, "{}: {index} on {usual} and {rare}: {error}", Q::QUERY);
        }
    }
}

#[test]
fn no_constant_has_less_than_one_however_lopsided_the_scene() {
    let (scene, sets) = (pair(1000), [vec![], vec![[0, 1]], vec![[0, 1], [2, 3]]]);
    let (distances, volumes) = ([0.0, 1e-4, 2e-4].map(Witness::unplaced), [0.0, 1e-4, 1e3]);
    no_constant_passes::<IntersectQuery>(&scene, &[false, true], &[false, true]);
    no_constant_passes::<PairsQuery>(&scene, &sets, &sets);
    no_constant_passes::<DistanceQuery>(&scene, &distances, &distances);
    no_constant_passes::<VolumeQuery>(&scene, &volumes, &volumes);
    let times = [None, Some(0.0), Some(1e-3), Some(0.5)].map(|time| time.map(Touch::at));
    no_constant_passes::<FirstContactQuery>(
        &moving(),
        &times,
        &[f64::INFINITY, 1e-3, 0.5].map(|time| Bracket([time; 2])),
    );
}

#[test]
fn where_the_truth_is_constant_an_error_is_a_share_of_it() {
    assert_eq!(lopsided::<VolumeQuery>(&pair(1000), |_| 2.5, [&2.0, &2.0]), 0.25);
    assert_eq!(lopsided::<VolumeQuery>(&pair(1000), |_| 2.5, [&0.0, &0.0]), 1.0);
    assert_eq!(lopsided::<VolumeQuery>(&pair(1000), f64::clone, [&0.0, &2.0]), 0.0);
}

#[test]
fn samples_without_a_depth_do_not_dilute_the_quantiles() {
    let mut verdicts =
        vec![Verdict { error: Some(0.0), both_zero: true, ..Verdict::default() }; 999];
    verdicts.push(Verdict { error: Some(0.25), ..Verdict::default() });
    let (few, all) =
        (Scores::of_sizes(verdicts[..9].into()).values, Scores::of_sizes(verdicts).values);
    assert_eq!((all[&*MEDIAN_ERROR.name], all[&*MEAN_ERROR.name]), (0.25, 0.00025));
    assert_eq!((few[&*P99_ERROR.name], few.get(&*P99_NORMAL.name)), (0.0, None));
}
