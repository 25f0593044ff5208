//! Runs that people have added to, published, or got from someone else.

use std::fs;
use std::path::Path;

use crate::sandbox::Sandbox;

const SCENE: &str =
    "scenes: {a: {shape: box, triangles: 12}, poses: {gaps: [0.1, -0.1], count: 2}}\n";

#[test]
fn notes_in_the_readme_and_in_a_table_outlive_every_later_run() {
    let sandbox = Sandbox::new();
    sandbox.write("e.yaml", &format!("{SCENE}backends: obb"));
    sandbox.succeed(&["run", "e.yaml", "--out", "out"]);
    sandbox.write("out/README.md", &(sandbox.read("out/README.md") + "\nMy notes.\n"));
    let table = sandbox.read("out/summary.csv").replace('\n', ",note\n");
    sandbox.write("out/summary.csv", &table);
    sandbox.succeed(&["report", "out", "--no-paper"]);
    sandbox.succeed(&["run", "e.yaml", "--out", "out", "--overwrite", "--set", "backends=rss"]);
    let readme = sandbox.read("out/README.md");
    assert!(readme.contains("rss") && readme.ends_with("My notes.\n"), "{readme}");
    assert_eq!(
        (sandbox.read("out/summary.edited-1.csv"), sandbox.column("out/summary.csv", "backend")),
        (table, vec!["rss".into()])
    );
    assert!(!sandbox.path("out/summary.edited-2.csv").exists());
}

#[test]
fn an_edited_page_and_edited_answers_outlive_an_overwrite() {
    let sandbox = Sandbox::new();
    sandbox.write("e.yaml", &format!("{SCENE}backends: obb"));
    sandbox.succeed(&["run", "e.yaml", "--out", "out"]);
    let answers = format!("out/answers/{}", sandbox.column("out/summary.csv", "trial")[0]);
    let files = |ending: &str| {
        ["out/index.html".to_owned(), format!("{answers}.xlsx"), format!("{answers}.{ending}")]
    };
    files("csv").iter().for_each(|name| sandbox.write(name, "mine"));
    sandbox.succeed(&["run", "e.yaml", "--out", "out", "--overwrite", "--set", "backends=rss"]);
    assert_eq!(files("edited-1.csv").map(|name| sandbox.read(&name)), ["mine"; 3]);
}

#[cfg(unix)]
#[test]
fn a_folder_starts_no_command_but_the_one_that_the_user_agrees_to() {
    let plugins =
        "plugins: {one: sh constant.sh intersect 1000 0, two: sh constant.sh intersect 2000 0}";
    let sandbox =
        crate::scripted::scripted(&format!("{SCENE}{plugins}\nbackends: [obb, one, two]"));
    sandbox.write("settings.sh", "mkdir -p started/$time");
    sandbox.succeed(&["run", "e.yaml", "--out", "out"]);
    fs::remove_dir_all(sandbox.path("started")).unwrap();

    for command in
        ["replay out obb 0", "report out --no-paper", "compare out out", "merge out --out merged"]
    {
        sandbox.succeed(&command.split(' ').collect::<Vec<_>>());
    }
    let message = sandbox.refuse(&["replay", "out", "one", "1"]);
    assert!(
        message.contains(r#"["sh", "constant.sh", "intersect", "1000", "0"]"#)
            && message.contains("--start-plugins"),
        "{message}"
    );
    assert!(!sandbox.path("started").exists());
    assert!(
        sandbox.succeed(&["replay", "out", "one", "1", "--start-plugins"]).contains("It needs")
    );
    assert_eq!(
        ["1000", "2000"].map(|name| sandbox.path("started").join(name).exists()),
        [true, false]
    );
}

#[test]
fn a_run_that_is_only_its_summary_is_compared_by_its_times_and_its_counts_of_errors() {
    let sandbox = Sandbox::new();
    let published = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../reports/tunnelling");
    for run in ["old", "new"] {
        for name in ["manifest.json", "summary.csv"] {
            sandbox.write(
                &format!("{run}/{name}"),
                &fs::read_to_string(published.join(name)).unwrap(),
            );
        }
    }
    let same = sandbox.succeed(&["compare", "old", "new"]);
    assert!(same.contains("counts of errors") && same.contains("PASS"), "{same}");

    let mut results = nearmiss_results::Results::load(&sandbox.path("new")).unwrap();
    let row = results
        .trials
        .iter_mut()
        .find(|row| row.false_negatives == Some(0) && row.mean_us_low.is_some())
        .unwrap();
    row.false_negatives = Some(3);
    [&mut row.mean_us, &mut row.mean_us_low, &mut row.mean_us_high]
        .into_iter()
        .flatten()
        .for_each(|time| *time *= 100.0);
    results.save(&sandbox.path("new")).unwrap();
    let ended = sandbox.nearmiss(&["compare", "old", "new"]);
    assert!(ended.status == 1 && ended.out.contains("false negatives: 0 -> 3"), "{}", ended.out);
    assert!(
        ended.out.contains("FAIL: changed answers (1 trial), slower (1 trial)"),
        "{}",
        ended.out
    );
}
