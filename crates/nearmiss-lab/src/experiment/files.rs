//! The meshes, frames and tables that an experiment names, each read and hashed once.

use std::collections::HashMap;
use std::hash::Hash;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use nearmiss_core::Crowd;
use nearmiss_geometry::rig::Rig;
use nearmiss_geometry::{Animation, Mesh};
use nearmiss_scenes::{
    FileKind, FrameReader, KnownImpacts, Layout, Motions, Points, Poses, Quartets, SceneError, parse_crowd,
    parse_impacts, parse_mesh, parse_motions, parse_points, parse_poses, parse_quartets, parse_rig,
};

use crate::InputError;
use crate::document::{Node, Place, WHERE_PATHS_START};
use crate::results::InputRecord;

pub(super) struct Files {
    ledger: Ledger,
    meshes: HashMap<PathBuf, Known<Mesh>>,
    poses: HashMap<Option<Layout>, HashMap<PathBuf, Known<Poses>>>,
    points: HashMap<PathBuf, Known<Points>>,
    crowds: HashMap<PathBuf, Known<Crowd>>,
    motions: HashMap<PathBuf, Known<Motions>>,
    quartets: HashMap<PathBuf, Known<Quartets>>,
    impacts: HashMap<PathBuf, Known<KnownImpacts>>,
    rigs: HashMap<PathBuf, Known<Option<Rig>>>,
    animations: HashMap<Vec<PathBuf>, Known<Animation>>,
}

/// What was parsed, with the hash of each file that went into it.
type Known<T> = (Arc<T>, Vec<String>);

/// Every byte of input passes through here, so that no result outlives a change of it.
struct Ledger {
    records: Vec<InputRecord>,
    /// The hashes of the files that the current scene uses.
    used: Vec<String>,
}

impl Ledger {
    fn read(&mut self, path: &Path, kind: FileKind) -> io::Result<Vec<u8>> {
        let bytes = kind.read(path)?;
        self.used.push(InputRecord::note(&mut self.records, path, &bytes));
        Ok(bytes)
    }

    /// A file that the experiment itself names.
    fn read_named(&mut self, path: &Path, kind: FileKind, named_at: &Place) -> Result<Vec<u8>, InputError> {
        self.read(path, kind).map_err(|error| match error.kind() {
            io::ErrorKind::InvalidInput => named_at.error(format!("{}: {error}", path.display())),
            _ => named_at.error(format!("{}: {error}; {WHERE_PATHS_START}", path.display())),
        })
    }

    /// Reads the files that a mesh file names.
    fn linked(&mut self) -> impl FnMut(&Path) -> io::Result<Vec<u8>> {
        |path| self.read(path, FileKind::Buffer)
    }

    /// What `known` holds under `key`, which is parsed the first time.
    fn once<K: Eq + Hash, T>(
        &mut self,
        known: &mut HashMap<K, Known<T>>,
        key: K,
        parse: impl FnOnce(&mut Self) -> Result<T, InputError>,
    ) -> Result<Arc<T>, InputError> {
        if let Some((content, hashes)) = known.get(&key) {
            self.used.extend_from_slice(hashes);
            return Ok(content.clone());
        }
        let first = self.used.len();
        let content = Arc::new(parse(self)?);
        known.insert(key, (content.clone(), self.used[first..].to_vec()));
        Ok(content)
    }
}

impl Files {
    pub(super) fn new(records: Vec<InputRecord>) -> Self {
        Self {
            ledger: Ledger { records, used: Vec::new() },
            meshes: HashMap::new(),
            poses: HashMap::new(),
            points: HashMap::new(),
            crowds: HashMap::new(),
            motions: HashMap::new(),
            quartets: HashMap::new(),
            impacts: HashMap::new(),
            rigs: HashMap::new(),
            animations: HashMap::new(),
        }
    }

    pub(super) fn mesh(&mut self, path: &Node) -> Result<Arc<Mesh>, InputError> {
        read_once(path, &mut self.meshes, &mut self.ledger, FileKind::Mesh, |path, bytes, ledger| {
            parse_mesh(path, bytes, &mut ledger.linked())
        })
    }

    pub(super) fn poses(&mut self, path: &Node, layout: Option<Layout>) -> Result<Arc<Poses>, InputError> {
        let known = self.poses.entry(layout).or_default();
        read_once(path, known, &mut self.ledger, FileKind::Table, |path, bytes, _| parse_poses(path, bytes, layout))
    }

    pub(super) fn points(&mut self, path: &Node) -> Result<Arc<Points>, InputError> {
        read_once(path, &mut self.points, &mut self.ledger, FileKind::Table, |path, bytes, _| parse_points(path, bytes))
    }

    pub(super) fn crowd(&mut self, path: &Node) -> Result<Arc<Crowd>, InputError> {
        read_once(path, &mut self.crowds, &mut self.ledger, FileKind::Table, |path, bytes, _| parse_crowd(path, bytes))
    }

    pub(super) fn motions(&mut self, path: &Node) -> Result<Arc<Motions>, InputError> {
        read_once(path, &mut self.motions, &mut self.ledger, FileKind::Table, |path, bytes, _| {
            parse_motions(path, bytes)
        })
    }

    pub(super) fn impacts(&mut self, path: &Node) -> Result<Arc<KnownImpacts>, InputError> {
        read_once(path, &mut self.impacts, &mut self.ledger, FileKind::Table, |path, bytes, _| {
            parse_impacts(path, bytes)
        })
    }

    pub(super) fn rig(&mut self, path: &Node) -> Result<Rig, InputError> {
        let rig = read_once(path, &mut self.rigs, &mut self.ledger, FileKind::Mesh, |path, bytes, ledger| {
            parse_rig(path, bytes, &mut ledger.linked())
        })?;
        Option::clone(&rig)
            .ok_or_else(|| path.place.error("this file has no bones; a rig is a glTF file with a skin or an animation"))
    }

    /// The queries of each file that `files` lists, with its name.
    pub(super) fn quartets(&mut self, files: &Node) -> Result<Vec<(String, Arc<Quartets>)>, InputError> {
        let read = |(path, place): (PathBuf, &Place)| {
            let quartets = self.ledger.once(&mut self.quartets, path.clone(), |ledger| {
                let bytes = ledger.read_named(&path, FileKind::Table, place)?;
                parse_quartets(&path, &bytes).map_err(|error| InputError(error.to_string()))
            });
            Ok((last_part(&path), quartets?))
        };
        files.files()?.into_iter().map(read).collect()
    }

    /// The animation that `frames` lists, and a name for it.
    pub(super) fn animation(&mut self, frames: &Node) -> Result<(String, Arc<Animation>), InputError> {
        let files = frames.files()?;
        let [(first, place), later @ ..] = &files[..] else { return Err(frames.expected("a file for each frame")) };
        let name = match later.last() {
            Some((last, _)) => format!("{} to {}", last_part(first), last_part(last)),
            None => last_part(first),
        };
        let paths: Vec<PathBuf> = files.iter().map(|(path, _)| path.clone()).collect();
        let animation = self.ledger.once(&mut self.animations, paths, |ledger| {
            let read = |ledger: &mut Ledger, path: &Path, place: &Place| {
                if path.is_dir() {
                    let (folder, pattern) = (path.display(), "\"cloth/*.ply\"");
                    return Err(
                        place.error(format!("{folder} is a folder; name its files by a pattern, such as {pattern}"))
                    );
                }
                ledger.read_named(path, FileKind::Mesh, place)
            };
            let mut reader = FrameReader::new(first, &read(ledger, first, place)?, files.len(), &mut ledger.linked())
                .map_err(|error| place.error(error))?;
            for (path, place) in later {
                reader
                    .add(path, &read(ledger, path, place)?, &mut ledger.linked())
                    .map_err(|error| place.error(error))?;
            }
            reader.finish().map_err(|error| frames.place.error(error))
        })?;
        Ok((name, animation))
    }

    /// The hashes of the files that were asked for since the last call.
    pub(super) fn take_used(&mut self) -> Vec<String> {
        std::mem::take(&mut self.ledger.used)
    }

    pub(super) fn into_records(self) -> Vec<InputRecord> {
        self.ledger.records
    }
}

/// The last part of a path, for descriptions.
pub(super) fn file_name(path: &Node) -> Result<String, InputError> {
    Ok(last_part(Path::new(&path.text()?)))
}

fn last_part(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn read_once<T>(
    node: &Node,
    known: &mut HashMap<PathBuf, Known<T>>,
    ledger: &mut Ledger,
    kind: FileKind,
    parse: impl FnOnce(&Path, &[u8], &mut Ledger) -> Result<T, SceneError>,
) -> Result<Arc<T>, InputError> {
    let path = node.place.resolve(&node.text()?);
    ledger.once(known, path.clone(), |ledger| {
        parse(&path, &ledger.read_named(&path, kind, &node.place)?, ledger)
            .map_err(|error| InputError(error.to_string()))
    })
}
