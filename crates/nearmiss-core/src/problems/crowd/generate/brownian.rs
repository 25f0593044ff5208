//! Random walks between reflecting walls. The bodies pass through each other, so they stay uniform.

use super::{Bodies, Mover};
use crate::random::{Purpose, Stream};

pub(super) struct Brownian {
    step: f64,
    stream: Stream,
}

impl Brownian {
    pub(super) fn new(step: f64, seed: u64) -> Self {
        Self { step, stream: Stream::new(seed, Purpose::BodySteps, 0) }
    }
}

impl Mover for Brownian {
    fn advance(&mut self, bodies: &mut Bodies) {
        for (centre, half) in bodies.centres.iter_mut().zip(&bodies.halves) {
            let free = *centre + self.stream.direction() * self.step;
            *centre = free.zip_map(half, |x, half| reflect(x, bodies.wall - half));
        }
    }
}

/// Folds `x` into ±`limit`, however many times it has to bounce.
fn reflect(x: f64, limit: f64) -> f64 {
    if x.abs() <= limit {
        x
    } else if limit > 0.0 {
        ((x - limit).rem_euclid(4.0 * limit) - 2.0 * limit).abs() - limit
    } else {
        0.0
    }
}
