//! What the report says of its own figures, tables and claims is true of them.

use std::fs;

use nearmiss_report::write_with_paper;
use nearmiss_results::{Results, TrialRow};
use serde_json::json;

use nearmiss_results::scores;

use crate::fixtures::{between, missing, results, trial, written};

fn paper(run: &Results, file: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    write_with_paper(run, folder.path(), 8.5).unwrap();
    fs::read_to_string(folder.path().join("paper").join(file)).unwrap()
}

fn claimed(rows: impl IntoIterator<Item = TrialRow>, of: &str, bound: f64) -> String {
    let mut run = results(rows);
    let test = json!({"of": of, "filter": {}, "rule": {"bound": bound}, "lower": true, "by": 1.0});
    run.manifest.claims =
        serde_json::from_value(json!([{"statement": "It is so.", "tests": [test]}])).unwrap();
    written(&run).page
}

#[test]
fn a_claim_names_its_worst_case_against_a_bound_of_zero() {
    let rows = [("obb", 2), ("rss", 9), ("kd", 1)]
        .map(|(label, misses)| missing(misses, trial(label, 1.0)));
    assert!(claimed(rows, "false_negatives", 0.0).contains("is above 0 (1 to 9)"));
}

#[test]
fn an_infinite_error_is_a_case_of_a_claim() {
    let mut rows = [trial("obb", 1.0), trial("rss", 1.0)];
    rows[0].set(&scores::MAX_ERROR, 0.0);
    rows[1].set(&scores::MAX_ERROR, f64::INFINITY);
    assert!(
        claimed(rows, "max_abs_error", 0.1)
            .contains("is at most 10.0% (0%); for rss, it is not (inf%)")
    );
}

#[test]
fn a_caption_counts_all_the_trials_and_its_figure_has_the_fastest() {
    let numbered = |n: u32| {
        let mut row = trial(&format!("obb n={n}."), f64::from(n));
        row.params = n.to_string();
        row
    };
    let mut run = results((1..=500).rev().map(numbered));
    run.manifest.figures =
        serde_json::from_value(json!([{"title": "mine", "axes": ["label", "mean_us"]}])).unwrap();
    let figures = written(&run).figures;
    let build = &figures["knots-intersect-build.svg"];
    assert!(
        build.contains("30 of 500") && (1..=30).all(|n| build.contains(&format!("obb n={n}.")))
    );
    assert!(figures["knots-intersect-error.svg"].contains("of 500"));
    let own = figures.iter().find(|(name, _)| name.starts_with("own-")).unwrap().1;
    assert!(own.contains("obb n=500.") && !own.contains("fastest"));
}

#[test]
fn a_count_of_errors_links_to_samples_of_its_own_kind() {
    let mut row = missing(3, trial("obb", 1.0));
    (row.false_positives, row.wrong_samples) = (Some(2), Some(5));
    [row.worst_samples, row.worst_misses, row.worst_false_hits] =
        ["7", "7", "42"].map(|list| Some(list.into()));
    let page = written(&results([row])).page;
    for (count, sample) in [("3 (", "obb 7<"), ("2<", "obb 42<")] {
        let link = page
            .split("<a href=\"#")
            .filter_map(|rest| rest.split_once("\">"))
            .find(|it| it.1.starts_with(count));
        assert!(between(&page, &format!("id=\"{}\"", link.unwrap().0), "</p>").contains(sample));
    }
}

#[test]
fn different_names_stay_different_and_readable_in_latex() {
    let names = ["α", "β", "ось", "оси", "歯車", "齒車", "a b", "a  b"];
    let on = |name: &str| {
        let mut row = trial("obb", 1.0);
        (row.scene, row.scene_group, row.trial) = (name.into(), name.into(), name.into());
        row
    };
    let findings = paper(&results(names.map(on)), "findings.tex");
    let spelled: Vec<&str> =
        findings.split("\\emph{").skip(1).map(|rest| rest.split(", ").next().unwrap()).collect();
    assert_eq!(
        spelled.iter().collect::<std::collections::HashSet<_>>().len(),
        names.len(),
        "{spelled:?}"
    );
    assert!(
        spelled[..2] == ["$\\alpha$", "$\\beta$"]
            && spelled[3].starts_with("osi")
            && !findings.contains('?')
    );
}

#[test]
fn a_run_without_scaled_errors_lets_no_constant_pass_either() {
    let mut zero = trial("rss", 1.0);
    (zero.wrong_samples, zero.false_hit_rate) = (Some(50), Some(1.0));
    zero.set(&scores::P99_ERROR, 0.01);
    let mut run = results([zero, trial("obb", 9.0)]);
    run.trials.iter_mut().for_each(|row| row.query = "distance".into());
    assert!(written(&run).page.contains("within an error of up to 5%, obb is fastest"));
}

#[test]
fn a_world_without_events_is_within_no_budget() {
    let mut run = results([missing(1, trial("rss", 1.0)), trial("obb", 9.0)]);
    for (row, missed) in run.trials.iter_mut().zip([1.0, 0.0]) {
        row.query = "events".into();
        row.set(&scores::TRUE_EVENTS, 1.0);
        row.set(&scores::MISSED_EVENTS, missed);
        row.set(&scores::PHANTOM_EVENTS, 0.0);
    }
    assert!(written(&run).page.contains("within an error of up to 5%, obb is fastest"));
}
