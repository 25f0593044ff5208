use nearmiss_report::ranking;
use nearmiss_results::{FieldSlice, Results, Section, Status, TrialRow};

use crate::fixtures::{between, ended, gap, missing, results, trial, written};

fn seeded(seed: u64, misses: u64, mean_us: f64) -> TrialRow {
    let mut row = missing(misses, trial(&format!("rss seed={seed}"), mean_us));
    row.seed = seed;
    row
}

/// The words of each row of the first table of budgets.
fn budgets(run: &Results) -> Vec<String> {
    let page = written(run).page;
    let words = |row: &str| {
        let texts = row.split('<').filter_map(|tag| Some(tag.split_once('>')?.1));
        texts.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
    };
    between(&page, "class=\"budgets\"", "</table>").split("<tbody>").skip(1).map(words).collect()
}

#[test]
fn each_budget_has_its_fastest_trial_with_and_without_the_build() {
    let mut field = missing(1, trial("grid", 1.0));
    field.build_ms = Some(100.0);
    let rows = budgets(&results([trial("obb", 10.0), field, missing(6, trial("rss", 0.1))]));
    assert_eq!(
        rows,
        ["0, 0.1% obb 10.0 µs 0% obb 30.0 µs 0%", "1%, 5% grid 1.00 µs 1.00% obb 30.0 µs 0%"]
    );
}

#[test]
fn a_lucky_seed_wins_neither_the_ranking_nor_a_budget() {
    let run = results([seeded(1, 0, 1.0), seeded(2, 2, 3.0), trial("obb", 10.0)]);
    let text = ranking(&run);
    assert!(
        text.contains("Fastest without error: obb") && text.contains("2 seeds, error 0–2.00%"),
        "{text}"
    );
    let rows = budgets(&run);
    assert!(
        rows[0].starts_with("0, 0.1%, 1% obb") && rows[1].starts_with("5% rss 2.0 µs 2.00%"),
        "{rows:?}"
    );
}

#[test]
fn the_seeds_that_finished_do_not_win_for_one_that_did_not() {
    let run = results([
        seeded(1, 0, 1.0),
        ended(Status::Timeout, "", seeded(2, 0, 1.0)),
        trial("obb", 10.0),
    ]);
    assert!(
        ranking(&run).contains("Fastest without error: obb")
            && ranking(&run).contains("rss seed=2 FAILED")
    );
    assert_eq!(budgets(&run).len(), 1);
}

#[test]
fn misses_and_false_hits_by_gap_have_a_figure_each_and_seeds_do_not_narrow_the_interval() {
    let mut run = results([seeded(1, 10, 1.0), seeded(2, 10, 1.0)]);
    for id in ["rss seed=1", "rss seed=2"] {
        let (mut inside, mut apart) = (gap(id, -0.01, 1.0), gap(id, 0.01, 1.0));
        (inside.false_negatives, inside.possible_misses) = (Some(10), Some(100));
        (apart.false_positives, apart.possible_false_hits) = (Some(50), Some(100));
        run.gaps.extend([inside, apart]);
    }
    let figures = written(&run).figures;
    assert!(
        figures["knots-intersect-gap-misses.svg"].contains("rss, gap -0.0100: 10.0% (5.52–17.4%)")
    );
    assert!(figures["knots-intersect-gap-false-hits.svg"].contains("rss, gap 0.0100: 50.0%"));
    assert!(figures.contains_key("knots-intersect-error-memory.svg"));
}

#[test]
fn nineteen_backends_have_nineteen_colours() {
    let mut run = results((0..19).map(|n| trial(&format!("b{n}"), 1.0)));
    run.manifest.backends.clear();
    let page = written(&run).page;
    let rows = between(&page, "class=\"trials\"", "</table>").split("<tbody").skip(1);
    let colours: std::collections::HashSet<_> =
        rows.map(|row| between(row, "fill=\"#", "\"")).collect();
    assert_eq!(colours.len(), 19);
}

#[test]
fn a_slice_whose_sizes_disagree_is_left_out() {
    for (pixels, values, drawn) in
        [([2, 2], 4, true), ([2, 2], 3, false), ([0, 0], 0, false), ([usize::MAX, 2], 4, false)]
    {
        let mut run = results([trial("grid", 1.0)]);
        run.trials[0].query = "signed-distance".into();
        let (mut section, mut field) = (Section::default(), FieldSlice::default());
        (field.trial, field.errors, field.walls) =
            ("grid".into(), vec![i32::MIN; values], vec![[[0, 0], [u16::MAX; 2]]]);
        (section.pixels, section.truth, section.axes, section.fields) =
            (pixels, vec![-1; values], [9; 3], vec![field]);
        run.sections.push(section);
        assert_eq!(written(&run).page.contains("Slice through grid"), drawn);
    }
}
