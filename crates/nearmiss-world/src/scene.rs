//! What a world is made of.

use std::sync::Arc;

use nearmiss_geometry::rig::Rig;
use nearmiss_geometry::{Mesh, Pose, Vec3};
use serde::{Deserialize, Serialize};

/// How the objects of two classes are tested against each other.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Mode {
    /// Not at all.
    Ignore,
    /// By their bounding spheres.
    Quick,
    /// Until the first contact. That of the last step is tried first.
    Contact,
    /// For all contacts.
    Exact,
}

impl Mode {
    /// Each mode, under the name that an experiment calls it by.
    #[doc(hidden)]
    pub const NAMED: [(&str, Self); 4] = [
        ("ignore", Self::Ignore),
        ("quick", Self::Quick),
        ("contact", Self::Contact),
        ("exact", Self::Exact),
    ];
}

/// A shape in its own frame. The primitives are solid, and centred on the origin.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Shape {
    /// A sphere of this radius.
    Sphere(f64),
    /// A segment along x, grown by a radius.
    Capsule {
        /// Of the segment.
        length: f64,
        /// How far the surface is from it.
        radius: f64,
    },
    /// A box with these sides.
    Box(Vec3),
    /// The surface of a mesh.
    Mesh(Arc<Mesh>),
    /// In the plane of x and y: a circle of this radius.
    Circle(f64),
    /// In that plane: a convex polygon, counterclockwise.
    Polygon(Arc<[[f64; 2]]>),
}

impl Shape {
    /// Whether it belongs to a world of two dimensions.
    pub fn is_flat(&self) -> bool {
        matches!(self, Self::Circle(_) | Self::Polygon(_))
    }
}

/// A shape that stands in for a mesh, or for the part of one that follows a bone.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Proxy {
    /// For a rig.
    pub bone: Option<usize>,
    /// The shape.
    pub shape: Shape,
    /// In the frame of the bone, without its scale, or else in that of the mesh.
    pub pose: Pose,
}

/// A rig, with the proxies that were attached to its bones by name.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    /// The bones and the skin.
    pub rig: Rig,
    /// There may be none.
    pub proxies: Vec<Proxy>,
}

/// What an object is, and what moves it. Shapes and figures are indices into the scene's lists.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Role {
    /// A shape that stays where it is.
    Fixed(usize),
    /// A rigid body under gravity and impulses.
    Free {
        /// Its shape.
        shape: usize,
        /// Its mass over its volume, or in two dimensions over its area.
        density: f64,
        /// Of its centre of mass, at first.
        velocity: Vec3,
        /// Its angular velocity, at first.
        spin: Vec3,
    },
    /// A figure that plays a clip, over and over.
    Actor {
        /// Which figure.
        figure: usize,
        /// Without one it stands at rest.
        clip: Option<usize>,
        /// The time of the clip in the first step.
        start: f64,
        /// The clip's seconds in one of the world's.
        rate: f64,
        /// What it does when it is hit.
        on_hit: Option<Reaction>,
    },
    /// A shape that an earlier object, an actor, carries. The two never collide.
    Held {
        /// Its shape.
        shape: usize,
        /// The actor.
        by: usize,
        /// The bone in whose frame its pose is.
        bone: usize,
    },
}

/// A clip that an actor plays once, from the step in which something begins to touch it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Reaction {
    /// Which clip.
    pub clip: usize,
    /// The class whose touch is a hit. Without one, that of any object which is not fixed.
    pub by: Option<usize>,
}

/// One thing in a world.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Object {
    /// An index into the scene's classes.
    pub class: usize,
    /// Which of several copies it is, from 0.
    pub copy: usize,
    /// Where it is at first.
    pub pose: Pose,
    /// What it is.
    pub role: Role,
}

/// Objects, the rules between them, and the steps for which they run.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct WorldScene {
    /// Events name them by their index here.
    pub objects: Vec<Object>,
    /// What the objects are made of.
    pub shapes: Vec<Shape>,
    /// Likewise.
    pub figures: Vec<Figure>,
    /// The names of the classes.
    pub classes: Vec<String>,
    /// The mode between any two classes, row by row.
    pub modes: Vec<Vec<Mode>>,
    /// The acceleration of a free body.
    pub gravity: Vec3,
    /// From 0 to 1.
    pub restitution: f64,
    /// Coulomb's coefficient.
    pub friction: f64,
    /// The seconds of one step.
    pub dt: f64,
    /// How many steps there are. The first is at time 0.
    pub steps: usize,
}

/// A world after one step.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Moment {
    /// The pairs of objects that touch now and did not before, sorted, each with the lower first.
    pub begun: Vec<[u32; 2]>,
    /// Those that did, and do no longer.
    pub ended: Vec<[u32; 2]>,
    /// The actors that were hit, and begin to react.
    pub reactions: Vec<u32>,
    /// For the report: a few points of contact for each pair that touches.
    pub points: Vec<Vec3>,
    /// The pose of each free body, in the order of the objects.
    pub poses: Vec<Pose>,
    /// Of all free bodies.
    pub kinetic_energy: f64,
    /// Likewise, from the level of the origin.
    pub potential_energy: f64,
    /// In the first step only: the proxies that stand in for objects, each with its object.
    pub proxies: Vec<(usize, Proxy)>,
    /// For the report: what is tested in the place of each free body of two dimensions.
    pub(crate) outline: crate::narrow::Outline,
}
