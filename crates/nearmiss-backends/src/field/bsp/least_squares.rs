//! The linear function that is nearest to samples of the distance, from their values alone.

use nearmiss_geometry::{Mat3, Vec3};

use super::super::region::Sample;

/// The gradient of the function with the least weighted squares. `None` if the samples lie in one
/// plane, or nearly.
pub(super) fn gradient<'a>(
    samples: impl Iterator<Item = (&'a Sample, f64)> + Clone,
) -> Option<Vec3> {
    let total: f64 = samples.clone().map(|(_, weight)| weight).sum();
    let centre = samples.clone().map(|(it, weight)| it.point * weight).sum::<Vec3>() / total;
    let (mut moments, mut sums) = (Mat3::zeros(), Vec3::zeros());
    for (sample, weight) in samples {
        let offset = sample.point - centre;
        moments += offset * offset.transpose() * weight;
        sums += offset * (sample.value * weight);
    }
    let spans_a_volume = moments.determinant() > 1e-12 * moments.trace().powi(3);
    moments.try_inverse().filter(|_| spans_a_volume).map(|inverse| inverse * sums)
}
