//! A run that a release has stored, in each format. `manifest.json` holds the experiment that made
//! it.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use crate::sandbox::Sandbox;

fn with_stored(format: &str) -> Sandbox {
    let (sandbox, stored) =
        (Sandbox::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored").join(format));
    for folder in ["", "answers"] {
        fs::create_dir_all(sandbox.path("old").join(folder)).unwrap();
        for file in fs::read_dir(stored.join(folder))
            .unwrap()
            .map(Result::unwrap)
            .filter(|file| file.path().is_file())
        {
            fs::copy(file.path(), sandbox.path("old").join(folder).join(file.file_name())).unwrap();
        }
    }
    sandbox
}

#[test]
fn format_1_is_reported_with_all_its_pictures() {
    let sandbox = with_stored("format-1");
    sandbox.succeed(&["report", "old"]);
    for figure in [
        "pair-scene-picture",
        "pair-tree-aabb",
        "pair-intersect-layers-ldi-resolution-4",
        "field-signed-distance-slice-sdf-grid-resolution-4",
        "cloth-self-pairs-frames-update",
        "flight-first-contact-time-error",
    ] {
        assert!(sandbox.path(&format!("old/figures/{figure}.svg")).exists(), "{figure}");
    }
    let page = sandbox.read("old/index.html");
    assert!(
        page.contains("\"films\":[")
            && page.contains("Consequences")
            && page.contains(">never<")
            && page.contains("near the surface")
    );
}

#[test]
fn the_journal_of_format_1_gives_every_cell_of_its_summary() {
    let sandbox = with_stored("format-1");
    sandbox.succeed(&["merge", "old", "--out", "new"]);
    let [old, new] = ["old", "new"].map(|run| {
        let mut table = csv::Reader::from_path(sandbox.path(run).join("summary.csv")).unwrap();
        let names = table.headers().unwrap().clone();
        let cells = |row: csv::StringRecord| {
            names.iter().map(String::from).zip(row.iter().map(String::from)).collect()
        };
        table.records().map(Result::unwrap).map(cells).collect::<Vec<HashMap<_, _>>>()
    });
    assert_eq!(old.len(), new.len());
    for (old, new) in old.iter().zip(&new) {
        for (column, cell) in old {
            let is_same_number =
                cell.parse::<f64>().is_ok_and(|number| new[column].parse() == Ok(number));
            assert!(
                *cell == new[column] || is_same_number,
                "{column} of {}: {cell} for {}",
                old["trial"],
                new[column]
            );
        }
    }
}

#[test]
fn a_wrong_answer_of_format_1_is_replayed() {
    let said =
        with_stored("format-1").succeed(&["replay", "old", "sdf-grid-09f3", "1", "--seconds", "1"]);
    assert!(said.contains("Picture:"), "{said}");
}

#[test]
fn the_scenes_of_format_1_are_known_again() {
    let sandbox = with_stored("format-1");
    let manifest = |run| {
        serde_json::from_str::<serde_json::Value>(&sandbox.read(&format!("{run}/manifest.json")))
            .unwrap()
    };
    sandbox.write("e.yaml", &manifest("old")["experiment"].to_string());
    sandbox.succeed(&["run", "e.yaml", "--out", "new"]);
    let hashes = |run| {
        Vec::from_iter(
            manifest(run)["scenes"].as_array().unwrap().iter().map(|scene| scene["blake3"].clone()),
        )
    };
    assert_eq!(hashes("old"), hashes("new"));
}
