//! Unconnected equilateral triangles, placed and turned at random in a cube of side 1.
//!
//! A soup has no surface to keep, so it keeps its crowding: triangles shrink with their spacing,
//! and a larger count adds to the same centres and orientations.

use crate::Params;
use nearmiss_geometry::{Mesh, Pose, Vec3};

use super::Surface;
use crate::random::{Purpose, Stream};
use nearmiss_formats::SceneError;

#[derive(Debug)]
pub(super) struct Soup {
    size: f64,
}

impl Soup {
    pub(super) fn new(params: &mut Params) -> Self {
        Self {
            size: params.number(
                "size",
                1.0,
                0.01..=100.0,
                "Side of a triangle, in mean spacings of the triangles",
            ),
        }
    }
}

impl Surface for Soup {
    fn mesh(&self, triangles: usize, seed: u64) -> Result<Mesh, SceneError> {
        let side = self.size / libm::cbrt(triangles as f64);
        let inradius = side / 12.0_f64.sqrt();
        let corners = [(2.0 * inradius, 0.0), (-inradius, side / 2.0), (-inradius, -side / 2.0)];
        let triangle = corners.map(|(x, y)| Vec3::new(x, y, 0.0));
        let mut stream = Stream::new(seed, Purpose::Soup, 0);
        let mut vertices = Vec::with_capacity(3 * triangles);
        for _ in 0..triangles {
            vertices.extend(
                Pose::new(stream.in_cube(), stream.quaternion())?.apply_triangle(&triangle),
            );
        }
        Ok(Mesh::new(
            vertices,
            (0..triangles as u32).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect(),
        )?)
    }
}
