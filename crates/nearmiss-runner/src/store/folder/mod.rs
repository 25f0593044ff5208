//! What a folder holds already, and the right to write to it.

mod lock;

use std::path::Path;
use std::{fs, io};

pub(super) use self::lock::Lock;
use self::lock::{LEASE, LOCK};
use nearmiss_results::{
    BackendRecord, Manifest, Record, StoreError, answers_path, journal, set_aside,
};

/// What becomes of the results in a folder.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reuse {
    /// All are kept. If some do not belong to this run, the folder is refused.
    #[default]
    All,
    /// Those that belong to this run are kept, and the others removed.
    Fitting,
    /// All are removed.
    Nothing,
}

/// The results in a folder that a run takes over.
#[derive(Default)]
pub(super) struct Stock {
    pub(super) records: Vec<Record>,
    /// Whether the journal holds exactly these already.
    pub(super) in_journal: bool,
    /// When the run that made them began.
    pub(super) started: Option<String>,
}

impl Stock {
    /// Changes nothing. `adopt` gives an old record as it stands in the new run, if it belongs
    /// there.
    pub(super) fn take(
        folder: &Path,
        new: &Manifest,
        reuse: Reuse,
        adopt: impl Fn(&Manifest, &Record) -> Option<Record>,
    ) -> Result<Self, StoreError> {
        let refuse = |problem: String| Err(StoreError::new(folder, problem));
        let Some(old) = manifest_of(folder)? else { return Ok(Self::default()) };
        if reuse == Reuse::Nothing {
            return Ok(Self::default());
        }
        let Some(contents) = journal::read(folder)? else {
            let cure = "choose another --out, or add --overwrite";
            return refuse(format!(
                "holds a run without its {}, which cannot be resumed; {cure}",
                journal::FILE
            ));
        };
        let mut records: Vec<Record> =
            contents.records.iter().filter_map(|record| adopt(&old, record)).collect();
        let (stale, all) = (contents.records.len() - records.len(), contents.records.len());
        if stale > 0 && reuse == Reuse::All {
            let update =
                if stale < all { "--update to drop those and keep the rest, or " } else { "" };
            return refuse(format!(
                "{stale} of its {all} trials do not belong to this run: {}; choose another --out, \
                 or add {update}--overwrite to start afresh",
                difference(&old, new)
            ));
        }
        records.retain(|record| record.answers.is_none() || record.read_answers(folder).is_some());
        records.sort_by_key(|record| record.position);
        let in_journal = !contents.untidy && records == contents.records;
        Ok(Self {
            in_journal,
            started: Some(old.started).filter(|time| !records.is_empty() && !time.is_empty()),
            records,
        })
    }
}

/// `None` for a folder that is new or empty, or where a run was ended before it had a manifest.
fn manifest_of(folder: &Path) -> Result<Option<Manifest>, StoreError> {
    let entries = match fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        other => other
            .map_err(|error| StoreError::new(folder, format!("{error}; give --out a folder")))?,
    };
    let has = |name: &str| entries.iter().any(|entry| entry.file_name() == name);
    let is_blank = |entry: &fs::DirEntry| match entry.file_name().to_str() {
        Some(
            LOCK
            | LEASE
            | "manifest.json.partial"
            | "journal.bin.partial"
            | "lost+found"
            | ".DS_Store",
        ) => true,
        Some(journal::FILE) => entry.metadata().is_ok_and(|file| file.len() == 0),
        _ => false,
    };
    match Manifest::load(folder) {
        Ok(manifest) => Ok(Some(manifest)),
        Err(_) if entries.iter().all(is_blank) => Ok(None),
        // Each record says by its key whether it belongs, so a manifest that was cut short is no
        // loss.
        Err(_) if has(journal::FILE) && is_broken_json(&folder.join("manifest.json")) => {
            Ok(Some(Manifest::default()))
        }
        Err(error) if has(journal::FILE) && has("manifest.json") => Err(error),
        Err(_) => Err(StoreError::new(
            folder,
            "holds files that are not a run; give --out a new or empty folder",
        )),
    }
}

fn is_broken_json(path: &Path) -> bool {
    fs::read(path).is_ok_and(|text| serde_json::from_slice::<serde_json::Value>(&text).is_err())
}

/// The likeliest reason why two runs do not go together.
pub(super) fn difference(old: &Manifest, new: &Manifest) -> String {
    let changed = |path: &str, hash: &str| {
        new.inputs.iter().any(|input| input.path == path && input.blake3 != hash)
    };
    let mut changed = old.inputs.iter().filter(|input| changed(&input.path, &input.blake3));
    let other_key = |key: &&str| old.experiment[*key] != new.experiment[*key];
    let is_edited = |new: &&BackendRecord| {
        old.backends.iter().any(|old| old.name == new.name && old.code != new.code)
    };
    if old.code != new.code {
        "they were measured by another build of nearmiss".into()
    } else if let Some(key) =
        ["seed", "scenes", "backends", "query", "exclude", "measure"].into_iter().find(other_key)
    {
        format!("their experiment differs in `{key}`")
    } else if let Some(plugin) = new.backends.iter().find(is_edited) {
        format!("the plug-in `{}` has changed", plugin.name)
    } else if let Some(input) = changed.next_back() {
        format!("{} has changed", input.path)
    } else {
        "their experiment or its files differ".into()
    }
}

/// Keeps the files of answers that differ from their records, which a run would remove or write
/// again.
pub(super) fn set_aside_edited_answers(folder: &Path) -> Result<(), StoreError> {
    // With `--overwrite` even a journal that cannot be read is replaced.
    let records =
        journal::read(folder).ok().flatten().map(|contents| contents.records).unwrap_or_default();
    let changed = records
        .iter()
        .filter(|record| record.answers.is_some() && record.read_answers(folder).is_none());
    let paths = changed.map(|record| answers_path(folder, &record.row.trial));
    paths.filter(|path| path.is_file()).try_for_each(|path| set_aside(&path))
}

/// Removes the files in `folder` that `is_ours` by their name before and after the first dot,
/// unless they are still `wanted`.
pub(super) fn prune(
    folder: &Path,
    is_ours: fn(&str, &str) -> bool,
    wanted: impl Fn(&str) -> bool,
) -> Result<(), StoreError> {
    let Ok(entries) = fs::read_dir(folder) else { return Ok(()) };
    for entry in entries.flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        let (stem, ending) = name.trim_end_matches(".partial").split_once('.').unwrap_or_default();
        if is_ours(stem, ending) && (!wanted(stem) || name.ends_with(".partial")) {
            fs::remove_file(entry.path())
                .map_err(|error| StoreError::writing(&entry.path(), &error))?;
        }
    }
    Ok(())
}

pub(super) fn is_hash(text: &str, digits: usize) -> bool {
    text.len() == digits && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}
