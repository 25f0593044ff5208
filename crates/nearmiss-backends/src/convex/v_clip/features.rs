//! A polytope's features, and the planes between their Voronoi regions.

use nearmiss_geometry::convex::Polytope;
use nearmiss_geometry::{Pose, Vec3};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Feature {
    Vertex(u32),
    Edge(u32),
    Face(u32),
}

impl Default for Feature {
    fn default() -> Self {
        Self::Vertex(0)
    }
}

pub(crate) struct Features {
    polytope: Polytope,
    edges_of_vertices: Vec<Vec<u32>>,
    edges_of_faces: Vec<Vec<u32>>,
}

impl Features {
    pub(super) fn new(polytope: Polytope) -> Self {
        let [mut edges_of_vertices, mut edges_of_faces] =
            [polytope.vertices().len(), polytope.faces().len()]
                .map(|count| vec![Vec::new(); count]);
        for (index, edge) in (0..).zip(polytope.edges()) {
            edge.ends.iter().for_each(|&end| edges_of_vertices[end as usize].push(index));
            edge.faces.iter().for_each(|&face| edges_of_faces[face as usize].push(index));
        }
        Self { polytope, edges_of_vertices, edges_of_faces }
    }

    pub(super) fn memory_bytes(&self) -> usize {
        let lists = self.edges_of_vertices.iter().chain(&self.edges_of_faces);
        self.polytope.memory_bytes()
            + lists.map(|list| size_of_val(list) + 4 * list.capacity()).sum::<usize>()
    }
}

/// A plane, and the feature that is beyond it.
#[derive(Clone, Copy)]
pub(super) struct Wall {
    point: Vec3,
    pub(super) inward: Vec3,
    pub(super) beyond: Feature,
}

impl Wall {
    /// Negative beyond it.
    pub(super) fn height(&self, point: &Vec3) -> f64 {
        (point - self.point).dot(&self.inward)
    }
}

/// A polytope in A's frame.
pub(super) struct Placed<'a> {
    pub(super) features: &'a Features,
    pub(super) pose: &'a Pose,
}

impl Placed<'_> {
    pub(super) fn vertex(&self, vertex: u32) -> Vec3 {
        self.pose.apply(&self.features.polytope.vertices()[vertex as usize])
    }

    /// Its extreme vertex along a direction, with that one's height, by a scan.
    pub(super) fn highest(&self, direction: &Vec3) -> (f64, u32) {
        let heights = (0..self.features.polytope.vertices().len() as u32)
            .map(|it| (self.vertex(it).dot(direction), it));
        heights.fold((f64::NEG_INFINITY, 0), |best, it| if it.0 > best.0 { it } else { best })
    }

    pub(super) fn ends(&self, edge: u32) -> [u32; 2] {
        self.features.polytope.edges()[edge as usize].ends
    }

    pub(super) fn segment(&self, edge: u32) -> [Vec3; 2] {
        self.ends(edge).map(|end| self.vertex(end))
    }

    pub(super) fn faces(&self) -> std::ops::Range<u32> {
        0..self.features.polytope.faces().len() as u32
    }

    pub(super) fn edges_of(&self, face: u32) -> &[u32] {
        &self.features.edges_of_faces[face as usize]
    }

    /// The face's own plane. A height above it is a distance.
    pub(super) fn plane(&self, face: u32) -> Wall {
        let own = &self.features.polytope.faces()[face as usize];
        Wall {
            point: self.vertex(own.corners[0]),
            inward: self.pose.rotate(&own.normal),
            beyond: Feature::Face(face),
        }
    }

    /// One towards each edge. Its normal leads from the edge's other end to the vertex.
    pub(super) fn walls_of_vertex(&self, vertex: u32) -> impl Iterator<Item = Wall> {
        let point = self.vertex(vertex);
        self.features.edges_of_vertices[vertex as usize].iter().map(move |&edge| {
            let [from, to] = self.ends(edge);
            Wall {
                point,
                inward: point - self.vertex(from ^ to ^ vertex),
                beyond: Feature::Edge(edge),
            }
        })
    }

    /// Two towards its ends, and two towards its faces.
    pub(super) fn walls_of_edge(&self, edge: u32) -> [[Wall; 2]; 2] {
        let (own, [from, to]) = (self.features.polytope.edges()[edge as usize], self.segment(edge));
        let at_ends = [(from, to - from, own.ends[0]), (to, from - to, own.ends[1])];
        let at_faces = [(to - from, own.faces[0]), (from - to, own.faces[1])];
        [
            at_ends.map(|(point, inward, end)| Wall {
                point,
                inward,
                beyond: Feature::Vertex(end),
            }),
            at_faces.map(|(along, face)| Wall {
                point: from,
                inward: along.cross(&self.plane(face).inward),
                beyond: Feature::Face(face),
            }),
        ]
    }

    /// One towards each edge. A height above it is a distance.
    pub(super) fn walls_of_face(&self, face: u32) -> impl Iterator<Item = Wall> {
        let normal = self.plane(face).inward;
        self.edges_of(face).iter().map(move |&edge| {
            let [from, to] = self.segment(edge);
            let along = if self.features.polytope.edges()[edge as usize].faces[0] == face {
                to - from
            } else {
                from - to
            };
            Wall {
                point: from,
                inward: normal.cross(&along).normalize(),
                beyond: Feature::Edge(edge),
            }
        })
    }
}
