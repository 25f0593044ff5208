//! What users add to a report, and what the next one does with it.

use std::fs;
use std::path::Path;

use nearmiss_report::write_report;

use crate::fixtures::{results, trial};

const FIGURE: &str = "figures/knots-intersect-error.svg";

fn draw(folder: &Path, scene: &str, backend: &str) {
    let mut run = results([trial(backend, 1.0)]);
    run.trials[0].scene = scene.into();
    write_report(&run, folder).expect("a report");
}

fn read(folder: &Path, name: &str) -> String {
    fs::read_to_string(folder.join(name)).expect(name)
}

fn edit(folder: &Path, name: &str, change: impl Fn(String) -> String) -> String {
    fs::write(folder.join(name), change(read(folder, name))).expect(name);
    read(folder, name)
}

#[test]
fn notes_above_and_below_the_readme_stay_around_the_new_text() {
    let (folder, fresh) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    draw(folder.path(), "knots", "obb");
    edit(folder.path(), "README.md", |text| {
        format!("Above.\n{}\nBelow.", text.trim_end().replace('\n', "\r\n"))
    });
    for backend in ["wide", "wide", "kdop"] {
        [&folder, &fresh].iter().for_each(|folder| draw(folder.path(), "knots", backend));
        let expected = format!("Above.\n{}\nBelow.", read(fresh.path(), "README.md").trim_end());
        assert_eq!(read(folder.path(), "README.md"), expected);
    }
}

#[test]
fn an_edited_file_stays_with_its_new_version_beside_it() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, names) = (folder.path(), ["README.md", "index.html", FIGURE]);
    draw(folder, "knots", "obb");
    let edited = names.map(|name| edit(folder, name, |text| text.replace("obb", "mine")));
    for _ in 0..2 {
        draw(folder, "knots", "wide");
        assert_eq!(names.map(|name| read(folder, name)), edited);
        assert!(names.iter().all(|name| read(folder, &format!("{name}.new")).contains("wide")));
    }
    fs::remove_file(folder.join("README.md")).unwrap();
    draw(folder, "gears", "wide");
    assert_eq!(read(folder, FIGURE), edited[2]);
    assert!(read(folder, "README.md").contains("gears") && !folder.join("README.md.new").exists());
}

#[test]
fn a_report_that_has_no_list_of_its_files_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, names) = (folder.path(), ["README.md", "index.html", FIGURE]);
    draw(folder, "knots", "obb");
    fs::remove_file(folder.join(".report-by-nearmiss")).unwrap();
    let edited = names.map(|name| edit(folder, name, |text| text + "<!-- mine -->"));
    draw(folder, "knots", "wide");
    let kept = ["README.md", "earlier-report-1/index.html", &format!("earlier-report-1/{FIGURE}")];
    assert_eq!(kept.map(|name| read(folder, name)), edited);
    assert!(
        ["README.md.new", "index.html", FIGURE]
            .iter()
            .all(|name| read(folder, name).contains("wide"))
    );
}
