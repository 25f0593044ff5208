//! Each built structure lives in a process of its own, so a hang, a crash or a leak costs only its
//! trial.
//!
//! The worker is this same program, started with [`WORKER_COMMAND`]. It holds the same registry,
//! including any backend that an outside crate added.

mod failure;
mod handle;
mod heap;
mod oracle;
mod packets;
mod protocol;
mod serve;
mod slot;
mod untimed;

pub(crate) use failure::Failure;
pub(crate) use oracle::ask_oracle;
pub use protocol::WORKER_COMMAND;
pub(crate) use protocol::{Assignment, BuildReport, Frame, Pass};
pub use serve::serve;
pub(crate) use serve::{BUILD_BUDGET, LONG_PASS};
pub(crate) use slot::Slot;
pub(crate) use untimed::UntimedWorker;
