#![no_main]

use std::path::Path;
use std::sync::LazyLock;

use nearmiss_formats::robot::Srdf;
use nearmiss_geometry::robot::Robot;

static ARM: LazyLock<Robot> = LazyLock::new(nearmiss_fuzz::arm);

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match Srdf::parse(Path::new("arm.srdf"), bytes) {
        Ok(srdf) => {
            let mut robot = ARM.clone();
            let outcome = srdf.apply(&mut robot);
            assert!(outcome.is_ok() || robot == *ARM);
            assert!(robot.checked_pairs().iter().all(|pair| !robot.allowed.contains(pair)));
        }
        Err(error) => assert!(error.to_string().starts_with("arm.srdf"), "{error}"),
    }
});
