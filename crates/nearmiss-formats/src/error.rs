//! The one error of the crate: a file, a place in it, and a fault with its cure.

use std::fmt;
use std::path::{Path, PathBuf};

use nearmiss_geometry::{MeshError, PoseError};

/// Why a mesh or a set of poses could not be read or made.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SceneError {
    file: Option<PathBuf>,
    place: Option<Place>,
    message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Place {
    /// Counts from 1, as editors do.
    Line(usize),
    /// Counts from 0, as hex dumps do.
    Byte(usize),
}

impl SceneError {
    /// A fault of the whole file or scene.
    pub fn new(message: impl Into<String>) -> Self {
        Self { file: None, place: None, message: message.into() }
    }

    pub(crate) fn at(place: Place, message: impl Into<String>) -> Self {
        Self { place: Some(place), ..Self::new(message) }
    }

    /// A fault on a line, counted from 1.
    pub fn on_line(line: usize, message: impl Into<String>) -> Self {
        Self::at(Place::Line(line), message)
    }

    /// Names the file.
    pub fn in_file(self, path: &Path) -> Self {
        Self { file: Some(path.to_owned()), ..self }
    }
}

impl fmt::Display for SceneError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            match self.place {
                Some(Place::Line(line)) => write!(f, "{}, line {line}: ", file.display())?,
                Some(Place::Byte(offset)) => write!(f, "{}, byte {offset}: ", file.display())?,
                None => write!(f, "{}: ", file.display())?,
            }
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for SceneError {}

impl From<MeshError> for SceneError {
    fn from(error: MeshError) -> Self {
        Self::new(error.to_string())
    }
}

impl From<PoseError> for SceneError {
    fn from(error: PoseError) -> Self {
        Self::new(error.to_string())
    }
}

/// A piece of a file, made short and printable enough for a message.
pub fn quoted(text: &str) -> String {
    const LONGEST: usize = 40;
    let shown: String =
        text.chars().take(LONGEST).map(|c| if c.is_control() { '?' } else { c }).collect();
    let more = if text.chars().nth(LONGEST).is_some() { "..." } else { "" };
    format!("`{shown}{more}`")
}
