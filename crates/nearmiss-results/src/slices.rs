//! `slices.bin`: a plane through each distance field, so that the report can draw it without the
//! mesh.

use serde::{Deserialize, Serialize};

/// A raster in a plane through a points scene, and what its fields hold there.
///
/// Pixels run row by row from the least coordinates. Lengths are whole multiples of
/// [`Section::UNIT`], since a small integer takes a byte or two in the file.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Section {
    /// The scene's full name.
    pub scene: String,
    /// The coordinate axes that run along a row, along a column, and across the plane.
    pub axes: [usize; 3],
    /// The plane's coordinate on the last of those.
    pub level: f64,
    /// The pixels in a row and in a column.
    pub pixels: [usize; 2],
    /// The true signed distance at the centre of each pixel.
    pub truth: Vec<i32>,
    /// The fields that were sliced.
    pub fields: Vec<FieldSlice>,
}

/// What one trial's field holds in a [`Section`].
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct FieldSlice {
    /// The trial's id.
    pub trial: String,
    /// The ends of each wall of its cells, with [`Section::STEPS`] to a pixel.
    pub walls: Vec<[[u16; 2]; 2]>,
    /// How many of the shortest walls were left out, being too many to draw.
    pub omitted_walls: usize,
    /// Its value less the true one, at each pixel.
    pub errors: Vec<i32>,
}

impl Section {
    /// The unit of distances and errors, as a fraction of the mesh's diagonal.
    pub const UNIT: f64 = 1e-6;
    /// The places that a wall can take along one pixel.
    pub const STEPS: u16 = 16;
    /// The most trials of one backend that are sliced in a scene.
    pub const MOST_OF_A_BACKEND: usize = 4;
    /// The most trials that are sliced in a run.
    pub const MOST_IN_A_RUN: usize = 48;
}
