//! Shapes in motion, and when they first touch (Eberly, 3D Game Engine Design, 2001).
//!
//! Time runs from 0 to 1. A stands still, and B moves by `shift` in that time. Where both move,
//! `shift` is B's velocity less A's, and a contact's point is where it would be had A stayed.
//!
//! ```
//! use nearmiss_geometry::Vec3;
//! use nearmiss_geometry::moving::Rounded;
//!
//! let post = Rounded::capsule([-Vec3::y(), Vec3::y()], 0.25);
//! let ball = Rounded::sphere(Vec3::new(-2.0, 0.0, 0.0), 0.75);
//! let contact = post.first_contact(&ball, &Vec3::new(4.0, 0.0, 0.0)).unwrap();
//! assert_eq!((contact.time, contact.normal), (0.25, Vec3::x()));
//! ```

pub(crate) mod axes;
mod body;
mod common_point;
mod feature_pair;
mod impact;
mod motion;
mod polytope;
mod rounded;

pub use body::{Body, Primitive};
pub use feature_pair::{FeaturePair, Pairing};
pub use impact::Impact;
pub use motion::{Motion, Solver};
pub use polytope::Polytope;
pub use rounded::Rounded;

use crate::Vec3;

/// When and where two shapes first touch.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// From 0 to 1. It is 0 for shapes that meet from the start.
    pub time: f64,
    /// A point of both shapes at that time. Where they touch along an edge or a face, it is inside
    /// that patch.
    pub point: Vec3,
    /// A unit vector from B towards A. It is zero if the cores of rounded shapes meet from the
    /// start.
    pub normal: Vec3,
}
