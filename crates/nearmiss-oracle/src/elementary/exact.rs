//! Whether a moving triangle ever holds the origin, in whole numbers.
//!
//! The times at which it does are a closed set. If the determinant of the corners is not always
//! zero, they are among its roots. If it is, the first is 0, or one at which the origin reaches an
//! edge: where the edge's ends come into line with the origin, or, if they always are, where one of
//! them passes it.

use nearmiss_geometry::Vec3;
use nearmiss_geometry::moving::FeaturePair;
use num_bigint::BigInt;
use num_traits::Float;

use super::Differences;
use super::polynomial::{Polynomial, Root};

type Vector = [Polynomial; 3];

const EDGES: [(usize, usize); 3] = [(1, 2), (2, 0), (0, 1)];

pub(super) fn holds_origin(features: &FeaturePair, differences: &Differences) -> bool {
    let coordinates = features.from.iter().chain(&features.to).flatten().filter(|&&x| x != 0.0);
    let unit = coordinates.map(|&x| odd_and_exponent(x).1).min().unwrap_or(0);
    let whole = |x: f64| match odd_and_exponent(x) {
        (0, _) => BigInt::ZERO,
        (odd, exponent) => BigInt::from(odd) << (exponent - unit),
    };
    let corner = |[i, j]: [usize; 2]| -> Vector {
        std::array::from_fn(|axis| {
            let at = |points: &[Vec3; 4]| whole(points[i][axis]) - whole(points[j][axis]);
            Polynomial::new(vec![at(&features.from), at(&features.to) - at(&features.from)])
        })
    };
    let corners = differences.map(corner);
    let weights = EDGES.map(|(i, j)| cross(&corners[i], &corners[j]));
    let along = EDGES.map(|(i, j)| dot(&corners[i], &corners[j]));
    let agreements = EDGES.map(|(i, j)| dot(&weights[i], &weights[j]));
    let is_inside = |time: &Root| {
        let are_in_line = || weights.as_flattened().iter().all(|weight| time.sign_of(weight) == 0);
        agreements.iter().all(|agreement| time.sign_of(agreement) >= 0)
            && (along.iter().any(|product| time.sign_of(product) <= 0) || !are_in_line())
    };
    let volume = dot(&corners[0], &weights[0]);
    if !volume.is_zero() {
        return volume.roots().iter().any(is_inside);
    }
    let arrivals = weights
        .iter()
        .zip(&along)
        .filter_map(|(weight, along)| weight.iter().chain([along]).find(|p| !p.is_zero()));
    is_inside(&Root::ZERO) || arrivals.flat_map(Polynomial::roots).any(|time| is_inside(&time))
}

fn odd_and_exponent(x: f64) -> (i64, i32) {
    let (mantissa, exponent, sign) = x.integer_decode();
    let zeros = mantissa.trailing_zeros().min(63);
    ((mantissa >> zeros) as i64 * i64::from(sign), i32::from(exponent) + zeros as i32)
}

fn cross(a: &Vector, b: &Vector) -> Vector {
    EDGES.map(|(i, j)| a[i].times(&b[j]).plus(&a[j].times(&b[i]).negated()))
}

fn dot(a: &Vector, b: &Vector) -> Polynomial {
    a[0].times(&b[0]).plus(&a[1].times(&b[1])).plus(&a[2].times(&b[2]))
}
