//! Poses from a table of quaternions or matrices.

use std::path::Path;

use nearmiss_geometry::{Mat3, Pose, Vec3};

use super::{Poses, columns};
use nearmiss_formats::SceneError;
use nearmiss_formats::table::Table;

/// The order of the columns in a table of poses that has no header.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Layout {
    /// The TUM RGB-D benchmark's: a time, a translation, and a quaternion with its scalar part
    /// last.
    Tum,
    /// The KITTI odometry benchmark's: a 3 × 4 matrix, row by row.
    Kitti,
}

impl Layout {
    /// Every layout.
    pub const ALL: [Self; 2] = [Self::Tum, Self::Kitti];

    /// What an experiment calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Tum => "tum",
            Self::Kitti => "kitti",
        }
    }

    fn columns(self) -> &'static str {
        match self {
            Self::Tum => "timestamp tx ty tz qx qy qz qw",
            Self::Kitti => "m11 m12 m13 m14 m21 m22 m23 m24 m31 m32 m33 m34",
        }
    }
}

/// Reads a table with the columns `tx,ty,tz,qx,qy,qz,qw`, in any order and letter case, or with the
/// entries of a matrix, named by row and column as in `m11` to `m34`. With a `layout` it needs no
/// header.
///
/// Other columns are labels. A wholly numeric one named `gap` or `band` also gives the gaps.
/// `path` is only for messages.
pub fn parse_poses(path: &Path, bytes: &[u8], layout: Option<Layout>) -> Result<Poses, SceneError> {
    parse(bytes, layout).map_err(|error| error.in_file(path))
}

fn parse(bytes: &[u8], layout: Option<Layout>) -> Result<Poses, SceneError> {
    let table = match layout {
        Some(layout) => {
            Table::parse_layout(bytes, (layout.name(), layout.columns()), columns::choose)
        }
        None => Table::parse(bytes, columns::USUAL, columns::choose),
    };
    let table = table?.in_units(columns::quantity)?;
    let poses = table.convert(pose)?;
    let gaps = table.numeric_label("gap").or_else(|| table.numeric_label("band"));
    let metres = (0..3).find_map(|column| table.metres_of(column));
    Ok(Poses { poses, gaps, metres, labels: table.labels, sequence: false })
}

/// `values` are in the order of [`columns::choose`].
pub(crate) fn pose(values: &[f64]) -> Result<Pose, String> {
    let (translation, rotation) = values.split_at(3);
    let at = Vec3::from_column_slice(translation);
    if let [x, y, z, w] = *rotation {
        return Pose::new(at, [x, y, z, w]).map_err(|error| error.to_string());
    }
    let (entries, last_row) = rotation.split_at(9);
    check_last_row(last_row, translation)?;
    Pose::from_rounded(at, Mat3::from_row_slice(entries))
}

fn check_last_row(row: &[f64], translation: &[f64]) -> Result<(), String> {
    let &[x, y, z, w] = row else { return Ok(()) };
    let is_zero = |values: &[f64]| values.iter().all(|value| value.abs() < 1e-9);
    match (is_zero(&[x, y, z]), (w - 1.0).abs() < 1e-6) {
        (true, true) => Ok(()),
        (false, true) if is_zero(translation) => Err(columns::TRANSPOSED.to_owned()),
        _ => Err(format!(
            "the last row of the matrix is {x}, {y}, {z}, {w}, which is no rigid pose; make it 0, \
             0, 0, 1"
        )),
    }
}
