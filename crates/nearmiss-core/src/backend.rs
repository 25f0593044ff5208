//! The base trait of every algorithm.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Capabilities, Device, Guarantee, Params, Query, Scene, Unsupported};

/// An algorithm with its parameters chosen.
pub trait Backend: Clone + Send + Sync + 'static {
    /// The name and the origin of the method.
    const ABOUT: About;

    /// Reads the parameters. Each call on `params` also declares one, with its default and its help
    /// text, so every call must be made whatever the values are.
    fn new(params: &mut Params) -> Self;

    /// Claims the queries that the backend answers. A claim without the matching trait does not
    /// compile.
    fn capabilities(claim: &mut Capabilities<Self>);

    /// What the answers promise. `scene` is `None` when the promise is wanted for any scene at all.
    fn guarantee(&self, query: Query, scene: Option<&Scene>) -> Guarantee;

    /// Whether the answers depend on the clock, as under a time budget. If not, one seed must
    /// always give the same.
    fn reads_the_clock(&self) -> bool {
        false
    }

    /// Opens the graphics adapter that the backend runs on, if it needs one, or says why there is
    /// none. It is called before every build, outside the clock.
    fn device(&self) -> Result<Option<Device>, Unsupported> {
        Ok(None)
    }
}

/// The name and the origin of a method.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct About {
    /// What an experiment calls it.
    pub name: &'static str,
    /// The kind of method.
    pub family: Family,
    /// One line on how it works.
    pub summary: &'static str,
    /// The paper that it follows, as BibTeX entries or in plain words. May be empty.
    pub citation: &'static str,
    /// Where it differs from that paper, a sentence or two for each difference. A parameter that
    /// gives the published form is written as `name=value`. Reports print them.
    pub departures: &'static [&'static str],
    /// Its own version, or that of the library which it calls. Empty for a part of nearmiss.
    pub version: &'static str,
}

impl About {
    /// A method without a citation.
    pub const fn new(name: &'static str, family: Family, summary: &'static str) -> Self {
        Self { name, family, summary, citation: "", departures: &[], version: "" }
    }

    /// Adds the paper that the method follows.
    pub const fn citing(self, citation: &'static str) -> Self {
        Self { citation, ..self }
    }

    /// Adds where it differs from that paper.
    pub const fn departing(self, departures: &'static [&'static str]) -> Self {
        Self { departures, ..self }
    }

    /// Adds a version for the manifest.
    pub const fn of_version(self, version: &'static str) -> Self {
        Self { version, ..self }
    }
}

/// The kind of a method.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Family {
    /// Trees of bounding volumes, and brute force as their limit.
    Hierarchy,
    /// Partitions of space.
    Subdivision,
    /// Distance fields and volume models.
    Field,
    /// Rasterised depths.
    Image,
    /// Sampling and estimation.
    Randomized,
    /// Motion between frames.
    Continuous,
    /// Other people's libraries.
    Peer,
    /// Anything else.
    Other,
    /// Methods on two convex shapes.
    Convex,
    /// Methods on a robot.
    Robot,
}

impl Family {
    /// Every family.
    pub const ALL: &'static [Self] = &[
        Self::Hierarchy,
        Self::Subdivision,
        Self::Field,
        Self::Image,
        Self::Randomized,
        Self::Continuous,
        Self::Convex,
        Self::Robot,
        Self::Peer,
        Self::Other,
    ];
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Hierarchy => "hierarchy",
            Self::Subdivision => "subdivision",
            Self::Field => "field",
            Self::Image => "image",
            Self::Randomized => "randomized",
            Self::Continuous => "continuous",
            Self::Convex => "convex",
            Self::Robot => "robot",
            Self::Peer => "peer",
            Self::Other => "other",
        })
    }
}
