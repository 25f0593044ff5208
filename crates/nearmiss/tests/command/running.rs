use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const EXPERIMENT: &str = "
name: two triangles
query: [intersect, pairs, distance]
scenes:
  - {name: s, kind: pair, a: {file: ../meshes/t.obj}, b: {file: ../meshes/t.obj}, poses: {file: poses.csv}}
backends: [obb, wide]
measure: {repeats: 3}
";

/// A triangle against itself: two above, touching at a corner, and in the same place.
pub(crate) fn prepared() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("meshes/t.obj", "v 0 0 0\nv 4 0 0\nv 0 4 0\nf 1 2 3\n");
    sandbox.write(
        "study/poses.csv",
        "tx,ty,tz,qx,qy,qz,qw,band\n0,0,2,0,0,0,1,0.5\n4,0,0,0,0,0,1,0\n0,0,0,0,0,0,1,0\n",
    );
    sandbox.write("study/e.yaml", EXPERIMENT);
    sandbox
}

#[test]
fn a_run_writes_the_files_of_the_contract() {
    let sandbox = prepared();
    let printed = sandbox.succeed(&["run", "study/e.yaml", "--out", "out"]);
    assert!(printed.contains("wide") && printed.contains("index.html"), "{printed}");
    let header = "trial,scene,query,backend,params,seed,threads,status,samples,build_ms,memory_bytes,mean_us,median_us,p99_us,false_positives,false_negatives,";
    assert!(sandbox.read("out/summary.csv").starts_with(header));
    assert_eq!(
        sandbox.column("out/summary.csv", "status"),
        ["ok", "ok", "ok", "ok", "unsupported", "ok"]
    );
    let params: Value =
        serde_json::from_str(&sandbox.column("out/summary.csv", "params")[0]).unwrap();
    assert_eq!(params["leaf_size"], 1);

    let trials = sandbox.column("out/summary.csv", "trial");
    let answers =
        |row: usize, column| sandbox.column(&format!("out/answers/{}.csv", trials[row]), column);
    assert_eq!(answers(0, "answer"), ["0", "1", "1"]);
    assert_eq!(answers(0, "band"), ["0.5", "0", "0"]);
    assert_eq!(answers(2, "digest"), answers(3, "digest"));
    assert_eq!(answers(5, "answer"), ["2", "0", "0"]);
    assert_eq!(answers(5, "bz"), ["2", "0", "0"]);
    assert_eq!(sandbox.column("out/gaps.csv", "samples")[..2], ["2", "1"]);
    assert_eq!(sandbox.column("out/repeats.csv", "repeat").len(), 15);

    let manifest: Value = serde_json::from_str(&sandbox.read("out/manifest.json")).unwrap();
    assert_eq!((&manifest["format_version"], &manifest["complete"]), (&json!(2), &json!(true)));
    assert_eq!(manifest["experiment"]["measure"]["threads"], 1);
    assert_eq!(manifest["inputs"].as_array().unwrap().len(), 3);
    assert!(manifest["compiler"].as_str().unwrap().starts_with("rustc"));
    assert!(
        ["commit", "processor", "simd"]
            .iter()
            .all(|key| !manifest[key].as_str().unwrap().is_empty())
    );
}

#[test]
fn the_report_is_drawn_again_without_the_meshes() {
    let sandbox = prepared();
    sandbox.succeed(&["run", "study/e.yaml", "--out", "out"]);
    let page = sandbox.read("out/index.html");
    for name in ["meshes", "out/figures"] {
        std::fs::remove_dir_all(sandbox.path(name)).unwrap();
    }
    std::fs::remove_file(sandbox.path("out/index.html")).unwrap();
    sandbox.succeed(&["report", "out"]);
    assert!(sandbox.read("out/index.html") == page && sandbox.path("out/figures").exists());
}

#[test]
fn threads_and_the_cap_on_workers_change_no_answer() {
    let sandbox = Sandbox::new();
    let scenes = "scenes=[{a: {shape: gear}, poses: {uniform: auto, count: 300}}, {a: {shape: \
        blob}, poses: {path: {step: 0.02}}}]";
    let measure = "measure={repeats: 1, threads: [1, 3], workers: 1}";
    sandbox.succeed(&[
        "run",
        "--out",
        "out",
        "--set",
        scenes,
        "--set",
        measure,
        "--set",
        "backends=wide",
        "--set",
        "query=pairs",
    ]);
    assert_eq!(sandbox.column("out/summary.csv", "threads"), ["1", "3", "1", "3"]);
    for trials in sandbox.column("out/summary.csv", "trial").chunks(2) {
        let [one, three] =
            [0, 1].map(|i| sandbox.column(&format!("out/answers/{}.csv", trials[i]), "digest"));
        assert!(one == three && one.iter().any(|digest| *digest != one[0]));
    }
}

#[test]
fn the_quick_start_needs_no_file() {
    let sandbox = Sandbox::new();
    sandbox.succeed(&["run", "--set", "scenes.0.poses.count=2", "--set", "measure.repeats=1"]);
    assert!(sandbox.read("runs/quick-start/index.html").contains("<svg"));
}

#[test]
fn list_and_inspect_speak_json() {
    let sandbox = prepared();
    let facts: Value =
        serde_json::from_str(&sandbox.succeed(&["inspect", "meshes/t.obj", "--json"])).unwrap();
    assert_eq!(
        [&facts["triangles"], &facts["area"], &facts["closed"]],
        [&json!(1), &json!(8.0), &json!(false)]
    );
    let list: Value = serde_json::from_str(&sandbox.succeed(&["list", "--json"])).unwrap();
    let kdop = list.as_array().unwrap().iter().find(|backend| backend["name"] == "kdop").unwrap();
    assert_eq!(
        kdop["guarantees"],
        json!({"intersect": "exact", "pairs": "exact", "contacts": "exact", "self-pairs": "exact"})
    );
    assert_eq!(kdop["parameters"][0]["values"], "one of 6, 14, 18, 26");
}
