//! Directions that stay accurate for tiny vectors and thin triangles.

use crate::Vec3;

/// The direction of a vector of any length. `None` if it has none.
#[inline]
pub fn unit(vector: &Vec3) -> Option<Vec3> {
    let largest = vector.amax();
    (largest > 0.0 && largest.is_finite()).then(|| (vector / largest).normalize())
}

/// Two unit vectors at right angles to a unit vector and to each other.
pub fn perpendiculars(direction: &Vec3) -> [Vec3; 2] {
    let first = direction.cross(&Vec3::ith(direction.iamin(), 1.0)).normalize();
    [first, direction.cross(&first)]
}

/// The direction of (b − a) × (c − a), within 10⁻¹² however thin the triangle is. Zero if rounding
/// leaves it none.
#[inline(always)]
pub fn unit_normal(a: &Vec3, b: &Vec3, c: &Vec3) -> Vec3 {
    let (u, v) = (b - a, c - a);
    let normal = u.cross(&v);
    let squared = normal.norm_squared();
    if squared > 1e-6 * u.norm_squared() * v.norm_squared() && squared > 1e-250 {
        normal * (1.0 / squared.sqrt())
    } else {
        unit(&cross_in_double_length(a, b, c)).unwrap_or_default()
    }
}

/// (b − a) × (c − a), as if with twice the digits.
#[cold]
pub(super) fn cross_in_double_length(a: &Vec3, b: &Vec3, c: &Vec3) -> Vec3 {
    // Knuth's sum of two numbers, which also gives what rounding has lost.
    let difference = |to: &Vec3| {
        let rounded = to - a;
        let taken = rounded - to;
        (rounded, (to - (rounded - taken)) - (a + taken))
    };
    let ((u, u_rest), (v, v_rest)) = (difference(b), difference(c));
    let leading = Vec3::from_fn(|axis, _| {
        let (j, k) = ((axis + 1) % 3, (axis + 2) % 3);
        let product = u[k] * v[j];
        u[j].mul_add(v[k], -product) - u[k].mul_add(v[j], -product)
    });
    leading + (u.cross(&v_rest) + u_rest.cross(&v))
}
