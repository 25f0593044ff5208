//! Closing cracks: unwelded seams, T-junctions, and patches that were meshed each on its own.
//!
//! The rim is the edges that an odd number of triangles share, which does not depend on how those
//! face. Adding a triangle changes that for its three edges. So slivers can carry one rim onto
//! another, where the two cancel.

use std::collections::BTreeMap;

use super::box_tree::BoxTree;
use crate::edges::{Edges, ends, is_proper};
use crate::polygon::unit;
use crate::volume::Aabb;
use crate::{Vec3, segment};

/// The widths of the cracks that each round closes, as powers of two of the diagonal. The narrowest
/// go first, so that a rim finds its own other side, and not some further one.
const ROUNDS: [i32; 5] = [-24, -18, -12, -9, -6];

/// A crack is at most this share of the length of an edge beside it: of a patch, and of a triangle
/// that shares no edge. Among loose triangles, a wider one is chance.
const WIDEST: [f64; 2] = [1.0 / 4.0, 1.0 / 64.0];

/// Two places face each other across a crack only if the way along the rim is this many times as
/// long.
const DETOUR: f64 = 3.0;

/// Where a vertex lies on more edges than this in the mean, the triangles are a heap, and have no
/// cracks between them.
const MOST_SPLITS: usize = 4;

/// The triangles that close the cracks between `faces`. They face either way.
pub(super) fn stitch(vertices: &[Vec3], faces: &[[u32; 3]], diagonal: f64) -> Vec<[u32; 3]> {
    let surroundings =
        vec![Surroundings::default(); if faces.is_empty() { 0 } else { vertices.len() }];
    let mut rim =
        Rim { vertices, neighbours: BTreeMap::new(), surroundings, exact: 0.0, added: Vec::new() };
    rim.exact = diagonal * 2_f64.powi(ROUNDS[1]);
    let edges = Edges::of(faces);
    for side in edges.all().filter(|edge| edge.len() % 2 == 1).map(|edge| edge[0]) {
        let (edge, [a, b, c]) =
            (ends(faces, side), faces[side as usize / 3].map(|vertex| rim.at(vertex)));
        let normal = unit((b - a).cross(&(c - a))).unwrap_or_default();
        let inward = unit(normal.cross(&(rim.at(edge[1]) - rim.at(edge[0])))).unwrap_or_default();
        let is_lone = (0..3).all(|corner| edges.around(side / 3 * 3 + corner).len() == 1);
        for vertex in edge {
            let own = &mut rim.surroundings[vertex as usize];
            (own.normal, own.inward) = (own.normal + normal / 2.0, own.inward + inward / 2.0);
            own.widest = own.widest.max(WIDEST[usize::from(is_lone)]);
        }
        rim.toggle(edge);
    }
    for width in ROUNDS.map(|power| diagonal * 2_f64.powi(power)) {
        let on_rim: Vec<u32> = rim.neighbours.keys().copied().collect();
        let tree = BoxTree::over(on_rim.iter().map(|&vertex| Aabb::around([rim.at(vertex)])));
        rim.join_vertices(width, &on_rim, &tree);
        if rim.split_edges(width, &on_rim, &tree).is_none() {
            return Vec::new();
        }
    }
    rim.added
}

struct Rim<'a> {
    vertices: &'a [Vec3],
    /// The other ends of each vertex's edges on the rim.
    neighbours: BTreeMap<u32, Vec<u32>>,
    surroundings: Vec<Surroundings>,
    /// A crack this narrow is only rounding.
    exact: f64,
    added: Vec<[u32; 3]>,
}

/// The surface at a vertex of the rim.
#[derive(Clone, Copy, Default)]
struct Surroundings {
    /// Its normal and the way into it, as means over the two edges. At a sharp corner the second is
    /// short.
    normal: Vec3,
    inward: Vec3,
    /// See [`WIDEST`].
    widest: f64,
}

impl Rim<'_> {
    /// Joins each vertex to the nearest across a crack. The one with fewer edges hands them over,
    /// so none moves often.
    fn join_vertices(&mut self, width: f64, on_rim: &[u32], tree: &BoxTree) {
        for &vertex in on_rim {
            while let Some(other) = self.nearest_across(vertex, width, on_rim, tree) {
                let is_larger = self.neighbours_of(vertex).len() > self.neighbours_of(other).len();
                let (from, to) = if is_larger { (other, vertex) } else { (vertex, other) };
                self.neighbours_of(from)
                    .to_vec()
                    .into_iter()
                    .for_each(|next| self.add([from, to, next]));
            }
        }
    }

    fn nearest_across(
        &self,
        vertex: u32,
        width: f64,
        on_rim: &[u32],
        tree: &BoxTree,
    ) -> Option<u32> {
        let longest = self
            .neighbours_of(vertex)
            .iter()
            .map(|&next| self.distance(vertex, next))
            .reduce(f64::max)?;
        let (reach, mut nearest) =
            (width.min(self.surroundings[vertex as usize].widest * longest), None::<(f64, u32)>);
        tree.visit(&Aabb::around([self.at(vertex)]).grown(reach), |index| {
            let other = on_rim[index as usize];
            let gap = self.distance(vertex, other);
            if gap <= reach
                && nearest.is_none_or(|nearest| (gap, other) < nearest)
                && !self.are_layers(vertex, other, gap)
                && self.neighbours.contains_key(&other)
                && !self.reaches(vertex, other, DETOUR * gap)
            {
                nearest = Some((gap, other));
            }
        });
        nearest.map(|(_, other)| other)
    }

    /// Leads each edge through the vertices that lie along it across a crack. `None` if far too
    /// many do.
    fn split_edges(&mut self, width: f64, on_rim: &[u32], tree: &BoxTree) -> Option<()> {
        let beside = |[from, to]: [u32; 2]| {
            let (start, end, mut found) = (self.at(from), self.at(to), Vec::new());
            let reach = width.min(self.surroundings[from as usize].widest * (end - start).norm());
            tree.visit_along([start, end], reach, |index| {
                let vertex = on_rim[index as usize];
                let foot = segment::closest_point(&start, &(end - start), &self.at(vertex));
                let (gap, before, after) =
                    ((foot - self.at(vertex)).norm(), (foot - start).norm(), (foot - end).norm());
                if gap <= reach
                    && before.min(after) > gap
                    && !self.are_layers(vertex, if before < after { from } else { to }, gap)
                    && self.neighbours.contains_key(&vertex)
                    && !self.reaches(vertex, from, DETOUR * gap - before)
                    && !self.reaches(vertex, to, DETOUR * gap - after)
                {
                    found.push((before, vertex));
                }
            });
            found.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
            (!found.is_empty()).then_some(([from, to], found))
        };
        let edges =
            self.neighbours.iter().flat_map(|(&from, own)| own.iter().map(move |&to| [from, to]));
        let (mut splits, mut left) = (Vec::new(), MOST_SPLITS * on_rim.len());
        for split in edges.filter(|[from, to]| from < to).filter_map(beside) {
            left = left.checked_sub(splits.push_mut(split).1.len())?;
        }
        for ([mut from, to], vertices) in splits {
            for (_, vertex) in vertices {
                if self.neighbours_of(from).contains(&to) {
                    self.add([from, vertex, to]);
                    from = vertex;
                }
            }
        }
        Some(())
    }

    /// Whether one surface ends on top of another that faces the same way, as a cover does. Joining
    /// those would hollow them out.
    fn are_layers(&self, a: u32, b: u32, gap: f64) -> bool {
        let [ours, theirs] = [a, b].map(|vertex| &self.surroundings[vertex as usize]);
        let alike = 0.995 * ours.inward.norm() * theirs.inward.norm();
        gap > self.exact
            && ours.normal.dot(&theirs.normal) > 0.3
            && ours.inward.dot(&theirs.inward) > alike.min(0.3)
    }

    /// Whether the rim leads from one vertex to another within a length, without a fork.
    fn reaches(&self, from: u32, to: u32, length: f64) -> bool {
        let by_way_of = |&first: &u32| {
            let (mut last, mut here, mut left) = (from, first, length - self.distance(from, first));
            while left >= 0.0 && here != to && here != from {
                let &[a, b] = self.neighbours_of(here) else { return false };
                (last, here) = (here, if a == last { b } else { a });
                left -= self.distance(last, here);
            }
            left >= 0.0 && here == to
        };
        from == to || self.neighbours_of(from).iter().any(by_way_of)
    }

    fn add(&mut self, face @ [a, b, c]: [u32; 3]) {
        if is_proper(face) {
            self.added.push(face);
            [[a, b], [b, c], [c, a]].into_iter().for_each(|edge| self.toggle(edge));
        }
    }

    fn toggle(&mut self, [a, b]: [u32; 2]) {
        for (from, to) in [(a, b), (b, a)] {
            let own = self.neighbours.entry(from).or_default();
            match own.iter().position(|&next| next == to) {
                None => own.push(to),
                Some(_) if own.len() == 1 => _ = self.neighbours.remove(&from),
                Some(index) => _ = own.swap_remove(index),
            }
        }
    }

    fn neighbours_of(&self, vertex: u32) -> &[u32] {
        self.neighbours.get(&vertex).map_or(&[], Vec::as_slice)
    }

    fn at(&self, vertex: u32) -> Vec3 {
        self.vertices[vertex as usize]
    }

    fn distance(&self, a: u32, b: u32) -> f64 {
        (self.at(a) - self.at(b)).norm()
    }
}
