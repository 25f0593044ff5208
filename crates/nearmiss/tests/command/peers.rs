//! Other people's libraries.

use crate::sandbox::Sandbox;

const PAIRS: &str = "
query: [intersect, pairs, distance]
scenes:
  - {a: {shape: torus, triangles: 300}, b: {shape: gear, triangles: 200}, poses: {gaps: [0.05, -0.05], count: 10}}
  - {a: {shape: blob, triangles: 80}, b: {shape: sheet, triangles: 100, frames: 6}, poses: {uniform: {min: [0, 0, 0], max: [0.1, 0.1, 0.1]}}}
measure: {repeats: 1}
";

/// The trials of an ordinary scene, on which no library errs by much.
fn assert_right(sandbox: &Sandbox, count: usize) {
    let column = |name| sandbox.column("out/summary.csv", name);
    let done: Vec<usize> =
        column("status").iter().enumerate().filter(|it| it.1 == "ok").map(|it| it.0).collect();
    assert_eq!(done.len(), count, "{:?}", column("message"));
    for row in done {
        let error = column("max_abs_error")[row].parse().unwrap_or(0.0);
        let counts = [&column("false_positives")[row], &column("false_negatives")[row]];
        assert!(
            counts == ["0", "0"] && error < 1e-3,
            "{} {}: {counts:?}, {error}",
            column("label")[row],
            column("query")[row]
        );
    }
}

#[test]
#[cfg(feature = "parry")]
fn parry_answers_its_four_queries() {
    let sandbox = Sandbox::new();
    let more = "
  - {kind: crowd, bodies: 200, frames: 12}
  - {kind: moving, a: {shape: torus, triangles: 100}, b: {shape: box, triangles: 12}, motions: {pattern: head-on, spin: [0, 1], count: 10}}
  - {kind: moving, a: {primitive: lozenge}, b: {primitive: capsule}, motions: {pattern: head-on, count: 10}}
backends: parry
measure:";
    sandbox.write(
        "e.yaml",
        &PAIRS
            .replace("\nmeasure:", more)
            .replace("distance]", "distance, broad-phase, first-contact]"),
    );
    sandbox.succeed(&["run", "e.yaml", "--out", "out"]);
    assert_right(&sandbox, 8);
    assert!(!sandbox.column("out/summary.csv", "memory_bytes").contains(&"0".into()));
    let manifest: serde_json::Value =
        serde_json::from_str(&sandbox.read("out/manifest.json")).unwrap();
    let record =
        manifest["backends"].as_array().unwrap().iter().find(|it| it["name"] == "parry").unwrap();
    let pinned = format!("parry3d-f64 = \"={}\"", record["version"].as_str().unwrap());
    assert!(std::fs::read_to_string("../../Cargo.toml").unwrap().contains(&pinned));
}

#[test]
#[ignore = "needs the plug-ins of `nearmiss peers` on PATH"]
fn the_plugins_are_right_on_ordinary_scenes() {
    let sandbox = Sandbox::new();
    let volumes = "auto, obbrss, rss, kios, aabb";
    let backends = format!(
        "[{{fcl: {{volume: [{volumes}, kdop16, kdop18, kdop24]}}}}, {{coal: {{volume: \
         [{volumes}]}}}}]"
    );
    sandbox.write("e.yaml", &format!("{PAIRS}backends: {backends}"));
    sandbox.succeed(&["run", "e.yaml", "--out", "out"]);
    assert_right(&sandbox, 72);
    sandbox.write(
        "e.yaml",
        "
query: [vertex-face, edge-edge]
scenes: {kind: primitives, pairing: [vertex-face, edge-edge], pattern: random, count: 200}
backends: {tight-inclusion: {search: [breadth-first, depth-first]}}",
    );
    sandbox.succeed(&["run", "e.yaml", "--out", "out", "--overwrite"]);
    assert_right(&sandbox, 4);
}

#[test]
#[ignore = "needs the plug-ins of `nearmiss peers` on PATH"]
fn a_miss_of_fcl_on_the_lattice_is_two_triangles() {
    let sandbox = Sandbox::new();
    let ended =
        sandbox.nearmiss(&["check", "fcl", "--query", "pairs", "--set", "volume=obbrss", "--all"]);
    assert_eq!(ended.status, 1, "{}", ended.err);
    let mut lines = ended.out.lines().skip_while(|line| !line.contains("triangles on a lattice"));
    let command: Vec<&str> =
        lines.nth(1).unwrap().split_whitespace().skip(1).chain(["--out", "small"]).collect();
    let printed = sandbox.succeed(&command);
    assert!(
        printed.contains("It needs 2 triangles") && printed.contains("misses (0 0)"),
        "{printed}"
    );
}

#[test]
#[ignore = "needs the plug-ins of `nearmiss peers` on PATH"]
fn each_allowed_error_of_a_distance_is_used_and_kept() {
    let sandbox = Sandbox::new();
    let yaml = "
query: distance
scenes: {a: {shape: torus-knot, triangles: 2000}, poses: {gaps: [0.1], count: 20}}
backends: [fcl: &errors [{rel_err: 0.5}, {abs_err: 0.05}], coal: *errors]
measure: {repeats: 1}";
    sandbox.write("e.yaml", yaml);
    sandbox.succeed(&["run", "e.yaml", "--out", "out"]);
    let errors = crate::scripted::numbers(&sandbox, "max_abs_error");
    assert!(
        errors.len() == 4 && errors.iter().all(|&error| 0.0 < error && error <= 0.05),
        "{errors:?}"
    );
}

#[test]
#[ignore = "needs the plug-ins of `nearmiss peers` on PATH"]
fn the_peers_are_right_on_ordinary_convex_shapes() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "e.yaml",
        "
query: [separation, overlap]
scenes:
  kind: convex
  a: {shape: [polytope, cone]}
  b: {shape: [box, sphere, capsule, cylinder]}
  poses: {gaps: [0.05, -0.05], count: 5}
backends: [parry, coal, libccd]
measure: {repeats: 1}
",
    );
    sandbox.succeed(&["run", "e.yaml", "--out", "out"]);
    assert_right(&sandbox, 8 * 5);
}
