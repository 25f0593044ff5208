//! The `nearmiss` command, as a user runs it.
#![allow(clippy::unwrap_used)]

mod bad_input;
#[cfg(unix)]
mod browser;
mod claims;
mod comparing;
#[cfg(target_os = "linux")]
mod confining;
mod continuous;
mod convex;
mod data_sets;
mod deciding;
mod drifting;
mod editing;
mod engineering;
mod failure_views;
mod frames;
mod images;
mod input_files;
mod kits;
mod loaded_files;
mod manual;
mod peers;
mod planning;
mod plugins;
mod repeating;
mod replaying;
mod reproducing;
mod resuming;
mod robots;
mod running;
mod sandbox;
mod scene_kinds;
mod scoring;
mod scripted;
mod sharding;
mod solids;
mod spelling;
mod stored;
mod submitting;
mod sweeps;
mod users_work;
mod worlds;
