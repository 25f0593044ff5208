//! Crowds: many axis-aligned boxes that move in a cubic container around the origin.
//!
//! The unit of length is the side of a typical body. Every body is drawn independently, so its
//! index says nothing of where it is.

mod bodies;
mod brownian;
mod columns;
mod gravity;
mod stack;

use std::fmt;

use crate::{Crowd, Params};
use nearmiss_geometry::Vec3;

use self::bodies::{Bodies, Sizes};
use self::brownian::Brownian;
use self::gravity::Gravity;
use nearmiss_formats::storage::{COPIES, MOST_FRAMES, check_storage};
use nearmiss_formats::{SceneError, check_memory};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Motion {
    Brownian,
    Fall,
    Turning,
}

/// The parameters of a crowd. It displays as one line that describes them.
#[derive(Debug, Clone)]
pub struct CrowdRecipe {
    bodies: usize,
    motion: Motion,
    sizes: Sizes,
    density: f64,
    frames: usize,
    step: f64,
}

impl CrowdRecipe {
    /// Declares and reads the parameters.
    pub fn new(params: &mut Params) -> Self {
        let motions =
            [("brownian", Motion::Brownian), ("fall", Motion::Fall), ("turning", Motion::Turning)];
        let sizes = [("equal", Sizes::Equal), ("mixed", Sizes::Mixed)];
        Self {
            bodies: params.integer("bodies", 1000, 1..=10_000_000, "How many boxes to make")
                as usize,
            motion: params.choice("motion", Motion::Brownian, &motions, "How the boxes move"),
            sizes: params.choice(
                "sizes",
                Sizes::Equal,
                &sizes,
                "Unit cubes, or boxes of many sizes with long bars",
            ),
            density: params.number(
                "density",
                0.1,
                1e-6..=1.0,
                "Volume of the boxes over that of their container",
            ),
            frames: params.integer("frames", 20, 1..=MOST_FRAMES, "How many frames to make")
                as usize,
            step: params.number(
                "step",
                0.05,
                0.0..=1000.0,
                "Length of a Brownian step, in sides of a unit cube",
            ),
        }
    }

    /// How many frames there will be.
    pub fn frames(&self) -> usize {
        self.frames
    }

    /// The volume of the boxes over that of their container.
    pub fn density(&self) -> f64 {
        self.density
    }

    /// Refuses a crowd that is too large to keep, without making it.
    pub fn check_size(&self) -> Result<(), SceneError> {
        check_storage(self.bodies, self.frames, "fewer bodies")
    }

    /// Makes the frames. `done` is called for each.
    pub fn simulate(&self, seed: u64, done: &dyn Fn()) -> Result<Crowd, SceneError> {
        self.check_size()?;
        check_memory(self.bodies, "bodies", COPIES * (self.frames + 1) * size_of::<Vec3>())?;
        let mut bodies = Bodies::scatter(self.bodies, self.sizes, self.density, seed);
        let mut mover: Box<dyn Mover> = match self.motion {
            Motion::Brownian => Box::new(Brownian::new(self.step, seed)),
            Motion::Fall => Box::new(Gravity::steady(&bodies, self.frames)),
            Motion::Turning => Box::new(Gravity::turning(&bodies, self.frames)),
        };
        let mut centres = Vec::with_capacity(self.frames);
        for frame in 0..self.frames {
            if frame > 0 {
                mover.advance(&mut bodies);
            }
            centres.push(bodies.centres.clone());
            done();
        }
        Crowd::new(centres, vec![bodies.halves])
            .ok_or_else(|| SceneError::new("the crowd has left the range of coordinates"))
    }
}

/// A motion, with whatever it keeps from frame to frame.
trait Mover {
    fn advance(&mut self, bodies: &mut Bodies);
}

impl fmt::Display for CrowdRecipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bodies = match self.sizes {
            Sizes::Equal => "equal cubes",
            Sizes::Mixed => "mixed boxes and bars",
        };
        write!(f, "{} {bodies} at density {}; {} frames ", self.bodies, self.density, self.frames)?;
        match self.motion {
            Motion::Brownian => write!(f, "of Brownian motion in steps of {}", self.step),
            Motion::Fall => write!(f, "of falling into a pile"),
            Motion::Turning => write!(f, "under turning gravity"),
        }
    }
}
