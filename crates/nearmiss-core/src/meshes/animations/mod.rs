//! Procedural animations at any triangle count and any number of frames.
//!
//! Each is a surface that moves as time runs from 0 to 1. The triangles sample its points and the
//! frames sample its time, so neither count changes the motion.

mod cloth;
mod rod;
mod sheet;
mod square;

use std::fmt::Debug;
use std::sync::Arc;

use crate::Params;
use nearmiss_geometry::{Animation, Mesh, Vec3};
use rayon::prelude::*;

use nearmiss_formats::storage::{COPIES, MOST_FRAMES, check_storage};
use nearmiss_formats::{SceneError, check_memory};

/// The vertices at a time from 0 to 1.
type Motion<'a> = Box<dyn Fn(f64) -> Vec<Vec3> + Sync + 'a>;

/// A moving shape with its own parameters chosen.
trait MovingSurface: Debug + Send + Sync {
    /// The triangles, and the motion of their vertices.
    fn sample(
        &self,
        triangles: usize,
        seed: u64,
    ) -> Result<(Vec<[u32; 3]>, Motion<'_>), SceneError>;
}

type Constructor = fn(&mut Params) -> Arc<dyn MovingSurface>;

const SHAPES: [(&str, Constructor); 3] = [
    ("cloth", |params| Arc::new(cloth::Cloth::new(params))),
    ("rod", |params| Arc::new(rod::Rod::new(params))),
    ("sheet", |params| Arc::new(sheet::Sheet::new(params))),
];

/// The names that [`AnimatedShape::new`] knows.
pub fn animated_shape_names() -> impl Iterator<Item = &'static str> {
    SHAPES.iter().map(|(name, _)| *name)
}

/// A procedural shape around the origin that starts free of itself, and ends crossing itself.
#[derive(Debug, Clone)]
pub struct AnimatedShape {
    surface: Arc<dyn MovingSurface>,
    triangles: usize,
    frames: usize,
}

impl AnimatedShape {
    /// Declares and reads the parameters of the named shape. `None` if there is no such shape.
    pub fn new(name: &str, params: &mut Params) -> Option<Self> {
        let (_, construct) = SHAPES.iter().find(|(known, _)| *known == name)?;
        let triangles =
            params.integer("triangles", 2000, 1..=50_000_000, "How many triangles to make")
                as usize;
        let frames =
            params.integer("frames", 30, 1..=MOST_FRAMES, "How many frames to take of the motion")
                as usize;
        Some(Self { surface: construct(params), triangles, frames })
    }

    /// How many frames there will be.
    pub fn frames(&self) -> usize {
        self.frames
    }

    /// About how many triangles there will be.
    pub fn triangles(&self) -> usize {
        self.triangles
    }

    /// Refuses an animation that is too large to keep, without making it.
    pub fn check_size(&self) -> Result<(), SceneError> {
        check_storage(self.triangles / 2, self.frames, "fewer triangles")
    }

    /// Makes the frames, evenly spaced from the start of the motion to its end. Only `cloth`
    /// depends on the seed.
    pub fn animate(&self, seed: u64) -> Result<Animation, SceneError> {
        self.check_size()?;
        check_memory(self.frames, "frames", COPIES * self.triangles / 2 * size_of::<Vec3>())?;
        let (indices, motion) = self.surface.sample(self.triangles, seed)?;
        let later = (1..self.frames)
            .into_par_iter()
            .map(|frame| motion(frame as f64 / (self.frames - 1) as f64));
        Animation::new(Mesh::new(motion(0.0), indices)?, later.collect())
            .map_err(|(_, error)| error.into())
    }
}
