//! A robot as a tree of links, and the obstacles around it.

mod chain;
mod frame;
mod shape;
mod usual;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

pub use self::chain::{Chain, Travel};
pub use self::frame::Frame;
pub use self::shape::{Part, Shape};
pub use self::usual::UsualPairs;
use crate::volume::Aabb;
use crate::{Pose, Vec3};

/// No value of a joint may be larger.
pub const LARGEST_ANGLE: f64 = 1e6;

/// Links, and the variables that move them. A *configuration* is a value for each variable.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Robot {
    /// What its file calls it.
    pub name: String,
    /// Each comes after its parent, and so the root first.
    pub links: Vec<Link>,
    /// In the order of a configuration.
    pub variables: Vec<Variable>,
    /// Pairs of links that may touch, the lower index first.
    pub allowed: BTreeSet<[usize; 2]>,
}

/// A rigid body, with the joint to its parent.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Link {
    /// It is unique in the robot.
    pub name: String,
    /// `None` for the root.
    pub parent: Option<usize>,
    /// Where the joint lies in the parent's frame, or the root in the world.
    pub origin: Pose,
    /// What the joint does from there, in order. Nothing if it is fixed.
    pub freedoms: Vec<Freedom>,
    /// Its collision geometry.
    pub parts: Vec<Part>,
}

/// A turn about an axis, or a slide along it, by `multiplier` · variable + `offset`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Freedom {
    /// A unit vector.
    pub axis: Vec3,
    /// Whether it slides.
    pub slides: bool,
    /// `None` if it is held at its offset.
    pub variable: Option<usize>,
    /// 1, unless it mimics another joint.
    pub multiplier: f64,
    /// 0, unless it mimics another joint or is held.
    pub offset: f64,
}

/// One number of a configuration.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Variable {
    /// That of its joint.
    pub name: String,
    /// Where values are drawn from. A query may go beyond.
    pub limits: [f64; 2],
    /// Whether it is a length, and not an angle.
    pub slides: bool,
}

/// Something that stands still.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Obstacle {
    /// What answers call it.
    pub name: String,
    /// In the world's frame.
    pub parts: Vec<Part>,
    /// The links that may touch it.
    pub allowed: Vec<usize>,
}

/// A link, and what it is near to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Between {
    /// Its index.
    pub link: usize,
    /// The other.
    pub other: Other,
}

/// What a link is checked against.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Other {
    /// Another, by its index.
    Link(usize),
    /// An obstacle, by its index.
    Obstacle(usize),
}

/// The least distance over the checked pairs.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Clearance {
    /// 0 in collision, and infinite if nothing is checked.
    pub distance: f64,
    /// A pair that has it.
    pub between: Option<Between>,
}

impl Default for Clearance {
    fn default() -> Self {
        Self { distance: f64::INFINITY, between: None }
    }
}

impl Clearance {
    /// Takes this pair if it is nearer.
    #[inline]
    pub fn lower(&mut self, distance: f64, between: Between) {
        if distance < self.distance {
            *self = Self { distance, between: Some(between) };
        }
    }
}

impl Freedom {
    /// One that is its own variable.
    pub fn new(axis: Vec3, slides: bool, variable: usize) -> Self {
        Self { axis, slides, variable: Some(variable), multiplier: 1.0, offset: 0.0 }
    }

    /// What it does in a configuration.
    pub fn pose(&self, configuration: &[f64]) -> Pose {
        let value =
            self.variable.map_or(0.0, |it| self.multiplier * configuration[it]) + self.offset;
        if self.slides {
            Pose::IDENTITY.shifted(&(self.axis * value))
        } else {
            Pose::about(&self.axis, value)
        }
    }
}

impl Variable {
    /// What is drawn from for a joint that has no limits: a whole turn, and a metre each way.
    pub const UNLIMITED: [[f64; 2]; 2] =
        [[-std::f64::consts::PI, std::f64::consts::PI], [-1.0, 1.0]];

    /// Whether a value is so far beyond its limits that it is likely in degrees or in millimetres.
    pub fn is_far_off(&self, value: f64) -> bool {
        let [low, high] = self.limits;
        let room = if self.slides { 2.0 * (high - low) + 1.0 } else { std::f64::consts::TAU };
        self.limits != Self::UNLIMITED[usize::from(self.slides)]
            && !(low - room..=high + room).contains(&value)
    }
}

impl Link {
    /// One that is fixed to its parent.
    pub fn new(name: impl Into<String>, parent: Option<usize>, origin: Pose) -> Self {
        Self { name: name.into(), parent, origin, freedoms: Vec::new(), parts: Vec::new() }
    }

    /// Whether it can move relative to its parent.
    pub fn moves(&self) -> bool {
        self.freedoms.iter().any(|freedom| freedom.variable.is_some())
    }
}

impl Robot {
    /// The index of a link.
    pub fn link(&self, name: &str) -> Option<usize> {
        self.links.iter().position(|link| link.name == name)
    }

    /// Lets two links touch.
    pub fn allow(&mut self, a: usize, b: usize) {
        self.allowed.insert([a.min(b), a.max(b)]);
    }

    /// The first of the links to which this one is rigidly joined.
    pub fn body_of(&self, mut link: usize) -> usize {
        while let Some(parent) = self.links[link].parent.filter(|_| !self.links[link].moves()) {
            link = parent;
        }
        link
    }

    /// Every two links with geometry that can move relative to each other, and may not touch.
    pub fn checked_pairs(&self) -> Vec<[usize; 2]> {
        let solid = (0..self.links.len()).filter(|&link| !self.links[link].parts.is_empty());
        let solid: Vec<_> = solid.map(|link| (link, self.body_of(link))).collect();
        let pairs = solid.iter().enumerate().flat_map(|(index, &(b, of_b))| {
            solid[..index].iter().filter(move |a| a.1 != of_b).map(move |a| [a.0, b])
        });
        pairs.filter(|pair| !self.allowed.contains(pair)).collect()
    }

    /// Keeps a variable at a value, and takes it out of the configurations.
    pub fn hold(&mut self, variable: usize, value: f64) {
        self.variables.remove(variable);
        for freedom in self.links.iter_mut().flat_map(|link| &mut link.freedoms) {
            if freedom.variable == Some(variable) {
                (freedom.variable, freedom.offset) =
                    (None, freedom.multiplier * value + freedom.offset);
            }
            freedom.variable = freedom.variable.map(|it| it - usize::from(it > variable));
        }
    }

    /// Where each link is in the world, by plain forward kinematics. [`Chain`] is the fast way.
    pub fn poses(&self, configuration: &[f64]) -> Vec<Pose> {
        let mut poses: Vec<Pose> = Vec::with_capacity(self.links.len());
        for link in &self.links {
            let joint = link.parent.map_or(link.origin, |parent| poses[parent].after(&link.origin));
            poses
                .push(link.freedoms.iter().fold(joint, |it, by| it.after(&by.pose(configuration))));
        }
        poses
    }

    /// That of the box around it with every variable at 0, or 1 if it has no size. Gaps, errors and
    /// parameters are shares of it.
    pub fn diagonal(&self) -> f64 {
        let poses = self.poses(&vec![0.0; self.variables.len()]);
        let from_root = poses[0].inverse();
        let boxes = self.links.iter().zip(&poses).flat_map(|(link, pose)| {
            link.parts.iter().map(move |part| part.bounds_at(&from_root.after(pose)))
        });
        let diagonal = boxes.fold(Aabb::EMPTY, |all, it| all.union(&it)).size().norm();
        if diagonal > 0.0 && diagonal.is_finite() { diagonal } else { 1.0 }
    }
}
