//! Reads a robot, every mesh of which is one triangle, and poses it.
#![no_main]

use std::path::Path;
use std::sync::LazyLock;

use nearmiss_formats::robot::{Packages, parse_urdf};
use nearmiss_fuzz::{TRIANGLE, folder_of};
use tempfile::TempDir;

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| folder_of(&[("a.obj", TRIANGLE)]));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let path = FOLDER.path().join("robot.urdf");
    let packages = Packages(vec![("parts".into(), FOLDER.path().into())]);
    let robot = match parse_urdf(&path, bytes, &packages, &mut |_: &Path| Ok(TRIANGLE.into())) {
        Ok(robot) => robot,
        Err(error) => return assert!(error.to_string().contains("robot.urdf"), "{error}"),
    };
    for side in 0..2 {
        let limits = Vec::from_iter(robot.variables.iter().map(|it| it.limits[side]));
        let poses = robot.poses(&limits);
        assert_eq!(poses.len(), robot.links.len());
        assert!(poses.iter().all(|pose| (pose.rotation().determinant() - 1.0).abs() < 1e-6));
        assert!(poses.iter().all(|pose| pose.translation().iter().all(|it| it.is_finite())));
    }
    assert!(robot.checked_pairs().as_flattened().iter().all(|&link| link < robot.links.len()));
    assert!(!robot.diagonal().is_nan());
});
