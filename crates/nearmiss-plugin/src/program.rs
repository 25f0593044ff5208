//! Where a plug-in's program is.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::{env, io};

use serde::{Deserialize, Serialize};

/// With a backend's name after it, the name of its program.
pub const PREFIX: &str = "nearmiss-backend-";

/// A command, and the folder that it runs in.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Program {
    /// The program and its arguments. Not empty.
    pub command: Vec<String>,
    /// Empty for the working directory.
    pub folder: PathBuf,
}

impl Program {
    /// The installed program of a backend. One beside the running binary comes before those on
    /// `PATH`.
    pub fn find(backend: &str) -> Option<Self> {
        let is_plain = backend.chars().all(|c| c.is_alphanumeric() || "-_.+".contains(c));
        let path =
            which::which_in(format!("{PREFIX}{backend}"), env::join_paths(places()).ok(), ".").ok();
        Some(Self {
            command: vec![path.filter(|_| is_plain)?.to_str()?.to_owned()],
            folder: PathBuf::new(),
        })
    }

    /// The backends that [`find`](Self::find) finds.
    pub fn installed() -> BTreeSet<String> {
        let files = places().filter_map(|folder| fs::read_dir(folder).ok()).flatten().flatten();
        let names = files
            .filter_map(|file| Some(file.file_name().to_str()?.strip_prefix(PREFIX)?.to_owned()));
        let names = names
            .map(|name| name.strip_suffix(env::consts::EXE_SUFFIX).unwrap_or(&name).to_owned());
        names.filter(|name| Self::find(name).is_some()).collect()
    }

    pub(crate) fn working_folder(&self) -> io::Result<PathBuf> {
        std::path::absolute(Path::new(".").join(&self.folder))
    }

    /// The file that the command's first word stands for.
    pub(crate) fn executable(&self) -> Result<PathBuf, String> {
        let (word, folder) =
            (&self.command[0], self.working_folder().map_err(|error| error.to_string())?);
        let name = if word == "python3" { crate::python() } else { Path::new(word) };
        which::which_in(name, env::var_os("PATH"), &folder).map_err(|_| {
            match folder.join(word).is_file() {
                true if !word.contains('/') => {
                    format!("`{word}` is not on PATH; write `./{word}`, or name its interpreter")
                }
                true => format!(
                    "`{word}` may not be executed; allow that with `chmod +x`, or name its \
                interpreter"
                ),
                false => format!("there is no program `{word}`; build it, or correct the command"),
            }
        })
    }

    /// The program, and those of its arguments that are files.
    pub(crate) fn named_files(&self) -> Vec<PathBuf> {
        let arguments = self.command[1..].iter().map(|word| self.folder.join(word));
        self.executable().into_iter().chain(arguments).filter(|path| path.is_file()).collect()
    }

    /// An installed program counts by its content alone, so that it may lie elsewhere on another
    /// machine.
    pub(crate) fn hash(&self, version: &str) -> String {
        let mut hasher = blake3::Hasher::new();
        hasher.update(format!("{version:?} {:?}", &self.command[1..]).as_bytes());
        for path in self.named_files() {
            // A file that cannot be read is not one that the plug-in reads.
            let _ = File::open(path).and_then(|file| hasher.update_reader(file).map(drop));
        }
        hasher.finalize().to_string()
    }
}

/// A relative entry of `PATH` is left out, so that entering a folder never makes its programs run.
fn places() -> impl Iterator<Item = PathBuf> {
    let beside = crate::own_folder().ok();
    let path: Vec<PathBuf> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    beside.into_iter().chain(path).filter(|folder| folder.is_absolute())
}
