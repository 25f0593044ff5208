//! The report as its callers see it: results in, files and text out.
#![allow(clippy::unwrap_used)]

mod browser;
mod figures;
mod files;
mod fixtures;
mod frames;
mod large_runs;
mod notes;
mod odd_results;
mod page;
mod paper;
mod ranking;
mod scores;
mod statements;
mod studies;
