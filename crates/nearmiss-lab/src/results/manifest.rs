//! `manifest.json`: what was run, on what, and where.

use std::fs;
use std::path::Path;

use nearmiss_core::Device;
use serde::{Deserialize, Serialize};

use super::{Claim, FORMAT_VERSION, FigureRequest, StoreError, write_whole};

/// All that is needed to judge a run, or to repeat it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Manifest {
    /// See [`FORMAT_VERSION`].
    pub format_version: u32,
    /// The experiment's name.
    pub name: String,
    /// The experiment's description, or empty.
    pub description: String,
    /// When the run began, in RFC 3339 form.
    pub started: String,
    /// Whether every planned trial has its row. For a shard: every trial of that shard.
    pub complete: bool,
    /// The trials of the whole experiment.
    pub planned_trials: usize,
    /// For a shard: its index, counting from 0, and the number of shards.
    pub shard: Option<[usize; 2]>,
    /// A hash of the code, the inputs and the trials. Shards can be merged if theirs is the same.
    pub plan: String,
    /// The BLAKE3 hash of the program's file.
    pub code: String,
    /// The release of nearmiss.
    pub version: String,
    /// The commit that nearmiss was built from, ending in `-dirty` if files had changed. May be `unknown`.
    pub commit: String,
    /// The compiler's version.
    pub compiler: String,
    /// `release` or `debug`. Times from a debug build mean little.
    pub profile: String,
    /// The computer of the first trial. The `processor` column tells of the others.
    #[serde(flatten)]
    pub machine: Machine,
    /// The graphics adapters that trials ran on.
    pub adapters: Vec<Device>,
    /// The experiment with its includes and `--set` applied, and its defaults filled in.
    pub experiment: serde_json::Value,
    /// Its `figures`.
    pub figures: Vec<FigureRequest>,
    /// Its `claims`.
    pub claims: Vec<Claim>,
    /// Every file that was read.
    pub inputs: Vec<InputRecord>,
    /// Every scene, with its sweeps expanded.
    pub scenes: Vec<SceneRecord>,
    /// Every registered backend, used or not, in the registry's order.
    pub backends: Vec<BackendRecord>,
}

/// The computer that took the times.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Machine {
    /// The processor's model name.
    pub processor: String,
    /// The hardware threads available.
    pub cores: usize,
    /// The widest SIMD instruction set that the processor offers.
    pub simd: String,
    /// The operating system and the architecture.
    pub system: String,
}

impl Machine {
    /// What must be the same for times to be compared.
    pub(crate) fn kind(&self) -> String {
        format!("{} ({})", self.processor, self.simd)
    }
}

/// A file that the run read.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct InputRecord {
    /// Its path, as the run opened it.
    pub path: String,
    /// The BLAKE3 hash of its bytes.
    pub blake3: String,
}

impl InputRecord {
    /// Adds a file to `records`, unless it is there already, and gives its hash.
    pub(crate) fn note(records: &mut Vec<Self>, path: &Path, content: &[u8]) -> String {
        let record = Self { path: path.display().to_string(), blake3: blake3::hash(content).to_string() };
        if !records.contains(&record) {
            records.push(record.clone());
        }
        record.blake3
    }
}

/// A scene as it was generated.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct SceneRecord {
    /// The `scene` column of its trials.
    pub name: String,
    /// One line on its meshes and poses.
    pub description: String,
    /// The BLAKE3 hash of its geometry and poses.
    pub blake3: String,
}

/// A backend that the registry held.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct BackendRecord {
    /// The `backend` column of its trials.
    pub name: String,
    /// The kind of method.
    pub family: String,
    /// One line on how it works.
    pub summary: String,
    /// The paper that it follows, or empty.
    pub citation: String,
    /// For a peer or a plug-in: the version that it declares.
    pub version: String,
    /// For a plug-in: a hash of its command, the files that this names, and that version.
    pub code: String,
    /// For a plug-in: the other files that it has loaded. A relative path starts at its folder.
    pub files: Vec<InputRecord>,
}

impl Manifest {
    pub(crate) fn load(folder: &Path) -> Result<Self, StoreError> {
        let path = folder.join("manifest.json");
        let refuse = |problem: String| StoreError::new(&path, problem);
        let text =
            fs::read(&path).map_err(|error| refuse(format!("{error}; name a folder that `nearmiss run` wrote")))?;
        let damaged = |error| refuse(format!("{error}; restore the file, or run the experiment again"));
        let json: serde_json::Value = serde_json::from_slice(&text).map_err(damaged)?;
        match json["format_version"].as_u64().filter(|_| json["experiment"].is_object()) {
            None => Err(refuse("not a manifest of nearmiss; name a folder that `nearmiss run` wrote".into())),
            Some(version) if version > FORMAT_VERSION.into() => {
                Err(refuse(format!("format {version} is newer than this release reads; upgrade nearmiss")))
            }
            Some(_) => serde_json::from_value(json).map_err(damaged),
        }
    }

    pub(crate) fn save(&self, folder: &Path) -> Result<(), StoreError> {
        let path = folder.join("manifest.json");
        let text = serde_json::to_string_pretty(self).map_err(|error| StoreError::new(&path, error))?;
        write_whole(&path, (text + "\n").as_bytes())
    }
}
