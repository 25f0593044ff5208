//! Paths with wildcards, such as `cloth/*.ply`.

use std::fs;
use std::path::{Path, PathBuf};

use glob::{MatchOptions, Pattern};

use super::{InputError, Node, Place, natural};

impl Node {
    /// The files that a path, a pattern or a list of them names, each with where it is named.
    pub fn files(&self) -> Result<Vec<(PathBuf, &Place)>, InputError> {
        let mut files = Vec::new();
        for item in self.one_or_more()? {
            files.extend(item.paths()?.into_iter().map(|path| (path, &item.place)));
        }
        Ok(files)
    }

    /// If it is a pattern: each file that it matches, with what its wildcards stand for.
    ///
    /// That label is the parts of the path that have a wildcard, less an ending that all must have.
    pub fn matches(&self) -> Result<Option<Vec<(PathBuf, String)>>, InputError> {
        let is_pattern = |text: &String| has_wildcard(text) && !self.place.resolve(text).exists();
        let Some(written) = self.text().ok().filter(is_pattern) else { return Ok(None) };
        let pattern = Path::new(&written);
        let ending = pattern.extension().map(|it| format!(".{}", it.display()));
        let ending = ending.filter(|it| !has_wildcard(it)).unwrap_or_default();
        let label = |path: PathBuf| {
            let parts = path.iter().rev().zip(pattern.iter().rev()).enumerate();
            let mut matched =
                Vec::from_iter(parts.filter(|(_, (own, its))| own != its).map(|(at, (own, _))| {
                    let own = own.to_string_lossy();
                    own.strip_suffix(&ending).filter(|_| at == 0).unwrap_or(&own).to_owned()
                }));
            matched.reverse();
            (path, matched.join("/"))
        };
        Ok(Some(self.paths()?.into_iter().map(label).collect()))
    }

    /// The files that this path or pattern names, as the run must open them, in natural order.
    ///
    /// Each part of the path is a pattern only where nothing has that very name, so a folder called
    /// `take [2]` needs no escaping. A path without wildcards is given whether it exists or not.
    fn paths(&self) -> Result<Vec<PathBuf>, InputError> {
        let written = self
            .text()
            .map_err(|_| self.expected("a path, or a pattern such as \"cloth/*.ply\""))?;
        let literal = self.place.resolve(&written);
        if literal.exists() || !has_wildcard(&written) {
            return Ok(vec![literal]);
        }
        let mut paths = vec![self.place.resolve("")];
        for part in Path::new(&written).iter().map(|part| part.to_string_lossy()) {
            let found =
                paths.iter().map(|folder| matches_in(folder, &part)).collect::<Result<Vec<_>, _>>();
            paths = found
                .map_err(|problem| self.place.error(format!("`{written}` {problem}")))?
                .concat();
        }
        paths.retain(|path| !path.is_dir());
        if paths.is_empty() {
            return Err(self
                .place
                .error(format!("no file matches {}; {WHERE_PATHS_START}", literal.display())));
        }
        Ok(paths)
    }
}

/// The cure for a file that is not found.
pub const WHERE_PATHS_START: &str = "a path starts from the folder of the file that names it, or \
    for --set from the working directory";

fn has_wildcard(text: &str) -> bool {
    text.contains(['*', '?', '['])
}

fn matches_in(folder: &Path, part: &str) -> Result<Vec<PathBuf>, String> {
    let literal = folder.join(part);
    // A broken link counts, so that it is reported as unreadable and not skipped as a frame.
    if literal.symlink_metadata().is_ok() {
        return Ok(vec![literal]);
    }
    let listed = Path::new(".").join(folder);
    if !has_wildcard(part) || !listed.is_dir() {
        return Ok(Vec::new());
    }
    if part.contains("**") {
        return Err(
            "has `**`, which is not supported; write one `*` for each level of folders".into()
        );
    }
    let pattern = Pattern::new(part)
        .map_err(|_| "has a `[` without its `]`; close it, or write `[[]` for a bracket")?;
    // Hidden files stay out, such as the `._frame-1.ply` that macOS leaves beside a frame.
    let options = MatchOptions { require_literal_leading_dot: true, ..MatchOptions::new() };
    let names = fs::read_dir(&listed)
        .and_then(|entries| entries.map(|entry| Ok(entry?.file_name())).collect());
    let mut names: Vec<_> =
        names.map_err(|error| format!("cannot be matched in {}: {error}", folder.display()))?;
    names.retain(|name| pattern.matches_with(&name.to_string_lossy(), options));
    natural::sort(&mut names);
    Ok(names.into_iter().map(|name| folder.join(name)).collect())
}
