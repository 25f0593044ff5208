//! Procedural shapes at any triangle count.
//!
//! Curved shapes are [`rings`] of vertices that lie on a fixed surface. Flat-faced ones are a fixed
//! polyhedron, cut finer by [`refine`]. Either way the count changes the mesh and not the shape,
//! and can be met to within a triangle or two.

mod blob;
mod cuboid;
mod gear;
mod knot;
mod refine;
pub(crate) mod rings;
mod shell;
mod soup;
pub(crate) mod sphere;
mod torus;

use std::fmt::Debug;
use std::sync::Arc;

use crate::Params;
use nearmiss_geometry::Mesh;

use nearmiss_formats::SceneError;

/// A shape with its own parameters chosen.
trait Surface: Debug + Send + Sync {
    fn mesh(&self, triangles: usize, seed: u64) -> Result<Mesh, SceneError>;
}

type Constructor = fn(&mut Params) -> Arc<dyn Surface>;

const SHAPES: [(&str, Constructor); 8] = [
    ("sphere", |_| Arc::new(sphere::Sphere)),
    ("box", |params| Arc::new(cuboid::Cuboid::new(params))),
    ("torus", |params| Arc::new(torus::Torus::new(params))),
    ("torus-knot", |params| Arc::new(knot::Knot::new(params))),
    ("gear", |params| Arc::new(gear::Gear::new(params))),
    ("thin-shell", |params| Arc::new(shell::Shell::new(params))),
    ("blob", |params| Arc::new(blob::Blob::new(params))),
    ("soup", |params| Arc::new(soup::Soup::new(params))),
];

/// The names that [`Shape::new`] knows.
pub fn shape_names() -> impl Iterator<Item = &'static str> {
    SHAPES.iter().map(|(name, _)| *name)
}

/// A procedural shape around the origin, about 1 across.
#[derive(Debug, Clone)]
pub struct Shape {
    surface: Arc<dyn Surface>,
    triangles: u32,
}

impl Shape {
    /// Declares and reads the parameters of the named shape. `None` if there is no such shape.
    pub fn new(name: &str, params: &mut Params) -> Option<Self> {
        let (_, construct) = SHAPES.iter().find(|(known, _)| *known == name)?;
        let triangles =
            params.integer("triangles", 2000, 1..=50_000_000, "How many triangles to make");
        Some(Self { surface: construct(params), triangles })
    }

    /// About how many triangles there will be.
    pub fn triangles(&self) -> usize {
        self.triangles as usize
    }

    pub(crate) fn with_triangles(self, triangles: u32) -> Self {
        Self { triangles, ..self }
    }

    /// Makes the mesh. Only `blob` and `soup` depend on the seed.
    pub fn mesh(&self, seed: u64) -> Result<Mesh, SceneError> {
        self.surface.mesh(self.triangles as usize, seed)
    }
}
