//! `films.bin`: how the worlds ran, so that the report can play them without the scenes.

use serde::{Deserialize, Serialize};

/// One run of a world, in a few frames.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Film {
    /// The scene's name.
    pub scene: String,
    /// The trial's id. `None` for the exact run.
    pub trial: Option<String>,
    /// Whether the world has two dimensions.
    pub flat: bool,
    /// Which copy of the objects it shows, if not all.
    pub copy: Option<usize>,
    /// From one frame to the next.
    pub seconds: f64,
    /// What is drawn.
    pub props: Vec<Prop>,
    /// What they are made of.
    pub models: Vec<Model>,
    /// Affine maps, each as three rows of four: one for each frame, or one for all.
    pub tracks: Vec<Vec<[f32; 12]>>,
    /// For each frame, points of contact since the frame before.
    pub contacts: Vec<Vec<[f32; 3]>>,
    /// For each frame, how many contacts began since the frame before.
    pub begun: Vec<u32>,
}

impl Film {
    /// The most trials of a scene that get one.
    pub const MOST_IN_A_SCENE: usize = 16;
    /// And of a run.
    pub const MOST_IN_A_RUN: usize = 64;
}

/// One thing that is drawn.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Prop {
    /// An index into the models.
    pub model: usize,
    /// Indices into the tracks: one, or one for each joint of a skin.
    pub tracks: Vec<usize>,
    /// The class of its object.
    pub class: usize,
    /// Whether it is a fixed object.
    pub fixed: bool,
    /// Whether it stands in for its object.
    pub proxy: bool,
}

/// A mesh.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Model {
    /// Its vertices.
    pub vertices: Vec<[f32; 3]>,
    /// Its triangles.
    pub triangles: Vec<[u32; 3]>,
    /// For a skin, each vertex's four heaviest joints, with their weights.
    pub weights: Vec<[(u32, f32); 4]>,
}
