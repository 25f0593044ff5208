use nearmiss_report::ranking;
use nearmiss_results::{Results, Status, TrialRow};

use nearmiss_results::scores;

use crate::fixtures::{crowd, ended, frame, gap, results, trial, written};

#[test]
fn a_run_without_trials_says_so() {
    let report = written(&Results::default());
    assert!(report.figures.is_empty() && report.page.contains("This run has no trials."));
    assert!(ranking(&Results::default()).starts_with("No trials."));
}

#[test]
fn a_run_in_which_all_failed_has_its_messages_and_no_figures() {
    let report = written(&results(
        (0..9).map(|n| ended(Status::Crashed, &format!("fault {n}"), trial("obb", 1.0))),
    ));
    assert!(report.figures.is_empty() && report.page.contains("9 trials failed"));
    assert_eq!(
        report.page.matches("fault 8").count(),
        2,
        "once in the alert and once in the table"
    );
}

fn filled_with(value: f64, label: &str, query: &str, triangles: usize) -> TrialRow {
    let mut row = trial(label, value);
    (row.scene, row.query, row.triangles_a) =
        (format!("knots[{triangles}]"), query.into(), triangles);
    let value = Some(value);
    (row.build_ms, row.median_us, row.volume_tests, row.break_even_queries) =
        (value, value, value, value);
    (row.error_rate, row.error_rate_low, row.error_rate_high) = (value, value, value);
    row.set(&scores::MEAN_ERROR, value);
    row.set(&scores::MAX_ERROR, value);
    row.break_even_against = "brute".into();
    row
}

const EXTREMES: [f64; 8] = [0.0, -0.0, -1.0, 1.0, 5e-324, 1e300, f64::INFINITY, f64::NAN];

fn assert_well_drawn(run: &Results, a: f64, b: f64) {
    let report = written(run);
    assert!(
        !report.page.replace("isNaN(", "").contains("NaN") && !ranking(run).contains("NaN"),
        "{a} and {b}"
    );
    // plotters moves a point that is off the canvas, or no number, to the canvas's edge.
    for (name, svg) in &report.figures {
        assert!(
            ["\"0,", ",0 ", " 0,", "2147483"].iter().all(|edge| !svg.contains(edge)),
            "{a}, {b}: {name}"
        );
    }
}

#[test]
fn no_extreme_frame_or_density_puts_nan_on_the_page_or_a_shape_off_it() {
    for a in EXTREMES {
        for b in EXTREMES {
            let rows = [(0, a), (0, b), (usize::MAX, b)].into_iter().enumerate().map(
                |(index, (bodies, density))| {
                    let mut row = crowd("grid", a, b);
                    (row.scene, row.bodies, row.density) =
                        (format!("cubes[{index}]"), Some(bodies), Some(density));
                    row
                },
            );
            let mut run = results(rows);
            run.frames = vec![
                frame("grid", usize::MAX, [a, b], Some(u64::MAX)),
                frame("grid", 0, [b, a], Some(0)),
            ];
            run.frames.extend([frame("grid", 0, [a, a], None), frame("unknown", 1, [a, b], None)]);
            assert_well_drawn(&run, a, b);
        }
    }
}

#[test]
fn no_pair_of_extreme_values_puts_nan_on_the_page_or_a_shape_off_it() {
    for (index, &a) in EXTREMES.iter().enumerate() {
        for &b in &EXTREMES[index..] {
            let cases = [("intersect", 0), ("intersect", 50), ("distance", 50)];
            let rows = cases.map(|(query, n)| {
                [filled_with(a, "obb", query, n), filled_with(b, "rss", query, n)]
            });
            let mut run = results(rows.concat());
            run.gaps = vec![gap("obb", a, b), gap("obb", -b, a), gap("rss", b, b)];
            assert_well_drawn(&run, a, b);
        }
    }
}
