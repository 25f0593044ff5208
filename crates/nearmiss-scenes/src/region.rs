//! A box that samples are drawn from.

use nearmiss_geometry::LARGEST_COORDINATE;
use nearmiss_geometry::volume::Aabb;

use crate::SceneError;

pub(crate) fn checked(region: Aabb) -> Result<Aabb, SceneError> {
    for (axis, name) in ["x", "y", "z"].into_iter().enumerate() {
        let (min, max) = (region.min[axis], region.max[axis]);
        if !(-LARGEST_COORDINATE <= min && min <= max && max <= LARGEST_COORDINATE) {
            return Err(SceneError::new(format!(
                "`uniform` runs from {min:?} to {max:?} in {name}; give a `min` no greater than `max`, \
                 both within ±{LARGEST_COORDINATE:e}"
            )));
        }
    }
    Ok(region)
}
