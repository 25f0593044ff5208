use crate::sandbox::Sandbox;

const GOOD: &str = "name: e
query: pairs
scenes:
  - name: s
    a: {shape: torus, triangles: 100}
    poses: {gaps: [0.1], count: 2}
backends:
  - obb
  - kdop: {k: 18}
measure: {repeats: 1}
";

#[test]
fn a_fault_gets_its_line_and_its_cure() {
    for (good, bad, line, cure) in [
        ("query:", "qeury:", 2, "did you mean `query`?"),
        ("pairs", "pears", 2, "did you mean `pairs`?"),
        ("torus", "tours", 5, "did you mean `torus`?"),
        ("triangles", "triangle", 5, "did you mean `triangles`?"),
        ("100", "many", 5, "a whole number"),
        ("{shape: torus, triangles: 100}", "{file: absent.obj}", 5, "absent.obj"),
        ("{shape: torus, triangles: 100}", "torus", 5, "{shape: torus"),
        ("gaps:", "gap:", 6, "did you mean `gaps`?"),
        ("[0.1]", "[.nan]", 6, "a finite number"),
        ("    poses: {gaps: [0.1], count: 2}\n", "", 4, "`poses` is missing"),
        ("- obb", "- obbb", 8, "did you mean `obb`?"),
        ("{k: 18}", "{K: 18}", 9, "did you mean `k`?"),
        ("{k: 18}", "{k: [6,\n      7]}", 10, "one of 6, 14, 18, 26"),
        ("{k: 18}", "{split: medain}", 9, "did you mean `median`?"),
        ("{k: 18}", "{k: []}", 9, "empty"),
        (" {k: 18}", "\n    k: 18", 10, "indent it"),
        ("{k: 18}", "{leaf_size: {logspace: [0, 2, 3]}}", 9, "not their exponents"),
        ("repeats: 1", "repeat: 1", 10, "did you mean `repeats`?"),
        ("repeats: 1", "repeats: 0", 10, "from 1 to"),
        ("repeats: 1", "repeats: '1'", 10, "without quotes"),
        ("100", "'100'", 5, "without quotes"),
        ("  - obb", "\t- obb", 8, "instead of the tab"),
        ("name: e", "name:\u{a0}e", 2, "no-break space on line 1"),
        ("measure:", "query:", 10, "given twice"),
        ("{repeats: 1}", "{repeats: 1]", 10, "brackets"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("e.yaml", &GOOD.replace(good, bad));
        let message = sandbox.refuse(&["run", "e.yaml"]);
        assert!(
            message.contains(&format!("e.yaml, line {line}:")) && message.contains(cure),
            "{bad}: {message}"
        );
        assert!(!sandbox.path("runs").exists());
    }
}

#[test]
fn a_fault_in_a_part_or_an_override_is_placed_there() {
    let sandbox = Sandbox::new();
    sandbox.write("e.yaml", &GOOD.replace("- obb", "- include: part.yaml"));
    sandbox.write("part.yaml", "- aabb\n- wyde");
    assert!(
        sandbox
            .refuse(&["run", "e.yaml"])
            .contains("part.yaml, line 2: unknown backend `wyde`; did you mean `wide`?")
    );
    sandbox.write("part.yaml", "include: e.yaml");
    assert!(sandbox.refuse(&["run", "e.yaml"]).contains("includes itself"));
    assert!(
        sandbox
            .refuse(&["run", "--set", "measure.repeat=2"])
            .contains("--set measure.repeat=2: unknown key")
    );
    assert!(
        sandbox
            .refuse(&["run", "--set", "scenes.knot.a=2"])
            .contains("did you mean `knot-and-blob`?")
    );
    assert!(sandbox.refuse(&["run", "--set", "seed"]).contains("KEY=VALUE"));
}

#[test]
fn a_bad_mesh_stops_the_run_before_any_trial() {
    let sandbox = Sandbox::new();
    sandbox.write("bad.obj", "v 0 0 0\nf 1 2 3\n");
    sandbox.write(
        "e.yaml",
        &GOOD.replace("backends:", "  - {a: {file: bad.obj}, poses: {uniform: auto}}\nbackends:"),
    );
    let message = sandbox.refuse(&["run", "e.yaml"]);
    assert!(
        message.contains("bad.obj") && message.contains("line 2") && !sandbox.path("runs").exists(),
        "{message}"
    );
}

#[test]
fn runaway_aliases_and_sweeps_are_refused() {
    let sandbox = Sandbox::new();
    let wide = |item: &str| vec![item; 1000].join(",");
    sandbox.write("e.yaml", &format!("a: &a [{}]\nb: [{}]", wide("0"), wide("*a")));
    assert!(sandbox.refuse(&["run", "e.yaml"]).contains("aliases"));
    let sweep = "backends=[rss: {relative_error: {linspace: [0, 1, 1000]}, absolute_error: \
        {linspace: [0, 1, 1000]}}]";
    assert!(sandbox.refuse(&["run", "--set", sweep]).contains("use fewer values"));
}

#[test]
fn results_from_a_later_release_ask_for_an_upgrade() {
    let sandbox = Sandbox::new();
    sandbox.write("out/manifest.json", r#"{"format_version": 99, "experiment": {}}"#);
    assert!(sandbox.refuse(&["report", "out"]).contains("upgrade"));
    assert!(sandbox.refuse(&["report", "absent"]).contains("manifest.json"));
}
