//! What an image-space method saw at one sample, as plain rasters.

use serde::{Deserialize, Serialize};

/// Square rasters of one view.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Picture {
    /// The axis of A's frame that the view looks along: 0, 1 or 2. The next two run across and up.
    pub axis: usize,
    /// The lengths of the viewed box: across, up and in depth.
    pub size: [f64; 3],
    /// The pixels along each side of every raster.
    pub resolution: u32,
    /// In the order in which they are to be shown.
    pub rasters: Vec<Raster>,
}

impl Picture {
    /// A view with its rasters.
    pub fn new(axis: usize, size: [f64; 3], resolution: u32, rasters: Vec<Raster>) -> Self {
        Self { axis, size, resolution, rasters }
    }
}

/// One value for each pixel.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Raster {
    /// A few words on what it shows.
    pub title: String,
    /// What the values stand for.
    pub shade: Shade,
    /// Row by row, from the bottom. 0 is nothing, and 1 to 255 span the depth of the box.
    pub values: Vec<u8>,
}

impl Raster {
    /// A raster from shares of the box's depth, between 0 and 1.
    pub fn new(
        title: impl Into<String>,
        shade: Shade,
        shares: impl IntoIterator<Item = Option<f64>>,
    ) -> Self {
        let byte = |share: Option<f64>| {
            share.map_or(0, |share| 1 + (254.0 * share.clamp(0.0, 1.0)).round() as u8)
        };
        Self { title: title.into(), shade, values: shares.into_iter().map(byte).collect() }
    }
}

/// What the values of a [`Raster`] stand for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Shade {
    /// How far a surface is behind the front of the box.
    Depth,
    /// How much of the pixel's ray is taken to lie in both meshes.
    Overlap,
}
