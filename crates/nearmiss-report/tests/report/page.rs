use nearmiss_results::{Status, TrialRow};

use crate::fixtures::{between, ended, gap, missing, results, trial, written};

fn overview<const N: usize>(trials: [TrialRow; N]) -> String {
    between(&written(&results(trials)).page, "<table class=\"overview\">", "</table>").into()
}

#[test]
fn troubles_come_before_the_title() {
    let mut liar = missing(2, trial("wide", 1.0));
    (liar.guarantee_broken, liar.message) = (true, "missed sample 17".into());
    let mut run = results([liar, ended(Status::Timeout, "over 60 s", trial("brute", 9.0))]);
    (run.manifest.complete, run.manifest.profile) = (false, "debug".into());
    let page = written(&run).page;
    for text in [
        "broke a guarantee",
        "missed sample 17",
        "timeout",
        "over 60 s",
        "Incomplete run",
        "Debug build",
    ] {
        assert!(between(&page, "<body>", "<h1>").contains(text), "{text}");
    }
}

#[test]
fn an_unsupported_trial_raises_no_alert() {
    let page = written(&results([
        trial("rss", 1.0),
        ended(Status::Unsupported, "no distance", trial("obb", 1.0)),
    ]))
    .page;
    assert!(!page.contains("role=\"alert\"") && page.contains("no distance"));
}

#[test]
fn times_that_cannot_be_told_apart_are_a_tie() {
    let overview = overview([trial("aabb", 30.0), trial("obb", 10.5), trial("rss", 10.0)]);
    assert!(
        overview.contains("<strong>rss</strong>")
            && overview.contains(
                "tie with obb; 3.0× as fast as aabb (95% interval 2.7–3.3, p &lt; 0.001)"
            )
    );
}

#[test]
fn a_lead_from_single_passes_is_marked_as_untested() {
    let mut once = trial("rss", 10.0);
    once.repeats = 1;
    assert!(overview([once, trial("obb", 20.0)]).contains("2.00× as fast as obb (no interval)"));
}

#[test]
fn a_fast_wrong_trial_does_not_win_and_is_named_with_its_error() {
    let overview = overview([missing(5, trial("wide", 1.0)), trial("obb", 10.0)]);
    assert!(overview.contains("<strong>obb</strong>"));
    assert!(
        overview.contains("wide (1.00 µs, 10.0× as fast): miss rate + false-hit rate of 5.00%")
    );
}

#[test]
fn neither_a_failed_nor_an_unscored_trial_wins() {
    let mut unscored = trial("rss", 2.0);
    unscored.scaled_error = Some(f64::NAN);
    let overview =
        overview([ended(Status::Crashed, "", trial("wide", 1.0)), unscored, trial("obb", 10.0)]);
    assert!(overview.contains("<strong>obb</strong>") && overview.contains("error not measured"));
}

#[test]
fn the_table_keeps_misses_and_false_hits_apart_with_their_intervals() {
    let mut row = missing(5, trial("obb", 10.0));
    (row.miss_rate, row.miss_rate_low, row.miss_rate_high) = (Some(0.1), Some(0.04), Some(0.21));
    (row.false_hit_rate, row.false_hit_rate_low, row.false_hit_rate_high) =
        (Some(0.0), Some(0.0), Some(0.07));
    let page = written(&results([row])).page;
    for cell in
        [">10.0 µs<small>9.5–10.5<", ">5 (10.0%)<small>4.00–21.0%<", ">0<small>0–7.00%<", ">150<"]
    {
        assert!(between(&page, "<table class=\"trials\">", "</table>").contains(cell), "{cell}");
    }
}

#[test]
fn only_the_backends_that_ran_are_cited() {
    let page = written(&results([trial("obb", 1.0)])).page;
    assert!(page.contains("The paper on obb") && !page.contains("The paper on rss"));
}

#[test]
fn every_link_leads_to_an_anchor_or_a_figure() {
    let report =
        written(&results([trial("obb", 1.0), ended(Status::Crashed, "", trial("rss", 1.0))]));
    let links: Vec<_> =
        report.page.split("<a href=\"").skip(1).map(|rest| between(rest, "", "\"")).collect();
    assert!(links.len() > 10);
    for link in links {
        match link.strip_prefix('#') {
            Some(anchor) => {
                assert_eq!(report.page.matches(&format!(" id=\"{anchor}\"")).count(), 1, "{link}")
            }
            None => assert!(
                report.figures.contains_key(link.strip_prefix("figures/").unwrap()),
                "{link}"
            ),
        }
    }
}

#[test]
fn the_data_of_the_3d_view_has_the_shown_trials_alone_and_no_markup() {
    let mut row = missing(1, trial("obb", 1.0));
    row.worst_samples = Some("7".into());
    let mut run = results([row]);
    run.failures.extend(["obb", "gone"].map(|trial| nearmiss_results::FailureView {
        trial: trial.into(),
        sample: 7,
        caption: "</script><b>".into(),
        ..Default::default()
    }));
    let page = written(&run).page;
    let data = between(&page, "id=\"failures\">", "</script>");
    let data: serde_json::Value = serde_json::from_str(data).unwrap();
    assert_eq!(data["views"]["obb 7"]["caption"], "</script><b>");
    assert!(data["views"]["gone 7"].is_null());
}

#[test]
fn users_text_never_becomes_markup() {
    let text = || "\"><script>'&\u{1}歯車</title>".to_owned();
    let mut row = trial(&text(), 1.0);
    (row.scene, row.query, row.message, row.params, row.guarantee) =
        (text(), text(), text(), text(), text());
    (row.guarantee_broken, row.break_even_against) = (true, text());
    let mut run = results([row]);
    run.gaps.push(gap(&text(), 0.1, 1.0));
    (run.manifest.name, run.manifest.description, run.manifest.experiment) =
        (text(), text(), text().into());
    (run.manifest.backends[0].name, run.manifest.backends[0].citation) = (text(), text());
    let report = written(&run);
    assert_eq!(report.figures.len(), 4);
    for document in
        report.figures.values().chain([&report.page.replacen("<script>\n// Commands", "", 1)])
    {
        assert!(
            !document.contains("<script")
                && document.contains("&lt;script&gt;")
                && document.contains("歯車")
        );
    }
    assert!(report.figures.values().all(|svg| !svg.contains('\u{1}')));
}
