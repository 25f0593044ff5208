//! Reads the skins and animations of a glTF file, and plays every clip.
//!
//! What follows the first zero byte is the buffer that the JSON names. Unlike in a GLB, either may
//! then change its length, and unlike in Base64, a changed byte is one changed number.
#![no_main]

use std::path::Path;

use nearmiss_formats::parse_rig;
use nearmiss_geometry::Pose;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (json, buffer) = nearmiss_fuzz::split(bytes, b"\0");
    let mut linked = |_: &Path| Ok(buffer.unwrap_or_default().to_vec());
    let rig = match parse_rig(Path::new("rig.gltf"), json, &mut linked) {
        Ok(Some(rig)) => rig,
        Ok(None) => return,
        Err(error) => return assert!(error.to_string().starts_with("rig.gltf"), "{error}"),
    };
    let moments = rig.clips().iter().flat_map(|clip| {
        [0.0, 0.3, 0.7, 1.0, 2.5].map(|share| Some((clip, share * clip.duration())))
    });
    let mut frames = Vec::new();
    for moment in moments.chain([None]) {
        rig.pose(&Pose::IDENTITY, moment, &mut frames);
        assert_eq!(frames.len(), rig.bones().len());
        if let Ok(skin) = rig.skin(&frames, moment) {
            assert_eq!(skin.indices(), rig.mesh().indices());
        }
    }
});
