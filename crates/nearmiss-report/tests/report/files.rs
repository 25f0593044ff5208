use std::fs;

use nearmiss_report::write_report;

use crate::fixtures::{between, results, trial, written};

#[test]
fn stale_figures_go_and_the_users_files_stay() {
    let folder = tempfile::tempdir().unwrap();
    let figures = folder.path().join("figures");
    let mut run = results([trial("obb", 1.0)]);
    write_report(&run, folder.path()).unwrap();
    fs::copy(figures.join("knots-intersect-error.svg"), figures.join("for-the-paper.svg")).unwrap();
    fs::write(figures.join("mine.svg"), "<svg/>").unwrap();
    fs::create_dir(figures.join("drafts.svg")).unwrap();

    run.trials[0].scene = "gears".into();
    assert_eq!(write_report(&run, folder.path()).unwrap(), folder.path().join("index.html"));
    assert!(!figures.join("knots-intersect-error.svg").exists());
    for kept in ["gears-intersect-error.svg", "for-the-paper.svg", "mine.svg", "drafts.svg"] {
        assert!(figures.join(kept).exists(), "{kept}");
    }
}

#[test]
fn an_error_names_the_file_and_the_cure() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("figures"), "").unwrap();
    let message = write_report(&results([]), folder.path()).unwrap_err().to_string();
    assert!(message.starts_with(folder.path().join("figures").to_str().unwrap()), "{message}");
    assert!(message.contains("choose another"), "{message}");
}

#[test]
fn any_scene_names_give_safe_and_distinct_files() {
    let long = "x".repeat(400);
    let names = [
        "a/b",
        "a b",
        "A-B",
        "a-b-2",
        "../../up",
        "歯車",
        "結び目",
        "",
        &long,
        &format!("{long}y"),
    ];
    let figures = written(&results(names.map(|name| {
        let mut row = trial("obb", 1.0);
        row.scene = name.into();
        row
    })))
    .figures;
    assert_eq!(figures.len(), 3 * names.len());
    for name in figures.keys() {
        let stem = name.strip_suffix(".svg").unwrap();
        assert!(
            stem.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-')),
            "{name}"
        );
        // The name is repeated in an XML comment, which may not hold two hyphens in a row.
        assert!(!stem.contains("--"), "{name}");
    }
}

#[test]
fn the_same_results_give_the_same_bytes() {
    let run =
        results((0..20).map(|k| trial(&format!("{} k={k}", ["kdop", "new", "other"][k % 3]), 1.0)));
    let (first, second) = (written(&run), written(&run));
    let without_folder = |page: &str| page.replace(between(page, "nearmiss reproduce ", "<"), "");
    assert!(
        without_folder(&first.page) == without_folder(&second.page)
            && first.figures == second.figures
    );
}
