//! From an experiment file to stored results: plan, run, score, store.
//!
//! The lab knows no backend by name. It is handed a registry, and so is the conformance suite.

pub mod conformance;
mod document;
mod error;
mod experiment;
mod machine;
mod plan;
pub mod results;
mod run;
mod score;
mod statistics;
mod worker;

pub use document::json_value;
pub use error::{InputError, RunError};
pub use experiment::{Experiment, Origin};
pub use plan::Trial;
pub use run::{Build, Destination, run};
pub use statistics::wilson_interval;
pub use worker::{WORKER_COMMAND, serve};
