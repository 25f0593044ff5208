//! A convex solid.

use std::fmt;
use std::sync::{Arc, OnceLock};

use nearmiss_geometry::Vec3;
use nearmiss_geometry::convex::{self as geometry, ConvexError, Curved};

use crate::Mesh;
use crate::error::{self, Error, input};
use crate::kernels::{self, Bound};
use crate::mesh::lazily;

/// A convex solid that is ready for queries: a hull, or a primitive that is centred on the origin
/// with its axis along z. It may be flat, a segment or a point.
///
/// ```
/// # use nearmiss_collide::*;
/// let (brick, ball) = (Convex::cuboid([2.0, 1.0, 1.0])?, Convex::sphere(0.5)?);
/// assert_eq!(separation(&brick, &ball, &Pose::translation([1.25, 0.0, 0.0])?).distance, -0.25);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
pub struct Convex(pub(crate) Arc<Built>);

pub(crate) struct Built {
    pub(crate) geometry: Arc<geometry::Convex>,
    pub(crate) shape: kernels::convex::Shape,
    bound: OnceLock<Bound>,
    core: OnceLock<Option<(Mesh, f64)>>,
}

impl Convex {
    /// The convex hull of some points.
    ///
    /// ```
    /// # use nearmiss_collide::*;
    /// let (shape, point) = (Convex::hull([[0.0, 0.0, 1.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]])?, Convex::sphere(0.0)?);
    /// let gap = distance(&shape, &point, &Pose::translation([0.0, 0.0, 5.0])?).distance;
    /// assert!((gap - 4.0).abs() < 1e-6);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn hull(points: impl IntoIterator<Item: Into<[f64; 3]>>) -> Result<Self, Error> {
        Self::of(geometry::Convex::hull(error::points(points)?))
    }

    /// A box with these sides.
    ///
    /// ```
    /// # use nearmiss_collide::*;
    /// let (shape, point) = (Convex::cuboid([1.0, 2.0, 3.0])?, Convex::sphere(0.0)?);
    /// let gap = distance(&shape, &point, &Pose::translation([0.0, 0.0, 5.0])?).distance;
    /// assert!((gap - 3.5).abs() < 1e-6);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn cuboid(size: impl Into<[f64; 3]>) -> Result<Self, Error> {
        Self::of(geometry::Convex::cuboid(Vec3::from(size.into())))
    }

    /// A sphere.
    ///
    /// ```
    /// # use nearmiss_collide::*;
    /// let (shape, point) = (Convex::sphere(2.0)?, Convex::sphere(0.0)?);
    /// let gap = distance(&shape, &point, &Pose::translation([0.0, 0.0, 5.0])?).distance;
    /// assert!((gap - 3.0).abs() < 1e-6);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn sphere(radius: f64) -> Result<Self, Error> {
        Self::of(geometry::Convex::curved(Curved::Sphere(radius)))
    }

    /// An ellipsoid with these radii.
    ///
    /// ```
    /// # use nearmiss_collide::*;
    /// let (shape, point) = (Convex::ellipsoid([1.0, 2.0, 3.0])?, Convex::sphere(0.0)?);
    /// let gap = distance(&shape, &point, &Pose::translation([0.0, 0.0, 5.0])?).distance;
    /// assert!((gap - 2.0).abs() < 1e-6);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn ellipsoid(radii: impl Into<[f64; 3]>) -> Result<Self, Error> {
        Self::of(geometry::Convex::curved(Curved::Ellipsoid(Vec3::from(radii.into()))))
    }

    /// A capsule. Its length leaves out its caps.
    ///
    /// ```
    /// # use nearmiss_collide::*;
    /// let (shape, point) = (Convex::capsule(1.0, 4.0)?, Convex::sphere(0.0)?);
    /// let gap = distance(&shape, &point, &Pose::translation([0.0, 0.0, 5.0])?).distance;
    /// assert!((gap - 2.0).abs() < 1e-6);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn capsule(radius: f64, length: f64) -> Result<Self, Error> {
        Self::of(geometry::Convex::curved(Curved::Capsule { radius, length }))
    }

    /// A cylinder.
    ///
    /// ```
    /// # use nearmiss_collide::*;
    /// let (shape, point) = (Convex::cylinder(1.0, 4.0)?, Convex::sphere(0.0)?);
    /// let gap = distance(&shape, &point, &Pose::translation([0.0, 0.0, 5.0])?).distance;
    /// assert!((gap - 3.0).abs() < 1e-6);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn cylinder(radius: f64, length: f64) -> Result<Self, Error> {
        Self::of(geometry::Convex::curved(Curved::Cylinder { radius, length }))
    }

    /// A cone, whose apex is at z = `length` / 2.
    ///
    /// ```
    /// # use nearmiss_collide::*;
    /// let (shape, point) = (Convex::cone(1.0, 4.0)?, Convex::sphere(0.0)?);
    /// let gap = distance(&shape, &point, &Pose::translation([0.0, 0.0, 5.0])?).distance;
    /// assert!((gap - 3.0).abs() < 1e-6);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn cone(radius: f64, length: f64) -> Result<Self, Error> {
        Self::of(geometry::Convex::curved(Curved::Cone { radius, length }))
    }

    /// Its surface. That of a curved shape is a mesh of up to 512 vertices just inside it.
    ///
    /// ```
    /// # use nearmiss_collide::*;
    /// assert_eq!(Convex::cuboid([1.0; 3])?.to_mesh()?.triangles().len(), 12);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn to_mesh(&self) -> Result<Mesh, Error> {
        self.0.geometry.mesh().map(Mesh::of).ok_or_else(|| input(ConvexError::Range))
    }

    pub(crate) fn of(convex: Result<geometry::Convex, ConvexError>) -> Result<Self, Error> {
        let geometry = Arc::new(convex.map_err(input)?);
        let shape = kernels::convex::Shape::new(&geometry);
        Ok(Self(Arc::new(Built { geometry, shape, bound: OnceLock::new(), core: OnceLock::new() })))
    }

    pub(crate) fn bound(&self) -> &Bound {
        lazily(&self.0.bound, || Bound::of(&self.0.geometry))
    }

    /// Triangles, and how far around them its surface lies. Not every curved shape has such.
    pub(crate) fn core(&self) -> Option<(&Mesh, f64)> {
        let find = || match self.0.geometry.polytope() {
            Ok(_) => Some((self.to_mesh().ok()?, 0.0)),
            Err(curved) => {
                curved.core().and_then(|(core, radius)| Some((Mesh::of(core.mesh()?), radius)))
            }
        };
        lazily(&self.0.core, find).as_ref().map(|(mesh, radius)| (mesh, *radius))
    }
}

impl fmt::Debug for Convex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &*self.0.geometry {
            geometry::Convex::Hull(hull) => write!(f, "Hull({} vertices)", hull.vertices().len()),
            geometry::Convex::Box(size, _) => write!(f, "Box({:?})", size.as_slice()),
            geometry::Convex::Curved(curved) => curved.fmt(f),
        }
    }
}
