//! Loads an experiment in a scratch folder, with a stand-in for the backends.
#![no_main]

use std::path::Path;
use std::sync::LazyLock;

use nearmiss_core::{
    About, Backend, Capabilities, Family, Guarantee, Params, Query, Registry, Scene,
};
use nearmiss_experiment::{Experiment, Origin};
use nearmiss_formats::text::decode;
use nearmiss_fuzz::{TRIANGLE, folder_of, write};
use tempfile::TempDir;

#[derive(Clone)]
struct Toy;

impl Backend for Toy {
    const ABOUT: About = About::new("toy", Family::Other, "has a parameter of each type");

    fn new(params: &mut Params) -> Self {
        params.integer("n", 1, 1..=1024, "");
        params.number("x", 0.5, 0.0..=1.0, "");
        params.flag("on", true, "");
        params.choice("k", 6, &[("6", 6), ("many", 26)], "");
        Self
    }

    fn capabilities(_: &mut Capabilities<Self>) {}

    fn guarantee(&self, _: Query, _: Option<&Scene>) -> Guarantee {
        Guarantee::Approximate
    }
}

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| {
    folder_of(&[
        ("a.obj", TRIANGLE),
        ("p.csv", "x,y,z,qx,qy,qz,qw\n1,2,3,0,0,0,1\n"),
        ("list.yaml", "[toy]"),
        ("map.yaml", "repeats: 2"),
    ])
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // Without a slash, an escape or a parent folder, no path leads out of the scratch folder.
    let text = decode(bytes);
    if text.contains(['/', '\\']) || text.contains("..") {
        return;
    }
    let path: &Path = &FOLDER.path().join("e.yaml");
    write(path, bytes);
    let mut registry = Registry::default();
    nearmiss_core::problems::register(&mut registry);
    registry.add::<Toy>();
    if let Err(error) = Experiment::load(Origin::File(path), &[], &registry) {
        assert!(
            error.to_string().contains(&*FOLDER.path().to_string_lossy()),
            "the message names no file: {error}"
        );
    }
});
