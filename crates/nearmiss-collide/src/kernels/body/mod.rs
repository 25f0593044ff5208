//! Queries on two shapes of any kind: primitives, hulls, meshes and point clouds.
//!
//! Each is a solid, so one that lies wholly inside the other touches it. A gap of under 10⁻¹⁰ of
//! the coordinates may count as none.

mod cloud;
mod differences;
mod surface;
mod workspace;

use fearless_simd::Level;
use nearmiss_geometry::robot::Shape;

use self::cloud::Cloud;
use self::surface::Surface;
pub use self::workspace::Workspace;
use crate::kernels::bound::Bound;
use crate::kernels::convex;

/// A shape that is ready to meet any other, from any thread.
pub struct Body {
    form: Form,
    pub(crate) bound: Bound,
    /// That of the bound.
    pub(crate) radius: f64,
    level: Level,
}

enum Form {
    Convex(convex::Shape),
    Mesh(Box<Surface>),
    Cloud(Box<Cloud>),
}

impl Body {
    /// Builds what its queries need, on the current rayon pool. A mesh with large holes, such as an
    /// open bin, is its triangles alone.
    pub fn new(shape: &Shape) -> Self {
        Self::build(shape, crate::kernels::Mesh::is_nearly_closed)
    }

    /// The same for a part of a robot, which is solid however large its mesh's holes are.
    pub fn of_link(shape: &Shape) -> Self {
        Self::build(shape, |_| true)
    }

    /// The same for one whose mesh is its triangles alone, even if it is closed.
    pub fn hollow(shape: &Shape) -> Self {
        Self::build(shape, |_| false)
    }

    fn build(shape: &Shape, is_solid: fn(&crate::kernels::Mesh) -> bool) -> Self {
        let (form, bound) = match shape {
            Shape::Convex(convex) => (Form::Convex(convex::Shape::new(convex)), Bound::of(convex)),
            Shape::Mesh(mesh) => {
                let (surface, bound) = Surface::new(mesh, is_solid);
                (Form::Mesh(surface.into()), bound)
            }
            Shape::Cloud { points, radius } => {
                (Form::Cloud(Cloud::new(points, *radius).into()), Bound::around(&shape.bounds()))
            }
        };
        Self { form, bound, radius: bound.radius(), level: Level::new() }
    }

    /// The heap bytes that it holds.
    pub fn memory_bytes(&self) -> usize {
        match &self.form {
            Form::Convex(shape) => shape.memory_bytes(),
            Form::Mesh(surface) => size_of::<Surface>() + surface.memory_bytes(),
            Form::Cloud(cloud) => size_of::<Cloud>() + cloud.memory_bytes(),
        }
    }

    /// A cloud has none.
    #[cfg_attr(optimised, inline(always))]
    fn hull(&self) -> Result<&convex::Shape, &Cloud> {
        match &self.form {
            Form::Convex(shape) => Ok(shape),
            Form::Mesh(surface) => Ok(&surface.hull),
            Form::Cloud(cloud) => Err(cloud),
        }
    }

    /// That of a mesh which is not its own hull.
    #[cfg_attr(optimised, inline(always))]
    fn surface(&self) -> Option<&Surface> {
        match &self.form {
            Form::Mesh(surface) => Some(&**surface).filter(|it| !it.is_convex()),
            Form::Convex(_) | Form::Cloud(_) => None,
        }
    }

    #[cfg_attr(optimised, inline(always))]
    fn slices(&self) -> &[convex::Shape] {
        self.surface().map_or(&[], |surface| &surface.slices)
    }

    /// Whether a test of its hull is all that there is to do.
    #[cfg_attr(optimised, inline(always))]
    pub(crate) fn is_convex(&self) -> bool {
        self.hull().is_ok() && self.surface().is_none()
    }
}
