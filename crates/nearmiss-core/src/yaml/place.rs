//! Where a value was written.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A fault in an experiment or in a file that it names. The message gives the file, the place and
/// the cure.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct InputError(pub String);

/// A piece of YAML: a file, or the value of a `--set`.
#[derive(Default)]
pub struct Source {
    /// What messages call it.
    pub name: String,
    /// The YAML itself.
    pub text: String,
    /// What the paths in it are relative to.
    pub folder: PathBuf,
    /// Whether a message should name and quote a line of it.
    pub has_lines: bool,
}

impl Source {
    /// An error at a line and column, both counted from 1, with that line quoted.
    pub fn error(&self, (line, column): (usize, usize), message: impl Display) -> InputError {
        if !self.has_lines {
            return InputError(format!("{}: {message}", self.name));
        }
        let skipped = column.saturating_sub(70);
        let text = self.text.lines().nth(line.saturating_sub(1)).unwrap_or_default();
        let shown: String = text
            .chars()
            .skip(skipped)
            .take(100)
            .map(|c| if c.is_control() { ' ' } else { c })
            .collect();
        let caret = column - skipped;
        InputError(format!(
            "{}, line {line}: {message}\n{line:>5} | {shown}\n      | {:>caret$}",
            self.name, "^"
        ))
    }
}

/// Where a node starts.
#[derive(Clone, Default)]
pub struct Place {
    /// The text that it is in.
    pub source: Arc<Source>,
    /// The line and the column, both counted from 1.
    pub position: (usize, usize),
}

impl Place {
    /// An error here.
    pub fn error(&self, message: impl Display) -> InputError {
        self.source.error(self.position, message)
    }

    /// A path that was written here, as the run must open it.
    pub fn resolve(&self, path: &str) -> PathBuf {
        self.source.folder.join(Path::new(path))
    }
}
