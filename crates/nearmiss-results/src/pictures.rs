//! `pictures.bin`: what image-space methods saw, so that the report can draw it without the meshes.

use serde::{Deserialize, Serialize};

use crate::Picture;

/// One trial's picture of one sample.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    /// The trial's id.
    pub trial: String,
    /// The sample's index.
    pub sample: usize,
    /// Whether the trial found a hit there.
    pub said_hit: bool,
    /// Whether the oracle did.
    pub is_hit: bool,
    /// The rasters.
    pub picture: Picture,
}

impl Snapshot {
    /// The most trials that get a picture in a run. In a scene and query, only the two ends of each
    /// sweep do.
    pub const MOST_IN_A_RUN: usize = 48;
}
