//! The clear cases, in floating point.
//!
//! The origin is in the plane of the corners x, y and z when their determinant is zero. The
//! products y × z, z × x and x × y are then parallel, and are its barycentric weights: it is inside
//! if they point one way. Over a span of time each of these lies within the range of its Bernstein
//! coefficients.

use nearmiss_geometry::Vec3;
use nearmiss_geometry::moving::FeaturePair;

use super::Differences;

/// With u = 2⁻⁵³, the coordinates are at most 1 and right to 8u. A cross product then errs by under
/// 40u in each coordinate, and a determinant by under 200u. This is 900u.
const MARGIN: f64 = 1e-13;

const MOST_HALVINGS: u32 = 24;

/// `None` where rounding could matter.
pub(super) fn holds_origin(features: &FeaturePair, differences: &Differences) -> Option<bool> {
    let ends =
        [features.from, features.to].map(|points| differences.map(|[i, j]| points[i] - points[j]));
    let corners = ends.as_flattened();
    // A difference is never rounded in its sign.
    if (0..3)
        .any(|axis| corners.iter().all(|x| x[axis] > 0.0) || corners.iter().all(|x| x[axis] < 0.0))
    {
        return Some(false);
    }
    let largest = Some(corners.iter().map(Vec3::amax).fold(0.0, f64::max))
        .filter(|&largest| largest > 0.0)?;
    during(&ends.map(|corners| corners.map(|corner| corner / largest)), [0.0, 1.0], MOST_HALVINGS)
}

fn during(ends: &[[Vec3; 3]; 2], [start, end]: [f64; 2], halvings: u32) -> Option<bool> {
    let [from, to] =
        [start, end].map(|time| [0, 1, 2].map(|i| ends[0][i] * (1.0 - time) + ends[1][i] * time));
    let weights = [(1, 2), (2, 0), (0, 1)].map(|(i, j)| {
        [
            from[i].cross(&from[j]),
            (from[i].cross(&to[j]) + to[i].cross(&from[j])) / 2.0,
            to[i].cross(&to[j]),
        ]
    });
    let (x0, x1, [w0, w1, w2]) = (from[0], to[0], weights[0]);
    let volume = [
        x0.dot(&w0),
        (x1.dot(&w0) + 2.0 * x0.dot(&w1)) / 3.0,
        (2.0 * x1.dot(&w1) + x0.dot(&w2)) / 3.0,
        x1.dot(&w2),
    ];
    let normal: Vec3 = weights.iter().map(|weight| weight[1]).sum();
    let margin = MARGIN * normal.abs().sum() + f64::MIN_POSITIVE;
    let signs = weights.map(|weight| sign(&weight.map(|weight| weight.dot(&normal)), margin));
    if sign(&volume, MARGIN) != 0 || (signs.contains(&1) && signs.contains(&-1)) {
        return Some(false);
    }
    if signs == [1; 3] && sign(&volume[..1], MARGIN) * sign(&volume[3..], MARGIN) == -1 {
        return Some(true);
    }
    // The first span that cannot be decided ends the attempt.
    let (halvings, middle) = (halvings.checked_sub(1)?, start.midpoint(end));
    Some(during(ends, [start, middle], halvings)? || during(ends, [middle, end], halvings)?)
}

/// The sign that all the values clearly have, or 0.
fn sign(values: &[f64], margin: f64) -> i8 {
    i8::from(values.iter().all(|&value| value > margin))
        - i8::from(values.iter().all(|&value| value < -margin))
}
