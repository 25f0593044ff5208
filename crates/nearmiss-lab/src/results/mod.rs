//! The files of a run, apart from the report. `docs/results.md` describes them for users.

mod details;
mod manifest;
mod rows;
mod slices;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

pub use details::{FrameRow, GapRow, RepeatRow};
pub use manifest::{BackendRecord, InputRecord, Machine, Manifest, SceneRecord};
pub use rows::{Status, TrialRow};
pub use slices::{FieldSlice, Section};

/// The version of the files that this release writes. It reads this one and all before it.
pub const FORMAT_VERSION: u32 = 1;

/// A result file that cannot be read or written.
#[derive(Debug, thiserror::Error)]
#[error("{}: {problem}", path.display())]
pub struct StoreError {
    path: PathBuf,
    problem: String,
}

impl StoreError {
    pub(crate) fn new(path: &Path, problem: impl ToString) -> Self {
        Self { path: path.to_owned(), problem: problem.to_string() }
    }
}

/// Everything that a report is drawn from.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Results {
    /// `manifest.json`.
    pub manifest: Manifest,
    /// `summary.csv`, in the order of the plan.
    pub trials: Vec<TrialRow>,
    /// `gaps.csv`.
    pub gaps: Vec<GapRow>,
    /// `frames.csv`.
    pub frames: Vec<FrameRow>,
    /// `repeats.csv`.
    pub repeats: Vec<RepeatRow>,
    /// `slices.bin`.
    pub sections: Vec<Section>,
}

impl Results {
    /// Reads a run's folder. Only the manifest and `summary.csv` must be there, since an older run lacks later tables.
    pub fn load(folder: &Path) -> Result<Self, StoreError> {
        Ok(Self {
            manifest: Manifest::load(folder)?,
            trials: read_table(&folder.join("summary.csv"))?,
            gaps: read_if_there(&folder.join("gaps.csv"))?,
            frames: read_if_there(&folder.join("frames.csv"))?,
            repeats: read_if_there(&folder.join("repeats.csv"))?,
            sections: slices::load(folder)?,
        })
    }

    /// Writes the manifest and the tables into an existing folder.
    pub fn save(&self, folder: &Path) -> Result<(), StoreError> {
        self.manifest.save(folder)?;
        write_table(&folder.join("summary.csv"), &self.trials)?;
        write_table(&folder.join("gaps.csv"), &self.gaps)?;
        write_table(&folder.join("frames.csv"), &self.frames)?;
        write_table(&folder.join("repeats.csv"), &self.repeats)?;
        slices::save(folder, &self.sections)
    }
}

fn read_if_there<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>, StoreError> {
    if matches!(path.try_exists(), Ok(false)) { Ok(Vec::new()) } else { read_table(path) }
}

fn read_table<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>, StoreError> {
    let damaged = |error| StoreError::new(path, format!("{error}; restore the file, or run the experiment again"));
    csv::Reader::from_path(path).and_then(|reader| reader.into_deserialize().collect()).map_err(damaged)
}

fn write_table<T: Serialize + Default>(path: &Path, rows: &[T]) -> Result<(), StoreError> {
    // The header comes from the first row, so an empty table borrows a row and then drops it.
    let spare = [T::default()];
    let mut writer = csv::Writer::from_writer(Vec::new());
    let shown = if rows.is_empty() { &spare } else { rows };
    shown.iter().try_for_each(|row| writer.serialize(row)).map_err(|error| StoreError::new(path, error))?;
    let text = writer.into_inner().map_err(|error| StoreError::new(path, error))?;
    let header = text.split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default();
    write_whole(path, if rows.is_empty() { header } else { &text })
}

/// Writes beside the file and then renames, so that no reader ever sees half of it.
pub(crate) fn write_whole(path: &Path, content: &[u8]) -> Result<(), StoreError> {
    let partial = path.with_added_extension("partial");
    fs::File::create(&partial)
        .and_then(|mut file| file.write_all(content))
        .and_then(|()| fs::rename(&partial, path))
        .map_err(|error| StoreError::new(path, format!("cannot be written: {error}; choose another folder with --out")))
}
