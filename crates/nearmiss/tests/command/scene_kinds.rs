use crate::sandbox::Sandbox;

const GOOD: &str = "backends: [aabb]
scenes:
  - {name: p, a: {shape: sphere}, b: {shape: cloth, frames: 3}}
  - {name: d, kind: deforming, frames: 'take/f*.obj'}
  - {name: r, kind: deforming, shape: rod, turns: 3}
  - {name: k, kind: crowd, bodies: 100, motion: fall}
";

fn sandbox(yaml: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let square = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n";
    for (name, rest) in [
        ("f0", "f 1 2 3 4"),
        ("f1", "f 1 2 3 4"),
        ("more", "v 2 2 2\nf 1 2 3 4"),
        ("other", "f 1 3 2 4"),
    ] {
        sandbox.write(&format!("study/take/{name}.obj"), &format!("{square}{rest}\n"));
    }
    sandbox.write("study/two.csv", "tx,ty,tz,qx,qy,qz,qw\n0,0,0,0,0,0,1\n1,0,0,0,0,0,1\n");
    sandbox.write("study/e.yaml", yaml);
    sandbox
}

/// Each trial as `scene query`.
fn plan(yaml: &str) -> Vec<String> {
    let printed = sandbox(yaml).succeed(&["run", "study/e.yaml", "--dry-run", "--pilot=0"]);
    let block = |line: &str| {
        let mut cells = line.split("  ").map(str::trim).filter(|cell| !cell.is_empty()).skip(1);
        Some(format!("{} {}", cells.next()?, cells.next()?))
    };
    printed.lines().filter_map(block).collect()
}

#[test]
fn each_kind_has_its_own_default_query() {
    assert_eq!(plan(GOOD), ["p intersect", "d self-pairs", "r self-pairs", "k broad-phase"]);
}

#[test]
fn a_scene_gets_only_the_queries_that_it_poses() {
    let trials = plan(&format!("{GOOD}query: [broad-phase, pairs, self-pairs, intersect]"));
    assert_eq!(trials, ["p pairs", "p intersect", "d self-pairs", "r self-pairs", "k broad-phase"]);
}

#[test]
fn every_key_is_swept_but_frames() {
    let yaml = "backends: [aabb]
scenes:
  - {name: d, kind: deforming, frames: [take/f0.obj, take/f1.obj], scale: [1, 2]}
  - {name: k, kind: crowd, bodies: {logspace: [10, 100, 3]}}
  - {name: m, kind: crowd, motion: [brownian, turning], step: 0.2}
  - {name: s, kind: deforming, shape: [rod, sheet]}";
    let scenes: Vec<String> =
        plan(yaml).iter().map(|trial| trial.split(' ').next().unwrap().to_owned()).collect();
    assert_eq!(
        scenes.join(" "),
        "d[scale=1] d[scale=2] k[bodies=10] k[bodies=32] k[bodies=100] m[motion=brownian] \
         m[motion=turning] s[shape=rod] s[shape=sheet]"
    );
}

#[test]
fn a_query_that_no_scene_poses_is_refused() {
    let yaml = "backends: [aabb]\nscenes: [{kind: crowd}]\nquery: [broad-phase, pairs]";
    let message = sandbox(yaml).refuse(&["run", "study/e.yaml"]);
    assert!(
        message.contains("line 3: `pairs` is asked of pair scenes")
            && message.contains("pose: broad-phase"),
        "{message}"
    );
}

#[test]
fn a_fault_in_a_scene_with_frames_gets_its_line_and_its_cure() {
    for (good, bad, line, cure) in [
        (
            "fall}",
            "fall}\nquery: [pairs, self-pairs]",
            6,
            "add to `query` what it poses: broad-phase",
        ),
        ("3}}", "3}, poses: {gaps: [0.1]}}", 3, "a mesh here deforms"),
        ("3}}", "3}, poses: {uniform: auto, count: 5}}", 3, "remove `count`"),
        ("3}}", "3}, poses: {file: two.csv}}", 3, "2 poses for 3 frames"),
        ("{shape: sphere}", "{shape: rod}", 3, "`a` has 30 frames and `b` 3"),
        ("{shape: sphere}", "{shape: sphere, frames: 3}", 3, "`sphere` is rigid"),
        ("{shape: sphere}", "{frames: 3}", 3, "needs a shape"),
        ("cloth", "clohth", 3, "did you mean `cloth`?"),
        ("frames: 3", "frames: [3, 4]", 3, "never a sweep"),
        ("f*.obj", "g*.obj", 4, "no file matches"),
        ("f*.obj", "f2.obj", 4, "f2.obj"),
        ("f*.obj", "f[0.obj", 4, "without its `]`"),
        ("f*.obj", "**/*.obj", 4, "one `*` for each level"),
        ("'take/f*.obj'", "*.obj", 4, "put a pattern in quotes"),
        ("/f*.obj", "", 4, "is a folder"),
        ("f*.obj", "[fm]*.obj", 4, "more.obj: it has 5 vertices"),
        ("f*.obj", "[fo]*.obj", 4, "other.obj: face 0"),
        ("frames: 'take", "frame: 'take", 4, "did you mean `frames`?"),
        ("frames: 'take", "file: 'take", 4, "write `frames`"),
        (", frames: 'take/f*.obj'", "", 4, "`frames` is missing"),
        ("d, kind: deforming,", "d,", 4, "add `kind: deforming`"),
        ("turns", "trns", 5, "did you mean `turns`?"),
        ("rod, turns: 3", "torus", 5, "The choices are cloth, rod, sheet"),
        ("turns: 3", "triangles: 50000000", 5, "at most 5 frames"),
        ("kind: crowd,", "", 6, "add `kind: crowd`"),
        ("kind: crowd", "kind: deforming", 6, "write `kind: crowd`"),
        ("crowd", "croud", 6, "did you mean `crowd`?"),
        ("bodies", "boddies", 6, "did you mean `bodies`?"),
        ("fall", "falling", 6, "did you mean `fall`?"),
        ("fall", "fall, step: 1", 6, "only `motion: brownian`"),
        ("fall", "fall, density: 0", 6, "a number from 1e-6 to 1"),
        ("100", "10000000", 6, "at most 13 frames"),
    ] {
        let message = sandbox(&GOOD.replacen(good, bad, 1)).refuse(&[
            "run",
            "study/e.yaml",
            "--dry-run",
            "--pilot=0",
        ]);
        assert!(
            message.contains(&format!("e.yaml, line {line}:")) && message.contains(cure),
            "{bad}: {message}"
        );
    }
}

#[test]
fn a_finer_tessellation_errs_less_against_its_surface() {
    let sandbox = Sandbox::new();
    let experiment = "
query: distance
scenes:
  a: {shape: implicit, formula: x^2 + y^2 + z^2 - 0.25, triangles: [300, 3000], stands_for: surface}
  b: {shape: box, triangles: 12}
  poses: {gaps: [0.1], count: 20}
backends: wide
measure: {repeats: 1}
";
    sandbox.write("e.yaml", experiment);
    sandbox.succeed(&["run", "e.yaml", "--out", "out"]);
    let errors = sandbox.numbers("out/summary.csv", "mean_abs_error");
    assert!((5.0..20.0).contains(&(errors[0] / errors[1])), "{errors:?}");
    assert!(sandbox.read("out/index.html").contains("diagonals of the surface, standing for"));
    for (from, to, cure) in [
        ("x^2", "w^2", "`w` is no variable"),
        ("formula: x^2 + y^2 + z^2 - 0.25, ", "", "formula"),
        ("implicit", "sphere", "remove `formula`"),
        ("3000]", "30000]", "up to 25000 triangles"),
    ] {
        sandbox.write("bad.yaml", &experiment.replace(from, to));
        let message = sandbox.refuse(&["run", "bad.yaml"]);
        assert!(message.contains("line 4") && message.contains(cure), "{message}");
    }
}
