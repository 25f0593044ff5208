//! Moving scenes, files of queries, and tables of impacts.

use crate::sandbox::Sandbox;

const MOVING: &str = "
scenes:
  - kind: moving
    a: {primitive: box, length: 0.01, width: 4, height: 4}
    b: {primitive: sphere, radius: 0.1}
    motions: {file: motions.csv}
backends: [swept, {stepped: {steps: 2, backend: [wide, {rss: {leaf_size: [1, 2]}}, obb]}}]
measure: {repeats: 1}
";

fn run(sandbox: &Sandbox, yaml: &str) {
    sandbox.write("e.yaml", yaml);
    sandbox.succeed(&["run", "e.yaml", "--out", "out", "--overwrite"]);
}

fn refusal(sandbox: &Sandbox, yaml: &str) -> String {
    sandbox.write("e.yaml", yaml);
    sandbox.refuse(&["run", "e.yaml", "--out", "out", "--overwrite"])
}

fn answers(sandbox: &Sandbox, trial: usize, column: &str) -> Vec<String> {
    sandbox.column(
        &format!("out/answers/{}.csv", sandbox.column("out/summary.csv", "trial")[trial]),
        column,
    )
}

#[test]
fn a_bullet_tunnels_through_steps_and_not_through_a_sweep() {
    let sandbox = Sandbox::new();
    let rows = "-1.105,0,0,0,0,0,1,4,0,0,fast\n-1.105,3,0,0,0,0,1,4,0,0,wide\n-0.205,1,0,0,0,0,1,0.25,0,0,slow\n";
    sandbox.write("motions.csv", &format!("tx,ty,tz,qx,qy,qz,qw,vx,vy,vz,shot\n{rows}"));
    run(&sandbox, MOVING);
    let summary = |name| sandbox.column("out/summary.csv", name);
    let numbers = |name| {
        answers(&sandbox, 0, name)
            .iter()
            .map(|cell| cell.parse().ok().map(|x: f64| x as f32))
            .collect::<Vec<_>>()
    };
    assert_eq!([numbers("answer"), numbers("truth")], [[Some(0.25), None, Some(0.4)]; 2]);
    assert_eq!(
        [numbers("px")[2], numbers("py")[2], numbers("nx")[2]],
        [Some(-0.005), Some(1.0), Some(1.0)]
    );
    assert_eq!(answers(&sandbox, 1, "answer"), ["", "", "0.5"]);
    assert_eq!([&summary("false_negatives")[..2], &summary("late")[..2]], [["0", "1"]; 2]);
    assert_eq!(summary("guarantee")[..2], ["exact", "sound"]);
    assert_eq!(
        summary("label")[2..4],
        ["stepped steps=2 backend=rss", "stepped steps=2 backend=rss(leaf_size=2)"]
    );
    assert!(summary("params")[3].contains(r#""backend":{"rss":{"fit":"triangles""#));
    assert!(summary("message")[4].contains("tested by distance, and obb does not answer distance"));
    assert_eq!(sandbox.column("out/speeds.csv", "speed")[..2], ["1.0", "16.0"]);
    sandbox.succeed(&["report", "out"]);
    assert!(
        ["Tunnelling against speed", "Tunnelling against cost"]
            .iter()
            .all(|title| sandbox.read("out/index.html").contains(title))
    );
}

#[test]
fn a_faulty_moving_scene_gets_its_cure() {
    let sandbox = Sandbox::new();
    sandbox.write("motions.csv", "tx,ty,tz,qx,qy,qz,qw,vx,vy,vz\n0,0,0,0,0,0,1,0,0,0\n");
    sandbox.write("poses.csv", "tx,ty,tz,qx,qy,qz,qw\n0,0,0,0,0,0,1\n");
    for (old, new, cure) in [
        ("motions.csv", "poses.csv", "poses.csv, line 1: the header lacks `vx`, `vy`, `vz`"),
        ("motions.csv", "motions.csv, count: 3", "remove `count`"),
        ("motions.csv", "motions.csv, inertia: {x: 1, y: 2, z: 3}", "add `solver: rk4`"),
        ("file: motions.csv", "pattern: bullet, gap: 0.1", "`bullet` has no use for this"),
        ("file: motions.csv", "pattern: bulet", "did you mean `bullet`?"),
        ("sphere", "shpere", "did you mean `sphere`?"),
        ("radius", "length", "unknown key `length`"),
        ("  - kind: moving", "  -", "add `kind: moving`"),
        ("leaf_size", "leafsize", "did you mean `leaf_size`?"),
        ("obb]", "ob]", "did you mean `obb`?"),
    ] {
        let message = refusal(&sandbox, &MOVING.replace(old, new));
        assert!(message.contains(cure), "{message}");
    }
}

/// A vertex falls from z = 1/2 to `end`/2 over a triangle.
fn query(end: i32, truth: &str) -> String {
    let face = ["0,1,0,1,0,1", "1,1,0,1,0,1", "0,1,1,1,0,1"];
    let rows = [1, end].map(|z| {
        [&[format!("1,4,1,4,{z},2").as_str()][..], &face].concat().join(&format!("{truth}\n"))
    });
    format!("{}{truth}\n{}{truth}\n", rows[0], rows[1])
}

#[test]
fn queries_are_scored_against_their_file_or_else_by_the_oracle() {
    let sandbox = Sandbox::new();
    let yaml = "{query: vertex-face, scenes: {kind: primitives, files: [q*.csv]}, backends: \
        ccd-inclusion}";
    for (truths, reference, false_hits) in
        [([",1", ",0"], "file", "0"), ([",0", ",0"], "file", "1"), (["", ""], "exact", "0")]
    {
        sandbox.write("q1.csv", &query(-1, truths[0]));
        sandbox.write("q2.csv", &query(3, truths[1]));
        run(&sandbox, yaml);
        assert_eq!(
            [answers(&sandbox, 0, "answer"), answers(&sandbox, 0, "file")],
            [["1", "0"], ["q1.csv", "q2.csv"]]
        );
        assert_eq!(
            ["reference", "false_positives"].map(|name| sandbox.column("out/summary.csv", name)),
            [[reference], [false_hits]]
        );
    }
    assert!(
        refusal(&sandbox, &yaml.replace("vertex-face", "[vertex-face, edge-edge]"))
            .contains("add `pairing: vertex-face`")
    );
    let good = query(-1, ",1");
    for (text, cure) in [
        (good.replacen("1,4", "1,0", 1), "q1.csv, line 1: the denominator of x is 0"),
        (good.replacen("1,4", "1,3", 1), "x is no 64-bit float"),
        (good.replacen("1,4", "2.5E+31,4", 1), "is no whole number"),
        (good.replacen(",1\n", ",0\n", 1), "line 2: the truth differs"),
        (good[..good.len() - 14].to_owned(), "has 7 of its eight rows"),
        (good.clone(), "q1.csv has the truth and q2.csv has not"),
    ] {
        sandbox.write("q1.csv", &text);
        let message = refusal(&sandbox, yaml);
        assert!(message.contains(cure), "{message}");
    }
}

#[test]
fn impacts_are_scored_step_by_step() {
    let sandbox = Sandbox::new();
    for (frame, z) in [3, 1, -1].into_iter().enumerate() {
        let spike = format!("v 1 1 {z}\nv 1 1.5 9\nv 1.5 1 9\n");
        sandbox.write(
            &format!("f{frame}.obj"),
            &format!("v 0 0 0\nv 4 0 0\nv 0 4 0\n{spike}f 1 2 3\nf 4 5 6\n"),
        );
    }
    let yaml =
        "{scenes: {kind: deforming, frames: f*.obj, truth: {file: t.csv}}, backends: ccd-cubic}";
    run(&sandbox, &yaml.replace(", truth: {file: t.csv}}", "}, query: impacts"));
    assert_eq!([answers(&sandbox, 0, "answer"), answers(&sandbox, 0, "truth")], [["0", "1"]; 2]);
    sandbox.write("t.csv", "kind,v0,v1,v2,v3,step\nvf,3,2,0,1,1\nee,4,3,1,0,0\n");
    run(&sandbox, yaml);
    assert_eq!(
        [answers(&sandbox, 0, "missed"), answers(&sandbox, 0, "invented")],
        [["(ee 0 1 3 4)", ""], ["", ""]]
    );
    for (table, cure) in [
        ("vf,4,1,2,3", "t.csv, line 2: `vf 4 1 2 3` names"),
        ("vf,3,0,1,2", "give the row its `step`"),
    ] {
        sandbox.write("t.csv", &format!("kind,v0,v1,v2,v3\n{table}\n"));
        let message = refusal(&sandbox, yaml);
        assert!(message.contains(cure), "{message}");
    }
}
