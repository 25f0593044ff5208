//! The normals of bodies that touch without crossing.
//!
//! One pair of triangles does not tell. Where a box stands on a floor, the plane of its side parts
//! that side from the floor beside it. Only the floor's own plane parts all the pairs.

use crate::moving::axes::Convex;
use crate::polygon::{Prism, unit};
use crate::{Triangle, Vec3};

/// The most pairs whose axes are tried: all those of two corners with eight triangles each.
const MOST_TRIED: usize = 64;

/// Whether a plane lies between a triangle of A and one of B, with a unit normal that points
/// towards A.
pub fn parts([a, b]: &[Triangle; 2], normal: &Vec3, tolerance: f64) -> bool {
    b.span(normal)[1] - a.span(normal)[0] <= tolerance
}

/// Unit normals that [part](parts) some of the pairs, each with how many.
pub fn parting_directions(pairs: &[[Triangle; 2]], tolerance: f64) -> Vec<(Vec3, usize)> {
    let mut found = Vec::new();
    find_directions(pairs.iter(), tolerance, &mut found);
    found
}

/// The same, in the place of what `found` holds.
pub(super) fn find_directions<'a>(
    pairs: impl ExactSizeIterator<Item = &'a [Triangle; 2]> + Clone,
    tolerance: f64,
    found: &mut Vec<(Vec3, usize)>,
) {
    found.clear();
    for pair @ [a, b] in pairs.clone().step_by(pairs.len().div_ceil(MOST_TRIED).max(1)) {
        let prisms = [a, b].map(Prism::of);
        let of_edges =
            a.edges().into_iter().flat_map(|e| b.edges().map(|f| unit(e.cross(&f)))).flatten();
        let in_plane = prisms.iter().flat_map(|prism| prism.walls.map(|wall| wall.normal));
        for way in prisms
            .iter()
            .map(|it| it.plane.normal)
            .chain(of_edges)
            .chain(in_plane)
            .flat_map(|it| [it, -it])
        {
            if parts(pair, &way, tolerance)
                && found.iter().all(|(known, _)| (known - way).norm() > f64::EPSILON * 8.0)
            {
                // Adding zero turns −0 into +0.
                found.push((
                    way.add_scalar(0.0),
                    pairs.clone().filter(|pair| parts(pair, &way, tolerance)).count(),
                ));
            }
        }
    }
}
