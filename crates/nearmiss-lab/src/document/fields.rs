//! A map whose keys are known in advance.

use nearmiss_core::suggest;

use super::{Kind, Node};
use crate::InputError;

/// A map that holds no unknown key.
pub(crate) struct Fields<'a>(&'a Node);

impl<'a> Fields<'a> {
    /// Checks the keys before any is read, so that a misspelt key is reported as such, not as a missing one.
    pub(crate) fn of(node: &'a Node, known: &[&str]) -> Result<Self, InputError> {
        match node.entries()?.iter().find(|entry| !known.contains(&entry.key.as_str())) {
            Some(entry) => {
                let cure = suggest(&entry.key, known.iter().copied());
                Err(entry.place.error(format!("unknown key `{}`; {cure}", entry.key)))
            }
            None => Ok(Self(node)),
        }
    }

    pub(crate) fn get(&self, key: &str) -> Option<&'a Node> {
        self.0.get(key)
    }

    /// The value under `key` as `read` takes it, or the default if the key is absent or left empty.
    pub(crate) fn or<T>(
        &self,
        key: &str,
        default: T,
        read: impl FnOnce(&'a Node) -> Result<T, InputError>,
    ) -> Result<T, InputError> {
        self.get(key).filter(|node| !matches!(node.kind, Kind::Null)).map_or(Ok(default), read)
    }

    /// A key that must be there. `example` is a value to suggest.
    pub(crate) fn require(&self, key: &str, example: &str) -> Result<&'a Node, InputError> {
        self.get(key)
            .ok_or_else(|| self.0.place.error(format!("`{key}` is missing; add one, such as `{key}: {example}`")))
    }
}
