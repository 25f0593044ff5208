//! The convex hull of some points, with its features.

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};

use super::normal::unit_normal;
use crate::predicates::{along, orient2d, orient3d};
use crate::volume::hull::{convex_hull, distinct};
use crate::{DisjointSets, Vec3};

/// A convex hull. Faces that are exactly coplanar are one, and every vertex is a corner.
///
/// One without volume is a polygon with two faces, or else a segment or a point, which have no
/// faces and no edges.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Polytope {
    vertices: Vec<Vec3>,
    faces: Vec<Face>,
    edges: Vec<Edge>,
    /// Where each vertex's neighbours begin, and at last their number.
    starts: Vec<u32>,
    neighbours: Vec<u32>,
}

/// A convex polygon.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Face {
    /// The outward unit normal.
    pub normal: Vec3,
    /// Its vertices, anticlockwise as seen from outside.
    pub corners: Vec<u32>,
}

/// Where two faces meet.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Edge {
    /// In the order in which the first face passes them.
    pub ends: [u32; 2],
    /// The faces.
    pub faces: [u32; 2],
}

impl Polytope {
    /// The points are finite, and there is at least one.
    pub(super) fn around(points: Vec<Vec3>) -> Self {
        // Adding zero makes the two zeros one.
        let points = distinct(points.into_iter().map(|point| point.add_scalar(0.0)).collect());
        let mut loops = solid_faces(&points).unwrap_or_else(|| flat_faces(&points));
        let mut used: Vec<u32> =
            loops.iter().flatten().copied().chain([0, points.len() as u32 - 1]).collect();
        used.sort_unstable();
        used.dedup();
        loops
            .iter_mut()
            .flatten()
            .for_each(|corner| *corner = used.partition_point(|it| it < corner) as u32);
        let vertices: Vec<Vec3> = used.iter().map(|&index| points[index as usize]).collect();

        let mut face_of = BTreeMap::new();
        for (face, corners) in (0..).zip(&loops) {
            face_of.extend(sides(corners).map(|ends| (ends, face)));
        }
        let forward = face_of.iter().filter(|([from, to], _)| from < to);
        let edges = forward
            .map(|(&ends @ [from, to], &face)| Edge { ends, faces: [face, face_of[&[to, from]]] })
            .collect();
        let links: Vec<[u32; 2]> =
            if vertices.len() == 2 { vec![[0, 1], [1, 0]] } else { face_of.into_keys().collect() };
        let start = |vertex| links.partition_point(|&[from, _]| from < vertex) as u32;
        let (starts, neighbours) = (
            (0..=vertices.len() as u32).map(start).collect(),
            links.iter().map(|link| link[1]).collect(),
        );
        let faces = loops
            .into_iter()
            .map(|corners| Face { normal: normal_of(&corners, &vertices), corners })
            .collect();
        Self { vertices, faces, edges, starts, neighbours }
    }

    /// Its corners, sorted by their coordinates.
    #[inline]
    pub fn vertices(&self) -> &[Vec3] {
        &self.vertices
    }

    /// Its faces.
    #[inline]
    pub fn faces(&self) -> &[Face] {
        &self.faces
    }

    /// Its edges, each once.
    #[inline]
    pub fn edges(&self) -> &[Edge] {
        &self.edges
    }

    /// The vertices that an edge joins to this one.
    #[inline]
    pub fn neighbours(&self, vertex: usize) -> &[u32] {
        &self.neighbours[self.starts[vertex] as usize..self.starts[vertex + 1] as usize]
    }

    /// Whether it is more than a polygon.
    pub fn has_volume(&self) -> bool {
        self.faces.len() > 2
    }

    /// Its surface. That of a segment or a point is a triangle of no area.
    pub fn triangles(&self) -> Vec<[u32; 3]> {
        let last = self.vertices.len() as u32 - 1;
        let fans = self.faces.iter().flat_map(|Face { corners, .. }| {
            corners[1..].windows(2).map(|ends| [corners[0], ends[0], ends[1]])
        });
        fans.chain(self.faces.is_empty().then_some([0, last, last])).collect()
    }

    /// The heap bytes that a copy of it holds.
    pub fn memory_bytes(&self) -> usize {
        let of_faces: usize =
            self.faces.iter().map(|face| size_of::<Face>() + size_of_val(&face.corners[..])).sum();
        of_faces
            + size_of_val(&self.vertices[..])
            + size_of_val(&self.edges[..])
            + 4 * (self.starts.len() + self.neighbours.len())
    }
}

fn sides(corners: &[u32]) -> impl Iterator<Item = [u32; 2]> {
    corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}

/// From three corners that are far apart.
fn normal_of(corners: &[u32], vertices: &[Vec3]) -> Vec3 {
    let corner = |third: usize| &vertices[corners[third * corners.len() / 3] as usize];
    unit_normal(corner(0), corner(1), corner(2))
}

/// The corners of each face, of distinct and sorted points. `None` if they span no volume.
fn solid_faces(points: &[Vec3]) -> Option<Vec<Vec<u32>>> {
    let index =
        |point: Vec3| points.partition_point(|other| other.as_slice() < point.as_slice()) as u32;
    let triangles: Vec<[u32; 3]> =
        convex_hull(points.to_vec())?.into_iter().map(|corners| corners.map(index)).collect();
    let with_sides = || {
        (0..)
            .zip(&triangles)
            .flat_map(|(triangle, corners)| sides(corners).map(move |ends| (ends, triangle)))
    };
    let triangle_of: HashMap<[u32; 2], u32> = with_sides().collect();

    let (mut faces, mut creases) = (DisjointSets::new(triangles.len()), Vec::new());
    for ([from, to], triangle) in with_sides() {
        let across = triangle_of[&[to, from]];
        let [a, b, c] = triangles[triangle as usize].map(|corner| &points[corner as usize]);
        let far = triangles[across as usize]
            .into_iter()
            .find(|&corner| corner != from && corner != to)?;
        if orient3d(a, b, c, &points[far as usize]) == 0 {
            faces.join(triangle, across);
        } else {
            creases.push((triangle, from, to));
        }
    }
    let (mut outlines, mut degrees) =
        (BTreeMap::<u32, BTreeMap<u32, u32>>::new(), vec![0; points.len()]);
    for (triangle, from, to) in creases {
        outlines.entry(faces.root(triangle)).or_default().insert(from, to);
        degrees[from as usize] += 1;
    }
    // A point with only two creases lies within an edge.
    let corners = |next: &BTreeMap<u32, u32>| {
        let all =
            std::iter::successors(next.keys().next().copied(), |from| next.get(from).copied());
        all.take(next.len()).filter(|&point| degrees[point as usize] > 2).collect()
    };
    Some(outlines.values().map(corners).collect())
}

/// Both sides of their polygon, by Andrew's monotone chain. Nothing if they lie on a line.
fn flat_faces(points: &[Vec3]) -> Vec<Vec<u32>> {
    let last = points.len() as u32 - 1;
    let turn = |axis: usize, corners: [u32; 3]| {
        let [a, b, c] = corners.map(|corner| along(axis, &points[corner as usize]));
        orient2d(a, b, c)
    };
    let Some(axis) = (0..3).find(|&axis| (1..last).any(|point| turn(axis, [0, point, last]) != 0))
    else {
        return Vec::new();
    };
    let chain = |order: &mut dyn Iterator<Item = u32>| {
        let mut chain: Vec<u32> = Vec::new();
        for point in order {
            while matches!(chain[..], [.., a, b] if turn(axis, [a, b, point]) <= 0) {
                chain.pop();
            }
            chain.push(point);
        }
        chain.pop();
        chain
    };
    let front = [chain(&mut (0..=last)), chain(&mut (0..=last).rev())].concat();
    vec![front.iter().rev().copied().collect(), front]
}
