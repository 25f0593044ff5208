//! Faces to triangles that cover them, use every corner and keep their orientation.

use std::collections::HashSet;

use earcut::Earcut;
use nearmiss_geometry::Vec3;
use nearmiss_geometry::predicates::orient2d;

/// Buffers that pass from face to face.
#[derive(Default)]
pub(super) struct Triangulator {
    earcut: Earcut<f64>,
    /// The face in a coordinate plane, running anticlockwise.
    outline: Vec<[f64; 2]>,
}

impl Triangulator {
    pub(super) fn triangulate(
        &mut self,
        vertices: &[Vec3],
        face: &[u32],
        triangles: &mut Vec<[u32; 3]>,
    ) {
        if let &[a, b, c] = face {
            return triangles.push([a, b, c]);
        }
        self.project(vertices, face);
        let corners = |triangle: [usize; 3]| triangle.map(|corner| face[corner]);
        let fan = |apex: usize| {
            (1..face.len() - 1).map(move |k| [0, k, k + 1].map(|i| (apex + i) % face.len()))
        };
        // The fan from the first corner is what other readers give, so it is kept wherever it is
        // right. The fan from the second settles every other quadrilateral that does not cross
        // itself.
        if let Some(apex) = (0..2).find(|&apex| fan(apex).all(|triangle| self.turn(triangle) > 0)) {
            triangles.extend(fan(apex).map(corners));
        } else if let Some(ears) = self.clip_ears() {
            triangles.extend(ears.into_iter().map(corners));
        } else {
            // An outline that is flat or crosses itself has no inside. A fan at least keeps all its
            // edges.
            triangles.extend(fan(0).map(corners));
        }
    }

    /// Drops the axis nearest to the face's normal, which rounds nothing.
    fn project(&mut self, vertices: &[Vec3], face: &[u32]) {
        let point = |corner: u32| vertices[corner as usize];
        let spoke = |corner: u32| point(corner) - point(face[0]);
        let normal: Vec3 = face.windows(2).map(|edge| spoke(edge[0]).cross(&spoke(edge[1]))).sum();
        let axis = normal.iamax();
        let (u, v) = ((axis + 1) % 3, (axis + 2) % 3);
        let (u, v) = if normal[axis] < 0.0 { (v, u) } else { (u, v) };
        self.outline.clear();
        self.outline.extend(face.iter().map(|&corner| [point(corner)[u], point(corner)[v]]));
    }

    fn turn(&self, [a, b, c]: [usize; 3]) -> i8 {
        orient2d(self.outline[a], self.outline[b], self.outline[c])
    }

    fn doubled_area(&self, triangle: [usize; 3]) -> f64 {
        let [a, b, c] = triangle.map(|corner| self.outline[corner]);
        (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
    }

    /// `None` if the ears do not add up to the face.
    fn clip_ears(&mut self) -> Option<Vec<[usize; 3]>> {
        let mut corners: Vec<usize> = Vec::new();
        self.earcut.earcut(self.outline.iter().copied(), &[], &mut corners);
        let mut ears = corners.as_chunks().0.to_vec();
        // Corners in the outline's order run the way the outline does.
        ears.iter_mut().for_each(|ear: &mut [usize; 3]| ear.sort_unstable());
        let whole: f64 = (2..self.outline.len()).map(|k| self.doubled_area([0, k - 1, k])).sum();
        let covered: f64 = ears.iter().map(|&ear| self.doubled_area(ear).abs()).sum();
        // Exporters round coordinates, which can make an outline cross itself by a little.
        ((covered - whole).abs() < 0.01 * whole).then(|| self.restore_straight_corners(ears))
    }

    /// Ear clipping may skip a corner that lies on a straight edge. The neighbouring face still
    /// uses that corner, so the mesh would seem to have a crack. This splits the ear that passes
    /// over it.
    fn restore_straight_corners(&self, mut ears: Vec<[usize; 3]>) -> Vec<[usize; 3]> {
        let count = self.outline.len();
        if ears.len() == count - 2 {
            return ears;
        }
        let edges: HashSet<_> =
            ears.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]).collect();
        let mut shortcuts = edges.clone();
        shortcuts.retain(|&(from, to)| (from + 1) % count != to && !edges.contains(&(to, from)));
        let mut done = Vec::new();
        while let Some([a, b, c]) = ears.pop() {
            let split =
                [[a, b, c], [b, c, a], [c, a, b]].into_iter().find_map(|[from, to, apex]| {
                    let pieces = (from..from + (to + count - from) % count)
                        .map(move |k| [k % count, (k + 1) % count, apex]);
                    (shortcuts.remove(&(from, to))
                        && pieces.clone().all(|piece| self.turn(piece) >= 0))
                    .then_some(pieces)
                });
            match split {
                Some(pieces) => ears.extend(pieces),
                None => done.push([a, b, c]),
            }
        }
        done
    }
}
