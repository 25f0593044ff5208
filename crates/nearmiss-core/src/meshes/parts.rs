//! Some of a mesh's triangles, or some of its frames.

use std::sync::Arc;

use nearmiss_geometry::{Animation, Mesh, Vec3};

pub(crate) fn centres(mesh: &Mesh) -> Vec<Vec3> {
    mesh.triangles().map(|[p, q, r]| (p + q + r) / 3.0).collect()
}

pub(crate) fn some_triangles(mesh: &Mesh, triangles: &[u32]) -> Option<Mesh> {
    let corners = || triangles.iter().map(|&triangle| mesh.indices()[triangle as usize]);
    let mut used: Vec<u32> = corners().flatten().collect();
    used.sort_unstable();
    used.dedup();
    let indices = corners()
        .map(|corners| corners.map(|vertex| used.partition_point(|&other| other < vertex) as u32));
    Mesh::new(
        used.iter().map(|&vertex| mesh.vertices()[vertex as usize]).collect(),
        indices.collect(),
    )
    .ok()
}

pub(crate) fn some_triangles_of_each_frame(
    animation: &Animation,
    triangles: &[u32],
) -> Option<Arc<Animation>> {
    let frames =
        (0..animation.frames()).map(|frame| some_triangles(&animation.frame(frame), triangles));
    joined(frames.collect::<Option<Vec<_>>>()?.into_iter())
}

pub(crate) fn some_frames(
    animation: &Animation,
    frames: impl IntoIterator<Item = usize>,
) -> Option<Arc<Animation>> {
    joined(frames.into_iter().map(|frame| animation.frame(frame)))
}

fn joined(mut frames: impl Iterator<Item = Mesh>) -> Option<Arc<Animation>> {
    Animation::new(frames.next()?, frames.map(|mesh| mesh.vertices().to_vec()).collect())
        .ok()
        .map(Arc::new)
}
