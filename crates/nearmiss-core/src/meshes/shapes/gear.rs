//! A spur gear around the z axis, of diameter 1: a machine part with sharp edges and narrow
//! notches.
//!
//! The flanks are straight and the bore is a polygon, so the solid is the same at every count.

use std::f64::consts::TAU;

use crate::Params;
use nearmiss_geometry::{Mesh, Vec3};

use super::Surface;
use super::refine::Polyhedron;
use nearmiss_formats::SceneError;

const TIP_RADIUS: f64 = 0.5;

#[derive(Debug)]
pub(super) struct Gear {
    teeth: u32,
    tooth_depth: f64,
    thickness: f64,
    bore_radius: f64,
}

impl Gear {
    pub(super) fn new(params: &mut Params) -> Self {
        Self {
            teeth: params.integer("teeth", 12, 3..=500, "How many teeth"),
            tooth_depth: params.number(
                "tooth_depth",
                0.12,
                0.005..=0.2,
                "Height of a tooth above its root",
            ),
            thickness: params.number("thickness", 0.2, 0.005..=1.0, "Extent along the axis"),
            bore_radius: params.number("bore_radius", 0.15, 0.01..=0.28, "Radius of the hole"),
        }
    }

    /// Six points a tooth, each as a lower and an upper vertex: the corners of the tooth in
    /// anticlockwise order, then the points of the bore beneath its two roots.
    fn vertices(&self) -> Vec<Vec3> {
        let (root, tip, bore) = (TIP_RADIUS - self.tooth_depth, TIP_RADIUS, self.bore_radius);
        let pitches =
            [(root, -0.28), (tip, -0.11), (tip, 0.11), (root, 0.28), (bore, -0.25), (bore, 0.25)];
        let column = |tooth: u32, (radius, pitch): (f64, f64)| {
            let (sin, cos) = libm::sincos(TAU * (f64::from(tooth) + pitch) / f64::from(self.teeth));
            [-0.5, 0.5].map(|side| Vec3::new(radius * cos, radius * sin, side * self.thickness))
        };
        (0..self.teeth)
            .flat_map(|tooth| pitches.into_iter().flat_map(move |point| column(tooth, point)))
            .collect()
    }
}

impl Surface for Gear {
    fn mesh(&self, triangles: usize, _seed: u64) -> Result<Mesh, SceneError> {
        let mut solid = Polyhedron::new(self.vertices());
        let (bottom, top, mut walls) = (0, 1, 2..);
        for tooth in 0..self.teeth {
            let lower_vertices =
                |tooth: u32| [0, 1, 2, 3, 4, 5].map(|point| 2 * (6 * (tooth % self.teeth) + point));
            let ([a, b, c, d, e, f], [next_a, .., next_e, _]) =
                (lower_vertices(tooth), lower_vertices(tooth + 1));
            for [p, q, r, s] in [[a, b, c, d], [e, a, d, f], [f, d, next_a, next_e]] {
                solid.add_quad(bottom, [s, r, q, p]);
                solid.add_quad(top, [p + 1, q + 1, r + 1, s + 1]);
            }
            for ((from, to), wall) in [(a, b), (b, c), (c, d), (d, next_a), (f, e), (next_e, f)]
                .into_iter()
                .zip(&mut walls)
            {
                solid.add_quad(wall, [from, to, to + 1, from + 1]);
            }
        }
        solid.refine(triangles)
    }
}
