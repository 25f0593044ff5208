//! The meshes, frames and tables that an experiment names, each read and hashed once.

use std::any::{Any, TypeId};
use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use nearmiss_formats::{FileKind, FrameReader, Linked, SceneError, parse_mesh};
use nearmiss_geometry::{Animation, Mesh};
use nearmiss_results::InputRecord;

use super::{InputError, Node, Place, WHERE_PATHS_START};

/// Every byte of input passes through here, so that no result outlives a change of it.
#[derive(Default)]
pub struct Files {
    records: Vec<InputRecord>,
    noted: HashSet<InputRecord>,
    /// The hashes of the files that the current scene uses.
    used: Vec<String>,
    known: HashMap<Parsing, Parsed>,
}

/// What some files are parsed as: a type, and any option that bears on it.
type Parsing = (TypeId, &'static str, Vec<PathBuf>);

/// What was parsed, with the hash of each file that went into it.
type Parsed = (Arc<dyn Any + Send + Sync>, Vec<String>);

impl Files {
    /// Goes on from the files that are recorded already.
    pub fn new(records: Vec<InputRecord>) -> Self {
        Self { noted: records.iter().cloned().collect(), records, ..Self::default() }
    }

    fn read(&mut self, path: &Path, kind: FileKind) -> io::Result<Vec<u8>> {
        let bytes = kind.read(path)?;
        let record = InputRecord::new(path, &bytes);
        self.used.push(record.blake3.clone());
        self.records.extend(self.noted.insert(record.clone()).then_some(record));
        Ok(bytes)
    }

    /// A file that the experiment itself names.
    fn read_named(
        &mut self,
        path: &Path,
        kind: FileKind,
        named_at: &Place,
    ) -> Result<Vec<u8>, InputError> {
        self.read(path, kind).map_err(|error| match error.kind() {
            io::ErrorKind::InvalidInput => named_at.error(format!("{}: {error}", path.display())),
            _ => named_at.error(format!("{}: {error}; {WHERE_PATHS_START}", path.display())),
        })
    }

    /// Reads the files that a mesh file names.
    fn linked(&mut self) -> impl FnMut(&Path) -> io::Result<Vec<u8>> {
        |path| self.read(path, FileKind::Buffer)
    }

    /// Parses only the first time.
    fn once<T: Any + Send + Sync>(
        &mut self,
        option: &'static str,
        paths: Vec<PathBuf>,
        parse: impl FnOnce(&mut Self) -> Result<T, InputError>,
    ) -> Result<Arc<T>, InputError> {
        let key = (TypeId::of::<T>(), option, paths);
        if let Some((content, hashes)) = self.known.get(&key)
            && let Ok(content) = content.clone().downcast()
        {
            self.used.extend_from_slice(hashes);
            return Ok(content);
        }
        let first = self.used.len();
        let content = Arc::new(parse(self)?);
        self.known.insert(key, (content.clone(), self.used[first..].to_vec()));
        Ok(content)
    }

    /// What `parse` makes of a file. A type has one parser, or one for each `option`.
    pub fn parsed<T: Any + Send + Sync>(
        &mut self,
        named: (&Path, &Place),
        form: (FileKind, &'static str),
        parse: impl FnOnce(&Path, &[u8], &mut Linked) -> Result<T, SceneError>,
    ) -> Result<Arc<T>, InputError> {
        self.parsed_with(named, form, &[], parse)
    }

    /// The same, where other paths bear on it too.
    pub(crate) fn parsed_with<T: Any + Send + Sync>(
        &mut self,
        (path, named_at): (&Path, &Place),
        (kind, option): (FileKind, &'static str),
        others: &[PathBuf],
        parse: impl FnOnce(&Path, &[u8], &mut Linked) -> Result<T, SceneError>,
    ) -> Result<Arc<T>, InputError> {
        self.once(option, [&[path.into()], others].concat(), |files| {
            let bytes = files.read_named(path, kind, named_at)?;
            parse(path, &bytes, &mut files.linked()).map_err(|error| InputError(error.to_string()))
        })
    }

    /// The same for the table that a node names.
    pub fn table<T: Any + Send + Sync>(
        &mut self,
        path: &Node,
        parse: fn(&Path, &[u8]) -> Result<T, SceneError>,
    ) -> Result<Arc<T>, InputError> {
        self.parsed((&path.path()?, &path.place), (FileKind::Table, ""), |path, bytes, _| {
            parse(path, bytes)
        })
    }

    /// The bytes of a file whose meaning depends on the rest of its scene.
    pub(crate) fn bytes(
        &mut self,
        named: (&Path, &Place),
        kind: FileKind,
    ) -> Result<Arc<Vec<u8>>, InputError> {
        self.parsed(named, (kind, ""), |_, bytes, _| Ok(bytes.to_vec()))
    }

    /// The mesh that a node names.
    pub fn mesh(&mut self, path: &Node) -> Result<Arc<Mesh>, InputError> {
        self.parsed((&path.path()?, &path.place), (FileKind::Mesh, ""), |path, bytes, linked| {
            parse_mesh(path, bytes, linked)
        })
    }

    /// The animation that `frames` lists, and a name for it.
    pub fn animation(&mut self, frames: &Node) -> Result<(String, Arc<Animation>), InputError> {
        let files = frames.files()?;
        let [(first, place), later @ ..] = &files[..] else {
            return Err(frames.expected("a file for each frame"));
        };
        let name = match later.last() {
            Some((last, _)) => format!("{} to {}", file_name(first), file_name(last)),
            None => file_name(first),
        };
        let animation =
            self.once("", files.iter().map(|(path, _)| path.clone()).collect(), |own| {
                let read = |own: &mut Self, path: &Path, place: &Place| {
                    if path.is_dir() {
                        let (folder, pattern) = (path.display(), "\"cloth/*.ply\"");
                        return Err(place.error(format!(
                            "{folder} is a folder; name its files by a pattern, such as {pattern}"
                        )));
                    }
                    own.read_named(path, FileKind::Mesh, place)
                };
                let mut reader = FrameReader::new(
                    first,
                    &read(own, first, place)?,
                    files.len(),
                    &mut own.linked(),
                )
                .map_err(|error| place.error(error))?;
                for (path, place) in later {
                    reader
                        .add(path, &read(own, path, place)?, &mut own.linked())
                        .map_err(|error| place.error(error))?;
                }
                reader.finish().map_err(|error| frames.place.error(error))
            })?;
        Ok((name, animation))
    }

    /// The hashes of the files that were asked for since the last call.
    pub fn take_used(&mut self) -> Vec<String> {
        std::mem::take(&mut self.used)
    }

    /// Lets go of what was parsed from these files.
    pub fn forget(&mut self, paths: &[PathBuf]) {
        self.known.retain(|(.., own), _| !own.iter().any(|path| paths.contains(path)));
    }

    /// Every file that was read.
    pub fn into_records(self) -> Vec<InputRecord> {
        self.records
    }
}

impl Node {
    /// The file that it names, as the run must open it.
    pub fn path(&self) -> Result<PathBuf, InputError> {
        Ok(self.place.resolve(&self.text()?))
    }
}

/// The last part of a path, for descriptions.
pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
