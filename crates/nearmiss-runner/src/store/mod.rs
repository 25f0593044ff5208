//! The folder of a run while it is written.
//!
//! A trial is finished once its answers and then its record in the journal are on the disk. The
//! tables and the report only follow from the journal, so a run that is ended at any moment loses
//! no finished trial.

mod cache;
mod folder;
mod merge;
mod reuse;
mod room;
mod writer;

pub(crate) use cache::Cache;
pub use folder::Reuse;
pub use merge::merge;
pub(crate) use reuse::preview;
pub(crate) use room::Room;
pub use writer::Store;
