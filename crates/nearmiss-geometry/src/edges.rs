//! Which triangles share each edge.
//!
//! A *side* is one triangle's use of an edge. Side 3·t + k of triangle t runs from its corner k to
//! the next.

use rayon::prelude::*;

use crate::DisjointSets;

/// The sides of some triangles, gathered by edge. A triangle that names a vertex twice has none.
pub(crate) struct Edges {
    sides: Vec<u32>,
    /// For each side, where those of its edge start and end in `sides`.
    runs: Vec<[u32; 2]>,
}

/// The vertices that a side runs from and to.
#[inline]
pub(crate) fn ends(faces: &[[u32; 3]], side: u32) -> [u32; 2] {
    let (face, corner) = (faces[side as usize / 3], side as usize % 3);
    [face[corner], face[(corner + 1) % 3]]
}

/// 1 if a side runs from the lower vertex to the higher, and else −1.
#[inline]
pub(crate) fn direction(faces: &[[u32; 3]], side: u32) -> i32 {
    let [from, to] = ends(faces, side);
    if from < to { 1 } else { -1 }
}

/// Whether a triangle names three vertices.
#[inline]
pub(crate) fn is_proper([a, b, c]: [u32; 3]) -> bool {
    a != b && b != c && c != a
}

impl Edges {
    pub(crate) fn of(faces: &[[u32; 3]]) -> Self {
        let keyed = |side: u32| {
            let [from, to] = ends(faces, side);
            (u64::from(from.min(to)) << 32 | u64::from(from.max(to)), side)
        };
        let proper =
            (0..3 * faces.len() as u32).filter(|side| is_proper(faces[*side as usize / 3]));
        let mut sorted: Vec<(u64, u32)> = proper.map(keyed).collect();
        sorted.par_sort_unstable();
        let (mut runs, mut start) = (vec![[0; 2]; 3 * faces.len()], 0);
        for edge in sorted.chunk_by(|a, b| a.0 == b.0) {
            let end = start + edge.len() as u32;
            edge.iter().for_each(|&(_, side)| runs[side as usize] = [start, end]);
            start = end;
        }
        Self { sides: sorted.iter().map(|&(_, side)| side).collect(), runs }
    }

    /// All sides on the same edge, this one included, in rising order.
    #[inline]
    pub(crate) fn around(&self, side: u32) -> &[u32] {
        let [start, end] = self.runs[side as usize];
        &self.sides[start as usize..end as usize]
    }

    /// The sides of each edge.
    pub(crate) fn all(&self) -> impl Iterator<Item = &[u32]> {
        self.sides.chunk_by(|&a, &b| self.runs[a as usize] == self.runs[b as usize])
    }

    /// For each triangle, the first of those that hang together with it by the edges that `joins`
    /// accepts.
    pub(crate) fn pieces(&self, joins: impl Fn(&[u32]) -> bool) -> Vec<u32> {
        let count = self.runs.len() / 3;
        let mut pieces = DisjointSets::new(count);
        for edge in self.all().filter(|edge| joins(edge)) {
            edge[1..].iter().for_each(|side| _ = pieces.join(edge[0] / 3, side / 3));
        }
        (0..count as u32).map(|face| pieces.root(face)).collect()
    }

    /// The sides that no other of the same piece runs against, each after its piece, in order.
    pub(crate) fn rims(&self, faces: &[[u32; 3]], piece_of: &[u32]) -> Vec<(u32, [u32; 2])> {
        let (mut rims, mut sides) = (Vec::new(), Vec::new());
        for edge in self.all() {
            sides.clear();
            sides.extend(
                edge.iter().map(|&side| (piece_of[side as usize / 3], direction(faces, side))),
            );
            sides.sort_unstable();
            let [from, to] = ends(faces, edge[0]);
            for own in sides.chunk_by(|a, b| a.0 == b.0) {
                let surplus: i32 = own.iter().map(|side| side.1).sum();
                let run = if (surplus > 0) == (from < to) { [from, to] } else { [to, from] };
                rims.extend(std::iter::repeat_n((own[0].0, run), surplus.unsigned_abs() as usize));
            }
        }
        rims.sort_unstable();
        rims
    }
}
