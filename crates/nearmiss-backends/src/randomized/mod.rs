//! Methods that estimate or sample, and so give up certainty for time.

mod average_case;
mod halves;
mod sampled;

use nearmiss_core::Registry;

pub(crate) fn register(registry: &mut Registry) {
    registry.add::<average_case::AverageCase>();
    registry.add::<sampled::SampledFeatures>();
}
