//! Two shapes of any kind at a pose: which kernel answers.

use nearmiss_geometry::volume::Aabb;
use nearmiss_geometry::{NoProbe, Pose};

use crate::workspaces::Workspaces;
use crate::{Convex, Mesh, Witness};

/// A [`Mesh`] or a [`Convex`].
///
/// ```
/// # use nearmiss_collide::*;
/// let ball = Convex::sphere(1.0)?;
/// let shapes: [&dyn Shape; 2] = [&ball, &ball.to_mesh()?];
/// assert!(intersect(shapes[0], shapes[1], &Pose::IDENTITY));
/// # Ok::<(), Error>(())
/// ```
pub trait Shape: Send + Sync {
    #[doc(hidden)]
    fn form(&self) -> Form<'_>;
}

#[derive(Clone, Copy)]
pub enum Form<'a> {
    Surface(&'a Mesh),
    /// A mesh with all that it encloses.
    Solid(&'a Mesh),
    Convex(&'a Convex),
}

impl Shape for Mesh {
    #[inline]
    fn form(&self) -> Form<'_> {
        Form::Surface(self)
    }
}

impl Shape for Convex {
    #[inline]
    fn form(&self) -> Form<'_> {
        Form::Convex(self)
    }
}

impl<'a> Form<'a> {
    /// The mesh, or else the convex shape.
    #[inline]
    pub(crate) fn mesh(self) -> Result<&'a Mesh, &'a Convex> {
        match self {
            Self::Surface(mesh) | Self::Solid(mesh) => Ok(mesh),
            Self::Convex(convex) => Err(convex),
        }
    }

    pub(crate) fn bounds(self) -> Aabb {
        self.mesh().map_or_else(|it| it.0.geometry.bounds(), |mesh| *mesh.geometry().bounds())
    }

    /// Whether it is a solid mesh that holds a piece of a shape which does not touch its triangles.
    fn swallows(self, inner: Form, pose: impl FnOnce() -> Pose) -> bool {
        let Self::Solid(outer) = self else { return false };
        match inner.mesh() {
            Ok(mesh) => outer.swallows(mesh, &pose()),
            Err(convex) => outer.holds(&pose().apply(&convex.0.shape.centre)),
        }
    }
}

fn are_nested([a, b]: [Form; 2], pose: &Pose) -> bool {
    a.swallows(b, || *pose) || b.swallows(a, || pose.inverse())
}

impl Workspaces {
    /// Whether their distance is at most a margin.
    pub(crate) fn within(&mut self, forms: [Form; 2], pose: &Pose, margin: f64) -> bool {
        let probe = &mut NoProbe;
        let are_near = match forms.map(Form::mesh) {
            [Ok(a), Ok(b)] => self.meshes.within([a.trees(), b.trees()], pose, margin, probe),
            [Err(a), Err(b)] => self.convex.within([&a.0.shape, &b.0.shape], pose, margin, probe),
            [Err(a), Ok(b)] => self.among_triangles(a, b, pose, [margin; 2]).0 <= margin,
            [Ok(a), Err(b)] => self.among_triangles(b, a, &pose.inverse(), [margin; 2]).0 <= margin,
        };
        are_near || are_nested(forms, pose)
    }

    /// Their distance, which has no points if it is 0.
    pub(crate) fn nearest(&mut self, forms: [Form; 2], pose: &Pose) -> Witness {
        let probe = &mut NoProbe;
        let witness = match forms.map(Form::mesh) {
            [Ok(a), Ok(b)] => {
                let found = self.meshes.distance([a.trees(), b.trees()], pose, probe);
                Witness::between(found.distance, found.on_a, found.on_b)
            }
            [Err(a), Err(b)] => Witness::of_separation(self.convex.separation(
                [&a.0.shape, &b.0.shape],
                pose,
                probe,
            )),
            [Err(a), Ok(b)] => self.nearest_triangle(a, b, pose),
            [Ok(a), Err(b)] => self.nearest_triangle(b, a, &pose.inverse()).swapped().posed(pose),
        };
        if witness.distance <= 0.0 || are_nested(forms, pose) { Witness::TOUCHING } else { witness }
    }

    fn among_triangles(
        &mut self,
        a: &Convex,
        b: &Mesh,
        pose: &Pose,
        wanted: [f64; 2],
    ) -> (f64, u32) {
        self.bodies.triangles((&a.0.shape, a.bound()), b.trees(), pose, wanted, &mut NoProbe)
    }

    fn nearest_triangle(&mut self, a: &Convex, b: &Mesh, pose: &Pose) -> Witness {
        let (distance, id) = self.among_triangles(a, b, pose, [0.0, f64::INFINITY]);
        let corners = pose.apply_triangle(&b.geometry().triangle(id));
        Witness { distance, ..Witness::of_separation(self.bodies.witness(&a.0.shape, corners)) }
    }
}
