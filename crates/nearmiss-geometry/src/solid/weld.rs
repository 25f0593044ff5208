//! Welding the copies of a vertex that were each rounded on their own.

use super::box_tree::BoxTree;
use crate::edges::{Edges, ends};
use crate::volume::Aabb;
use crate::{DisjointSets, Vec3};

/// How far apart the vertices are that each round welds, as powers of two of the diagonal. The
/// nearest go first, and a vertex around which the surface has closed takes no further part. So the
/// two sides of a thin wall stay apart.
const ROUNDS: [i32; 4] = [-22, -18, -14, -10];

/// A vertex moves by at most this share of its shortest edge.
const FURTHEST: f64 = 1.0 / 8.0;

/// Has the faces name one vertex for those of the rims that all but coincide. Tells whether any
/// did.
pub(super) fn weld(vertices: &[Vec3], faces: &mut [[u32; 3]], diagonal: f64) -> bool {
    let (at, mut has_changed) = (|vertex: u32| vertices[vertex as usize], false);
    let mut on_rim = rim_with_reach(vertices, faces);
    for width in ROUNDS.map(|power| diagonal * 2_f64.powi(power)) {
        let tree = BoxTree::over(on_rim.iter().map(|&(vertex, _)| Aabb::around([at(vertex)])));
        let (mut same, mut is_joined) = (DisjointSets::new(vertices.len()), false);
        for &(vertex, reach) in &on_rim {
            tree.visit(&Aabb::around([at(vertex)]).grown(width.min(reach)), |index| {
                let (other, its_reach) = on_rim[index as usize];
                is_joined |= (at(other) - at(vertex)).norm() <= width.min(reach).min(its_reach)
                    && same.join(vertex, other);
            });
        }
        if is_joined {
            faces.as_flattened_mut().iter_mut().for_each(|vertex| *vertex = same.root(*vertex));
            (on_rim, has_changed) = (rim_with_reach(vertices, faces), true);
        }
    }
    has_changed
}

/// The vertices of edges that an odd number of triangles share, each with how far it may move.
fn rim_with_reach(vertices: &[Vec3], faces: &[[u32; 3]]) -> Vec<(u32, f64)> {
    let (mut reaches, mut on_rim) = (vec![f64::INFINITY; vertices.len()], Vec::new());
    for edge in Edges::of(faces).all() {
        let both = ends(faces, edge[0]);
        let reach = FURTHEST * (vertices[both[0] as usize] - vertices[both[1] as usize]).norm();
        both.iter()
            .for_each(|&vertex| reaches[vertex as usize] = reaches[vertex as usize].min(reach));
        on_rim.extend(both.into_iter().filter(|_| edge.len() % 2 == 1));
    }
    on_rim.sort_unstable();
    on_rim.dedup();
    on_rim.into_iter().map(|vertex| (vertex, reaches[vertex as usize])).collect()
}
