//! The geometry that a run keeps of its worst samples.

use std::fs;

use nearmiss_results::{FailureView, Results, Role};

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
  - {name: convex, kind: convex, a: {shape: box}, poses: {gaps: [-0.1], count: 3}}
  - name: robot
    kind: robot
    robot: {shape: arm}
    obstacles: {layout: cage}
    configurations: {count: 3}
    edges: {length: 2, count: 12}
plugins:
  made-up: {command: [sh, constant.sh, pairs, "1000", "4000000 7"]}
  lost: {command: [sh, constant.sh, distance, "1000", "nan 0 0 0 nan inf 1e300"]}
backends:
  - made-up
  - lost
  - sdf-grid: {resolution: 4}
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

#[test]
fn a_mesh_is_stored_once_and_outlives_the_trial_that_brought_it() {
    let yaml = |resolutions: &str| {
        format!(
            "query: intersect\nmeasure: {{repeats: 1}}\nbackends: {{voxel: {{resolution: \
             {resolutions}}}}}\nscenes: {{name: blobs, a: {{shape: blob, triangles: 5000}}, poses: \
             {{gaps: [0.001], count: 2}}}}"
        )
    };
    let sandbox = scripted(&yaml("[2, 3, 4, 5, 6, 7]"));
    sandbox.succeed(RUN);
    let results = stored(&sandbox, "out");
    // The mesh, which is both A and B, and a patch of each in two samples.
    assert_eq!((results.failures.len(), results.surfaces.len()), (12, 5));
    let size = |name: &str| fs::metadata(sandbox.path("out").join(name)).unwrap().len();
    assert!(size("journal.bin") < 3 * size("surfaces.bin"));
    sandbox.write("e.yaml", &yaml("[6, 7]"));
    sandbox.succeed(&[RUN, &["--update"]].concat());
    sandbox.succeed(&["merge", "out", "--out", "merged"]);
    let merged = stored(&sandbox, "merged");
    assert_eq!((merged.trials.len(), merged.failures.len()), (2, 4));
    assert_all_shown(&merged);
}

#[test]
fn the_views_of_many_scenes_keep_to_their_room() {
    let sizes = Vec::from_iter((1500..).step_by(40).take(32));
    let sandbox = scripted(&format!(
        "query: intersect\nmeasure: {{repeats: 1}}\nbackends: {{voxel: {{resolution: 2}}}}\nscenes: \
         {{name: blobs, a: {{shape: blob, triangles: {sizes:?}}}, b: {{shape: soup, triangles: \
         1500}}, poses: {{gaps: [0.001], count: 3}}}}"
    ));
    sandbox.succeed(RUN);
    let Results { trials, failures, surfaces, .. } = stored(&sandbox, "out");
    let bytes = failures.iter().map(FailureView::bytes).chain(surfaces.iter().map(|it| it.bytes()));
    assert!(bytes.sum::<usize>() <= FailureView::MOST_BYTES / 4 * 3);
    let has_view = |at: usize| failures.iter().any(|view| view.trial == trials[at].trial);
    assert!(has_view(0) && has_view(16) && !has_view(31) && trials[31].wrong_samples > Some(0));
}
