//! The files of a run, apart from the report, and statistics on them. `docs/reference/results.md`
//! describes them for users.
//!
//! The pictures are stored by postcard, which follows the Rust types: a change to one of those is a
//! new format.

mod assemble;
pub mod compare;
mod description;
mod details;
mod drawings;
mod drift;
mod edits;
mod failures;
mod files;
mod films;
mod folder;
pub mod journal;
mod manifest;
mod overall;
mod packed;
mod pictures;
pub mod quantities;
mod rasters;
mod record;
pub mod reproduction;
mod requests;
mod requirements;
mod rows;
mod run;
mod samples;
mod score;
pub mod scores;
pub mod significance;
mod slices;
pub mod statistics;
mod table;
mod times;

pub use assemble::assemble;
pub use description::{ErrorKind, QueryDescription};
pub use details::{BandRow, FrameRow, RepeatRow};
pub use drawings::{Ink, Level, Portrait, TreeDrawing, View};
pub use edits::{REPORT_LIST, is_as_drawn, set_aside};
pub use failures::{FailureView, Mark, Piece, Role, Surface, Vertices};
pub use files::{StoreError, answers_path, hash_of, tell, write_whole};
pub use films::{Film, Model, Prop};
pub use manifest::{
    BackendRecord, Device, FORMAT_VERSION, InputRecord, LeftOut, Machine, Manifest, SceneRecord,
};
pub use overall::{Choice, Contest, OverallRow};
pub use pictures::Snapshot;
pub use rasters::{Picture, Raster, Shade};
pub use record::{Group, Record};
pub use requests::{BANDS, Claim, Facts, FigureRequest, Filter, Rule, Test, admits, same_value};
pub use requirements::{Decision, Reading, Requirement, Shortfall};
pub use rows::{Status, TrialRow, without_seed};
pub use run::Results;
pub use samples::{SampleRow, Samples};
pub use score::{Better, Pooling, Score, Unit};
pub use slices::{FieldSlice, Section};
pub use table::{as_text, read_table, write_table};
pub use times::{TimedPass, Times};
