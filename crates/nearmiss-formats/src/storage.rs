//! How many frames a scene may keep.

use nearmiss_geometry::Vec3;

use crate::SceneError;

/// The most frames that a generator makes.
pub const MOST_FRAMES: u32 = 100_000;

/// A worker holds a scene twice while it decodes it, and this leaves it room under its default
/// limit of 8 GiB.
const MOST_GIB: f64 = 3.0;

/// A run holds a scene, and its encodings for the workers and for the cache. A worker holds it
/// twice.
pub const COPIES: usize = 5;

/// Refuses `frames` rows of `points` each if they would not fit. `cure` names what to reduce.
pub fn check_storage(points: usize, frames: usize, cure: &str) -> Result<(), SceneError> {
    let each = points as f64 * size_of::<Vec3>() as f64 / f64::from(1 << 30);
    let all = each * frames as f64;
    if all <= MOST_GIB {
        return Ok(());
    }
    Err(SceneError::new(format!(
        "{frames} frames of this size would take {all:.2} GiB, above the limit of {MOST_GIB} GiB; \
         use at most {} frames, or {cure}",
        (MOST_GIB / each).floor()
    )))
}
