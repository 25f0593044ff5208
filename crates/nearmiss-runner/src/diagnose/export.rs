//! Scenes and a backend, as an experiment with all its files.

use std::path::{Path, PathBuf};
use std::{fs, io};

use nearmiss_core::problem::{ExportedFiles, QueryEntry};

use nearmiss_core::{Scene, Settings};
use nearmiss_experiment::{Experiment, Trial, backend_item, to_text};
use nearmiss_results::StoreError;
use serde_json::{Value, json};

const FILE: &str = "experiment.yaml";
/// The hash and the name of each file that was written, by which an earlier export is known to be
/// unedited.
const HASHES: &str = ".export-by-nearmiss";
const SIGNATURE: &str = "# Written by nearmiss. Run it with: nearmiss run experiment.yaml\n";

#[derive(Default)]
pub(super) struct Export {
    scenes: Vec<Value>,
    files: Vec<(String, String)>,
}

impl Export {
    /// Adds a scene, whose files start with `prefix`. `keys` are those that made it. `None` if no
    /// experiment can describe it.
    pub(super) fn add(
        &mut self,
        name: &str,
        prefix: &str,
        scene: &Scene,
        question: QueryEntry,
        keys: &Value,
    ) -> Option<()> {
        let mut files = ExportedFiles { prefix: prefix.into(), made: Vec::new() };
        let own = question.open(scene).export(question.query(), keys, &mut files)?;
        let mut all = json!({"name": name, "kind": scene.kind().name()});
        own.as_object()?.iter().for_each(|(key, value)| all[key] = value.clone());
        self.scenes.push(all);
        self.files.extend(files.made);
        Some(())
    }

    /// Writes the files, and gives the experiment's path. `head` has its name and its queries.
    pub(super) fn write(
        self,
        folder: &Path,
        mut head: Value,
        from: &Experiment,
        trial: &Trial,
        variants: &[Settings],
    ) -> Result<PathBuf, StoreError> {
        head["seed"] = trial.seed.into();
        head["scenes"] = self.scenes.into();
        head["backends"] = variants.iter().map(|it| backend_item(trial.backend, it)).collect();
        if let Some((name, program)) = from
            .available
            .commands
            .iter()
            .find(|(name, _)| trial.plugin.as_ref().is_some_and(|it| it.name == *name))
        {
            let folder =
                std::path::absolute(Path::new(".").join(&program.folder)).unwrap_or_default();
            head["plugins"] = json!({name: {"command": program.command, "folder": folder}});
        }
        head["measure"] = json!({"repeats": 1, "threads": trial.threads, "timeout_s": from.measure.timeout.as_secs_f64()});
        claim(folder)?;
        let mut all = self.files;
        all.push((FILE.to_owned(), SIGNATURE.to_owned() + &to_text(&head)));
        let hashes = all
            .iter()
            .map(|(name, text)| format!("{} {name}\n", blake3::hash(text.as_bytes())))
            .collect();
        all.push((HASHES.to_owned(), hashes));
        for (path, text) in all.into_iter().map(|(name, text)| (folder.join(name), text)) {
            let written = fs::create_dir_all(path.parent().unwrap_or(folder))
                .and_then(|()| fs::write(&path, text));
            written.map_err(|error| StoreError::writing(&path, &error))?;
        }
        Ok(folder.join(FILE))
    }
}

/// Refuses a folder that holds anything but an earlier export as it was written.
pub(super) fn claim(folder: &Path) -> Result<(), StoreError> {
    let is_free = match fs::read_dir(folder) {
        Ok(mut files) => files.next().is_none(),
        Err(error) => error.kind() == io::ErrorKind::NotFound,
    };
    let is_unedited = |(hash, name): (&str, &str)| {
        fs::read(folder.join(name))
            .ok()
            .is_none_or(|it| blake3::hash(&it).to_hex().as_str() == hash)
    };
    let hashes = fs::read_to_string(folder.join(HASHES));
    if is_free
        || hashes
            .is_ok_and(|text| text.lines().filter_map(|line| line.split_once(' ')).all(is_unedited))
    {
        return Ok(());
    }
    Err(StoreError::new(
        folder,
        "holds something else, or your edits; choose another folder with --out",
    ))
}
