#![allow(clippy::unwrap_used)]

use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use nearmiss_formats::{SceneError, inspect, parse_mesh};
use nearmiss_geometry::{Mesh, Vec3};
use serde_json::{Value, json};

use crate::{damaged, no_file, resaved};

const CORNERS: [[f32; 3]; 4] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 2.0, 0.0], [0.0, 0.0, 3.0]];
const FACES: [[u32; 3]; 4] = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]];

/// The corners with a stride of 16; from byte 64 the faces, a byte an index; and from byte 76 three
/// shorts.
fn buffer() -> Vec<u8> {
    let corners =
        CORNERS.iter().flat_map(|&[x, y, z]| [x, y, z, f32::NAN]).flat_map(f32::to_le_bytes);
    let faces = FACES.as_flattened().iter().map(|&index| index as u8);
    corners
        .chain(faces)
        .chain([i16::MIN, 0, i16::MAX, 0].into_iter().flat_map(i16::to_le_bytes))
        .collect()
}

/// A tetrahedron of volume 1. Each change is a JSON pointer and a value, and null removes a key.
fn document(changes: Value) -> Value {
    let mut document = json!({
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 4},
            {"bufferView": 1, "componentType": 5121, "type": "SCALAR", "count": 12},
        ],
        "bufferViews": [
            {"buffer": 0, "byteLength": 64, "byteStride": 16},
            {"buffer": 0, "byteOffset": 64, "byteLength": 20},
        ],
        "buffers": [{"byteLength": 84, "uri": format!("data:application/octet-stream;base64,{}", STANDARD.encode(buffer()))}],
    });
    for (pointer, value) in changes.as_object().unwrap() {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        let parent = document.pointer_mut(parent).unwrap().as_object_mut().unwrap();
        drop(if value.is_null() {
            parent.remove(key)
        } else {
            parent.insert(key.into(), value.clone())
        });
    }
    document
}

fn glb() -> Vec<u8> {
    let json = document(json!({"/buffers/0/uri": null})).to_string().into_bytes().into();
    let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
    gltf::Glb { header, json, bin: Some(buffer().into()) }.to_vec().unwrap()
}

fn parse(bytes: impl AsRef<[u8]>) -> Result<Mesh, SceneError> {
    parse_mesh(Path::new("m.gltf"), bytes.as_ref(), &mut no_file)
}

fn mesh(changes: Value) -> Mesh {
    parse(document(changes).to_string()).unwrap()
}

fn tetrahedron() -> Mesh {
    Mesh::new(CORNERS.map(|corner| corner.map(f64::from).into()).to_vec(), FACES.to_vec()).unwrap()
}

#[test]
fn a_buffer_may_be_embedded_in_a_chunk_or_beside_the_file() {
    for bytes in resaved(&format!("{:#}\n", document(json!({}))))
        .into_iter()
        .chain([glb(), [glb(), vec![0; 3]].concat()])
    {
        assert_eq!(parse(bytes), Ok(tetrahedron()));
    }
    let same = json!({"byteLength": 84, "uri": "data/my%20caf%C3%A9.bin"});
    let unused = json!({"byteLength": 1, "uri": "absent.bin"});
    let text =
        document(json!({"/buffers": [same, same, unused], "/bufferViews/1/buffer": 1})).to_string();
    let mut asked = Vec::new();
    let read = parse_mesh(Path::new("parts/m.gltf"), text.as_bytes(), &mut |path| {
        asked.push(path.to_owned());
        Ok(buffer())
    });
    assert_eq!((read, asked), (Ok(tetrahedron()), vec!["parts/data/my café.bin".into()]));
}

#[test]
fn what_does_not_shape_the_surface_changes_nothing() {
    for changes in [
        json!({"/scene": null}),
        json!({"/scene": null, "/scenes": [{}, {"nodes": [0]}]}),
        json!({"/scene": null, "/scenes": null}),
        json!({"/scene": null, "/scenes": null, "/nodes": null}),
        json!({"/scene": 1, "/scenes": [{"nodes": [0]}, {"nodes": [1, 1]}], "/nodes": [{"mesh": 9}, {"mesh": 0}]}),
        json!({"/extensionsRequired": ["KHR_texture_basisu"], "/textures": [7], "/nodes/0/skin": 3}),
        json!({"/extensionsUsed": ["KHR_draco_mesh_compression"], "/bufferViews/1/byteStride": 0}),
    ] {
        assert_eq!(mesh(changes.clone()), tetrahedron(), "{changes}");
    }
}

#[test]
fn transforms_compose_from_the_leaf_up_in_double_precision() {
    let nodes = json!([
        {"children": [1], "matrix": [0, 0, 1, 0, 0, 1, 0, 0, -1, 0, 0, 0, 0, 4000000.125, 0, 1]},
        {"mesh": 0, "translation": [10, 0, 0], "rotation": [0, 0, 0.7, 0.7], "scale": [2, 1, 1]},
    ]);
    assert_eq!(mesh(json!({"/nodes": nodes})).vertices()[1], Vec3::new(0.0, 4000002.125, 10.0));
}

#[test]
fn every_instance_faces_outward_however_often_it_is_mirrored() {
    let nodes = json!([
        {"mesh": 0, "children": [1], "scale": [-1, 1, 1]},
        {"mesh": 0, "translation": [9, 0, 0], "scale": [1, -2, 1]},
    ]);
    let facts = inspect(&mesh(json!({"/nodes": nodes})));
    assert_eq!((facts.triangles, facts.volume, facts.reversed_pieces), (8, Some(3.0), 0));
}

#[test]
fn the_instancing_extension_places_a_copy_for_each_element() {
    let instancing =
        json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0, "_ID": 1}}});
    let copies = mesh(json!({"/nodes/0/extensions": instancing, "/nodes/0/scale": [2, 2, 2]}));
    assert_eq!((copies.triangle_count(), copies.vertices()[13]), (16, Vec3::new(2.0, 0.0, 6.0)));
}

#[test]
fn strips_and_fans_keep_their_winding_and_lines_are_skipped() {
    let parts = [5, 1, 6, 0].map(|mode| json!({"attributes": {"POSITION": 0}, "mode": mode}));
    assert_eq!(
        mesh(json!({"/meshes/0/primitives": parts})).indices(),
        [[0, 1, 2], [1, 3, 2], [5, 6, 4], [6, 7, 4]]
    );
    let loose = mesh(json!({"/meshes/0/primitives/0/indices": null, "/accessors/0/count": 3}));
    assert_eq!(loose.indices(), [[0, 1, 2]]);
}

#[test]
fn a_small_part_of_a_shared_array_takes_only_its_own_vertices() {
    let part = mesh(json!({"/accessors/1/byteOffset": 6, "/accessors/1/count": 3}));
    assert_eq!((part.vertices().len(), part.triangle(0)), (3, tetrahedron().triangle(2)));
}

#[test]
fn sparse_elements_replace_dense_ones_or_zeros() {
    let indices = json!({"bufferView": 1, "byteOffset": 1, "componentType": 5121});
    let sparse =
        json!({"count": 1, "indices": indices, "values": {"bufferView": 0, "byteOffset": 48}});
    let (zero, top) = (Vec3::zeros(), Vec3::z() * 3.0);
    assert_eq!(
        mesh(json!({"/accessors/0/sparse": sparse})).vertices(),
        [zero, Vec3::x(), top, top]
    );
    let alone = mesh(json!({"/accessors/0/sparse": sparse, "/accessors/0/bufferView": null}));
    assert_eq!(alone.vertices(), [zero, zero, top, zero]);
}

#[test]
fn quantized_positions_are_whole_numbers_or_fractions() {
    for (normalized, expected) in [(false, [-32768.0, 0.0, 32767.0]), (true, [-1.0, 0.0, 1.0])] {
        let positions = json!({"bufferView": 1, "byteOffset": 12, "componentType": 5122, "type": "VEC3", "count": 1,
            "normalized": normalized});
        let zeros = json!({"bufferView": 0, "componentType": 5125, "type": "SCALAR", "count": 3});
        let changes = json!({"/accessors": [positions, zeros], "/bufferViews/0/byteStride": null,
            "/extensionsRequired": ["KHR_mesh_quantization"]});
        assert_eq!(mesh(changes).vertices(), [Vec3::from(expected)]);
    }
}

#[test]
fn a_fault_names_its_item() {
    let bomb = json!({"/nodes": vec![json!({"mesh": 0}); 1000], "/scenes": [], "/accessors/1/count": 3_000_000});
    let falling = json!({"count": 3, "indices": {"bufferView": 1, "componentType": 5121}, "values": {"bufferView": 0}});
    for (changes, cause) in [
        (json!({"/extensionsRequired": ["KHR_draco_mesh_compression"]}), "Draco compression"),
        (json!({"/extensionsRequired": ["EXT_meshopt_compression"]}), "meshopt compression"),
        (json!({"/extensionsRequired": ["ACME_displacement"]}), "may change the geometry"),
        (json!({"/asset/version": "1.0", "/nodes": {"a": {}}}), "version `1.0`"),
        (json!({"/asset": null}), "no glTF"),
        (json!({"/buffers/0/uri": "https://example.invalid/m.bin"}), "only relative paths"),
        (json!({"/buffers/0/uri": "%2Fm.bin"}), "only relative paths"),
        (json!({"/buffers/0/uri": "m.bin"}), "`buffers[0]` is in m.bin"),
        (json!({"/buffers/0/uri": "data:;base64,A?"}), "damaged base64"),
        (json!({"/buffers/0/uri": null}), "no `uri`"),
        (json!({"/buffers/0/byteLength": 85}), "declares 85 bytes, but holds 84"),
        (json!({"/bufferViews/1/byteLength": u64::MAX}), "`bufferViews[1]` ends at"),
        (json!({"/bufferViews/0/byteStride": 8}), "`byteStride` of 8"),
        (json!({"/accessors/0/count": u64::MAX}), "`accessors[0]`: 18446744073709551615 elements"),
        (json!({"/accessors/0/count": 3}), "element 5 of `indices`: there is no vertex 3"),
        (json!({"/accessors/0/byteOffset": 4}), "vertex 0 (counting from 0): a coordinate is NaN"),
        (json!({"/accessors/0/type": "VEC2"}), "must be a VEC3"),
        (json!({"/accessors/0/bufferView": null}), "no `bufferView`"),
        (json!({"/accessors/0/sparse": falling}), "must rise"),
        (json!({"/accessors/1/count": 11}), "no multiple of 3"),
        (json!({"/meshes/0/primitives/0/attributes/POSITION": 7}), "no `accessors[7]`"),
        (json!({"/scene": 1}), "no `scenes[1]`"),
        (json!({"/nodes/0/mesh": 1}), "`nodes[0]`: there is no `meshes[1]`"),
        (json!({"/nodes/0/rotation": [0, 0, 0, 0]}), "`nodes[0]`: its rotation"),
        (
            json!({"/nodes/0/matrix": [1, 0, 0, 4, 0, 1, 0, 5, 0, 0, 1, 6, 0, 0, 0, 1]}),
            "column by column",
        ),
        (json!({"/nodes": [{"children": [1]}, {"children": [0]}]}), "cycle"),
        (json!({"/nodes": [{"children": [1, 1]}, {"mesh": 0}]}), "one parent"),
        (bomb, "place 1000000000 triangles"),
    ] {
        let message = parse(document(changes).to_string()).expect_err(cause).to_string();
        assert!(message.starts_with("m.gltf: ") && message.contains(cause), "{message}");
    }
}

#[test]
fn a_fault_in_the_json_has_its_line_or_byte() {
    assert!(
        parse("{\n\"nodes\": [{\"mesh\": -1}]}")
            .unwrap_err()
            .to_string()
            .starts_with("m.gltf, line 2: ")
    );
    let mut file = glb();
    file[28] = b'?';
    assert!(parse(file).unwrap_err().to_string().starts_with("m.gltf, byte 28: "));
}

#[test]
fn a_deep_hierarchy_does_not_overflow_the_stack() {
    let nodes: Value =
        (1..=100_000).map(|next| json!({"children": [next]})).chain([json!({"mesh": 0})]).collect();
    assert_eq!(mesh(json!({"/nodes": nodes})), tetrahedron());
}

#[test]
fn a_truncated_file_is_refused_and_damage_never_causes_a_panic() {
    for file in [glb(), document(json!({})).to_string().into_bytes()] {
        (0..file.len()).for_each(|length| assert!(parse(&file[..length]).is_err(), "{length}"));
        damaged(&file)
            .filter_map(|copy| parse(copy).err())
            .for_each(|e| assert!(e.to_string().starts_with("m.gltf")));
    }
    assert!(
        parse(b"glTF\x02\0\0\0\x03\0\0\0").unwrap_err().to_string().contains("declares 3 bytes")
    );
}
