//! A rigid body: a mesh or a primitive.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Rounded;
use crate::volume::Obb;
use crate::{Mesh, MeshError, Triangle};

/// A shape with a test of its own.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Primitive {
    /// A sphere, a capsule or a lozenge.
    Rounded(Rounded),
    /// A box.
    Box(Obb),
    /// A triangle.
    Triangle(Triangle),
}

/// The points within a radius of some triangles. For a mesh that radius is zero.
///
/// Every primitive has this form too, so a method for meshes needs no case for each. A box is then
/// its six faces, and does not touch what lies wholly inside it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Body {
    core: Arc<Mesh>,
    primitive: Option<Primitive>,
}

impl Body {
    /// The surface of a mesh.
    pub fn mesh(mesh: impl Into<Arc<Mesh>>) -> Self {
        Self { core: mesh.into(), primitive: None }
    }

    /// A primitive. It fails for coordinates that no mesh may have.
    pub fn of(primitive: Primitive) -> Result<Self, MeshError> {
        let core = match &primitive {
            Primitive::Rounded(shape) => Mesh::from_triangles(&shape.faces().collect::<Vec<_>>()),
            Primitive::Triangle(corners) => Mesh::from_triangles(&[*corners]),
            Primitive::Box(shape) => {
                let halves = Obb::FACES.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]);
                Mesh::new(shape.corners().into(), halves.collect())
            }
        };
        Ok(Self { core: Arc::new(core?), primitive: Some(primitive) })
    }

    /// The triangles. Those of a sphere or a capsule have no area.
    pub fn core(&self) -> &Arc<Mesh> {
        &self.core
    }

    /// How far the surface is from the core.
    pub fn radius(&self) -> f64 {
        if let Some(Primitive::Rounded(shape)) = &self.primitive { shape.radius() } else { 0.0 }
    }

    /// The primitive, unless the body is a mesh.
    pub fn primitive(&self) -> Option<&Primitive> {
        self.primitive.as_ref()
    }

    /// The diagonal of its axis-aligned box.
    pub fn diagonal(&self) -> f64 {
        self.core.bounds().grown(self.radius()).size().norm()
    }

    /// An upper bound on the distance of its points from the origin.
    pub fn reach(&self) -> f64 {
        self.core.reach() + self.radius()
    }
}
