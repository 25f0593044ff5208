//! The oracle against plain loops, and against shapes whose answers are known.
#![allow(clippy::unwrap_used)]

mod brute_force;
mod contacts;
mod depths;
mod placements;
mod plugin_answers;
mod shapes;
mod solids;
mod volumes;
