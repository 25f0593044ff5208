//! A rigid placement of B in A's frame.

use nalgebra::{Quaternion, Rotation3, UnitQuaternion};
use serde::{Deserialize, Serialize};

use crate::moving::Motion;
use crate::{LARGEST_COORDINATE, Mat3, Triangle, Vec3};

/// Why numbers do not make a pose.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PoseError {
    /// The quaternion is zero or not finite.
    #[error(
        "the quaternion must be finite and not zero; for no rotation write qx,qy,qz,qw = 0,0,0,1"
    )]
    Rotation,
    /// The translation is not finite, or is too long.
    #[error("the translation needs finite coordinates of at most {LARGEST_COORDINATE:e}")]
    Translation,
    /// The angular velocity of a motion is not finite, or is too fast.
    #[error(
        "the angular velocity may be at most {} radians a step; use shorter steps",
        Motion::MOST_SPIN
    )]
    Spin,
}

/// A rotation followed by a translation.
///
/// [`apply`](Self::apply) defines where a posed vertex lies. Exact answers are exact for the
/// coordinates that it returns.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    rotation: Mat3,
    translation: Vec3,
}

impl Pose {
    /// The pose that moves nothing.
    pub const IDENTITY: Self = Self {
        rotation: Mat3::new(1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0),
        translation: Vec3::new(0.0, 0.0, 0.0),
    };

    /// A pose from a translation and a quaternion `[x, y, z, w]` of any length.
    pub fn new(translation: Vec3, quaternion: [f64; 4]) -> Result<Self, PoseError> {
        let largest = quaternion.iter().fold(0.0_f64, |most, q| most.max(q.abs()));
        if largest == 0.0 || !quaternion.iter().all(|q| q.is_finite()) {
            return Err(PoseError::Rotation);
        }
        // Dividing by the largest component and then by the squared norm takes no square root,
        // so quarter turns about an axis come out as exact zeros and ones.
        Self::turned(translation, quaternion.map(|q| q / largest)).with_translation(translation)
    }

    /// A pose with this very matrix. `None` unless that is a rotation to within the rounding of any
    /// other pose's.
    pub fn from_matrix(translation: Vec3, rotation: Mat3) -> Option<Self> {
        let strays = rotation.tr_mul(&rotation) - Mat3::identity();
        let is_rotation =
            strays.iter().all(|x| x.abs() <= 8.0 * f64::EPSILON) && rotation.determinant() > 0.0;
        Self { rotation, translation }.with_translation(translation).ok().filter(|_| is_rotation)
    }

    /// The same from numbers that are known to be sound, and a quaternion whose length is about 1.
    #[inline]
    pub(crate) fn turned(translation: Vec3, [x, y, z, w]: [f64; 4]) -> Self {
        let (xx, yy, zz, ww) = (x * x, y * y, z * z, w * w);
        #[rustfmt::skip]
        let rotation = Mat3::new(
            (ww + xx) - (yy + zz), 2.0 * (x * y - z * w), 2.0 * (x * z + y * w),
            2.0 * (x * y + z * w), (ww + yy) - (xx + zz), 2.0 * (y * z - x * w),
            2.0 * (x * z - y * w), 2.0 * (y * z + x * w), (ww + zz) - (xx + yy),
        ) / ((ww + xx) + (yy + zz));
        Self { rotation, translation }
    }

    /// A pose whose matrix is a product of rotations, and so strays from one by a few roundings for
    /// each factor.
    #[inline(always)]
    pub(crate) fn of_product(rotation: Mat3, translation: Vec3) -> Self {
        Self { rotation, translation }
    }

    /// A turn about a unit axis through the origin.
    pub fn about(axis: &Vec3, angle: f64) -> Self {
        let (sine, cosine) = libm::sincos(angle / 2.0);
        Self::turned(Vec3::zeros(), [axis.x * sine, axis.y * sine, axis.z * sine, cosine])
    }

    /// Turns about the fixed x, y and z, in this order, and then a translation.
    pub fn from_roll_pitch_yaw(translation: Vec3, angles: Vec3) -> Result<Self, PoseError> {
        let [(sr, cr), (sp, cp), (sy, cy)] = [0, 1, 2].map(|axis| libm::sincos(angles[axis] / 2.0));
        let quaternion = [
            sr * cp * cy - cr * sp * sy,
            cr * sp * cy + sr * cp * sy,
            cr * cp * sy - sr * sp * cy,
            cr * cp * cy + sr * sp * sy,
        ];
        Self::new(translation, quaternion)
    }

    /// The angles of [`from_roll_pitch_yaw`](Self::from_roll_pitch_yaw).
    pub fn roll_pitch_yaw(&self) -> Vec3 {
        // The roll is taken from what the yaw leaves, so the two agree however steep the pitch.
        let yaw = libm::atan2(self.rotation[(1, 0)], self.rotation[(0, 0)]);
        let rest = Self::about(&Vec3::z(), -yaw).rotation * self.rotation;
        let roll = libm::atan2(-rest[(1, 2)], rest[(1, 1)]);
        Vec3::new(roll, libm::atan2(-rest[(2, 0)], rest[(0, 0)]), yaw)
    }

    #[inline]
    pub(crate) fn moved_to(self, translation: Vec3) -> Self {
        Self { translation, ..self }
    }

    /// The pose whose first two axes are nearest to the first two columns of a matrix. It may scale
    /// or shear.
    #[doc(hidden)]
    pub fn along(matrix: &Mat3, translation: Vec3) -> Self {
        let rotation = gram_schmidt(matrix);
        match rotation.iter().all(|entry| entry.is_finite()) {
            true => Self::turned(translation, quaternion(&rotation).coords.into()),
            false => Self::IDENTITY.moved_to(translation),
        }
    }

    /// The pose that applies `inner` first, and then this one.
    pub fn after(&self, inner: &Self) -> Self {
        let translation = self.apply(&inner.translation);
        match [self, inner].map(|pose| pose.rotation == Self::IDENTITY.rotation) {
            [true, _] => inner.moved_to(translation),
            [_, true] => self.moved_to(translation),
            // A plain product would stray further from orthonormal than culling allows for.
            _ => Self::turned(
                translation,
                quaternion(&(self.rotation * inner.rotation)).coords.into(),
            ),
        }
    }

    /// The same pose, and then a shift.
    #[inline]
    pub fn shifted(&self, by: &Vec3) -> Self {
        self.moved_to(self.translation + by)
    }

    /// The same rotation with another translation.
    pub fn with_translation(self, translation: Vec3) -> Result<Self, PoseError> {
        if translation.iter().all(|t| t.abs() <= LARGEST_COORDINATE) {
            Ok(self.moved_to(translation))
        } else {
            Err(PoseError::Translation)
        }
    }

    /// The rotation, as a matrix that is orthonormal up to rounding.
    #[inline]
    pub fn rotation(&self) -> &Mat3 {
        &self.rotation
    }

    /// Where B's origin lies.
    #[inline]
    pub fn translation(&self) -> &Vec3 {
        &self.translation
    }

    /// The pose of A in B's frame, up to rounding. It is for culling: no exact answer is defined by
    /// it.
    #[inline]
    pub fn inverse(&self) -> Self {
        let rotation = self.rotation.transpose();
        Self { rotation, translation: -(rotation * self.translation) }
    }

    /// Places a point of B in A's frame. The order of the operations is fixed, and none is fused,
    /// so every machine gives the same bits.
    #[inline]
    pub fn apply(&self, point: &Vec3) -> Vec3 {
        self.rotate(point) + self.translation
    }

    /// Turns a direction of B into A's frame.
    #[inline]
    pub fn rotate(&self, v: &Vec3) -> Vec3 {
        let r = &self.rotation;
        let row = |i: usize| r[(i, 0)] * v.x + r[(i, 1)] * v.y + r[(i, 2)] * v.z;
        Vec3::new(row(0), row(1), row(2))
    }

    /// Turns a direction of A into B's frame.
    #[inline]
    pub fn unrotate(&self, v: &Vec3) -> Vec3 {
        let r = &self.rotation;
        let column = |j: usize| r[(0, j)] * v.x + r[(1, j)] * v.y + r[(2, j)] * v.z;
        Vec3::new(column(0), column(1), column(2))
    }

    /// Places a triangle of B in A's frame.
    #[inline]
    pub fn apply_triangle(&self, [a, b, c]: &Triangle) -> Triangle {
        [self.apply(a), self.apply(b), self.apply(c)]
    }
}

pub(crate) fn quaternion(rotation: &Mat3) -> Quaternion<f64> {
    *UnitQuaternion::from_rotation_matrix(&Rotation3::from_matrix_unchecked(*rotation))
}

pub(crate) fn gram_schmidt(matrix: &Mat3) -> Mat3 {
    let x = matrix.column(0).normalize();
    let y = (matrix.column(1) - x * matrix.column(1).dot(&x)).normalize();
    Mat3::from_columns(&[x, y, x.cross(&y)])
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};

    use super::*;

    #[test]
    fn a_quarter_turn_rounds_nothing() {
        let half = std::f64::consts::FRAC_1_SQRT_2;
        let pose = Pose::new(Vec3::new(4.0, 2.0, 3.0), [0.0, 0.0, half, half]).unwrap();
        assert_eq!(pose.apply(&Vec3::new(0.1, 1.0, 0.0)), Vec3::new(3.0, 2.1, 3.0));
    }

    #[test]
    fn rotations_are_orthonormal_and_match_the_unit_quaternion() {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        for _ in 0..10_000 {
            let [x, y, z, w] = std::array::from_fn(|_| rng.random_range(-3.0..3.0));
            let rotation = *Pose::new(Vec3::zeros(), [x, y, z, w]).unwrap().rotation();
            let expected =
                UnitQuaternion::from_quaternion(Quaternion::new(w, x, y, z)).to_rotation_matrix();
            assert!((rotation - expected.matrix()).amax() < 1e-14);
            assert!((rotation.tr_mul(&rotation) - Mat3::identity()).amax() <= 8.0 * f64::EPSILON);
        }
    }

    #[test]
    fn bad_numbers_are_refused() {
        assert_eq!(Pose::new(Vec3::zeros(), [0.0; 4]), Err(PoseError::Rotation));
        assert_eq!(Pose::new(Vec3::zeros(), [f64::NAN, 0.0, 0.0, 1.0]), Err(PoseError::Rotation));
        assert_eq!(
            Pose::new(Vec3::repeat(f64::NAN), [0.0, 0.0, 0.0, 1.0]),
            Err(PoseError::Translation)
        );
    }
}
