//! An indexed triangle mesh.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashMapExt};
use serde::{Deserialize, Serialize};

use crate::animation::first_coincident;
use crate::volume::Aabb;
use crate::{DisjointSets, Triangle, Vec3, faces_intersect};

/// No coordinate of a mesh or a pose may exceed this. Distance kernels take fourth powers of
/// lengths, which must not overflow.
pub const LARGEST_COORDINATE: f64 = 1e60;

/// A mesh must have a coordinate at least this large, unless all are zero, so that the same fourth
/// powers do not underflow.
pub const SMALLEST_MESH: f64 = 1e-60;

/// Why vertices and triangles do not make a mesh.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum MeshError {
    /// There is no triangle.
    #[error("the mesh has no triangles; export its faces, not only points or lines")]
    Empty,
    /// There are more vertices or triangles than a 32-bit index can count.
    #[error("the mesh has more than {} vertices or triangles; simplify it", i32::MAX)]
    TooMany,
    /// A triangle names a vertex that does not exist.
    #[error(
        "triangle {triangle} uses vertex {vertex}, but there are only {count} vertices (counting \
         from 0)"
    )]
    NoSuchVertex {
        /// The triangle at fault.
        triangle: usize,
        /// The index that it holds.
        vertex: u32,
        /// How many vertices there are.
        count: usize,
    },
    /// A vertex in use is not finite, or lies beyond [`LARGEST_COORDINATE`].
    #[error(
        "vertex {0} (counting from 0) needs finite coordinates of at most {LARGEST_COORDINATE:e}"
    )]
    BadCoordinate(u32),
    /// Every coordinate is below [`SMALLEST_MESH`].
    #[error("every coordinate is below {SMALLEST_MESH:e}; use a smaller unit of length")]
    TooSmall,
    /// A later frame of an animation has more or fewer vertices than the first.
    #[error(
        "it has {found} vertices, and the first frame {expected}; export every frame from the same \
         mesh"
    )]
    OtherVertexCount {
        /// The frame's vertices.
        found: usize,
        /// The first frame's.
        expected: usize,
    },
}

/// Triangles over shared vertices, both in their original order.
///
/// A mesh has at least one triangle. A vertex that no triangle uses is no part of the shape.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Mesh {
    vertices: Vec<Vec3>,
    indices: Vec<[u32; 3]>,
    bounds: Aabb,
}

impl Mesh {
    /// Checks the indices and the coordinates, and makes a mesh of them.
    pub fn new(vertices: Vec<Vec3>, indices: Vec<[u32; 3]>) -> Result<Self, MeshError> {
        Ok(Self { bounds: Self::checked_bounds(&vertices, &indices)?, vertices, indices })
    }

    pub(crate) fn checked_bounds(
        vertices: &[Vec3],
        indices: &[[u32; 3]],
    ) -> Result<Aabb, MeshError> {
        if indices.is_empty() {
            return Err(MeshError::Empty);
        }
        if vertices.len().max(indices.len()) > i32::MAX as usize {
            return Err(MeshError::TooMany);
        }
        let mut bounds = Aabb::EMPTY;
        for (triangle, corners) in indices.iter().enumerate() {
            for &vertex in corners {
                let count = vertices.len();
                let point = vertices.get(vertex as usize).ok_or(MeshError::NoSuchVertex {
                    triangle,
                    vertex,
                    count,
                })?;
                if !point.iter().all(|x| x.abs() <= LARGEST_COORDINATE) {
                    return Err(MeshError::BadCoordinate(vertex));
                }
                bounds.include(point);
            }
        }
        let largest = bounds.min.amax().max(bounds.max.amax());
        if largest > 0.0 && largest < SMALLEST_MESH {
            return Err(MeshError::TooSmall);
        }
        Ok(bounds)
    }

    /// A mesh of triangles that share no vertices.
    pub fn from_triangles(triangles: &[Triangle]) -> Result<Self, MeshError> {
        let corners = u32::try_from(3 * triangles.len()).map_err(|_| MeshError::TooMany)?;
        Self::new(
            triangles.as_flattened().to_vec(),
            (0..corners).step_by(3).map(|i| [i, i + 1, i + 2]).collect(),
        )
    }

    /// The same triangles with every vertex moved by `map`.
    pub fn map_vertices(&self, map: impl FnMut(&Vec3) -> Vec3) -> Result<Self, MeshError> {
        Self::new(self.vertices.iter().map(map).collect(), self.indices.clone())
    }

    /// The same with each axis scaled about the origin. A mirror also reverses the triangles, so
    /// that they still face outward.
    pub fn scaled(&self, factors: &Vec3) -> Result<Self, MeshError> {
        let mut mesh = self.map_vertices(|vertex| vertex.component_mul(factors))?;
        if factors.map(f64::signum).product() < 0.0 {
            mesh.indices.iter_mut().for_each(|face| face.swap(1, 2));
        }
        Ok(mesh)
    }

    /// Takes on the vertices of another frame of the same mesh, without allocating.
    ///
    /// # Panics
    /// If that has another number of vertices.
    pub fn follow(&mut self, frame: &Self) {
        self.set_vertices(&frame.vertices, frame.bounds);
    }

    pub(crate) fn set_vertices(&mut self, vertices: &[Vec3], bounds: Aabb) {
        self.vertices.copy_from_slice(vertices);
        self.bounds = bounds;
    }

    /// Has the triangles name `names[i]`, which must be at the same point, in the place of vertex
    /// i.
    pub(crate) fn rename_vertices(&mut self, names: &[u32]) {
        self.indices
            .as_flattened_mut()
            .iter_mut()
            .for_each(|vertex| *vertex = names[*vertex as usize]);
    }

    /// All vertices, the unused ones too.
    #[inline]
    pub fn vertices(&self) -> &[Vec3] {
        &self.vertices
    }

    /// The three vertex indices of each triangle.
    #[inline]
    pub fn indices(&self) -> &[[u32; 3]] {
        &self.indices
    }

    /// For each vertex, whether a triangle has it.
    #[doc(hidden)]
    pub fn vertices_in_use(&self) -> Vec<bool> {
        let mut in_use = vec![false; self.vertices().len()];
        self.indices().as_flattened().iter().for_each(|&vertex| in_use[vertex as usize] = true);
        in_use
    }

    /// The same, with one index for all the vertices at a point: the first of them that is in use.
    pub fn welded_indices(&self) -> Vec<[u32; 3]> {
        let names = first_coincident(self, &[&self.vertices]);
        self.indices.iter().map(|face| face.map(|vertex| names[vertex as usize])).collect()
    }

    /// The same triangles, in less memory if they share few vertices, as those of an STL file do.
    /// Vertices that have the same bits are then one.
    #[doc(hidden)]
    pub fn compacted(&self) -> Self {
        if 2 * self.vertices.len() <= 3 * self.indices.len() {
            return self.clone();
        }
        let mut known = HashMap::with_capacity(self.indices.len());
        let mut vertices = Vec::new();
        let name = |vertex: &Vec3| {
            *known.entry([vertex.x, vertex.y, vertex.z].map(f64::to_bits)).or_insert_with(|| {
                vertices.push(*vertex);
                vertices.len() as u32 - 1
            })
        };
        let names: Vec<u32> = self.vertices.iter().map(name).collect();
        vertices.shrink_to_fit();
        let mut mesh = Self { vertices, indices: self.indices.clone(), bounds: self.bounds };
        mesh.rename_vertices(&names);
        mesh
    }

    /// A vertex of each connected piece. Where no surface meets the mesh, one of these is inside a
    /// solid if any point is.
    #[doc(hidden)]
    pub fn one_of_each_piece(&self) -> Vec<u32> {
        let (faces, mut pieces) = (self.welded_indices(), DisjointSets::new(self.vertices.len()));
        faces.iter().for_each(|&[a, b, c]| _ = pieces.join(a, b) | pieces.join(a, c));
        let roots: BTreeSet<u32> = faces.iter().map(|face| pieces.root(face[0])).collect();
        roots.into_iter().collect()
    }

    /// The number of triangles.
    #[inline]
    pub fn triangle_count(&self) -> usize {
        self.indices.len()
    }

    /// The corners of one triangle.
    #[inline]
    pub fn triangle(&self, index: u32) -> Triangle {
        let [i, j, k] = self.indices[index as usize];
        [self.vertices[i as usize], self.vertices[j as usize], self.vertices[k as usize]]
    }

    /// The corners of every triangle, in order.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = Triangle> + Clone + '_ {
        (0..self.indices.len() as u32).map(|index| self.triangle(index))
    }

    /// Whether two triangles meet anywhere but in a vertex or an edge that they share. See
    /// [`faces_intersect`].
    #[inline]
    pub fn faces_intersect(&self, i: u32, j: u32) -> bool {
        faces_intersect(&self.vertices, self.indices[i as usize], self.indices[j as usize])
    }

    /// The smallest axis-aligned box around the triangles.
    #[inline]
    pub fn bounds(&self) -> &Aabb {
        &self.bounds
    }

    /// The length of the diagonal of [`bounds`](Self::bounds).
    pub fn diagonal(&self) -> f64 {
        self.bounds.size().norm()
    }

    /// An upper bound on the distance of any triangle from the origin.
    pub fn reach(&self) -> f64 {
        self.bounds.reach()
    }

    /// The total area of the triangles.
    pub fn area(&self) -> f64 {
        self.triangles().map(|[a, b, c]| (b - a).cross(&(c - a)).norm() / 2.0).sum()
    }

    /// The volume that a closed mesh encloses, which is negative if its faces point inward.
    pub fn signed_volume(&self) -> f64 {
        // Tetrahedra from a distant origin would cancel.
        let centre = self.bounds.centre();
        self.triangles().map(|[a, b, c]| (a - centre).dot(&(b - a).cross(&(c - a)))).sum::<f64>()
            / 6.0
    }

    /// Whether the mesh is closed, or nearly so, with its faces pointing inward.
    #[doc(hidden)]
    pub fn is_inside_out(&self) -> bool {
        let opening: Vec3 = self.triangles().map(|[a, b, c]| (b - a).cross(&(c - a)) / 2.0).sum();
        self.signed_volume() < 0.0 && opening.norm() < 0.01 * self.area()
    }

    /// The bytes that the vertices and indices occupy.
    pub fn memory_bytes(&self) -> usize {
        size_of_val(self.vertices()) + size_of_val(self.indices())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn corners() -> Vec<Vec3> {
        vec![Vec3::zeros(), Vec3::x(), Vec3::y()]
    }

    #[test]
    fn unused_vertices_are_no_part_of_the_shape() {
        let vertices = [corners(), vec![Vec3::repeat(9.0), Vec3::repeat(f64::NAN)]].concat();
        let mesh = Mesh::new(vertices, vec![[0, 1, 2]]).unwrap();
        assert_eq!(mesh.bounds().max, Vec3::new(1.0, 1.0, 0.0));
        assert_eq!(mesh.area(), 0.5);
    }

    #[test]
    fn compacting_keeps_every_corner() {
        let [o, x, y, z] = [Vec3::zeros(), Vec3::x(), Vec3::y(), Vec3::z()];
        let loose = Mesh::from_triangles(&[[o, y, x], [o, x, z], [o, z, y], [x, y, z]]).unwrap();
        let compact = loose.compacted();
        assert_eq!(compact.vertices(), [o, y, x, z]);
        assert!(compact.triangles().eq(loose.triangles()));
    }

    #[test]
    fn an_empty_mesh_is_an_error() {
        assert_eq!(Mesh::new(corners(), vec![]), Err(MeshError::Empty));
    }

    #[test]
    fn a_missing_vertex_is_named() {
        let error = Mesh::new(corners(), vec![[0, 1, 2], [0, 1, 3]]).unwrap_err();
        assert_eq!(error, MeshError::NoSuchVertex { triangle: 1, vertex: 3, count: 3 });
    }

    #[test]
    fn coordinates_out_of_range_are_refused() {
        let mesh = Mesh::new(corners(), vec![[0, 1, 2]]).unwrap();
        assert_eq!(mesh.map_vertices(|v| v * 1e61), Err(MeshError::BadCoordinate(1)));
        assert_eq!(mesh.map_vertices(|v| v * f64::NAN), Err(MeshError::BadCoordinate(0)));
        assert_eq!(mesh.map_vertices(|v| v * 1e-61), Err(MeshError::TooSmall));
    }
}
