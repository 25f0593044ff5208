//! The `normalise` and `scale` options of a mesh.

use nearmiss_geometry::{Mesh, Vec3};

use crate::SceneError;

/// Centres the bounding box on the origin and makes its diagonal 1, if `normalise`; then scales each
/// axis about the origin.
///
/// A mirroring scale also reverses the triangles, so that they still face outward. With nothing to
/// do, no bit changes.
pub fn resize(mesh: Mesh, normalise: bool, scale: Vec3) -> Result<Mesh, SceneError> {
    if let Some(factor) = scale.iter().find(|factor| !factor.is_finite() || **factor == 0.0) {
        return Err(SceneError::new(format!("`scale` cannot be {factor}; use a finite number other than 0")));
    }
    if !normalise && scale == Vec3::repeat(1.0) {
        return Ok(mesh);
    }
    let (centre, diagonal) = if normalise { (mesh.bounds().centre(), mesh.diagonal()) } else { (Vec3::zeros(), 1.0) };
    if diagonal == 0.0 {
        return Err(SceneError::new("the mesh is a single point, so it has no size to normalise; remove `normalise`"));
    }
    let vertices = mesh.vertices().iter().map(|vertex| ((vertex - centre) / diagonal).component_mul(&scale)).collect();
    let mirrors = scale.iter().filter(|factor| **factor < 0.0).count() % 2 == 1;
    let indices = mesh.indices().iter().map(|&[a, b, c]| if mirrors { [a, c, b] } else { [a, b, c] }).collect();
    Mesh::new(vertices, indices)
        .map_err(|error| SceneError::new(format!("`scale` takes the mesh out of range, so bring it nearer 1: {error}")))
}
