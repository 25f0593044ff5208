//! Methods on a robot.

mod box_tree;
mod edges;
mod links;
mod proxies;
mod wide;

use nearmiss_core::Registry;

pub(crate) fn register(registry: &mut Registry) {
    registry.add::<links::Links>();
    registry.add::<proxies::Proxies>();
}
