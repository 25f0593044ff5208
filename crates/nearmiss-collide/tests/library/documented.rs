use std::fs;
use std::path::Path;

fn without_examples(folder: &Path, found: &mut Vec<String>) -> usize {
    let mut items = 0;
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            items += if path.ends_with("kernels") { 0 } else { without_examples(&path, found) };
            continue;
        }
        let (text, mut above) = (fs::read_to_string(&path).unwrap(), String::new());
        for line in text.lines().map(str::trim) {
            if line.starts_with("///") || line.starts_with("#[") {
                above += line;
                continue;
            }
            let kinds = ["fn", "struct", "enum", "trait", "const"];
            let is_item = kinds.iter().any(|kind| line.starts_with(&format!("pub {kind} ")));
            if is_item && above.contains("///") && !above.contains("#[doc(hidden)]") {
                items += 1;
                found.extend(
                    (!above.contains("```")).then(|| format!("{}: {line}", path.display())),
                );
            }
            above.clear();
        }
    }
    items
}

#[test]
fn every_public_item_has_an_example() {
    let mut found = Vec::new();
    assert!(without_examples(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &mut found) > 50);
    assert!(found.is_empty(), "{found:#?}");
}
