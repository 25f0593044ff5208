//! The files of a run, apart from the report. `docs/results.md` describes them for users.

mod details;
mod drawings;
mod edits;
mod films;
mod manifest;
mod packed;
mod pictures;
mod requests;
mod rows;
mod slices;
mod table;

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

pub use details::{BandRow, FrameRow, RepeatRow};
pub use drawings::{Ink, Level, Portrait, TreeDrawing, View};
pub use edits::REPORT_LIST;
pub(crate) use edits::{is_as_drawn, set_aside};
pub use films::{Film, Model, Prop};
pub use manifest::{BackendRecord, InputRecord, Machine, Manifest, SceneRecord};
pub use pictures::{Picture, Raster, Shade, Snapshot};
pub use requests::{BANDS, Claim, Facts, FigureRequest, Filter, Rule, Test, admits};
pub use rows::{Status, TrialRow};
pub use slices::{FieldSlice, Section};
pub use table::as_text;
pub(crate) use table::read_table;
use table::{write_table, write_table_renaming};

use crate::store::{assemble, journal};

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

    pub(crate) fn writing(path: &Path, error: &io::Error) -> Self {
        use io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
        let cure = match error.kind() {
            StorageFull | QuotaExceeded | FileTooLarge => {
                "free some space and run again, which keeps every finished trial"
            }
            _ => "choose another folder with --out",
        };
        Self::new(path, format!("cannot be written: {error}; {cure}"))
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
    pub gaps: Vec<BandRow>,
    /// `speeds.csv`.
    pub speeds: Vec<BandRow>,
    /// `frames.csv`.
    pub frames: Vec<FrameRow>,
    /// `repeats.csv`.
    pub repeats: Vec<RepeatRow>,
    /// `slices.bin`.
    pub sections: Vec<Section>,
    /// `pictures.bin`.
    pub pictures: Vec<Snapshot>,
    /// `films.bin`.
    pub films: Vec<Film>,
    /// `scenes.bin`.
    pub portraits: Vec<Portrait>,
    /// `trees.bin`.
    pub trees: Vec<TreeDrawing>,
}

impl Results {
    /// Reads a run's folder. Only the manifest and `summary.csv` must be there, since an older run lacks later tables.
    ///
    /// A run that is under way, or was killed, is read from its journal, since its tables may lag behind.
    pub fn load(folder: &Path) -> Result<Self, StoreError> {
        let manifest = Manifest::load(folder)?;
        if !manifest.complete
            && let Some(contents) = journal::read(folder)?
        {
            return Ok(assemble(&manifest, contents.records.iter()));
        }
        Ok(Self {
            manifest,
            trials: read_table(&folder.join("summary.csv"))?,
            gaps: read_if_there(&folder.join("gaps.csv"))?,
            speeds: read_if_there(&folder.join("speeds.csv"))?,
            frames: read_if_there(&folder.join("frames.csv"))?,
            repeats: read_if_there(&folder.join("repeats.csv"))?,
            sections: packed::load(&folder.join("slices.bin"))?,
            pictures: packed::load(&folder.join("pictures.bin"))?,
            films: packed::load(&folder.join("films.bin"))?,
            portraits: packed::load(&folder.join("scenes.bin"))?,
            trees: packed::load(&folder.join("trees.bin"))?,
        })
    }

    /// Writes the manifest and the tables into an existing folder.
    pub fn save(&self, folder: &Path) -> Result<(), StoreError> {
        edits::keeping_edits(folder, &["summary.csv", "gaps.csv", "speeds.csv", "frames.csv", "repeats.csv"], || {
            write_table(&folder.join("summary.csv"), &self.trials)?;
            write_table(&folder.join("gaps.csv"), &self.gaps)?;
            write_table_renaming(&folder.join("speeds.csv"), &self.speeds, Some(["gap", "speed"]))?;
            write_table(&folder.join("frames.csv"), &self.frames)?;
            write_table(&folder.join("repeats.csv"), &self.repeats)
        })?;
        packed::save(&folder.join("slices.bin"), &self.sections)?;
        packed::save(&folder.join("pictures.bin"), &self.pictures)?;
        packed::save(&folder.join("films.bin"), &self.films)?;
        packed::save(&folder.join("scenes.bin"), &self.portraits)?;
        packed::save(&folder.join("trees.bin"), &self.trees)?;
        // Last, since it says whether the tables are complete.
        self.manifest.save(folder)
    }
}

fn read_if_there<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>, StoreError> {
    if matches!(path.try_exists(), Ok(false)) { Ok(Vec::new()) } else { read_table(path) }
}

pub(crate) fn answers_path(folder: &Path, trial: &str) -> PathBuf {
    // An id comes from a file, and must not lead out of the folder.
    folder.join("answers").join(trial.replace(['/', '\\', ':'], "-") + ".csv")
}

/// Writes beside the file and then renames, so that no reader ever sees half of it, even after a power cut.
pub(crate) fn write_whole(path: &Path, content: &[u8]) -> Result<(), StoreError> {
    let partial = path.with_added_extension("partial");
    let write = || {
        let mut file = fs::File::create(&partial)?;
        file.write_all(content)?;
        file.sync_data()?;
        fs::rename(&partial, path)
    };
    write().map_err(|error| {
        // On a full disk this gives the space back.
        let _ = fs::remove_file(&partial);
        StoreError::writing(path, &error)
    })
}
