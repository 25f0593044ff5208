use crate::sandbox::Sandbox;

const QUICK: &str = "backends: wide\nmeasure: {repeats: 1}\n";

fn with_block() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write_box("block.obj", [20.0, 30.0, 60.0]);
    sandbox
}

#[test]
fn lengths_with_a_unit_mean_that_length() {
    let sandbox = with_block();
    let scene = "{unit: mm, a: {file: block.obj}, margin: 0.1 cm, poses: {gaps: [0.7 mm, 0.1 in, \
        0.1], count: 1}}";
    let printed = sandbox.run(&format!("{QUICK}query: [distance, within]\nscenes: {scene}"));
    let distances = sandbox.numbers(&sandbox.first_answers("out"), "truth");
    assert!(
        distances.iter().zip([0.7, 2.54, 7.0]).all(|(got, wanted)| (got - wanted).abs() < 1e-6),
        "{distances:?}"
    );
    assert_eq!(sandbox.column(&sandbox.first_answers("out"), "gap_mm"), ["0.7", "2.54", "7"]);
    let within = format!("out/answers/{}.csv", sandbox.column("out/summary.csv", "trial")[1]);
    assert_eq!(sandbox.column(&within, "answer"), ["1", "0", "0"]);
    assert!(printed.contains("is 70.0 mm. Its gaps are 0.700 mm (0.0100),"), "{printed}");

    sandbox.write("e.yaml", &format!("{QUICK}scenes: {}", scene.replace("unit: mm, ", "")));
    assert!(sandbox.refuse(&["run", "e.yaml"]).contains("such as `unit: mm`"));
}

#[test]
fn a_fit_stays_within_its_tolerances_around_the_nominal_pose() {
    let sandbox = with_block();
    let run = |fit: &str| {
        let scene = format!(
            "{{unit: mm, a: {{file: block.obj}}, poses: {{fit: {{at: [21, 0, 0], {fit}}}, count: \
             40}}}}"
        );
        sandbox.run(&format!("{QUICK}query: distance\nscenes: {scene}"));
        ["truth", "off_x", "turn_z_deg"]
            .map(|column| sandbox.numbers(&sandbox.first_answers("out"), column))
    };
    let [gaps, offsets, _] = run("translation: 0.25 mm");
    assert!(
        gaps[0] == 1.0
            && offsets.iter().any(|it| it.abs() > 0.2)
            && offsets.iter().all(|it| it.abs() <= 0.25)
    );
    assert!(gaps.iter().zip(offsets).all(|(gap, offset)| (gap - 1.0 - offset).abs() < 1e-9));

    // Turned about its centre, a corner 15 mm to the side comes nearer.
    let [gaps, _, turns] = run("angle: [0, 0, 1 deg], spread: limits");
    assert!(turns[1..].iter().all(|it| (it.abs() - 1.0).abs() < 1e-9));
    assert!(
        gaps[1..].iter().all(|gap| (gap - (1.0 - 15.0 * 1_f64.to_radians())).abs() < 0.01),
        "{gaps:?}"
    );

    sandbox.write(
        "e.yaml",
        &format!("{QUICK}scenes: {{a: {{file: block.obj}}, poses: {{fit: {{angle: 0.5}}}}}}"),
    );
    assert!(sandbox.refuse(&["run", "e.yaml"]).contains("`0.5 deg`"));
}

#[test]
fn a_stand_in_is_scored_against_its_part_and_its_wrong_poses_can_be_run_again() {
    let sandbox = with_block();
    sandbox.write_box("hull.obj", [22.0, 32.0, 62.0]);
    let scene = |a: &str, poses: &str| {
        format!("{QUICK}scenes: {{a: {{{a}}}, b: {{file: block.obj}}, poses: {poses}}}")
    };
    let stand_in = "file: hull.obj, stands_for: {file: block.obj}";
    sandbox.run(&scene(stand_in, "{gaps: [0.001, 0.5], count: 10}"));
    let wrong = sandbox.numbers("out/summary.csv", "false_positives")[0];
    assert!(
        (3.0..=10.0).contains(&wrong)
            && sandbox.column("out/summary.csv", "guarantee") == ["approximate"]
    );

    let trial = &sandbox.column("out/summary.csv", "trial")[0];
    sandbox.succeed(&["export", "out", "--wrong", trial, "--out", "wrong.csv"]);
    assert!(sandbox.refuse(&["export", "out", "--out", "wrong.csv"]).contains("remove it"));
    assert_eq!(sandbox.succeed(&["export", "out"]).lines().count(), 21);
    let index = &sandbox.column("wrong.csv", "index")[0];
    assert!(
        sandbox
            .nearmiss(&["replay", "out", trial, index])
            .err
            .contains("the error is the stand-in's")
    );
    for (a, errors) in [(stand_in, wrong), ("file: block.obj", 0.0)] {
        sandbox.run(&scene(a, "{file: wrong.csv}"));
        assert_eq!(
            ["samples", "wrong_samples"].map(|it| sandbox.numbers("out/summary.csv", it)[0]),
            [wrong, errors]
        );
    }

    sandbox.write("e.yaml", &scene(&format!("scale: 0.001, {stand_in}"), "{gaps: [0.1]}"));
    assert!(sandbox.refuse(&["run", "e.yaml"]).contains("to one unit"));
}

#[test]
fn a_table_in_another_unit_is_converted_to_the_scenes() {
    let sandbox = with_block();
    sandbox.write("p.csv", "x (m),y (m),z (m),qx,qy,qz,qw\n0.025,0,0,0,0,0,1\n");
    for scene in [
        "a: {file: block.obj}, poses: {file: p.csv}",
        "kind: points, mesh: {file: block.obj}, points: {file: p.csv}",
    ] {
        let query = if scene.starts_with('a') { "distance" } else { "signed-distance" };
        sandbox.run(&format!("{QUICK}query: {query}\nscenes: {{unit: mm, {scene}}}"));
        assert!((sandbox.numbers(&sandbox.first_answers("out"), "truth")[0] - 5.0).abs() < 1e-9);
    }
}

#[test]
fn a_robots_exported_configurations_give_the_same_truth() {
    let sandbox = Sandbox::new();
    let truths = |configurations: &str| {
        let scene = format!(
            "{{kind: robot, robot: {{shape: arm, triangles: 60}}, configurations: \
             {configurations}}}"
        );
        sandbox.run(&format!("{QUICK}query: clearance\nscenes: {scene}"));
        sandbox.column(&sandbox.first_answers("out"), "truth")
    };
    let generated = truths("{count: 6}");
    sandbox.succeed(&["export", "out", "--out", "q.csv"]);
    assert_eq!(truths("{file: q.csv}"), generated);
}
