//! A shape at a pose in the world.

use nearmiss_geometry::volume::Aabb;
use nearmiss_geometry::{Vec3, rounding_slack};

use crate::shape::Form;
use crate::{Convex, Mesh, Pose};

#[derive(Clone)]
enum Owned {
    Surface(Mesh),
    Solid(Mesh),
    Convex(Convex),
}

#[derive(Clone)]
pub(super) struct Placed {
    shape: Owned,
    /// Its box in its own frame.
    own: Aabb,
    pub(super) pose: Pose,
    /// Its box in the world's.
    pub(super) bounds: Aabb,
}

impl Placed {
    /// Unless it `is_hollow`, a mesh is a solid if it is nearly closed.
    pub(super) fn new(form: Form, pose: &Pose, is_hollow: bool) -> Self {
        let shape = match form.mesh() {
            Ok(mesh) if !is_hollow && mesh.trees().is_nearly_closed() => Owned::Solid(mesh.clone()),
            Ok(mesh) => Owned::Surface(mesh.clone()),
            Err(convex) => Owned::Convex(convex.clone()),
        };
        let mut placed = Self { shape, own: form.bounds(), pose: *pose, bounds: Aabb::EMPTY };
        placed.move_to(pose);
        placed
    }

    pub(super) fn move_to(&mut self, pose: &Pose) {
        let centre = pose.0.apply(&self.own.centre());
        let slack = 16.0 * rounding_slack(self.own.reach() + pose.0.translation().abs().sum());
        let half: Vec3 = (pose.0.rotation().abs() * self.own.size() / 2.0).add_scalar(slack);
        (self.pose, self.bounds) = (*pose, Aabb { min: centre - half, max: centre + half });
    }

    pub(super) fn form(&self) -> Form<'_> {
        match &self.shape {
            Owned::Surface(mesh) => Form::Surface(mesh),
            Owned::Solid(mesh) => Form::Solid(mesh),
            Owned::Convex(convex) => Form::Convex(convex),
        }
    }
}
