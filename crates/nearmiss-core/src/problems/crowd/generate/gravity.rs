//! Bodies that fall from rest, and pile up.
//!
//! Gravity is fitted to the container and the number of frames, so that a crowd of any size gets
//! through the whole motion.

use std::f64::consts::TAU;

use nearmiss_geometry::Vec3;

use super::stack::Stacker;
use super::{Bodies, Mover};

pub(super) struct Gravity {
    /// In lengths per frame squared.
    strength: f64,
    /// From −z towards +x.
    angle: f64,
    turn_per_frame: f64,
    velocities: Vec<Vec3>,
    stacker: Stacker,
}

impl Gravity {
    /// Towards −z. Everything is at rest after two thirds of the frames.
    pub(super) fn steady(bodies: &Bodies, frames: usize) -> Self {
        Self::new(bodies, 2 * (frames - 1) / 3, 0.0)
    }

    /// Once round the y axis, and strong enough to bring the pile to each of four walls before it
    /// pulls away again.
    pub(super) fn turning(bodies: &Bodies, frames: usize) -> Self {
        Self::new(bodies, (frames - 1) / 4, TAU / (frames - 1).max(1) as f64)
    }

    /// A body falls from wall to wall in `crossing` frames.
    fn new(bodies: &Bodies, crossing: usize, turn_per_frame: f64) -> Self {
        // In n frames it falls by (1 + 2 + … + n) times the strength.
        let n = crossing.max(1) as f64;
        let strength = 2.0 * bodies.wall / (n * (n + 1.0) / 2.0);
        let velocities = vec![Vec3::zeros(); bodies.centres.len()];
        Self { strength, angle: 0.0, turn_per_frame, velocities, stacker: Stacker::default() }
    }
}

impl Mover for Gravity {
    fn advance(&mut self, bodies: &mut Bodies) {
        let (sin, cos) = libm::sincos(self.angle);
        let pull = Vec3::new(sin, 0.0, -cos) * self.strength;
        self.angle += self.turn_per_frame;
        self.velocities.iter_mut().for_each(|velocity| *velocity += pull);
        for axis in 0..3 {
            for up in [1.0, -1.0] {
                self.stacker.drop(bodies, &mut self.velocities, axis, up);
            }
        }
    }
}
