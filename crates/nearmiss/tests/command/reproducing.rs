use crate::sandbox::{Sandbox, on_one_line};

fn with_run() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write_box("parts/a.obj", [1.0; 3]);
    let scene = "{a: {file: 'parts/*.obj'}, b: {shape: torus, triangles: 2000}, poses: {gaps: \
        [0.1], count: 5}}";
    sandbox.run(&format!("{{scenes: {scene}, backends: [brute, obb], measure: {{repeats: 6}}}}"));
    sandbox
}

#[test]
fn a_run_is_reproduced_from_anywhere_but_only_on_its_own_inputs() {
    let sandbox = with_run();
    assert!(sandbox.read("out/index.html").contains("nearmiss reproduce out"));
    sandbox.write_box("parts/later.obj", [2.0; 3]);
    std::fs::remove_file(sandbox.path("e.yaml")).unwrap();
    let output = sandbox
        .command(&["reproduce", "../out"])
        .current_dir(sandbox.path("parts"))
        .output()
        .unwrap();
    let printed = on_one_line(std::str::from_utf8(&output.stdout).unwrap());
    assert!(
        output.status.success()
            && printed.contains("1 file. Answers: held, in 2 trials. Ranking: held"),
        "{printed}"
    );
    assert_eq!(sandbox.answers("parts/runs/e-reproduced"), sandbox.answers("out"));
    assert!(sandbox.refuse(&["reproduce", "out", "--out", "out"]).contains("not empty"));

    sandbox.write_box("parts/a.obj", [1.5; 3]);
    assert!(sandbox.refuse(&["reproduce", "out"]).contains("changed (parts/a.obj)"));
    std::fs::remove_file(sandbox.path("parts/a.obj")).unwrap();
    assert!(sandbox.refuse(&["reproduce", "out"]).contains("scene-0[a]` is missing"));
}

#[test]
fn another_answer_and_a_reversed_ranking_do_not_hold() {
    let sandbox = with_run();
    let (answers, trials) =
        (sandbox.first_answers("out"), sandbox.column("out/summary.csv", "trial"));
    sandbox.write(&answers, &sandbox.read(&answers).replace("\n3,0,", "\n3,1,"));
    let repeats =
        sandbox.read("out/repeats.csv").replace(&trials[0], "@").replace(&trials[1], &trials[0]);
    sandbox.write("out/repeats.csv", &repeats.replace('@', &trials[1]));
    let ended = sandbox.nearmiss(&["reproduce", "out"]);
    let printed = on_one_line(&ended.out);
    assert!(ended.status == 1 && printed.contains("brute: 1 of its answers differ"), "{printed}");
    assert!(printed.contains("brute was faster than obb, and is now slower"), "{printed}");
}
