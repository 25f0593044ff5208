//! Reads a run's stored scenes, or another of its binary lists. The first byte tells which.
#![no_main]

use std::fs;
use std::sync::LazyLock;

use nearmiss_fuzz::{folder_of, write};
use nearmiss_results::{Results, View};
use tempfile::TempDir;

const LISTS: [&str; 7] = ["scenes", "trees", "slices", "pictures", "films", "failures", "surfaces"];

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| {
    let (folder, mut results) = (folder_of(&[]), Results::default());
    results.manifest.format_version = nearmiss_results::FORMAT_VERSION;
    results.manifest.experiment = serde_json::json!({});
    results.save(folder.path()).expect("the folder can be written");
    folder
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&which, list)) = bytes.split_first() else { return };
    let name = format!("{}.bin", LISTS[usize::from(which) % LISTS.len()]);
    write(&FOLDER.path().join(&name), list);
    match Results::load(FOLDER.path()) {
        Ok(results) => {
            let of_trees = results.trees.iter().flat_map(|tree| &tree.views);
            let views = results.portraits.iter().flat_map(|it| &it.views).chain(of_trees);
            assert!(views.filter_map(View::pixels).all(|it| it.len() == View::SIDE * View::SIDE));
        }
        Err(error) => assert!(error.to_string().contains(&name), "{error}"),
    }
    fs::remove_file(FOLDER.path().join(name)).expect("the file is there");
});
