use std::collections::HashSet;

use nearmiss_results::TrialRow;

use crate::fixtures::{BACKENDS, between, gap, missing, results, trial, written};

fn sized(a: usize, b: usize, other: &str) -> TrialRow {
    let mut row = trial("obb", (a + b) as f64);
    row.scene = format!("knots[{a},{b},{other}]");
    row.scene_params = format!(r#"{{"a.triangles":{a},"b.triangles":{b},"a.shape":"{other}"}}"#);
    (row.triangles_a, row.triangles_b) = (a, b);
    row
}

/// The figures of time against triangle count.
fn scaling_figures<const N: usize>(trials: [TrialRow; N]) -> Vec<String> {
    let figures = written(&results(trials)).figures.into_iter();
    figures
        .filter(|(name, _)| name.ends_with("-scaling-intersect-time.svg"))
        .map(|(_, svg)| svg)
        .collect()
}

#[test]
fn a_backend_has_the_same_look_whoever_else_ran() {
    let swatch = |trials: Vec<TrialRow>| {
        let page = written(&results(trials)).page;
        between(between(&page, "<section id=\"backends\">", "</table>"), "<svg", "</svg>")
            .to_owned()
    };
    assert_eq!(
        swatch(vec![trial("obb", 1.0)]),
        swatch(vec![trial("wide", 1.0), trial("obb", 2.0)])
    );
    assert_ne!(swatch(vec![trial("obb", 1.0)]), swatch(vec![trial("wide", 1.0)]));
}

#[test]
fn every_backend_has_a_colour_far_from_all_others() {
    let page = written(&results(BACKENDS.map(|name| trial(name, 1.0)))).page;
    let swatches = between(&page, "<section id=\"backends\">", "</table>").split("<svg").skip(1);
    let colour =
        |svg| u32::from_str_radix(between(svg, "fill=\"#", "\""), 16).unwrap().to_be_bytes();
    let colours: Vec<_> = swatches.map(colour).collect();
    assert_eq!(colours.len(), BACKENDS.len());
    for (i, a) in colours.iter().enumerate() {
        for (j, b) in colours[..i].iter().enumerate() {
            let squared: u32 = a.iter().zip(b).map(|(a, b)| u32::from(a.abs_diff(*b)).pow(2)).sum();
            assert!(squared.isqrt() >= 60, "{} and {}", BACKENDS[i], BACKENDS[j]);
        }
    }
}

#[test]
fn twenty_five_coinciding_curves_all_look_different() {
    let labels: Vec<_> = (0..25).map(|i| format!("backend{} k={i}", i % 10)).collect();
    let mut run = results(labels.iter().map(|label| trial(label, 1.0)));
    run.gaps = labels.iter().map(|label| gap(label, 0.1, 1.0)).collect();
    let svg = &written(&run).figures["knots-intersect-gap.svg"];
    let drawn = |label| {
        between(svg, &format!("<title>{label}, gap"), "</g>").split_once("</title>").unwrap().1
    };
    assert_eq!(labels.iter().map(drawn).collect::<HashSet<_>>().len(), 25);
}

#[test]
fn exact_trials_of_equal_time_are_labelled_on_lines_of_their_own() {
    let labels: Vec<_> = (0..15).map(|k| format!("kdop k={k}")).collect();
    let run = results(
        labels.iter().map(|label| trial(label, 5.0)).chain([missing(3, trial("rss", 1.0))]),
    );
    let svg = &written(&run).figures["knots-intersect-error.svg"];
    let height =
        |label| between(between(svg, &format!("<title>{label}:"), "</text>"), " y=\"", "\"");
    assert_eq!(labels.iter().map(height).collect::<HashSet<_>>().len(), 15);
}

#[test]
fn distance_is_plotted_by_the_size_of_its_error() {
    let mut row = missing(90, trial("rss", 1.0));
    (row.query, row.scaled_error) = ("distance".into(), Some(0.002));
    let svg = &written(&results([row])).figures["knots-distance-error.svg"];
    assert!(svg.contains("Error (% of best constant answer’s)") && svg.contains("\n0.2\n"));
}

#[test]
fn the_gap_figure_needs_gap_rows() {
    let mut run = results([trial("obb", 1.0)]);
    assert!(!written(&run).figures.contains_key("knots-intersect-gap.svg"));
    run.gaps = [-0.1, 0.0, 0.1].map(|at| gap("obb", at, 1.0)).into();
    assert!(written(&run).figures["knots-intersect-gap.svg"].contains("\n−0.1\n"));
}

#[test]
fn a_figure_of_speed_alone_marks_the_trials_that_erred() {
    let svg = &written(&results([missing(1, trial("rss", 1.0)), trial("obb", 2.0)])).figures["knots-intersect-build.svg"];
    assert!(svg.contains("rss †") && !svg.contains("obb †"));
}

#[test]
fn scenes_that_differ_in_more_than_size_are_separate_studies() {
    assert!(scaling_figures([sized(10, 10, "gear"), sized(99, 99, "knot")]).is_empty());
    let figures = scaling_figures(
        [(10, "gear"), (10, "knot"), (99, "gear"), (99, "knot")].map(|(n, s)| sized(n, n, s)),
    );
    assert_eq!(figures.len(), 2);
    assert!(
        figures[0].contains("knots[a.shape=gear]") && figures[0].contains("Triangles in each mesh")
    );
}

#[test]
fn a_grid_of_sizes_gives_a_study_for_each_size_of_b() {
    let figures =
        scaling_figures([(10, 10), (10, 99), (99, 10), (99, 99)].map(|(a, b)| sized(a, b, "gear")));
    assert_eq!(figures.len(), 2);
    assert!(figures.iter().all(|svg| svg.contains("Triangles in mesh A")));
}

#[test]
fn a_study_leads_with_its_scaling_figures_and_folds_its_sizes() {
    let page = written(&results([sized(10, 10, "gear"), sized(99, 99, "gear")])).page;
    let unfolded = between(&page, "<main>", "<details>");
    assert!(
        ["Time", "Build time", "Memory"]
            .iter()
            .all(|y| unfolded.contains(&format!("{y} against triangle count")))
    );
    assert!(!unfolded.contains("Error against time") && page.contains("Error against time"));
}
