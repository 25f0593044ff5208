use nearmiss_report::ranking;
use nearmiss_results::{Results, Status, TrialRow};

use crate::fixtures::{
    between, cloth, crowd, deforming_pair, ended, frame, missing, results, trial, written,
};

/// Every frame takes its trial's mean times.
fn steady<const N: usize>(
    trials: [TrialRow; N],
    frames: usize,
    true_pairs: Option<u64>,
) -> Results {
    let mut run = results(trials);
    for row in &run.trials {
        let times = [row.update_us, row.query_us].map(|time| time.unwrap_or(0.0));
        run.frames.extend((0..frames).map(|number| frame(&row.trial, number, times, true_pairs)));
    }
    run
}

/// The figures of update time and of query time by frame.
fn timelines(run: &Results) -> [String; 2] {
    let figures = written(run).figures;
    let find =
        |end| figures.iter().find(|(name, _)| name.ends_with(end)).expect("a timeline").1.clone();
    ["-frames-update.svg", "-frames-query.svg"].map(find)
}

/// What is drawn under the tooltip that opens so.
fn shape<'a>(svg: &'a str, tooltip: &str) -> &'a str {
    between(between(svg, &format!("<title>{tooltip}"), "/g>"), "</title>", "/>")
}

#[test]
fn equal_times_stand_equally_high_in_the_update_and_the_query_figure() {
    let run = steady([cloth("aabb", 50.0, 50.0), cloth("obb", 2.0, 9e5)], 3, Some(7));
    let [update, query] = timelines(&run);
    assert_eq!(shape(&update, "aabb, frame 1:"), shape(&query, "aabb, frame 1:"));
    assert_ne!(shape(&update, "obb, frame 1:"), shape(&query, "obb, frame 1:"));
}

#[test]
fn frames_are_evenly_spaced() {
    let [update, _] = timelines(&steady([cloth("sphere", 5.0, 5.0)], 5, None));
    let x = |n| {
        between(shape(&update, &format!("sphere, frame {n}:")), "cx=\"", "\"")
            .parse::<i32>()
            .unwrap()
    };
    assert!(x(0) < x(1) && ((x(1) - x(0)) - (x(4) - x(3))).abs() <= 1);
}

#[test]
fn true_pairs_are_drawn_only_for_a_set() {
    let with = timelines(&steady([crowd("grid", 1.0, 2.0)], 1, Some(1234)));
    assert!(with.iter().all(|svg| svg.contains("True pairs, frame 0: 1,234")));
    assert!(
        !timelines(&steady([deforming_pair("obb", 1.0, 2.0)], 2, None))
            .concat()
            .contains("True pairs")
    );
}

#[test]
fn thousands_of_frames_merge_into_a_small_figure_that_keeps_a_slow_frame() {
    let mut run = steady([cloth("aabb", 10.0, 10.0)], 5000, Some(3));
    let [calm, _] = timelines(&run);
    run.frames[1234].update_us = 1e5;
    let [spiked, _] = timelines(&run);
    assert!(spiked.len() < 30_000 && spiked.contains("mean of up to 40"), "{}", spiked.len());
    assert_ne!(calm, spiked);
}

#[test]
fn an_idle_update_is_drawn_at_zero_and_keeps_its_time_in_the_tooltip() {
    let update = |time| timelines(&steady([crowd("brute", time, 900.0)], 1, None))[0].clone();
    assert_eq!(
        shape(&update(0.03), "brute, frame 0: 30.0 ns"),
        shape(&update(0.0), "brute, frame 0")
    );
    assert!(update(0.03).contains("drawn at") && !update(2.0).contains("drawn at"));
}

#[test]
fn a_failed_trial_has_no_curve_and_a_wrong_one_has_a_dagger() {
    let trials =
        [ended(Status::Timeout, "", cloth("bsp", 1.0, 1.0)), missing(1, cloth("kd", 1.0, 1.0))];
    assert!(
        timelines(&steady(trials, 2, None))
            .iter()
            .all(|svg| !svg.contains("bsp") && svg.contains("kd †"))
    );
}

#[test]
fn a_bar_is_divided_in_the_true_proportion_however_long_the_frame() {
    let run = results([cloth("aabb", 1.0, 3.0), cloth("obb", 5e5, 5e5)]);
    let svg = &written(&run).figures["cloth-self-pairs-split.svg"];
    let length = |tooltip| {
        let corners = between(shape(svg, tooltip), "points=\"", "\"").split([' ', ',']);
        let numbers: Vec<i32> = corners.filter_map(|number| number.parse().ok()).collect();
        numbers[2] - numbers[0]
    };
    assert!((2 * length("Update 25%, Query 75%") - length("Update 50%, Query 50%")).abs() <= 2);
}

#[test]
fn the_tables_and_the_verdict_give_update_and_query() {
    let run = results([cloth("aabb", 10.0, 30.0)]);
    let page = written(&run).page;
    for table in ["overview", "trials"] {
        let table = between(&page, &format!("<table class=\"{table}\">"), "</table>");
        assert!(
            ["per frame", ">Update<", ">10.0 µs<", ">30.0 µs<"]
                .iter()
                .all(|text| table.contains(text)),
            "{table}"
        );
    }
    assert!(page.contains("aabb (40 µs per frame: update 10.0 µs, query 30.0 µs)"));
    let words = ranking(&run).split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(words.contains("time/frame update query factor memory"), "{words}");
    assert!(words.contains("aabb 40 µs 10.0 µs 30.0 µs 1× 300 kB 0 0"), "{words}");
}

#[test]
fn a_label_with_an_update_rule_and_threads_keeps_to_one_line_in_the_terminal() {
    let text = ranking(&results([
        cloth("sphere update=rebuild threads=2", 1e3, 3e3),
        cloth("brute", 0.03, 9e6),
    ]));
    assert!(text.lines().nth(3).unwrap().contains("sphere update=rebuild threads=2"), "{text}");
}

#[test]
fn a_scene_with_frames_is_never_said_to_have_poses_or_queries() {
    for make in [deforming_pair, cloth, crowd] {
        let failed = ended(Status::Crashed, "", make("kd", 1.0, 1.0));
        let mut run = steady(
            [failed, missing(5, make("grid", 1.0, 2.0)), make("aabb", 5.0, 5.0)],
            2,
            Some(1),
        );
        (run.trials[0].update_us, run.trials[0].query_us) = (None, None);
        let text = written(&run).page + &ranking(&run);
        assert!(
            text.contains("100 frames")
                && text.contains("miss rate + false-hit rate of 5.00%")
                && text.contains("number of frames")
        );
        for words in [
            "per query",
            "time/query",
            ">queries<",
            " pose",
            "100 samples",
            "of samples",
            "Wrong samples",
        ] {
            assert!(!text.contains(words), "{words}");
        }
    }
}

#[test]
fn a_crowd_has_bytes_per_body_and_no_triangles() {
    let page = written(&steady([crowd("grid", 1.0, 2.0)], 2, Some(1))).page;
    assert!(
        page.contains("per body")
            && page.contains(">150<")
            && !page.to_lowercase().contains("triangle")
    );
}

#[test]
fn the_method_explains_only_what_was_run() {
    let explained = |trials: Vec<TrialRow>| {
        let page = written(&results(trials)).page;
        [
            "Time.",
            "Frames.",
            "What self-pairs means.",
            "What broad-phase means.",
            "What intersect means.",
        ]
        .map(|topic| page.contains(topic))
    };
    assert_eq!(explained(vec![trial("obb", 1.0)]), [true, false, false, false, true]);
    assert_eq!(explained(vec![cloth("obb", 1.0, 1.0)]), [false, true, true, false, false]);
    assert_eq!(
        explained(vec![trial("obb", 1.0), crowd("grid", 1.0, 1.0)]),
        [true, true, false, true, true]
    );
}

#[test]
fn a_rigid_report_has_no_word_of_frames_or_updates() {
    let run = results([trial("obb", 1.0)]);
    let text = (written(&run).page + &ranking(&run)).to_lowercase();
    assert!(!text.contains("frame") && !text.contains("update"));
}
