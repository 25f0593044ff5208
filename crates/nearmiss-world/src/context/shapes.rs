//! The distinct shapes of a context, each with what is derived from it once.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::ops::Index;
use std::sync::Arc;

use crate::scene::Shape;
use nearmiss_core::Unsupported;
use nearmiss_geometry::volume::Aabb;
use nearmiss_geometry::{Mesh, MeshError, Pose, Vec3};

use crate::narrow::Side;
use crate::shape::{ball, bounds, surface};

pub(super) struct Stored {
    pub(super) shape: Shape,
    pub(super) bounds: Aabb,
    /// Zero for a shape that never changes, and that parts may share. Otherwise how often it has.
    pub(super) frame: u64,
    ball: OnceCell<(Vec3, f64)>,
    surface: OnceCell<Result<Arc<Mesh>, MeshError>>,
}

impl Stored {
    fn new(shape: Shape, frame: u64) -> Self {
        Self {
            bounds: bounds(&shape),
            shape,
            frame,
            ball: OnceCell::new(),
            surface: OnceCell::new(),
        }
    }

    /// The sphere around it, at a pose.
    pub(super) fn ball(&self, pose: &Pose) -> (Vec3, f64) {
        let (centre, radius) = self.ball.get_or_init(|| match &self.shape {
            // The smallest sphere takes too long to find for every frame.
            Shape::Mesh(mesh) if self.frame > 0 => {
                let (centre, inside) = (self.bounds.centre(), |vertex: &&Vec3| {
                    self.bounds.overlaps(&Aabb::around([**vertex]))
                });
                (
                    centre,
                    mesh.vertices()
                        .iter()
                        .filter(inside)
                        .map(|it| (it - centre).norm_squared())
                        .fold(0.0, f64::max)
                        .sqrt(),
                )
            }
            shape => ball(shape),
        });
        (pose.apply(centre), *radius)
    }
}

#[derive(Default)]
pub(super) struct Shapes {
    stored: Vec<Stored>,
    /// By their numbers, or the address of what they share.
    known: HashMap<[u64; 4], usize>,
}

impl Shapes {
    pub(super) fn intern(&mut self, shape: Shape) -> usize {
        let key = match &shape {
            Shape::Sphere(radius) => [0, radius.to_bits(), 0, 0],
            Shape::Circle(radius) => [1, radius.to_bits(), 0, 0],
            Shape::Capsule { length, radius } => [2, length.to_bits(), radius.to_bits(), 0],
            Shape::Box(sides) => [3, sides.x.to_bits(), sides.y.to_bits(), sides.z.to_bits()],
            Shape::Mesh(mesh) => [4, Arc::as_ptr(mesh).addr() as u64, 0, 0],
            Shape::Polygon(corners) => [5, corners.as_ptr().addr() as u64, 0, 0],
        };
        *self.known.entry(key).or_insert_with(|| {
            self.stored.push(Stored::new(shape, 0));
            self.stored.len() - 1
        })
    }

    /// Replaces the shape at `index`, or if that may be shared, points `index` at a new one. Tells
    /// whether what was built for it can be updated.
    pub(super) fn change(&mut self, index: &mut usize, shape: Shape) -> bool {
        let old = &self.stored[*index];
        if old.frame == 0 {
            *index = self.stored.len();
            self.stored.push(Stored::new(shape, 1));
            return true;
        }
        let is_alike = match (&old.shape, &shape) {
            (Shape::Mesh(old), Shape::Mesh(new)) => {
                old.indices() == new.indices() && old.vertices().len() == new.vertices().len()
            }
            (old, new) => old.is_flat() && new.is_flat(),
        };
        self.stored[*index] = Stored::new(shape, old.frame + 1);
        is_alike
    }

    pub(super) fn side<'a>(
        &'a self,
        index: usize,
        pose: &'a Pose,
    ) -> Result<Side<'a>, Unsupported> {
        let stored = &self.stored[index];
        match stored.surface.get_or_init(|| surface(&stored.shape)) {
            Ok(mesh) => Ok(Side { shape: index, mesh, frame: stored.frame, pose }),
            Err(error) => {
                Err(Unsupported::because(format!("a primitive cannot meet a mesh: {error}")))
            }
        }
    }
}

impl Index<usize> for Shapes {
    type Output = Stored;

    fn index(&self, index: usize) -> &Stored {
        &self.stored[index]
    }
}
