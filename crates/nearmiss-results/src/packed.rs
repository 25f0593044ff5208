//! Lists that are too large for a table, each in a binary file.

use std::path::Path;
use std::{fs, io};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{StoreError, write_whole};

pub(super) fn load<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>, StoreError> {
    let damaged =
        |error: String| StoreError::new(path, format!("{error}; restore the file, or remove it"));
    match fs::read(path) {
        Ok(bytes) => postcard::from_bytes(&bytes).map_err(|error| damaged(error.to_string())),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
        Err(error) => Err(damaged(error.to_string())),
    }
}

/// A run with an empty list has no such file, not even that of the run which it replaces.
pub(super) fn save<T: Serialize>(path: &Path, items: &[T]) -> Result<(), StoreError> {
    match items {
        [] if path.exists() => fs::remove_file(path).map_err(|error| StoreError::new(path, error)),
        [] => Ok(()),
        _ => write_whole(
            path,
            &postcard::to_stdvec(items).map_err(|error| StoreError::new(path, error))?,
        ),
    }
}
