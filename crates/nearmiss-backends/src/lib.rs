//! The algorithms that nearmiss compares, in a folder for each family.
//!
//! They are reached through the registry, by the names that experiments use.

mod continuous;
mod convex;
mod dispatch;
mod field;
mod gather;
mod hierarchy;
mod lanes;
mod randomized;
mod robot;
mod subdivision;

use nearmiss_core::Registry;

/// Adds every built-in backend.
pub fn register(registry: &mut Registry) {
    hierarchy::register(registry);
    subdivision::register(registry);
    field::register(registry);
    randomized::register(registry);
    continuous::register(registry);
    convex::register(registry);
    robot::register(registry);
}
