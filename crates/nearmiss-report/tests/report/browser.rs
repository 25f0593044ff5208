//! The page in headless Chromium.

use std::fs;
use std::process::Command;

use crate::fixtures::{BACKENDS, between, gap, missing, results, trial};

#[test]
#[ignore = "needs chromium"]
fn the_page_works_offline_in_a_narrow_window_with_25_backends() {
    let names: Vec<String> = BACKENDS
        .map(String::from)
        .into_iter()
        .chain((0..12).map(|k| format!("method-{k}")))
        .collect();
    let mut run = results(names.iter().zip(0..).map(|(name, k): (_, u64)| {
        missing(k % 5 * k % 31, trial(name, 1.5_f64.powi((k * 7 % 25) as i32)))
    }));
    for (name, time) in names.iter().zip(1..) {
        run.gaps.extend(
            [-0.1, -0.001, 0.001, 0.1]
                .map(|level| gap(name, level, f64::from(time) * (1.0 + level))),
        );
    }
    let folder = tempfile::tempdir().unwrap();
    nearmiss_report::write_report(&run, folder.path()).unwrap();
    fs::write(folder.path().join("driver.html"), include_str!("driver.html")).unwrap();
    let output = Command::new("chromium")
        .args([
            "--headless",
            "--no-sandbox",
            "--allow-file-access-from-files",
            "--virtual-time-budget=5000",
            "--dump-dom",
        ])
        .arg(format!("--user-data-dir={}", folder.path().join("profile").display()))
        .arg(folder.path().join("driver.html"))
        .output()
        .unwrap();
    let seen = between(str::from_utf8(&output.stdout).unwrap(), "<pre>", "</pre>");
    let expected = "fetched: 0\noverflow: 0\noverlaps: \ntip: true\nhidden: true, then \
        false\nsorted: 25 up, 25 down";
    assert_eq!(seen, expected);
}
