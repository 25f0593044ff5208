//! Robots, from their files to a replay.

use crate::sandbox::Sandbox;

const RUN: &[&str] = &["run", "e.yaml", "--out", "out", "--overwrite"];

/// A cube of side 1, from the origin.
const CUBE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nv 0 0 1\nv 1 0 1\nv 0 1 1\nv 1 1 1\n\
    f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\n";

/// A post, and an arm that turns about it, with a ball that slides out as it turns.
const URDF: &str = r#"
<?xml version="1.0"?>
<robot name="crane" xmlns:xacro="http://www.ros.org/wiki/xacro">
  <!-- made by -- a script & left as it was -->
  <link name="post">
    <visual><geometry><mesh filename="package://lost/post.dae"/></geometry></visual>
    <collision><geometry><cylinder radius="0.1" length="1"/></geometry></collision>
  </link>
  <link name="arm">
    <collision><origin xyz="0 -0.05 0"/><geometry><mesh filename="package://crane/meshes/cube.obj" scale="1 0.1 -0.1"/></geometry></collision>
  </link>
  <link name="ball"><collision><geometry><sphere radius="0.1"/></geometry></collision></link>
  <joint name="turn" type="revolute"><parent link="post"/><child link="arm"/><axis xyz="0 0 2"/><limit lower="-2" upper="2"/></joint>
  <joint name="out" type="prismatic">
    <parent link="arm"/><child link="ball"/><origin xyz="1 0 0"/><limit upper="1"/><mimic joint="turn" multiplier="0.5" offset="0.25"/>
  </joint>
  <gazebo><sensor:camera name="$(arg eye)"/></gazebo>
</robot>"#;

fn with(scene: &str, backends: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(
        "e.yaml",
        &format!(
            "query: clearance\nscenes: {{kind: robot, \
        {scene}}}\nbackends: {backends}\nmeasure: {{repeats: 1}}"
        ),
    );
    sandbox.write("crane-main/urdf/crane.urdf", URDF);
    sandbox.write("crane-main/package.xml", "<package><name>crane</name></package>");
    sandbox.write("crane-main/meshes/cube.obj", CUBE);
    sandbox.write("q.csv", "turn\n0\n");
    sandbox
}

fn crane(rest: &str) -> Sandbox {
    with(
        &format!(
            "robot: {{file: crane-main/urdf/crane.urdf}}, configurations: {{file: q.csv}}, {rest}"
        ),
        "[wide, links]",
    )
}

fn cells(sandbox: &Sandbox, name: &str) -> Vec<String> {
    sandbox
        .column(&format!("out/answers/{}.csv", sandbox.column("out/summary.csv", "trial")[0]), name)
}

fn assert_clearances(sandbox: &Sandbox, expected: &[f64]) {
    sandbox.succeed(RUN);
    let found: Vec<f64> =
        cells(sandbox, "answer").iter().map(|cell| cell.parse().unwrap()).collect();
    assert!(
        found.len() == expected.len()
            && found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-9),
        "{found:?}"
    );
}

#[test]
fn a_mimic_joint_follows_and_a_mirrored_mesh_lies_where_it_should() {
    let sandbox = crane(
        "obstacles: [{shape: sphere, radius: 0.5, at: [2, 0, 0], name: globe}, {shape: box, at: \
         [0, 1.2, -0.7]}]",
    );
    sandbox.write("q.csv", "note;Turn (deg)\na;0\nb;90\n");
    assert_clearances(&sandbox, &[0.15, 0.1]);
    assert_eq!(
        [cells(&sandbox, "link"), cells(&sandbox, "other")],
        [["ball", "arm"], ["globe", "box-1"]]
    );
    assert!(sandbox.read("out/manifest.json").contains("as adjacent: post and arm, arm and ball"));
}

#[test]
fn planar_and_floating_joints_have_a_variable_for_each_freedom() {
    for (kind, table) in [
        ("planar", "j/x,j/y,j/theta\n1,2,1.5707963267948966\n"),
        ("floating", "j/x,j/y,j/z,j/roll,j/pitch,j/yaw\n1,2,0,0.3,0,1.5707963267948966\n"),
    ] {
        let sandbox = crane("obstacles: {shape: sphere, radius: 0.5, at: [1, 5, 0]}");
        let link = r#"<link name="b"><collision><origin xyz="1 0 0"/><geometry><sphere radius="0.5"/></geometry></collision></link>"#;
        let joint = format!(
            r#"<joint name="j" type="{kind}"><parent link="a"/><child link="b"/><axis xyz="0 0 1"/></joint>"#
        );
        sandbox.write(
            "crane-main/urdf/crane.urdf",
            &format!(r#"<robot name="r"><link name="a"/>{link}{joint}</robot>"#),
        );
        sandbox.write("q.csv", table);
        assert_clearances(&sandbox, &[1.0]);
    }
}

#[test]
fn a_planning_scene_reads_alike_in_both_forms() {
    let short = "world: {collision_objects: [{id: wall, primitives: [{type: box, dimensions: [1, \
        4, 4]}], primitive_poses: [{position: [2.5, 0, 0], orientation: [0, 0, 0, 1]}]}]}";
    let long = "world:\n  collision_objects:\n  - id: wall\n    header: {frame_id: /map}\n    \
        pose: {position: {x: 2, y: 0, z: 0}, orientation: {x: 0, y: 0, z: 0, w: 0}}\n    meshes: \
        [{vertices: [{x: 0, y: -1, z: -1}, {x: 0, y: 1, z: -1}, {x: 0, y: 0, z: 1}], triangles: \
        [{vertex_indices: [0, 1, 2]}]}]\n---\n";
    let held = "\nrobot_state: {attached_collision_objects: [{link_name: ball, touch_links: [arm], \
        object: {id: rod, primitives: [{type: 3, dimensions: [1, 0.2]}], primitive_poses: \
        [{position: [0.3, 0, 0]}]}}]}";
    let allowed = "\nallowed_collision_matrix: {entry_names: [wall, ball], entry_values: \
        [{enabled: [false, true]}, [true, false]]}";
    for (scene, clearance) in [
        (short.into(), 0.65),
        (long.into(), 0.65),
        (format!("{short}{held}"), 0.25),
        (format!("{short}{allowed}"), 1.0),
    ] {
        let sandbox = crane("obstacles: {file: scene.yaml}");
        sandbox.write("scene.yaml", &scene);
        assert_clearances(&sandbox, &[clearance]);
    }
}

#[test]
fn a_planning_scene_that_would_be_misread_is_refused() {
    let ball = "id: o, primitives: [{type: sphere, dimensions: [1]}]";
    for (world, message) in [
        (format!("collision_object: [{{{ball}}}]"), "did you mean `collision_objects`?"),
        (
            format!("collision_objects: [{{{ball}, primitive_pose: []}}]"),
            "did you mean `primitive_poses`?",
        ),
        (
            format!("collision_objects: [{{{ball}, header: {{frame_id: camera}}}}]"),
            "the frame `camera` is no link",
        ),
        (
            format!("collision_objects: [{{{ball}}}, {{id: o, operation: 1}}]"),
            "this changes an earlier object",
        ),
    ] {
        let sandbox = crane("obstacles: {file: scene.yaml}");
        sandbox.write("scene.yaml", &format!("world: {{{world}}}"));
        let refusal = sandbox.refuse(RUN);
        assert!(refusal.contains("scene.yaml, line 1") && refusal.contains(message), "{refusal}");
    }
}

#[test]
fn a_cloud_may_be_a_table_or_a_file_without_faces() {
    for (name, text) in [("p.csv", "x,y,z\n2,0,0\n9,9,9\n"), ("p.obj", "v 2 0 0\nv 9 9 9\n")] {
        let sandbox = crane(&format!("obstacles: {{points: {name}, radius: 0.05}}"));
        sandbox.write(name, text);
        assert_clearances(&sandbox, &[0.6]);
    }
}

#[test]
fn each_problem_of_a_data_set_has_its_own_obstacles() {
    let sandbox = with(
        r#"robot: {file: crane-main/urdf/crane.urdf}, problems: {files: "set/request*.yaml"}"#,
        "[wide, links]",
    );
    for (number, x) in [(1, 2.0), (2, 1.75)] {
        let request = "start_state: {joint_state: {name: [out, turn], position: [7, 0]}}\n\
            goal_constraints: [{joint_constraints: [{joint_name: turn, position: 2}]}]";
        sandbox.write(&format!("set/request{number}.yaml"), request);
        let ball = format!(
            "primitives: [{{type: sphere, dimensions: [0.2]}}], pose: {{position: [{x}, 0, 0]}}"
        );
        sandbox.write(
            &format!("set/scene{number}.yaml"),
            &format!("world: {{collision_objects: [{{id: o, {ball}}}]}}"),
        );
    }
    assert_clearances(&sandbox, &[0.45, 1.7, 0.2, 1.45]);
    assert_eq!(cells(&sandbox, "end"), ["start", "goal", "start", "goal"]);
}

#[test]
fn gaps_are_clearances_and_paths_take_even_steps() {
    let scene = |samples| {
        format!(
            "robot: {{shape: arm, triangles: 100}}, obstacles: {{layout: shelf}}, configurations: \
             {samples}"
        )
    };
    let sandbox = with(&scene("{gaps: [0.002, 0.001, -0.001], count: 3}"), "wide");
    sandbox.succeed(RUN);
    let found: Vec<f64> =
        cells(&sandbox, "truth").iter().map(|cell| cell.parse().unwrap()).collect();
    assert!(
        (0..3).all(|it| (found[it] / found[it + 3] - 2.0).abs() < 1e-3 && found[it + 6] == 0.0),
        "{found:?}"
    );
    let sandbox = crane("obstacles: {shape: sphere, radius: 0, at: [0, 0, 0.75]}");
    sandbox.write("q.csv", "turn\n0\n1\n0.5\n");
    sandbox.succeed(&[RUN, &["--set", "scenes.0.configurations.path={step: 0.25}"]].concat());
    assert_eq!(cells(&sandbox, "truth"), ["0.25"; 7]);
}

#[test]
fn a_simplified_urdf_is_scored_against_the_true_one_and_replayed() {
    let sandbox =
        crane("obstacles: {shape: box, size: [0.2, 0.2, 0.2], at: [0.5, 0.14, 0], name: <crate>}");
    let thin = URDF.replace(
        r#"<mesh filename="package://crane/meshes/cube.obj" scale="1 0.1 -0.1"/>"#,
        r#"<sphere radius="0.01"/>"#,
    );
    sandbox.write("thin.urdf", &thin);
    let settings = [
        "--set",
        "scenes.0.robot.simplified=thin.urdf",
        "--set",
        "query=collides",
        "--set",
        "backends=[{proxies: {shape: file}}]",
    ];
    sandbox.succeed(&[RUN, &settings].concat());
    assert_eq!(sandbox.column("out/summary.csv", "missed_parts"), ["arm with <crate> (1)"]);
    assert!(sandbox.read("out/index.html").contains("arm with &lt;crate&gt; (1)"));
    let trial = sandbox.column("out/summary.csv", "trial").remove(0);
    let told = sandbox.nearmiss(&["replay", "out", &trial, "0", "--out", "small"]);
    assert!(told.out.contains("gives 0 instead of 1"), "{}{}", told.out, told.err);
    sandbox.succeed(&["run", "small/experiment.yaml", "--out", "again"]);
    assert_eq!(sandbox.column("again/summary.csv", "false_negatives"), ["1"]);
}

#[test]
fn a_bad_robot_gets_its_place_and_a_cure() {
    for (from, to, message) in [
        (
            "<gazebo>",
            r#"<xacro:include filename="a"/><gazebo>"#,
            "line 17: this is a xacro file; expand it",
        ),
        (r#"radius="0.1" length"#, r#"radius="${r}" length"#, "line 7: this is a xacro file"),
        (
            "crane/meshes/cube",
            "tower/meshes/cube",
            "line 10: the collision mesh `package://tower/meshes/cube.obj` cannot be read: no \
             package `tower`",
        ),
        (r#"<parent link="post"/>"#, r#"<parent link="ball"/>"#, "the joints make a cycle through"),
        (
            r#"<child link="ball"/>"#,
            r#"<child link="arm"/>"#,
            "line 14: `arm` is the child of two joints",
        ),
        (r#"joint="turn""#, r#"joint="out""#, "line 14: this joint mimics itself"),
        (
            r#"xyz="0 0 2""#,
            r#"xyz="0 0 1,5""#,
            "line 13: `xyz` of <axis> is `0 0 1,5`; write 3 numbers",
        ),
        (r#"<limit lower="-2" upper="2"/>"#, "", "line 13: this joint has no <limit>"),
        ("</robot>", "", "line 3: <robot> is never closed"),
    ] {
        let sandbox = crane("margin: 0");
        sandbox.write("crane-main/urdf/crane.urdf", &URDF.replace(from, to));
        let refusal = sandbox.refuse(RUN);
        assert!(refusal.contains("crane.urdf, line") && refusal.contains(message), "{refusal}");
    }
    for (table, message) in [
        ("out\n0\n", "q.csv, line 1: the header lacks `turn`"),
        ("turn\n90\n", "line 2: `turn` is 90, far beyond"),
    ] {
        let sandbox = crane("margin: 0");
        sandbox.write("q.csv", table);
        let refusal = sandbox.refuse(RUN);
        assert!(refusal.contains(message), "{refusal}");
    }
}

#[test]
fn inspect_lists_the_variables_and_the_links() {
    let text = crane("margin: 0").succeed(&["inspect", "crane-main/urdf/crane.urdf"]);
    assert!(
        text.contains("3 links, 1 variables")
            && text.contains("ball: slides by 0.5 x turn + 0.25; sphere"),
        "{text}"
    );
}

#[test]
#[ignore = "needs FCL's plug-in"]
fn a_plugin_can_be_the_narrow_phase() {
    let scene = "robot: {shape: arm, triangles: 100}, obstacles: {layout: shelf}, \
        configurations: {gaps: [0.001, -0.001], count: 10}, edges: {length: 1, count: 10}";
    let sandbox = with(
        scene,
        "[{links: {narrow: fcl}}, {stepped: {backend: {links: {narrow: fcl}}}}, stepped]",
    );
    sandbox.succeed(&[RUN, &["--set", "query=[collides, clearance, path-collides]"]].concat());
    let rows =
        sandbox.column("out/summary.csv", "wrong_samples").into_iter().filter(|it| !it.is_empty());
    let wrong = Vec::from_iter(rows);
    assert!(wrong.len() == 4 && wrong[..2] == ["0", "0"] && wrong[2] == wrong[3], "{wrong:?}");
}
