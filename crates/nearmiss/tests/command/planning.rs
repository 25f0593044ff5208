use std::path::Path;

use crate::sandbox::Sandbox;

pub(crate) const SCENE: &str = "scenes: [{name: s, a: {shape: box}, poses: {gaps: [0.1, -0.1]}}]\n";

/// Each trial as `scene  query  label`.
pub(crate) fn plan(sandbox: &Sandbox, yaml: &str, overrides: &[&str]) -> Vec<String> {
    sandbox.write("study/e.yaml", yaml);
    let arguments = ["run", "study/e.yaml", "--dry-run", "--pilot=0"]
        .into_iter()
        .chain(overrides.iter().flat_map(|set| ["--set", set]));
    let printed = sandbox.succeed(&arguments.collect::<Vec<_>>());
    printed.lines().filter_map(|line| Some(line.split_once("  ")?.1.trim().to_owned())).collect()
}

pub(crate) fn labels(backends: &str, query: &str) -> Vec<String> {
    let trials =
        plan(&Sandbox::new(), &format!("{SCENE}query: {query}\nbackends: {backends}"), &[]);
    trials.iter().map(|trial| trial.rsplit("  ").next().unwrap().to_owned()).collect()
}

#[test]
fn lists_are_crossed() {
    let expected = ["k=6 leaf_size=1", "k=6 leaf_size=4", "k=14 leaf_size=1", "k=14 leaf_size=4"];
    assert_eq!(
        labels("[kdop: {k: [6, 14], leaf_size: [1, 4]}]", "pairs"),
        expected.map(|label| format!("kdop {label}"))
    );
}

#[test]
fn spaces_run_from_end_to_end() {
    let values = |sweep: &str| {
        let labels = labels(&format!("[rss: {{{sweep}}}]"), "distance");
        labels.iter().map(|label| label.rsplit('=').next().unwrap()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(
        values("relative_error: {logspace: [1.0e-3, 1e-1, 5]}"),
        "0.001 0.00316 0.01 0.0316 0.1"
    );
    assert_eq!(values("relative_error: {linspace: [0, 1, 5]}"), "0 0.25 0.5 0.75 1");
    assert_eq!(values("leaf_size: {logspace: [1, 4, 6]}"), "1 2 3 4");
}

#[test]
fn a_trial_is_planned_once() {
    assert_eq!(labels("[obb, obb: {leaf_size: 1}]", "pairs"), ["obb"]);
    assert_eq!(labels("[rss: {relative_error: [0, 0.1]}]", "intersect"), ["rss"]);
}

#[test]
fn a_scene_is_swept_but_its_gaps_are_not() {
    let yaml = "backends: [obb]\nscenes: [{name: k, a: {shape: gear, triangles: [500, 900]}, \
        poses: {gaps: {logspace: [0.001, 0.1, 3]}}}]";
    assert_eq!(
        plan(&Sandbox::new(), yaml, &[]),
        ["k[a.triangles=500]  intersect  obb", "k[a.triangles=900]  intersect  obb"]
    );
}

#[test]
fn parts_are_included_and_keep_their_own_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("parts/t.off", "OFF\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n");
    sandbox.write("parts/scenes.yaml", "- {name: t, a: {file: t.off}, poses: {uniform: auto}}");
    sandbox.write("parts/trees.yaml", "[aabb, obb]");
    sandbox.write("parts/measure.yaml", "\u{feff}threads: [1, 2]\nrepeats: 0");
    let yaml = "
scenes: {include: ../parts/scenes.yaml}
backends: [include: ../parts/trees.yaml, wide]
measure: {include: ../parts/measure.yaml, repeats: 2}";
    let trials = plan(&sandbox, yaml, &[]);
    assert_eq!((trials.len(), trials[5].as_str()), (6, "t  intersect  wide threads=2"));
}

#[test]
fn anchors_and_merge_keys_work() {
    let yaml = "backends: [obb]\nscenes:\n- &first {name: p, a: {shape: box}, poses: {uniform: \
        auto}}\n- {<<: *first, name: q}";
    assert_eq!(plan(&Sandbox::new(), yaml, &[]), ["p  intersect  obb", "q  intersect  obb"]);
}

#[test]
fn set_reaches_items_by_name_or_index() {
    let overrides =
        ["backends.kdop.k=26", "backends.0=wide", "scenes.s.a.triangles=[12]", "query=pairs"];
    let trials = plan(&Sandbox::new(), &format!("{SCENE}backends: [obb, kdop]"), &overrides);
    assert_eq!(trials, ["s[a.triangles=12]  pairs  wide", "s[a.triangles=12]  pairs  kdop k=26"]);
}

#[test]
fn an_id_does_not_depend_on_the_other_trials() {
    let sandbox = Sandbox::new();
    let ids =
        |backends: &str| sandbox.succeed(&["run", "--dry-run", "--pilot=0", "--set", backends]);
    let alone = ids("backends=[kdop: {k: 6}]");
    assert!(ids("backends=[obb, kdop: {k: [14, 6]}]").contains(alone.split(' ').next().unwrap()));
}

#[test]
fn every_experiment_of_the_project_is_valid() {
    let (root, sandbox) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."), Sandbox::new());
    let mut experiments = Vec::new();
    let parts = [
        "configs/backends",
        "configs/measure",
        "configs/poses",
        "configs/scenes",
        "experiments/claims/parts",
    ];
    for folder in parts.into_iter().chain(["experiments", "experiments/claims"]) {
        let files =
            std::fs::read_dir(root.join(folder)).unwrap().map(|entry| entry.unwrap().path());
        for file in files.filter(|file| file.is_file()) {
            let name = file.strip_prefix(&root).unwrap().to_str().unwrap().to_owned();
            sandbox.write(&name, &std::fs::read_to_string(&file).unwrap());
            experiments.extend((!parts.contains(&folder)).then_some(name));
        }
    }
    // The real meshes of the claims are fetched, and no part of the project.
    for name in ["bunny00", "armadillo", "elephant", "fandisk", "couplingdown"] {
        let tetrahedron =
            "OFF\n4 4 0\n0 0 0\n1 0 0\n0 1 0\n0 0 1\n3 0 2 1\n3 0 1 3\n3 1 2 3\n3 0 3 2\n";
        sandbox.write(&format!("experiments/claims/meshes/{name}.off"), tetrahedron);
    }
    assert!(experiments.len() > 19);
    for file in experiments {
        sandbox.succeed(&["run", &file, "--dry-run", "--pilot=0"]);
    }
}
