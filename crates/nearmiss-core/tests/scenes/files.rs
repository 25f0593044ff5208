#![allow(clippy::unwrap_used)]

use std::fs::{self, File};
use std::io::{self, ErrorKind};

use nearmiss_formats::FileKind;

/// Why a file that starts with `head`, and goes on with a hole, is not read.
fn refusal(kind: FileKind, name: &str, head: &[u8], length: u64) -> String {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    fs::write(&path, head).unwrap();
    File::options().write(true).open(&path).unwrap().set_len(length).unwrap();
    let error = kind.read(&path).map(|bytes| bytes.len()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidInput);
    error.to_string()
}

#[test]
fn a_file_is_read_whole() {
    let folder = tempfile::tempdir().unwrap();
    let text: String = (0..300_000).map(|k| format!("v {k} 0 0\n")).collect();
    fs::write(folder.path().join("m.obj"), &text).unwrap();
    assert!(FileKind::Mesh.read(&folder.path().join("m.obj")).unwrap() == text.as_bytes());
}

#[test]
fn a_file_beyond_its_limit_is_refused() {
    assert!(refusal(FileKind::Mesh, "m.obj", b"v", (4 << 30) + 1).contains("4 GiB"));
    assert!(refusal(FileKind::Table, "p.csv", b"x", (2 << 30) + 1).contains("2 GiB"));
    assert!(refusal(FileKind::Experiment, "e.yaml", b"a", (4 << 20) + 1).contains("4 MiB"));
    assert!(
        FileKind::Experiment.read_from(io::repeat(b' ')).unwrap_err().to_string().contains("4 MiB")
    );
}

#[test]
fn a_large_mesh_is_refused_by_its_header() {
    let stl = [&[b' '; 80][..], &50_000_001_u32.to_le_bytes()].concat();
    let ply = b"ply\nformat binary_little_endian 1.0\nelement vertex 150000001\nproperty float \
        x\nend_header\n";
    for (name, head, cause) in [
        ("m.stl", &stl[..], "limit of 50000000 triangles"),
        ("m.off", b"OFF\n9 50000001 0\n", "limit of 50000000 triangles"),
        ("m.ply", ply, "limit of 150000000 vertices"),
        ("m.fbx", b"Kaydara", "convert it"),
    ] {
        let message = refusal(FileKind::Mesh, name, head, 3 << 30);
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_folder_is_no_file() {
    let folder = tempfile::tempdir().unwrap();
    assert!(FileKind::Table.read(folder.path()).unwrap_err().to_string().contains("a folder"));
}

#[test]
#[cfg(unix)]
fn a_pipe_without_a_writer_is_refused_and_not_waited_for() {
    let folder = tempfile::tempdir().unwrap();
    let pipe = folder.path().join("m.obj");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    assert!(FileKind::Mesh.read(&pipe).unwrap_err().to_string().contains("a pipe"));
}
