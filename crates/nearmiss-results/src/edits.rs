//! Tables that the user has edited, as by adding a column of notes. They are moved aside before
//! they are written again.

use std::fs;
use std::path::Path;

use crate::files::{StoreError, hash_of, tell, write_whole};

/// Has a line for each table, with its hash as it was written.
const LIST: &str = ".tables-by-nearmiss";

/// The same for the files of the report.
pub const REPORT_LIST: &str = ".report-by-nearmiss";

/// Whether a file of the report is known to be as it was written.
pub fn is_as_drawn(folder: &Path, name: &str) -> bool {
    let (list, hash) = (
        fs::read_to_string(folder.join(REPORT_LIST)).unwrap_or_default(),
        hash_of(&folder.join(name)),
    );
    hash.is_some_and(|hash| list.contains(&format!("{hash} {name}")))
}

/// Lets `write` replace the tables of these names.
pub(crate) fn keeping_edits(
    folder: &Path,
    names: &[&str],
    write: impl FnOnce() -> Result<(), StoreError>,
) -> Result<(), StoreError> {
    let list = folder.join(LIST);
    let earlier = fs::read_to_string(&list).unwrap_or_default();
    for (written, name) in
        earlier.lines().filter_map(|line| line.split_once(' ')).filter(|it| names.contains(&it.1))
    {
        if hash_of(&folder.join(name)).is_some_and(|now| now != written) {
            set_aside(&folder.join(name))?;
        }
    }
    // A kill in between then leaves no table that seems to be edited.
    _ = fs::remove_file(&list);
    write()?;
    let lines =
        names.iter().filter_map(|name| Some(format!("{} {name}\n", hash_of(&folder.join(name))?)));
    write_whole(&list, lines.collect::<String>().as_bytes())
}

/// Renames `NAME.csv` to `NAME.edited-1.csv`, or the next that is free.
pub fn set_aside(path: &Path) -> Result<(), StoreError> {
    let mut names = (1..).map(|number| path.with_extension(format!("edited-{number}.csv")));
    let aside = names.find(|aside| !aside.exists()).unwrap_or_default();
    fs::rename(path, &aside).map_err(|error| StoreError::writing(path, &error))?;
    tell(format!("{} has been edited, and is kept as {}", path.display(), aside.display()));
    Ok(())
}
