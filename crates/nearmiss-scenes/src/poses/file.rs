//! Poses from a table.

use std::path::Path;

use nearmiss_geometry::{Pose, Vec3};

use super::Poses;
use crate::SceneError;
use crate::table::Table;

/// Reads a table with the columns `tx,ty,tz,qx,qy,qz,qw`, in any order and letter case.
///
/// Other columns are labels. A wholly numeric one named `gap` or `band` also gives the gaps.
/// `path` is only for messages.
pub fn parse_poses(path: &Path, bytes: &[u8]) -> Result<Poses, SceneError> {
    parse(bytes).map_err(|error| error.in_file(path))
}

fn parse(bytes: &[u8]) -> Result<Poses, SceneError> {
    let table = Table::parse(bytes, ["tx", "ty", "tz", "qx", "qy", "qz", "qw"])?;
    let poses = table.rows.iter().map(|&(line, [x, y, z, quaternion @ ..])| {
        Pose::new(Vec3::new(x, y, z), quaternion).map_err(|error| SceneError::on_line(line, error.to_string()))
    });
    let poses = poses.collect::<Result<_, _>>()?;
    let gaps = table.numeric_label("gap").or_else(|| table.numeric_label("band"));
    Ok(Poses { poses, gaps, labels: table.labels, sequence: false })
}
