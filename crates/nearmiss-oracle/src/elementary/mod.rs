//! Whether a vertex touches a face, or an edge an edge, decided exactly.
//!
//! Both ask whether a moving triangle ever holds the origin. For a vertex and a face, its corners
//! are the differences between the vertex and each corner. The differences between two edges fill a
//! parallelogram, which is two such triangles. Floating point settles the clear cases, and whole
//! numbers the rest.

mod exact;
mod filter;
mod polynomial;

use std::collections::BTreeSet;

use nearmiss_geometry::Mesh;
use nearmiss_geometry::moving::Impact;
use nearmiss_geometry::moving::{FeaturePair, Pairing};
use nearmiss_geometry::volume::Aabb;
use rayon::prelude::*;

use crate::within::{Run, box_pairs};

/// For each corner of a triangle, the two of the four vertices whose difference it is.
type Differences = [[usize; 2]; 3];

/// Whether two features touch at any time of their step.
pub fn touch(pairing: Pairing, features: &FeaturePair) -> bool {
    let triangles: &[Differences] = match pairing {
        Pairing::VertexFace => &[[[0, 1], [0, 2], [0, 3]]],
        Pairing::EdgeEdge => &[[[0, 2], [1, 2], [1, 3]], [[0, 2], [0, 3], [1, 3]]],
    };
    let holds = |corners| {
        filter::holds_origin(features, corners)
            .unwrap_or_else(|| exact::holds_origin(features, corners))
    };
    triangles.iter().any(holds)
}

/// The features of a mesh that touch between two of its frames, and have no vertex in common.
pub fn impacts(from: &Mesh, to: &Mesh) -> Vec<Impact> {
    let (mut vertices, mut edges, mut faces) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
    for &(mut face) in from.indices() {
        face.sort_unstable();
        let [i, j, k] = face;
        vertices.extend(face);
        edges.extend([[i, j], [j, k], [i, k]].into_iter().filter(|[from, to]| from != to));
        faces.insert(face);
    }
    let (edges, faces) = (Vec::from_iter(edges), Vec::from_iter(faces));
    let path = |vertices: &[u32]| {
        Aabb::around(
            vertices
                .iter()
                .flat_map(|&vertex| [from, to].map(|mesh| mesh.vertices()[vertex as usize])),
        )
    };
    let touches = |pairing, vertices| {
        touch(pairing, &FeaturePair::among(from.vertices(), to.vertices(), vertices))
    };

    let ends = |i: u32, j: u32| {
        [edges[i as usize][0], edges[i as usize][1], edges[j as usize][0], edges[j as usize][1]]
    };
    let crossings = box_pairs(edges.iter().map(|edge| path(edge)), |i, j| {
        let [a, b, c, d] = ends(i, j);
        a != c && a != d && b != c && b != d && touches(Pairing::EdgeEdge, [a, b, c, d])
    });

    let mut items: Vec<(Aabb, u32)> = faces.iter().map(|face| path(face)).zip(0..).collect();
    let root = Run::arrange(&mut items);
    let landings = vertices.par_iter().flat_map_iter(|&vertex| {
        let mut found = Vec::new();
        root.visit(&items, &path(&[vertex]), &mut |face| {
            let [a, b, c] = faces[face as usize];
            if ![a, b, c].contains(&vertex) && touches(Pairing::VertexFace, [vertex, a, b, c]) {
                found.push(Impact::new(Pairing::VertexFace, [vertex, a, b, c]));
            }
        });
        found
    });
    landings
        .chain(crossings.into_par_iter().map(|[i, j]| Impact::new(Pairing::EdgeEdge, ends(i, j))))
        .collect()
}

#[cfg(test)]
mod tests {
    use nearmiss_geometry::Vec3;
    use proptest::prelude::*;
    use proptest::test_runner::{Config, TestRng, TestRunner};

    use super::*;

    /// On a small lattice many of the cases are degenerate.
    #[test]
    fn the_filter_never_contradicts_whole_numbers() {
        let mut runner = TestRunner::new_with_rng(
            Config::with_cases(3000),
            TestRng::deterministic_rng(Default::default()),
        );
        let decided = std::cell::Cell::new([0; 2]);
        let case = (prop::array::uniform24(-40_i8..=40), prop::sample::select(vec![1_i8, 10, 20]));
        let agree = |(numbers, coarseness): ([i8; 24], i8)| {
            let point = |i: usize| {
                Vec3::from_fn(|axis, _| f64::from(numbers[3 * i + axis] / coarseness) * 0.1)
            };
            let features =
                FeaturePair { from: [0, 1, 2, 3].map(point), to: [4, 5, 6, 7].map(point) };
            if let Some(said) = filter::holds_origin(&features, &[[0, 1], [0, 2], [0, 3]]) {
                prop_assert_eq!(said, exact::holds_origin(&features, &[[0, 1], [0, 2], [0, 3]]));
                decided.update(|[no, yes]| [no + u32::from(!said), yes + u32::from(said)]);
            }
            Ok(())
        };
        runner.run(&case, agree).unwrap();
        assert!(decided.get().iter().all(|&count| count > 100), "{:?}", decided.get());
    }
}
