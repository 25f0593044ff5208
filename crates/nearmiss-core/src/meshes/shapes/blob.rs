//! A sphere with random lumps, standing in for a scanned object.
//!
//! Vertices move only along their radius, so no roughness can make the surface meet itself.

use std::f64::consts::TAU;

use crate::Params;
use nearmiss_geometry::{Mesh, Vec3};
use rayon::prelude::*;

use super::Surface;
use super::sphere::sphere;
use crate::random::{Purpose, Stream};
use nearmiss_formats::SceneError;

const WAVES: usize = 24;

#[derive(Debug)]
pub(super) struct Blob {
    roughness: f64,
    lumps: f64,
}

impl Blob {
    pub(super) fn new(params: &mut Params) -> Self {
        Self {
            roughness: params.number(
                "roughness",
                0.3,
                0.0..=0.9,
                "Greatest change of the radius, as a fraction of it",
            ),
            lumps: params.number(
                "lumps",
                6.0,
                1.0..=100.0,
                "About how many lumps lie around the equator",
            ),
        }
    }
}

impl Surface for Blob {
    fn mesh(&self, triangles: usize, seed: u64) -> Result<Mesh, SceneError> {
        let mut stream = Stream::new(seed, Purpose::Blob, 0);
        let mut wave = || {
            (stream.direction() * (self.lumps * (0.5 + stream.fraction())), TAU * stream.fraction())
        };
        let waves: [(Vec3, f64); WAVES] = std::array::from_fn(|_| wave());
        let mean_radius = 0.5 / (1.0 + self.roughness / 2.0);
        let mut rings = sphere(1.0, triangles);
        rings.vertices_mut().par_iter_mut().for_each(|point| {
            let sum: f64 =
                waves.iter().map(|(wave, phase)| libm::sin(wave.dot(point) + phase)).sum();
            // The sum has a variance of WAVES / 2. This squeezes it smoothly into (−1, 1).
            let height = sum / (WAVES as f64 + sum * sum).sqrt();
            *point *= mean_radius * (1.0 + self.roughness * height);
        });
        rings.into_mesh()
    }
}
