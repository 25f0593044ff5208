use std::fs;

use crate::sandbox::Sandbox;

fn run(sandbox: &Sandbox, yaml: &str) -> String {
    sandbox.run(&format!("{yaml}\nmeasure: {{repeats: 1}}"))
}

fn points_scene(points: &str, backends: &str) -> String {
    format!(
        "scenes: [{{kind: points, mesh: {{shape: box, triangles: 12}}, points: \
         {points}}}]\nbackends: {backends}"
    )
}

fn first_answers(sandbox: &Sandbox, column: &str) -> Vec<f64> {
    sandbox.numbers(&sandbox.first_answers("out"), column)
}

#[test]
fn points_from_a_table_get_signed_distances_and_keep_their_labels() {
    let sandbox = Sandbox::new();
    sandbox.write("p.csv", "id,Z,y,x\n7,0,0,0.25\n8,2,0,0\n");
    run(&sandbox, &points_scene("{file: p.csv}", "[wide]"));
    assert_eq!(
        [first_answers(&sandbox, "answer"), first_answers(&sandbox, "id")],
        [[-0.25, 1.5], [7.0, 8.0]]
    );
    assert!(!sandbox.path("out/slices.bin").exists());
}

#[test]
fn near_points_lie_on_both_sides_of_the_surface_and_within_their_reach() {
    let sandbox = Sandbox::new();
    run(&sandbox, &points_scene("{near: 0.02, count: 500}", "[wide]"));
    let shares: Vec<f64> =
        first_answers(&sandbox, "truth").iter().map(|distance| distance / 3f64.sqrt()).collect();
    assert!(shares.iter().all(|share| share.abs() <= 0.02));
    assert!(
        shares.iter().any(|&share| share < -0.015) && shares.iter().any(|&share| share > 0.015)
    );
}

#[test]
fn bad_points_are_refused_with_their_cure() {
    let sandbox = Sandbox::new();
    sandbox.write("far.csv", "x,y,z\n0,0,0\n1e99,0,0\n");
    for (points, message) in [
        ("{file: far.csv}", "line 3: a coordinate is beyond"),
        ("{file: far.csv, count: 2}", "remove `count`"),
        ("{near: -1}", "0 or more"),
        ("{near: 1.0e+300}", "keep them nearer"),
        ("{near: 0.1, uniform: auto}", "one source"),
    ] {
        sandbox.write("e.yaml", &points_scene(points, "[wide]"));
        let error = sandbox.refuse(&["run", "e.yaml"]);
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_long_sweep_of_fields_has_four_slices_which_are_redrawn_from_the_results() {
    let sandbox = Sandbox::new();
    run(
        &sandbox,
        &points_scene(
            "{uniform: auto, count: 300}",
            "[{sdf-grid: {resolution: [4, 6, 8, 10, 16]}}]",
        ),
    );
    let number =
        |column, row: usize| sandbox.column("out/summary.csv", column)[row].parse::<f64>().unwrap();
    assert!(
        number("p99_near_error", 4) < number("p99_near_error", 0)
            && number("p99_normal_deg", 0) > 1.0
    );
    // Each is laid out for a wide window and for a narrow one.
    let page = sandbox.read("out/index.html");
    assert!(
        page.matches("<image ").count() == 2 * 4
            && page.contains("Slices are drawn for 4 of 5 fields")
    );
    sandbox.succeed(&["report", "out"]);
    assert_eq!(sandbox.read("out/index.html"), page);
}

#[test]
fn a_false_hit_on_a_mesh_inside_another_is_explained() {
    let sandbox = Sandbox::new();
    sandbox.write("p.csv", "tx,ty,tz,qx,qy,qz,qw,gap\n0,0,0,0,0,0,1,1\n9,0,0,0,0,0,1,1\n");
    let scene = "{a: {shape: box, triangles: 12}, b: {shape: box, triangles: 12, scale: 0.25}, \
        poses: {file: p.csv}}";
    let out = run(
        &sandbox,
        &format!("scenes: [{scene}]\nbackends: [wide, {{sdf-grid: {{resolution: 8}}}}]"),
    );
    assert_eq!(sandbox.column("out/summary.csv", "contained_false_hits"), ["", "1"]);
    assert_eq!(sandbox.column("out/gaps.csv", "false_hit_rate"), ["0.0", "0.5"]);
    assert!(
        [out, sandbox.read("out/index.html")]
            .iter()
            .all(|text| text.contains("one mesh lies inside the other"))
    );
}

#[test]
fn a_mesh_that_bounds_no_solid_is_named_in_the_terminal_and_the_overview() {
    let sandbox = Sandbox::new();
    let scene = "{kind: points, mesh: {shape: soup, triangles: 20}, points: {uniform: auto}}";
    let out = run(&sandbox, &format!("scenes: [{scene}]\nbackends: [wide, adf, obb]"));
    let sentence = "Unsupported for wide, adf: the mesh bounds no solid";
    assert!(out.contains(sentence) && out.contains("Unsupported: obb"), "{out}");
    assert_eq!(sandbox.read("out/index.html").matches(sentence).count(), 2);
}

#[test]
fn a_run_without_the_later_tables_and_columns_still_opens() {
    let sandbox = Sandbox::new();
    let scene = "{a: {shape: box, triangles: 12}, poses: {gaps: [-0.1], count: 3}}";
    run(&sandbox, &format!("query: pairs\nscenes: [{scene}]\nbackends: [wide]"));
    assert_eq!(
        ["precision", "recall"].map(|column| sandbox.column("out/summary.csv", column)),
        [["1.0"], ["1.0"]]
    );
    let summary = sandbox.read("out/summary.csv");
    sandbox.write("out/summary.csv", &summary.replace("p99_abs_error", "a").replace("recall", "b"));
    let gaps = "trial,gap,samples,mean_us,median_us,wrong_samples,volume_tests,triangle_tests\nt,1,1,1,1,0,1,1\n";
    sandbox.write("out/gaps.csv", gaps);
    for table in ["out/frames.csv", "out/repeats.csv", "out/gaps.csv"] {
        fs::remove_file(sandbox.path(table)).unwrap();
        sandbox.succeed(&["report", "out"]);
    }
}
