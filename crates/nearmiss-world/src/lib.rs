//! A small collision world that runs on any backend: classes, contact events, proxies and impulses.
//!
//! It is an instrument for measuring what a wrong answer does, and no physics engine. A [`Context`]
//! holds the objects and finds their collisions. [`response`] turns contacts into changes of
//! velocity. The backend `world` runs both on a scene, step by step.

mod animation;
mod backend;
mod context;
mod narrow;
mod problem;
mod proxies;
pub mod response;
mod scene;
mod shape;
mod simulation;

pub use context::{Class, Collision, Context, Event, Id, Part, Phase};
#[doc(hidden)]
pub use problem::{WorldSpec, humanoid::humanoid};
pub use scene::{Mode, Shape};
#[doc(hidden)]
pub use scene::{Moment, WorldScene};
pub use shape::surface;

/// Adds the problem `world`, and the backend of that name.
pub fn register(registry: &mut nearmiss_core::Registry) {
    registry.add_problem::<WorldSpec>().add::<backend::World>();
}
