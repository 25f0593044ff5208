//! Poses from a table of quaternions or matrices.

use std::path::Path;

use nearmiss_geometry::{Mat3, Pose, Vec3};

use super::{Poses, columns};
use nearmiss_formats::SceneError;
use nearmiss_formats::table::Table;

/// How far a matrix may be from rigid. Rounding to three decimals moves each entry by e = 0.0005,
/// and so the product of two unit columns by up to 2√3·e.
const ROUNDING: f64 = 2e-3;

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
    Ok(Poses { poses, gaps, labels: table.labels, sequence: false })
}

/// `values` are in the order of [`columns::choose`].
pub(crate) fn pose(values: &[f64]) -> Result<Pose, String> {
    let (translation, rotation) = values.split_at(3);
    let quaternion = match *rotation {
        [x, y, z, w] => [x, y, z, w],
        _ => {
            let (entries, last_row) = rotation.split_at(9);
            check_last_row(last_row, translation)?;
            let matrix = Mat3::from_row_slice(entries);
            if let Some(pose) = Pose::from_matrix(Vec3::from_column_slice(translation), matrix) {
                return Ok(pose);
            }
            quaternion(&rigid(matrix)?)
        }
    };
    Pose::new(Vec3::from_column_slice(translation), quaternion).map_err(|error| error.to_string())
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

fn rigid(matrix: Mat3) -> Result<Mat3, String> {
    let products = matrix.tr_mul(&matrix);
    let [x, y, z] = [0, 1, 2].map(|k| products[(k, k)]);
    if ![x, y, z].iter().all(|square| (square - 1.0).abs() <= ROUNDING) {
        let [x, y, z] = [x, y, z].map(|square| square.sqrt() as f32);
        return Err(format!(
            "the matrix scales: its columns are {x}, {y} and {z} long; \
             give a rotation with at least three decimals, and `scale` the mesh instead"
        ));
    }
    if (products - Mat3::identity()).amax() > ROUNDING {
        return Err("the matrix shears: its columns are not at right angles; \
                    give a rotation with at least three decimals"
            .to_owned());
    }
    if matrix.determinant() < 0.0 {
        return Err("the matrix mirrors: its determinant is -1; \
                    give a rotation, and mirror the mesh by a negative `scale`"
            .to_owned());
    }
    Ok(matrix)
}

/// Shepperd's method (1978). Each candidate is the quaternion times four times one of its
/// components. The one with the largest factor loses nothing to cancellation, and needs no square
/// root since any length will do.
fn quaternion(matrix: &Mat3) -> [f64; 4] {
    let m = |row, column| matrix[(row, column)];
    let (xy, xz, yz) = (m(0, 1) + m(1, 0), m(0, 2) + m(2, 0), m(1, 2) + m(2, 1));
    let (xw, yw, zw) = (m(2, 1) - m(1, 2), m(0, 2) - m(2, 0), m(1, 0) - m(0, 1));
    let square = |k| 1.0 + 2.0 * m(k, k) - matrix.trace();
    let candidates = [
        [square(0), xy, xz, xw],
        [xy, square(1), yz, yw],
        [xz, yz, square(2), zw],
        [xw, yw, zw, 1.0 + matrix.trace()],
    ];
    candidates
        [(1..4).fold(0, |best, k| if candidates[k][k] > candidates[best][best] { k } else { best })]
}
