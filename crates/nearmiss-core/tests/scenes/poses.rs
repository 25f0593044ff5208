use std::sync::atomic::{AtomicUsize, Ordering};

use nearmiss_core::problems::pair::poses::{gap_poses, path_poses, uniform_poses};
use nearmiss_geometry::volume::Aabb;
use nearmiss_geometry::{Mat3, Mesh, Pose, Vec3};
use nearmiss_oracle::PairOracle;

use crate::{obj, shape};

const GAPS: [f64; 6] = [0.1, 1e-3, 1e-9, 0.0, -1e-6, -0.1];

fn moved(mesh: Mesh, scale: f64, shift: f64) -> Mesh {
    mesh.map_vertices(|vertex| vertex * scale + Vec3::repeat(shift))
        .expect("the mesh stays in range")
}

/// Alike, off centre, a speck and a hoop either way round, and two lone triangles.
fn pairs() -> Vec<(Mesh, Mesh)> {
    let triangle = obj("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3");
    vec![
        (shape("torus-knot", 500), shape("gear", 500)),
        (moved(shape("thin-shell", 300), 3.0, 40.0), moved(shape("box", 12), 1.0, -25.0)),
        (shape("torus", 300), moved(shape("sphere", 50), 0.01, 0.0)),
        (moved(shape("sphere", 50), 0.01, 0.0), shape("torus", 300)),
        (triangle.clone(), triangle),
    ]
}

#[test]
fn uniform_rotations_favour_no_axis() {
    let mesh = shape("box", 12);
    let poses = uniform_poses(&mesh, &mesh, 20_000, None, 1).unwrap().poses;
    // Each entry of a uniform rotation is uniform in [−1, 1]. Euler angles fail the second moment.
    for (power, moment) in [(1, 0.0), (2, 1.0 / 3.0), (4, 0.2)] {
        let mean = poses.iter().map(|pose| pose.rotation().map(|x| x.powi(power))).sum::<Mat3>()
            / 20_000.0;
        assert!((mean - Mat3::repeat(moment)).amax() < 0.015);
    }
}

#[test]
fn the_origin_of_b_fills_a_given_region() {
    let mesh = moved(shape("box", 12), 1.0, 50.0);
    let region = Aabb { min: Vec3::new(1.0, -4.0, 2.0), max: Vec3::new(2.0, 0.0, 2.0) };
    let poses = uniform_poses(&mesh, &mesh, 2000, Some(region), 1).unwrap().poses;
    let filled = Aabb::around(poses.iter().map(|pose| *pose.translation()));
    assert!(filled.union(&region) == region && (region.size() - filled.size()).amax() < 0.02);
}

#[test]
fn without_a_region_hits_and_misses_are_both_common() {
    for name in ["sphere", "box", "torus-knot", "gear"] {
        let (a, b) = (moved(shape(name, 300), 1.0, 9.0), moved(shape(name, 300), 1.0, -5.0));
        let oracle = PairOracle::new(&a, &b);
        let hits = uniform_poses(&a, &b, 200, None, 1)
            .unwrap()
            .poses
            .iter()
            .filter(|p| oracle.intersect(p))
            .count();
        assert!((40..=160).contains(&hits), "{name}: {hits}");
    }
}

#[test]
fn a_path_takes_even_steps_in_and_out_of_contact() {
    for (a, b) in pairs() {
        let step = 0.01 * a.diagonal().min(b.diagonal());
        let (oracle, path) = (PairOracle::new(&a, &b), path_poses(&a, &b, 500, 0.01, 1).unwrap());
        assert!(path.sequence && path.poses.len() == 500);
        for frames in path.poses.windows(2) {
            let moves = b
                .vertices()
                .iter()
                .map(|vertex| (frames[1].apply(vertex) - frames[0].apply(vertex)).norm());
            let mean = moves.sum::<f64>() / b.vertices().len() as f64;
            assert!((0.3..2.0).contains(&(mean / step)), "{}", mean / step);
        }
        let hits: Vec<bool> = path.poses.iter().map(|pose| oracle.intersect(pose)).collect();
        assert!(hits.windows(2).filter(|pair| pair[0] != pair[1]).count() >= 4);
    }
}

#[test]
fn a_path_tumbles_without_jerks() {
    let (a, b) = (shape("blob", 500), shape("gear", 500));
    let poses = path_poses(&a, &b, 5000, 0.001, 1).unwrap().poses;
    let track: Vec<Vec3> = poses.iter().map(|pose| pose.apply(&b.vertices()[0])).collect();
    assert!(
        track.windows(3).all(|p| (p[2] - p[1] * 2.0 + p[0]).norm() < 0.25 * 0.001 * b.diagonal())
    );
    assert!(poses.iter().any(|pose| (pose.rotation() - poses[0].rotation()).norm() > 2.0));
}

#[test]
fn gaps_are_met_and_interleaved() {
    for (a, b) in pairs() {
        let finished = AtomicUsize::new(0);
        let made =
            gap_poses(&a, &b, &GAPS, 10, 1, &|| _ = finished.fetch_add(1, Ordering::Relaxed))
                .unwrap();
        assert_eq!(
            (finished.into_inner(), made.gaps, made.sequence),
            (60, Some(GAPS.repeat(10)), false)
        );
        assert_eq!(made.labels[0].values[6..12], ["0.1", "0.001", "1e-9", "0", "-1e-6", "-0.1"]);
        let (oracle, unit) = (PairOracle::new(&a, &b), a.diagonal().min(b.diagonal()));
        for (pose, gap) in made.poses.iter().zip(GAPS.repeat(10)) {
            assert_eq!(oracle.intersect(pose), gap <= 0.0);
            assert!((oracle.distance(pose).distance / unit - gap.max(0.0)).abs() < 1e-10);
        }
    }
}

#[test]
fn touching_is_within_rounding_of_first_contact_and_a_negative_gap_travels_on() {
    let (a, b) = (shape("blob", 500), shape("torus", 500));
    let at = |gap| gap_poses(&a, &b, &[gap], 30, 1, &|| ()).unwrap().poses;
    let oracle = PairOracle::new(&a, &b);
    for (touching, pushed) in at(0.0).iter().zip(at(-0.01)) {
        let travel = pushed.translation() - touching.translation();
        assert!((travel.norm() / b.diagonal() - 0.01).abs() < 1e-10);
        assert!(!oracle.intersect(
            &touching.with_translation(touching.translation() - travel * 1e-8).unwrap()
        ));
    }
}

#[test]
fn finer_meshes_get_the_same_rotations_and_nearly_the_same_places() {
    let at = |count| {
        gap_poses(&shape("blob", count), &shape("gear", count), &GAPS, 5, 1, &|| ()).unwrap().poses
    };
    for (coarse, fine) in at(1000).iter().zip(at(8000)) {
        assert_eq!(coarse.rotation(), fine.rotation());
        assert!((coarse.translation() - fine.translation()).norm() < 0.05);
    }
}

#[test]
fn the_thread_count_changes_nothing() {
    let (a, b) = (shape("torus-knot", 500), shape("gear", 500));
    let pool = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let on = |threads| pool(threads).install(|| gap_poses(&a, &b, &GAPS, 8, 1, &|| ()).unwrap());
    assert_eq!(on(1), on(5));
}

#[test]
fn scaling_by_a_power_of_two_scales_the_poses() {
    let at = |scale: f64| -> Vec<Pose> {
        let (a, b) = (moved(shape("torus", 200), scale, 0.0), moved(shape("box", 12), scale, 0.0));
        let made = [gap_poses(&a, &b, &GAPS, 3, 1, &|| ()), path_poses(&a, &b, 50, 0.05, 1)];
        let poses = made.into_iter().flat_map(|made| made.unwrap().poses);
        poses.map(|pose| pose.with_translation(pose.translation() / scale).unwrap()).collect()
    };
    assert!(at(1.0) == at(2.0_f64.powi(-40)) && at(1.0) == at(2.0_f64.powi(40)));
}

#[test]
fn what_cannot_be_generated_says_why() {
    let (mesh, point) = (shape("sphere", 50), obj("v 1 1 1\nf 1 1 1"));
    let gaps = |gaps: &[f64], count| gap_poses(&mesh, &mesh, gaps, count, 1, &|| ());
    for (made, cause) in [
        (gaps(&[], 1), "`gaps` is empty"),
        (gaps(&[0.1], 0), "`count`"),
        (gaps(&[0.1, 0.2], usize::MAX), "`count`"),
        (gaps(&[f64::NAN], 1), "cannot be NaN"),
        (gaps(&[1e-17], 1), "lost in the rounding"),
        (gaps(&[-5.0], 1), "use a gap nearer 0"),
        (gap_poses(&mesh, &point, &[0.1], 1, 1, &|| ()), "single point"),
        (path_poses(&mesh, &mesh, 1, 0.0, 1), "`step`"),
        (uniform_poses(&mesh, &mesh, 1, Some(Aabb { min: Vec3::y(), max: Vec3::x() }), 1), "in y"),
    ] {
        let message = made.unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
