//! The meshes and tables that an experiment names, each read and hashed once.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use nearmiss_geometry::Mesh;
use nearmiss_scenes::{Poses, SceneError, parse_mesh, parse_poses};

use crate::InputError;
use crate::document::Node;
use crate::results::InputRecord;

pub(super) struct Files {
    records: Vec<InputRecord>,
    meshes: HashMap<PathBuf, Arc<Mesh>>,
    poses: HashMap<PathBuf, Arc<Poses>>,
}

impl Files {
    pub(super) fn new(records: Vec<InputRecord>) -> Self {
        Self { records, meshes: HashMap::new(), poses: HashMap::new() }
    }

    pub(super) fn mesh(&mut self, path: &Node) -> Result<Arc<Mesh>, InputError> {
        read_once(path, &mut self.meshes, &mut self.records, parse_mesh)
    }

    pub(super) fn poses(&mut self, path: &Node) -> Result<Arc<Poses>, InputError> {
        read_once(path, &mut self.poses, &mut self.records, parse_poses)
    }

    pub(super) fn into_records(self) -> Vec<InputRecord> {
        self.records
    }
}

/// The last part of a path, for descriptions.
pub(super) fn file_name(path: &Node) -> Result<String, InputError> {
    Ok(Path::new(&path.text()?).file_name().unwrap_or_default().to_string_lossy().into_owned())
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
    let cure = "a path starts from the folder of the file that names it, or for --set from the working directory";
    let bytes = fs::read(&path).map_err(|error| node.place.error(format!("{}: {error}; {cure}", path.display())))?;
    InputRecord::note(records, &path, &bytes);
    let content = Arc::new(parse(&path, &bytes).map_err(|error| InputError(error.to_string()))?);
    known.insert(path, content.clone());
    Ok(content)
}
