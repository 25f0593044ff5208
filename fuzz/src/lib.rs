//! What the targets for meshes share.

use std::path::Path;

use nearmiss_formats::{inspect, parse_mesh, parse_rig};
use nearmiss_geometry::Pose;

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
