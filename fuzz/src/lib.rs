//! What the targets share.

use std::fs;
use std::path::Path;
use std::time::Duration;

use nearmiss_core::Registry;
use nearmiss_core::problem::MadeScene;
use nearmiss_experiment::{InputError, SceneSpec};
use nearmiss_formats::robot::{Packages, parse_urdf};
use nearmiss_formats::{inspect, parse_mesh, parse_rig};
use nearmiss_geometry::Pose;
use nearmiss_geometry::robot::Robot;
use nearmiss_plugin::{Obstacle, Plugin};
use tempfile::TempDir;

pub const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

/// A robot with the links `base`, `arm` and `hand`, and the joints `shoulder` and `slide`.
pub const ARM: &str = include_str!("../seeds/urdf/arm.urdf");

pub fn arm() -> Robot {
    let mut no_file = |_: &Path| Err(std::io::ErrorKind::NotFound.into());
    parse_urdf(Path::new("arm.urdf"), ARM.as_bytes(), &Packages::default(), &mut no_file)
        .expect("the seed is a robot")
}

/// A scratch folder with these files.
pub fn folder_of(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().expect("there is room for a scratch folder");
    files.iter().for_each(|(name, text)| write(&folder.path().join(name), text.as_bytes()));
    folder
}

pub fn write(path: &Path, bytes: &[u8]) {
    fs::write(path, bytes).expect("the folder can be written");
}

/// The first part, and whatever follows the separator.
pub fn split<'a>(bytes: &'a [u8], separator: &[u8]) -> (&'a [u8], Option<&'a [u8]>) {
    let at = bytes.windows(separator.len()).position(|window| window == separator);
    at.map_or((bytes, None), |at| (&bytes[..at], Some(&bytes[at + separator.len()..])))
}

/// A file is a mesh that can be inspected, or is refused under its name. Any file that it names is
/// a copy of it.
pub fn read_mesh(name: &str, bytes: &[u8]) {
    if let Ok(Some(rig)) = parse_rig(Path::new(name), bytes, &mut |_| Ok(bytes.to_vec())) {
        let (mut frames, moment) = (Vec::new(), rig.clips().first().map(|clip| (clip, 0.5)));
        rig.pose(&Pose::IDENTITY, moment, &mut frames);
        assert!(
            rig.skin(&frames, moment)
                .ok()
                .is_none_or(|skin| skin.indices() == rig.mesh().indices())
        );
    }
    match parse_mesh(Path::new(name), bytes, &mut |_| Ok(bytes.to_vec())) {
        Ok(mesh) => assert!(inspect(&mesh).area.is_finite()),
        Err(error) => assert!(error.to_string().starts_with(name), "{error}"),
    }
}

/// The built-in problems, and a backend `any` that claims all their queries and is never built.
pub fn registry() -> Registry {
    let mut registry = Registry::default();
    nearmiss_core::problems::register(&mut registry);
    Plugin::unavailable("any", None, Obstacle::NotStarted).register(&mut registry, &[]);
    registry
}

pub fn make(scene: &SceneSpec) -> Result<MadeScene, InputError> {
    scene.make(1, usize::MAX, Duration::from_secs(600), [&|| (); 2].map(|idle| idle as _))
}
