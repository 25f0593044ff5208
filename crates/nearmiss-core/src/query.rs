//! The questions, and their answers.

use std::fmt;

use nearmiss_geometry::moving::Pairing;
use nearmiss_geometry::solid::Reading;
use nearmiss_geometry::{ContactPoint, Witness};
use serde::{Deserialize, Serialize};

use crate::world::Moment;
use crate::{Impact, SceneKind, Touch};

/// A question that is put to every sample of a scene.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Query {
    /// Do the surfaces meet?
    Intersect,
    /// Which triangles meet?
    Pairs,
    /// How far apart are the surfaces, and where?
    Distance,
    /// Do the solids share a point? One may lie wholly inside the other.
    Overlap,
    /// How much volume do the solids share?
    Volume,
    /// How deep inside A is the deepest point of B's surface, and which way is out?
    Penetration,
    /// Where do the surfaces meet, which way do they part, and how deep are they in?
    Contacts,
    /// How far is a point from the surface? Negative inside.
    SignedDistance,
    /// Which triangles of one mesh meet, other than in a vertex or an edge that they share?
    SelfPairs,
    /// Is there any such pair of triangles?
    SelfIntersect,
    /// Which boxes of a crowd share a point?
    BroadPhase,
    /// When do two moving bodies first touch, and where?
    FirstContact,
    /// Does a moving vertex touch a moving triangle?
    VertexFace,
    /// Do two moving edges touch?
    EdgeEdge,
    /// Which vertices and faces, and which edges, of one mesh touch between two frames?
    Impacts,
    /// Which objects of a world begin to touch in each step?
    Events,
}

impl From<Pairing> for Query {
    fn from(pairing: Pairing) -> Self {
        match pairing {
            Pairing::VertexFace => Self::VertexFace,
            Pairing::EdgeEdge => Self::EdgeEdge,
        }
    }
}

impl Query {
    /// Every query.
    pub const ALL: &'static [Self] = &[
        Self::Intersect,
        Self::Pairs,
        Self::Distance,
        Self::Overlap,
        Self::Volume,
        Self::Penetration,
        Self::Contacts,
        Self::SignedDistance,
        Self::SelfPairs,
        Self::SelfIntersect,
        Self::BroadPhase,
        Self::FirstContact,
        Self::VertexFace,
        Self::EdgeEdge,
        Self::Impacts,
        Self::Events,
    ];

    /// What an experiment calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Intersect => "intersect",
            Self::Pairs => "pairs",
            Self::Distance => "distance",
            Self::Overlap => "overlap",
            Self::Volume => "volume",
            Self::Penetration => "penetration",
            Self::SignedDistance => "signed-distance",
            Self::SelfPairs => "self-pairs",
            Self::SelfIntersect => "self-intersect",
            Self::BroadPhase => "broad-phase",
            Self::FirstContact => "first-contact",
            Self::VertexFace => "vertex-face",
            Self::EdgeEdge => "edge-edge",
            Self::Impacts => "impacts",
            Self::Contacts => "contacts",
            Self::Events => "events",
        }
    }

    /// The kind of scene that poses it.
    #[doc(hidden)]
    pub fn scene_kind(self) -> SceneKind {
        match self {
            Self::Intersect
            | Self::Pairs
            | Self::Distance
            | Self::Overlap
            | Self::Volume
            | Self::Penetration
            | Self::Contacts => SceneKind::Pair,
            Self::SignedDistance => SceneKind::Points,
            Self::SelfPairs | Self::SelfIntersect | Self::Impacts => SceneKind::Deforming,
            Self::BroadPhase => SceneKind::Crowd,
            Self::Events => SceneKind::World,
            Self::FirstContact => SceneKind::Moving,
            Self::VertexFace | Self::EdgeEdge => SceneKind::Primitives,
        }
    }
}

impl fmt::Display for Query {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The answer to one sample.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Answer {
    /// Yes or no.
    Hit(bool),
    /// Pairs of indices, sorted. A pair that a backend reports twice is here twice.
    Set(Vec<[u32; 2]>),
    /// A distance and its witness points.
    Distance(Witness),
    /// A depth, which is zero if no point is inside.
    Penetration(Reading),
    /// A distance that is negative inside.
    SignedDistance(Reading),
    /// A volume, which is zero if the solids are apart or only touch.
    Volume(f64),
    /// The first contact, if there is one.
    FirstContact(Option<Touch>),
    /// What the oracle knows of a first contact: the least and the greatest time that it can be. The greatest is
    /// infinite if there may be none, and both are if there is none.
    Bracket([f64; 2]),
    /// Impacts, sorted. One that a backend reports twice is here twice.
    Impacts(Vec<Impact>),
    /// Contacts, in A's frame.
    Contacts(Vec<ContactPoint>),
    /// One step of a world.
    Events(Box<Moment>),
}

impl Answer {
    /// A set from pairs in any order.
    pub fn set(mut pairs: Vec<[u32; 2]>) -> Self {
        pairs.sort_unstable();
        Self::Set(pairs)
    }

    /// A set from impacts in any order.
    pub fn impacts(mut impacts: Vec<Impact>) -> Self {
        impacts.sort_unstable();
        Self::Impacts(impacts)
    }
}
