//! Scenes and truths that outgrow the time or the memory of a run.

use std::process::Command;

use crate::sandbox::Sandbox;

/// The message of a run with this scene and a small one, under a limit on its address space in
/// megabytes.
fn refusal(scene: &str, megabytes: u32, arguments: &str) -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    let small = "{name: small, a: {shape: box, triangles: 12}, poses: {gaps: [0.1], count: 2}}";
    sandbox.write(
        "e.yaml",
        &format!("backends: [aabb]\nscenes:\n  - {scene}\n  - {small}\nmeasure: {{repeats: 1}}"),
    );
    let script =
        format!("ulimit -v {megabytes}000 && exec \"$0\" run e.yaml --out out {arguments}");
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_nearmiss")]).env("RAYON_NUM_THREADS", "2");
    let output = shell.current_dir(sandbox.path("")).output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.code() == Some(2) && message.contains("e.yaml, line 3"), "{message}");
    (sandbox, message)
}

#[test]
fn a_scene_that_cannot_fit_is_refused_before_it_is_made() {
    for (scene, things) in [
        ("{a: {shape: box}, poses: {uniform: auto, count: 10000000}}", "10000000 samples"),
        ("{a: {shape: sphere, triangles: 50000000}, poses: {gaps: [0.1]}}", "50000000 triangles"),
        ("{kind: crowd, bodies: 1000000, frames: 100}", "1000000 bodies"),
        ("{kind: deforming, shape: sheet, triangles: 200000, frames: 1000}", "1000 frames"),
        (
            "{kind: moving, a: {shape: box}, motions: {pattern: head-on, count: 200, solver: rk4, \
             steps: 100000}}",
            "200 motions",
        ),
    ] {
        for arguments in ["--dry-run", ""] {
            let (_, message) = refusal(scene, 4000, arguments);
            assert!(
                message.contains(&format!("{things} need about"))
                    && message.contains("use at most"),
                "{message}"
            );
        }
    }
}

#[test]
fn a_truth_that_cannot_fit_costs_only_its_own_trials() {
    let boxes = "0,0,0,0,1,1,1\n".repeat(30_000);
    let folder = Sandbox::new();
    folder.write("boxes.csv", &format!("frame,x,y,z,hx,hy,hz\n{boxes}"));
    let scene = format!("{{kind: crowd, boxes: {{file: {}}}}}", folder.path("boxes.csv").display());
    let (sandbox, message) = refusal(&scene, 1200, "");
    assert!(message.contains("asking the oracle for broad-phase needs more memory"), "{message}");
    assert_eq!(sandbox.column("out/summary.csv", "scene"), ["small"]);
}

#[test]
fn making_a_scene_and_asking_the_oracle_end_at_the_timeout() {
    let slow = |poses| {
        format!("{{a: {{shape: sphere, triangles: 20000}}, poses: {{{poses}, count: 500000}}}}")
    };
    let (_, message) = refusal(&slow("gaps: [0.1]"), 4000, "--set measure.timeout_s=1");
    assert!(message.contains("finding poses took over 1 s; raise measure.timeout_s"), "{message}");
    let (_, message) =
        refusal(&slow("uniform: auto"), 4000, "--set measure.timeout_s=7 --set query=distance");
    assert!(message.contains("asking the oracle for distance took over 7 s"), "{message}");
    assert!(message.contains(" of 500000 after "), "{message}");
}
