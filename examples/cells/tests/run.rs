//! What an outside crate gets without writing it.

use std::process::Command;

fn cells(arguments: &[&str]) -> String {
    let out = format!("{}/{}", env!("CARGO_TARGET_TMPDIR"), arguments[0]);
    let ended = Command::new(env!("CARGO_BIN_EXE_cells"))
        .args(arguments)
        .args(["--out", &out])
        .output()
        .unwrap();
    assert!(ended.status.success(), "{}", String::from_utf8_lossy(&ended.stderr));
    String::from_utf8(ended.stdout).unwrap()
}

#[test]
fn it_is_swept_ranked_and_checked() {
    assert!(cells(&["run", "cells.yaml", "--overwrite"]).contains("cells resolution=128"));
    assert!(cells(&["check", "cells"]).contains("none fails"));
}
