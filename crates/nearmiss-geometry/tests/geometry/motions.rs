//! Rotation in closed form, and from the solvers.

use nearmiss_geometry::moving::{Motion, Solver};
use nearmiss_geometry::{Mat3, Pose, PoseError, Vec3};

fn motion(spin: Vec3) -> Motion {
    Motion::new(Pose::new(Vec3::x(), [0.1, 0.5, -0.3, 0.8]).unwrap(), Vec3::y(), spin).unwrap()
}

#[test]
fn the_closed_form_is_that_of_rodrigues() {
    let (spin, time) = (Vec3::new(1.0, -7.0, 2.0), 0.7);
    let (k, angle, motion) = (spin.normalize().cross_matrix(), spin.norm() * time, motion(spin));
    let expected = (Mat3::identity() + k * angle.sin() + k * k * (1.0 - angle.cos()))
        * motion.start().rotation();
    assert!((motion.pose_at(time).rotation() - expected).amax() < 1e-14);
    assert_eq!(*motion.pose_at(time).translation(), Vec3::new(1.0, time, 0.0));
}

#[test]
fn halving_the_step_cuts_the_error_by_the_order_of_the_solver() {
    let exact = motion(Vec3::new(1.0, -2.0, 1.5));
    for (solver, steps, gain) in [(Solver::Euler, 400, 2.0), (Solver::RungeKutta, 40, 16.0)] {
        let end = |steps| *exact.integrated(solver, steps, None).unwrap().pose_at(1.0).rotation();
        let [coarse, fine] =
            [steps, 2 * steps].map(|steps| (end(steps) - exact.pose_at(1.0).rotation()).norm());
        assert!((coarse / fine / gain - 1.0).abs() < 0.1, "{solver:?}: {coarse} / {fine}");
    }
}

#[test]
fn a_free_body_keeps_its_energy_and_flips_about_its_middle_axis() {
    let (moments, spin) = (Vec3::new(1.0, 2.0, 3.0), Vec3::new(0.1, 20.0, 0.0));
    let start = Motion::new(Pose::IDENTITY, Vec3::zeros(), spin).unwrap();
    let (tumbling, momentum) = (
        start.integrated(Solver::RungeKutta, 1000, Some(moments)).unwrap(),
        spin.component_mul(&moments),
    );
    let rotations = || (0..=20).map(|step| *tumbling.pose_at(f64::from(step) / 20.0).rotation());
    for own in rotations().map(|rotation| rotation.tr_mul(&momentum)) {
        assert!((own.dot(&own.component_div(&moments)) / momentum.dot(&spin) - 1.0).abs() < 1e-7);
    }
    assert!(rotations().any(|rotation| rotation[(1, 1)] < -0.99));
}

#[test]
fn an_integrated_motion_is_continuous_where_its_legs_meet() {
    let rough = motion(Vec3::new(3.0, 4.0, 5.0)).integrated(Solver::Euler, 7, None).unwrap();
    let mut time = 0.0;
    for _ in 0..7 {
        time = rough.spin_at(time).1;
        assert!(
            (rough.pose_at(time).rotation() - rough.pose_at(time - 1e-12).rotation()).amax()
                < 1e-10
        );
    }
    assert_eq!(time, 1.0);
}

#[test]
fn bad_rates_are_refused() {
    assert_eq!(
        Motion::new(Pose::IDENTITY, Vec3::repeat(f64::NAN), Vec3::zeros()),
        Err(PoseError::Translation)
    );
    assert_eq!(Motion::new(Pose::IDENTITY, Vec3::zeros(), Vec3::repeat(1e5)), Err(PoseError::Spin));
}
