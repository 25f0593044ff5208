//! The built-in problems, a folder each. That of worlds is in the crate `nearmiss-world`.

pub mod convex;
pub mod crowd;
pub mod deforming;
pub mod moving;
pub mod pair;
pub(crate) mod pairs_within;
pub mod points;
pub mod primitives;
pub mod robot;

use crate::{Query, Registry, SceneKind};

#[expect(non_upper_case_globals, reason = "it reads as a variant")]
impl Query {
    /// Which objects of a world begin to touch in each step?
    pub const Events: Self = Self::new("events");
}

#[expect(non_upper_case_globals, reason = "it reads as a variant")]
impl SceneKind {
    /// Objects that move, and may answer to their contacts.
    pub const World: Self = Self::new("world");
}

/// Adds them all. The first is the kind of a scene that names none.
pub fn register(registry: &mut Registry) {
    registry.add_problem::<pair::PairSpec>();
    registry.add_problem::<points::PointsSpec>();
    registry.add_problem::<deforming::DeformingSpec>();
    registry.add_problem::<crowd::CrowdSpec>();
    registry.add_problem::<moving::MovingSpec>();
    registry.add_problem::<primitives::PrimitivesSpec>();
    registry.add_problem::<convex::ConvexSpec>();
    registry.add_problem::<robot::RobotSpec>();
}
