use crate::sandbox::{Sandbox, on_one_line};

const SCENE: &str =
    "scenes: {a: {shape: torus, triangles: 400}, poses: {gaps: [0.05, -0.05], count: 100}}
measure: {repeats: 2}\n";

#[test]
fn the_report_names_the_fastest_within_the_requirements_and_says_why_no_other_is() {
    let sandbox = Sandbox::new();
    let backends = "backends: [{voxel: {resolution: 2}}, {sdf-grid: {resolution: 60}}, obb, gjk]\n";
    let printed = sandbox.run(&format!(
        "{SCENE}{backends}require: {{false_positives: 0, \
        false_negatives: 0, max_us: 9 s, memory_bytes: 0.4 MB}}"
    ));
    for sentence in [
        "=> obb is the fastest that meets the requirements",
        "No miss in 100 true hits shows only that its rate is under 3.70%",
        "): false_negatives is ",
        "memory_bytes is ",
    ] {
        assert!(printed.contains(sentence), "{sentence}: {printed}");
    }
    let page = sandbox.read("out/index.html");
    assert!(
        page.find("obb is the fastest that meets").unwrap() < page.find("<h2>Findings").unwrap()
    );
    assert!(
        sandbox
            .run(&format!("{SCENE}backends: obb\nrequire: {{build_ms: 1 ns}}"))
            .contains("No trial meets")
    );
}

#[test]
fn a_requirement_that_could_bound_nothing_is_refused() {
    let sandbox = Sandbox::new();
    for (requirement, cure) in [
        ("false_negative: 0", "did you mean `false_negatives`"),
        ("max_abs_error: 0", "these queries measure no"),
        ("p99_us: 3 MB", "us, ns, ms, s"),
        ("miss_rate: 5", "write `5%`"),
        ("recall: 99%", "at_least"),
    ] {
        sandbox.write(
            "e.yaml",
            &format!("{SCENE}backends: obb\nquery: pairs\nrequire: {{{requirement}}}"),
        );
        assert!(sandbox.refuse(&["run", "e.yaml"]).contains(cure), "{requirement}");
    }
}

#[test]
fn a_fast_and_wrong_backend_does_not_win_unnoticed() {
    let (sandbox, backends) = (Sandbox::new(), "backends: [{voxel: {resolution: 2}}, obb]\n");
    let printed = sandbox.run(&format!("{SCENE}{backends}require: {{p99_us: 1 s}}"));
    assert!(
        printed.contains("=> voxel resolution=2 is")
            && printed.contains("It is wrong on 39 of 200 samples"),
        "{printed}"
    );
    sandbox.succeed(&["tune", "e.yaml", "--out", "tuned", "--seconds", "3"]);
    assert!(sandbox.read("tuned/choice.yaml").contains("obb"));

    let apart = SCENE.replace("0.05, -0.05", "3");
    let printed = sandbox.run(&format!("{apart}{backends}require: {{miss_rate_high: 1%}}"));
    assert!(
        printed.contains("=> obb is") && printed.contains("no sample can test its miss_rate_high"),
        "{printed}"
    );
}

#[test]
fn a_bound_on_a_length_is_in_the_scenes_unit() {
    let sandbox = Sandbox::new();
    let mesh = "{shape: box, triangles: 12, scale: 10}";
    let scene = format!(
        "{{unit: cm, a: {{shape: box, triangles: 12, scale: 10.2, stands_for: {mesh}}}, b: {mesh}, \
         poses: {{gaps: [0.1], count: 20}}}}"
    );
    for (bound, verdict) in [("0.5 mm", "No trial meets"), ("2 mm", "wide is the fastest")] {
        let yaml = format!(
            "{{query: distance, scenes: {scene}, backends: wide, measure: {{repeats: 1}}, require: \
             {{max_abs_error: {bound}}}}}"
        );
        assert!(sandbox.run(&yaml).contains(verdict), "{bound}");
    }
}

#[test]
fn the_tuner_moves_open_parameters_keeps_given_ones_and_confirms_on_other_samples() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "e.yaml",
        &format!(
            "{SCENE}backends: [voxel, brute]\nrequire: {{memory_bytes: 20 kB, error_rate: 45%}}"
        ),
    );
    let printed = sandbox.succeed(&["tune", "e.yaml", "--out", "out", "--seconds", "60"]);
    let choice: serde_json::Value = serde_json::from_str(&sandbox.read("out/choice.json")).unwrap();
    assert!(
        choice["backend"] == "voxel" && choice["params"]["resolution"].as_u64().unwrap() < 64,
        "{printed}"
    );
    let manifest: serde_json::Value =
        serde_json::from_str(&sandbox.read("out/confirmation/manifest.json")).unwrap();
    assert_ne!(manifest["experiment"]["seed"], 1);
    sandbox.write("pasted.yaml", &format!("{SCENE}{}", sandbox.read("out/choice.yaml")));
    sandbox.succeed(&["run", "pasted.yaml", "--out", "pasted"]);
    assert_eq!(sandbox.column("pasted/summary.csv", "params"), [choice["params"].to_string()]);

    let again = [
        "tune",
        "e.yaml",
        "--out",
        "out",
        "--set",
        "backends=voxel: {resolution: [2, 3]}",
        "--set",
        "require.error_rate=0",
        "--overwrite",
    ];
    assert!(sandbox.refuse(&again[..8]).contains("--overwrite"));
    let ended = sandbox.nearmiss(&again);
    assert!(
        ended.status == 1
            && on_one_line(&ended.out).contains("error_rate is")
            && !sandbox.path("out/choice.json").exists()
    );
    let labels = sandbox.column("out/search.csv", "label");
    assert!(
        labels.len() > 1
            && labels.iter().all(|it| it.contains("resolution=2") || it.contains("resolution=3")),
        "{labels:?}"
    );
}

#[test]
fn the_tuner_holds_half_of_a_file_of_poses_back() {
    let sandbox = Sandbox::new();
    sandbox.write_box("a.obj", [1.0; 3]);
    // The stand-in is wrong only at the last pose.
    sandbox.write_box("hull.obj", [1.1; 3]);
    let rows: String = [9.0, 8.0, 7.0, 1.01].map(|x| format!("{x},0,0,0,0,0,1\n")).concat();
    sandbox.write("p.csv", &format!("tx,ty,tz,qx,qy,qz,qw\n{rows}"));
    sandbox.write(
        "e.yaml",
        "{scenes: {a: {file: hull.obj, stands_for: {file: a.obj}}, poses: {file: p.csv}}, \
         backends: brute}",
    );
    let ended = sandbox.nearmiss(&["tune", "e.yaml", "--out", "out"]);
    assert!(
        ended.status == 1 && sandbox.column("out/search.csv", "outcome")[0] == "meets",
        "{}",
        ended.out
    );
}
