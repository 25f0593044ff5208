//! The geometry that a run keeps of its worst samples.

use std::fs;

use nearmiss_results::{FailureView, Results, Role};
use serde_json::{Value, json};

use crate::sandbox::Sandbox;
use crate::scripted::{RUN, scripted};

fn stored(sandbox: &Sandbox, run: &str) -> Results {
    Results::load(&sandbox.path(run)).unwrap()
}

/// Each trial's worst sample has a view with all its surfaces.
fn assert_all_shown(results: &Results) {
    for row in &results.trials {
        let Some(worst) = &row.worst_samples else { continue };
        let sample: usize = worst.split(' ').next().unwrap().parse().unwrap();
        let view = results.failures.iter().find(|it| it.trial == row.trial && it.sample == sample);
        let view = view.unwrap_or_else(|| panic!("{} on {} has no view", row.label, row.scene));
        assert!(view.surfaces().all(|id| results.surfaces.iter().any(|it| it.id == id)));
    }
}

#[test]
fn every_query_marks_the_truth_of_its_worst_sample() {
    let sandbox = scripted(
        r#"
query: [intersect, pairs, distance, penetration, contacts, signed-distance, separation, clearance, path-collides]
scenes:
  - name: pair
    a: {shape: blob, triangles: 200}
    poses: {gaps: [0.01, -0.05], count: 3}
  - {name: points, kind: points, mesh: {shape: blob, triangles: 200}, points: {near: 0.02, count: 20}}
  - {name: convex, kind: convex, a: {shape: ellipsoid, radii: [1, 0.7, 0.5]}, poses: {gaps: [-0.1], count: 3}}
  - name: robot
    kind: robot
    robot: {shape: arm}
    obstacles: {layout: cage}
    configurations: {gaps: [0.005], count: 2}
    edges: {length: 2, count: 12}
plugins:
  made-up: {command: [sh, constant.sh, pairs, "1000", "4000000 7"]}
  lost: {command: [sh, constant.sh, distance, "1000", "nan 0 0 0 nan inf 1e300"]}
backends:
  - made-up
  - lost
  - sdf-grid: {resolution: 4}
  - voxel: {resolution: 4}
  - mpr
  - proxies: {shape: boxes}
  - stepped: {resolution: 2}
measure: {repeats: 1}
"#,
    );
    sandbox.succeed(RUN);
    let results = stored(&sandbox, "out");
    assert_all_shown(&results);
    let has_truth = |view: &FailureView| view.marks.iter().any(|mark| mark.role == Role::Truth);
    for query in &results.manifest.queries {
        let mut own = results.trials.iter().filter(|row| row.query == query.name).peekable();
        let is_asked = own.peek().is_some();
        let views = own.flat_map(|row| results.failures.iter().filter(|it| it.trial == row.trial));
        assert_eq!(is_asked, { views }.any(has_truth), "{}", query.name);
    }
    assert!(results.failures.iter().all(|view| view.radius.is_finite() && view.radius > 0.0));
}

/// Plug-ins of these names report a hit in two poses of two blobs that are just apart.
fn false_hits(names: &[&str]) -> String {
    let command = json!({"command": ["sh", "constant.sh", "intersect", "1000", "1"]});
    let plugins = Value::from_iter(["a", "b", "c", "d", "e"].map(|name| (name, command.clone())));
    let scenes = json!({
        "name": "blobs",
        "a": {"shape": "blob", "triangles": 5000},
        "poses": {"gaps": [0.001], "count": 2},
    });
    let measure = json!({"repeats": 1});
    json!({"query": "intersect", "scenes": scenes, "plugins": plugins, "backends": names, "measure": measure}).to_string()
}

#[test]
fn a_mesh_is_stored_once_and_outlives_the_trial_that_brought_it() {
    let sandbox = scripted(&false_hits(&["a", "b", "c", "d", "e"]));
    sandbox.succeed(RUN);
    let results = stored(&sandbox, "out");
    // The mesh, which is both A and B, and a patch of each in two samples.
    assert_eq!((results.failures.len(), results.surfaces.len()), (10, 5));
    let size = |name: &str| fs::metadata(sandbox.path("out").join(name)).unwrap().len();
    assert!(size("journal.bin") < 3 * size("surfaces.bin"));
    sandbox.write("e.yaml", &false_hits(&["d", "e"]));
    sandbox.succeed(&[RUN, &["--update"]].concat());
    sandbox.succeed(&["merge", "out", "--out", "merged"]);
    let merged = stored(&sandbox, "merged");
    assert_eq!((merged.trials.len(), merged.failures.len()), (2, 4));
    assert_all_shown(&merged);
}
