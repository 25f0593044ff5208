//! Each built structure lives in a process of its own, so a hang, a crash or a leak costs only its trial.
//!
//! The worker is this same program, started with [`WORKER_COMMAND`]. It holds the same registry,
//! including any backend that an outside crate added.

mod errands;
mod handle;
mod oracle;
mod protocol;
mod seat;
mod serve;

pub(crate) use errands::Runner;
pub(crate) use handle::Failure;
pub(crate) use oracle::ask_oracle;
pub(crate) use protocol::{Assignment, BuildReport, Frame, Pass};
use protocol::{FAULT_MARK, Hire, Opening, Refusal, Request};
pub(crate) use seat::Seat;
pub(crate) use serve::BUILD_BUDGET;
pub use serve::serve;

/// The one argument that makes the program call [`serve`].
pub const WORKER_COMMAND: &str = "__worker";
