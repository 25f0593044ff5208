//! The geometry of a link or of an obstacle.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::convex::{Convex, ConvexError, Curved};

use crate::volume::{Aabb, Obb};
use crate::{Mesh, Pose, Vec3};

/// A solid, or a mesh that bounds none.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Shape {
    /// A primitive or a hull.
    Convex(Arc<Convex>),
    /// Its triangles as they are drawn, and all that they enclose once its holes are capped. An
    /// obstacle with large holes encloses nothing. A piece of another shape that touches none of
    /// them is inside if one point of it is.
    Mesh(Arc<Mesh>),
    /// A sphere around each point. There is at least one.
    Cloud {
        /// Their centres.
        points: Arc<[Vec3]>,
        /// Their radius.
        radius: f64,
    },
}

/// A shape at a pose.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Part {
    /// What it is.
    pub shape: Shape,
    /// In the frame of its link, or of the world.
    pub pose: Pose,
    /// Whether a closed mesh is its triangles alone. Only the library's obstacles can be.
    pub is_hollow: bool,
}

impl From<Convex> for Shape {
    fn from(convex: Convex) -> Self {
        Self::Convex(convex.into())
    }
}

impl Shape {
    /// A centred box with these sides.
    pub fn cuboid(size: Vec3) -> Result<Self, ConvexError> {
        Convex::cuboid(size).map(Self::from)
    }

    /// A curved primitive.
    pub fn curved(curved: Curved) -> Result<Self, ConvexError> {
        Convex::curved(curved).map(Self::from)
    }

    /// Its axis-aligned box.
    pub fn bounds(&self) -> Aabb {
        match self {
            Self::Convex(convex) => convex.bounds(),
            Self::Mesh(mesh) => *mesh.bounds(),
            Self::Cloud { points, radius } => Aabb::around(points.iter().copied()).grown(*radius),
        }
    }

    /// The triangles of a polytope or a mesh. `None` for a shape that is curved.
    pub fn surface(&self) -> Option<Arc<Mesh>> {
        match self {
            Self::Convex(convex) => {
                convex.polytope().ok().and_then(|_| convex.mesh()).map(Arc::new)
            }
            Self::Mesh(mesh) => Some(mesh.clone()),
            Self::Cloud { .. } => None,
        }
    }

    /// Those of a mesh or a polytope.
    pub fn triangle_count(&self) -> usize {
        match self {
            Self::Convex(convex) => convex.polytope().map_or(0, |it| it.triangles().len()),
            Self::Mesh(mesh) => mesh.triangle_count(),
            Self::Cloud { .. } => 0,
        }
    }
}

impl Part {
    /// A shape at a pose.
    pub fn new(shape: impl Into<Shape>, pose: Pose) -> Self {
        Self { shape: shape.into(), pose, is_hollow: false }
    }

    /// The same, carried by a pose.
    pub fn posed(&self, pose: &Pose) -> Self {
        Self { pose: pose.after(&self.pose), ..self.clone() }
    }

    /// An axis-aligned box around it, if its frame has this pose.
    pub fn bounds_at(&self, frame: &Pose) -> Aabb {
        let own = self.shape.bounds();
        let placed = frame.after(&self.pose).after(&Pose::IDENTITY.shifted(&own.centre()));
        Aabb::around(Obb::new(own.size() / 2.0, &placed).corners())
    }
}
