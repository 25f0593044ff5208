//! Gathering triangles into shells, in each of which all agree on which side is outside.
//!
//! A shell grows from triangle to triangle. It crosses the edges at which the file's orientation
//! agrees before any others, so a fault in one place cannot turn over a sound region. Where more
//! than two triangles share an edge, it goes on last, and by the outermost.

use std::f64::consts::TAU;

use super::parts::area;
use super::shells::SHEET;
use crate::Vec3;
use crate::edges::{Edges, direction, ends};

/// A triangle within this angle, in radians, of the last one is its other side, and no way on.
const FOLDED: f64 = 0.4;

/// A shell ends at an edge with more triangles than this. No surface has one, and the search would
/// take cubic time.
const MOST_AROUND: usize = 16;

/// Turns faces over, and gives the shell of each. A shell faces as most of its area did. Only the
/// first `own` come from the file.
pub(super) fn orient(vertices: &[Vec3], faces: &mut [[u32; 3]], own: usize) -> Vec<u32> {
    let edges = Edges::of(faces);
    let (patch_of, mut areas) = (edges.pieces(|edge| edge.len() == 2), vec![0.0; faces.len()]);
    (0..own).for_each(|face| areas[patch_of[face] as usize] += area(vertices, faces[face]));
    // The largest patch goes first, so that a body is whole before a fin could lead into it.
    let mut seeds: Vec<usize> =
        (0..faces.len()).filter(|&face| patch_of[face] == face as u32).collect();
    seeds.sort_by(|&a, &b| areas[b].total_cmp(&areas[a]));
    let (shell_of, signs, is_turned) =
        (vec![SHEET; faces.len()], vec![1; faces.len()], vec![false; faces.len()]);
    let mut growth = Growth { vertices, faces, edges, own, shell_of, signs, is_turned };
    seeds.into_iter().for_each(|seed| growth.grow(seed));
    growth.release_loose_regions();
    let Growth { shell_of, signs, .. } = growth;
    let mut votes = vec![0.0; faces.len()];
    (0..own).for_each(|face| {
        votes[shell_of[face] as usize] += f64::from(signs[face]) * area(vertices, faces[face])
    });
    for ((face, sign), &shell) in faces.iter_mut().zip(signs).zip(&shell_of) {
        if (sign < 0) != (votes[shell as usize] < 0.0) {
            face.swap(1, 2);
        }
    }
    shell_of
}

struct Growth<'a> {
    vertices: &'a [Vec3],
    faces: &'a [[u32; 3]],
    edges: Edges,
    own: usize,
    shell_of: Vec<u32>,
    /// −1 for a face that is to be turned over.
    signs: Vec<i32>,
    /// The same for a face of the file. One in a seam goes with the face that it was reached from.
    is_turned: Vec<bool>,
}

impl Growth<'_> {
    fn grow(&mut self, seed: usize) {
        let (mut waiting, mut next) =
            (<[Vec<u32>; 3]>::default(), self.is_free(3 * seed as u32).then_some(seed));
        while let Some(face) = next {
            self.shell_of[face] = seed as u32;
            for side in 3 * face as u32..3 * face as u32 + 3 {
                let rank = match *self.edges.around(side) {
                    [a, b]
                        if b as usize / 3 < self.own
                            && direction(self.faces, a) != direction(self.faces, b) =>
                    {
                        0
                    }
                    [_, _] => 1,
                    _ => 2,
                };
                waiting[rank].push(side);
            }
            let mut sides = std::iter::from_fn(|| waiting.iter_mut().find_map(Vec::pop));
            next = sides.find_map(|side| Some((side, self.way_on(side)?))).map(|(side, other)| {
                let (from, face) = (side as usize / 3, other as usize / 3);
                self.signs[face] = -self.run(side) * direction(self.faces, other);
                self.is_turned[face] =
                    if face < self.own { self.signs[face] < 0 } else { self.is_turned[from] };
                face
            });
        }
    }

    /// A region that was turned over only for a seam, and is open along more of its outline than
    /// that, is a shell of its own. It is more likely a cover that comes near the shell than a part
    /// of it that was saved inside out.
    fn release_loose_regions(&mut self) {
        let is_turned = |side: &u32| self.is_turned[*side as usize / 3];
        let region_of = self.edges.pieces(|edge| edge.len() == 2 && edge.iter().all(is_turned));
        let mut looseness = vec![0.0; region_of.len()];
        for side in (0..3 * region_of.len() as u32).filter(is_turned) {
            let [from, to] = ends(self.faces, side).map(|vertex| self.vertices[vertex as usize]);
            looseness[region_of[side as usize / 3] as usize] += match *self.edges.around(side) {
                [_] => (to - from).norm(),
                [a, b] if is_turned(&a) && is_turned(&b) => 0.0,
                [.., last] if last as usize / 3 >= self.own => -(to - from).norm(),
                [] => 0.0,
                _ => f64::NEG_INFINITY,
            };
        }
        let regions = self.shell_of.iter_mut().zip(region_of);
        regions
            .filter(|(_, region)| looseness[*region as usize] > 0.0)
            .for_each(|(shell, region)| *shell = region);
    }

    /// The side of a free triangle that is to close this side of the shell.
    fn way_on(&self, side: u32) -> Option<u32> {
        let (around, shell) = (self.edges.around(side), self.shell_of[side as usize / 3]);
        let mut free = around.iter().copied().filter(|&other| self.is_free(other));
        if around.len() == 2 {
            return free.next();
        } else if around.len() > MOST_AROUND {
            return None;
        }
        let ours = around.iter().filter(|&&other| self.shell_of[other as usize / 3] == shell);
        let is_open = ours.map(|&other| self.run(other)).sum::<i32>() * self.run(side) > 0;
        free.filter(|_| is_open)
            .min_by(|&a, &b| self.angle(side, a).total_cmp(&self.angle(side, b)))
    }

    /// How far one turns about an edge from a triangle of the shell, through the outside, to
    /// another.
    fn angle(&self, side: u32, other: u32) -> f64 {
        let [from, to] = ends(self.faces, side).map(|vertex| self.vertices[vertex as usize]);
        let axis = (to - from).normalize() * f64::from(self.signs[side as usize / 3]);
        let apex = |side: u32| {
            self.vertices[self.faces[side as usize / 3][(side as usize + 2) % 3] as usize] - from
        };
        let (normal, towards) = (axis.cross(&apex(side)), apex(other));
        let angle = libm::atan2(towards.dot(&normal), towards.dot(&normal.cross(&axis)));
        // Of two triangles in one place, the one that the file orients alike is taken.
        let disagrees = direction(self.faces, side) == direction(self.faces, other);
        (if angle < FOLDED { angle + TAU } else { angle }) + if disagrees { FOLDED } else { 0.0 }
    }

    /// The direction of a side once its triangle is oriented.
    fn run(&self, side: u32) -> i32 {
        direction(self.faces, side) * self.signs[side as usize / 3]
    }

    fn is_free(&self, side: u32) -> bool {
        self.shell_of[side as usize / 3] == SHEET
    }
}
