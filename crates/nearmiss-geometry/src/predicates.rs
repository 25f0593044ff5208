//! Orientation predicates that are exact for all finite coordinates.
//!
//! A floating-point filter decides nearly every case. The rest go to Shewchuk's adaptive expansions
//! (1997), which are exact as long as no product underflows or overflows, and past that to
//! integers.

use num_bigint::{BigInt, Sign};
use num_traits::Float;

use crate::Vec3;

/// A plane through three points, prepared for telling the side of many others.
#[derive(Debug, Clone, Copy)]
pub struct Plane<'a> {
    corners: [&'a Vec3; 3],
    normal: Vec3,
    /// The normal's products summed without their signs: the scale of its rounding error.
    magnitude: Vec3,
}

impl<'a> Plane<'a> {
    /// The plane through `a`, `b` and `c`. If they are collinear, every point lies in it.
    #[inline]
    pub fn through(a: &'a Vec3, b: &'a Vec3, c: &'a Vec3) -> Self {
        let (u, v) = (b - a, c - a);
        let plus = Vec3::new(u.y * v.z, u.z * v.x, u.x * v.y);
        let minus = Vec3::new(u.z * v.y, u.x * v.z, u.y * v.x);
        // A product that underflows loses less than the smallest normal number.
        let magnitude = (plus.abs() + minus.abs()).add_scalar(f64::MIN_POSITIVE / f64::EPSILON);
        Self { corners: [a, b, c], normal: plus - minus, magnitude }
    }

    /// 1 if `point` lies where (b − a) × (c − a) points, −1 on the other side, 0 in the plane.
    #[inline]
    pub fn side(&self, point: &Vec3) -> i8 {
        let offset = point - self.corners[0];
        let determinant = self.normal.dot(&offset);
        // Each term passes through eight roundings of 2⁻⁵³; the ninth covers the bound's own.
        let error = 4.5 * f64::EPSILON * self.magnitude.dot(&offset.abs()) + f64::MIN_POSITIVE;
        if determinant.abs() > error { sign(determinant) } else { exact_side(self.corners, point) }
    }
}

/// The sign of ((b − a) × (c − a)) · (d − a).
#[inline]
pub fn orient3d(a: &Vec3, b: &Vec3, c: &Vec3, d: &Vec3) -> i8 {
    Plane::through(a, b, c).side(d)
}

/// 1 if `a`, `b` and `c` turn left, −1 if they turn right, 0 if they are collinear.
#[inline]
pub fn orient2d(a: [f64; 2], b: [f64; 2], c: [f64; 2]) -> i8 {
    if [a, b, c].as_flattened().iter().all(|&x| suits_expansions(x)) {
        let coord = |[x, y]: [f64; 2]| robust::Coord { x, y };
        sign(robust::orient2d(coord(a), coord(b), coord(c)))
    } else {
        let lift = |[x, y]: [f64; 2]| Vec3::new(x, y, 0.0);
        integer_side([&lift(a), &lift(b), &lift(c)], &Vec3::z())
    }
}

/// Whether three points lie on one line.
pub fn are_collinear(a: &Vec3, b: &Vec3, c: &Vec3) -> bool {
    (0..3).all(|axis| orient2d(along(axis, a), along(axis, b), along(axis, c)) == 0)
}

/// A point as it is seen along an axis.
pub(crate) fn along(axis: usize, point: &Vec3) -> [f64; 2] {
    [point[(axis + 1) % 3], point[(axis + 2) % 3]]
}

#[inline]
fn sign(x: f64) -> i8 {
    i8::from(x > 0.0) - i8::from(x < 0.0)
}

/// In this range the last bit of a coordinate is above 2⁻³¹⁹, so a product of three is
/// representable.
#[inline]
fn suits_expansions(x: f64) -> bool {
    x == 0.0 || (1e-80..=1e80).contains(&x.abs())
}

#[cold]
fn exact_side([a, b, c]: [&Vec3; 3], d: &Vec3) -> i8 {
    if [a, b, c, d].into_iter().flatten().all(|&x| suits_expansions(x)) {
        let coord = |p: &Vec3| robust::Coord3D { x: p.x, y: p.y, z: p.z };
        // `robust` is positive below the plane.
        -sign(robust::orient3d(coord(a), coord(b), coord(c), coord(d)))
    } else {
        integer_side([a, b, c], d)
    }
}

#[cold]
fn integer_side([a, b, c]: [&Vec3; 3], d: &Vec3) -> i8 {
    let integer = |x: f64| {
        let (mantissa, exponent, sign) = x.integer_decode();
        (BigInt::from(mantissa) * sign) << (exponent + 1075)
    };
    let [u, v, w] = [b, c, d].map(|p| [0, 1, 2].map(|i| integer(p[i]) - integer(a[i])));
    let term = |i: usize, j: usize, k: usize| (&u[j] * &v[k] - &u[k] * &v[j]) * &w[i];
    match (term(0, 1, 2) + term(1, 2, 0) + term(2, 0, 1)).sign() {
        Sign::Plus => 1,
        Sign::NoSign => 0,
        Sign::Minus => -1,
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};

    use super::*;

    #[test]
    fn the_positive_side_follows_the_right_hand_rule_at_any_scale() {
        for scale in [5e-324, 1e-200, 1e-105, 1.0, 1e105, 1e300] {
            let [x, y, z] = [Vec3::x(), Vec3::y(), Vec3::z()].map(|axis| axis * scale);
            assert_eq!(orient3d(&Vec3::zeros(), &x, &y, &z), 1);
            assert_eq!(orient3d(&Vec3::zeros(), &y, &x, &z), -1);
            assert_eq!(orient3d(&Vec3::zeros(), &x, &y, &(x + y)), 0);
            assert_eq!(orient2d([0.0, 0.0], [scale, 0.0], [0.0, scale]), 1);
        }
    }

    #[test]
    fn nearly_coplanar_points_agree_with_integer_arithmetic() {
        let mut rng = ChaCha8Rng::seed_from_u64(2);
        for _ in 0..3000 {
            let [a, b, c] =
                std::array::from_fn(|_| Vec3::from_fn(|_, _| rng.random_range(-1.0..1.0)));
            let d = a + (b - a) * rng.random::<f64>() + (c - a) * rng.random::<f64>();
            assert_eq!(orient3d(&a, &b, &c, &d), integer_side([&a, &b, &c], &d));
        }
    }
}
