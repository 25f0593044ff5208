//! Closing cracks: unwelded seams, T-junctions, and patches that were meshed each on its own.
//!
//! The rim is the edges that an odd number of triangles share, which does not depend on how those face. Adding a
//! triangle changes that for its three edges. So slivers can carry one rim onto another, where the two cancel.

use std::collections::BTreeMap;

use super::box_tree::BoxTree;
use crate::edges::{Edges, ends, is_proper};
use crate::polygon::unit;
use crate::volume::Aabb;
use crate::{Vec3, segment};

/// The widths of the cracks that each round closes, as powers of two of the diagonal. The narrowest go first, so that
/// a rim finds its own other side, and not some further one.
const ROUNDS: [i32; 5] = [-24, -18, -12, -9, -6];

/// A crack is at most this share of the length of an edge beside it.
const WIDEST: f64 = 0.25;

/// Two places face each other across a crack only if the way along the rim is this many times as long.
const DETOUR: f64 = 3.0;

/// The triangles that close the cracks between `faces`. They face either way.
pub(super) fn stitch(vertices: &[Vec3], faces: &[[u32; 3]], diagonal: f64) -> Vec<[u32; 3]> {
    let mut rim = Rim { vertices, neighbours: BTreeMap::new(), slopes: BTreeMap::new(), exact: 0.0, added: Vec::new() };
    rim.exact = diagonal * 2_f64.powi(ROUNDS[1]);
    for side in Edges::of(faces).all().filter(|edge| edge.len() % 2 == 1).map(|edge| edge[0]) {
        let (edge, [a, b, c]) = (ends(faces, side), faces[side as usize / 3].map(|vertex| rim.at(vertex)));
        let normal = unit((b - a).cross(&(c - a))).unwrap_or_default();
        let inward = unit(normal.cross(&(rim.at(edge[1]) - rim.at(edge[0])))).unwrap_or_default();
        for vertex in edge {
            let slope = rim.slopes.entry(vertex).or_default();
            *slope = [slope[0] + normal / 2.0, slope[1] + inward / 2.0];
        }
        rim.toggle(edge);
    }
    for width in ROUNDS.map(|power| diagonal * 2_f64.powi(power)) {
        rim.join_vertices(width);
        rim.split_edges(width);
    }
    rim.added
}

struct Rim<'a> {
    vertices: &'a [Vec3],
    /// The other ends of each vertex's edges on the rim.
    neighbours: BTreeMap<u32, Vec<u32>>,
    /// At each of those vertices, the normal of the surface and the way into it, as means over its two edges.
    slopes: BTreeMap<u32, [Vec3; 2]>,
    /// A crack this narrow is only rounding.
    exact: f64,
    added: Vec<[u32; 3]>,
}

impl Rim<'_> {
    /// Carries the edges of each vertex over to the nearest vertex across a crack.
    fn join_vertices(&mut self, width: f64) {
        let (on_rim, tree) = self.vertex_tree();
        for &vertex in &on_rim {
            let own = self.neighbours_of(vertex).to_vec();
            let longest = own.iter().map(|&next| self.distance(vertex, next)).fold(0.0, f64::max);
            let (reach, mut nearest) = (width.min(WIDEST * longest), None::<(f64, u32)>);
            tree.visit(&Aabb::around([self.at(vertex)]).grown(reach), |index| {
                let other = on_rim[index as usize];
                let gap = self.distance(vertex, other);
                if gap <= reach
                    && nearest.is_none_or(|nearest| (gap, other) < nearest)
                    && self.neighbours.contains_key(&other)
                    && !self.reaches(vertex, other, DETOUR * gap)
                    && !self.are_layers(vertex, other, gap)
                {
                    nearest = Some((gap, other));
                }
            });
            nearest.into_iter().for_each(|(_, other)| own.iter().for_each(|&next| self.add([vertex, other, next])));
        }
    }

    /// Leads each edge through the vertices that lie along it across a crack.
    fn split_edges(&mut self, width: f64) {
        let (on_rim, tree) = self.vertex_tree();
        let beside = |[from, to]: [u32; 2]| {
            let (start, end, mut found) = (self.at(from), self.at(to), Vec::new());
            let reach = width.min(WIDEST * (end - start).norm());
            tree.visit(&Aabb::around([start, end]).grown(reach), |index| {
                let vertex = on_rim[index as usize];
                let foot = segment::closest_point(&start, &(end - start), &self.at(vertex));
                let (gap, before, after) =
                    ((foot - self.at(vertex)).norm(), (foot - start).norm(), (foot - end).norm());
                if gap <= reach
                    && before.min(after) > gap
                    && !self.reaches(vertex, from, DETOUR * gap - before)
                    && !self.reaches(vertex, to, DETOUR * gap - after)
                    && !self.are_layers(vertex, if before < after { from } else { to }, gap)
                {
                    found.push((before, vertex));
                }
            });
            found.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
            (!found.is_empty()).then_some(([from, to], found))
        };
        let edges = self.neighbours.iter().flat_map(|(&from, own)| own.iter().map(move |&to| [from, to]));
        let splits: Vec<_> = edges.filter(|[from, to]| from < to).filter_map(beside).collect();
        for ([mut from, to], vertices) in splits {
            for (_, vertex) in vertices {
                if self.neighbours_of(from).contains(&to) {
                    self.add([from, vertex, to]);
                    from = vertex;
                }
            }
        }
    }

    /// Whether one surface ends on top of another that faces the same way, as a cover does. Joining those would hollow them out.
    fn are_layers(&self, a: u32, b: u32, gap: f64) -> bool {
        gap > self.exact && self.slopes[&a].iter().zip(&self.slopes[&b]).all(|(ours, theirs)| ours.dot(theirs) > 0.3)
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

    fn vertex_tree(&self) -> (Vec<u32>, BoxTree) {
        let on_rim: Vec<u32> = self.neighbours.keys().copied().collect();
        let tree = BoxTree::over(on_rim.iter().map(|&vertex| Aabb::around([self.at(vertex)])));
        (on_rim, tree)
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
