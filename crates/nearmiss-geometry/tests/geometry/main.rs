//! The kernels against exact rational arithmetic, and the volumes against the triangles that they
//! hold.
#![allow(clippy::unwrap_used)]

mod faces;
mod motions;
mod moving;
mod rational;
mod triangles;
mod volumes;

use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
