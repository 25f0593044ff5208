use nearmiss_core::Crowd;
use nearmiss_geometry::Vec3;
use nearmiss_geometry::volume::Aabb;

use crate::{crowd, on_threads, try_crowd};

fn boxes(crowd: &Crowd, frame: usize) -> Vec<Aabb> {
    crowd.boxes(frame).collect()
}

/// Half the side of the container.
fn wall(crowd: &Crowd, density: f64) -> f64 {
    (crowd.boxes(0).map(|body| body.size().product()).sum::<f64>() / density).cbrt() / 2.0
}

fn mean(crowd: &Crowd, frame: usize) -> Vec3 {
    crowd.boxes(frame).map(|body| body.centre()).sum::<Vec3>() / crowd.bodies() as f64
}

/// The pairs that overlap once each box is scaled about its centre.
fn overlaps(boxes: &[Aabb], scale: f64) -> Vec<[usize; 2]> {
    let scaled = |body: &Aabb| Aabb {
        min: body.centre() - body.size() * scale / 2.0,
        max: body.centre() + body.size() * scale / 2.0,
    };
    let boxes: Vec<Aabb> = boxes.iter().map(scaled).collect();
    (0..boxes.len())
        .flat_map(|j| (0..j).map(move |i| [i, j]))
        .filter(|&[i, j]| boxes[i].overlaps(&boxes[j]))
        .collect()
}

#[test]
fn bodies_stay_in_a_container_of_the_given_density() {
    for motion in ["brownian step=0.5", "brownian step=900", "fall", "turning"] {
        for (sizes, density) in [("equal", 0.001), ("equal", 1.0), ("mixed", 0.1)] {
            let crowd =
                crowd(&format!("bodies=600 motion={motion} sizes={sizes} density={density}"));
            let all = Aabb::around(
                (0..20).flat_map(|frame| crowd.boxes(frame)).flat_map(|body| [body.min, body.max]),
            );
            let reach = all.min.amax().max(all.max.amax()) / wall(&crowd, density);
            assert!((0.99..1.0 + 1e-12).contains(&reach), "{motion} {sizes} {density}: {reach}");
        }
    }
}

#[test]
fn the_smallest_and_sparsest_crowds_can_be_made() {
    for motion in ["brownian", "fall", "turning"] {
        for size in [
            "bodies=1 density=1",
            "bodies=2 frames=1",
            "bodies=40 frames=2 density=1",
            "density=1e-6",
        ] {
            for sizes in ["equal", "mixed"] {
                crowd(&format!("motion={motion} sizes={sizes} {size}"));
            }
        }
    }
}

#[test]
fn a_few_mixed_bodies_are_bars_along_every_axis() {
    let bars: Vec<Vec3> = crowd("bodies=5000 sizes=mixed frames=1")
        .boxes(0)
        .map(|body| body.size())
        .filter(|size| size.max() > 7.0)
        .collect();
    assert!((100..220).contains(&bars.len()) && bars.iter().all(|size| size.min() < 0.3));
    assert!((0..3).all(|axis| bars.iter().any(|size| size.imax() == axis)));
}

#[test]
fn a_brownian_step_has_its_length_unless_it_bounces() {
    let crowd = crowd("bodies=2000 step=0.2 frames=2");
    let steps: Vec<f64> =
        crowd.boxes(0).zip(crowd.boxes(1)).map(|(from, to)| (to.min - from.min).norm()).collect();
    assert!(steps.iter().all(|&step| step < 0.2 + 1e-12));
    assert!(steps.iter().filter(|&&step| step > 0.2 - 1e-12).count() > 1900);
}

#[test]
fn neighbours_in_order_are_no_neighbours_in_space() {
    let crowd = crowd("bodies=2000 frames=1");
    let apart: f64 =
        boxes(&crowd, 0).windows(2).map(|two| (two[0].min - two[1].min).norm()).sum::<f64>()
            / 2000.0;
    assert!(apart > 1.2 * wall(&crowd, 0.1));
}

#[test]
fn a_fall_never_rises_and_ends_at_rest() {
    for size in [
        "bodies=1",
        "bodies=100",
        "bodies=20000",
        "bodies=3000 sizes=mixed",
        "density=1e-4",
        "density=1",
    ] {
        let crowd = crowd(&format!("motion=fall {size}"));
        for frame in 1..20 {
            assert!(
                crowd
                    .boxes(frame - 1)
                    .zip(crowd.boxes(frame))
                    .all(|(from, to)| to.min.z <= from.min.z)
            );
        }
        assert!(
            boxes(&crowd, 0) != boxes(&crowd, 13) && boxes(&crowd, 13) == boxes(&crowd, 19),
            "{size}"
        );
    }
}

#[test]
fn each_body_of_a_pile_rests_on_the_floor_or_on_another() {
    for sizes in ["equal", "mixed"] {
        let crowd = crowd(&format!("bodies=1500 motion=fall sizes={sizes}"));
        let pile = boxes(&crowd, 19);
        let mut held: Vec<bool> =
            pile.iter().map(|body| body.min.z < 1e-9 - wall(&crowd, 0.1)).collect();
        let underside = |body: usize| pile[body].centre().z - 0.35 * pile[body].size().z;
        overlaps(&pile, 0.7001)
            .into_iter()
            .for_each(|[i, j]| held[if underside(i) > underside(j) { i } else { j }] = true);
        assert!(held.iter().all(|&held| held), "{sizes}");
        assert!((1500..4500).contains(&overlaps(&pile, 1.0).len()), "{sizes}");
    }
}

#[test]
fn cores_that_start_apart_never_enter_each_other() {
    for case in ["motion=fall", "motion=turning", "motion=turning sizes=mixed density=0.3"] {
        let crowd = crowd(&format!("bodies=800 {case}"));
        let at_first = overlaps(&boxes(&crowd, 0), 0.7);
        for frame in 1..20 {
            assert!(
                overlaps(&boxes(&crowd, frame), 0.698).iter().all(|pair| at_first.contains(pair)),
                "{case}"
            );
        }
    }
}

#[test]
fn turning_gravity_brings_the_pile_to_four_walls() {
    for case in ["bodies=100", "bodies=5000 frames=60"] {
        let crowd = crowd(&format!("motion=turning {case}"));
        let travelled =
            Aabb::around((0..crowd.frames()).map(|frame| mean(&crowd, frame) / wall(&crowd, 0.1)));
        assert!(
            travelled.min.xz().max() < -0.5 && travelled.max.xz().min() > 0.5,
            "{case}: {travelled:?}"
        );
    }
}

#[test]
fn the_thread_count_changes_no_bit() {
    let make = || crowd("bodies=10000 motion=turning frames=8");
    assert!(on_threads(1, make) == on_threads(3, make));
}

#[test]
fn a_crowd_too_large_to_keep_is_refused() {
    let error = try_crowd("bodies=10000000 frames=100000").unwrap_err();
    assert!(error.to_string().contains("at most 13 frames"), "{error}");
}
