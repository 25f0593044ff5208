//! From a wrong answer to a bug report: finding one with the conformance suite, and making it
//! small.

mod check;
mod export;
mod replay;
mod sample_table;
mod shrink;
mod stored;

pub use check::{CheckOptions, Checked, Finding, check};
pub use replay::{Replayed, replay};
pub use sample_table::{Selection, sample_table};
pub use stored::reload;
