//! `schema`, `init` and `completions`.

use std::fs;
use std::path::Path;

use boon::{Compiler, SchemaIndex, Schemas};
use serde_json::Value;

use crate::sandbox::Sandbox;

const GOOD: &str = "query: pairs
scenes:
  - a: {shape: gear, teeth: 9}
    poses: {gaps: [0.1], count: 2}
backends:
  - obb
  - kdop: {k: 18}
measure: {repeats: 1}
";

struct Schema {
    json: Value,
    compiled: Schemas,
    root: SchemaIndex,
}

impl Schema {
    fn printed() -> Self {
        let json: Value = serde_json::from_str(&Sandbox::new().succeed(&["schema"])).unwrap();
        let (mut compiled, mut compiler) = (Schemas::new(), Compiler::new());
        compiler.add_resource("urn:nearmiss", json.clone()).unwrap();
        let root = compiler.compile("urn:nearmiss", &mut compiled).unwrap();
        Self { json, compiled, root }
    }

    fn check(&self, yaml: &str) -> Result<(), String> {
        let mut parsed: serde_yaml::Value = serde_yaml::from_str(yaml).unwrap();
        parsed.apply_merge().unwrap();
        let experiment = serde_json::to_value(parsed).unwrap();
        self.compiled.validate(&experiment, self.root).map_err(|error| format!("{yaml}\n{error:#}"))
    }
}

#[test]
fn every_experiment_and_part_of_the_project_is_valid() {
    let (schema, root) = (Schema::printed(), Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."));
    let texts = |folder: &str| {
        let files = fs::read_dir(root.join(folder))
            .unwrap()
            .map(|file| file.unwrap().path())
            .filter(|path| path.is_file());
        let texts: Vec<String> = files.map(|file| fs::read_to_string(file).unwrap()).collect();
        assert!(!texts.is_empty());
        texts
    };
    [texts("experiments"), texts("experiments/claims")]
        .concat()
        .iter()
        .for_each(|text| schema.check(text).unwrap());
    for key in ["backends", "measure"] {
        for part in texts(&format!("configs/{key}")) {
            schema
                .check(&format!("include: e.yaml\n{key}:\n  {}", part.replace('\n', "\n  ")))
                .unwrap();
        }
    }
}

#[test]
fn the_schema_and_the_loader_agree() {
    let (schema, sandbox) = (Schema::printed(), Sandbox::new());
    sandbox.write("list.yaml", "[wide]");
    sandbox.write("count.yaml", "3");
    sandbox.write("mesh.yaml", "shape: gear");
    for (plain, changed, is_valid) in [
        ("{k: 18}", "{k: [6, 18], leaf_size: {logspace: [1, 8, 3]}}", true),
        ("{k: 18}", "[{k: 6}, {leaf_size: [1, {linspace: [2, 4, 2]}]}]", true),
        ("{k: 18}", "", true),
        ("- obb", "- include: list.yaml", true),
        ("[0.1]", "{linspace: [-0.1, 0.1, 4]}", true),
        ("count: 2", "count: {include: count.yaml}", true),
        ("shape: gear", "include: mesh.yaml", true),
        (
            "{shape: gear, teeth: 9}",
            "[{shape: [box, torus]}, {shape: blob, scale: {x: [1, 2]}}]",
            true,
        ),
        ("{shape: gear, teeth: 9}", "&a {shape: gear}\n    b: {<<: *a, teeth: 9}", true),
        ("gaps: [0.1]", "uniform: {min: [0, 0, 0], max: [1, 1, 1]}", true),
        ("repeats: 1", "threads: [1, 2]", true),
        ("query", "qeury", false),
        ("pairs", "pears", false),
        ("obb", "obbb", false),
        ("kdop", "kdops", false),
        ("k: 18", "K: 18", false),
        ("k: 18", "k: [6, 7]", false),
        ("k: 18", "k: []", false),
        ("k: 18", "leaf_size: 0", false),
        ("k: 18", "leaf_size: {linspace: [1, 2]}", false),
        ("gear", "gears", false),
        ("gear", "torus", false),
        ("teeth: 9", "teeth: 2", false),
        ("teeth: 9", "file: a.obj", false),
        ("shape: gear, teeth: 9", "scale: 2", false),
        ("gaps", "gap", false),
        ("count: 2", "path: {step: 1}", false),
        ("- a:", "- kind: crowd\n    a:", false),
        ("- a:", "- kind: pear\n    a:", false),
        ("repeats: 1", "repeat: 1", false),
        ("repeats: 1", "repeats: [1, 2]", false),
    ] {
        let text = GOOD.replace(plain, changed);
        sandbox.write("e.yaml", &text);
        let (verdict, ended) =
            (schema.check(&text), sandbox.nearmiss(&["run", "e.yaml", "--dry-run"]));
        assert_eq!(
            [verdict.is_ok(), ended.status == 0],
            [is_valid; 2],
            "{changed}: {verdict:?} {}",
            ended.err
        );
    }
}

#[test]
fn the_schema_has_every_key_that_the_loader_offers() {
    let (schema, sandbox) = (Schema::printed(), Sandbox::new());
    for (text, place) in [
        (GOOD.replace("query", "zzz"), ""),
        (GOOD.replace("repeats", "zzz"), "/definitions/measure"),
        (GOOD.replace("count", "zzz"), "/definitions/poses"),
        (GOOD.replace("teeth", "zzz"), "/definitions/pair-mesh"),
        (GOOD.replace("poses", "zzz"), "/definitions/pair-scene"),
        ("{backends: obb, scenes: {kind: crowd, zzz: 1}}".into(), "/definitions/crowd-scene"),
        ("{backends: obb, scenes: {kind: points, zzz: 1}}".into(), "/definitions/points-scene"),
        (
            "{backends: obb, scenes: {kind: deforming, zzz: 1}}".into(),
            "/definitions/deforming-scene",
        ),
        (
            "{backends: obb, scenes: {kind: points, mesh: {shape: box}, points: {zzz: 1}}}".into(),
            "/definitions/points",
        ),
    ] {
        sandbox.write("e.yaml", &text);
        let message = sandbox.refuse(&["run", "e.yaml", "--dry-run"]);
        for key in message
            .lines()
            .next()
            .unwrap()
            .split_once("The choices are ")
            .expect(&message)
            .1
            .split(", ")
        {
            assert!(
                schema.json.pointer(&format!("{place}/properties/{key}")).is_some(),
                "{place} lacks {key}"
            );
        }
    }
}

#[test]
fn thinned_sweeps_and_exclusions_are_valid_and_their_typos_are_not() {
    let schema = Schema::printed();
    let text =
        GOOD.replace(
            "k: 18",
            "k: [6, 18], sweep: {zip: [k, leaf_size], exclude: [{split: [mean]}], sample: 2}",
        )
        .replace(
            "    poses",
            "    sweep: {zip: [[a.teeth, poses.count]], exclude: [{b.triangles: 8}]}\n    poses",
        ) + "exclude: [{scene: [s], query: distance, backend: [wide], threads: 2, params: {fit: \
            hull}}, {scene_params: {bodies: 9}}]";
    schema.check(&text).unwrap();
    for (good, bad) in [
        ("zip: [k", "zipp: [k"),
        ("leaf_size", "leafsize"),
        ("{split", "{spilt"),
        ("sample: 2", "sample: 0"),
        ("a.teeth", "teeth"),
        ("{scene:", "{scenes:"),
        ("distance", "distances"),
        ("wide", "wyde"),
        ("fit", "fits"),
        ("bodies", "body"),
    ] {
        assert!(schema.check(&text.replace(good, bad)).is_err(), "{bad}");
    }
}

#[test]
fn init_writes_an_experiment_that_runs_and_its_schema() {
    let (schema, sandbox) = (Schema::printed(), Sandbox::new());
    sandbox.succeed(&["init", "new/e.yaml"]);
    let text = sandbox.read("new/e.yaml");
    assert!(text.starts_with("# yaml-language-server: $schema=nearmiss.schema.json\n"));
    assert_eq!(sandbox.read("new/nearmiss.schema.json"), sandbox.succeed(&["schema"]));
    schema.check(&text).unwrap();
    schema.check(&text.replace("\n#-", "\n").replace("# - {", "- {")).unwrap();
    sandbox.succeed(&["run", "new/e.yaml", "--out", "out"]);
    assert!(sandbox.column("out/summary.csv", "status").contains(&"ok".to_owned()));
}

#[test]
fn init_never_overwrites() {
    let sandbox = Sandbox::new();
    sandbox.write("experiment.yaml", "mine");
    sandbox.write("nearmiss.schema.json", "old");
    assert!(sandbox.refuse(&["init"]).contains("experiment.yaml: it exists"));
    assert!(sandbox.succeed(&["init", "b.yaml"]).contains("nearmiss schema >"));
    assert_eq!(
        ["experiment.yaml", "nearmiss.schema.json"].map(|name| sandbox.read(name)),
        ["mine", "old"]
    );
}

#[test]
fn completions_offer_the_options_but_not_the_worker() {
    let sandbox = Sandbox::new();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = sandbox.succeed(&["completions", shell]);
        assert!(
            script.contains("dry-run") && !script.contains(nearmiss_runner::WORKER_COMMAND),
            "{shell}"
        );
    }
    assert!(sandbox.refuse(&["completions", "cmd"]).contains("bash"));
}
