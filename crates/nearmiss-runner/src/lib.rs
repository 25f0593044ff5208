//! From a plan to stored results: workers, passes, records.
//!
//! It works from what each query says of itself, and knows no problem, query or backend by name.

pub mod diagnose;
mod dry_run;
mod error;
mod progress;
mod run;
mod store;
pub mod tune;
mod worker;

pub use dry_run::DryRun;
pub use error::RunError;
pub use run::{RunOptions, run};
pub use store::{Reuse, Store, merge};
pub use worker::{WORKER_COMMAND, serve};
