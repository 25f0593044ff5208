//! From the YAML of an experiment to its plan: every trial, with the key under which its result may
//! be reused.
//!
//! It is handed a registry, and knows no problem, query or backend by name.

mod backends;
mod document;
mod exclusions;
mod experiment;
mod key_sets;
mod kind;
mod letter_case;
mod machine;
mod measure;
mod plan;
mod plugins;
mod queries;
mod recipe;
mod requests;
mod requirements;
mod scenes;
mod schema;
#[cfg(test)]
mod tests;
mod top_keys;
mod trial;

pub use document::to_text;
pub use experiment::{Experiment, Origin};
pub use machine::code_hash;
pub use measure::Measure;
pub use nearmiss_core::yaml::InputError;
pub use plan::{Build, Plan, Shard, Task, scene_key};
pub use plugins::with_installed;
pub use recipe::Recipe;
pub use scenes::SceneSpec;
pub use schema::{reference, schema};
pub use trial::{Trial, backend_item};
