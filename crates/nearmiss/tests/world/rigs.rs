//! Bones, keyframes and skins, from glTF and generated.

use std::path::Path;

use nearmiss::Params;
use nearmiss::geometry::{Mesh, Pose, Vec3};
use nearmiss_formats::{SceneError, parse_rig};
use nearmiss_geometry::rig::Rig;
use nearmiss_geometry::solid::Shells;
use nearmiss_world::humanoid;

fn skin(rig: &Rig, moment: Option<(usize, f64)>) -> Mesh {
    let mut frames = Vec::new();
    let moment = moment.map(|(clip, time)| (&rig.clips()[clip], time));
    rig.pose(&Pose::IDENTITY, moment, &mut frames);
    rig.skin(&frames, moment).unwrap()
}

/// An arm along x with its elbow at 1, which turns by 90° about z in 2 s. The weights add up to 2.
const ARM: &str = r#"{
  "asset": {"version": "2.0"},
  "nodes": [{"name": "elbow", "translation": [1, 0, 0]}, {"name": "lamp"}, {"mesh": 0, "skin": 0, "translation": [9, 9, 9]},
            {"name": "shoulder", "children": [1, 0]}],
  "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2}}]}],
  "skins": [{"joints": [3, 0], "inverseBindMatrices": 3}],
  "animations": [{"name": "bend", "channels": [{"sampler": 0, "target": {"node": 0, "path": "rotation"}}],
                  "samplers": [{"input": 4, "output": 5, "interpolation": "LINEAR"}]}],
  "accessors": [
    {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
    {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 3, "type": "VEC4"},
    {"bufferView": 0, "byteOffset": 84, "componentType": 5126, "count": 3, "type": "VEC4"},
    {"bufferView": 0, "byteOffset": 132, "componentType": 5126, "count": 2, "type": "MAT4"},
    {"bufferView": 0, "byteOffset": 260, "componentType": 5126, "count": 2, "type": "SCALAR"},
    {"bufferView": 0, "byteOffset": 268, "componentType": 5126, "count": 2, "type": "VEC4"}],
  "bufferViews": [{"buffer": 0, "byteLength": 364}],
  "buffers": [{"uri": "arm.bin", "byteLength": 364}]
}"#;

fn read(text: &str) -> Result<Option<Rig>, SceneError> {
    let bind = |x: f32| [1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1., 0., x, 0., 0., 1.];
    let (vertices, joints) = ([0., 0., 0., 2., 0., 0., 1., 1., 0.], [0., 1., 0., 0.].repeat(3));
    let (weights, keys) = (
        [2., 0., 0., 0., 0., 2., 0., 0., 1., 1., 0., 0.],
        [0., 2., 0., 0., 0., 1., 0., 0., -1., -1.],
    );
    let numbers =
        [&vertices[..], &joints, &weights, &bind(0.0), &bind(-1.0), &keys, &[0.0; 16]].concat();
    let bytes: Vec<u8> = numbers.into_iter().flat_map(f32::to_le_bytes).collect();
    parse_rig(Path::new("arm.gltf"), text.as_bytes(), &mut |_| Ok(bytes.clone()))
}

#[test]
fn a_gltf_arm_bends_the_short_way_at_a_constant_rate() {
    let rig = read(ARM).unwrap().unwrap();
    let bones: Vec<_> = rig.bones().iter().map(|bone| (bone.name.as_str(), bone.parent)).collect();
    assert_eq!(bones, [("shoulder", None), ("elbow", Some(0))]);
    assert_eq!(skin(&rig, None).vertices(), rig.mesh().vertices());
    for time in [0.5, 2.5] {
        let (sine, cosine) = 22.5_f64.to_radians().sin_cos();
        let expected = [
            Vec3::zeros(),
            Vec3::new(1.0 + cosine, sine, 0.0),
            Vec3::new(1.0 - sine / 2.0, (1.0 + cosine) / 2.0, 0.0),
        ];
        assert!(
            skin(&rig, Some((0, time)))
                .vertices()
                .iter()
                .zip(expected)
                .all(|(a, b)| (a - b).norm() < 1e-12)
        );
    }
    let stepped = read(&ARM.replace("LINEAR", "STEP")).unwrap().unwrap();
    assert_eq!(skin(&stepped, Some((0, 1.9))).vertices(), rig.mesh().vertices());
}

#[test]
fn a_cubic_spline_follows_its_tangents() {
    use nearmiss_geometry::rig::{
        Affine, Bone, Channel, Clip, Interpolation, Joint, Placement, Target,
    };
    // x = t³ from 0 to 2, whose slope ends at 12.
    let values = [9.0, 0.0, 0.0, 12.0, 8.0, 9.0].map(|x| [x, 0.0, 0.0, 0.0]);
    let channel =
        Channel::new(0, Target::Translation, Interpolation::Cubic, vec![0.0, 2.0], values.into())
            .unwrap();
    let bone = Bone {
        name: "only".into(),
        parent: None,
        base: Affine::IDENTITY,
        rest: Placement::at(Vec3::zeros()),
    };
    let (joint, point) = (
        Joint { bone: 0, inverse_bind: Affine::IDENTITY },
        Mesh::from_triangles(&[[Vec3::zeros(); 3]]).unwrap(),
    );
    let rig = Rig::new(
        vec![bone],
        vec![joint],
        point,
        vec![vec![(0, 1.0)]; 3],
        vec![Clip::new("cube".into(), vec![channel])],
    );
    assert!((skin(&rig.unwrap(), Some((0, 1.5))).vertices()[0].x - 3.375).abs() < 1e-12);
}

#[test]
fn a_faulty_rig_is_refused_with_its_place() {
    for (old, new, fault) in [
        ("[3, 0]", "[3]", "names joint 1, and the skin has 1"),
        ("[3, 0]", "[3, 7]", "`skins[0]`: there is no `nodes[7]`"),
        ("[3, 0]", "[3, 0, 1]", "fewer `inverseBindMatrices`"),
        (r#""skin": 0"#, r#""skin": 4"#, "there is no `skins[4]`"),
        ("LINEAR", "CUBICSPLINE", "`animations[0].channels[0]`: it has 2 values for 2 times"),
        (
            r#""byteOffset": 84"#,
            r#""byteOffset": 300"#,
            "vertex 0 (counting from 0) has no positive weights",
        ),
        (r#""sampler": 0"#, r#""sampler": 1"#, "there is no `samplers[1]`"),
    ] {
        let message = read(&ARM.replace(old, new)).unwrap_err().to_string();
        assert!(message.starts_with("arm.gltf") && message.contains(fault), "{message}");
    }
}

#[test]
fn the_humanoid_is_closed_strikes_from_above_and_kicks_low() {
    let rig = Params::defaults(humanoid).0().unwrap();
    let rest = skin(&rig, None);
    assert!(
        Shells::of(&rest).unwrap().mesh == rest && (0.05..0.1).contains(&rest.signed_volume()),
        "{}",
        rest.signed_volume()
    );
    assert!(rig.bones().len() == 15 && (1900..=2100).contains(&rest.triangle_count()));
    assert!(skin(&rig, Some((0, 0.4))).bounds().max.y > 1.9);
    let kick = skin(&rig, Some((1, 0.6)));
    let toe = kick.vertices().iter().max_by(|a, b| a.z.total_cmp(&b.z)).unwrap();
    assert!(toe.z > 0.75 && toe.y < 0.6, "{toe}");
}
