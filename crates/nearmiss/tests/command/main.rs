//! The `nearmiss` command, as a user runs it.
#![allow(clippy::unwrap_used)]

mod bad_input;
mod frames;
mod planning;
mod running;
mod sandbox;
mod scene_kinds;
mod solids;
