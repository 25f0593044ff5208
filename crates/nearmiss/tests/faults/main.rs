//! Backends that hang, crash or lie. This program is also the `nearmiss` command that holds them.
#![allow(clippy::unwrap_used)]

macro_rules! named {
    ($($test:ident),* $(,)?) => { &[$((stringify!($test), $test)),*] };
}

mod endings;
mod faulty;
#[path = "../command/sandbox.rs"]
#[allow(dead_code, reason = "shared with the tests of the command")]
mod sandbox;

use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use faulty::Faulty;
use libtest_mimic::{Arguments, Trial};
use nearmiss::geometry::{Mesh, Pose};
use nearmiss::*;
use nearmiss_core::conformance::Suite;
use sandbox::Sandbox;

type Named = (&'static str, fn());

/// A file that a worker prints before it enters nearmiss, if there is one.
const GREETING: &str = "greeting.txt";

fn with_faulty() -> Registry {
    let mut registry = registry();
    registry.add::<Faulty>();
    registry
}

fn main() -> ExitCode {
    match std::env::args().nth(1).as_deref() {
        Some("run" | "report") => return run(with_faulty()),
        Some(nearmiss_runner::WORKER_COMMAND) => {
            if Path::new(GREETING).exists() {
                println!("{}", std::fs::read_to_string(GREETING).unwrap());
            }
            return run(with_faulty());
        }
        Some(faulty::LINGER) => {
            while Path::new("e.yaml").exists() {
                std::thread::sleep(Duration::from_millis(50));
            }
            return ExitCode::SUCCESS;
        }
        _ => {}
    }
    let tests: &[Named] = named![
        a_failed_trial_becomes_a_row_and_the_run_goes_on,
        too_much_memory_is_a_status_of_its_own,
        a_broken_guarantee_fails_the_run,
        errors_within_the_guarantee_are_only_counted,
        a_backend_may_print_anything_from_any_thread,
        a_program_may_print_before_it_becomes_a_worker,
        a_crash_is_told_with_what_was_printed_before_it,
        a_crash_is_noticed_while_another_program_holds_the_pipe,
        the_conformance_suite_catches_a_liar,
        a_backend_that_refuses_every_scene_does_not_conform,
        query_time_settings_share_one_build,
        a_fault_in_a_shared_worker_costs_only_its_own_trial,
        a_failure_is_tried_again_only_if_that_may_help,
    ];
    let trial = |&(name, body): &Named| {
        let linux_only = (name.contains("memory")
            || endings::TESTS.iter().any(|test| test.0 == name))
            && !cfg!(target_os = "linux");
        let test = Trial::test(name, move || {
            body();
            Ok(())
        });
        test.with_ignored_flag(linux_only)
    };
    libtest_mimic::run(
        &Arguments::from_args(),
        tests.iter().chain(endings::TESTS).map(trial).collect(),
    )
    .exit_code()
}

const RUN: [&str; 4] = ["run", "e.yaml", "--out", "out"];

/// An experiment on five poses apart and five in contact.
fn prepared(backends: &str, measure: &str) -> Sandbox {
    let sandbox = Sandbox::running(std::env::current_exe().unwrap());
    let scene = "{a: {shape: torus, triangles: 200}, poses: {gaps: [0.1, -0.1], count: 5}}";
    sandbox
        .write("e.yaml", &format!("scenes: [{scene}]\nbackends: {backends}\nmeasure: {measure}"));
    sandbox
}

fn run_with(backends: &str, measure: &str) -> (Sandbox, i32) {
    let sandbox = prepared(backends, measure);
    let status = sandbox.nearmiss(&RUN).status;
    (sandbox, status)
}

fn a_failed_trial_becomes_a_row_and_the_run_goes_on() {
    let (sandbox, status) = run_with(
        "[{faulty: {fault: [hang, panic, late-panic, abort, refuse]}}, obb]",
        "{timeout_s: 5}",
    );
    assert_eq!(status, 1);
    let column = |name| sandbox.column("out/summary.csv", name);
    assert_eq!(column("status"), ["timeout", "crashed", "crashed", "crashed", "unsupported", "ok"]);
    for (message, words) in column("message").iter().zip([
        "timeout_s",
        "the tree fell over",
        "worn out",
        "ended",
        "convex",
    ]) {
        assert!(message.contains(words), "{message}");
    }
    assert_eq!(column("false_negatives"), ["", "", "", "", "", "0"]);
    assert_eq!(std::fs::read_dir(sandbox.path("out/answers")).unwrap().count(), 1);
    assert!(sandbox.read("out/index.html").contains("the tree fell over"));
}

fn too_much_memory_is_a_status_of_its_own() {
    let (sandbox, status) = run_with("[{faulty: {fault: hoard}}, obb]", "{memory_mb: 200}");
    assert_eq!(
        (status, sandbox.column("out/summary.csv", "status")),
        (1, vec!["out-of-memory".into(), "ok".into()])
    );
}

fn a_broken_guarantee_fails_the_run() {
    let (sandbox, status) = run_with("[faulty]", "{}");
    assert_eq!(status, 1);
    assert_eq!(sandbox.column("out/summary.csv", "guarantee_broken"), ["true"]);
    assert!(sandbox.read("out/index.html").contains("on 5 of 10 samples"));
}

fn errors_within_the_guarantee_are_only_counted() {
    let (sandbox, status) = run_with("[{faulty: {fault: chatter}}, obb]", "{seeds: 2}");
    let column = |name| sandbox.column("out/summary.csv", name);
    assert_eq!(status, 0);
    assert_eq!(column("seed"), ["1", "2", "1"]);
    assert_eq!(column("false_positives"), ["5", "5", "0"]);
    assert_eq!(column("false_hit_rate"), ["1.0", "1.0", "0.0"]);
    assert_eq!(column("miss_rate"), ["0.0", "0.0", "0.0"]);
}

fn a_backend_may_print_anything_from_any_thread() {
    let sandbox = prepared("[faulty: {fault: [none, flood]}]", "{repeats: 3}");
    // The times of so many samples fill several packets.
    sandbox
        .succeed(&[&RUN[..], &["--set", "scenes.0.poses={uniform: auto, count: 2000}"]].concat());
    let column = |name| sandbox.column("out/summary.csv", name);
    assert_eq!(column("status"), ["ok"; 2]);
    assert_eq!(column("false_positives")[0], column("false_positives")[1]);
}

fn a_program_may_print_before_it_becomes_a_worker() {
    let sandbox = prepared("[obb]", "{repeats: 1}");
    // More than a pipe holds.
    sandbox.write(GREETING, &"Welcome! ".repeat(20_000));
    sandbox.succeed(&RUN);
    assert_eq!(sandbox.column("out/summary.csv", "status"), ["ok"]);
}

fn a_crash_is_told_with_what_was_printed_before_it() {
    let (sandbox, _) = run_with("[faulty: {fault: [chatter, flood], in_query: late-panic}]", "{}");
    let messages = sandbox.column("out/summary.csv", "message");
    for (message, printed) in messages.iter().zip(["still here", "near"]) {
        let before = message.split_once("panicked").unwrap().0;
        assert!(before.contains(printed) && message.ends_with("worn out"), "{message}");
    }
    assert_eq!(messages.len(), 2);
}

fn a_crash_is_noticed_while_another_program_holds_the_pipe() {
    let (sandbox, _) = run_with("[faulty: {fault: orphan}]", "{timeout_s: 60}");
    assert_eq!(sandbox.column("out/summary.csv", "status"), ["crashed"]);
}

fn builds(sandbox: &Sandbox) -> Vec<String> {
    std::fs::read_to_string(sandbox.path("builds.log"))
        .unwrap_or_default()
        .lines()
        .map(str::to_owned)
        .collect()
}

fn query_time_settings_share_one_build() {
    let sweep = "[faulty: {knob: [0, 1, 2, 3, 4], fault: [none, chatter, panic]}]";
    let (sandbox, _) = run_with(sweep, "{repeats: 1, workers: 2}");
    assert_eq!(sandbox.column("out/summary.csv", "status"), ["ok", "ok", "crashed"].repeat(5));
    // One more is for the reference, which outlasts its group.
    assert_eq!(builds(&sandbox).len(), 4);
}

fn a_fault_in_a_shared_worker_costs_only_its_own_trial() {
    let sweep =
        "[faulty: {fault: none, in_query: [none, late-panic, dawdle, hang, abort, chatter]}]";
    let (sandbox, status) = run_with(sweep, "{timeout_s: 5, repeats: 7}");
    assert_eq!(status, 1);
    assert_eq!(
        sandbox.column("out/summary.csv", "status"),
        ["ok", "crashed", "ok", "timeout", "crashed", "ok"]
    );
    assert_eq!(sandbox.column("out/repeats.csv", "repeat").len(), 3 * 7);
}

fn a_failure_is_tried_again_only_if_that_may_help() {
    let (sandbox, _) = run_with("[faulty: {fault: [none, abort, killed]}]", "{repeats: 1}");
    let builds_of = |more: &[&str]| {
        let before = builds(&sandbox).len();
        assert_eq!(sandbox.nearmiss(&[&RUN[..], more].concat()).status, 1);
        builds(&sandbox).len() - before
    };
    assert_eq!(
        [
            builds_of(&[]),
            builds_of(&["--retry-failed"]),
            builds_of(&["--set", "measure.memory_mb=999"])
        ],
        [1, 2, 2]
    );
}

/// Brute force that forgets that touching counts: it pulls B a hair away from A's origin.
#[derive(Clone)]
struct Shy<const REFUSES: bool>;

impl<const REFUSES: bool> Backend for Shy<REFUSES> {
    const ABOUT: About = About::new("shy", Family::Other, "misses contacts of no depth");

    fn new(_: &mut Params) -> Self {
        Self
    }

    fn capabilities(claim: &mut Capabilities<Self>) {
        claim.intersect();
    }

    fn guarantee(&self, _: Query, _: Option<&Scene>) -> Guarantee {
        if REFUSES { Guarantee::Approximate } else { Guarantee::Exact }
    }
}

impl<const REFUSES: bool> PairBackend for Shy<REFUSES> {
    type Model = [Mesh; 2];
    type Scratch = ();

    fn build(&self, Meshes { a, b, .. }: Meshes) -> Result<[Mesh; 2], Unsupported> {
        if REFUSES { Err(Unsupported::because("too shy")) } else { Ok([a.clone(), b.clone()]) }
    }

    fn memory_bytes(&self, _: &[Mesh; 2]) -> usize {
        0
    }
}

impl<const REFUSES: bool> Intersect for Shy<REFUSES> {
    fn intersect(&self, [a, b]: &[Mesh; 2], pose: &Pose, (): &mut (), _: &mut impl Probe) -> bool {
        let mut nudged = b.triangles().map(|t| pose.apply_triangle(&t).map(|p| p * (1.0 + 1e-13)));
        nudged.any(|b| a.triangles().any(|a| geometry::triangles_intersect(&a, &b)))
    }
}

fn the_conformance_suite_catches_a_liar() {
    let faults = Suite::new(&nearmiss::registry(), &[Query::Intersect], 1)
        .check(&Registry::default().add::<Shy<false>>().entries()[0]);
    assert!(faults.iter().any(|fault| fault.contains("boxes at rest")), "{faults:?}");
}

fn a_backend_that_refuses_every_scene_does_not_conform() {
    let entry = Registry::default().add::<Shy<true>>().entries()[0].clone();
    assert_eq!(
        Suite::new(&registry(), &[Query::Intersect], 1).check(&entry),
        ["shy, intersect: no scene is answered"]
    );
    assert_eq!(
        Suite::new(&registry(), &[], 1).check(&entry),
        ["shy, intersect: there is no hard case"]
    );
}
