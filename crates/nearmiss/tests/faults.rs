//! Backends that hang, crash or lie. This program is also the `nearmiss` command that holds them.
#![allow(clippy::unwrap_used)]

#[path = "command/sandbox.rs"]
#[allow(dead_code, reason = "shared with the tests of the command")]
mod sandbox;

use std::process::ExitCode;
use std::sync::atomic::{AtomicU32, Ordering};

use libtest_mimic::{Arguments, Trial};
use nearmiss::geometry::{Mesh, Pose};
use nearmiss::*;
use nearmiss_lab::conformance::Suite;
use sandbox::Sandbox;

#[derive(Clone, Copy, PartialEq)]
enum Faulty {
    Hang,
    Panic,
    LatePanic,
    Abort,
    Hoard,
    Refuse,
    Chatter,
    Lie,
}

impl Backend for Faulty {
    const ABOUT: About = About::new("faulty", Family::Randomized, "always says that the meshes meet");

    fn new(params: &mut Params) -> Self {
        let names = ["hang", "panic", "late-panic", "abort", "hoard", "refuse", "chatter", "lie"];
        let faults = [
            Self::Hang,
            Self::Panic,
            Self::LatePanic,
            Self::Abort,
            Self::Hoard,
            Self::Refuse,
            Self::Chatter,
            Self::Lie,
        ];
        params.choice("fault", Self::Lie, &names.into_iter().zip(faults).collect::<Vec<_>>(), "what goes wrong")
    }

    fn capabilities(claim: &mut Capabilities<Self>) {
        claim.intersect();
    }

    fn guarantee(&self, _: Query, _: Option<&Scene>) -> Guarantee {
        if *self == Self::Lie { Guarantee::Exact } else { Guarantee::Conservative }
    }
}

impl PairBackend for Faulty {
    type Model = AtomicU32;
    type Scratch = ();

    fn build(&self, _: Meshes) -> Result<AtomicU32, Unsupported> {
        match self {
            Self::Panic => panic!("the tree fell over"),
            Self::Hoard => drop(std::hint::black_box(vec![1_u8; 1 << 30])),
            Self::Refuse => return Err(Unsupported::because("needs a convex mesh")),
            _ => {}
        }
        Ok(AtomicU32::new(0))
    }

    fn memory_bytes(&self, _: &AtomicU32) -> usize {
        0
    }
}

impl Intersect for Faulty {
    fn intersect(&self, calls: &AtomicU32, _: &Pose, (): &mut (), _: &mut impl Probe) -> bool {
        match self {
            Self::Hang => std::thread::sleep(std::time::Duration::from_secs(3600)),
            Self::Abort => std::process::abort(),
            Self::LatePanic => assert!(calls.fetch_add(1, Ordering::Relaxed) < 25, "worn out"),
            Self::Chatter => println!("still here"),
            _ => {}
        }
        true
    }
}

fn with_faulty() -> Registry {
    let mut registry = registry();
    registry.add::<Faulty>();
    registry
}

fn main() -> ExitCode {
    if std::env::args().nth(1).is_some_and(|command| command == "run" || command == nearmiss_lab::WORKER_COMMAND) {
        return run(with_faulty());
    }
    let tests: [(&str, fn()); 5] = [
        ("a_failed_trial_becomes_a_row_and_the_run_goes_on", a_failed_trial_becomes_a_row_and_the_run_goes_on),
        ("too_much_memory_is_a_status_of_its_own", too_much_memory_is_a_status_of_its_own),
        ("a_broken_guarantee_fails_the_run", a_broken_guarantee_fails_the_run),
        ("errors_within_the_guarantee_are_only_counted", errors_within_the_guarantee_are_only_counted),
        ("the_conformance_suite_catches_a_liar", the_conformance_suite_catches_a_liar),
    ];
    let trial = |(name, body): (&str, fn())| {
        let linux_only = name.contains("memory") && !cfg!(target_os = "linux");
        let test = Trial::test(name, move || {
            body();
            Ok(())
        });
        test.with_ignored_flag(linux_only)
    };
    libtest_mimic::run(&Arguments::from_args(), tests.map(trial).into()).exit_code()
}

/// Runs five poses apart and five in contact.
fn run_with(backends: &str, measure: &str) -> (Sandbox, i32) {
    let sandbox = Sandbox::running(std::env::current_exe().unwrap());
    let scene = "{a: {shape: torus, triangles: 200}, poses: {gaps: [0.1, -0.1], count: 5}}";
    sandbox.write("e.yaml", &format!("scenes: [{scene}]\nbackends: {backends}\nmeasure: {measure}"));
    let status = sandbox.nearmiss(&["run", "e.yaml", "--out", "out"]).status;
    (sandbox, status)
}

fn a_failed_trial_becomes_a_row_and_the_run_goes_on() {
    let (sandbox, status) =
        run_with("[{faulty: {fault: [hang, panic, late-panic, abort, refuse]}}, obb]", "{timeout_s: 5}");
    assert_eq!(status, 1);
    let column = |name| sandbox.column("out/summary.csv", name);
    assert_eq!(column("status"), ["timeout", "crashed", "crashed", "crashed", "unsupported", "ok"]);
    for (message, words) in
        column("message").iter().zip(["timeout_s", "the tree fell over", "worn out", "ended", "convex"])
    {
        assert!(message.contains(words), "{message}");
    }
    assert_eq!(column("false_negatives"), ["", "", "", "", "", "0"]);
    assert_eq!(std::fs::read_dir(sandbox.path("out/answers")).unwrap().count(), 1);
    assert!(sandbox.read("out/index.html").contains("the tree fell over"));
}

fn too_much_memory_is_a_status_of_its_own() {
    let (sandbox, status) = run_with("[{faulty: {fault: hoard}}, obb]", "{memory_mb: 200}");
    assert_eq!((status, sandbox.column("out/summary.csv", "status")), (1, vec!["out-of-memory".into(), "ok".into()]));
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

/// Brute force that forgets that touching counts: it pulls B a hair away from A's origin.
#[derive(Clone)]
struct Shy;

impl Backend for Shy {
    const ABOUT: About = About::new("shy", Family::Other, "misses contacts of no depth");

    fn new(_: &mut Params) -> Self {
        Self
    }

    fn capabilities(claim: &mut Capabilities<Self>) {
        claim.intersect();
    }

    fn guarantee(&self, _: Query, _: Option<&Scene>) -> Guarantee {
        Guarantee::Exact
    }
}

impl PairBackend for Shy {
    type Model = [Mesh; 2];
    type Scratch = ();

    fn build(&self, Meshes { a, b, .. }: Meshes) -> Result<[Mesh; 2], Unsupported> {
        Ok([a.clone(), b.clone()])
    }

    fn memory_bytes(&self, _: &[Mesh; 2]) -> usize {
        0
    }
}

impl Intersect for Shy {
    fn intersect(&self, [a, b]: &[Mesh; 2], pose: &Pose, (): &mut (), _: &mut impl Probe) -> bool {
        let mut nudged = b.triangles().map(|t| pose.apply_triangle(&t).map(|p| p * (1.0 + 1e-13)));
        nudged.any(|b| a.triangles().any(|a| geometry::triangles_intersect(&a, &b)))
    }
}

fn the_conformance_suite_catches_a_liar() {
    let faults = Suite::new(1).check(&Registry::default().add::<Shy>().entries()[0]);
    assert!(faults.iter().any(|fault| fault.contains("boxes at rest")), "{faults:?}");
}
