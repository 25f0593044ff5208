//! A torus around the z axis, of outer diameter 1.

use std::f64::consts::TAU;

use crate::Params;
use nearmiss_geometry::Mesh;

use super::Surface;
use super::rings::{Rings, apportion, ring_spacing};
use nearmiss_formats::SceneError;

#[derive(Debug)]
pub(super) struct Torus {
    tube_radius: f64,
}

impl Torus {
    pub(super) fn new(params: &mut Params) -> Self {
        Self { tube_radius: params.number("tube_radius", 0.15, 0.005..=0.24, "Radius of the tube") }
    }
}

impl Surface for Torus {
    fn mesh(&self, triangles: usize, _seed: u64) -> Result<Mesh, SceneError> {
        let (tube, major) = (self.tube_radius, 0.5 - self.tube_radius);
        let vertices = triangles.max(48) / 2;
        let spacing = ring_spacing(TAU * major * TAU * tube, vertices);
        // An even count lets the stagger alternate all the way round.
        let count = (2 * (TAU * tube / spacing / 2.0).round() as usize).max(4);
        let section = (0..count).map(|ring| libm::sincos(TAU * ring as f64 / count as f64));
        let (radii, heights): (Vec<_>, Vec<_>) =
            section.map(|(sin, cos)| (major + tube * cos, tube * sin)).unzip();
        let mut rings = Rings::default();
        for (ring, size) in apportion(vertices, &radii).into_iter().enumerate() {
            rings.add_circle(size, ring % 2 == 1, radii[ring], heights[ring]);
        }
        rings.close_loop();
        rings.into_mesh()
    }
}
