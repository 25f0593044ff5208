//! Answers against the oracle's.

pub(crate) mod nearness;
pub(crate) mod placement;
mod scaled;
#[cfg(test)]
mod tests;
mod totals;
mod verdict;

pub use totals::Scores;
pub use verdict::Verdict;

use nearmiss_geometry::Vec3;

/// How far a length may be off between these points, which hold the largest coordinates of a
/// sample.
pub(crate) fn length_tolerance(corners: &[Vec3]) -> f64 {
    1e-12 * corners.iter().map(|corner| corner.amax()).fold(0.0, f64::max)
}

/// What an error is a share of: the least of these sizes, unless that is zero.
pub(crate) fn least_positive<const N: usize>(sizes: [f64; N]) -> f64 {
    sizes.into_iter().filter(|&size| size > 0.0).reduce(f64::min).unwrap_or(1.0)
}
