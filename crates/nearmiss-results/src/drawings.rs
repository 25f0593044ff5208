//! Pictures of geometry, already projected, so that a report needs no mesh.

use serde::{Deserialize, Serialize};

/// What a part of a picture stands for. The report gives each its colour.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ink {
    /// Mesh A, or a scene's only mesh.
    A,
    /// Mesh B, or a scene's points.
    B,
    /// Whatever is pointed out: a path, or a witness.
    Mark,
    /// A bounding volume.
    Volume,
}

/// One view of some geometry. Places run from 0 to 1, from the lower left corner of a square.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct View {
    /// A few words on what it shows.
    pub title: String,
    /// [`pixels`](Self::pixels), deflated.
    packed: Vec<u8>,
    /// Convex polygons that can be seen through.
    pub shapes: Vec<(Ink, Vec<[f32; 2]>)>,
    /// Lines over those.
    pub lines: Vec<(Ink, [[f32; 2]; 2])>,
    /// Dots over all.
    pub dots: Vec<(Ink, [f32; 2])>,
}

impl View {
    /// The pixels along each side of the raster.
    pub const SIDE: usize = 480;
    /// How many shades each of A and B has.
    pub const SHADES: u8 = 48;

    /// Sets the [`pixels`](Self::pixels).
    pub fn paint(&mut self, pixels: &[u8]) {
        self.packed = miniz_oxide::deflate::compress_to_vec(pixels, 6);
    }

    /// The opaque surfaces, row by row from the bottom: 0 for none, then A's shades from dark to
    /// light, and then B's.
    pub fn pixels(&self) -> Option<Vec<u8>> {
        let pixels = miniz_oxide::inflate::decompress_to_vec_with_limit(
            &self.packed,
            Self::SIDE * Self::SIDE,
        )
        .ok();
        pixels.filter(|pixels| {
            pixels.len() == Self::SIDE * Self::SIDE
                && pixels.iter().all(|&it| it <= 2 * Self::SHADES)
        })
    }
}

/// What a scene looks like.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Portrait {
    /// Its name.
    pub scene: String,
    /// Some of its samples.
    pub views: Vec<View>,
    /// What their colours stand for.
    pub keys: Vec<(Ink, String)>,
}

/// The top of one trial's tree around mesh A.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TreeDrawing {
    /// The trial's id.
    pub trial: String,
    /// From the root down.
    pub levels: Vec<Level>,
    /// Some of those. The first alone has the mesh, which is the same in all.
    pub views: Vec<View>,
}

/// The volumes of a tree at one depth.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Level {
    /// How many there are.
    pub volumes: usize,
    /// The sum of their surface areas, over the mesh's. The less, the tighter.
    pub area: f64,
}
