//! The size, topology and defects of a mesh.

mod nesting;
mod shells;

use nearmiss_geometry::predicates::orient2d;
use nearmiss_geometry::solid::Solid;
use nearmiss_geometry::{DisjointSets, Mesh, Triangle};
use rayon::prelude::*;

use self::shells::Facing;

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
    /// Whether the surface parts an inside from an outside: an even number of triangles meet at
    /// every edge.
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
    /// The pieces, joined by edges, that are inside out. One with wide holes has no inside, and is
    /// not counted.
    pub reversed_pieces: usize,
    /// Whether every piece that has an inside is reversed, and those are most of the triangles.
    pub inside_out: bool,
    /// The pieces that rightly face inward, since they lie within another.
    pub cavities: usize,
    /// The volume of the solid that it bounds, if it has an inside.
    pub volume: Option<f64>,
    /// A sentence for each kind of defect, with a triangle at which to find it.
    pub defects: Vec<String>,
}

/// One triangle's side of an edge.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Side {
    /// The lower vertex first.
    ends: [u32; 2],
    triangle: u32,
    /// Whether the triangle runs from the lower to the higher.
    forward: bool,
}

/// How often a defect occurs, and the first triangle that has it.
#[derive(Clone, Copy, Default)]
struct Tally {
    count: usize,
    first: Option<u32>,
}

impl Tally {
    fn add(&mut self, triangle: u32) {
        self.count += 1;
        self.first = Some(self.first.map_or(triangle, |first| first.min(triangle)));
    }

    fn describe(self, noun: &str, meaning: &str) -> Option<String> {
        let (count, triangle) = (self.count, self.first?);
        let (plural, one) = if count == 1 { ("", "") } else { ("s", "one ") };
        Some(format!("{count} {noun}{plural}, {one}at triangle {triangle}: {meaning}"))
    }
}

/// Measures a mesh, and counts its defects.
pub fn inspect(mesh: &Mesh) -> MeshFacts {
    let (vertices, faces) = (mesh.vertices().len(), mesh.welded_indices());
    let components = components(&faces, vertices);
    let sides = sorted_sides(faces);

    let [mut holes, mut non_manifold, mut misoriented, mut zero_area] = [Tally::default(); 4];
    let (mut closed, mut boundary_edges, mut rims) =
        (!sides.is_empty(), 0, DisjointSets::new(vertices));
    for edge in edges(&sides) {
        closed &= edge.len() % 2 == 0;
        if edge.len() > 2 {
            non_manifold.add(edge[0].triangle);
        }
        if surplus(edge).abs() > 1 {
            misoriented.add(edge[0].triangle);
        }
        if let &[Side { ends: [a, b], triangle, .. }] = edge {
            boundary_edges += 1;
            // Counting the edges that close a loop tells apart two holes that touch at a vertex.
            if !rims.join(a, b) {
                holes.add(triangle);
            }
        }
    }
    mesh.triangles()
        .zip(0..)
        .filter(|(triangle, _)| is_collinear(triangle))
        .for_each(|(_, id)| zero_area.add(id));

    let Facing { reversed, inside_out, cavities } = Facing::of(mesh, &sides);
    let defects = [
        holes.describe("hole", "the surface is open there"),
        non_manifold.describe("non-manifold edge", "more than two triangles meet there"),
        zero_area.describe("zero-area triangle", "the corners lie on one line"),
        misoriented.describe("misoriented edge", "neighbours disagree on which side is outside"),
        if inside_out {
            Some("reversed orientation: the whole mesh is inside out".to_owned())
        } else {
            reversed.describe("reversed piece", "such a piece is inside out")
        },
    ];
    MeshFacts {
        triangles: mesh.triangle_count(),
        vertices,
        unused_vertices: vertices - count_used(mesh.indices(), vertices),
        area: mesh.area(),
        min: mesh.bounds().min.into(),
        max: mesh.bounds().max.into(),
        closed,
        components,
        holes: holes.count,
        boundary_edges,
        non_manifold_edges: non_manifold.count,
        misoriented_edges: misoriented.count,
        zero_area_triangles: zero_area.count,
        reversed_pieces: reversed.count,
        inside_out,
        cavities,
        volume: Solid::of(mesh).ok().map(|solid| solid.volume()),
        defects: defects.into_iter().flatten().collect(),
    }
}

fn count_used(faces: &[[u32; 3]], vertices: usize) -> usize {
    let mut used = vec![false; vertices];
    faces.as_flattened().iter().for_each(|&vertex| used[vertex as usize] = true);
    used.into_iter().filter(|&used| used).count()
}

fn components(faces: &[[u32; 3]], vertices: usize) -> usize {
    let mut pieces = DisjointSets::new(vertices);
    let joins = faces
        .iter()
        .map(|&[a, b, c]| usize::from(pieces.join(a, b)) + usize::from(pieces.join(a, c)));
    count_used(faces, vertices) - joins.sum::<usize>()
}

fn sorted_sides(faces: Vec<[u32; 3]>) -> Vec<Side> {
    let mut sides = Vec::with_capacity(3 * faces.len());
    // A triangle that has collapsed to an edge or a point neither opens nor closes anything.
    for ([a, b, c], triangle) in
        faces.into_iter().zip(0..).filter(|([a, b, c], _)| a != b && b != c && c != a)
    {
        let side = |(from, to): (u32, u32)| Side {
            ends: [from.min(to), from.max(to)],
            triangle,
            forward: from < to,
        };
        sides.extend([(a, b), (b, c), (c, a)].map(side));
    }
    sides.par_sort_unstable();
    sides
}

fn edges(sides: &[Side]) -> impl Iterator<Item = &[Side]> {
    sides.chunk_by(|a, b| a.ends == b.ends)
}

/// How many more triangles run along an edge forward than backward.
fn surplus(edge: &[Side]) -> isize {
    edge.iter().map(|side| if side.forward { 1 } else { -1 }).sum()
}

fn is_collinear([a, b, c]: &Triangle) -> bool {
    [(0, 1), (1, 2), (2, 0)]
        .iter()
        .all(|&(u, v)| orient2d([a[u], a[v]], [b[u], b[v]], [c[u], c[v]]) == 0)
}
