use std::path::Path;

use nearmiss_formats::{SceneError, parse_mesh};
use nearmiss_geometry::{Mesh, Vec3};

use crate::{damaged, no_file, obj, resaved};

const CORNERS: [[f32; 3]; 4] =
    [[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [2.0, 1.0, 0.0], [0.0, 1.0, -0.5]];
const FACES: [[u32; 3]; 2] = [[0, 1, 2], [0, 2, 3]];

const OBJ: &str = "# sheet\nv 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 -.5\nf 1 2 3\nf 1 3 4\n";
const OFF: &str = "OFF\n4 2 0\n0 0 0\n2 0 0\n2 1 0\n0 1 -.5\n3 0 1 2\n3 0 2 3\n";
const PLY: &str = "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float \
    y\nproperty float z\nelement face 2\nproperty list uchar int vertex_indices\nend_header\n0 0 \
    0\n2 0 0\n2 1 0\n0 1 -.5\n3 0 1 2\n3 0 2 3\n";
const STL: &str = "solid a sheet\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 2 0 \
    0\nvertex 2 1 0\nendloop\nendfacet\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 2 1 \
    0\nvertex 0 1 -.5\nendloop\nendfacet\nendsolid\n";
const TEXTS: [(&str, &str); 4] = [("m.obj", OBJ), ("m.off", OFF), ("m.ply", PLY), ("m.stl", STL)];

fn read(name: &str, bytes: impl AsRef<[u8]>) -> Result<Mesh, SceneError> {
    parse_mesh(Path::new(name), bytes.as_ref(), &mut no_file)
}

#[track_caller]
fn assert_sheet(name: &str, bytes: impl AsRef<[u8]>) {
    let expected =
        FACES.map(|face| face.map(|corner| Vec3::from(CORNERS[corner as usize].map(f64::from))));
    assert_eq!(
        read(name, bytes).map(|mesh| mesh.triangles().collect()),
        Ok(expected.to_vec()),
        "{name}"
    );
}

#[track_caller]
fn assert_refused(name: &str, bytes: impl AsRef<[u8]>, place: &str, cause: &str) {
    let message = read(name, bytes).expect_err(cause).to_string();
    assert!(
        message.starts_with(&format!("{name}{place}: ")) && message.contains(cause),
        "{message}"
    );
}

fn binary_stl(title: &str) -> Vec<u8> {
    let mut file = [format!("{title:80}").as_bytes(), &2_u32.to_le_bytes()].concat();
    for face in FACES {
        file.extend([0; 12]);
        file.extend(
            face.iter().flat_map(|&corner| CORNERS[corner as usize]).flat_map(f32::to_le_bytes),
        );
        file.extend([0; 2]);
    }
    file
}

fn binary_ply(endian: &str, newline: &str) -> Vec<u8> {
    let header = PLY.split_inclusive("end_header\n").next().unwrap_or_default();
    let header = header.replace("ascii", &format!("binary_{endian}_endian"));
    let mut file = header
        .replace("property float x", "property uchar red\nproperty float x")
        .replace('\n', newline)
        .into_bytes();
    let order = if endian == "big" { u32::to_be_bytes } else { u32::to_le_bytes };
    for corner in CORNERS {
        file.push(b'\n');
        file.extend(corner.map(f32::to_bits).into_iter().flat_map(order));
    }
    for face in FACES {
        file.push(3);
        file.extend(face.into_iter().flat_map(order));
    }
    file
}

#[test]
fn encodings_line_ends_and_the_case_of_the_extension_change_nothing() {
    for (name, text) in TEXTS {
        resaved(text).iter().for_each(|bytes| assert_sheet(&name.to_uppercase(), bytes));
    }
    assert_sheet("m.obj", [b"# caf\xE9\n", OBJ.as_bytes()].concat());
}

#[test]
fn text_keeps_double_precision_unless_it_declares_floats() {
    let lowest = |name, text: &str| read(name, text.replace("-.5", "-0.1")).unwrap().bounds().min.z;
    for (name, text) in TEXTS {
        assert_eq!(lowest(name, &text.replace("float", "double")), -0.1);
    }
    assert_eq!(lowest("m.ply", PLY), f64::from(-0.1_f32));
}

#[test]
fn unused_and_coincident_vertices_keep_their_numbers() {
    let mesh = obj("v 9 9 9\nv 0 0 0\nv 0 0 0\nv 1 0 0\nf 4 3 2\n");
    assert_eq!((mesh.vertices().len(), mesh.indices()), (4, &[[3, 2, 1]][..]));
}

#[test]
fn obj_is_read_as_exporters_write_it() {
    for (plain, exported) in [
        ("f 1 3 4", "f -4/1/1 -2//1 -1/2 # last"),
        ("f 1 2 3\nf 1 3 4", "f 1 2 \\\n3 \\\n4"),
        ("v 2 0 0", "v\t+2e0 0. .0 0.5 0.5 0.5"),
        ("# sheet", "4 2"),
        ("# sheet", "# C:\\models\\"),
        ("# sheet", "mtllib C:\\models\\"),
        ("# sheet", "l 1 2 \\\n3 4\nvt 0 0\nusemtl\ng a b"),
    ] {
        assert_sheet("m.obj", OBJ.replace(plain, exported));
    }
    assert_sheet("m.obj", "f 1 2 3 4\nv 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 -.5\n");
}

#[test]
fn off_is_read_as_exporters_write_it() {
    for (plain, exported) in [
        ("OFF\n", ""),
        ("OFF\n", "OFF"),
        ("OFF\n", "# made\nSTCNOFF # by\n"),
        ("2 0 0\n", "2 0 0 255 0 0 255\n"),
        ("0 1 2\n", "0 1 2 0.5 0.5 0.5\n"),
    ] {
        assert_sheet("m.off", OFF.replace(plain, exported));
    }
}

#[test]
fn text_stl_is_read_as_exporters_write_it() {
    assert_sheet("m.stl", STL.to_uppercase());
    let spaced = STL.replace("end", "end ").replace("end solid", "end solid a sheet");
    for text in [
        &spaced,
        &spaced.replace('\n', " "),
        &STL.replace("solid a ", "solid").replace("endsolid", "ENDSOLIDsheet"),
    ] {
        assert_sheet("m.stl", text);
    }
    assert_sheet("m.stl", STL.replace("outer loop", "outerloop") + "\x1A");
    assert_sheet("m.stl", STL.replace('\n', " "));
    assert_sheet("m.stl", STL.replace("normal 0 0 1", "normal -1.#IND nan 0"));
    assert_sheet(
        "m.stl",
        STL.replace("endfacet\nfacet", "endfacet\nendsolid a\nsolid\nendsolid\nsolid facet\nfacet"),
    );
}

#[test]
fn a_binary_stl_may_start_with_solid_and_end_with_padding() {
    for title in ["", "solid sheet\nfacet normal"] {
        assert_sheet("m.stl", binary_stl(title));
        assert_sheet("m.stl", [binary_stl(title), vec![0; 328]].concat());
    }
}

#[test]
fn binary_ply_is_read_in_both_orders_after_any_line_end() {
    for endian in ["big", "little"] {
        ["\n", "\r\n", "\r"]
            .into_iter()
            .for_each(|newline| assert_sheet("m.ply", binary_ply(endian, newline)));
    }
}

#[test]
fn other_ply_elements_are_skipped() {
    let extra = "element nothing 99999999999999\nelement edge 1\nproperty list uchar float \
        ends\nend_header";
    assert_sheet("m.ply", PLY.replace("end_header", extra) + "2 0.5 7\n");
}

#[test]
fn strips_alternate_and_restart() {
    let strips = PLY
        .replace("face 2", "tristrips 1")
        .replace("3 0 1 2\n3 0 2 3", "10 1 2 0 3 1 -1 0 1 2 -1");
    assert_eq!(
        read("m.ply", strips).unwrap().indices(),
        [[1, 2, 0], [0, 2, 3], [0, 3, 1], [0, 1, 2]]
    );
}

#[test]
fn a_fault_in_text_names_its_line() {
    for (format, good, bad, line, cause) in [
        (0, "v 2 1 0", "v 2 nan 0", 4, "must be finite"),
        (0, "v 2 1 0", "v 2 1", 4, "three coordinates"),
        (0, "v 2 1 0", "v 2,5 1 0", 4, "decimal points"),
        (0, "v 2 1 0\n", "v 2 1 0 ", 4, "`v` is not a number"),
        (0, "v 2 1 0", "v2 1 0", 4, "not an OBJ statement"),
        (0, "f 1 2 3", "f 1 2 5", 6, "no vertex 5"),
        (0, "f 1 2 3", "f 0 1 2", 6, "counts from 1"),
        (0, "f 1 2 3", "f 1 2 -5", 6, "reaches back"),
        (0, "f 1 3 4", "f 1 3", 7, "three corners"),
        (0, "f 1 3 4", "f 1 3 4 \\", 7, "continued line"),
        (0, "f 1 3 4", "surf 0 1 0 1 1 2 3 4", 7, "as polygons"),
        (1, "4 2 0", "4 99999999999 0", 2, "only 6 lines follow"),
        (1, "4 2 0", "4 1 0", 8, "more follows"),
        (1, "3 0 2 3", "3 0 2 4", 8, "no vertex 4"),
        (1, "3 0 2 3", "99999999999 0 2 3", 8, "lists 3"),
        (1, "OFF", "4OFF", 1, "three-dimensional"),
        (2, "vertex 4", "vertex 99999999999", 14, "left over"),
        (2, "face 2", "face 3", 15, "ends early"),
        (2, "face 2", "face 1", 15, "more data"),
        (2, "3 0 2 3", "3 0 -1 3", 15, "no vertex -1"),
        (2, "float z", "float w", 3, "no property `z`"),
        (3, "vertex 2 0 0", "vertex inf 0 0", 5, "must be finite"),
        (3, "endsolid\n", "", 15, "the file ends"),
    ] {
        let (name, text) = TEXTS[format];
        assert_refused(name, text.replace(good, bad), &format!(", line {line}"), cause);
    }
}

#[test]
fn a_fault_in_binary_names_its_byte() {
    let patched = |at: usize, bytes: [u8; 4]| {
        let mut file = binary_stl("solid");
        file[at..at + 4].copy_from_slice(&bytes);
        file
    };
    for count in [0, 1, 3, u32::MAX] {
        assert_refused("m.stl", patched(80, count.to_le_bytes()), ", byte 80", "the file holds 2");
    }
    assert_refused("m.stl", patched(150, f32::NAN.to_le_bytes()), ", byte 134", "triangle 1");
    let ply = binary_ply("big", "\n");
    assert_refused(
        "m.ply",
        &ply[..ply.len() - 1],
        &format!(", byte {}", ply.len() - 4),
        "`face` 1 of 2",
    );
}

#[test]
fn what_is_no_readable_mesh_says_what_to_do() {
    assert_refused("m.fbx", OBJ, "", "convert it");
    assert_refused("m", OBJ, "", "no extension");
    assert_refused("m.obj", "", "", "empty");
    assert_refused("m.obj", "v 0 0 0\n", "", "no triangles");
    assert_refused("m.ply", "version https://git-lfs.github.com/spec/v1\n", "", "git lfs pull");
}

#[test]
fn a_truncated_file_is_refused_in_every_format_that_can_tell() {
    let texts = TEXTS[1..].iter().map(|&(name, text)| (name, text.trim_end().as_bytes().to_vec()));
    for (name, file) in
        texts.chain([("m.stl", binary_stl("solid")), ("m.ply", binary_ply("little", "\n"))])
    {
        (0..file.len())
            .for_each(|length| assert!(read(name, &file[..length]).is_err(), "{name} at {length}"));
    }
}

#[test]
fn damage_never_causes_a_panic() {
    let texts = TEXTS.map(|(name, text)| (name, text.as_bytes().to_vec()));
    for (name, file) in
        texts.into_iter().chain([("m.stl", binary_stl("")), ("m.ply", binary_ply("big", "\n"))])
    {
        for error in damaged(&file).filter_map(|copy| read(name, copy).err()) {
            assert!(error.to_string().starts_with(name));
        }
    }
}
