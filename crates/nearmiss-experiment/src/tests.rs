//! The scenes that YAML makes. Messages and plans are tested through the command.

use std::fs;

use nearmiss_core::problem::{Files, MadeScene, Making};
use nearmiss_core::{PairScene, Registry, Scene};
use nearmiss_geometry::{Pose, Vec3};
use nearmiss_results::InputRecord;

use crate::{document, key_sets, kind, scenes};

struct Loaded {
    made: MadeScene,
    resolved: serde_json::Value,
    inputs: Vec<InputRecord>,
}

/// Loads one scene from a folder that also holds `f1.obj`, `f2.obj` and `f10.obj`, each at the
/// height of its number.
fn load(yaml: &str) -> Loaded {
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join("take [2]");
    fs::create_dir(&folder).unwrap();
    let write = |name: &str, text: &str| fs::write(folder.join(name), text).unwrap();
    for (name, z) in [("f1", 1), ("f2", 2), ("f10", 10), (".f3", 3), ("[f]1", 7)] {
        write(&format!("{name}.obj"), &format!("v 0 0 {z}\nv 3 0 {z}\nv 0 4 {z}\nf 1 2 3\n"));
    }
    write("one.csv", "tx,ty,tz,qx,qy,qz,qw,take\n5,0,0,0,0,0,1,x\n");
    write("scene.yaml", &yaml.replace("FOLDER", folder.to_str().unwrap()));
    let node = document::load_file(&folder.join("scene.yaml"), &mut Vec::new()).unwrap();
    let (mut files, mut registry) = (Files::default(), Registry::default());
    nearmiss_core::problems::register(&mut registry);
    let spec = scenes::read_all(
        &scenes::groups(&node, &registry, 1, &Default::default()).unwrap(),
        &[],
        &mut files,
    )
    .unwrap()
    .remove(0);
    let made =
        spec.recipe.make(Making { seed: 1, group: "", most: usize::MAX, done: &|| () }).unwrap();
    assert_eq!((spec.recipe.samples(), spec.kind), (made.scene.samples(), made.scene.kind()));
    Loaded {
        made,
        resolved: key_sets::with_paths_resolved(&node, &kind::all_keys(&registry)),
        inputs: files.into_records(),
    }
}

fn heights(frames: &str) -> Vec<f64> {
    let Scene::Deforming(animation) =
        load(&format!("{{kind: deforming, frames: {frames}}}")).made.scene
    else {
        panic!()
    };
    (0..animation.frames()).map(|frame| animation.frame(frame).bounds().min.z).collect()
}

fn pair(made: &MadeScene) -> &PairScene {
    let Scene::Pair(pair) = &made.scene else { panic!() };
    pair
}

#[test]
fn a_pattern_gives_its_files_in_natural_order_and_a_list_keeps_its_own() {
    assert_eq!(heights("'f*.obj'"), [1.0, 2.0, 10.0]);
    assert_eq!(heights("[f10.obj, 'f?.obj', f1.obj]"), [10.0, 1.0, 2.0, 1.0]);
    assert_eq!(heights("'../take*/f[12].obj'"), [1.0, 2.0]);
}

#[test]
fn a_name_that_exists_is_no_pattern() {
    assert_eq!(heights("'[f]1.obj'"), [7.0]);
    assert_eq!(heights("'[f]2.obj'"), [2.0]);
    assert_eq!(heights("'FOLDER/f?.obj'"), [1.0, 2.0]);
}

#[test]
fn hidden_files_are_no_frames() {
    assert_eq!(heights("'*.obj'"), [7.0, 1.0, 2.0, 10.0]);
}

#[test]
fn every_frame_is_resolved_and_hashed() {
    let Loaded { made, resolved, inputs } = load("{kind: deforming, frames: 'f*.obj'}");
    assert_eq!(
        resolved["frames"],
        inputs.iter().map(|input| input.path.clone()).collect::<serde_json::Value>()
    );
    assert!(
        inputs.len() == 3
            && inputs[2].path.ends_with("f10.obj")
            && inputs[2].blake3 != inputs[0].blake3
    );
    assert_eq!(made.description, "f1.obj to f10.obj (1 triangles) against itself; 3 frames");
    assert_eq!(load("{kind: deforming, shape: rod, frames: 2}").resolved["frames"], 2);
}

#[test]
fn all_frames_are_resized_as_the_first_is() {
    assert_eq!(heights("'f*.obj', normalise: true, scale: 5"), [0.0, 1.0, 9.0]);
}

#[test]
fn each_kind_reports_its_size() {
    let sheet = load("{kind: deforming, shape: sheet, triangles: 101, frames: 3}").made;
    assert_eq!((sheet.triangles, sheet.density), ([101, 0], None));
    let crowd = load("{kind: crowd, bodies: 50, motion: fall, density: 0.2}").made;
    assert_eq!((crowd.triangles, crowd.density), ([0, 0], Some(0.2)));
    assert_eq!(
        crowd.description,
        "50 equal cubes at density 0.2; 20 frames of falling into a pile"
    );
}

#[test]
fn a_deforming_pair_needs_no_poses() {
    let made = load("{a: {shape: box, triangles: 12}, b: {frames: 'f*.obj'}}").made;
    assert_eq!(*pair(&made).poses, [Pose::IDENTITY; 3]);
    assert_eq!(pair(&made).meshes_at(2).map(|mesh| mesh.bounds().max.z), [0.5, 10.0]);
    assert!(pair(&made).sequence && made.triangles == [12, 1]);
}

#[test]
fn a_deforming_pair_has_a_pose_for_each_frame() {
    let posed = |poses: &str| {
        load(&format!(
            "{{a: {{shape: sheet, frames: 3}}, b: {{frames: 'f*.obj'}}, poses: {poses}}}"
        ))
        .made
    };
    for poses in ["{uniform: auto}", "{path: {step: 0.1}, count: 3}"] {
        let made = posed(poses);
        assert_ne!(pair(&made).poses[1], pair(&made).poses[2]);
    }
    let held = posed("{file: one.csv}");
    assert_eq!(*pair(&held).poses[2].translation(), Vec3::x() * 5.0);
    assert_eq!(held.labels[0].values, ["x"; 3]);
}
