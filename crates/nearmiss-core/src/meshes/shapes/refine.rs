//! Cuts a polyhedron into any even number of well-shaped triangles, without changing the solid.
//!
//! Halving an edge adds two triangles. The longest edges go first, which evens out the sizes, and
//! flips keep each flat face Delaunay, which removes the slivers.

use std::collections::HashMap;

use nearmiss_geometry::{Mesh, Vec3};

use nearmiss_formats::SceneError;

/// A sweep halves the edges whose squared length is at least this share of the longest's.
const SWEEP_SHARE: f64 = 0.7;
/// The diagonals of a rectangle are equally good. Without a margin, rounding could flip them for
/// ever.
const FLIP_MARGIN: f64 = 1e-6;

/// A closed surface as half-edges. Half-edge 3t + i of triangle t runs from its corner i to the
/// next.
pub(super) struct Polyhedron {
    vertices: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
    /// For each half-edge, the one that runs back along it.
    twins: Vec<u32>,
    /// For each triangle, the flat face that it lies in.
    faces: Vec<u16>,
    /// A linked list in which each triangle follows the one that it was cut from.
    successors: Vec<u32>,
    /// The half-edges that may have stopped being Delaunay.
    suspects: Vec<usize>,
}

fn next(edge: usize) -> usize {
    edge - edge % 3 + (edge + 1) % 3
}

impl Polyhedron {
    pub(super) fn new(vertices: Vec<Vec3>) -> Self {
        Self {
            vertices,
            triangles: vec![],
            twins: vec![],
            faces: vec![],
            successors: vec![],
            suspects: vec![],
        }
    }

    /// Adds a convex part of a flat face, anticlockwise from outside. Together they must close the
    /// surface.
    pub(super) fn add_quad(&mut self, face: u16, [a, b, c, d]: [u32; 4]) {
        self.triangles.extend([[a, b, c], [a, c, d]]);
        self.faces.extend([face; 2]);
    }

    /// The mesh with `triangles` rounded down to even, or the polyhedron itself if that has more.
    pub(super) fn refine(mut self, triangles: usize) -> Result<Mesh, SceneError> {
        let edges = 0..3 * self.triangles.len();
        let by_ends: HashMap<_, _> =
            edges.clone().map(|edge| ((self.start(edge), self.start(next(edge))), edge)).collect();
        self.twins = edges
            .clone()
            .map(|edge| by_ends[&(self.start(next(edge)), self.start(edge))] as u32)
            .collect();
        self.successors = (1..=self.triangles.len() as u32).collect();
        self.suspects = edges.collect();
        self.restore_delaunay();

        while self.triangles.len() + 2 <= triangles {
            let edges = 0..self.twins.len();
            let long = SWEEP_SHARE
                * edges.clone().map(|edge| self.squared_length(edge)).fold(0.0, f64::max);
            for edge in edges {
                if self.triangles.len() + 2 <= triangles
                    && self.squared_length(edge) >= long
                    && self.is_terminal(edge)
                {
                    self.halve(edge);
                    self.restore_delaunay();
                }
            }
        }
        self.into_mesh()
    }

    fn start(&self, edge: usize) -> u32 {
        self.triangles.as_flattened()[edge]
    }

    fn point(&self, edge: usize) -> Vec3 {
        self.vertices[self.start(edge) as usize]
    }

    fn twin(&self, edge: usize) -> usize {
        self.twins[edge] as usize
    }

    fn squared_length(&self, edge: usize) -> f64 {
        (self.point(next(edge)) - self.point(edge)).norm_squared()
    }

    /// The four half-edges around the two triangles at an edge, anticlockwise from its end.
    fn surround(&self, edge: usize) -> [usize; 4] {
        let twin = self.twin(edge);
        [next(edge), next(next(edge)), next(twin), next(next(twin))]
    }

    /// Whether the edge is the longest in both its triangles, as the longest of all always is.
    fn is_terminal(&self, edge: usize) -> bool {
        let length = self.squared_length(edge);
        self.surround(edge).iter().all(|&side| self.squared_length(side) <= length)
    }

    fn link(&mut self, edge: usize, twin: usize) {
        (self.twins[edge], self.twins[twin]) = (twin as u32, edge as u32);
    }

    /// Makes room for a triangle that is cut from `parent`.
    fn add_child(&mut self, parent: usize) -> usize {
        let child = self.triangles.len();
        self.triangles.push([0; 3]);
        self.twins.extend([0; 3]);
        self.faces.push(self.faces[parent]);
        let successor = std::mem::replace(&mut self.successors[parent], child as u32);
        self.successors.push(successor);
        child
    }

    fn halve(&mut self, edge: usize) {
        let middle = self.vertices.len() as u32;
        self.vertices.push((self.point(edge) + self.point(next(edge))) / 2.0);
        let sides = self.surround(edge).map(|side| (self.start(side), self.twin(side)));
        let (near, far) = (edge / 3, self.twin(edge) / 3);
        let fan = [near, self.add_child(near), far, self.add_child(far)];
        for (k, triangle) in fan.into_iter().enumerate() {
            self.triangles[triangle] = [sides[k].0, sides[(k + 1) % 4].0, middle];
            self.link(3 * triangle, sides[k].1);
            self.link(3 * triangle + 1, 3 * fan[(k + 1) % 4] + 2);
            self.suspects.push(3 * triangle);
        }
    }

    /// Lawson's flips: an edge inside a face turns if the angles opposite it sum to more than π,
    /// which is when their cotangents sum to less than zero.
    fn restore_delaunay(&mut self) {
        while let Some(edge) = self.suspects.pop() {
            let twin = self.twin(edge);
            if self.faces[edge / 3] == self.faces[twin / 3]
                && self.cotangent(edge) + self.cotangent(twin) < -FLIP_MARGIN
            {
                self.flip(edge);
            }
        }
    }

    fn cotangent(&self, edge: usize) -> f64 {
        let apex = self.point(next(next(edge)));
        let (u, v) = (self.point(edge) - apex, self.point(next(edge)) - apex);
        u.dot(&v) / u.cross(&v).norm()
    }

    fn flip(&mut self, edge: usize) {
        let [b, c, a, d] = self.surround(edge).map(|side| (self.start(side), self.twin(side)));
        let (near, far) = (edge / 3, self.twin(edge) / 3);
        for (triangle, [first, second, third]) in [(near, [c, a, d]), (far, [d, b, c])] {
            self.triangles[triangle] = [first.0, second.0, third.0];
            self.link(3 * triangle, first.1);
            self.link(3 * triangle + 1, second.1);
            self.suspects.extend([3 * triangle, 3 * triangle + 1]);
        }
        self.link(3 * near + 2, 3 * far + 2);
    }

    /// Stores neighbours together, as exporters do. In order of creation they would be scattered,
    /// and every backend would pay for that in cache misses.
    fn into_mesh(self) -> Result<Mesh, SceneError> {
        drop((self.twins, self.faces));
        let mut numbers = vec![None; self.vertices.len()];
        let mut vertices = Vec::with_capacity(self.vertices.len());
        let mut triangles = Vec::with_capacity(self.triangles.len());
        let mut triangle = 0;
        for _ in 0..self.triangles.len() {
            triangles.push(self.triangles[triangle].map(|vertex| {
                *numbers[vertex as usize].get_or_insert_with(|| {
                    vertices.push(self.vertices[vertex as usize]);
                    vertices.len() as u32 - 1
                })
            }));
            triangle = self.successors[triangle] as usize;
        }
        Ok(Mesh::new(vertices, triangles)?)
    }
}
