//! A square cloth that falls onto the ball of diameter 1 at the origin, and drapes over it.
//!
//! It is simulated once, on a coarse grid. A mesh of any size is a smooth interpolation of that
//! grid.

mod drape;

use crate::Params;
use nearmiss_geometry::Vec3;

use self::drape::{Drape, PARTICLES};
use super::square::unit_square;
use super::{Motion, MovingSurface};
use crate::meshes::shapes::sphere::sphere;
use nearmiss_formats::SceneError;

#[derive(Debug)]
pub(super) struct Cloth {
    ball: bool,
}

impl Cloth {
    pub(super) fn new(params: &mut Params) -> Self {
        Self {
            ball: params.flag(
                "ball",
                false,
                "Whether the ball is part of the mesh, with a quarter of its triangles",
            ),
        }
    }
}

impl MovingSurface for Cloth {
    fn sample(
        &self,
        triangles: usize,
        seed: u64,
    ) -> Result<(Vec<[u32; 3]>, Motion<'_>), SceneError> {
        let ball = self.ball.then(|| sphere(0.5, triangles / 4).into_mesh()).transpose()?;
        let ball_indices = ball.as_ref().map_or(&[][..], |ball| ball.indices());
        let (points, mut indices) = unit_square(triangles.saturating_sub(ball_indices.len()));
        indices.extend(
            ball_indices.iter().map(|corners| corners.map(|vertex| vertex + points.len() as u32)),
        );
        let drape = Drape::simulate(seed);
        let motion = move |time| {
            let grid = drape.at(time);
            let ball = ball.as_ref().map_or(&[][..], |ball| ball.vertices());
            let cloth = points
                .iter()
                .map(|&[u, v]| spline(v, |row| spline(u, |column| grid[row * PARTICLES + column])));
            cloth.chain(ball.iter().copied()).collect()
        };
        Ok((indices, Box::new(motion)))
    }
}

/// The Catmull-Rom spline through a line of particles, at a `share` of the way along it.
fn spline(share: f64, particle: impl Fn(usize) -> Vec3) -> Vec3 {
    let position = share * (PARTICLES - 1) as f64;
    let cell = (position as usize).min(PARTICLES - 2);
    let (t, q, r) = (position - cell as f64, particle(cell), particle(cell + 1));
    // Past an edge the line is taken to run straight on.
    let p = if cell > 0 { particle(cell - 1) } else { q * 2.0 - r };
    let s = if cell + 2 < PARTICLES { particle(cell + 2) } else { r * 2.0 - q };
    q + ((r - p) + ((p * 2.0 - q * 5.0 + r * 4.0 - s) + ((q - r) * 3.0 + s - p) * t) * t)
        * (t / 2.0)
}
