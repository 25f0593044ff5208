//! The files that plug-ins have loaded. They are known only once a trial has run, so no key holds them: the manifest does.

use std::fs::File;
use std::path::Path;

use crate::Plan;
use crate::results::{InputRecord, Manifest};

pub(crate) fn hash_of(file: &Path) -> Option<String> {
    Some(blake3::Hasher::new().update_reader(File::open(file).ok()?).ok()?.finalize().to_string())
}

/// The plug-ins of a plan whose files are not known to be as they were in an earlier run.
pub(super) fn changed<'a>(plan: &'a Plan, old: &Manifest) -> Vec<&'a str> {
    let plugins = plan.experiment.cast.plugins.iter().filter_map(|it| Some((&*it.name, &it.program.as_ref()?.folder)));
    let has_changed = |(name, folder): &(&str, &std::path::PathBuf)| {
        let is_as_it_was = |file: &InputRecord| hash_of(&folder.join(&file.path)).as_ref() == Some(&file.blake3);
        !old.backends.iter().any(|record| record.name == *name && record.files.iter().all(is_as_it_was))
    };
    plugins.filter(has_changed).map(|(name, _)| name).collect()
}

impl Manifest {
    pub(super) fn files_of(&self, backend: &str) -> &[InputRecord] {
        self.backends.iter().find(|record| record.name == backend).map_or(&[], |record| &record.files)
    }

    /// Gives whether any was new. A file may then be there with two hashes, and so can never be as it was.
    pub(super) fn add_files(&mut self, backend: &str, files: &[InputRecord]) -> bool {
        let Some(record) = self.backends.iter_mut().find(|record| record.name == backend) else { return false };
        let new: Vec<InputRecord> = files.iter().filter(|file| !record.files.contains(file)).cloned().collect();
        record.files.extend_from_slice(&new);
        !new.is_empty()
    }

    /// A file that a plug-in has loaded in both runs, with other bytes.
    pub(super) fn unlike_file<'a>(&'a self, other: &Self) -> Option<&'a str> {
        let mut files = self.backends.iter().flat_map(|record| record.files.iter().map(move |file| (record, file)));
        let differs = |name: &str, file: &InputRecord| {
            other.files_of(name).iter().any(|other| other.path == file.path && other.blake3 != file.blake3)
        };
        files.find(|(record, file)| differs(&record.name, file)).map(|(_, file)| &*file.path)
    }
}
