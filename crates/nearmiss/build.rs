//! Records the compiler and the commit for the manifest.

use std::env;
use std::process::Command;

fn output(program: &str, arguments: &[&str]) -> Option<String> {
    let output = Command::new(program)
        .args(arguments)
        .output()
        .ok()
        .filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

fn commit() -> Option<String> {
    // A packaged crate may be unpacked inside someone else's repository, whose commit is not ours.
    output("git", &["ls-files", "--error-unmatch", "build.rs"])?;
    for file in ["HEAD", "logs/HEAD"] {
        let path = output("git", &["rev-parse", "--git-path", file])?;
        if std::path::Path::new(&path).exists() {
            println!("cargo::rerun-if-changed={path}");
        }
    }
    println!("cargo::rerun-if-changed=..");
    let changes = output(
        "git",
        &["--no-optional-locks", "status", "--porcelain", "--", "..", "../../Cargo.lock"],
    )?;
    Some(output("git", &["rev-parse", "HEAD"])? + if changes.is_empty() { "" } else { "-dirty" })
}

fn main() {
    let compiler = env::var("RUSTC").ok().and_then(|rustc| output(&rustc, &["--version"]));
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-env=NEARMISS_COMPILER={}", compiler.as_deref().unwrap_or("unknown"));
    println!("cargo::rustc-env=NEARMISS_COMMIT={}", commit().as_deref().unwrap_or("unknown"));
}
