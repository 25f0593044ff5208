//! A rod closed into a loop, whose ends are twisted against each other like those of a rubber band.
//!
//! Its two strands wind round each other and draw together, until in the middle they pass through.

use std::f64::consts::{PI, TAU};

use crate::Params;
use nearmiss_geometry::Vec3;

use super::{Motion, MovingSurface};
use crate::meshes::shapes::rings::{Rings, apportion, ring_spacing};
use nearmiss_formats::SceneError;

const TUBE_RADIUS: f64 = 0.03;
/// The half axes, along x and y, of the ellipse that the rod starts as.
const HALF_LENGTH: f64 = 0.5 - TUBE_RADIUS;
const HALF_WIDTH: f64 = 0.22;
/// About the length of that ellipse. It only spaces the rings.
const LENGTH: f64 = 2.24;
/// How far the strands have drawn in by the end. At 1 their centre lines meet.
const LAST_PINCH: f64 = 1.1;
const FEWEST_RINGS: usize = 32;

#[derive(Debug)]
pub(super) struct Rod {
    turns: f64,
}

impl Rod {
    pub(super) fn new(params: &mut Params) -> Self {
        Self {
            turns: params.number(
                "turns",
                2.0,
                0.0..=8.0,
                "Full turns of one end against the other",
            ),
        }
    }

    /// The centre line at an angle round the loop, and the normal of the twisted plane that holds
    /// it there.
    fn centre(&self, angle: f64, progress: f64) -> [Vec3; 2] {
        let (side, along) = libm::sincos(angle);
        // Twist and pinch both fade towards the ends, which stay open loops.
        let squared = along * along;
        let (sin, cos) = libm::sincos(PI * self.turns * progress * along * (3.0 - squared) / 2.0);
        let width = HALF_WIDTH * side * (1.0 - LAST_PINCH * progress * (1.0 - squared * squared));
        [Vec3::new(HALF_LENGTH * along, width * cos, width * sin), Vec3::new(0.0, -sin, cos)]
    }

    /// A point of the surface, from its angle round the loop, and its cosine and sine round the
    /// tube.
    fn point(&self, place: &Vec3, time: f64) -> Vec3 {
        const NEARBY: f64 = 1e-5;
        let progress = time * time * (3.0 - 2.0 * time);
        let [centre, normal] = self.centre(place.x, progress);
        let tangent = (self.centre(place.x + NEARBY, progress)[0] - centre).normalize();
        // The tangent has a part along the normal only where it also has one along x, so this is
        // never zero.
        let outward = tangent.cross(&normal).normalize();
        centre + (outward * place.y + tangent.cross(&outward) * place.z) * TUBE_RADIUS
    }
}

impl MovingSurface for Rod {
    fn sample(
        &self,
        triangles: usize,
        _seed: u64,
    ) -> Result<(Vec<[u32; 3]>, Motion<'_>), SceneError> {
        let vertices = (triangles / 2).max(3 * FEWEST_RINGS);
        let spacing = ring_spacing(LENGTH * TAU * TUBE_RADIUS, vertices);
        // An even count lets the stagger alternate all the way round.
        let count = ((LENGTH / spacing).round() as usize).clamp(FEWEST_RINGS, vertices / 3) / 2 * 2;
        let mut rings = Rings::default();
        for (ring, size) in apportion(vertices, &vec![1.0; count]).into_iter().enumerate() {
            rings.add(size, ring % 2 == 1, |cos, sin| {
                Vec3::new(TAU * ring as f64 / count as f64, cos, sin)
            });
        }
        rings.close_loop();
        let places = rings.into_mesh()?;
        let indices = places.indices().to_vec();
        Ok((
            indices,
            Box::new(move |time| {
                places.vertices().iter().map(|place| self.point(place, time)).collect()
            }),
        ))
    }
}
