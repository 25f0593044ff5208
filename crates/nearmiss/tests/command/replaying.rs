//! From a wrong answer to a small experiment.

use crate::sandbox::Sandbox;

/// Runs an experiment, replays its first wrong sample, and runs what that writes. Gives what the
/// replay printed.
fn replayed(sandbox: &Sandbox, yaml: &str) -> String {
    sandbox.write("e.yaml", &format!("{yaml}\nmeasure: {{repeats: 1}}"));
    sandbox.succeed(&["run", "e.yaml", "--out", "out"]);
    let trial = sandbox.column("out/summary.csv", "trial").remove(0);
    let correct = sandbox.column(&format!("out/answers/{trial}.csv"), "correct");
    let index = correct.iter().position(|it| it == "0").unwrap().to_string();
    let printed = sandbox.succeed(&["replay", "out", &trial, &index, "--out", "small"]);
    assert!(sandbox.read("small/picture.svg").contains("oblique"));
    sandbox.succeed(&["run", "small/experiment.yaml", "--out", "again"]);
    assert_eq!(sandbox.column("again/summary.csv", "wrong_samples"), ["1"]);
    printed
}

#[test]
fn a_wrong_distance_shrinks_to_a_few_triangles() {
    let sandbox = Sandbox::new();
    let printed = replayed(
        &sandbox,
        "
query: distance
scenes: {a: {shape: torus-knot, triangles: 3000}, b: {shape: gear, triangles: 500}, poses: {gaps: [0.1], count: 5}}
backends: {rss: {relative_error: 1}}",
    );
    let triangles = ["triangles_a", "triangles_b"]
        .map(|it| sandbox.column("again/summary.csv", it)[0].parse::<u32>().unwrap());
    assert!(triangles[0] + triangles[1] <= 12 && printed.contains("It needs"), "{printed}");
}

#[test]
fn a_fields_solids_are_kept_whole_and_so_is_an_edited_export() {
    let sandbox = Sandbox::new();
    let scene = "{a: {shape: gear, triangles: 400}, b: {shape: torus, triangles: 200}, poses: \
        {gaps: [-0.001], count: 5}}";
    let printed = replayed(
        &sandbox,
        &format!("query: intersect\nscenes: {scene}\nbackends: {{sdf-grid: {{resolution: 4}}}}"),
    );
    assert!(printed.contains("Solids are kept whole"), "{printed}");
    assert_eq!(sandbox.column("again/summary.csv", "triangles_b"), ["200"]);
    sandbox.write("small/experiment.yaml", &(sandbox.read("small/experiment.yaml") + "# mine\n"));
    assert!(
        sandbox.refuse(&["replay", "out", "sdf", "0", "--out", "small"]).contains("your edits")
    );
}

#[test]
fn every_kind_of_scene_is_written_as_it_was() {
    for yaml in [
        "scenes: {kind: moving, a: {shape: box, triangles: 200, scale: {x: 0.01, y: 1, z: 1}}, b: {shape: sphere, triangles: 80, scale: 0.1},
                  motions: {pattern: head-on, speeds: [50], count: 20}}\nbackends: {stepped: {steps: 1}}",
        "scenes: {kind: moving, a: {primitive: box, length: 0.01}, b: {primitive: triangle, length: 0.1, width: 0.1},
                  motions: {pattern: head-on, spin: 2, speeds: [50], count: 20, solver: rk4, steps: 4}}\nbackends: {stepped: {steps: 1}}",
        "scenes: {kind: points, mesh: {shape: sphere, triangles: 80}, points: {near: 0.1, count: \
         5}}\nbackends: {sdf-grid: {resolution: 4}}",
        "scenes: {kind: primitives, pairing: edge-edge, pattern: grazing, count: 50}\nbackends: \
         {ccd-inclusion: {tolerance: 0.1, filter: false}}",
        "query: self-pairs\nscenes: {kind: deforming, shape: cloth, triangles: 800, frames: \
         12}\nbackends: {sampled-features: {samples: 1}}",
    ] {
        replayed(&Sandbox::new(), yaml);
    }
}

#[test]
fn a_right_answer_and_a_wrong_request_write_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "e.yaml",
        "scenes: {a: {shape: box}, poses: {gaps: [0.1], count: 2}}\nbackends: [obb, {voxel: \
         {resolution: 2}}]",
    );
    sandbox.succeed(&["run", "e.yaml", "--out", "out"]);
    assert!(sandbox.succeed(&["replay", "out", "obb", "1"]).contains("is right"));
    assert!(sandbox.refuse(&["replay", "out", "obb", "2"]).contains("has 2 samples"));
    assert!(sandbox.refuse(&["replay", "out", "abb", "0"]).contains("did you mean `obb-"));
    assert!(
        sandbox
            .refuse(&["replay", "out", "voxel", "0", "--out", "."])
            .contains("holds something else")
    );
    assert!(!sandbox.path("out/replays").exists());
}

#[test]
fn check_passes_an_exact_backend_and_leads_from_a_wrong_one_to_its_replay() {
    let sandbox = Sandbox::new();
    assert!(
        sandbox
            .succeed(&["check", "obb", "--query", "intersect", "--set", "leaf_size=3"])
            .contains("none fails")
    );
    assert!(
        sandbox
            .refuse(&["check", "obb", "--set", "leaf=3"])
            .starts_with("error: --set leaf=3: unknown key")
    );
    let ended = sandbox.nearmiss(&[
        "check",
        "rss",
        "--query",
        "distance",
        "--set",
        "relative_error=1",
        "--as",
        "exact",
    ]);
    assert_eq!(ended.status, 1, "{}", ended.err);
    let command = ended.out.lines().find_map(|line| line.trim().strip_prefix("nearmiss ")).unwrap();
    assert!(sandbox.succeed(&command.split(' ').collect::<Vec<_>>()).contains("It needs"));
}

#[test]
fn a_crowd_comes_from_a_table_with_every_body_in_every_frame() {
    let sandbox = Sandbox::new();
    let rows = "frame,x,y,z,hx,hy,hz\n0,0,0,0,1,1,1\n0,3,0,0,1,1,1\n1,0,0,0,1,1,1\n";
    sandbox.write("e.yaml", "scenes: {kind: crowd, boxes: {file: b.csv}}\nbackends: grid");
    sandbox.write("b.csv", rows);
    assert!(sandbox.refuse(&["run", "e.yaml"]).contains("line 4: frame 1 has 1 boxes"));
    sandbox.write("b.csv", &format!("{rows}1,3,0,0,2,1,1\n"));
    sandbox.succeed(&["run", "e.yaml", "--out", "out"]);
    let trial = sandbox.column("out/summary.csv", "trial").remove(0);
    assert_eq!(sandbox.column(&format!("out/answers/{trial}.csv"), "answer"), ["0", "1"]);
}
