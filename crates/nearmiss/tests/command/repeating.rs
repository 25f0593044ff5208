use crate::sandbox::Sandbox;

fn passes(measure: &str) -> [Vec<f64>; 2] {
    let sandbox = Sandbox::new();
    let scene = "{a: {shape: box, triangles: 12}, poses: {gaps: [0.1], count: 5}}";
    sandbox.run(&format!("{{scenes: {scene}, backends: [obb, wide], measure: {measure}}}"));
    assert_eq!(
        sandbox.numbers("out/summary.csv", "repeats").iter().sum::<f64>(),
        sandbox.column("out/repeats.csv", "process").len() as f64
    );
    ["repeats", "processes"].map(|column| sandbox.numbers("out/summary.csv", column))
}

#[test]
fn repeats_come_from_several_processes_unless_one_is_asked_for() {
    let [repeats, processes] = passes("{repeats: 4}");
    assert!(repeats == [4.0; 2] && processes.iter().all(|&it| it >= 3.0));
    assert_eq!(passes("{repeats: 4, processes: 1}"), [[4.0; 2], [1.0; 2]]);
}

#[test]
fn repeats_go_on_until_the_interval_is_narrow_or_the_budget_is_spent() {
    let repeats = |measure| passes(measure)[0][0];
    assert_eq!(repeats("{repeats: 2, precision: 1e99, budget_s: 99}"), 2.0);
    assert_eq!(repeats("{repeats: 2, precision: 1e-9, budget_s: 1e-9}"), 2.0);
    assert!(repeats("{repeats: 1, precision: 1e-9, budget_s: 99, processes: 1}") > 1.0);
}

#[test]
fn a_claim_on_errors_is_tested_sample_by_sample() {
    let sandbox = Sandbox::new();
    sandbox.run(
        "scenes: {a: {shape: torus, triangles: 200}, poses: {gaps: [0.003, 0.01, 0.03], count: 100}}
backends: {voxel: {resolution: [16, 20], occupancy: touching}}
measure: {repeats: 1}
claims: {claim: Finer is better., tests: {of: error_rate, filter: {resolution: 20}, less_than: {resolution: 16}}}",
    );
    let text = sandbox.read("out/README.md");
    assert!(
        text.contains("**holds**")
            && sandbox.read("out/index.html").contains("paired test, p = 0.00"),
        "{text}"
    );

    // Their intervals alone cannot tell them apart.
    std::fs::remove_dir_all(sandbox.path("out/answers")).unwrap();
    sandbox.succeed(&["report", "out", "--no-paper"]);
    assert!(sandbox.read("out/README.md").contains("**inconclusive**"));
}
