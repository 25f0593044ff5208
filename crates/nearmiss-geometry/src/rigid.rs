//! A pose from a matrix whose entries have been rounded.

use crate::{Mat3, Pose, Vec3};

/// How far a matrix may be from rigid. Rounding to three decimals moves each entry by e = 0.0005,
/// and so the product of two unit columns by up to 2√3·e.
const ROUNDING: f64 = 2e-3;

impl Pose {
    /// The pose that a matrix stands for, or why it is none and the cure.
    #[doc(hidden)]
    pub fn from_rounded(translation: Vec3, matrix: Mat3) -> Result<Self, String> {
        match Self::from_matrix(translation, matrix) {
            Some(pose) => Ok(pose),
            None => {
                Self::new(translation, quaternion(&rigid(matrix)?)).map_err(|it| it.to_string())
            }
        }
    }
}

fn rigid(matrix: Mat3) -> Result<Mat3, String> {
    let products = matrix.tr_mul(&matrix);
    let [x, y, z] = [0, 1, 2].map(|k| products[(k, k)]);
    if ![x, y, z].iter().all(|square| (square - 1.0).abs() <= ROUNDING) {
        let [x, y, z] = [x, y, z].map(|square| square.sqrt() as f32);
        return Err(format!(
            "the matrix scales: its columns are {x}, {y} and {z} long; \
             give a rotation with at least three decimals, and scale the mesh itself"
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
