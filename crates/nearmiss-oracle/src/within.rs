//! The pairs within one mesh or crowd, and between two meshes that are asked only once.
//!
//! The boxes are halved again and again, and each is then looked up among the others. Boxes are
//! only compared, never computed with, so nothing is rounded.

use nearmiss_geometry::volume::Aabb;
use nearmiss_geometry::{Mesh, Pose, triangles_intersect};
use rayon::prelude::*;

/// A run this short is searched box by box.
const SHORTEST_RUN: usize = 16;

/// The pairs of triangles that meet, other than in a vertex or an edge that they share.
pub fn self_pairs(mesh: &Mesh) -> Vec<[u32; 2]> {
    box_pairs(mesh.triangles().map(Aabb::around), |i, j| mesh.faces_intersect(i, j))
}

/// The pairs of boxes that share a point.
pub fn overlapping_boxes(boxes: &[Aabb]) -> Vec<[u32; 2]> {
    box_pairs(boxes.iter().copied(), |_, _| true)
}

/// The pairs of triangles that share a point at one pose. Nothing is prepared for another.
pub fn pairs_at(a: &Mesh, b: &Mesh, pose: &Pose) -> Vec<[u32; 2]> {
    let posed = b.triangles().map(|corners| pose.apply_triangle(&corners)).zip(0..);
    let near: Vec<_> =
        posed.filter(|(corners, _)| Aabb::of(corners).overlaps(a.bounds())).collect();
    let around = Aabb::around(near.iter().flat_map(|(corners, _)| *corners));
    let mut items: Vec<_> = a
        .triangles()
        .map(Aabb::around)
        .zip(0..)
        .filter(|(bounds, _)| bounds.overlaps(&around))
        .collect();
    let (root, mut pairs) = (Run::arrange(&mut items), Vec::new());
    for (corners, j) in &near {
        let mut test =
            |i: u32| pairs.extend(triangles_intersect(&a.triangle(i), corners).then_some([i, *j]));
        root.visit(&items, &Aabb::of(corners), &mut test);
    }
    pairs
}

/// The pairs i < j whose boxes share a point, and that `keep` accepts.
pub(crate) fn box_pairs(
    boxes: impl Iterator<Item = Aabb>,
    keep: impl Fn(u32, u32) -> bool + Sync,
) -> Vec<[u32; 2]> {
    let mut items: Vec<(Aabb, u32)> = boxes.zip(0..).collect();
    let root = Run::arrange(&mut items);
    let partners = |mut pairs: Vec<[u32; 2]>, (bounds, i): &(Aabb, u32)| {
        root.visit(&items, bounds, &mut |j| {
            pairs.extend((*i < j && keep(*i, j)).then_some([*i, j]))
        });
        pairs
    };
    items.par_iter().fold(Vec::new, partners).flatten_iter().collect()
}

/// The box around a run of items, and around each half of that run.
pub(crate) struct Run {
    bounds: Aabb,
    halves: Option<Box<[Run; 2]>>,
}

impl Run {
    pub(crate) fn arrange(items: &mut [(Aabb, u32)]) -> Self {
        let bounds = items.iter().fold(Aabb::EMPTY, |all, (bounds, _)| all.union(bounds));
        if items.len() <= SHORTEST_RUN {
            return Self { bounds, halves: None };
        }
        let (axis, middle) =
            (Aabb::around(items.iter().map(|item| item.0.centre())).size().imax(), items.len() / 2);
        items.select_nth_unstable_by(middle, |a, b| {
            a.0.centre()[axis].total_cmp(&b.0.centre()[axis])
        });
        let (low, high) = items.split_at_mut(middle);
        Self {
            bounds,
            halves: Some(Box::new(
                rayon::join(|| Self::arrange(low), || Self::arrange(high)).into(),
            )),
        }
    }

    pub(crate) fn visit(&self, items: &[(Aabb, u32)], query: &Aabb, found: &mut impl FnMut(u32)) {
        match &self.halves {
            _ if !self.bounds.overlaps(query) => {}
            None => items
                .iter()
                .filter(|(bounds, _)| bounds.overlaps(query))
                .for_each(|&(_, id)| found(id)),
            Some(halves) => {
                let (low, high) = items.split_at(items.len() / 2);
                halves[0].visit(low, query, found);
                halves[1].visit(high, query, found);
            }
        }
    }
}
