use nearmiss_results::{Results, Status};
use serde_json::Value;

use crate::running::prepared;
use crate::sandbox::Sandbox;

/// Two runs of one experiment, whose passes are said to take 10 to 13 µs, and in the new run
/// `factor` times that.
fn two_runs(factor: f64, edit_new: impl Fn(&mut Results)) -> Sandbox {
    let sandbox = prepared();
    for (name, factor) in [("old", 1.0), ("new", factor)] {
        sandbox.succeed(&["run", "study/e.yaml", "--out", name, "--set", "measure.repeats=4"]);
        let mut results = Results::load(&sandbox.path(name)).unwrap();
        results.repeats.iter_mut().for_each(|row| row.mean_us = factor * (10 + row.repeat) as f64);
        if name == "new" {
            edit_new(&mut results);
        }
        results.save(&sandbox.path(name)).unwrap();
    }
    sandbox
}

fn compare(sandbox: &Sandbox, more: &[&str]) -> (i32, String) {
    let ended = sandbox.nearmiss(&[&["compare", "old", "new"], more].concat());
    (ended.status, ended.out)
}

#[test]
fn only_a_slowdown_whose_whole_interval_is_over_the_limit_fails() {
    let sandbox = two_runs(2.0, |_| ());
    let (status, json) = compare(&sandbox, &["--json"]);
    let pair = serde_json::from_str::<Value>(&json).unwrap()["pairs"][0].take();
    assert_eq!(
        (status, &pair["ratio"], &pair["interval"]),
        (1, &2.0.into(), &vec![20.0 / 13.0, 2.6].into())
    );
    assert!(compare(&sandbox, &[]).1.contains("FAIL: slower (5 trials)"));
    assert_eq!(compare(&sandbox, &["--max-slowdown", "1.6"]).0, 0);
    assert_eq!(sandbox.nearmiss(&["compare", "new", "old"]).status, 0);
}

#[test]
fn every_changed_answer_is_listed() {
    let sandbox = two_runs(1.0, |_| ());
    assert_eq!(compare(&sandbox, &[]).0, 0);
    let trials = sandbox.column("new/summary.csv", "trial");
    let edit = |row: usize, from: &str, to: &str| {
        let file = format!("new/answers/{}.csv", trials[row]);
        sandbox.write(&file, &sandbox.read(&file).replacen(from, to, 1));
    };
    edit(5, "\n0,2,2,1,", "\n0,2.0000000000000004,2,1,");
    let (status, text) = compare(&sandbox, &[]);
    assert!(status == 0 && text.contains("sample 0: 2 -> 2.0000000000000004 (rounding"), "{text}");
    edit(0, "\n1,1,1,1,", "\n1,0,1,0,");
    edit(
        2,
        &sandbox.column(&format!("new/answers/{}.csv", trials[2]), "digest")[1],
        "0123456789abcdef",
    );
    let (status, text) = compare(&sandbox, &[]);
    assert!(
        text.contains("sample 1: 1 -> 0 (was right, is wrong)")
            && text.contains("-> 1 [0123456789abcdef]"),
        "{text}"
    );
    assert!(status == 1 && text.contains("changed answers (2 trials)"), "{text}");
}

#[test]
fn a_trial_that_fails_or_is_missing_fails_the_comparison() {
    let sandbox = two_runs(1.0, |new| {
        new.trials[0].status = Status::Crashed;
        new.trials.pop();
    });
    let (status, text) = compare(&sandbox, &[]);
    assert!(
        status == 1 && text.contains("no result any more (1 trial), missing (1 trial)"),
        "{text}"
    );
    sandbox.succeed(&["run", "study/e.yaml", "--out", "other", "--set", "backends=[aabb]"]);
    assert!(sandbox.refuse(&["compare", "old", "other"]).contains("no trial in common"));
}

#[test]
fn times_of_unlike_processors_and_answers_of_unlike_scenes_are_not_compared() {
    let sandbox = two_runs(9.0, |new| {
        new.trials.iter_mut().for_each(|row| row.processor = Some("abacus".into()))
    });
    let (status, text) = compare(&sandbox, &[]);
    assert!(
        status == 0 && text.contains("the processors differ") && !text.contains("SLOWER"),
        "{text}"
    );
    sandbox.succeed(&[
        "run",
        "study/e.yaml",
        "--out",
        "new",
        "--overwrite",
        "--set",
        "scenes.s.b.scale=0.5",
    ]);
    let (status, text) = compare(&sandbox, &[]);
    assert!(
        status == 1 && text.contains("another scene of the same name") && !text.contains("sample "),
        "{text}"
    );
}
