//! Watches which files the plug-ins of a run load.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use nearmiss_plugin::Plugin;

use nearmiss_experiment::Experiment;
use nearmiss_results::{InputRecord, StoreError, hash_of};

pub(super) struct LoadedFiles {
    folder: PathBuf,
    /// By the clock of the run's file system.
    started: SystemTime,
    /// The experiment and its files, which a plug-in may well mention, in a comment on how to run
    /// it.
    inputs: BTreeSet<PathBuf>,
    /// For each plug-in, the files that have been looked at.
    seen: RefCell<HashMap<String, BTreeSet<PathBuf>>>,
}

impl LoadedFiles {
    /// Makes an empty list for each plug-in, within a run's folder.
    pub(super) fn new(run: &Path, experiment: &Experiment) -> Result<Self, StoreError> {
        let make = || {
            let folder = std::path::absolute(run.join(".loaded"))?;
            fs::create_dir_all(&folder)?;
            experiment
                .available
                .plugins
                .iter()
                .try_for_each(|plugin| fs::write(folder.join(&plugin.name), ""))?;
            let started = fs::metadata(run.join("manifest.json"))?.modified()?;
            let inputs = experiment
                .inputs
                .iter()
                .filter_map(|input| fs::canonicalize(&input.path).ok())
                .collect();
            Ok(Self { folder, started, inputs, seen: RefCell::default() })
        };
        make().map_err(|error| StoreError::writing(run, &error))
    }

    pub(super) fn list(&self, plugin: &Plugin) -> PathBuf {
        self.folder.join(&plugin.name)
    }

    /// Those that a plug-in has loaded since the last call. None of its processes may be at work.
    pub(super) fn take(&self, plugin: &Plugin) -> Result<Vec<InputRecord>, StoreError> {
        let (Some(program), Ok(_)) = (&plugin.program, &plugin.description) else {
            return Ok(Vec::new());
        };
        let (list, mut seen) = (self.list(plugin), self.seen.borrow_mut());
        let text = fs::read(&list).and_then(|text| fs::write(&list, "").map(|()| text));
        let mut files = program.listed_files(&String::from_utf8_lossy(
            &text.map_err(|error| StoreError::writing(&list, &error))?,
        ));
        let seen = seen.entry(plugin.name.clone()).or_insert_with(|| {
            let is_input = |path: &PathBuf| {
                fs::canonicalize(program.folder.join(path))
                    .is_ok_and(|it| self.inputs.contains(&it))
            };
            files.extend(program.mentioned_files().into_iter().filter(|path| !is_input(path)));
            BTreeSet::new()
        });
        let record = |path: PathBuf| {
            let file = program.folder.join(&path);
            let blake3 = match fs::metadata(&file).and_then(|file| file.modified()).ok()? {
                time if time < self.started || time > SystemTime::now() => hash_of(&file)?,
                // What was loaded is not known, so it must match nothing.
                _ if program.is_module(&path) => "edited during the run".into(),
                // The plug-in's own output, such as a log.
                _ => return None,
            };
            Some(InputRecord { path: path.to_str()?.into(), blake3 })
        };
        Ok(files.into_iter().filter(|path| seen.insert(path.clone())).filter_map(record).collect())
    }
}

impl Drop for LoadedFiles {
    fn drop(&mut self) {
        // The next run empties what is left.
        let _ = fs::remove_dir_all(&self.folder);
    }
}
