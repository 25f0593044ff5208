//! What is scored and counted, and what is left empty.

use crate::sandbox::Sandbox;
use crate::scripted::{RUN, numbers, scripted};

#[test]
fn no_constant_answer_is_within_a_budget() {
    let pair = |gaps: &str| {
        format!("{{a: {{shape: box, triangles: 12}}, poses: {{gaps: [{gaps}], count: 1}}}}")
    };
    let [apart, meeting] = [["0.002, ", "-0.02"], ["-0.02, ", "0.002"]]
        .map(|[usual, rare]| pair(&(usual.repeat(29) + rare)));
    let cloth = "{kind: deforming, shape: rod, triangles: 200, frames: 8}";
    let moving =
        "{kind: moving, a: {shape: box, triangles: 12}, motions: {pattern: head-on, count: 20}}";
    let features =
        |pairing| format!("{{kind: primitives, pairing: {pairing}, pattern: random, count: 100}}");
    for (query, scene, constants) in [
        ("intersect", &*apart, &["0", "1"][..]),
        ("overlap", &meeting, &["0", "1"]),
        ("pairs", &apart, &["", "0 0"]),
        ("distance", &apart, &["0", "0.002"]),
        ("volume", &apart, &["0"]),
        ("penetration", &meeting, &["0", "0.01"]),
        ("contacts", &apart, &["", "0 0 0 0 0 1 0"]),
        (
            "signed-distance",
            "{kind: points, mesh: {shape: box}, points: {near: 0.001, count: 50}}",
            &["0"],
        ),
        ("self-pairs", cloth, &[""]),
        ("self-intersect", cloth, &["0", "1"]),
        ("impacts", cloth, &[""]),
        ("broad-phase", "{kind: crowd, bodies: 30, frames: 9}", &[""]),
        ("first-contact", moving, &["", "0", "0.5"]),
        ("vertex-face", &features("vertex-face"), &["0", "1"]),
        ("edge-edge", &features("edge-edge"), &["0", "1"]),
    ] {
        let names: Vec<String> = (0..constants.len()).map(|index| format!("c{index}")).collect();
        let plugins = names
            .iter()
            .zip(constants)
            .map(|(name, said)| format!("{name}: sh constant.sh {query} 1 {said}"));
        let (plugins, names) = (plugins.collect::<Vec<_>>().join(", "), names.join(", "));
        let sandbox = scripted(&format!(
            "{{query: {query}, scenes: [{scene}], plugins: {{{plugins}}}, backends: [{names}], \
             measure: {{repeats: 1}}}}"
        ));
        sandbox.succeed(RUN);
        let errors = numbers(&sandbox, "scaled_error");
        assert!(
            errors.len() == constants.len() && errors.iter().all(|&error| error > 0.999),
            "{query}: {errors:?}"
        );
        assert!(!sandbox.read("out/README.md").contains("ithin an error"), "{query}");
    }
}

const GAPS: &str = "
scenes: {a: {shape: box, triangles: 12}, poses: {gaps: [0.1, -0.1], count: 2}}
plugins: {never: sh constant.sh intersect 1 0, always: sh constant.sh intersect 1 1}
backends: [never, always, brute]
measure: {repeats: 1}";

#[test]
fn what_was_not_counted_or_measured_is_empty() {
    let sandbox = scripted(GAPS);
    sandbox.succeed(RUN);
    let trials = sandbox.column("out/summary.csv", "trial");
    let is_empty = |table: &str, column| {
        Vec::from_iter(sandbox.column(table, column).iter().map(String::is_empty))
    };
    assert_eq!(is_empty("out/summary.csv", "memory_bytes"), [true, true, false]);
    for column in ["volume_tests", "triangle_tests"] {
        assert_eq!(is_empty("out/gaps.csv", column), [true, true, true, true, false, false]);
        assert_eq!(is_empty(&format!("out/answers/{}.csv", trials[0]), column), [true; 4]);
        assert_eq!(is_empty(&format!("out/answers/{}.csv", trials[2]), column), [false; 4]);
    }
}

#[test]
fn the_worst_misses_and_false_hits_are_listed_apart() {
    let sandbox = scripted(GAPS);
    sandbox.succeed(RUN);
    assert_eq!(sandbox.column("out/summary.csv", "worst_misses"), ["1 3", "", ""]);
    assert_eq!(sandbox.column("out/summary.csv", "worst_false_hits"), ["", "0 2", ""]);
}

#[test]
fn within_takes_a_margin_that_can_be_swept() {
    let sandbox = Sandbox::new();
    sandbox
        .write("p.csv", "tx,ty,tz,qx,qy,qz,qw\n1,0,0,0,0,0,1\n1.25,0,0,0,0,0,1\n1.5,0,0,0,0,0,1\n");
    let scene = "{a: {shape: box, triangles: 12}, poses: {file: p.csv}, margin: [0, 0.25, 0.49]}";
    sandbox.write(
        "e.yaml",
        &format!("query: within\nscenes: {scene}\nbackends: [wide, rss]\nmeasure: {{repeats: 1}}"),
    );
    sandbox.succeed(&["run", "e.yaml", "--out", "out"]);
    let answers =
        |trial: &String| sandbox.column(&format!("out/answers/{trial}.csv"), "answer").concat();
    let all: Vec<String> = sandbox.column("out/summary.csv", "trial").iter().map(answers).collect();
    assert_eq!(all, ["100", "100", "110", "110", "110", "110"]);
    for margin in ["0.25", "0.3"] {
        sandbox.succeed(&[
            "run",
            "e.yaml",
            "--out",
            margin,
            "--set",
            &format!("scenes.0.margin={margin}"),
        ]);
    }
    assert!(sandbox.nearmiss(&["compare", "0.25", "0.3"]).out.contains("another scene"));
    assert!(
        sandbox.refuse(&["run", "e.yaml", "--set", "scenes.0.margin=-1"]).contains("0 or more")
    );
}
