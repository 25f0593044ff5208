#![no_main]

use std::path::Path;

use nearmiss_core::problems::crowd::parse_crowd;
use nearmiss_core::problems::deforming::known_impacts::parse_impacts;
use nearmiss_core::problems::moving::motions::parse_motions;
use nearmiss_core::problems::pair::poses::{Layout, parse_poses};
use nearmiss_core::problems::points::samples::parse_points;
use nearmiss_core::problems::primitives::parse_feature_pairs;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let layouts = [None, Some(Layout::Tum), Some(Layout::Kitti)];
    for table in layouts
        .into_iter()
        .filter_map(|layout| parse_poses(Path::new("poses.csv"), bytes, layout).ok())
    {
        assert!(table.poses.iter().all(|pose| (pose.rotation().determinant() - 1.0).abs() < 1e-9));
        assert!(table.labels.iter().all(|label| label.values.len() == table.poses.len()));
    }
    if let Ok(table) = parse_motions(Path::new("motions.csv"), bytes) {
        assert!(
            table
                .motions
                .iter()
                .all(|motion| (motion.pose_at(1.0).rotation().determinant() - 1.0).abs() < 1e-9)
        );
    }
    if let Ok(file) = parse_feature_pairs(Path::new("queries.csv"), bytes) {
        assert!(file.truth.is_none_or(|truth| truth.len() == file.feature_pairs.len()));
    }
    let _ = parse_crowd(Path::new("boxes.csv"), bytes);
    let _ = parse_impacts(Path::new("impacts.csv"), bytes);
    if let Ok(table) = parse_points(Path::new("points.csv"), bytes) {
        assert!(table.labels.iter().all(|label| label.values.len() == table.points.len()));
    }
});
