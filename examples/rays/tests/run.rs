//! What a problem of one's own gets without writing it.

use std::fs;
use std::process::Command;

/// The folder that it writes, and what it prints.
fn rays(arguments: &[&str]) -> (String, String) {
    let out = format!("{}/rays-{}", env!("CARGO_TARGET_TMPDIR"), arguments[0]);
    let ended = Command::new(env!("CARGO_BIN_EXE_rays"))
        .args(arguments)
        .args(["--out", &out])
        .output()
        .unwrap();
    assert!(ended.status.success(), "{}", String::from_utf8_lossy(&ended.stderr));
    (out, String::from_utf8(ended.stdout).unwrap())
}

#[test]
fn it_is_swept_scored_and_reported() {
    let (out, ranking) = rays(&["run", "rays.yaml", "--overwrite"]);
    assert!(
        ranking.contains("knot[mesh.triangles=4000]: blocked")
            && ranking.contains("boxes group=256")
    );
    let read = |file| fs::read_to_string(format!("{out}/{file}")).unwrap();
    assert!(read("summary.csv").lines().next().unwrap().split(',').any(|column| column == "seen"));
    let page = read("index.html");
    for words in ["1 if the segment and the mesh share a point.", "of the clear rays", "the ray"] {
        assert!(page.contains(words), "{words}");
    }
}

#[test]
fn its_hard_cases_check_a_backend() {
    assert!(rays(&["check", "boxes"]).1.contains("none fails"));
}
