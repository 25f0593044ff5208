//! The meshes, frames and tables that an experiment names, each read and hashed once.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use nearmiss_geometry::{Animation, Mesh};
use nearmiss_scenes::{FrameReader, Points, Poses, SceneError, parse_mesh, parse_points, parse_poses};

use crate::InputError;
use crate::document::{Node, Place, WHERE_PATHS_START};
use crate::results::InputRecord;

pub(super) struct Files {
    records: Vec<InputRecord>,
    meshes: HashMap<PathBuf, Arc<Mesh>>,
    poses: HashMap<PathBuf, Arc<Poses>>,
    points: HashMap<PathBuf, Arc<Points>>,
    animations: HashMap<Vec<PathBuf>, Arc<Animation>>,
}

impl Files {
    pub(super) fn new(records: Vec<InputRecord>) -> Self {
        Self {
            records,
            meshes: HashMap::new(),
            poses: HashMap::new(),
            points: HashMap::new(),
            animations: HashMap::new(),
        }
    }

    pub(super) fn mesh(&mut self, path: &Node) -> Result<Arc<Mesh>, InputError> {
        read_once(path, &mut self.meshes, &mut self.records, parse_mesh)
    }

    pub(super) fn poses(&mut self, path: &Node) -> Result<Arc<Poses>, InputError> {
        read_once(path, &mut self.poses, &mut self.records, parse_poses)
    }

    pub(super) fn points(&mut self, path: &Node) -> Result<Arc<Points>, InputError> {
        read_once(path, &mut self.points, &mut self.records, parse_points)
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
        if let Some(animation) = self.animations.get(&paths) {
            return Ok((name, animation.clone()));
        }
        let mut read = |path: &Path, place: &Place| {
            if path.is_dir() {
                let (folder, pattern) = (path.display(), "\"cloth/*.ply\"");
                return Err(
                    place.error(format!("{folder} is a folder; name its files by a pattern, such as {pattern}"))
                );
            }
            read_noted(path, place, &mut self.records)
        };
        let mut reader =
            FrameReader::new(first, &read(first, place)?, files.len()).map_err(|error| place.error(error))?;
        for (path, place) in later {
            reader.add(path, &read(path, place)?).map_err(|error| place.error(error))?;
        }
        let animation = Arc::new(reader.finish().map_err(|error| frames.place.error(error))?);
        self.animations.insert(paths, animation.clone());
        Ok((name, animation))
    }

    pub(super) fn into_records(self) -> Vec<InputRecord> {
        self.records
    }
}

/// The last part of a path, for descriptions.
pub(super) fn file_name(path: &Node) -> Result<String, InputError> {
    Ok(last_part(Path::new(&path.text()?)))
}

fn last_part(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn read_noted(path: &Path, named_at: &Place, records: &mut Vec<InputRecord>) -> Result<Vec<u8>, InputError> {
    let bytes =
        fs::read(path).map_err(|error| named_at.error(format!("{}: {error}; {WHERE_PATHS_START}", path.display())))?;
    InputRecord::note(records, path, &bytes);
    Ok(bytes)
}

fn read_once<T>(
    node: &Node,
    known: &mut HashMap<PathBuf, Arc<T>>,
    records: &mut Vec<InputRecord>,
    parse: fn(&Path, &[u8]) -> Result<T, SceneError>,
) -> Result<Arc<T>, InputError> {
    let path = node.place.resolve(&node.text()?);
    if let Some(content) = known.get(&path) {
        return Ok(content.clone());
    }
    let bytes = read_noted(&path, &node.place, records)?;
    let content = Arc::new(parse(&path, &bytes).map_err(|error| InputError(error.to_string()))?);
    known.insert(path, content.clone());
    Ok(content)
}
