//! Convex scenes, from their keys to a replay.

use crate::sandbox::Sandbox;

const RUN: &[&str] = &["run", "e.yaml", "--out", "out", "--overwrite"];

fn with(scene: &str, backends: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(
        "e.yaml",
        &format!(
            "scenes: {{kind: convex, {scene}}}\nbackends: {backends}\nmeasure: {{repeats: 1}}"
        ),
    );
    sandbox.write("flat.csv", "x,y,z\n0,0,0\n1,0,0\n0,1,0\n");
    sandbox.write("empty.csv", "");
    sandbox
}

fn truths(scene: &str) -> Vec<f64> {
    let sandbox = with(scene, "wide");
    sandbox.succeed(RUN);
    assert_eq!(sandbox.column("out/summary.csv", "wrong_samples"), ["0"]);
    let table = format!("out/answers/{}.csv", sandbox.column("out/summary.csv", "trial")[0]);
    sandbox.column(&table, "truth").iter().map(|cell| cell.parse().unwrap()).collect()
}

#[test]
fn gaps_are_separations_on_both_sides() {
    for b in
        ["{shape: polytope, vertices: 40, radii: [3, 2, 2]}", "{shape: cone, radius: 2, length: 3}"]
    {
        let found = truths(&format!(
            "a: {{shape: box, size: [1, 2, 2]}}, b: {b}, poses: {{gaps: [0.1, 1e-9, -1e-9, -0.1], \
             count: 1}}"
        ));
        assert!(
            found
                .iter()
                .zip([0.3, 3e-9, -3e-9, -0.3])
                .all(|(found, wanted)| (found - wanted).abs() < 1e-11),
            "{found:?}"
        );
    }
}

#[test]
fn shapes_rest_on_faces_and_edges_and_follow_a_path() {
    for feature in ["face", "edge"] {
        let found = truths(&format!(
            "a: {{file: flat.csv}}, b: {{shape: polytope, vertices: 9}}, poses: {{resting: \
             {feature}, count: 20}}"
        ));
        assert!(found.len() == 20 && found.iter().all(|it| it.abs() < 1e-12), "{found:?}");
    }
    let found = truths("a: {shape: capsule}, poses: {path: {step: 0.02}, count: 100}");
    assert!(found.iter().any(|&it| it > 0.0) && found.iter().any(|&it| it < 0.0));
}

#[test]
fn a_bad_shape_or_pose_gets_its_cure() {
    for (scene, cure) in [
        ("a: {shape: sphere, radius: -1}, poses: {gaps: 0}", "0 or more"),
        ("a: {shape: box, size: [1, 2]}, poses: {gaps: 0}", "three numbers"),
        ("a: {shape: box, radius: 1}, poses: {gaps: 0}", "unknown key `radius`"),
        ("a: {file: empty.csv}, poses: {gaps: 0}", "empty.csv"),
        ("a: {shape: cone}, poses: {resting: face}", "only polytopes"),
        ("a: {shape: box}, poses: {gaps: -5, count: 1}", "nearer to 0"),
    ] {
        let ended = with(scene, "wide").nearmiss(RUN);
        assert!(ended.status != 0 && ended.err.contains(cure), "{scene}: {}", ended.err);
    }
}

#[test]
fn a_wrong_answer_is_shrunk_to_a_few_corners() {
    let sandbox = with(
        "a: {shape: polytope, vertices: 60}, poses: {gaps: 0.01, count: 3}",
        "{gjk: {tolerance: 0.1}}",
    );
    sandbox.succeed(RUN);
    let cell = |name| sandbox.column("out/summary.csv", name).remove(0);
    assert!(
        cell("support_calls").parse::<f64>().unwrap() >= 1.0 && cell("volume_tests").is_empty()
    );
    sandbox.succeed(&[
        "replay",
        "out",
        &cell("trial"),
        &cell("worst_samples")[..1],
        "--out",
        "small",
    ]);
    assert!(
        sandbox.column("small/a.csv", "x").len() + sandbox.column("small/b.csv", "x").len() <= 8
    );
}
