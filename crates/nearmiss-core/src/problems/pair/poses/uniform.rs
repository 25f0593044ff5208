//! Independent poses, uniform in rotation and in position.

use nearmiss_geometry::volume::Aabb;
use nearmiss_geometry::{Mesh, Pose, Vec3};

use super::{Poses, check_count};
use crate::random::{Purpose, Stream};
use crate::region::checked;
use nearmiss_formats::SceneError;

/// How far A's box grows on each side, in radii of B. At a whole radius B could only just reach the
/// box, and meshes that fill little of their boxes would seldom meet.
const GROWTH: f64 = 0.85;

/// Poses with uniform rotations.
///
/// With a `region`, B's origin is uniform in it. Without, the centre of B's box is uniform in A's
/// box, grown so that both hits and misses are common.
pub fn uniform_poses(
    a: &Mesh,
    b: &Mesh,
    count: usize,
    region: Option<Aabb>,
    seed: u64,
) -> Result<Poses, SceneError> {
    check_count(count)?;
    let (region, pivot) = match region {
        Some(region) => (checked(region)?, Vec3::zeros()),
        None => (within_reach(a, b), b.bounds().centre()),
    };
    let mut stream = Stream::new(seed, Purpose::UniformPoses, 0);
    let mut draw = || {
        let turned = Pose::new(Vec3::zeros(), stream.quaternion())?;
        let position = region.centre() + stream.in_cube().component_mul(&region.size());
        Ok(turned.with_translation(position - turned.apply(&pivot))?)
    };
    (0..count).map(|_| draw()).collect::<Result<_, _>>().map(Poses::unlabelled)
}

fn within_reach(a: &Mesh, b: &Mesh) -> Aabb {
    let centre = b.bounds().centre();
    let radius = b.triangles().flatten().map(|corner| (corner - centre).norm()).fold(0.0, f64::max);
    let margin = Vec3::repeat(GROWTH * radius);
    Aabb { min: a.bounds().min - margin, max: a.bounds().max + margin }
}
