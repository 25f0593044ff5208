//! What a backend promises.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What a backend promises of its answers. A run checks the promise on every sample.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Guarantee {
    /// Always right.
    Exact,
    /// Never misses a hit, and never overstates a distance or a time or understates a volume.
    Conservative,
    /// Never invents a hit, and never understates a distance or a time or overstates a volume.
    Sound,
    /// No promise.
    Approximate,
}

impl Guarantee {
    /// Every guarantee.
    pub const ALL: &'static [Self] =
        &[Self::Exact, Self::Conservative, Self::Sound, Self::Approximate];
}

impl fmt::Display for Guarantee {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Exact => "exact",
            Self::Conservative => "conservative",
            Self::Sound => "sound",
            Self::Approximate => "approximate",
        })
    }
}
