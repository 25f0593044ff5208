//! What is drawn for print.

use std::fs;
use std::process::Command;

use nearmiss_report::{write_report, write_with_paper};
use nearmiss_results::Status;

use crate::fixtures::{between, ended, missing, results, trial};

const NAME: &str = r"50% of $a_b & \input{x} #1 ~^ <歯車> [é]";

fn exported(column: f64, more: usize) -> tempfile::TempDir {
    let failed = ended(Status::Crashed, NAME, trial("kd", 1.0));
    let sweep = (0..more).map(|size| trial(&format!("aabb leaf_size={size}"), 3.0));
    let mut run = results(
        [trial("obb", 2.0), missing(3, trial(&format!("kdop {NAME}"), 1.0)), failed]
            .into_iter()
            .chain(sweep),
    );
    run.manifest.name = NAME.into();
    run.manifest.backends[4].version =
        (' '..='\u{52f}').chain('\u{2000}'..='\u{206f}').flat_map(|it| [it, ' ']).collect();
    run.manifest.backends[3].citation =
        "A. One and B. Two: Boxes & 100% more. Proc. Trees, 1996".into();
    run.manifest.backends[3].departures = vec![format!("Not {NAME}."), "Use a_b=1.".into()];
    run.trials.iter_mut().for_each(|row| (row.scene, row.scene_group) = (NAME.into(), NAME.into()));
    let folder = tempfile::tempdir().unwrap();
    write_with_paper(&run, folder.path(), column).unwrap();
    folder
}

#[test]
fn each_figure_has_the_width_of_the_column_in_three_formats() {
    let folder = exported(7.62, 0);
    let names: Vec<_> = fs::read_dir(folder.path().join("figures"))
        .unwrap()
        .map(|entry| entry.unwrap().file_name())
        .collect();
    assert_eq!(names.len(), 4);
    for name in names {
        let read = |format| {
            fs::read(folder.path().join("paper/figures").join(&name).with_extension(format))
                .unwrap()
        };
        assert_eq!(between(&String::from_utf8(read("svg")).unwrap(), " width=\"", "\""), "7.62cm");
        assert_eq!(read("png")[16..20], 1200_u32.to_be_bytes());
        let pdf = String::from_utf8_lossy(&read("pdf")).into_owned();
        assert_eq!(between(&pdf, "/MediaBox", "]").split_whitespace().nth(2), Some("216"));
        assert!(pdf.contains("NotoSans"));
    }
}

#[test]
fn departures_are_printed_in_the_page_the_markdown_and_the_methods() {
    let folder = exported(8.5, 0);
    for (name, text) in [
        ("index.html", "<li>Use a_b=1.</li>"),
        ("README.md", r"Use a\_b=1."),
        ("paper/methods.tex", r"Use a\_b=1."),
    ] {
        assert!(fs::read_to_string(folder.path().join(name)).unwrap().contains(text), "{name}");
    }
}

#[test]
fn a_later_report_renews_the_paper_and_keeps_the_users_files() {
    let folder = exported(8.5, 0);
    let path = |name: &str| folder.path().join(name);
    ["README.md", "paper/mine.tex", "paper/findings.tex"]
        .iter()
        .for_each(|name| fs::write(path(name), "mine").unwrap());
    write_report(&results([trial("wide", 1.0)]), folder.path()).unwrap();
    assert!(fs::read_to_string(path("paper/findings.tex.new")).unwrap().contains("wide"));
    assert!(
        ["README.md", "paper/mine.tex", "paper/findings.tex"].iter().all(|name| fs::read(path(
            name
        ))
        .unwrap()
            == b"mine")
    );
    let tables: Vec<_> =
        fs::read_dir(path("paper/tables")).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(
        tables.len() == 1 && fs::read_to_string(&tables[0]).unwrap().contains("wide &"),
        "{tables:?}"
    );
}

#[test]
#[ignore = "needs pdflatex and bibtex"]
fn the_latex_compiles_whatever_the_names() {
    let folder = exported(8.5, 35);
    let paper = folder.path().join("paper");
    let latex = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "main"];
    for command in [&latex[..], &["bibtex", "main"], &latex, &latex] {
        let output =
            Command::new(command[0]).args(&command[1..]).current_dir(&paper).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
    }
    let log = String::from_utf8_lossy(&fs::read(paper.join("main.log")).unwrap()).into_owned();
    assert!(
        ["undefined", "Missing character", "Float too large"]
            .iter()
            .all(|fault| !log.contains(fault)),
        "{log}"
    );
    assert!(fs::read_to_string(paper.join("main.bbl")).unwrap().contains("Boxes \\& 100\\% more"));
}
