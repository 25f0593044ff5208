//! What glTF does to a vertex beyond its node's transform: morph targets, skins and their
//! animation.
#![allow(clippy::unwrap_used)]

use std::path::Path;

use nearmiss_formats::{parse_mesh, parse_rig};
use nearmiss_geometry::{Mesh, Pose, Vec3};
use serde_json::{Value, json};

/// A tetrahedron of volume 1/6. Its first target lifts the apex by 2, and its second, which is
/// sparse, moves it 4 along x.
struct Model {
    json: Value,
    bytes: Vec<u8>,
}

impl Model {
    fn new(nodes: Value) -> Self {
        let json = json!({"asset": {"version": "2.0"}, "nodes": nodes, "accessors": [], "bufferViews": []});
        let mut model = Self { json, bytes: Vec::new() };
        let corners = [[0., 0., 0.], [1., 0., 0.], [0., 1., 0.], [0., 0., 1.]];
        let positions = model.floats("VEC3", &[corners.as_flattened(), &[0.0; 48]].concat());
        let indices = model.add(
            5121,
            "SCALAR",
            21,
            &[0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0],
        );
        let lift = model.floats("VEC3", &[&[0.0; 11][..], &[2.0], &[0.0; 48]].concat());
        let (apex, shift) =
            (model.add(5121, "SCALAR", 1, &[3]), model.floats("VEC3", &[4., 0., 0.]));
        model.json["accessors"][shift] = json!({"componentType": 5126, "type": "VEC3", "count": 20, "sparse":
            {"count": 1, "indices": {"bufferView": apex, "componentType": 5121}, "values": {"bufferView": shift}}});
        model.json["meshes"] = json!([{"primitives": [
            {"attributes": {"POSITION": positions}, "indices": indices, "targets": [{"POSITION": lift}, {"POSITION": shift}]}]}]);
        model
    }

    /// Gives the index of the new accessor, and of its view.
    fn add(&mut self, component: u32, kind: &str, count: usize, bytes: &[u8]) -> usize {
        let index = self.json["accessors"].as_array().unwrap().len();
        let view = json!({"buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len()});
        let accessor =
            json!({"bufferView": index, "componentType": component, "type": kind, "count": count});
        self.json["bufferViews"].as_array_mut().unwrap().push(view);
        self.json["accessors"].as_array_mut().unwrap().push(accessor);
        self.bytes.extend(bytes);
        self.json["buffers"] = json!([{"uri": "m.bin", "byteLength": self.bytes.len()}]);
        index
    }

    fn floats(&mut self, kind: &str, numbers: &[f32]) -> usize {
        let width = [("SCALAR", 1), ("VEC3", 3), ("VEC4", 4), ("MAT4", 16)]
            .iter()
            .find(|it| it.0 == kind)
            .unwrap()
            .1;
        self.add(
            5126,
            kind,
            numbers.len() / width,
            &numbers.iter().flat_map(|x| x.to_le_bytes()).collect::<Vec<_>>(),
        )
    }

    /// Adds a channel with keyframes at 0 and at `end`.
    fn animate(&mut self, target: Value, interpolation: &str, end: f32, output: usize) {
        let sampler = json!({"input": self.floats("SCALAR", &[0.0, end]), "output": output, "interpolation": interpolation});
        if self.json["animations"].is_null() {
            self.json["animations"] = json!([{"channels": [], "samplers": []}]);
        }
        let samplers = self.json["animations"][0]["samplers"].as_array_mut().unwrap();
        samplers.push(sampler);
        let channel = json!({"sampler": samplers.len() - 1, "target": target});
        self.json["animations"][0]["channels"].as_array_mut().unwrap().push(channel);
    }

    /// Binds every vertex to node 1, with weights in normalized bytes.
    fn skin(&mut self, scale: f32) {
        let (joints, weights) = (
            self.add(5121, "VEC4", 20, &[0; 80]),
            self.add(5121, "VEC4", 20, &[255, 0, 0, 0].repeat(20)),
        );
        self.json["accessors"][weights]["normalized"] = true.into();
        let bind = self.floats(
            "MAT4",
            &[scale, 0., 0., 0., 0., scale, 0., 0., 0., 0., scale, 0., 0., 0., 0., 1.],
        );
        self.json["skins"] = json!([{"joints": [1], "inverseBindMatrices": bind}]);
        let attributes = &mut self.json["meshes"][0]["primitives"][0]["attributes"];
        (attributes["JOINTS_0"], attributes["WEIGHTS_0"]) = (joints.into(), weights.into());
    }

    fn mesh(&self) -> Mesh {
        parse_mesh(Path::new("m.gltf"), self.json.to_string().as_bytes(), &mut |_| {
            Ok(self.bytes.clone())
        })
        .unwrap()
    }

    fn at(&self, time: Option<f64>) -> Mesh {
        let rig = parse_rig(Path::new("m.gltf"), self.json.to_string().as_bytes(), &mut |_| {
            Ok(self.bytes.clone())
        });
        let (rig, mut frames) = (rig.unwrap().unwrap(), Vec::new());
        let moment = time.map(|time| (&rig.clips()[0], time));
        rig.pose(&Pose::IDENTITY, moment, &mut frames);
        rig.skin(&frames, moment).unwrap()
    }
}

#[test]
fn a_node_has_its_own_morph_weights_or_else_those_of_its_mesh() {
    let mut model =
        Model::new(json!([{"mesh": 0, "scale": [1, 1, 2]}, {"mesh": 0, "weights": [0, -0.25]}]));
    assert_eq!(model.mesh().vertices()[3], Vec3::new(0.0, 0.0, 2.0));
    model.json["meshes"][0]["weights"] = json!([0.5, 1]);
    assert_eq!(
        [3, 23].map(|apex| model.mesh().vertices()[apex]),
        [Vec3::new(4.0, 0.0, 4.0), Vec3::new(-1.0, 0.0, 1.0)]
    );
}

#[test]
fn morph_weights_are_animated_under_every_interpolation() {
    let pointer = json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": "/nodes/0/weights"}}});
    // The spline's weights are t³ / 8 and a constant 1.
    for (interpolation, weights, apex) in [
        ("STEP", &[0., 1., 1., 0.][..], [4.0, 0.0, 1.0]),
        ("LINEAR", &[0., 1., 1., 0.], [2.0, 0.0, 2.0]),
        ("CUBICSPLINE", &[9., 9., 0., 1., 0., 0., 1.5, 0., 1., 1., 9., 9.], [4.0, 0.0, 1.25]),
    ] {
        for target in [json!({"node": 0, "path": "weights"}), pointer.clone()] {
            let mut model = Model::new(json!([{"mesh": 0, "weights": [0.25, 0]}, {"mesh": 0}]));
            let output = model.floats("SCALAR", weights);
            model.animate(target, interpolation, 2.0, output);
            assert_eq!(model.at(None), model.mesh());
            assert_eq!(
                [3, 23].map(|vertex| model.at(Some(1.0)).vertices()[vertex]),
                [apex.into(), Vec3::z()]
            );
        }
    }
}

#[test]
fn a_vertex_is_morphed_before_it_is_skinned_and_ignores_its_node() {
    let mut model = Model::new(
        json!([{"mesh": 0, "skin": 0, "translation": [9, 9, 9]}, {"rotation": [0, 1, 0, 0]}]),
    );
    model.skin(2.0);
    let output = model.add(5121, "SCALAR", 4, &[255, 0, 255, 0]);
    model.json["accessors"][output]["normalized"] = true.into();
    model.animate(json!({"node": 0, "path": "weights"}), "LINEAR", 2.0, output);
    assert_eq!(model.at(Some(1.0)).vertices()[3], Vec3::new(0.0, 0.0, -6.0));
}

#[test]
fn a_quantized_mesh_gets_its_scale_from_its_skin() {
    let mut model = Model::new(json!([{"mesh": 0, "skin": 0}, {}]));
    model.skin(1.0 / 64.0);
    let positions = model.add(
        5121,
        "VEC3",
        20,
        &[&[0, 0, 0, 64, 0, 0, 0, 64, 0, 0, 0, 64][..], &[0; 48]].concat(),
    );
    model.json["meshes"][0]["primitives"][0]["attributes"]["POSITION"] = positions.into();
    assert_eq!(model.mesh(), Model::new(json!([{"mesh": 0}])).mesh());
}

#[test]
fn a_mirrored_rig_faces_outward() {
    for (nodes, is_skinned) in [
        (json!([{"mesh": 0}, {"children": [0], "scale": [-1, 1, 1]}]), false),
        (json!([{"mesh": 0, "skin": 0}, {"scale": [1, -1, 1]}]), true),
        (json!([{"mesh": 0, "skin": 0, "scale": [1, -1, 1]}, {}]), true),
    ] {
        let mut model = Model::new(nodes);
        is_skinned.then(|| model.skin(1.0));
        let output = model.floats("VEC3", &[0., 0., 0., 2., 0., 0.]);
        model.animate(json!({"node": 1, "path": "translation"}), "LINEAR", 2.0, output);
        assert!((model.at(Some(1.0)).signed_volume() - 1.0 / 6.0).abs() < 1e-15);
    }
}

#[test]
fn every_instance_of_a_rig_moves_and_morphs() {
    let mut model = Model::new(json!([{"mesh": 0}]));
    let (shifts, scales) = (
        model.floats("VEC3", &[0., 0., 0., 5., 0., 0.]),
        model.floats("VEC3", &[1., 1., 1., 1., 1., -2.]),
    );
    model.json["nodes"][0]["extensions"] = json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": shifts, "SCALE": scales}}});
    let (path, weights) = (
        model.floats("VEC3", &[0., 0., 0., 0., 2., 0.]),
        model.floats("SCALAR", &[0., 0., 1., 0.]),
    );
    model.animate(json!({"node": 0, "path": "translation"}), "LINEAR", 2.0, path);
    model.animate(json!({"node": 0, "path": "weights"}), "LINEAR", 2.0, weights);
    assert_eq!(model.at(None), model.mesh());
    assert_eq!(model.at(Some(1.0)).vertices()[23], Vec3::new(5.0, 1.0, -4.0));
}

#[test]
fn a_clip_lasts_as_long_as_its_longest_channel_even_if_that_moves_no_mesh() {
    let mut model = Model::new(json!([{"mesh": 0}, {"name": "camera"}]));
    let output = model.floats("VEC3", &[0., 0., 0., 2., 0., 0.]);
    model.animate(json!({"node": 0, "path": "translation"}), "LINEAR", 1.0, output);
    model.animate(json!({"node": 1, "path": "translation"}), "LINEAR", 4.0, output);
    assert_eq!([1.5, 4.5].map(|time| model.at(Some(time)).vertices()[0].x), [2.0, 1.0]);
}

#[test]
fn millions_of_keyframes_without_bytes_are_refused_before_they_are_made() {
    for (hollow, fault) in [
        (&["output"][..], "19000000 values for 2 times"),
        (&["input", "output"], "next to no data"),
    ] {
        let mut model = Model::new(json!([{"mesh": 0}]));
        let output = model.floats("VEC3", &[0.0; 6]);
        model.animate(json!({"node": 0, "path": "translation"}), "LINEAR", 1.0, output);
        for side in hollow {
            let index = model.json["animations"][0]["samplers"][0][side].as_u64().unwrap();
            let accessor = &mut model.json["accessors"][index as usize];
            *accessor =
                json!({"componentType": 5126, "type": accessor["type"], "count": 19_000_000});
        }
        let rig = parse_rig(Path::new("m.gltf"), model.json.to_string().as_bytes(), &mut |_| {
            Ok(model.bytes.clone())
        });
        let message = rig.err().unwrap().to_string();
        assert!(message.contains(fault), "{message}");
    }
}
