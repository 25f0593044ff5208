//! The files that a plug-in loads beyond those that its command names: modules, libraries and data.
//!
//! They are found in three ways. A plug-in may list them, as the Python module does for all that is
//! imported or opened. On Linux, its processes show which libraries they have mapped. And a file
//! that its sources name counts.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::Program;

/// The variable that names the list, to which a plug-in appends a path a line.
pub(crate) const LIST: &str = "NEARMISS_LOADED";

/// What lies here differs from node to node of a cluster, and counts only by the version that the
/// plug-in declares.
const SYSTEM: [&str; 10] = [
    "/usr/bin",
    "/usr/lib",
    "/usr/lib64",
    "/usr/share",
    "/lib",
    "/lib64",
    "/etc",
    "/proc",
    "/sys",
    "/dev",
];

/// Adds to the list the files that the processes of a group have mapped. Other systems than Linux
/// show none.
pub(crate) fn list_mapped(group: u32, list: &Path) {
    let (mut paths, group) = (BTreeSet::new(), group.to_string());
    for process in fs::read_dir("/proc").into_iter().flatten().flatten() {
        let read = |name| fs::read_to_string(process.path().join(name)).unwrap_or_default();
        if read("stat").rsplit_once(") ").and_then(|(_, fields)| fields.split(' ').nth(2))
            == Some(&group)
        {
            paths.extend(
                read("maps")
                    .lines()
                    .filter_map(|line| Some(format!("{}\n", &line[line.find('/')?..]))),
            );
        }
    }
    // A folder that cannot be written to ends the run when the trial is stored.
    let _ = File::options()
        .append(true)
        .open(list)
        .and_then(|mut file| file.write_all(String::from_iter(paths).as_bytes()));
}

impl Program {
    /// The files on a list. Those within the working folder are relative to it, so that the folder
    /// may move.
    pub fn listed_files(&self, list: &str) -> BTreeSet<PathBuf> {
        self.own_files(list.lines().map(PathBuf::from))
    }

    /// Likewise, the files that the command's own files name, and that those modules name in turn.
    /// A script may leave out its own extension, as an import does, and a folder that it names
    /// stands for the modules in it.
    pub fn mentioned_files(&self) -> BTreeSet<PathBuf> {
        let (mut unread, mut found) = (self.named_files(), BTreeSet::new());
        // An interpreter names nothing of the plug-in's.
        unread
            .retain(|file| self.command[0].contains('/') || Ok(file) != self.executable().as_ref());
        while let Some(file) = unread.pop() {
            let text = String::from_utf8_lossy(&fs::read(&file).unwrap_or_default()).into_owned();
            let words = text.split(|c: char| !c.is_alphanumeric() && !"._-+/".contains(c));
            let (beside, extension) = (file.parent().unwrap_or(&self.folder), file.extension());
            let is_module = |path: &PathBuf| extension.is_some() && path.extension() == extension;
            for word in
                words.filter(|word| word.contains(char::is_alphanumeric)).collect::<BTreeSet<_>>()
            {
                // What follows a variable starts with a slash, as in "$HERE/table.csv".
                let spellings = [word, word.trim_start_matches('/')]
                    .into_iter()
                    .filter(|word| word.contains('.'));
                let mut paths: Vec<_> = spellings
                    .flat_map(|word| [beside.join(word), self.folder.join(word)])
                    .collect();
                if let Some(extension) = extension {
                    let module =
                        if word.contains('/') { word.into() } else { word.replace('.', "/") };
                    let module = beside.join(module.trim_start_matches('/'));
                    let members = fs::read_dir(&module)
                        .into_iter()
                        .flatten()
                        .flatten()
                        .map(|entry| entry.path());
                    paths.extend(
                        members.filter(is_module).chain([module.with_added_extension(extension)]),
                    );
                }
                let files = paths
                    .into_iter()
                    .filter(|path| path.is_file())
                    .filter_map(|path| path.canonicalize().ok());
                unread.extend(files.filter(|path| found.insert(path.clone()) && is_module(path)));
            }
        }
        self.own_files(found.into_iter())
    }

    /// Whether a file is of the same kind as a script that the command names, and so is none of the
    /// plug-in's output.
    pub fn is_module(&self, path: &Path) -> bool {
        path.extension().is_some()
            && self.command.iter().any(|word| Path::new(word).extension() == path.extension())
    }

    fn own_files(&self, paths: impl Iterator<Item = PathBuf>) -> BTreeSet<PathBuf> {
        let named: Vec<PathBuf> =
            self.named_files().iter().filter_map(|path| path.canonicalize().ok()).collect();
        let folder = self.working_folder().and_then(fs::canonicalize).unwrap_or_default();
        let is_own = |path: &PathBuf| {
            path.is_file()
                && !named.contains(path)
                && !SYSTEM.iter().any(|system| path.starts_with(system))
        };
        let paths: BTreeSet<PathBuf> = paths.collect();
        let files =
            paths.iter().filter_map(|path| folder.join(path).canonicalize().ok()).filter(is_own);
        // An installed program runs in any folder.
        let moves = self.command.len() > 1 || Path::new(&self.command[0]).is_relative();
        files
            .map(|path| {
                path.strip_prefix(&folder).ok().filter(|_| moves).unwrap_or(&path).to_owned()
            })
            .collect()
    }
}
