//! The `normalise` and `scale` options of a mesh.

use std::sync::Arc;

use nearmiss_geometry::{Animation, Mesh, MeshError, Vec3};

use nearmiss_formats::SceneError;

/// Centres the bounding box on the origin and makes its diagonal 1, if `normalise`; then scales
/// each axis about the origin.
///
/// A mirroring scale also reverses the triangles, so that they still face outward. With nothing to
/// do, no bit changes.
pub fn resize(mesh: Mesh, normalise: bool, scale: Vec3) -> Result<Mesh, SceneError> {
    match Resizing::of(&mesh, normalise, scale)? {
        Some(resizing) => resizing.mesh(&mesh),
        None => Ok(mesh),
    }
}

/// Applies to every frame the map that [`resize`] applies to the first, so that the motion is kept.
pub fn resize_animation(
    animation: Arc<Animation>,
    normalise: bool,
    scale: Vec3,
) -> Result<Arc<Animation>, SceneError> {
    let Some(resizing) = Resizing::of(animation.first(), normalise, scale)? else {
        return Ok(animation);
    };
    let mut shown = animation.first().clone();
    let later = (1..animation.frames()).map(|frame| {
        animation.show(frame, &mut shown);
        resizing.vertices(&shown)
    });
    let resized = Animation::new(resizing.mesh(animation.first())?, later.collect());
    resized.map(Arc::new).map_err(|(_, error)| out_of_range(error))
}

struct Resizing {
    centre: Vec3,
    diagonal: f64,
    scale: Vec3,
}

impl Resizing {
    /// `None` if there is nothing to do.
    fn of(mesh: &Mesh, normalise: bool, scale: Vec3) -> Result<Option<Self>, SceneError> {
        if let Some(factor) = scale.iter().find(|factor| !factor.is_finite() || **factor == 0.0) {
            return Err(SceneError::new(format!(
                "`scale` cannot be {factor}; use a finite number other than 0"
            )));
        }
        let (centre, diagonal) = if normalise {
            (mesh.bounds().centre(), mesh.diagonal())
        } else {
            (Vec3::zeros(), 1.0)
        };
        if diagonal == 0.0 {
            return Err(SceneError::new(
                "the mesh is a single point, so it has no size to normalise; remove `normalise`",
            ));
        }
        Ok((normalise || scale != Vec3::repeat(1.0)).then_some(Self { centre, diagonal, scale }))
    }

    fn vertices(&self, mesh: &Mesh) -> Vec<Vec3> {
        mesh.vertices()
            .iter()
            .map(|vertex| ((vertex - self.centre) / self.diagonal).component_mul(&self.scale))
            .collect()
    }

    fn mesh(&self, mesh: &Mesh) -> Result<Mesh, SceneError> {
        let normalised = mesh.map_vertices(|vertex| (vertex - self.centre) / self.diagonal);
        normalised.and_then(|it| it.scaled(&self.scale)).map_err(out_of_range)
    }
}

fn out_of_range(error: MeshError) -> SceneError {
    SceneError::new(format!("`scale` takes the mesh out of range, so bring it nearer 1: {error}"))
}
