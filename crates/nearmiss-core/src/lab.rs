//! What a problem may ask of the runner, for its pictures and its slower scores.

use nearmiss_geometry::Vec3;
use nearmiss_geometry::volume::Outline;
use serde::{Deserialize, Serialize};

use crate::answer::AnswerList;
use crate::{Query, Scene};

/// What the runner lends to the examination of a measured trial. A picture is given only if the
/// report has room for it.
pub trait Lab {
    /// The oracle's answers to any query: on the trial's scene, or on another. It is asked once for
    /// all trials.
    fn truth(&mut self, query: Query, other: Option<&Scene>) -> Option<AnswerList>;

    /// The volumes of the trial's tree, level by level from the root.
    fn levels(&mut self) -> Vec<Vec<Outline>>;

    /// Its field's cells in a plane, and its values at some points.
    fn slice(&mut self, cut: Cut, points: Vec<Vec3>) -> Option<Slice>;

    /// Whether a film of it is wanted.
    fn wants_film(&self) -> bool;
}

/// A plane across a coordinate axis.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Cut {
    /// 0, 1 or 2.
    pub axis: usize,
    /// The coordinate that its points have on that axis.
    pub level: f64,
}

/// What a field holds in one plane.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Slice {
    /// See [`SignedDistance::cell_walls`](crate::SignedDistance::cell_walls).
    pub walls: Vec<[Vec3; 2]>,
    /// The signed distance at each point that was asked for.
    pub values: Vec<f64>,
}
