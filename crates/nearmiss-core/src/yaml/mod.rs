//! An experiment as a tree of values, each of which knows where it was written, and the keys that
//! may be in it.
//!
//! Includes, `--set` and sweeps all rearrange this tree, so an error found after them still points
//! at the right line of the right file.

mod fields;
mod files;
mod keys;
mod lengths;
mod natural;
mod node;
mod patterns;
mod place;
pub mod settings;
pub mod text;

pub use fields::Fields;
pub use files::{Files, file_name};
pub use keys::{Form, Key, Map, Variant};
pub use lengths::UNIT;
pub(crate) use lengths::conversion;
pub use node::{Entry, Kind, Node, json_params, json_value};
pub use patterns::WHERE_PATHS_START;
pub use place::{InputError, Place, Source};
