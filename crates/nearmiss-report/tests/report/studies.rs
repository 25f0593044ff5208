use nearmiss_results::{Status, TrialRow};

use crate::fixtures::{Written, between, cloth, crowd, ended, results, written};

fn cubes(bodies: usize, density: f64, motion: &str) -> TrialRow {
    let mut row = crowd("grid", bodies as f64, bodies as f64 * density);
    row.scene = format!("cubes[{bodies},{density},{motion}]");
    row.scene_params = format!(r#"{{"bodies":{bodies},"density":{density},"motion":"{motion}"}}"#);
    // The column is measured, and need not be quite the value that was asked for.
    (row.bodies, row.density) = (Some(bodies), Some(density * (1.0 + 1e-3 / bodies as f64)));
    row
}

fn crossed() -> Vec<TrialRow> {
    [1000, 100]
        .into_iter()
        .flat_map(|bodies| [0.3, 0.01, 0.1].map(|density| cubes(bodies, density, "fall")))
        .collect()
}

fn titled<'a>(report: &'a Written, title: &str) -> Vec<&'a String> {
    report.figures.values().filter(|svg| svg.contains(&format!("aria-label=\"{title}"))).collect()
}

#[test]
fn a_sweep_of_bodies_or_of_density_shows_time_its_parts_and_memory() {
    let sweeps = [
        ("body count", cubes(1000, 0.1, "fall"), "density"),
        ("density", cubes(100, 0.3, "fall"), "body count"),
    ];
    for (axis, second, other) in sweeps {
        let report = written(&results([cubes(100, 0.1, "fall"), second]));
        for quantity in ["Time", "Update time", "Query time", "Peak memory"] {
            assert_eq!(
                titled(&report, &format!("{quantity} against {axis}")).len(),
                1,
                "{quantity}, {axis}"
            );
        }
        assert!(
            !report.page.contains(&format!("against {other}"))
                && !report.page.contains("per query")
        );
    }
}

#[test]
fn crowds_that_move_differently_share_no_study() {
    let report = written(&results([cubes(100, 0.1, "fall"), cubes(1000, 0.1, "brownian")]));
    assert!(titled(&report, "Time against").is_empty());
}

#[test]
fn crossed_sweeps_give_a_study_for_each_value_of_the_other() {
    let report = written(&results(crossed()));
    assert_eq!(titled(&report, "Time against body count").len(), 3);
    let by_density = titled(&report, "Time against density");
    assert_eq!(by_density.len(), 2);
    assert!(by_density[0].contains("cubes[bodies=100,motion=fall]"));
    let places = ["0.0100", "0.100", "0.300"]
        .map(|at| by_density[0].find(&format!("grid, density {at}:")).unwrap());
    assert!(places.is_sorted());
}

#[test]
fn a_scene_of_two_studies_is_set_out_once_and_linked_from_the_second() {
    let mut trials = crossed();
    trials[0] = ended(Status::Crashed, "", trials[0].clone());
    let page = written(&results(trials)).page;
    assert!(
        page.contains("1 trial failed") && page.matches("<table class=\"trials\">").count() == 6
    );
    let anchor = between(between(&page, "Set out above:", "</p>"), "href=\"#", "\"");
    assert_eq!(page.matches(&format!(" id=\"{anchor}\"")).count(), 1);
}

#[test]
fn a_study_of_one_deforming_mesh_splits_its_time_and_names_no_mesh() {
    let report = written(&results([2000, 20_000].map(|triangles| {
        let mut row = cloth("aabb", triangles as f64, 5.0);
        (row.scene, row.triangles_a) = (format!("cloth[triangles={triangles}]"), triangles);
        row.scene_params = format!(r#"{{"triangles":{triangles}}}"#);
        row
    })));
    assert!(
        titled(&report, "Update time against triangle count")[0]
            .contains("aabb, 20,000 triangles: 20.0 ms")
    );
    assert!(titled(&report, "Query time against triangle count")[0].contains("\nTriangles\n"));
    assert!(["mesh A", "mesh B", "both meshes"].iter().all(|words| !report.page.contains(words)));
}
