//! Writing files whole, and what can go wrong with that.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// A result file that cannot be read or written.
#[derive(Debug, thiserror::Error)]
#[error("{}: {problem}", path.display())]
pub struct StoreError {
    path: PathBuf,
    problem: String,
}

impl StoreError {
    /// A problem with a file, and its cure.
    pub fn new(path: &Path, problem: impl ToString) -> Self {
        Self { path: path.to_owned(), problem: problem.to_string() }
    }

    /// A failure to write one.
    pub fn writing(path: &Path, error: &io::Error) -> Self {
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

/// Where a run keeps the answers of a trial.
pub fn answers_path(folder: &Path, trial: &str) -> PathBuf {
    // An id comes from a file, and must not lead out of the folder.
    folder.join("answers").join(trial.replace(['/', '\\', ':'], "-") + ".csv")
}

/// Writes beside the file and then renames, so that no reader ever sees half of it, even after a
/// power cut.
pub fn write_whole(path: &Path, content: &[u8]) -> Result<(), StoreError> {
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

/// Writes a line to standard error. One that is closed or full must not end a run, as it would with
/// `eprintln!`.
pub fn tell(message: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

/// The hash of a file's bytes. `None` if it cannot be read.
pub fn hash_of(file: &Path) -> Option<String> {
    Some(
        blake3::Hasher::new()
            .update_reader(fs::File::open(file).ok()?)
            .ok()?
            .finalize()
            .to_string(),
    )
}
