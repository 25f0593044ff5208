//! The crate through its public interface, with a module for each part of it.

mod formats;
mod inspect;
mod pinned;
mod polygons;
mod poses;
mod resize;
mod shapes;
mod tables;

use std::path::Path;

use nearmiss_core::{Params, Value};
use nearmiss_geometry::Mesh;
use nearmiss_scenes::{SceneError, Shape, parse_mesh};
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};

fn try_shape(name: &str, settings: &[(&str, f64)], seed: u64) -> Result<Mesh, SceneError> {
    let settings = settings.iter().map(|&(key, value)| (key.to_owned(), Value::Number(value))).collect();
    let (shape, _) = Params::read(&settings, |params| Shape::new(name, params)).expect("the settings are valid");
    shape.expect("the name is known").mesh(seed)
}

fn shape(name: &str, triangles: u32) -> Mesh {
    try_shape(name, &[("triangles", triangles.into())], 1).expect("the defaults make a mesh")
}

fn obj(text: &str) -> Mesh {
    parse_mesh(Path::new("test.obj"), text.as_bytes()).expect("the text is valid")
}

/// One text as different systems save it.
fn resaved(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{FEFF}{text}");
    let utf16 = |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
    vec![
        text.into(),
        text.trim_end().into(),
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        text.replace('\n', " \n\n").into(),
        format!("{text}\x1A").into(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(text, u16::to_le_bytes),
        marked.into(),
    ]
}

/// Seeded copies of a file, each with a few bytes changed, dropped or inserted.
fn damaged(file: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    const TELLING: &[u8] = b"0123456789-.,;e \n\r\\/#\"\0\xFF";
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    (0..3000).map(move |_| {
        let mut copy = file.to_vec();
        for _ in 0..rng.random_range(1..4) {
            let (at, byte) = (rng.random_range(0..copy.len()), TELLING[rng.random_range(0..TELLING.len())]);
            match rng.random_range(0..4) {
                0 => copy[at] = rng.random(),
                1 => copy[at] = byte,
                2 => copy.insert(at, byte),
                _ => drop(copy.remove(at)),
            }
        }
        copy
    })
}
