//! Takes the input for all that a plug-in prints in one trial: its description, and its replies to
//! `build`, `answers`, `memory`, `times`, `counts`, `floor` and `time`. The answers are then scored
//! and drawn, as the runner would.
#![no_main]

use std::panic::{self, AssertUnwindSafe};
use std::sync::LazyLock;

use nearmiss_core::problem::{AnswerList, Packer, QueryEntry};
use nearmiss_core::{Counters, Entry, Registry, Scene, Unsupported};
use nearmiss_experiment::{Experiment, Origin};
use nearmiss_plugin::{Fault, register_transcript};

/// Two samples of each kind, so that a short transcript is a whole one.
const SCENES: &str = "
backends: any
scenes:
  - {a: {shape: box, triangles: 12}, poses: {gaps: [0.1, -0.1], count: 1}}
  - {kind: points, mesh: {shape: box, triangles: 12}, points: {uniform: auto, count: 2}}
  - {kind: deforming, shape: sheet, triangles: 16, frames: 2}
  - {kind: crowd, bodies: 4, density: 0.9, frames: 2}
  - {kind: moving, a: {shape: box, triangles: 12}, motions: {pattern: head-on, count: 2}}
  - {kind: primitives, pairing: [vertex-face, edge-edge], pattern: random, count: 2}
  - {kind: convex, a: {shape: box}, poses: {gaps: [0.1, -0.1], count: 1}}
";

struct Posed {
    question: QueryEntry,
    scene: Scene,
    truth: AnswerList,
}

static REGISTRY: LazyLock<Registry> = LazyLock::new(nearmiss_fuzz::registry);

static POSED: LazyLock<Vec<Posed>> = LazyLock::new(|| {
    let origin = Origin::Text { name: "scenes", yaml: SCENES };
    let experiment = Experiment::load(origin, &[], &REGISTRY).expect("the scenes are valid");
    let mut all = Vec::new();
    for spec in &experiment.scenes {
        let scene = nearmiss_fuzz::make(spec).expect("the scenes can be made").scene;
        for question in REGISTRY.questions().filter(|it| it.kind() == scene.kind()) {
            let truth =
                question.truth(&scene, &|| ()).ok().filter(|_| spec.poses(question.query()));
            all.extend(truth.map(|truth| Posed { question, scene: scene.clone(), truth }));
        }
    }
    all
});

fn trial(entry: &Entry, Posed { question, scene, truth }: &Posed) -> Result<(), Unsupported> {
    let mut built = entry.with_defaults().build(question.query(), scene, 1)?;
    let answers = built.answers()?;
    assert_eq!(answers.count(), truth.count());
    let (lists, verdicts) = ([&answers, truth], question.judge(scene, &answers, truth).verdicts);
    question.cells(lists, &verdicts, &mut |_, cells| {
        assert_eq!(cells.len(), question.columns().len());
    });
    let wrong = Vec::from_iter((0..truth.count()).filter(|&sample| verdicts[sample].is_wrong()));
    for diagram in question.diagrams(scene, lists, &verdicts, &wrong).into_iter().flatten() {
        Packer::new(1000).pack(diagram);
    }
    built.memory_bytes();
    assert_eq!(built.sample_times().len(), truth.count());
    // The runner adds them up.
    let mut total = Counters::default();
    built.counters().into_iter().for_each(|counted| total += counted);
    built.floor();
    built.time();
    Ok(())
}

libfuzzer_sys::fuzz_target!(
    init: {
        // A `Fault` is how a worker reports the plug-in's mistake. Any other panic is ours.
        let abort = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !panic.payload().is::<Fault>() {
                abort(panic)
            }
        }));
        LazyLock::force(&POSED);
    },
    |bytes: &[u8]| {
        let mut registry = REGISTRY.clone();
        if register_transcript("fuzzed", bytes, &mut registry).is_err() {
            return;
        }
        let entry = registry.get("fuzzed").expect("it is registered");
        let is_claimed = |it: &&Posed| entry.answers_on(it.question.kind(), it.question.query());
        if let Some(posed) = POSED.iter().find(is_claimed) {
            _ = panic::catch_unwind(AssertUnwindSafe(|| trial(entry, posed)));
        }
    }
);
