//! A tube along the (p, q) torus knot: long, thin and far from convex.

use std::f64::consts::TAU;

use crate::Params;
use nearmiss_geometry::volume::Aabb;
use nearmiss_geometry::{Mesh, Vec3};

use super::Surface;
use super::rings::{Rings, apportion, ring_spacing};
use nearmiss_formats::SceneError;

/// The chords that measure the curve. They only space the rings, which lie on the true curve.
const CHORDS: usize = 4096;

#[derive(Debug)]
pub(super) struct Knot {
    p: u32,
    q: u32,
    tube_radius: f64,
}

impl Knot {
    pub(super) fn new(params: &mut Params) -> Self {
        Self {
            p: params.integer("p", 2, 1..=20, "Turns around the axis"),
            q: params.integer(
                "q",
                3,
                1..=20,
                "Turns through the hole; it must share no factor with p",
            ),
            tube_radius: params.number("tube_radius", 0.06, 0.002..=0.12, "Radius of the tube"),
        }
    }

    /// The point at a fraction of the curve's period, and two unit vectors across the curve there.
    ///
    /// One is the normal of the torus that carries the knot. Unlike a Frenet frame it never flips,
    /// and unlike a transported frame it comes back to where it started.
    fn frame(&self, fraction: f64) -> [Vec3; 3] {
        let (p, q) = (f64::from(self.p), f64::from(self.q));
        let ((sin_p, cos_p), (sin_q, cos_q)) =
            (libm::sincos(TAU * p * fraction), libm::sincos(TAU * q * fraction));
        let (outward, around) = (Vec3::new(cos_p, sin_p, 0.0), Vec3::new(-sin_p, cos_p, 0.0));
        let normal = outward * cos_q + Vec3::z() * sin_q;
        let tangent = around * (p * (2.0 + cos_q)) + (Vec3::z() * cos_q - outward * sin_q) * q;
        [
            (outward * 2.0 + normal) * ((0.5 - self.tube_radius) / 3.0),
            normal,
            tangent.normalize().cross(&normal),
        ]
    }

    /// The length of the curve up to each end of a chord, and the centre of the curve's box.
    fn measure(&self) -> (Vec<f64>, Vec3) {
        let point = |chord: usize| self.frame(chord as f64 / CHORDS as f64)[0];
        let mut lengths = vec![0.0];
        (0..CHORDS).for_each(|chord| {
            lengths.push(lengths[chord] + (point(chord + 1) - point(chord)).norm())
        });
        (lengths, Aabb::around((0..CHORDS).map(point)).centre())
    }
}

impl Surface for Knot {
    fn mesh(&self, triangles: usize, _seed: u64) -> Result<Mesh, SceneError> {
        let Self { p, q, tube_radius } = *self;
        if let Some(factor) = (2..=p).rev().find(|factor| p % factor == 0 && q % factor == 0) {
            return Err(SceneError::new(format!(
                "a torus knot with p = {p} and q = {q} retraces itself {factor} times; give them \
                 no common factor"
            )));
        }
        let (lengths, middle) = self.measure();
        let fewest_rings = 8 * p.max(q) as usize;
        let vertices = (triangles / 2).max(3 * fewest_rings);
        let spacing = ring_spacing(lengths[CHORDS] * TAU * tube_radius, vertices);
        // An even count lets the stagger alternate all the way round.
        let count =
            ((lengths[CHORDS] / spacing).round() as usize).clamp(fewest_rings, vertices / 3) / 2
                * 2;
        let mut rings = Rings::default();
        for (ring, size) in apportion(vertices, &vec![1.0; count]).into_iter().enumerate() {
            let along = lengths[CHORDS] * ring as f64 / count as f64;
            let chord = lengths.partition_point(|&length| length <= along) - 1;
            let within = (along - lengths[chord]) / (lengths[chord + 1] - lengths[chord]);
            let [centre, u, v] = self.frame((chord as f64 + within) / CHORDS as f64);
            rings.add(size, ring % 2 == 1, |cos, sin| {
                centre - middle + (u * cos + v * sin) * tube_radius
            });
        }
        rings.close_loop();
        rings.into_mesh()
    }
}
