//! Reads a MoveIt planning scene around a small robot. After a line `===` comes a request, which
//! makes the two a problem of MotionBenchMaker.
#![no_main]

use std::sync::LazyLock;

use nearmiss_core::Registry;
use nearmiss_experiment::{Experiment, Origin};
use nearmiss_formats::text::decode;
use nearmiss_fuzz::{ARM, TRIANGLE, folder_of, split, write};
use tempfile::TempDir;

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| {
    let experiment = |keys: &str| {
        format!("{{scenes: {{kind: robot, robot: {{file: arm.urdf}}, {keys}}}, backends: any}}")
    };
    folder_of(&[
        ("a.obj", TRIANGLE),
        ("arm.urdf", ARM),
        ("alone.yaml", &experiment("obstacles: {file: scene1.yaml}, configurations: {count: 2}")),
        ("problem.yaml", &experiment("problems: {files: request1.yaml}")),
    ])
});

static REGISTRY: LazyLock<Registry> = LazyLock::new(nearmiss_fuzz::registry);

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (scene, request) = split(bytes, b"\n===\n");
    // Without a slash, an escape or a parent folder, no path leads out of the scratch folder.
    let text = decode(scene);
    if text.contains(['/', '\\', '%']) || text.contains("..") {
        return;
    }
    write(&FOLDER.path().join("scene1.yaml"), scene);
    request.inspect(|request| write(&FOLDER.path().join("request1.yaml"), request));
    let path = FOLDER.path().join(request.map_or("alone.yaml", |_| "problem.yaml"));
    let made = Experiment::load(Origin::File(&path), &[], &REGISTRY)
        .and_then(|experiment| nearmiss_fuzz::make(&experiment.scenes[0]));
    if let Err(error) = made {
        assert!(error.to_string().contains(".yaml"), "the message names no file: {error}");
    }
});
