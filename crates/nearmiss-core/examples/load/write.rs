//! A mesh in each format that can be read.

use std::io::{Result, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use nearmiss_geometry::{Mesh, Vec3};
use serde_json::{Value, json};

type Writer = fn(&Mesh, &mut dyn Write) -> Result<()>;

/// Names, extensions and writers.
pub(crate) const FORMATS: [(&str, &str, Writer); 9] = [
    ("OBJ", "obj", obj),
    ("OFF", "off", off),
    ("PLY, text", "ply", text_ply),
    ("PLY, binary", "ply", binary_ply),
    ("STL, text", "stl", text_stl),
    ("STL, binary", "stl", binary_stl),
    ("GLB", "glb", glb),
    ("glTF, base64", "gltf", gltf),
    ("OBJ, concave faces of 10,000 corners", "obj", saws),
];

fn text(point: &Vec3) -> String {
    format!("{} {} {}", point.x as f32, point.y as f32, point.z as f32)
}

fn floats(point: &Vec3) -> impl Iterator<Item = u8> + use<> {
    [point.x, point.y, point.z].into_iter().flat_map(|x| (x as f32).to_le_bytes())
}

fn obj(mesh: &Mesh, out: &mut dyn Write) -> Result<()> {
    mesh.vertices().iter().try_for_each(|vertex| writeln!(out, "v {}", text(vertex)))?;
    mesh.indices().iter().try_for_each(|[a, b, c]| writeln!(out, "f {} {} {}", a + 1, b + 1, c + 1))
}

/// As many triangles, but as saw blades with uneven teeth, each the largest face that is allowed.
fn saws(mesh: &Mesh, out: &mut dyn Write) -> Result<()> {
    const CORNERS: usize = 10_000;
    for z in 0..mesh.triangle_count().div_ceil(CORNERS) {
        writeln!(out, "v 0 0 {z}\nv {CORNERS} 0 {z}")?;
        (2..CORNERS).try_for_each(|k| {
            writeln!(out, "v {} {} {z}", CORNERS - k, 100 + 100 * (k % 2) + k * k % 37)
        })?;
        writeln!(
            out,
            "f{}",
            (1..=CORNERS).rev().map(|back| format!(" -{back}")).collect::<String>()
        )?;
    }
    Ok(())
}

fn counted_rows(mesh: &Mesh, out: &mut dyn Write) -> Result<()> {
    mesh.vertices().iter().try_for_each(|vertex| writeln!(out, "{}", text(vertex)))?;
    mesh.indices().iter().try_for_each(|[a, b, c]| writeln!(out, "3 {a} {b} {c}"))
}

fn off(mesh: &Mesh, out: &mut dyn Write) -> Result<()> {
    writeln!(out, "OFF\n{} {} 0", mesh.vertices().len(), mesh.triangle_count())?;
    counted_rows(mesh, out)
}

fn ply_header(mesh: &Mesh, format: &str, out: &mut dyn Write) -> Result<()> {
    writeln!(out, "ply\nformat {format} 1.0\nelement vertex {}", mesh.vertices().len())?;
    writeln!(
        out,
        "property float x\nproperty float y\nproperty float z\nelement face {}",
        mesh.triangle_count()
    )?;
    writeln!(out, "property list uchar uint vertex_indices\nend_header")
}

fn text_ply(mesh: &Mesh, out: &mut dyn Write) -> Result<()> {
    ply_header(mesh, "ascii", out)?;
    counted_rows(mesh, out)
}

fn binary_ply(mesh: &Mesh, out: &mut dyn Write) -> Result<()> {
    ply_header(mesh, "binary_little_endian", out)?;
    let faces = mesh
        .indices()
        .iter()
        .flat_map(|face| [3].into_iter().chain(face.iter().flat_map(|i| i.to_le_bytes())));
    out.write_all(&mesh.vertices().iter().flat_map(floats).chain(faces).collect::<Vec<u8>>())
}

fn text_stl(mesh: &Mesh, out: &mut dyn Write) -> Result<()> {
    writeln!(out, "solid")?;
    for [a, b, c] in mesh.triangles().map(|triangle| triangle.each_ref().map(text)) {
        writeln!(
            out,
            "facet normal 0 0 0\nouter loop\nvertex {a}\nvertex {b}\nvertex {c}\nendloop\nendfacet"
        )?;
    }
    writeln!(out, "endsolid")
}

fn binary_stl(mesh: &Mesh, out: &mut dyn Write) -> Result<()> {
    out.write_all(&[&[0; 80][..], &(mesh.triangle_count() as u32).to_le_bytes()].concat())?;
    mesh.triangles().try_for_each(|[a, b, c]| {
        out.write_all(
            &[Vec3::zeros(), a, b, c].iter().flat_map(floats).chain([0; 2]).collect::<Vec<u8>>(),
        )
    })
}

fn document(mesh: &Mesh) -> (Value, Vec<u8>) {
    let indices = mesh.indices().as_flattened();
    let buffer: Vec<u8> = mesh
        .vertices()
        .iter()
        .flat_map(floats)
        .chain(indices.iter().flat_map(|i| i.to_le_bytes()))
        .collect();
    let (vertices, corners) = (mesh.vertices().len(), indices.len());
    let document = json!({
        "asset": {"version": "2.0"},
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": vertices},
            {"bufferView": 0, "componentType": 5125, "type": "SCALAR", "count": corners, "byteOffset": 12 * vertices},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": buffer.len()}],
        "buffers": [{"byteLength": buffer.len()}],
    });
    (document, buffer)
}

fn gltf(mesh: &Mesh, out: &mut dyn Write) -> Result<()> {
    let (mut document, buffer) = document(mesh);
    document["buffers"][0]["uri"] =
        format!("data:application/gltf-buffer;base64,{}", STANDARD.encode(buffer)).into();
    write!(out, "{document}")
}

fn glb(mesh: &Mesh, out: &mut dyn Write) -> Result<()> {
    let (document, buffer) = document(mesh);
    let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
    let glb = gltf::Glb {
        header,
        json: document.to_string().into_bytes().into(),
        bin: Some(buffer.into()),
    };
    glb.to_writer(out).map_err(std::io::Error::other)
}
