use std::fs;

use crate::running::prepared;
use crate::sandbox::Sandbox;

const RUN: [&str; 4] = ["run", "study/e.yaml", "--out", "out"];

fn with(more: &[&'static str]) -> Vec<&'static str> {
    [&RUN[..], more].concat()
}

/// The trials that a run with these arguments would take from the folder.
fn done(sandbox: &Sandbox, more: &[&'static str]) -> usize {
    sandbox.succeed(&with(&[more, &["--dry-run", "--pilot=0"]].concat())).matches("(done)").count()
}

/// What tells one measurement of a trial from another.
fn times(sandbox: &Sandbox) -> Vec<String> {
    let column = |name| sandbox.column("out/summary.csv", name);
    column("build_ms")
        .into_iter()
        .zip(column("mean_us"))
        .map(|(build, query)| build + " " + &query)
        .collect()
}

#[test]
fn a_second_run_measures_only_what_is_new() {
    let sandbox = prepared();
    sandbox.succeed(&RUN);
    let (summary, before) = (sandbox.read("out/summary.csv"), times(&sandbox));
    sandbox.succeed(&with(&["--set", "measure.timeout_s=99"]));
    assert_eq!(sandbox.read("out/summary.csv"), summary);

    sandbox.succeed(&with(&["--set", "backends=[aabb, obb: {leaf_size: [2, 1]}, wide]"]));
    assert_eq!(
        sandbox.column("out/summary.csv", "label")[..4],
        ["aabb", "obb leaf_size=2", "obb leaf_size=1", "wide"]
    );
    assert_eq!(times(&sandbox)[2..4], before[..2]);
}

#[test]
fn a_result_is_reused_only_with_the_same_inputs_settings_and_code() {
    let sandbox = prepared();
    sandbox.succeed(&RUN);
    assert_eq!(done(&sandbox, &[]), 6);
    for change in ["seed=2", "measure.repeats=4", "scenes.s.a.scale=2"] {
        assert!(sandbox.refuse(&with(&["--set", change])).contains("--overwrite"));
        assert_eq!(done(&sandbox, &["--update", "--set", change]), 0);
    }
    let mesh = sandbox.read("meshes/t.obj");
    sandbox.write("meshes/t.obj", &mesh.replace("v 4", "v 5"));
    assert!(sandbox.refuse(&RUN).contains("t.obj has changed"));
    sandbox.write("meshes/t.obj", &mesh);
    assert_eq!(done(&sandbox, &[]), 6);

    // A shell appends to the copy, since a file that this process held open for writing could not
    // be run.
    let append = ["-c", "cp \"$0\" \"$1\" && echo >> \"$1\"", env!("CARGO_BIN_EXE_nearmiss")];
    assert!(
        std::process::Command::new("sh")
            .args(append)
            .arg(sandbox.path("other"))
            .status()
            .unwrap()
            .success()
    );
    let [experiment, out] =
        ["study/e.yaml", "out"].map(|name| sandbox.path(name).display().to_string());
    assert!(
        Sandbox::running(sandbox.path("other"))
            .refuse(&["run", &experiment, "--out", &out])
            .contains("another build")
    );
}

#[test]
fn other_results_and_other_files_are_not_overwritten_unasked() {
    let sandbox = prepared();
    assert!(
        sandbox
            .refuse(&["run", "study/e.yaml", "--out", "meshes", "--overwrite"])
            .contains("not a run")
    );
    assert_eq!(fs::read_dir(sandbox.path("meshes")).unwrap().count(), 1);
    sandbox.succeed(&RUN);
    let (before, narrower) = (times(&sandbox), with(&["--set", "query=pairs"]));
    assert!(sandbox.refuse(&narrower).contains("4 of its 6 trials"));
    assert_eq!(times(&sandbox), before);

    sandbox.write("out/answers/notes.csv", "mine");
    sandbox.succeed(&[&narrower[..], &["--update"]].concat());
    assert_eq!(times(&sandbox), before[2..4]);
    assert_eq!(fs::read_dir(sandbox.path("out/answers")).unwrap().count(), 3);
    sandbox.succeed(&[&narrower[..], &["--overwrite"]].concat());
    assert_ne!(times(&sandbox), before[2..4]);

    fs::remove_file(sandbox.path("out/journal.bin")).unwrap();
    assert!(sandbox.refuse(&narrower).contains("cannot be resumed"));
    sandbox.succeed(&["report", "out"]);
}

#[test]
fn damaged_tables_are_restored_and_damaged_answers_measured_again() {
    let sandbox = prepared();
    sandbox.succeed(&RUN);
    let answers = sandbox.answers("out");
    sandbox.write(
        &format!("out/answers/{}.csv", sandbox.column("out/summary.csv", "trial")[0]),
        "index,ans",
    );
    sandbox.write("out/summary.csv", "saved;by;a;spreadsheet");
    assert_eq!(done(&sandbox, &[]), 5);
    sandbox.succeed(&RUN);
    assert_eq!(sandbox.answers("out"), answers);
}

#[test]
fn without_a_folder_a_run_resumes_its_own_and_leaves_others_alone() {
    let sandbox = prepared();
    let runs = |arguments: &[&str]| {
        sandbox.succeed(&[&["run", "study/e.yaml"], arguments].concat());
        fs::read_dir(sandbox.path("runs")).unwrap().count()
    };
    assert_eq!(
        [runs(&[]), runs(&[]), runs(&["--set", "seed=2"]), runs(&["--set", "seed=2"])],
        [1, 1, 2, 2]
    );
    assert_eq!(sandbox.column("runs/two-triangles-2/summary.csv", "seed")[0], "2");
}

#[test]
fn scenes_and_truth_come_from_the_cache_until_their_recipe_changes() {
    let sandbox = Sandbox::new();
    let scene = "{a: {shape: gear, triangles: 2000}, poses: {gaps: [-0.05], count: 60}}";
    sandbox.write(
        "e.yaml",
        &format!("scenes: [{scene}]\nquery: pairs\nbackends: [wide]\nmeasure: {{repeats: 1}}"),
    );
    let made = |out: &str, setting: &str| {
        let log = sandbox
            .nearmiss(&["run", "e.yaml", "--out", out, "--cache", "kept", "--set", setting])
            .err;
        ["finding poses", "asking the oracle"].map(|stage| log.contains(stage))
    };
    assert_eq!(
        [made("a", "seed=1"), made("b", "seed=1"), made("c", "seed=2")],
        [[true; 2], [false; 2], [true; 2]]
    );
    assert_eq!(sandbox.answers("a"), sandbox.answers("b"));
    assert_eq!(sandbox.column("b/gaps.csv", "gap"), ["-0.05"]);
}

#[test]
fn names_stay_text_in_tables_and_file_names() {
    let sandbox = prepared();
    sandbox
        .write("study/poses.csv", "tx,ty,tz,qx,qy,qz,qw,=head,gap\n0,0,2,0,0,0,1,@SUM(A1),-0.5\n");
    sandbox.succeed(&[
        "run",
        "study/e.yaml",
        "--set",
        "name=../../x",
        "--set",
        "scenes.s.name='=1+1 <b>/..'",
    ]);
    assert_eq!(sandbox.column("runs/x/summary.csv", "scene")[0], "'=1+1 <b>/..");
    let answers =
        format!("runs/x/answers/{}.csv", sandbox.column("runs/x/summary.csv", "trial")[0]);
    assert_eq!(
        [sandbox.column(&answers, "'=head"), sandbox.column(&answers, "gap")],
        [["'@SUM(A1)"], ["-0.5"]]
    );
    let page = sandbox.read("runs/x/index.html");
    sandbox.succeed(&["report", "runs/x"]);
    assert!(
        page == sandbox.read("runs/x/index.html")
            && page.contains("=1+1 &lt;b&gt;")
            && !page.contains("<b>")
    );
}

#[cfg(target_os = "linux")]
#[test]
fn neither_a_broken_manifest_nor_a_full_log_stops_a_resumption() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "e.yaml",
        "{scenes: {a: {shape: box, triangles: 12}, poses: {uniform: auto}}, backends: [obb, aabb]}",
    );
    sandbox.succeed(&["run", "e.yaml", "--out", "out"]);
    let before = sandbox.read("out/summary.csv");
    sandbox.write("out/manifest.json", "{");
    let log = std::fs::File::create("/dev/full").unwrap();
    assert!(
        sandbox
            .command(&["run", "e.yaml", "--out", "out"])
            .stderr(log)
            .output()
            .unwrap()
            .status
            .success()
    );
    assert_eq!(sandbox.read("out/summary.csv"), before);
}
