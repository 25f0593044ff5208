//! The size, topology and defects of a mesh.

use nearmiss_geometry::predicates::orient2d;
use nearmiss_geometry::{DisjointSets, Mesh, Triangle};
use rayon::prelude::*;

/// Facts about a mesh. Coincident vertices are welded for the topology only.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct MeshFacts {
    /// The number of triangles.
    pub triangles: usize,
    /// The number of vertices as stored: unwelded, and the unused ones too.
    pub vertices: usize,
    /// The vertices that no triangle uses. They are no part of the shape.
    pub unused_vertices: usize,
    /// The total area of the triangles.
    pub area: f64,
    /// The least coordinate on each axis.
    pub min: [f64; 3],
    /// The greatest coordinate on each axis.
    pub max: [f64; 3],
    /// Whether the surface parts an inside from an outside: an even number of triangles meet at every edge.
    pub closed: bool,
    /// The pieces that share no vertex with each other.
    pub components: usize,
    /// The loops of boundary edges.
    pub holes: usize,
    /// The edges of just one triangle.
    pub boundary_edges: usize,
    /// The edges of more than two triangles.
    pub non_manifold_edges: usize,
    /// The edges whose triangles cannot be paired off to agree on which side is outside.
    pub misoriented_edges: usize,
    /// The triangles whose corners are exactly collinear.
    pub zero_area_triangles: usize,
    /// The volume, if the mesh is closed and consistently oriented. It is negative if the faces point inward.
    pub volume: Option<f64>,
}

/// Measures a mesh, and counts its defects.
pub fn inspect(mesh: &Mesh) -> MeshFacts {
    let mut used = vec![false; mesh.vertices().len()];
    mesh.indices().as_flattened().iter().for_each(|&vertex| used[vertex as usize] = true);
    let (faces, mut named) = (mesh.welded_indices(), vec![false; used.len()]);
    faces.as_flattened().iter().for_each(|&vertex| named[vertex as usize] = true);
    let mut facts = MeshFacts {
        triangles: mesh.triangle_count(),
        vertices: used.len(),
        unused_vertices: used.iter().filter(|used| !**used).count(),
        area: mesh.area(),
        min: mesh.bounds().min.into(),
        max: mesh.bounds().max.into(),
        closed: false,
        components: named.iter().filter(|named| **named).count(),
        holes: 0,
        boundary_edges: 0,
        non_manifold_edges: 0,
        misoriented_edges: 0,
        zero_area_triangles: mesh.triangles().filter(is_collinear).count(),
        volume: None,
    };

    let mut pieces = DisjointSets::new(used.len());
    let mut sides = Vec::with_capacity(3 * facts.triangles);
    for [a, b, c] in faces {
        facts.components -= usize::from(pieces.join(a, b)) + usize::from(pieces.join(a, c));
        // A triangle that has collapsed to an edge or a point neither opens nor closes anything.
        if a != b && b != c && c != a {
            sides.extend([(a, b), (b, c), (c, a)].map(|(from, to)| ([from.min(to), from.max(to)], from < to)));
        }
    }
    sides.par_sort_unstable();

    facts.closed = !sides.is_empty();
    let mut rims = DisjointSets::new(used.len());
    for edge in sides.chunk_by(|a, b| a.0 == b.0) {
        let forward = edge.iter().filter(|(_, forward)| *forward).count();
        facts.closed &= edge.len() % 2 == 0;
        facts.non_manifold_edges += usize::from(edge.len() > 2);
        facts.misoriented_edges += usize::from(forward.abs_diff(edge.len() - forward) > 1);
        if let &[([a, b], _)] = edge {
            facts.boundary_edges += 1;
            // Counting the edges that close a loop tells apart two holes that touch at a vertex.
            facts.holes += usize::from(!rims.join(a, b));
        }
    }
    facts.volume = (facts.closed && facts.misoriented_edges == 0).then(|| signed_volume(mesh));
    facts
}

fn is_collinear([a, b, c]: &Triangle) -> bool {
    [(0, 1), (1, 2), (2, 0)].iter().all(|&(u, v)| orient2d([a[u], a[v]], [b[u], b[v]], [c[u], c[v]]) == 0)
}

/// Sums tetrahedra from the centre, since from a distant origin they would cancel.
fn signed_volume(mesh: &Mesh) -> f64 {
    let centre = mesh.bounds().centre();
    mesh.triangles().map(|[a, b, c]| (a - centre).dot(&(b - a).cross(&(c - a)))).sum::<f64>() / 6.0
}
