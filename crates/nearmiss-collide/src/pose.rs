//! A rigid placement, checked once.

use nalgebra::{Isometry3, Matrix4};
use nearmiss_geometry::{self as geometry, Vec3};

use crate::error::{Error, input, vector};

/// How far the square of a quaternion's length may be from 1. Two decimals stay within this.
const UNIT: f64 = 0.05;

/// A rotation and then a translation. In a query on two shapes, it places the second in the first
/// one's frame.
///
/// It converts from nalgebra's `Isometry3` and `Matrix4`, from the four rows of a matrix, and from
/// `[tx, ty, tz, qx, qy, qz, qw]`. A rotation that was rounded is made exact again. One that
/// scales, shears or mirrors is refused.
///
/// ```
/// # use nearmiss_collide::*;
/// let shift = Pose::try_from(nalgebra::Isometry3::translation(1.0, 2.0, 3.0))?;
/// assert_eq!(shift, Pose::try_from([1.0, 2.0, 3.0, 0.0, 0.0, 0.0, 1.0])?);
/// assert!(Pose::try_from(nalgebra::Matrix4::new_scaling(2.0)).is_err());
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pose(pub(crate) geometry::Pose);

impl Pose {
    /// The pose that moves nothing.
    ///
    /// ```
    /// # use nearmiss_collide::*;
    /// assert_eq!(Pose::IDENTITY, Pose::translation([0.0; 3])?);
    /// # Ok::<(), Error>(())
    /// ```
    pub const IDENTITY: Self = Self(geometry::Pose::IDENTITY);

    /// A translation alone.
    ///
    /// ```
    /// # use nearmiss_collide::*;
    /// assert_eq!(Pose::translation([0.0, 0.0, 2.0])?.matrix()[2], [0.0, 0.0, 1.0, 2.0]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn translation(by: impl Into<[f64; 3]>) -> Result<Self, Error> {
        Ok(Self(geometry::Pose::IDENTITY.shifted(&vector(by, "the translation")?)))
    }

    /// The pose of another in this one's frame, where both are given in the world's.
    ///
    /// ```
    /// # use nearmiss_collide::*;
    /// let (a, b) = (Pose::translation([1.0, 0.0, 0.0])?, Pose::translation([4.0, 0.0, 0.0])?);
    /// assert_eq!(a.to(&b), Pose::translation([3.0, 0.0, 0.0])?);
    /// # Ok::<(), Error>(())
    /// ```
    #[inline]
    pub fn to(&self, other: &Self) -> Self {
        // Shapes that share a frame stay exactly as they are drawn, wherever that is.
        if self.0.rotation() == other.0.rotation() {
            let offset = self.0.unrotate(&(other.0.translation() - self.0.translation()));
            return Self(geometry::Pose::IDENTITY.shifted(&offset));
        }
        Self(self.0.inverse().after(&other.0))
    }

    /// The rows of its 4 × 4 matrix.
    ///
    /// ```
    /// # use nearmiss_collide::*;
    /// let pose = Pose::try_from([1.0, 2.0, 3.0, 0.5, 0.5, 0.5, 0.5])?;
    /// assert_eq!(Pose::try_from(pose.matrix())?, pose);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn matrix(&self) -> [[f64; 4]; 4] {
        let (r, t) = (self.0.rotation(), self.0.translation());
        let row = |i: usize| [r[(i, 0)], r[(i, 1)], r[(i, 2)], t[i]];
        [row(0), row(1), row(2), [0.0, 0.0, 0.0, 1.0]]
    }
}

impl TryFrom<[f64; 7]> for Pose {
    type Error = Error;

    #[inline]
    fn try_from([tx, ty, tz, quaternion @ ..]: [f64; 7]) -> Result<Self, Error> {
        let squared: f64 = quaternion.iter().map(|it| it * it).sum();
        if (squared - 1.0).abs() <= UNIT {
            return geometry::Pose::new(Vec3::new(tx, ty, tz), quaternion).map(Self).map_err(input);
        }
        Err(input(format!(
            "the quaternion {quaternion:?} is not of length 1; a pose is tx, ty, tz, qx, qy, qz, qw"
        )))
    }
}

impl TryFrom<[[f64; 4]; 4]> for Pose {
    type Error = Error;

    fn try_from(rows: [[f64; 4]; 4]) -> Result<Self, Error> {
        if !rows.as_flattened().iter().all(|it| it.is_finite()) {
            return Err(input("the matrix has a NaN or an infinity; give finite numbers"));
        }
        let (last @ [x, y, z, w], translation) = (rows[3], Vec3::from_fn(|row, _| rows[row][3]));
        if Vec3::new(x, y, z).amax() >= 1e-9 || (w - 1.0).abs() >= 1e-6 {
            let cure = if w == 1.0 && translation.amax() < 1e-9 {
                "transpose it"
            } else {
                "make it 0, 0, 0, 1"
            };
            return Err(input(format!(
                "the last row of the matrix is {last:?}, so it is no pose; {cure}"
            )));
        }
        let rotation = geometry::Mat3::from_fn(|row, column| rows[row][column]);
        geometry::Pose::from_rounded(translation, rotation).map(Self).map_err(Error::Input)
    }
}

impl TryFrom<Matrix4<f64>> for Pose {
    type Error = Error;

    fn try_from(matrix: Matrix4<f64>) -> Result<Self, Error> {
        <[[f64; 4]; 4]>::from(matrix.transpose()).try_into()
    }
}

impl TryFrom<Isometry3<f64>> for Pose {
    type Error = Error;

    fn try_from(Isometry3 { rotation: q, translation: t }: Isometry3<f64>) -> Result<Self, Error> {
        [t.x, t.y, t.z, q.i, q.j, q.k, q.w].try_into()
    }
}
