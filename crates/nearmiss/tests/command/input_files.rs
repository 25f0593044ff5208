//! How experiments and the files that they name are opened, and the limits on that.

use std::fs;

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const GOOD: &str =
    "name: café\nscenes: {a: {shape: box}, poses: {uniform: auto, count: 2}}\nbackends: obb\n";

#[test]
fn an_experiment_may_be_in_any_usual_encoding() {
    let sandbox = Sandbox::new();
    let marked = format!("\u{FEFF}{}", GOOD.replace('\n', "\r\n"));
    let utf16 =
        |order: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(order).collect::<Vec<u8>>();
    for bytes in [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), marked.clone().into_bytes()] {
        fs::write(sandbox.path("e.yaml"), bytes).unwrap();
        assert!(sandbox.succeed(&["run", "e.yaml", "--dry-run"]).contains("café"));
    }
}

#[test]
fn the_limits_hold_for_all_files_of_an_experiment_together() {
    let sandbox = Sandbox::new();
    let includes = |count| format!("include: [{}]", vec!["part.yaml"; count].join(", "));
    let aliases = format!("- &a {}\n{}", "x".repeat(100_000), "- *a\n".repeat(200));
    for (part, text, cause) in [
        (format!("#{}\n[1]", " ".repeat(3 << 20)), includes(6), "16 MiB"),
        (aliases, includes(2), "32 MiB"),
        (format!("[{}]", "0,".repeat(150_000)), includes(2), "200000 values"),
        ("[1]".into(), includes(1000), "1000 includes"),
        ("[".repeat(1 << 20), includes(1), "part.yaml, line 1: over 100 brackets"),
    ] {
        sandbox.write("part.yaml", &part);
        sandbox.write("e.yaml", &text);
        let message = sandbox.refuse(&["run", "e.yaml"]);
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_folder_is_refused_wherever_a_file_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("d.obj/inside", "");
    for (plain, named) in [
        ("shape: box", "file: d.obj"),
        ("uniform: auto, count: 2", "file: d.obj"),
        ("obb", "{include: d.obj}"),
    ] {
        sandbox.write("e.yaml", &GOOD.replace(plain, named));
        let message = sandbox.refuse(&["run", "e.yaml"]);
        assert!(
            message.contains("e.yaml, line") && message.contains("d.obj: this is a folder"),
            "{message}"
        );
    }
    assert!(sandbox.refuse(&["inspect", "d.obj"]).contains("d.obj: this is a folder"));
}

#[test]
fn the_buffers_of_a_mesh_and_of_its_frames_are_hashed_as_inputs() {
    let sandbox = Sandbox::new();
    for name in ["a", "f0", "f1"] {
        let document = json!({
            "asset": {"version": "2.0"},
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "accessors": [{"bufferView": 0, "componentType": 5121, "type": "VEC3", "count": 3}],
            "bufferViews": [{"buffer": 0, "byteLength": 9}],
            "buffers": [{"byteLength": 9, "uri": format!("{name}%20data.bin")}],
        });
        sandbox.write(&format!("m/{name}.gltf"), &document.to_string());
        sandbox.write(&format!("m/{name} data.bin"), "000100010");
    }
    sandbox
        .write("e.yaml", "scenes: {a: {file: m/a.gltf}, b: {frames: m/f*.gltf}}\nbackends: brute");
    sandbox.succeed(&["run", "e.yaml", "--out", "out"]);
    let manifest: Value = serde_json::from_str(&sandbox.read("out/manifest.json")).unwrap();
    let inputs =
        manifest["inputs"].as_array().unwrap().iter().map(|input| input["path"].as_str().unwrap());
    assert_eq!(inputs.filter(|path| path.ends_with(" data.bin")).count(), 3);
}

#[test]
fn inspect_tells_of_defects_in_words_and_in_json() {
    let sandbox = Sandbox::new();
    sandbox
        .write("m.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\nf 1 4 2\nf 1 3 4\nf 2 4 3\n");
    let facts: Value =
        serde_json::from_str(&sandbox.succeed(&["inspect", "m.obj", "--json"])).unwrap();
    assert_eq!([&facts["inside_out"], &facts["reversed_pieces"]], [&json!(true), &json!(1)]);
    assert!(sandbox.succeed(&["inspect", "m.obj"]).contains(facts["defects"][0].as_str().unwrap()));
}
