use nearmiss_report::ranking;
use nearmiss_results::Status;

use crate::fixtures::{ended, missing, results, trial};

fn words(line: &str) -> String {
    line.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn rows_run_from_the_fastest_with_ties_and_factors() {
    let text = ranking(&results([
        missing(3, trial("aabb", 2000.0)),
        trial("rss", 10.5),
        trial("obb", 10.0),
    ]));
    let expected = [
        "obb 10.0 µs 9.5–10.5 1× 2.00 ms 300 kB 0 0",
        "rss 10.5 µs 9.9–11.1 tie 2.00 ms 300 kB 0 0",
        "aabb 2.00 ms 1.90–2.10 200× 2.00 ms 300 kB 3 0",
    ];
    assert_eq!(text.lines().skip(3).take(3).map(words).collect::<Vec<_>>(), expected);
}

#[test]
fn scenes_are_never_ranked_against_each_other() {
    let mut other = trial("obb", 500.0);
    other.scene = "gears".into();
    assert_eq!(ranking(&results([trial("obb", 1.0), other])).matches(" 1×").count(), 2);
}

#[test]
fn failures_and_broken_guarantees_are_flagged_and_unsupported_trials_are_not() {
    let mut liar = missing(1, trial("wide", 1.0));
    liar.guarantee_broken = true;
    let unsupported = ["kdop k=6", "kdop k=14", "obb"]
        .map(|label| ended(Status::Unsupported, "", trial(label, 1.0)));
    let crashed = ended(Status::Crashed, "signal 11", trial("rss", 1.0));
    let text = ranking(&results([liar, crashed].into_iter().chain(unsupported)));
    for line in
        ["\n!! wide BROKE ITS GUARANTEE (exact)\n", "\n!! rss FAILED (crashed): signal 11\n"]
    {
        assert!(text.contains(line), "{text}");
    }
    assert!(text.contains("\n   Unsupported: kdop (2 trials), obb\n"), "{text}");
}

#[test]
fn a_capped_table_says_so_and_keeps_the_fastest_right_trial() {
    let wrong = (1..=300).map(|n| missing(1, trial(&format!("rss n={n}"), f64::from(n))));
    let text = ranking(&results(wrong.chain([trial("obb", 900.0)])));
    assert!(text.lines().count() < 35 && text.contains("275 more trials"), "{text}");
    assert!(text.lines().any(|line| words(line).starts_with("obb 900 µs")));
}

#[test]
fn long_and_hostile_text_fits_100_columns_and_cannot_steer_the_terminal() {
    let long = format!("\u{1b}[2J{} {}", "x".repeat(150), "word ".repeat(500));
    let mut rows = [
        trial(&long, 1e-250),
        trial("obb", 1e250),
        ended(Status::Crashed, &long, trial(&long, 1.0)),
    ];
    rows.iter_mut().for_each(|row| row.scene = long.clone());
    rows[1].false_negatives = Some(u64::MAX);
    for trials in [&rows[..], &rows[..1]] {
        let text = ranking(&results(trials.to_vec()));
        assert!(
            text.lines().all(|line| line.chars().count() <= 100) && !text.contains('\u{1b}'),
            "{text}"
        );
    }
}
