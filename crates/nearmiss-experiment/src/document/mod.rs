//! Making the tree of an experiment, and rearranging it: includes, `--set` and sweeps.

mod include;
mod overrides;
pub(crate) mod sweep;

pub(crate) use include::{load_file, load_text};
pub use nearmiss_core::yaml::text::to_text;
pub(crate) use overrides::apply_override;
pub(crate) use sweep::{Axes, Budget, MOST_POINTS, MOST_RULES, Sweep, Variant};
