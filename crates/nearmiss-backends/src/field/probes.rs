//! Points of a mesh's surface, to be tried against a solid.

use nearmiss_geometry::{Mesh, Vec3};

use super::cloud::{Cloud, Point, arrange};

pub(super) struct Probes {
    /// Measured from `centre`, in `unit`s.
    pub(super) cloud: Cloud,
    pub(super) centre: Vec3,
    pub(super) unit: f64,
    /// Each point is midway between two vertices, which may be one. Kept only if the mesh deforms.
    ends: Vec<[u32; 2]>,
}

#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub(super) midpoints: bool,
    pub(super) tree: bool,
}

impl Probes {
    pub(super) fn new(mesh: &Mesh, choice: Choice, deforms: bool) -> Self {
        // A rigid mesh's coincident vertices are one probe. Those of a deforming one may yet part.
        let faces = if deforms { mesh.indices() } else { &mesh.welded_indices() };
        let mut ends: Vec<[u32; 2]> =
            faces.as_flattened().iter().map(|&vertex| [vertex; 2]).collect();
        if choice.midpoints {
            let edges = mesh.indices().iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
            ends.extend(edges.map(|(from, to)| [from.min(to), from.max(to)]));
        }
        ends.sort_unstable();
        ends.dedup();
        let (centre, unit, midway) = frame(mesh);
        let mut placed: Vec<_> = ends.into_iter().map(|ends| (midway(ends), ends)).collect();
        if choice.tree {
            arrange(&mut placed);
        }
        Self {
            cloud: Cloud::new(placed.iter().map(|(point, _)| *point), choice.tree),
            centre,
            unit,
            ends: if deforms { placed.iter().map(|(_, ends)| *ends).collect() } else { Vec::new() },
        }
    }

    /// Follows a deforming mesh.
    pub(super) fn follow(&mut self, mesh: &Mesh) {
        let midway;
        (self.centre, self.unit, midway) = frame(mesh);
        self.cloud.follow(self.ends.iter().copied().map(midway));
    }

    /// In the mesh's own frame.
    #[inline]
    pub(super) fn point(&self, index: usize) -> Vec3 {
        self.centre + Vec3::from(self.cloud.point(index).map(f64::from)) * self.unit
    }

    pub(super) fn memory_bytes(&self) -> usize {
        self.cloud.memory_bytes() + size_of_val(&*self.ends)
    }
}

/// The centre and the unit for a mesh, and what lies midway between two vertices in those.
fn frame(mesh: &Mesh) -> (Vec3, f64, impl Fn([u32; 2]) -> Point) {
    let (centre, unit) = (mesh.bounds().centre(), mesh.diagonal().max(1e-100));
    let (vertices, half) = (mesh.vertices(), 0.5 / unit);
    let offset = move |vertex: u32| vertices[vertex as usize] - centre;
    (centre, unit, move |[a, b]| ((offset(a) + offset(b)) * half).cast().into())
}
