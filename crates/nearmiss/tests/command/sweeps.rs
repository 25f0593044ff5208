use std::collections::BTreeSet;

use crate::planning::{SCENE, labels, plan};
use crate::sandbox::Sandbox;

fn refusal(yaml: &str) -> String {
    let sandbox = Sandbox::new();
    sandbox.write("e.yaml", yaml);
    sandbox.refuse(&["run", "e.yaml", "--dry-run"])
}

#[test]
fn zipped_keys_move_together_and_are_crossed_with_the_rest() {
    let sweep = "[kdop: {k: [6, 14], split: [mean, median], leaf_size: [2, 4], sweep: {zip: \
        [leaf_size, k]}}]";
    let expected = [
        "6 split=mean leaf_size=2",
        "6 split=median leaf_size=2",
        "14 split=mean leaf_size=4",
        "14 split=median leaf_size=4",
    ];
    assert_eq!(labels(sweep, "pairs"), expected.map(|label| format!("kdop k={label}")));
}

#[test]
fn a_scene_zips_by_dotted_paths() {
    let yaml = "backends: [obb]\nscenes: [{name: s, a: {shape: gear, triangles: [500, 900]}, b: \
        {shape: torus, triangles: {logspace: [100, 1000, 2]}}, poses: {uniform: auto}, sweep: \
        {zip: [[a.triangles, b.triangles]]}}]";
    let expected = ["500, b.triangles=100", "900, b.triangles=1000"];
    assert_eq!(
        plan(&Sandbox::new(), yaml, &[]),
        expected.map(|sizes| format!("s[a.triangles={sizes}]  intersect  obb"))
    );
}

#[test]
fn an_exclusion_drops_the_points_that_meet_all_its_conditions() {
    let sweep = "[kdop: {k: [6, 14, 26], leaf_size: [1, 4], sweep: {exclude: [{k: [6, 14], \
        leaf_size: 4.0}, {k: 26}]}}]";
    assert_eq!(labels(sweep, "pairs"), ["kdop k=6", "kdop k=14"]);
}

#[test]
fn the_experiment_excludes_across_scenes_and_backends() {
    let yaml = "
scenes: [{name: s, a: {shape: gear, triangles: [500, 900]}, poses: {uniform: auto}}]
query: [intersect, pairs]
backends: [brute, kdop: {k: [6, 26]}]
exclude: [{backend: brute, scene_params: {a.triangles: 900}}, {query: pairs, params: {k: 6}}, {scene: s, query: intersect, backend: kdop}]";
    let expected = [
        "500]  intersect  brute",
        "500]  pairs  brute",
        "500]  pairs  kdop k=26",
        "900]  pairs  kdop k=26",
    ];
    assert_eq!(
        plan(&Sandbox::new(), yaml, &[]),
        expected.map(|trial| format!("s[a.triangles={trial}"))
    );
}

#[test]
fn a_sample_is_seeded_spread_and_contained_in_a_larger_one() {
    // The first space can be listed, and the second has 10^12 points.
    for count in [20, 10_000] {
        let drawn = |sample: usize, seed: usize| -> BTreeSet<String> {
            let space = format!("{{linspace: [0.0001, 1, {count}]}}");
            let params =
                format!("p_min: {space}, fill: {space}, time_budget_us: {space}, cells: [2, 3]");
            let yaml = format!(
                "{SCENE}seed: {seed}\nbackends: [average-case: {{{params}, sweep: {{sample: \
                 {sample}, exclude: {{cells: 2}}}}}}]"
            );
            plan(&Sandbox::new(), &yaml, &[]).into_iter().collect()
        };
        let (few, many) = (drawn(10, 1), drawn(60, 1));
        assert_eq!((few.len(), many.len()), (10, 60));
        assert!(
            few.is_subset(&many)
                && few != drawn(10, 2)
                && many.iter().all(|trial| trial.contains("cells=3"))
        );
        let is_low = |trial: &&String| {
            trial.split("p_min=").nth(1).unwrap().split(' ').next().unwrap().parse::<f64>().unwrap()
                < 0.5
        };
        assert!((15..=45).contains(&many.iter().filter(is_low).count()));
    }
}

#[test]
fn a_mistaken_selection_is_refused_with_its_line() {
    for (rest, words) in [
        (
            "[kdop: {k: [6, 14], leaf_size: [1, 2, 4], sweep: {zip: [k, leaf_size]}}]",
            "equally many",
        ),
        (
            "[kdop: {k: [6, 14], leaf_size: [1, 2], sweep: {zip: [k, leafsize]}}]",
            "did you mean `leaf_size`",
        ),
        ("[kdop: {k: [6, 14], sweep: {exclude: [{k: 18}]}}]", "`k` is never 18"),
        ("[kdop: {k: [6, 14], sweep: {exclude: [{k: [6, 14]}]}}]", "leave no point"),
        ("[obb]\nexclude: [{backend: obbb}]", "did you mean `obb`"),
        ("[obb]\nexclude: [{params: {k: 6}}]", "no backend here has `k`"),
        ("[obb, kdop]\nexclude: [{backend: obb, params: {k: 18}}]", "no trial meets"),
        ("[obb]\nexclude: [{scene: s}]", "leave no trial"),
        ("[adf: {band: {linspace: [0, 1, 1000]}, offset: {linspace: [0, 1, 1000]}}]", "sample"),
    ] {
        let message = refusal(&format!("{SCENE}backends: {rest}"));
        assert!(message.contains(words) && message.contains("e.yaml, line "), "{message}");
    }
    let many = "[adf: {band: {linspace: [0, 1, 50000]}}]\nmeasure: {threads: [1, 2, 3, 4, 5, 6]}";
    assert!(refusal(&format!("{SCENE}backends: {many}")).contains("300000 trials"));
}

#[test]
fn a_dry_run_estimates_the_time_and_writes_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("e.yaml", &format!("{SCENE}backends: [obb, wide]"));
    let printed = sandbox.succeed(&["run", "e.yaml", "--dry-run", "--out", "out"]);
    assert!(
        printed.contains("e: 2 trials\nEstimated time: ") && printed.contains("pilot of 2 trials"),
        "{printed}"
    );
    assert!(!sandbox.path("out").exists());
}

#[test]
fn a_scene_that_cannot_be_made_fails_the_dry_run_and_costs_a_run_only_its_own_trials() {
    let sandbox = Sandbox::new();
    let scene = |name: &str, scale: &str| {
        format!("{{name: {name}, a: {{shape: box, scale: {scale}}}, poses: {{uniform: auto}}}}")
    };
    sandbox.write(
        "e.yaml",
        &format!(
            "backends: [obb]\nscenes:\n- {}\n- {}",
            scene("vast", "1.0e300"),
            scene("good", "1")
        ),
    );
    assert!(sandbox.refuse(&["run", "e.yaml", "--dry-run"]).contains("line 3"));
    assert!(sandbox.refuse(&["run", "e.yaml", "--out", "out"]).contains("line 3"));
    assert_eq!(sandbox.column("out/summary.csv", "scene"), ["good"]);
}
