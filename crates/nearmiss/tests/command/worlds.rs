//! Worlds, from the experiment to the report.

use serde_json::json;

use crate::sandbox::Sandbox;

const DROP: &str = "
scenes:
  - kind: world
    steps: 300
    restitution: 1
    friction: 0
    objects:
      floor: {primitive: rectangle, length: 9, width: 0.5, at: [0, -0.25], fixed: true}
      ball: {primitive: circle, radius: 0.25, at: [-2, 1.5]}
backends: world
measure: {repeats: 1}
";

fn run(yaml: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("e.yaml", yaml);
    sandbox.succeed(&["run", "e.yaml", "--out", "out"]);
    sandbox
}

fn numbers(sandbox: &Sandbox, column: &str) -> Vec<f64> {
    sandbox
        .column("out/summary.csv", column)
        .iter()
        .map(|cell| cell.parse().unwrap_or(f64::NAN))
        .collect()
}

fn steps(sandbox: &Sandbox, trial: usize, column: &str) -> Vec<String> {
    sandbox.column(
        &format!("out/answers/{}.csv", sandbox.column("out/summary.csv", "trial")[trial]),
        column,
    )
}

#[test]
fn a_ball_bounces_for_ever_or_without_a_response_sinks() {
    let sandbox =
        run(&DROP.replace("backends: world", "backends: {world: {response: [approaching, none]}}"));
    // It falls by 1.25 in 0.505 s, which is step 61, and is back every 1.01 s.
    let begun: Vec<usize> = steps(&sandbox, 0, "begun")
        .iter()
        .enumerate()
        .filter(|it| it.1 == "(0 1)")
        .map(|it| it.0)
        .collect();
    assert_eq!(begun, [61, 183]);
    assert!(numbers(&sandbox, "energy_drift").iter().all(|drift| drift.abs() < 1e-9));
    assert_eq!(
        [numbers(&sandbox, "tunnelled"), numbers(&sandbox, "missed_events")],
        [[0.0, 1.0]; 2]
    );
    assert!(matches!(numbers(&sandbox, "max_penetration")[..], [0.0..0.1, 0.9..1.01]));
    assert!(matches!(numbers(&sandbox, "diverged_s")[..], [never, 0.5..0.53] if never.is_nan()));
    assert_eq!(sandbox.column("out/summary.csv", "guarantee"), ["exact", "approximate"]);
    sandbox.succeed(&["report", "out"]);
    assert!(
        ["class=\"player\"", "Divergence from the exact run", "Consequences"]
            .iter()
            .all(|it| sandbox.read("out/index.html").contains(it))
    );
}

#[test]
fn a_block_stays_on_a_slope_only_if_friction_exceeds_its_tangent() {
    let slope = "
scenes:
  - kind: world
    steps: 120
    restitution: 0
    friction: [0.2, 0.5]
    objects:
      slope: {SLOPE, fixed: true}
      block: {BLOCK}
backends: world
measure: {repeats: 1}";
    for (slope_is, block_is) in [
        (
            "primitive: rectangle, length: 20, turn: 20",
            "primitive: rectangle, turn: 20, at: [-0.3417, 0.9388]",
        ),
        (
            "primitive: box, length: 20, height: 4, turn: [0, 0, 20]",
            "primitive: box, turn: [0, 0, 20], at: [-0.3417, 0.9388, 0]",
        ),
        (
            "shape: box, triangles: 12, scale: {x: 20, z: 4}, turn: [0, 0, 20]",
            "shape: box, triangles: 12, turn: [0, 0, 20], at: [-0.3417, 0.9388, 0]",
        ),
    ] {
        let sandbox = run(&slope.replace("SLOPE", slope_is).replace("BLOCK", block_is));
        let lost = |trial| {
            let energy = steps(&sandbox, trial, "energy");
            energy[0].parse::<f64>().unwrap() - energy[119].parse::<f64>().unwrap()
        };
        // Sliding, it loses μ·m·g·cos θ over the distance ½·g·(sin θ − μ·cos θ)·t².
        assert!(
            (lost(0) / 1.37 - 1.0).abs() < 0.03 && lost(1).abs() < 0.02,
            "{block_is}: {} {}",
            lost(0),
            lost(1)
        );
        assert_eq!(numbers(&sandbox, "true_events"), [1.0; 2]);
    }
}

#[test]
fn one_seed_gives_one_trajectory_on_every_exact_backend() {
    let yaml = "
scenes:
  - kind: world
    steps: 150
    objects:
      floor: {shape: box, triangles: 12, scale: {x: 6, y: 0.5, z: 6}, fixed: true}
      gears: {shape: gear, triangles: 200, at: [0, 1, 0], count: 4, layers: 2, spacing: 1.05, tumble: 90, speed: 1}
backends: [world: {narrow: [wide, kd], broad: [hash, aabb]}, world: {perturb: 1.0e-9}]
measure: {repeats: 1, threads: [1, 2]}";
    let [first, again, other] =
        ["seed: 1", "seed: 1", "seed: 2"].map(|seed| run(&format!("{seed}{yaml}")));
    let path = |sandbox, trial| steps(sandbox, trial, "trajectory");
    assert!(
        (1..8).all(|trial| path(&first, trial) == path(&first, 0))
            && numbers(&first, "true_events")[0] > 5.0
    );
    assert!([0, 8].iter().all(|&trial| path(&first, trial) == path(&again, trial)));
    assert!(path(&first, 8) != path(&first, 0) && path(&other, 0) != path(&first, 0));
}

#[test]
fn fitted_proxies_invent_blows_and_one_on_a_foot_misses_them() {
    let sandbox = run("
scenes:
  - kind: world
    steps: 60
    dt: 0.02
    modes: {default: ignore, sword: {rival: contact}}
    objects:
      knight: {rig: {shape: humanoid, triangles: 600}, clip: strike, count: 16, spacing: 8}
      sword: {primitive: box, length: 0.02, width: 0.04, height: 0.9, on: knight, bone: right-hand, at: [0, -0.08, 0.42]}
      rival:
        {rig: {shape: humanoid, triangles: 600}, at: [0, 0, 1.5], turn: [0, 180, 0], count: 16, spacing: 8, jitter: 0.3,
         proxies: {left-foot: {primitive: sphere, radius: 0.1}}}
backends: {world: {proxy: [none, capsule, sphere, attached]}}
measure: {repeats: 1}");
    let [all, missed, phantom, early] =
        ["true_events", "missed_events", "phantom_events", "early"].map(|it| numbers(&sandbox, it));
    assert!(
        all[0] > 4.0 && [missed[0], phantom[0], early[0]] == [0.0; 3] && missed[3] == all[3],
        "{all:?} {missed:?}"
    );
    assert!(phantom[1] > 2.0 && phantom[2] > 2.0 && phantom[3] == 0.0, "{phantom:?}");
}

/// A cube of side 1 that moves by 2 along x in a second, and then jumps back.
fn write_piston(sandbox: &Sandbox) {
    let corner = |index: u32| [index >> 2, index >> 1 & 1, index & 1].map(|bit| bit as f32 - 0.5);
    let quads =
        [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]];
    let corners = quads.into_iter().flat_map(|[a, b, c, d]| [a, b, c, a, c, d]).flat_map(corner);
    let numbers = corners.chain([0.0, 1.0]).chain([0.0, 0.0, 0.0, 2.0, 0.0, 0.0]);
    std::fs::write(
        sandbox.path("piston.bin"),
        numbers.flat_map(f32::to_le_bytes).collect::<Vec<_>>(),
    )
    .unwrap();
    let accessor = |offset, count, kind| json!({"bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": count, "type": kind});
    let gltf = json!({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"name": "rod", "mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "animations": [{"name": "push", "samplers": [{"input": 1, "output": 2}],
                        "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}],
        "accessors": [accessor(0, 36, "VEC3"), accessor(432, 2, "SCALAR"), accessor(440, 2, "VEC3")],
        "bufferViews": [{"buffer": 0, "byteLength": 464}], "buffers": [{"byteLength": 464, "uri": "piston.bin"}]
    });
    sandbox.write("piston.gltf", &gltf.to_string());
}

#[test]
fn a_rig_and_what_it_holds_strike_at_their_own_speed() {
    for (held, target) in [
        ("", "[1, 0, 0]"),
        ("bat: {primitive: box, on: piston, bone: rod, at: [0, 3, 0]}", "[1, 3, 0]"),
    ] {
        let sandbox = Sandbox::new();
        write_piston(&sandbox);
        let objects = format!(
            "piston: {{rig: {{file: piston.gltf}}, clip: push}}, crate: {{primitive: box, length: \
             0.5, width: 0.5, height: 0.5, at: {target}, density: 8}}, {held}"
        );
        let scene = format!(
            "{{kind: world, steps: 60, gravity: 0, restitution: 1, friction: 0, objects: \
             {{{objects}}}}}"
        );
        sandbox.write(
            "e.yaml",
            &format!(
                "scenes: {scene}\nbackends: {{world: {{proxy: [none, box]}}}}\nmeasure: \
                {{repeats: 1}}"
            ),
        );
        sandbox.succeed(&["run", "e.yaml", "--out", "out"]);
        // A mass of 1 leaves at twice the speed of 2.
        for trial in 0..2 {
            let energy: f64 = steps(&sandbox, trial, "energy")[59].parse().unwrap();
            assert!((energy - 8.0).abs() < 0.01, "{held} {trial}: {energy}");
        }
    }
}

#[test]
fn a_narrow_phase_without_contacts_is_refused_where_an_impulse_is_due() {
    let sandbox = run("
scenes:
  - kind: world
    steps: 40
    objects:
      floor: {shape: box, triangles: 12, scale: {x: 6, z: 6}, fixed: true}
      cube: {shape: box, triangles: 12, at: [0, 1.1, 0]}
backends: {world: {narrow: ldi, response: [approaching, none]}}
measure: {repeats: 1}");
    assert_eq!(sandbox.column("out/summary.csv", "status"), ["unsupported", "ok"]);
    assert!(sandbox.column("out/summary.csv", "message")[0].contains("`response: none`"));
}

#[test]
fn a_faulty_world_gets_its_cure() {
    let ball = "primitive: circle, radius: 0.25, at: [-2, 1.5]";
    for (old, new, cure) in [
        (ball, "primitive: sphere", "cannot share a world with solids"),
        (ball, "primitive: circle, at: [1, 2, 3]", "expected [x, y]"),
        (
            ball,
            "primitive: polygon, corners: [[0, 0], [2, 0], [1, 0.1], [1, 2]]",
            "not strictly convex",
        ),
        (ball, "rig: humanoid, clip: kik", "did you mean `kick`?"),
        (ball, "rig: humanoid, proxies: {hed: {primitive: sphere}}", "did you mean `head`?"),
        (ball, "primitive: circle, on: floor, bone: head", "no rig above is named `floor`"),
        (
            "fixed: true",
            "fixed: true, velocity: [1, 0]",
            "`floor` is fixed, which has no `velocity`",
        ),
        ("friction: 0", "modes: {bal: {floor: quick}}", "did you mean `ball`?"),
        (
            "friction: 0",
            "modes: {ball: {floor: quick}, floor: {ball: exact}}",
            "have another mode already",
        ),
        ("radius: 0.25", "count: 1000000", "for objects times steps"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("e.yaml", &DROP.replace(old, new));
        let message = sandbox.refuse(&["run", "e.yaml"]);
        assert!(message.contains(cure) && message.contains("e.yaml"), "{message}");
    }
}

#[test]
fn a_swept_bullet_bounces_once_and_a_ring_over_a_peg_has_not_tunnelled() {
    let sandbox = run("
scenes:
  - kind: world
    steps: 30
    gravity: 0
    friction: 0
    objects:
      wall: {primitive: box, length: 5, width: 0.3, height: 5, fixed: true}
      bullet: {primitive: sphere, radius: 0.1, at: [0, 1.03, 0], velocity: [0, -120, 0]}
      peg: {primitive: sphere, radius: 0.05, at: [9, 0, 0], fixed: true}
      ring: {shape: torus, triangles: 200, at: [9, 0, 1], velocity: [0, 0, -8]}
backends: {world: {swept: true}}
measure: {repeats: 1}
");
    assert_eq!(numbers(&sandbox, "tunnelled"), [0.0]);
    let mut energies = steps(&sandbox, 0, "energy");
    energies.dedup();
    assert_eq!(energies.len(), 2, "{energies:?}");
}

#[test]
fn a_hit_makes_a_rig_recoil_and_only_a_detected_one() {
    let scene = "
scenes:
  - kind: world
    steps: 90
    dt: 0.01
    gravity: 0
    objects:
      figure: {rig: {shape: humanoid, triangles: 600}, on_hit: recoil, hit_by: ball}
      ball: {primitive: sphere, radius: 0.05, at: [0, 1.3, 0.2], velocity: [0, 0, -0.3]}
      wall: {primitive: box, length: 1, width: 1, height: 0.1, at: [0, 1.6, -0.3], fixed: true}
backends: {world: {response: none, narrow: [wide, {average-case: {k_min: 1000000, longest_edge: 0}}]}}
measure: {repeats: 1}
";
    let sandbox = run(scene);
    let with = |column, cell: &str| {
        let cells = steps(&sandbox, 0, column).into_iter().enumerate();
        Vec::from_iter(cells.filter(|it| it.1.contains(cell)).map(|it| it.0))
    };
    // The ball's touch starts the recoil, which throws the head back against the wall.
    let (hit, wall) = (with("begun", "(0 1)")[0], with("begun", "(0 2)")[0]);
    assert_eq!(with("reactions", "0")[0], hit);
    assert!((hit + 2..hit + 25).contains(&wall), "{hit} {wall}");
    assert_eq!(numbers(&sandbox, "missed_reactions")[0], 0.0);
    assert!(numbers(&sandbox, "missed_reactions")[1] >= 1.0);

    let other = run(&scene.replace("hit_by: ball", "hit_by: wall"));
    assert!(!steps(&other, 0, "begun").concat().contains("(0 2)"));
    sandbox.write("bad.yaml", &scene.replace("hit_by: ball", "hit_by: bal"));
    assert!(sandbox.refuse(&["run", "bad.yaml"]).contains("`ball`"));
}
