//! An axis-aligned box: flat faces, and many coplanar triangles.

use crate::Params;
use nearmiss_geometry::{Mesh, Vec3};

use super::Surface;
use super::refine::Polyhedron;
use nearmiss_formats::SceneError;

/// Bits 0, 1 and 2 of a corner's number are set on the positive side of x, y and z.
const FACES: [[u32; 4]; 6] =
    [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];

#[derive(Debug)]
pub(super) struct Cuboid {
    size: Vec3,
}

impl Cuboid {
    pub(super) fn new(params: &mut Params) -> Self {
        let width = params.number("width", 1.0, 0.001..=1.0, "Side along y; the side along x is 1");
        let height =
            params.number("height", 1.0, 0.001..=1.0, "Side along z; the side along x is 1");
        Self { size: Vec3::new(1.0, width, height) }
    }
}

impl Surface for Cuboid {
    fn mesh(&self, triangles: usize, _seed: u64) -> Result<Mesh, SceneError> {
        let corner = |bits: u32| {
            Vec3::from_fn(|axis, _| (f64::from(bits >> axis & 1) - 0.5) * self.size[axis])
        };
        let mut solid = Polyhedron::new((0..8).map(corner).collect());
        (0..).zip(FACES).for_each(|(face, corners)| solid.add_quad(face, corners));
        solid.refine(triangles)
    }
}
