use crate::sandbox::{Sandbox, on_one_line};

const PARTS: &str =
    "scenes: {name: parts, a: {file: 'parts/*.obj'}, poses: {gaps: [0.1, -0.1], count: 5}}
backends: [obb, wide]
measure: {repeats: 2}";

fn furnished() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write_box("parts/bolt 10.obj", [1.0, 1.0, 4.0]);
    sandbox.write_box("parts/bolt 9.obj", [1.0, 1.0, 3.0]);
    sandbox.write("parts/shim.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    sandbox
}

#[test]
fn a_pattern_gives_a_scene_for_each_file_and_one_result_over_all() {
    let sandbox = furnished();
    let printed = sandbox.run(PARTS);
    let mut scenes = sandbox.column("out/summary.csv", "scene");
    scenes.dedup();
    assert_eq!(scenes, ["parts[bolt 9]", "parts[bolt 10]", "parts[shim]"]);

    let times = sandbox.numbers("out/summary.csv", "mean_us");
    let expected = times.chunks(2).map(|it| it[0] / it[1]).product::<f64>().cbrt();
    let (backends, relative) = (
        sandbox.column("out/overall.csv", "backend"),
        sandbox.numbers("out/overall.csv", "relative_time"),
    );
    let [obb, wide] =
        ["obb", "wide"].map(|name| relative[backends.iter().position(|it| it == name).unwrap()]);
    assert!((obb / wide / expected - 1.0).abs() < 1e-9, "{obb} {wide} {expected}");
    assert!(
        printed.contains("All 3 scenes: intersect") && !printed.contains("parts[shim]"),
        "{printed}"
    );
    for figure in ["profile", "size"] {
        assert!(sandbox.path(&format!("out/figures/overall-intersect-{figure}.svg")).exists());
    }
}

#[test]
fn a_bad_file_costs_only_its_own_rows() {
    let sandbox = furnished();
    sandbox.write("parts/a-torn.obj", "v 0 0 0\nf 1 2 3\n");
    sandbox.write("e.yaml", PARTS);
    let ended = sandbox.nearmiss(&["run", "e.yaml", "--out", "out"]);
    assert!(ended.status == 2 && ended.err.contains("a-torn.obj"), "{}", ended.err);
    assert_eq!(sandbox.column("out/overall.csv", "scenes"), ["3", "3"]);
    let page = sandbox.read("out/index.html");
    assert!(page.contains("parts[a-torn]") && !page.contains("Incomplete run"));

    sandbox.write_box("parts/a-torn.obj", [1.0; 3]);
    let resumed = sandbox.nearmiss(&["run", "e.yaml", "--out", "out"]);
    assert!(
        resumed.status == 0 && resumed.err.contains("6 of 8 trials are done"),
        "{}",
        resumed.err
    );
    assert!(!on_one_line(&resumed.out).contains("Left out"));
}

#[test]
fn a_fault_of_the_experiment_or_of_every_file_is_refused_before_any_trial() {
    let sandbox = furnished();
    sandbox.write("junk/a.obj", "f 1 2 3\n");
    for (old, new, cause) in [
        ("count", "cuont", "cuont"),
        ("parts/*", "junk/*", "a.obj"),
        ("*.obj", "*.stl", "no file matches"),
    ] {
        sandbox.write("e.yaml", &PARTS.replace(old, new));
        assert!(sandbox.refuse(&["run", "e.yaml", "--out", "out"]).contains(cause));
        assert!(!sandbox.path("out").exists());
    }
}

#[test]
fn a_label_is_what_the_wildcards_stand_for() {
    let sandbox = Sandbox::new();
    ["set/chair/model.obj", "set/desk/model.obj"]
        .iter()
        .for_each(|it| sandbox.write_box(it, [1.0; 3]));
    sandbox.write(
        "studies/e.yaml",
        "{scenes: {name: s, kind: convex, a: {file: '../set/*/model.obj'}, margin: [0, 1], poses: {gaps: [0.1], count: 2},
          sweep: {exclude: {a.file: desk, margin: 1}}}, backends: gjk}",
    );
    let listing = sandbox.succeed(&["run", "studies/e.yaml", "--dry-run", "--pilot", "0"]);
    assert!(
        listing.contains("s[chair, margin=1]")
            && listing.contains("s[desk, margin=0]")
            && listing.contains("3 trials"),
        "{listing}"
    );
}

#[test]
fn a_file_that_every_backend_refuses_still_counts_and_a_shard_is_reproduced() {
    let sandbox = furnished();
    sandbox.run(&PARTS.replace("[obb, wide]", "{voxel: {resolution: [4, 8]}}"));
    assert_eq!(sandbox.column("out/overall.csv", "skipped_scenes"), ["1", "1"]);
    sandbox.succeed(&[
        "run",
        "e.yaml",
        "--shard",
        "0/2",
        "--out",
        "shard",
        "--set",
        "measure.repeats=1",
    ]);
    assert!(sandbox.succeed(&["reproduce", "shard"]).contains("Answers: held"));
}
