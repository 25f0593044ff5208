//! The header for C++ and the module for Python.

use std::process::Command;

use crate::sandbox::Sandbox;

fn with_both_kits() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.succeed(&["init", "cpp.yaml", "--plugin", "cpp"]);
    sandbox.succeed(&["init", "python.yaml", "--plugin", "python"]);
    sandbox
}

fn compile(sandbox: &Sandbox, name: &str) {
    let mut compiler = Command::new("c++");
    compiler.args([
        "-std=c++17",
        "-O2",
        "-ffp-contract=off",
        "-Wall",
        "-Wextra",
        "-Werror",
        &format!("{name}.cpp"),
        "-o",
        name,
    ]);
    assert!(compiler.current_dir(sandbox.path("")).status().unwrap().success());
}

fn answers(sandbox: &Sandbox, run: &str) -> Vec<Vec<String>> {
    let trials = sandbox.column(&format!("{run}/summary.csv"), "trial");
    trials
        .iter()
        .map(|trial| sandbox.column(&format!("{run}/answers/{trial}.csv"), "answer"))
        .collect()
}

#[test]
#[ignore = "needs Python and a C++ compiler"]
fn the_two_examples_give_the_same_answers() {
    let sandbox = with_both_kits();
    compile(&sandbox, "cells");
    for language in ["cpp", "python"] {
        sandbox.succeed(&[
            "run",
            &format!("{language}.yaml"),
            "--out",
            language,
            "--set",
            "measure.repeats=1",
        ]);
        let memory = sandbox.column(&format!("{language}/summary.csv"), "memory_bytes");
        assert!(
            memory[4].parse::<u64>().unwrap() > 10 * memory[0].parse::<u64>().unwrap(),
            "{memory:?}"
        );
    }
    let [cpp, python] = ["cpp", "python"].map(|run| answers(&sandbox, run));
    assert!(cpp == python && cpp[0] != cpp[4]);
}

#[test]
#[ignore = "needs Python and a C++ compiler"]
fn every_kind_of_scene_arrives_without_loss() {
    let sandbox = with_both_kits();
    sandbox.write("echo.py", include_str!("echo.py"));
    sandbox.write("echo.cpp", include_str!("echo.cpp"));
    compile(&sandbox, "echo");
    sandbox.write("b.obj", "v 0 0 0\nv 1 0 0\nv 0.30000000000000004 5e-324 1\nf 1 2 3\n");
    sandbox.write(
        "poses.csv",
        "tx,ty,tz,qx,qy,qz,qw,vx,vy,vz,wx,wy,wz\n0,0,0,0,0,0,1,0,0,0,0,0,0\n0,0,0,0,0,1,1,0.25,0,0,0,0,0.5\n",
    );
    sandbox.write("points.csv", "x,y,z\n-1.2345678901234566e-40,0,0\n");
    sandbox.write(
        "e.yaml",
        "
query: [distance, signed-distance, first-contact, broad-phase, edge-edge, impacts]
scenes:
  - {a: {file: b.obj}, poses: {file: poses.csv}}
  - {kind: points, mesh: {shape: box}, points: {file: points.csv}}
  - {kind: moving, a: {file: b.obj}, motions: {file: poses.csv}}
  - {kind: crowd, bodies: 40, density: 0.5, step: 1, frames: 5}
  - {kind: primitives, pairing: edge-edge, pattern: grazing, count: 20}
  - {kind: deforming, shape: cloth, triangles: 50, frames: 6}
  - {a: {shape: box}, b: {shape: cloth, triangles: 50, frames: 6}}
plugins: {cpp: ./echo, python: python3 echo.py}
backends: [{cpp: {factor: 2}}, {python: {factor: 2}}]
measure: {repeats: 2}
",
    );
    sandbox.succeed(&["run", "e.yaml", "--out", "out"]);
    let all = answers(&sandbox, "out");
    assert!(all.len() == 14 && all.chunks(2).all(|both| both[0] == both[1]), "{all:?}");
    assert_eq!(all[0], ["1e-323", "0.6000000000000001"]);
    assert_eq!(all[2], ["-1.2345678901234566e-40"]);
    assert_eq!(all[4], ["", "0.75"]);
    assert!(
        [6, 8, 12].iter().all(|&trial| all[trial].iter().any(|answer| *answer != all[trial][0])),
        "{all:?}"
    );
}

#[test]
#[ignore = "needs Python and a C++ compiler"]
fn a_margin_and_convex_shapes_arrive() {
    let sandbox = with_both_kits();
    sandbox.write("echo.py", include_str!("echo.py"));
    sandbox.write("echo.cpp", include_str!("echo.cpp"));
    compile(&sandbox, "echo");
    sandbox.write(
        "e.yaml",
        "
query: [within, separation]
scenes:
  - {a: {shape: box}, poses: {gaps: [0.1], count: 3}, margin: 1.5}
  - {kind: convex, a: {shape: cone, length: 0.5}, b: {shape: box}, poses: {gaps: 1, count: 1}}
exclude: {scene: scene-1, query: within}
plugins: {cpp: ./echo, python: python3 echo.py}
backends: [cpp, python]
",
    );
    sandbox.succeed(&["run", "e.yaml", "--out", "out"]);
    assert_eq!(
        answers(&sandbox, "out"),
        [&["1", "1", "0"][..], &["1", "1", "0"], &["16.5"], &["16.5"]]
    );
}
