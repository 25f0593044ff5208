//! A sphere of diameter 1: convex, and alike from every side.

use std::f64::consts::PI;

use nearmiss_geometry::Mesh;

use super::Surface;
use super::rings::{Rings, apportion, ring_spacing};
use nearmiss_formats::SceneError;

#[derive(Debug)]
pub(super) struct Sphere;

impl Surface for Sphere {
    fn mesh(&self, triangles: usize, _seed: u64) -> Result<Mesh, SceneError> {
        sphere(0.5, triangles).into_mesh()
    }
}

pub(crate) fn sphere(radius: f64, triangles: usize) -> Rings {
    let vertices = triangles.max(8) / 2 + 2;
    let bands = (PI / ring_spacing(4.0 * PI, vertices)).round() as usize;
    let latitudes: Vec<_> =
        (1..bands).map(|ring| libm::sincos(PI * ring as f64 / bands as f64)).collect();
    let lengths: Vec<_> = latitudes.iter().map(|(sin, _)| *sin).collect();
    let mut rings = Rings::default();
    rings.add_circle(1, false, 0.0, -radius);
    for (ring, (size, (sin, cos))) in
        apportion(vertices - 2, &lengths).into_iter().zip(latitudes).enumerate()
    {
        rings.add_circle(size, ring % 2 == 1, radius * sin, -radius * cos);
    }
    rings.add_circle(1, false, 0.0, radius);
    rings
}
