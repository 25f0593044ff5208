//! The crate through its public interface, with a module for each part of it.

mod animations;
mod collada;
mod crowds;
mod files;
mod formats;
mod frames;
mod gltf;
mod inspect;
mod matrices;
mod morphs;
mod pinned;
mod polygons;
mod poses;
mod resize;
mod shapes;
mod tables;
mod trajectories;
mod units;

use std::io;
use std::path::Path;

use nearmiss_core::meshes::{AnimatedShape, Shape};
use nearmiss_core::problems::crowd::CrowdRecipe;
use nearmiss_core::{Crowd, Params, Settings, Value};
use nearmiss_formats::{SceneError, parse_mesh};
use nearmiss_geometry::{Animation, Mesh};
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};

fn try_shape(name: &str, settings: &[(&str, f64)], seed: u64) -> Result<Mesh, SceneError> {
    let settings =
        settings.iter().map(|&(key, value)| (key.to_owned(), Value::Number(value))).collect();
    let (shape, _) =
        Params::read(&settings, |params| Shape::new(name, params)).expect("the settings are valid");
    shape.expect("the name is known").mesh(seed)
}

fn shape(name: &str, triangles: u32) -> Mesh {
    try_shape(name, &[("triangles", triangles.into())], 1).expect("the defaults make a mesh")
}

/// The settings among some words, each written `key=value`.
fn settings(words: &str) -> Settings {
    let value = |text: &str| {
        text.parse()
            .map(Value::Number)
            .or(text.parse().map(Value::Flag))
            .unwrap_or(Value::Text(text.into()))
    };
    words
        .split(' ')
        .filter_map(|word| word.split_once('='))
        .map(|(key, text)| (key.to_owned(), value(text)))
        .collect()
}

/// `words` are a name, and then settings.
fn try_animation(words: &str, seed: u64) -> Result<Animation, SceneError> {
    let name = words.split(' ').next().unwrap_or_default();
    let (shape, _) = Params::read(&settings(words), |params| AnimatedShape::new(name, params))
        .expect("the settings are valid");
    shape.expect("the name is known").animate(seed)
}

fn animation(words: &str) -> Animation {
    try_animation(words, 1).expect("the animation fits")
}

fn try_crowd(words: &str) -> Result<Crowd, SceneError> {
    Params::read(&settings(words), CrowdRecipe::new)
        .expect("the settings are valid")
        .0
        .simulate(1, &|| ())
}

fn crowd(words: &str) -> Crowd {
    try_crowd(words).expect("the crowd fits")
}

fn on_threads<T: Send>(threads: usize, make: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()
        .expect("threads can be started")
        .install(make)
}

fn no_file(_: &Path) -> io::Result<Vec<u8>> {
    Err(io::ErrorKind::NotFound.into())
}

fn obj(text: &str) -> Mesh {
    parse_mesh(Path::new("test.obj"), text.as_bytes(), &mut no_file).expect("the text is valid")
}

/// One text as different systems save it.
fn resaved(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{FEFF}{text}");
    let utf16 =
        |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
    vec![
        text.into(),
        text.trim_end().into(),
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        text.replace('\n', " \n\n").into(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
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
            let (at, byte) =
                (rng.random_range(0..copy.len()), TELLING[rng.random_range(0..TELLING.len())]);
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
