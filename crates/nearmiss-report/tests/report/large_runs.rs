//! Runs that are too large for one page, or that span several machines.

use nearmiss_report::ranking;
use nearmiss_results::{Status, TrialRow};

use crate::fixtures::{between, ended, missing, results, trial, written};

fn numbered(label: &str, mean_us: f64) -> TrialRow {
    let mut row = trial(label, mean_us);
    row.params = label.into();
    row
}

#[test]
fn a_block_of_ten_thousand_trials_keeps_its_winner_and_its_failures_on_a_small_page() {
    let hasty = (0..10_000)
        .map(|n| missing(1 + n % 50, numbered(&format!("obb n={n}"), 1.0 + n as f64 / 1e3)));
    let others =
        [numbered("obb right", 6.0005), ended(Status::Crashed, "fell over", numbered("kd", 1.0))];
    let page = written(&results(hasty.chain(others))).page;
    let table = between(&page, "<table class=\"trials\">", "</table>");
    assert!(
        table.contains("obb right") && table.contains("fell over") && table.contains("obb n=0<")
    );
    assert!(
        page.contains("10,002 trials")
            && page.contains("The findings cover every trial")
            && page.len() < 1_000_000
    );
}

#[test]
fn scenes_beyond_the_page_are_counted_and_their_failures_told() {
    let on = |scene: usize, mut row: TrialRow| {
        (row.scene, row.scene_group, row.trial) =
            (format!("s{scene}"), format!("s{scene}"), format!("{scene}{}", row.trial));
        row
    };
    let fine =
        (0..5000).flat_map(|scene| [on(scene, trial("obb", 2.0)), on(scene, trial("wide", 1.0))]);
    let results =
        results(fine.chain([on(4999, ended(Status::Timeout, "too slow", trial("brute", 9.0)))]));
    let page = written(&results).page;
    assert!(page.contains("4920 of the scenes have no section") && page.contains("too slow"));
    assert!(page.len() < 4_000_000, "{}", page.len());
    assert!(ranking(&results).lines().count() < 1000);
}

#[test]
fn no_ranking_seed_pool_or_curve_spans_two_processors() {
    let on = |processor: &str, size: usize, label: &str, time: f64| {
        let mut row = trial(label, time);
        (row.processor, row.triangles_a) = (Some(processor.into()), size);
        (row.scene, row.trial) = (format!("knots[{size}]"), format!("{label}{size}"));
        row
    };
    let rows = [
        on("Old", 10, "obb", 9.0),
        on("Old", 10, "kd seed=1", 20.0),
        on("New", 10, "kd seed=2", 4.0),
        on("New", 10, "wide", 1.0),
    ];
    let results = results(rows.into_iter().chain([on("Third", 99, "wide", 2.0)]));
    let (page, text) = (written(&results).page, ranking(&results));
    assert!(
        page.contains("Unlike processors")
            && !page.contains("Scaling")
            && !page.contains("mean of 2 seeds")
    );
    assert!(
        between(&text, "knots[10] on Old", "knots[10] on New")
            .contains("Fastest without error: obb"),
        "{text}"
    );
}
