//! The rims and the pieces of a mesh whose coincident vertices are welded.

use super::ray::curtain;
use crate::volume::Aabb;
use crate::{DisjointSets, Mesh, Pose, Vec3, rounding_slack};

/// What the tests for inside need to know of how a mesh hangs together. It holds vertex indices, and no coordinates.
#[derive(Debug, Clone)]
pub struct Topology {
    /// The edges that no reversed edge cancels.
    pub(super) rim: Vec<[u32; 2]>,
    /// The edges that two more triangles run along one way than the other.
    pub(super) misoriented: usize,
    vertices: Vec<u32>,
    one_of_each_piece: Vec<u32>,
    /// Four triangles, spread over each piece.
    pub(super) faces_of_each_piece: Vec<[u32; 4]>,
}

impl Topology {
    /// Welds the mesh, and follows its edges.
    pub fn of(mesh: &Mesh) -> Self {
        let faces = mesh.welded_indices();
        let mut sides: Vec<(u64, i8)> = Vec::with_capacity(3 * faces.len());
        for &[a, b, c] in &faces {
            let edges = [(a, b), (b, c), (c, a)].into_iter().filter(|(from, to)| from != to);
            sides.extend(edges.map(|(from, to)| {
                (u64::from(from.min(to)) << 32 | u64::from(from.max(to)), if from < to { 1 } else { -1 })
            }));
        }
        sides.sort_unstable_by_key(|side| side.0);
        let (mut rim, mut misoriented, mut pieces) = (Vec::new(), 0, DisjointSets::new(mesh.vertices().len()));
        for edge in sides.chunk_by(|a, b| a.0 == b.0) {
            let (low, high) = ((edge[0].0 >> 32) as u32, edge[0].0 as u32);
            let surplus: isize = edge.iter().map(|side| isize::from(side.1)).sum();
            rim.extend(std::iter::repeat_n(
                if surplus > 0 { [low, high] } else { [high, low] },
                surplus.unsigned_abs(),
            ));
            misoriented += usize::from(surplus.abs() > 1);
            pieces.join(low, high);
        }
        let mut by_piece: Vec<(u32, u32)> = faces.iter().map(|face| pieces.root(face[0])).zip(0..).collect();
        by_piece.sort_unstable();
        let spread = |piece: &[(u32, u32)]| [1, 3, 5, 7].map(|eighths| piece[piece.len() * eighths / 8].1);
        let mut faces_of_each_piece: Vec<[u32; 4]> = by_piece.chunk_by(|a, b| a.0 == b.0).map(spread).collect();
        faces_of_each_piece.shrink_to_fit();
        let mut vertices = faces.into_flattened();
        vertices.sort_unstable();
        vertices.dedup();
        vertices.shrink_to_fit();
        rim.shrink_to_fit();
        let one_of_each_piece = vertices.iter().copied().filter(|&vertex| pieces.root(vertex) == vertex).collect();
        Self { rim, misoriented, vertices, one_of_each_piece, faces_of_each_piece }
    }

    /// Whether there is no hole. The winding number is then whole, and changes only at the surface.
    pub fn is_closed(&self) -> bool {
        self.rim.is_empty()
    }

    /// One index for each distinct point that a triangle uses.
    pub fn vertices(&self) -> &[u32] {
        &self.vertices
    }

    /// Vertices of which one is inside `other` if any is, given that the two surfaces do not meet.
    pub fn witnesses_against(&self, other: &Self) -> &[u32] {
        if other.is_closed() { &self.one_of_each_piece } else { &self.vertices }
    }

    /// The winding number at a point of the mesh, as `pose` places it. `crossings` is the sum of
    /// [`upward_crossing`](super::upward_crossing) over its posed triangles.
    pub fn winding(&self, mesh: &Mesh, pose: &Pose, point: &Vec3, crossings: i32) -> f64 {
        let at = |vertex: u32| pose.apply(&mesh.vertices()[vertex as usize]);
        f64::from(crossings) + self.rim.iter().map(|&[a, b]| curtain(&at(a), &at(b), point)).sum::<f64>()
    }

    /// Whether a point is inside the posed mesh. `crossings` is as for [`winding`](Self::winding), and is called only if needed.
    #[inline]
    pub fn holds(&self, mesh: &Mesh, pose: &Pose, point: &Vec3, crossings: impl FnOnce() -> i32) -> bool {
        let (local, slack) = (pose.inverse().apply(point), rounding_slack(mesh.reach() + pose.translation().norm()));
        mesh.bounds().grown(slack).overlaps(&Aabb { min: local, max: local })
            && self.winding(mesh, pose, point, crossings()).abs() > 0.5
    }

    /// True only if, within a ball, no hole lets a path go from outside to inside without crossing the surface.
    ///
    /// Off the surface, an edge of a rim turns the winding number by at most its length over 4π·distance² for
    /// each unit moved (the law of Biot and Savart).
    pub fn is_sealed_within(&self, mesh: &Mesh, centre: &Vec3, radius: f64) -> bool {
        let mut drift = 0.0;
        for &[a, b] in &self.rim {
            let (a, b) = (&mesh.vertices()[a as usize], &mesh.vertices()[b as usize]);
            let length = (b - a).norm();
            let clearance = ((a + b) / 2.0 - centre).norm() - length / 2.0 - radius;
            drift += (radius / clearance) * (length / clearance) / (4.0 * std::f64::consts::PI);
            if clearance <= 0.0 || drift >= 0.5 {
                return false;
            }
        }
        let winding = self.winding(mesh, &Pose::IDENTITY, centre, 0);
        (winding - winding.round()).abs() + drift < 0.49
    }

    /// A box around the rim of each hole.
    pub fn holes(&self, mesh: &Mesh) -> Vec<Aabb> {
        let mut loops = DisjointSets::new(mesh.vertices().len());
        self.rim.iter().for_each(|&[a, b]| _ = loops.join(a, b));
        let mut starts: Vec<(u32, u32)> = self.rim.iter().map(|&[start, _]| (loops.root(start), start)).collect();
        starts.sort_unstable();
        let around = |rim: &[(u32, u32)]| Aabb::around(rim.iter().map(|&(_, vertex)| mesh.vertices()[vertex as usize]));
        starts.chunk_by(|a, b| a.0 == b.0).map(around).collect()
    }

    /// The heap bytes that it holds.
    pub fn memory_bytes(&self) -> usize {
        size_of_val(&*self.rim)
            + size_of_val(&*self.vertices)
            + size_of_val(&*self.one_of_each_piece)
            + size_of_val(&*self.faces_of_each_piece)
    }
}
