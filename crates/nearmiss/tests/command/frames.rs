use crate::sandbox::Sandbox;

#[test]
fn frames_are_timed_in_two_parts_and_scored_as_sets() {
    let sandbox = Sandbox::new();
    let yaml = "
query: [pairs, self-pairs, broad-phase]
scenes:
  - {name: rigid, a: {shape: torus, triangles: 200}, poses: {gaps: [-0.1], count: 3}}
  - {name: draped, a: {shape: sphere, triangles: 200}, b: {shape: cloth, triangles: 500, frames: 4}}
  - {name: sheet, kind: deforming, shape: sheet, triangles: 500, frames: 4}
  - {name: heap, kind: crowd, bodies: 300, motion: fall, density: 0.2, frames: 4}
backends: [aabb, hash]
measure: {repeats: 2, threads: 2}";
    sandbox.write("e.yaml", yaml);
    sandbox.succeed(&["run", "e.yaml", "--out", "out"]);
    let column = |name| sandbox.column("out/summary.csv", name);
    assert_eq!(column("wrong_samples"), ["0"; 8]);
    assert_eq!(column("bodies")[5..], ["", "300", "300"]);
    let timed = column("update_us")
        .iter()
        .map(|time| time.parse::<f64>().is_ok_and(|time| time > 0.0))
        .collect::<Vec<_>>();
    assert_eq!(timed, [false, false, true, true, true, true, true, true]);
    let pairs = sandbox.column("out/frames.csv", "true_pairs");
    assert_eq!(pairs.len(), 6 * 4);
    assert!(
        pairs
            .chunks(4)
            .all(|frames| frames[3].parse::<u32>().unwrap() > frames[0].parse().unwrap()),
        "{pairs:?}"
    );
    sandbox.succeed(&["report", "out"]);
}
