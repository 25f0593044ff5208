//! Principal axes: the eigenvectors of a covariance matrix (Gottschalk, Lin and Manocha 1996).

use nalgebra::SymmetricEigen;

use super::hull::convex_hull;
use crate::{Mat3, Triangle, Vec3};

/// Whose covariance orients a volume.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fit {
    /// The surface of the convex hull, as in the paper. Nothing inside the hull can turn the
    /// volume.
    Hull,
    /// The triangles, weighted by area.
    Triangles,
    /// The corners of the triangles.
    Vertices,
}

/// Orthonormal principal axes, as columns, the greatest spread first.
///
/// A flat hull falls back to the triangles, and triangles without area to their corners.
pub(super) fn principal_axes<'a>(
    triangles: impl Iterator<Item = &'a Triangle> + Clone,
    fit: Fit,
) -> Mat3 {
    // Moments about a nearby point do not cancel, however far the mesh is from the origin.
    let origin = triangles.clone().next().map_or(Vec3::zeros(), |triangle| triangle[0]);
    let of_hull = || {
        let faces = convex_hull(triangles.clone().flatten().copied().collect())?;
        Moments::of_surface(faces.iter(), &origin).covariance()
    };
    let covariance = (if fit == Fit::Hull { of_hull() } else { None })
        .or_else(|| {
            (fit != Fit::Vertices)
                .then(|| Moments::of_surface(triangles.clone(), &origin).covariance())?
        })
        .or_else(|| Moments::of_corners(triangles, &origin).covariance());
    let Some(eigen) = covariance.and_then(|matrix| SymmetricEigen::try_new(matrix, 1e-9, 64))
    else {
        return Mat3::identity();
    };
    let (most, least) = (eigen.eigenvalues.imax(), eigen.eigenvalues.imin());
    orthonormal_frame(
        &eigen.eigenvectors.column(most).into(),
        &eigen.eigenvectors.column(least).into(),
    )
}

/// A right-handed frame, as columns, whose first axis is along `first` and whose last is near
/// `last`.
///
/// Both are hints of about unit length. Whatever they are, NaN included, the frame is orthonormal
/// up to rounding.
pub fn orthonormal_frame(first: &Vec3, last: &Vec3) -> Mat3 {
    let usable = |v: &Vec3| (0.25..4.0).contains(&v.norm_squared());
    let first = if usable(first) { first.normalize() } else { Vec3::x() };
    let second = Some(last.cross(&first))
        .filter(usable)
        .unwrap_or_else(|| Vec3::ith(first.iamin(), 1.0).cross(&first));
    let second = second.normalize();
    Mat3::from_columns(&[first, second, first.cross(&second)])
}

#[derive(Default)]
struct Moments {
    weight: f64,
    first: Vec3,
    second: Mat3,
}

impl Moments {
    /// A triangle of area A with corners p, q, r and centroid m adds A(9mmᵀ + ppᵀ + qqᵀ + rrᵀ)/12.
    fn of_surface<'a>(triangles: impl Iterator<Item = &'a Triangle>, origin: &Vec3) -> Self {
        let mut moments = Self::default();
        for triangle in triangles {
            let [p, q, r] = triangle.map(|corner| corner - origin);
            let (area, sum) = ((q - p).cross(&(r - p)).norm(), p + q + r);
            moments.weight += area;
            moments.first += sum * (area / 3.0);
            moments.second += (square(&sum) + square(&p) + square(&q) + square(&r)) * (area / 12.0);
        }
        moments
    }

    fn of_corners<'a>(triangles: impl Iterator<Item = &'a Triangle>, origin: &Vec3) -> Self {
        let mut moments = Self::default();
        for point in triangles.flatten().map(|corner| corner - origin) {
            moments.weight += 1.0;
            moments.first += point;
            moments.second += square(&point);
        }
        moments
    }

    fn covariance(&self) -> Option<Mat3> {
        (self.weight > 0.0).then(|| self.second / self.weight - square(&(self.first / self.weight)))
    }
}

#[inline]
fn square(v: &Vec3) -> Mat3 {
    Mat3::from_columns(&[v * v.x, v * v.y, v * v.z])
}
