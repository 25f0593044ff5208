//! Times that were taken at different moments, on a machine whose speed changes.

use crate::sandbox::Sandbox;
use crate::scripted::{RUN, numbers, scripted};

/// Plug-ins that take so many nanoseconds, in one block.
fn experiment(times: &[u32]) -> String {
    let plugins: Vec<String> =
        times.iter().map(|time| format!("p{time}: sh constant.sh intersect {time} 0")).collect();
    let names: Vec<String> = times.iter().map(|time| format!("p{time}")).collect();
    let scene = "{a: {shape: box, triangles: 12}, poses: {gaps: [0.1], count: 2}}";
    let (plugins, names) = (plugins.join(", "), names.join(", "));
    format!(
        "{{scenes: {scene}, plugins: {{{plugins}}}, backends: [{names}], measure: {{repeats: 2}}}}"
    )
}

fn run(sandbox: &Sandbox, slowdown: &str, arguments: &[&str]) {
    let output = sandbox.command(arguments).env("SLOWDOWN", slowdown).output().unwrap();
    assert!(output.status.code() < Some(2), "{}", String::from_utf8_lossy(&output.stderr));
}

fn assert_ratios(sandbox: &Sandbox, expected: &[f64]) {
    let times = numbers(sandbox, "mean_us");
    let ratios: Vec<f64> = times.iter().map(|time| (1e6 * time / times[0]).round() / 1e6).collect();
    assert_eq!(ratios, expected);
}

fn methods(sandbox: &Sandbox) -> String {
    sandbox.succeed(&["report", "out"]);
    sandbox.read("out/paper/methods.tex")
}

#[test]
fn a_trial_that_is_added_later_is_ranked_on_the_scale_of_the_others() {
    let sandbox = scripted(&experiment(&[2000, 4000]));
    run(&sandbox, "1", RUN);
    assert!(methods(&sandbox).contains("took turns"));
    sandbox.write("e.yaml", &experiment(&[1000, 2000, 4000]));
    run(&sandbox, "5", RUN);
    assert_eq!(
        [numbers(&sandbox, "mean_us"), numbers(&sandbox, "drift")],
        [[1.0, 2.0, 4.0], [5.0, 1.0, 1.0]]
    );
    let methods = methods(&sandbox);
    assert!(methods.contains("up to 2 groups") && !methods.contains("took turns"), "{methods}");
}

#[test]
fn more_trials_than_workers_are_on_one_scale() {
    let sandbox = scripted(&experiment(&[1000, 2000, 3000, 4000, 5000]));
    run(&sandbox, "growing", &[RUN, &["--set", "measure.workers=2"]].concat());
    assert_ratios(&sandbox, &[1.0, 2.0, 3.0, 4.0, 5.0]);
    assert_eq!(numbers(&sandbox, "timing_group"), [0.0, 0.0, 1.0, 1.0, 2.0]);
}

#[test]
fn the_shards_of_a_block_are_on_one_scale_even_if_its_first_trial_fails() {
    let sandbox = scripted(&experiment(&[13, 1000, 2000, 3000, 4000]));
    run(&sandbox, "7", &["run", "e.yaml", "--shard", "0/2", "--out", "a"]);
    run(&sandbox, "2", &["run", "e.yaml", "--shard", "1/2", "--out", "b"]);
    run(&sandbox, "1", &["merge", "a", "b", "--out", "out"]);
    assert_ratios(&sandbox, &[1.0, 2.0, 3.0, 4.0]);
}

#[test]
fn times_whose_reference_is_gone_are_taken_again() {
    let sandbox = scripted(&experiment(&[1000, 2000, 3000]));
    run(&sandbox, "1", RUN);
    sandbox.write("e.yaml", &experiment(&[1000, 3000, 4000]));
    run(&sandbox, "3", &[RUN, &["--update"]].concat());
    assert_eq!(numbers(&sandbox, "mean_us"), [3.0, 9.0, 12.0]);
}

#[test]
fn times_without_a_common_reference_are_ranked_apart_until_a_run_ties_them() {
    let sandbox = scripted(&experiment(&[1000, 2000]));
    run(&sandbox, "1", RUN);
    // The reference fails, though no file has changed.
    sandbox.write("e.yaml", &experiment(&[1000, 2000, 3000]));
    run(&sandbox, "time == 1000 ? 1 / 0 : 4", RUN);
    assert!(sandbox.read("out/README.md").contains("No common reference"));
    run(&sandbox, "2", RUN);
    assert_ratios(&sandbox, &[1.0, 2.0, 3.0]);
    assert!(!sandbox.read("out/README.md").contains("No common reference"));
}
