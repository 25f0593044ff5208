//! A shape at a pose in the world.

use nearmiss_geometry::volume::Aabb;
use nearmiss_geometry::{Vec3, rounding_slack};

use super::tree::gap;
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
    /// That of a ball around it, about the centre of that box.
    radius: f64,
    pub(super) pose: Pose,
    /// Its box in the world's.
    pub(super) bounds: Aabb,
    /// The centre of that, and the radius with room for rounding.
    ball: (Vec3, f64),
}

impl Placed {
    /// Unless it `is_hollow`, a mesh is a solid if it is nearly closed.
    pub(super) fn new(form: Form, pose: &Pose, is_hollow: bool) -> Self {
        let shape = match form.mesh() {
            Ok(mesh) if !is_hollow && mesh.trees().is_nearly_closed() => Owned::Solid(mesh.clone()),
            Ok(mesh) => Owned::Surface(mesh.clone()),
            Err(convex) => Owned::Convex(convex.clone()),
        };
        let own = form.bounds();
        let radius = form.mesh().map_or(own.size().norm() / 2.0, Mesh::radius);
        let mut placed =
            Self { shape, own, radius, pose: *pose, bounds: Aabb::EMPTY, ball: Default::default() };
        placed.move_to(pose);
        placed
    }

    pub(super) fn move_to(&mut self, pose: &Pose) {
        let centre = pose.0.apply(&self.own.centre());
        let slack = 16.0 * rounding_slack(self.own.reach() + pose.0.translation().abs().sum());
        let half =
            (pose.0.rotation().abs() * self.own.size() / 2.0).map(|it| it.min(self.radius) + slack);
        (self.pose, self.ball) = (*pose, (centre, self.radius + slack));
        self.bounds = Aabb { min: centre - half, max: centre + half };
    }

    /// Whether their boxes and their balls are both within a margin.
    #[inline]
    pub(super) fn may_be_within(&self, other: &Self, margin: f64) -> bool {
        let apart = (self.ball.0 - other.ball.0).norm() - (self.ball.1 + other.ball.1);
        apart.max(gap(&self.bounds, &other.bounds)) <= margin * (1.0 + 8.0 * f64::EPSILON)
    }

    /// Equal for objects that share a mesh.
    pub(super) fn mesh_address(&self) -> usize {
        self.form().mesh().map_or(0, |mesh| std::ptr::from_ref(mesh.trees()).addr())
    }

    pub(super) fn form(&self) -> Form<'_> {
        match &self.shape {
            Owned::Surface(mesh) => Form::Surface(mesh),
            Owned::Solid(mesh) => Form::Solid(mesh),
            Owned::Convex(convex) => Form::Convex(convex),
        }
    }
}
