//! A hemispherical bowl of diameter 1, open towards +z, with a thin wall.
//!
//! The inner face is the outer one scaled about the sphere's centre, triangle for triangle. So the
//! two never cross, even where the wall is far thinner than a triangle sags.

use std::f64::consts::{FRAC_PI_2, TAU};

use crate::Params;
use nearmiss_geometry::Mesh;

use super::Surface;
use super::rings::{Rings, apportion, ring_spacing};
use nearmiss_formats::SceneError;

const RADIUS: f64 = 0.5;
/// The height of the sphere's centre, which centres the bowl's box on the origin.
const RIM: f64 = RADIUS / 2.0;

#[derive(Debug)]
pub(super) struct Shell {
    thickness: f64,
}

impl Shell {
    pub(super) fn new(params: &mut Params) -> Self {
        Self { thickness: params.number("thickness", 0.02, 1e-6..=0.25, "Thickness of the wall") }
    }
}

impl Surface for Shell {
    fn mesh(&self, triangles: usize, _seed: u64) -> Result<Mesh, SceneError> {
        let vertices = triangles.max(16) / 2 + 2;
        let spacing = ring_spacing(TAU * RADIUS * (2.0 * RADIUS + self.thickness), vertices);
        let bands = ((FRAC_PI_2 * RADIUS / spacing).round() as usize).max(1);
        let rim_bands = ((self.thickness / spacing).round() as usize).max(1);

        let latitudes: Vec<_> =
            (1..bands).map(|ring| libm::sincos(FRAC_PI_2 * ring as f64 / bands as f64)).collect();
        let lengths: Vec<_> = latitudes.iter().map(|(sin, _)| *sin).collect();
        // The rim has rim_bands + 1 rings of one size, and every other ring comes twice.
        let total_length = 2.0 * lengths.iter().sum::<f64>() + (rim_bands + 1) as f64;
        let rim_size = (((vertices - 2) as f64 / total_length).round() as usize).max(3);
        let sizes =
            apportion((vertices - 2).saturating_sub(rim_size * (rim_bands + 1)) / 2, &lengths);

        let mut rings = Rings::default();
        let add_latitude = |rings: &mut Rings, ring: usize, radius: f64| {
            let (sin, cos) = latitudes[ring];
            rings.add_circle(
                sizes[ring],
                (bands - ring).is_multiple_of(2),
                radius * sin,
                RIM - radius * cos,
            );
        };
        let inner = RADIUS - self.thickness;
        rings.add_circle(1, false, 0.0, RIM - RADIUS);
        (0..bands - 1).for_each(|ring| add_latitude(&mut rings, ring, RADIUS));
        for ring in 0..=rim_bands {
            rings.add_circle(
                rim_size,
                false,
                RADIUS - self.thickness * ring as f64 / rim_bands as f64,
                RIM,
            );
        }
        (0..bands - 1).rev().for_each(|ring| add_latitude(&mut rings, ring, inner));
        rings.add_circle(1, false, 0.0, RIM - inner);
        rings.into_mesh()
    }
}
