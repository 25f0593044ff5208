//! `manifest.json`: what was run, on what, and where.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::{Claim, FigureRequest, QueryDescription, Requirement, Score, StoreError, write_whole};

/// The version of the files that this release writes. It reads this one and all before it.
pub const FORMAT_VERSION: u32 = 2;

/// Format 1 does not describe its queries. They could only be these.
const QUERIES_OF_FORMAT_1: &str = include_str!("format-1-queries.json");

/// All that is needed to judge a run, or to repeat it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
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
    /// The commit that nearmiss was built from, ending in `-dirty` if files had changed. May be
    /// `unknown`.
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
    /// Its `require`.
    pub requirements: Vec<Requirement>,
    /// The names of its scenes that stand for each file of a pattern.
    pub data_sets: Vec<String>,
    /// The scenes and queries that have no trials, since they could not be made or answered.
    pub left_out: Vec<LeftOut>,
    /// Every file that was read.
    pub inputs: Vec<InputRecord>,
    /// Every scene, with its sweeps expanded.
    pub scenes: Vec<SceneRecord>,
    /// Every registered backend, used or not, in the registry's order.
    pub backends: Vec<BackendRecord>,
    /// Every registered query, asked or not.
    pub queries: Vec<QueryDescription>,
}

/// Trials that a run could not begin.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct LeftOut {
    /// Their scene.
    pub scene: String,
    /// Why.
    pub reason: String,
    /// How many they are.
    pub trials: usize,
}

/// A graphics adapter.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Device {
    /// Its name, with those of its interface and its driver.
    pub name: String,
    /// Whether it is a program on the processor, whose times say nothing of a GPU.
    pub software: bool,
}

impl Device {
    /// A GPU.
    pub fn hardware(name: impl Into<String>) -> Self {
        Self { name: name.into(), software: false }
    }

    /// An adapter that is not known to be one.
    pub fn software(name: impl Into<String>) -> Self {
        Self { name: name.into(), software: true }
    }
}

/// The computer that took the times.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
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
    pub fn kind(&self) -> String {
        format!("{} ({})", self.processor, self.simd)
    }
}

/// A file that the run read.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct InputRecord {
    /// Its path, as the run opened it.
    pub path: String,
    /// The BLAKE3 hash of its bytes.
    pub blake3: String,
}

impl InputRecord {
    /// That of a file with this content.
    pub fn new(path: &Path, content: &[u8]) -> Self {
        Self { path: path.display().to_string(), blake3: blake3::hash(content).to_string() }
    }

    /// Adds a file to `records`, unless it is there already, and gives its hash.
    pub fn note(records: &mut Vec<Self>, path: &Path, content: &[u8]) -> String {
        let record = Self::new(path, content);
        if !records.contains(&record) {
            records.push(record.clone());
        }
        record.blake3
    }
}

/// A scene as it was generated.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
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
pub struct BackendRecord {
    /// The `backend` column of its trials.
    pub name: String,
    /// The kind of method.
    pub family: String,
    /// One line on how it works.
    pub summary: String,
    /// The paper that it follows, or empty.
    pub citation: String,
    /// Where it differs from that paper.
    pub departures: Vec<String>,
    /// For a peer or a plug-in: the version that it declares.
    pub version: String,
    /// For a plug-in: a hash of its command, the files that this names, and that version.
    pub code: String,
    /// For a plug-in: the other files that it has loaded. A relative path starts at its folder.
    pub files: Vec<InputRecord>,
}

impl Manifest {
    /// The scores of all its queries, each once. They are the last columns of `summary.csv`.
    pub fn scores(&self) -> Vec<&Score> {
        let mut names = std::collections::HashSet::new();
        self.queries
            .iter()
            .flat_map(|query| &query.scores)
            .filter(|score| names.insert(&score.name))
            .collect()
    }

    /// The files that a plug-in has loaded.
    pub fn files_of(&self, backend: &str) -> &[InputRecord] {
        self.backends
            .iter()
            .find(|record| record.name == backend)
            .map_or(&[], |record| &record.files)
    }

    /// Gives whether any was new. A file may then be there with two hashes, and so can never be as
    /// it was.
    pub fn add_files(&mut self, backend: &str, files: &[InputRecord]) -> bool {
        let Some(record) = self.backends.iter_mut().find(|record| record.name == backend) else {
            return false;
        };
        let new: Vec<InputRecord> =
            files.iter().filter(|file| !record.files.contains(file)).cloned().collect();
        record.files.extend_from_slice(&new);
        !new.is_empty()
    }

    /// A file that a plug-in has loaded in both runs, with other bytes.
    pub fn unlike_file<'a>(&'a self, other: &Self) -> Option<&'a str> {
        let mut files = self
            .backends
            .iter()
            .flat_map(|record| record.files.iter().map(move |file| (record, file)));
        let differs = |name: &str, file: &InputRecord| {
            other
                .files_of(name)
                .iter()
                .any(|other| other.path == file.path && other.blake3 != file.blake3)
        };
        files.find(|(record, file)| differs(&record.name, file)).map(|(_, file)| &*file.path)
    }

    /// What the run says of a query.
    pub fn query(&self, name: &str) -> &QueryDescription {
        static UNKNOWN: LazyLock<QueryDescription> = LazyLock::new(QueryDescription::default);
        self.queries.iter().find(|query| query.name == name).unwrap_or(&UNKNOWN)
    }

    /// Reads that of a run's folder, in any format up to this release's.
    pub fn load(folder: &Path) -> Result<Self, StoreError> {
        let path = folder.join("manifest.json");
        let refuse = |problem: String| StoreError::new(&path, problem);
        let text = fs::read(&path)
            .map_err(|error| refuse(format!("{error}; name a folder that `nearmiss run` wrote")))?;
        let damaged =
            |error| refuse(format!("{error}; restore the file, or run the experiment again"));
        let json: serde_json::Value = serde_json::from_slice(&text).map_err(damaged)?;
        match json["format_version"].as_u64().filter(|_| json["experiment"].is_object()) {
            None => Err(refuse(
                "not a manifest of nearmiss; name a folder that `nearmiss run` wrote".into(),
            )),
            Some(version) if version > FORMAT_VERSION.into() => Err(refuse(format!(
                "format {version} is newer than this release reads; upgrade nearmiss"
            ))),
            Some(1) => {
                let queries = serde_json::from_str(QUERIES_OF_FORMAT_1).map_err(damaged)?;
                Ok(Self {
                    queries,
                    format_version: FORMAT_VERSION,
                    ..serde_json::from_value(json).map_err(damaged)?
                })
            }
            Some(_) => serde_json::from_value(json).map_err(damaged),
        }
    }

    /// Writes it into a run's folder.
    pub fn save(&self, folder: &Path) -> Result<(), StoreError> {
        let path = folder.join("manifest.json");
        let text =
            serde_json::to_string_pretty(self).map_err(|error| StoreError::new(&path, error))?;
        write_whole(&path, (text + "\n").as_bytes())
    }
}
