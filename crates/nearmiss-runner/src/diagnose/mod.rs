//! From a wrong answer to a bug report: finding one with the conformance suite, and making it
//! small.

mod check;
mod export;
mod replay;
mod shrink;

pub use check::{CheckOptions, Checked, Finding, check};
pub use replay::{Replayed, replay};
