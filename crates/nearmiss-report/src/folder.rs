//! Puts a report on disk, and keeps all that the user has added to an earlier one.
//!
//! A list in the folder has the hash of each file that was written. Only a file that still has it
//! is ever replaced.

use std::collections::HashSet;
use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf};

use nearmiss_results::REPORT_LIST;
use nearmiss_results::tell;

use crate::page::{Drawn, Report};

/// A file of the report that cannot be written or removed.
#[derive(Debug, thiserror::Error)]
#[error("{}: cannot be {action}: {cause}; {}", path.display(), cure(cause))]
pub struct ReportError {
    path: PathBuf,
    action: &'static str,
    cause: io::Error,
}

fn cure(cause: &io::Error) -> &'static str {
    use io::ErrorKind::*;
    match cause.kind() {
        StorageFull | QuotaExceeded => "free some space, then run `nearmiss report` on the folder",
        AlreadyExists | IsADirectory | NotADirectory => {
            "move what is in its way, or choose another folder"
        }
        _ => "make the folder writable, or choose another",
    }
}

pub(crate) fn refusal(path: &Path, action: &'static str) -> impl FnOnce(io::Error) -> ReportError {
    move |cause| ReportError { path: path.to_owned(), action, cause }
}

/// The list of a folder that [`write_listed`] fills.
const LIST: &str = ".drawn-by-nearmiss";

const PAGE: &str = "index.html";

type Files = [(String, Vec<u8>)];

pub(crate) fn write(report: &Report, folder: &Path) -> Result<PathBuf, ReportError> {
    let figures = folder.join("figures");
    fs::create_dir_all(&figures).map_err(refusal(&figures, "created"))?;
    let figure = |Drawn { file, svg, .. }: &Drawn| {
        (format!("figures/{file}"), (signature(file) + svg).into_bytes())
    };
    let pages = [(PAGE, &report.html), ("README.md", &report.markdown)];
    // Editors drop blank lines at the end, which would look like an edit.
    let pages =
        pages.map(|(name, text)| (name.to_owned(), format!("{}\n", text.trim_end()).into_bytes()));
    let files: Vec<_> = report.figures.iter().map(figure).chain(pages).collect();
    if !folder.join(REPORT_LIST).exists() {
        set_aside_unlisted(&files, folder)?;
    }
    List::read(folder, REPORT_LIST).replace(&files).map(|()| folder.join(PAGE))
}

/// Without a list, nothing tells whether an earlier page or figure has been edited. They move into
/// a folder.
fn set_aside_unlisted(files: &Files, folder: &Path) -> Result<(), ReportError> {
    let figures = fs::read_dir(folder.join("figures")).into_iter().flatten().flatten();
    let signed = figures.filter_map(|entry| {
        let name = entry.file_name().into_string().ok()?;
        fs::read(entry.path())
            .ok()?
            .starts_with(signature(&name).as_bytes())
            .then(|| format!("figures/{name}"))
    });
    let is_lost = |name: &String| {
        fs::read(folder.join(name))
            .is_ok_and(|old| !files.iter().any(|(new, content)| new == name && *content == old))
    };
    let names: Vec<String> = signed.chain([PAGE.to_owned()]).filter(is_lost).collect();
    let aside = (1..)
        .map(|number| folder.join(format!("earlier-report-{number}")))
        .find(|path| !path.exists());
    let Some(aside) = aside.filter(|_| !names.is_empty()) else { return Ok(()) };
    fs::create_dir_all(aside.join("figures")).map_err(refusal(&aside, "created"))?;
    for name in names {
        fs::rename(folder.join(&name), aside.join(&name))
            .map_err(refusal(&folder.join(&name), "moved"))?;
    }
    tell(format!(
        "The earlier page and its figures may have been edited, and are kept in {}",
        aside.display()
    ));
    Ok(())
}

pub(crate) fn is_listed(folder: &Path) -> bool {
    folder.join(LIST).is_file()
}

/// Writes files under their paths into a folder of their own, which must hold no other file of
/// those names.
pub(crate) fn write_listed(files: &Files, folder: &Path) -> Result<(), ReportError> {
    let list = List::read(folder, LIST);
    match files.iter().find(|(name, _)| !list.names.contains(name) && folder.join(name).exists()) {
        Some((taken, _)) => {
            Err(refusal(&folder.join(taken), "written")(io::ErrorKind::AlreadyExists.into()))
        }
        None => list.replace(files),
    }
}

/// The files that were last written into a folder.
struct List<'a> {
    folder: &'a Path,
    path: PathBuf,
    /// Each a hash and a name.
    entries: HashSet<String>,
    names: HashSet<String>,
}

fn entry(name: &str, hash: blake3::Hash) -> String {
    format!("{} {name}", hash.to_hex())
}

impl<'a> List<'a> {
    fn read(folder: &'a Path, name: &str) -> Self {
        let path = folder.join(name);
        let entries: HashSet<String> =
            fs::read_to_string(&path).unwrap_or_default().lines().map(Into::into).collect();
        let names =
            entries.iter().filter_map(|entry| Some(entry.split_once(' ')?.1.to_owned())).collect();
        Self { folder, path, entries, names }
    }

    fn has(&self, name: &str, content: &[u8]) -> bool {
        self.entries.contains(&entry(name, blake3::hash(content)))
    }

    fn save<'e>(&self, entries: impl Iterator<Item = &'e String>) -> Result<(), ReportError> {
        let text: String = entries.flat_map(|entry| [entry, "\n"]).collect();
        let saved =
            fs::create_dir_all(self.folder).and_then(|()| write_whole(&self.path, text.as_bytes()));
        saved.map_err(refusal(&self.path, "written"))
    }

    /// Writes files, and removes the listed ones that are not among them. One that the user has
    /// edited or made stays, and if there is a newer version, it goes beside it as `NAME.new`.
    fn replace(&self, files: &Files) -> Result<(), ReportError> {
        let (mut current, mut writes) = (Vec::new(), Vec::new());
        for (name, content) in files {
            let mut name = name.clone();
            loop {
                current.push(entry(&name, blake3::hash(content)));
                if let Some(renewed) = self.renewed(&name, content) {
                    writes.push((self.folder.join(&name), renewed));
                    break;
                }
                let beside = format!("{name}.new");
                if self.has(&name, content) && !self.names.contains(&beside) {
                    break;
                }
                let path = self.folder.join(&name);
                tell(format!(
                    "{} may have been edited, and stays; the new version is beside it, ending in \
                     .new",
                    path.display()
                ));
                name = beside;
            }
        }
        // Both versions are listed meanwhile, so that after a kill neither is taken for an edit.
        self.save(self.entries.iter().chain(&current))?;
        for (path, content) in &writes {
            let written = fs::create_dir_all(path.parent().unwrap_or(self.folder))
                .and_then(|()| write_whole(path, content));
            written.map_err(refusal(path, "written"))?;
        }
        let wanted: HashSet<&str> =
            current.iter().filter_map(|entry| Some(entry.split_once(' ')?.1)).collect();
        let is_within = |name: &str| {
            Path::new(name).components().all(|part| matches!(part, Component::Normal(_)))
        };
        for name in
            self.names.iter().filter(|name| !wanted.contains(name.as_str()) && is_within(name))
        {
            let path = self.folder.join(name);
            if fs::read(&path).is_ok_and(|old| self.has(name, &old)) {
                fs::remove_file(&path).map_err(refusal(&path, "removed"))?;
            }
        }
        self.save(current.iter())
    }

    /// What a file may become without loss. Notes above and below the text of a Markdown file stay
    /// around the new text.
    fn renewed(&self, name: &str, content: &[u8]) -> Option<Vec<u8>> {
        let path = self.folder.join(name);
        let Ok(old) = fs::read(&path) else { return (!path.is_file()).then(|| content.to_vec()) };
        if old == content || self.has(name, &old) {
            return Some(content.to_vec());
        }
        let lines: Vec<&[u8]> =
            old.split_inclusive(|&byte| byte == b'\n').filter(|_| name.ends_with(".md")).collect();
        let opening = content.split(|&byte| byte == b'\n').next()?;
        let first = lines.iter().position(|line| line.trim_ascii_end() == opening)?;
        let mut hasher = blake3::Hasher::new();
        for (last, line) in lines.iter().enumerate().skip(first) {
            // An editor may have changed the line ends, or added one to the last line.
            let line = line.strip_suffix(b"\n").unwrap_or(line);
            let unended = hasher.update(line.strip_suffix(b"\r").unwrap_or(line)).finalize();
            let ended = hasher.update(b"\n").finalize();
            if [ended, unended].iter().any(|&hash| self.entries.contains(&entry(name, hash))) {
                let end: &[u8] = if content.ends_with(b"\n") { b"" } else { b"\n" };
                return Some(
                    [&lines[..first], &[content, end], &lines[last + 1..]].concat().concat(),
                );
            }
        }
        None
    }
}

/// A kill or a full disk leaves the earlier file, and never half of this one.
fn write_whole(path: &Path, content: &[u8]) -> io::Result<()> {
    let partial = path.with_added_extension("partial");
    fs::write(&partial, content)
        .and_then(|()| fs::rename(&partial, path))
        .inspect_err(|_| _ = fs::remove_file(&partial))
}

/// How a figure's file opens. It holds the file's name, so a copy that the user renamed is the
/// user's.
fn signature(name: &str) -> String {
    format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<!-- {name}, drawn by nearmiss -->\n")
}
