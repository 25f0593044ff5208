//! The folder of a run. Nothing but an earlier run of the same experiment is replaced unasked.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::Experiment;
use crate::results::{Manifest, StoreError};

/// A folder that a run may write to.
#[derive(Debug, Clone)]
pub struct Destination(PathBuf);

impl Destination {
    /// The first of `runs/NAME`, `runs/NAME-2` and so on that does not exist yet.
    pub fn fresh(experiment: &Experiment) -> Self {
        let name: String =
            experiment.name.chars().take(60).map(|c| if c.is_alphanumeric() { c } else { '-' }).collect();
        let mut folder = Path::new("runs").join(&name);
        let mut number = 1;
        while folder.exists() {
            number += 1;
            folder.set_file_name(format!("{name}-{number}"));
        }
        Self(folder)
    }

    /// A folder of the user's choice. It may be new or empty, or hold a run of this very experiment.
    /// With `overwrite` it may hold any run.
    pub fn chosen(folder: &Path, experiment: &Experiment, overwrite: bool) -> Result<Self, StoreError> {
        let refuse = |problem: &str| Err(StoreError::new(folder, problem));
        let is_empty = match fs::read_dir(folder) {
            Ok(mut entries) => entries.next().is_none(),
            Err(error) if error.kind() == io::ErrorKind::NotFound => true,
            Err(error) => return refuse(&format!("{error}; give --out a folder")),
        };
        let is_same = |old: &Manifest| old.experiment == experiment.resolved && old.inputs == experiment.inputs;
        match Manifest::load(folder) {
            _ if is_empty => Ok(Self(folder.to_owned())),
            Ok(old) if overwrite || is_same(&old) => Ok(Self(folder.to_owned())),
            Ok(_) => {
                refuse("holds a run of another experiment or other inputs; choose another --out, or add --overwrite")
            }
            Err(_) => refuse("holds files that are not a run; give --out a new or empty folder"),
        }
    }

    /// The folder.
    pub fn folder(&self) -> &Path {
        &self.0
    }

    /// Makes the folder, and removes the answers and the page of an earlier run.
    pub(super) fn prepare(&self) -> Result<(), StoreError> {
        let answers = self.0.join("answers");
        let clear = || -> io::Result<()> {
            fs::create_dir_all(&answers)?;
            for entry in fs::read_dir(&answers)? {
                let path = entry?.path();
                let hash = path.file_stem().and_then(|stem| stem.to_str()?.rsplit('-').next()).unwrap_or_default();
                if hash.len() == 16 && hash.bytes().all(|byte| byte.is_ascii_hexdigit()) {
                    fs::remove_file(path)?;
                }
            }
            let page = self.0.join("index.html");
            if page.exists() { fs::remove_file(page) } else { Ok(()) }
        };
        clear().map_err(|error| StoreError::new(&self.0, format!("cannot be written: {error}; choose another --out")))
    }
}
