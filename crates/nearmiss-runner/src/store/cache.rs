//! Generated scenes and the oracle's answers, kept under a hash of all that they depend on.
//!
//! A cache only saves time. So an entry that cannot be read is made again, and one that cannot be
//! written is dropped.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::Serialize;
use serde::de::DeserializeOwned;

use nearmiss_results::write_whole;

/// An entry is kept if making it took longer than this, and than writing it would at
/// [`BYTES_A_SECOND`].
const WORTH_KEEPING: Duration = Duration::from_millis(2);
const BYTES_A_SECOND: f64 = 200e6;

pub(crate) struct Cache(pub(crate) PathBuf);

impl Cache {
    pub(crate) fn of_run(folder: &Path) -> Self {
        Self(folder.join("cache"))
    }

    /// The `part` of the scene with this key: from the cache, or else made and then kept.
    pub(crate) fn get_or_make<T: Serialize + DeserializeOwned, E>(
        &self,
        key: &str,
        part: &str,
        make: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        let path = self.0.join(format!("{key}.{part}"));
        if let Some(kept) = read(&path) {
            return Ok(kept);
        }
        let start = Instant::now();
        let made = make()?;
        let saved = start.elapsed().saturating_sub(WORTH_KEEPING).as_secs_f64();
        if saved > 0.0
            && let Ok(mut bytes) = postcard::to_stdvec(&made)
            && (bytes.len() as f64) < saved * BYTES_A_SECOND
            && fs::create_dir_all(&self.0).is_ok()
        {
            bytes.extend(*blake3::hash(&bytes).as_bytes());
            let _ = write_whole(&path, &bytes);
        }
        Ok(made)
    }
}

fn read<T: DeserializeOwned>(path: &Path) -> Option<T> {
    let bytes = fs::read(path).ok()?;
    let (content, checksum) = bytes.split_last_chunk()?;
    (blake3::hash(content) == *checksum).then(|| postcard::from_bytes(content).ok())?
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_is_reused_only_under_its_key_and_while_it_is_whole() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::of_run(folder.path());
        let get = |key, value: u32| {
            let make = || Ok::<_, ()>((std::thread::sleep(3 * WORTH_KEEPING), value).1);
            cache.get_or_make(key, "scene", make).unwrap()
        };
        assert_eq!([get("a", 1), get("a", 2), get("b", 3)], [1, 1, 3]);
        let mut bytes = fs::read(cache.0.join("a.scene")).unwrap();
        bytes[0] ^= 4;
        fs::write(cache.0.join("a.scene"), bytes).unwrap();
        assert_eq!(get("a", 4), 4);
    }
}
