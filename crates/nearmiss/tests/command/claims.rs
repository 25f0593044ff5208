//! An experiment's own figures and claims, and what a report redraws without the meshes.

use std::fs;
use std::path::Path;

use crate::sandbox::Sandbox;

const TREES: &str = "
query: pairs
scenes: {name: rings, a: {shape: torus, triangles: [100, 400]}, poses: {gaps: [1, 0.01, -0.05], count: 20}}
backends: [brute, obb, {kdop: {k: [6, 26]}}]
measure: {repeats: 1}
";

fn run(more: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("e.yaml", &format!("{TREES}{more}"));
    sandbox.succeed(&["run", "e.yaml", "--out", "out"]);
    sandbox
}

fn figures(sandbox: &Sandbox, start: &str) -> Vec<String> {
    let names = fs::read_dir(sandbox.path("out/figures"))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names
        .filter(|name| name.starts_with(start))
        .map(|name| sandbox.read(&format!("out/figures/{name}")))
        .collect()
}

#[test]
fn verdicts_follow_the_counts() {
    let cases = [
        (
            "{of: triangle_tests, filter: {backend: obb}, less_than: {backend: brute}, by: 10}",
            "holds",
        ),
        (
            "{of: triangle_tests, filter: {backend: obb}, less_than: {backend: brute}, by: 1.0e9}",
            "fails",
        ),
        ("{of: triangle_tests, filter: {backend: obb}, more_than: {backend: brute}}", "fails"),
        ("{of: triangle_tests, filter: {k: 26}, less_than: {k: 6}}", "holds"),
        (
            "{of: triangle_tests, filter: {backend: [obb, brute]}, less_than: {backend: kdop, k: \
             6}}",
            "partly",
        ),
        ("{of: triangle_tests, filter: {backend: kdop}, falls_with: k}", "holds"),
        ("{of: triangle_tests, filter: {backend: kdop}, rises_with: k}", "fails"),
        ("{of: memory_bytes, filter: {backend: obb}, rises_with: triangles, by: 3}", "holds"),
        ("{of: volume_tests, filter: {backend: obb, gap: 1}, at_most: 3}", "holds"),
        ("{of: volume_tests, filter: {backend: obb, gap: [1, -0.05]}, at_most: 3}", "partly"),
        ("{of: error_rate, filter: {backend: obb}, less_than: {backend: brute}}", "inconclusive"),
        ("[{of: error_rate, at_most: 0}, {of: error_rate, at_least: 0.5}]", "fails"),
        ("{of: error_rate, filter: {backend: obb}, at_most: 0.001}", "inconclusive"),
        (
            "{of: triangle_tests, filter: {backend: obb}, less_than: {backend: kdop, k: 6}, \
             control: {backend: brute}}",
            "holds",
        ),
        (
            "{of: triangle_tests, filter: {backend: obb}, less_than: {backend: brute}, control: {backend: kdop}}",
            "inconclusive",
        ),
        (
            "{of: triangle_tests, filter: {backend: [obb, kdop]}, less_than: {backend: brute}}",
            "holds",
        ),
        ("{of: triangle_tests, filter: {k: [6, 26]}, rises_with: speed}", "untested"),
        ("{of: update_us, at_most: 1}", "untested"),
    ];
    let claims: String =
        cases.iter().map(|(tests, _)| format!("  - {{claim: =so, tests: {tests}}}\n")).collect();
    let sandbox = run(&format!("claims:\n{claims}"));
    sandbox.succeed(&["claims", "out", "--out", "judged"]);
    let column = |name| sandbox.column("judged/claims.csv", name);
    assert_eq!(column("verdict"), cases.map(|case| case.1), "{:#?}", column("evidence"));
    assert_eq!(column("claim")[0], "'=so");
    assert_eq!(column("controls")[12..15], ["none", "fail", "not seen to fail"]);
    let summary = &column("summary")[4];
    assert!(
        summary.starts_with(
            "For obb, the number of triangle tests is lower than that of kdop with k=6 ("
        ) && summary.contains("times lower); for brute, it is not ("),
        "{summary}"
    );
    assert_eq!(sandbox.read("judged/README.md").matches("![").count(), cases.len() - 2);

    fs::remove_dir_all(sandbox.path("out")).unwrap();
    sandbox.succeed(&["claims", "judged/data/out", "--out", "again"]);
    assert!(sandbox.read("judged/cases.csv").contains("paired test"));
    assert_eq!(sandbox.read("judged/cases.csv"), sandbox.read("again/cases.csv"));
}

#[test]
fn a_curve_that_turns_back_holds_partly_and_says_where() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "e.yaml",
        "
query: pairs
scenes: {a: {shape: torus, triangles: 2000}, poses: {gaps: [-0.05], count: 30}}
backends: {grid: {cell_scale: [0.25, 1, 4]}}
measure: {repeats: 1}
claims: {claim: so, tests: {of: volume_tests, falls_with: cell_scale}}
",
    );
    assert!(sandbox.succeed(&["run", "e.yaml", "--out", "out"]).contains("Verdict: partly."));
    sandbox.succeed(&["claims", "out", "--out", "judged"]);
    let summary = &sandbox.column("judged/claims.csv", "summary")[0];
    assert!(summary.contains("falls as cell_scale goes from 0.25 to 1 ("), "{summary}");
    assert!(summary.contains("it rises again from 1 to 4 ("), "{summary}");
    assert_eq!(sandbox.column("judged/claims.csv", "verdict"), ["partly"]);
}

#[test]
fn at_equal_error_a_rival_is_interpolated_along_its_sweep() {
    let sandbox = Sandbox::new();
    sandbox.run(
        "
query: signed-distance
scenes: {kind: points, mesh: {shape: sphere}, points: {near: 0.02, count: 500}}
backends: [{sdf-grid: {resolution: [8, 16, 32]}}]
measure: {repeats: 1}
claims:
  claim: A grid is twice as small as a grid.
  tests: {of: memory_bytes, filter: {resolution: 16}, less_than: {resolution: [8, 32]}, at_equal: p99_abs_error, by: 2}",
    );
    let page = sandbox.read("out/index.html");
    assert!(
        page.contains("interpolated next to")
            && sandbox.read("out/README.md").contains("**fails**")
    );
}

#[test]
fn the_published_verdicts_follow_from_their_data_and_every_control_fails() {
    let (report, sandbox) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join("../../reports/claims"), Sandbox::new());
    let runs = fs::read_dir(report.join("data")).unwrap().map(|entry| entry.unwrap().path());
    let mut runs = Vec::from_iter(runs.map(|run| run.to_str().unwrap().to_owned()));
    runs.sort();
    let runs = Vec::from_iter(runs.iter().map(String::as_str));
    sandbox.succeed(&[&["claims", "--out", "again"], &runs[..]].concat());
    for file in ["README.md", "claims.csv", "cases.csv"] {
        let published = fs::read_to_string(report.join(file)).unwrap();
        assert!(published.lines().eq(sandbox.read(&format!("again/{file}")).lines()), "{file}");
    }
    let column = |name| sandbox.column("again/claims.csv", name);
    assert_eq!(column("claim").len(), 19);
    for (verdict, controls) in column("verdict").iter().zip(column("controls")) {
        assert!(verdict == "untested" || controls == "fail");
    }
}

#[test]
fn a_claim_does_not_hold_for_what_was_not_judged() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "e.yaml",
        "
query: pairs
scenes:
  - {name: small, a: {shape: torus, triangles: 50}, poses: &apart {gaps: [0.1], count: 5}}
  - {name: large, a: {shape: torus, triangles: 50000}, poses: *apart}
backends: [brute, obb, aabb]
exclude: [{backend: aabb, scene: small}]
measure: {repeats: 1, timeout_s: 4}
claims:
  - {claim: failed, tests: {of: error_rate, filter: {backend: brute}, at_most: 0}}
  - {claim: alone, tests: {of: memory_bytes, filter: {backend: obb}, more_than: {backend: aabb}}}
",
    );
    assert_eq!(sandbox.nearmiss(&["run", "e.yaml", "--out", "out"]).status, 1);
    sandbox.succeed(&["claims", "out", "--out", "judged"]);
    let evidence = sandbox.column("judged/claims.csv", "evidence");
    assert_eq!(
        sandbox.column("judged/claims.csv", "verdict"),
        ["inconclusive", "inconclusive"],
        "{evidence:?}"
    );
    assert!(
        evidence[0].contains("1 trial that failed") && evidence[1].contains("1 row with nothing"),
        "{evidence:?}"
    );
}

#[test]
fn a_figure_has_its_facets_its_series_and_nothing_else() {
    let sandbox = run(
        "figures: {title: Mine, x: triangles, y: volume_tests, series: label, facet: backend, \
         filter: {backend: [kdop, obb]}}",
    );
    let mut keys: Vec<usize> =
        figures(&sandbox, "own-mine").iter().map(|svg| svg.matches("data-key").count()).collect();
    keys.sort_unstable();
    assert_eq!(keys, [1, 2]);
    assert!(
        figures(&sandbox, "own-mine")
            .iter()
            .all(|svg| !svg.contains("brute") && svg.contains("Volume tests"))
    );
}

#[test]
fn a_wrong_name_is_refused_before_the_run() {
    let sandbox = Sandbox::new();
    for (more, cure) in [
        ("figures: {x: k, y: mean_uss}", "mean_us`"),
        ("figures: {x: k, y: mean_us, filter: {backend: obbb}}", "obb`"),
        ("figures: {x: k, y: mean_us, filter: {family: tree}}", "hierarchy"),
        ("figures: {x: k, y: mean_us, filter: {backend: obb, k: 6}}", "at once"),
        ("figures: {x: k, y: backend}", "not a number"),
        ("claims: {claim: so, tests: {of: k, at_most: 1}}", "not measured"),
        ("claims: {claim: so, tests: {of: error_rate, falls_with: mean_us}}", "swept"),
        ("claims: {claim: so, tests: {of: mean_us}}", "exactly one rule"),
        ("claims: {claim: so, tests: {of: mean_us, at_most: 1, by: 2}}", "remove it"),
    ] {
        sandbox.write("e.yaml", &format!("{TREES}{more}"));
        let message = sandbox.refuse(&["run", "e.yaml"]);
        assert!(message.contains("e.yaml, line 6") && message.contains(cure), "{message}");
    }
}

#[test]
fn scenes_and_trees_are_drawn_again_without_the_mesh() {
    let sandbox = Sandbox::new();
    let vertices: String =
        (0..300).map(|k| format!("v {} {} {}\n", k % 17, k % 23, k / 30)).collect();
    let faces: String =
        (0..100).map(|k| format!("f {} {} {}\n", 3 * k + 1, 3 * k + 2, 3 * k + 3)).collect();
    sandbox.write("m.obj", &(vertices + &faces));
    sandbox.write(
        "e.yaml",
        "{scenes: {name: s, a: {file: m.obj}, poses: {uniform: auto, count: 4}}, backends: [obb, \
         sphere]}",
    );
    sandbox.succeed(&["run", "e.yaml", "--out", "out"]);
    let before = sandbox.read("out/index.html");
    assert!(
        ["Scene s", "The tree of obb", "level 0", "level 6", "Tightness by level"]
            .iter()
            .all(|part| before.contains(part))
    );
    ["m.obj", "out/index.html"]
        .iter()
        .for_each(|name| fs::remove_file(sandbox.path(name)).unwrap());
    _ = fs::remove_dir_all(sandbox.path("out/cache"));
    sandbox.succeed(&["report", "out"]);
    assert!(
        before == sandbox.read("out/index.html")
            && sandbox.read("out/paper/references.bib").contains("Gottschalk")
    );
}
